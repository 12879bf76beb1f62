"""The definition of an exercise, and the registry of all exercises."""

import inspect
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from numpy.random import Generator, default_rng

from .solution_source import build_function_source
from .type_aliases import Arguments, Function

# For `forbid`: library functions that fit a whole model.
FIT_FUNCTIONS = ("polyfit", "fit", "linregress", "curve_fit", "linear_regression", "minimize")
# Several row counts, so that a function with a hard-coded size fails.
PROBE_ROW_COUNTS = (7, 12, 19)


@dataclass
class Mistake:
    """A known incorrect solution of an exercise or a question, and the feedback for it.

    Attributes
    ----------
    name : str
        The identifier reported as `Verdict.mistake`, and in the grader's CSV file.
    function : callable
        The incorrect implementation, with the solution's parameters. A learner's function has
        this mistake if the two return the same values on every probe. For a question, it has no
        parameters, and returns the incorrect value.
    message : str
        The feedback. Backticks mark code.

    Examples
    --------
    >>> mistake = Mistake("doubled", lambda x: 2 * x, "That doubles x. Square it with `x**2`.")
    >>> mistake.function(3)
    6
    """

    name: str
    function: Function
    message: str


@dataclass
class Exercise:
    """A function for a learner to write, and the data that the checker needs to test it.

    Attributes
    ----------
    solution : function
        The reference implementation. It gives the exercise its name and its parameters.
    probe : callable
        `probe(generator, n)` returns a tuple of random test arguments with `n` rows.
    example : tuple
        Arguments small enough to compute by hand, shown when no known mistake matches.
    hints : sequence of str
        The hints, in the order that `ru.hint` shows them.
    mistakes : sequence of Mistake
        The known mistakes. The first that matches is reported.
    forbid : sequence of str
        Names of library functions that the learner's code may not call.
    alternative_solutions : sequence of callable
        Implementations of other accepted conventions, such as dividing by n - 1.
    edge_case : tuple of (tuple, str), optional
        Numerically difficult arguments, and advice for a function that passes every probe but
        fails on them. The status stays "passed".

    Examples
    --------
    >>> from regression_course.exercises.checker import check_function
    >>> def square(x: float) -> float:
    ...     return x**2
    >>> exercise = Exercise(
    ...     square,
    ...     probe=lambda generator, n: (generator.uniform(3, 9, n),),
    ...     example=(3.0,),
    ...     hints=["The power operator is `**`."],
    ...     mistakes=[Mistake("doubled", lambda x: 2 * x, "That doubles x.")],
    ... )
    >>> check_function(lambda x: x * x, exercise).status
    'passed'
    >>> check_function(lambda x: x + x, exercise).mistake
    'doubled'
    """

    solution: Function
    probe: Callable[[Generator, int], Arguments]
    example: Arguments
    hints: Sequence[str]
    mistakes: Sequence[Mistake]
    forbid: Sequence[str] = ()
    alternative_solutions: Sequence[Function] = ()
    edge_case: tuple[Arguments, str] | None = None

    @property
    def name(self) -> str:
        """The name of the function to write."""
        return self.solution.__name__

    @property
    def lesson(self) -> str:
        """The notebook's name, such as `01_linear_regression`, or the teacher's module's."""
        return self.solution.__module__.rpartition(".lesson_")[2]

    @property
    def is_custom(self) -> bool:
        """Whether a teacher registered it, and not the course."""
        return not _is_course_module(self.solution.__module__)

    @property
    def parameters(self) -> list[str]:
        """The solution's parameter names."""
        return list(inspect.signature(self.solution).parameters)

    @property
    def source(self) -> str:
        """The solution's source code, without type annotations."""
        return build_function_source(self.solution)

    def generate_probes(self, seed: int = 0) -> list[Arguments]:
        """Return a tuple of test arguments for each of `PROBE_ROW_COUNTS`."""
        generator = default_rng(seed)
        return [self.probe(generator, row_count) for row_count in PROBE_ROW_COUNTS]


_exercises: dict[str, Exercise] = {}
# Exercises and questions share one namespace. `questions.py` appends its registry.
registries: list[dict[str, Any]] = [_exercises]


def register_exercise(
    solution: Function,
    *,
    probe: Callable[[Generator, int], Arguments],
    example: Arguments,
    hints: Sequence[str],
    mistakes: Sequence[Mistake] = (),
    forbid: Sequence[str] = (),
    alternative_solutions: Sequence[Function] = (),
    edge_case: tuple[Arguments, str] | None = None,
) -> None:
    """Add an exercise, so that `ru.check` and `regression-course grade` can test it.

    Parameters
    ----------
    solution : function
        The reference implementation, which returns numbers. It gives the exercise its name and
        its parameters. No other exercise or question may have that name.
    probe : callable
        `probe(generator, n)` returns a tuple of random test arguments with `n` rows.
    example : tuple
        Arguments small enough to compute by hand, shown when no known mistake matches.
    hints : sequence of str
        The hints, in the order that `ru.hint` shows them.
    mistakes : sequence of Mistake
        The known mistakes. The first that matches is reported.
    forbid : sequence of str
        Names of library functions that the learner's code may not call.
    alternative_solutions : sequence of callable
        Implementations of other accepted conventions.
    edge_case : tuple of (tuple, str), optional
        Numerically difficult arguments, and advice for a function that fails only on them.

    Examples
    --------
    >>> def cost(x):
    ...     return x.sum()
    >>> register_exercise(
    ...     cost, probe=lambda generator, n: (generator.normal(size=n),), example=([1],), hints=[]
    ... )
    Traceback (most recent call last):
    ValueError: The name 'cost' is already registered; choose another.
    """
    name = getattr(solution, "__name__", "")
    if not inspect.isfunction(solution) or not name.isidentifier():
        raise ValueError(f"solution must be a function defined with `def`, got {solution!r}.")
    require_unused_name(name, solution.__module__)
    _exercises[name] = Exercise(
        solution, probe, example, hints, mistakes, forbid, alternative_solutions, edge_case
    )


def require_unused_name(name: str, module_name: str) -> None:
    """Raise ValueError if an exercise or a question has `name`. A notebook may redefine its own."""
    if not _is_course_module(module_name):  # so that a conflict is reported in the teacher's file
        import_definitions("lessons")
        import_definitions("problems")
    for registry in registries:
        if name in registry and not registry[name].lesson == module_name == "__main__":
            raise ValueError(f"The name {name!r} is already registered; choose another.")


def _is_course_module(module_name: str) -> bool:
    return str(module_name).startswith((f"{__package__}.lessons.", f"{__package__}.problems."))


@cache
def import_definitions(subpackage: str) -> None:
    """Import each definitions file in `subpackage`, which registers what it defines."""
    for module in pkgutil.iter_modules([Path(__file__).with_name(subpackage)]):
        import_module(f"{__package__}.{subpackage}.{module.name}")


def load_exercises() -> dict[str, Exercise]:
    """Import the definitions files, and return every exercise by name, in course order."""
    import_definitions("lessons")
    return dict(sorted(_exercises.items(), key=lambda item: item[1].lesson))

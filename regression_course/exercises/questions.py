"""The definition of a problem set's question, and the registry of all questions."""

import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from io import StringIO

from .answer import Answer, convert_to_answer
from .registry import Mistake, import_definitions, registries, require_unused_name
from .solution_source import build_solution_source

# Covers an iterative solver's default stopping rule.
DEFAULT_TOLERANCE = 1e-3


@dataclass
class BaseQuestion:
    """The fields of every question. `register_question` documents them."""

    name: str
    lesson: str  # the notebook's name, such as 01_penguin_mass
    hints: Sequence[str]
    explanation: str


@dataclass
class Choice(BaseQuestion):
    """A question whose answer is one or several of the options that the notebook lists."""

    correct_options: frozenset[str]
    replies: Mapping[str, str]

    @property
    def source(self) -> str:
        """The call that passes."""
        return f'ru.check_answer("{self.name}", "{", ".join(sorted(self.correct_options))}")\n'


@dataclass
class Computation(BaseQuestion):
    """A question whose answer is computed from data, on first use."""

    solution: Callable[[], object]
    mistakes: Sequence[Mistake]
    alternative_solutions: Sequence[Callable[[], object]]
    tolerance: float
    absolute_tolerance: float
    min_digits: int

    @property
    def source(self) -> str:
        """A cell that defines the solution and all that it needs, and checks its result."""
        call = f'ru.check_answer("{self.name}", {self.solution.__name__}())'
        return f"{build_solution_source(self.solution)}\n\n\n{call}\n"

    @cached_property
    def expected_values(self) -> list[Answer]:
        """The value of the solution, then of each alternative solution."""
        solutions = [self.solution, *self.alternative_solutions]
        return [self._compute_value(solution, "A solution") for solution in solutions]

    @cached_property
    def mistake_values(self) -> list[tuple[Mistake, Answer]]:
        """Each known mistake, with its value."""
        return [
            (mistake, self._compute_value(mistake.function, f"Mistake {mistake.name!r}"))
            for mistake in self.mistakes
        ]

    def _compute_value(self, function: Callable[[], object], description: str) -> Answer:
        with redirect_stdout(StringIO()), warnings.catch_warnings(action="ignore"):
            answer = convert_to_answer(function())
        if answer.defect or answer.is_blank:
            raise ValueError(
                f"{description} of question {self.name!r} must return finite numbers, text or a "
                f"fitted model (defect: {answer.defect or 'blank'})."
            )
        return answer


type Question = Choice | Computation

_questions: dict[str, Question] = {}
registries.append(_questions)


def register_question(
    name: str,
    solution: Callable[[], object] | str,
    *,
    hints: Sequence[str],
    mistakes: Sequence[Mistake] = (),
    replies: Mapping[str, str] | None = None,
    explanation: str = "",
    alternative_solutions: Sequence[Callable[[], object]] = (),
    tolerance: float = DEFAULT_TOLERANCE,
    absolute_tolerance: float = 0,
    min_digits: int = 2,
) -> None:
    """Add a question, so that `ru.check_answer` and `regression-course grade` can test it.

    Parameters
    ----------
    name : str
        The first argument of `ru.check_answer`. No other question or exercise may have it.
    solution : function or str
        A function with no parameters, which loads the data and returns the expected value: a
        number, array, table, fitted model, string or set. Integers must be matched exactly.
        For a choice, the letters of the correct options, such as "b" or "ac".
    hints : sequence of str
        The hints, in the order that `ru.hint` shows them.
    mistakes : sequence of Mistake
        The known mistakes. Each one's function has no parameters, and returns the incorrect value.
    replies : mapping of str to str, optional
        For a choice, the feedback for the letter of each incorrect option.
    explanation : str
        The feedback for a correct answer.
    alternative_solutions : sequence of callable
        Functions that return the values under other accepted conventions.
    tolerance, absolute_tolerance : float
        The relative and the absolute error that are accepted in each entry, beyond rounding.
    min_digits : int
        The fewest significant digits to which an answer may be rounded.

    Examples
    --------
    >>> register_question("mean_or_median", "b", hints=["Sort the values."], replies={})
    Traceback (most recent call last):
    ValueError: Choice 'mean_or_median' needs replies, each for one letter that is not in 'b'.
    """
    module_name = sys._getframemodulename(1) or ""
    require_unused_name(name, module_name)
    common = name, module_name.rpartition(".problem_set_")[2], hints, explanation
    if callable(solution):
        # `ru.solution` finds the function's source by its name.
        if replies or not getattr(solution, "__qualname__", "").isidentifier():
            raise ValueError(
                f"The solution of {name!r} must be defined with `def` at the top level of its "
                "file, and takes mistakes in place of replies."
            )
        limits = tolerance, absolute_tolerance, min_digits
        _questions[name] = Computation(*common, solution, mistakes, alternative_solutions, *limits)
        return
    if not isinstance(solution, str) or not solution.isalpha() or mistakes:
        raise ValueError(
            f"The solution of {name!r} must be a function, or letters with replies in place of "
            f"mistakes; got {solution!r}."
        )
    correct_options = frozenset(solution.lower())
    replies = {letter.lower(): reply for letter, reply in (replies or {}).items()}
    if not replies or any(len(letter) != 1 or letter in correct_options for letter in replies):
        raise ValueError(
            f"Choice {name!r} needs replies, each for one letter that is not in {solution!r}."
        )
    _questions[name] = Choice(*common, correct_options, replies)


def load_questions() -> dict[str, Question]:
    """Import the definitions files, and return every question by name, in course order."""
    import_definitions("problems")
    return dict(sorted(_questions.items(), key=lambda item: item[1].lesson))

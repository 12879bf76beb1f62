"""Find and patch the global names that a learner's function reads."""

import builtins
import dis
import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from types import CodeType, FrameType, FunctionType

from .results import convert_to_numbers
from .type_aliases import Function

# Code in any other package counts as the learner's.
LIBRARY_PACKAGES = {
    "regression_utils",
    "regression_course",
    "numpy",
    "scipy",
    "pandas",
    "sklearn",
    "statsmodels",
    "statistics",
}
UNDEFINED = object()


def is_library_module(module_name: str | None) -> bool:
    return str(module_name).partition(".")[0] in LIBRARY_PACKAGES


def is_library_function(function: object) -> bool:
    """Return whether a library defines `function`, or the function whose name it has copied."""
    module_name, name = getattr(function, "__module__", ""), getattr(function, "__name__", "")
    return is_library_module(module_name) and hasattr(sys.modules.get(module_name), str(name))


def find_referenced_globals(function: Function) -> dict[str, object]:
    """Return the globals read by `function`, and by the learner's functions that it references.

    A name that has no value maps to `UNDEFINED`.
    """
    referenced: dict[str, object] = {}
    queue: list[object] = [function]
    for value in queue:
        if not inspect.isfunction(value) or is_library_module(value.__module__):
            continue
        namespace = vars(builtins) | value.__globals__
        for name in _iterate_global_names(value.__code__):
            if name not in referenced:
                referenced[name] = namespace.get(name, UNDEFINED)
                queue.append(referenced[name])
    return referenced


def find_learner_functions(function: Function) -> list[FunctionType]:
    """Return `function` and the functions that it references, if the same notebook defines them."""
    return [
        each
        for each in dict.fromkeys(
            filter(inspect.isfunction, [function, *find_referenced_globals(function).values()])
        )
        if not is_library_module(each.__module__)
        and each.__globals__ is getattr(function, "__globals__", None)
    ]


def is_learner_frame(frame: FrameType) -> bool:
    """Return whether `frame` is outside the standard library and every installed package."""
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    is_installed = "-packages" in frame.f_code.co_filename  # site-packages or dist-packages
    return not (is_installed or package in LIBRARY_PACKAGES or package in sys.stdlib_module_names)


def _iterate_global_names(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL":
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):  # a generator expression, lambda or nested function
            yield from _iterate_global_names(constant)


def find_notebook_variables(function: Function) -> list[str]:
    """Return the names of the global numbers, arrays and tables that `function` reads."""
    return [
        name
        for name, value in find_referenced_globals(function).items()
        if isinstance(getattr(value, "shape", None), tuple) or convert_to_numbers(value) is not None
    ]


def find_notebook_sizes(function: Function) -> list[int]:
    """Return the global integers that `function` reads, and the dimensions of its global arrays."""
    referenced = find_referenced_globals(function)
    sizes: list[object] = []
    for name in find_notebook_variables(function):
        value = referenced[name]
        if isinstance(value, list | tuple):
            sizes.append(len(value))
        else:
            sizes += getattr(value, "shape", ()) or [value]
    return [int(size) for size in sizes if isinstance(size, Integral)]


@contextmanager
def patch_globals(function: Function, replacements: dict[str, Function]) -> Iterator[None]:
    """Bind `replacements` in the global namespace of `function`, and restore it on exit."""
    namespace = getattr(function, "__globals__", {})
    originals = {name: namespace[name] for name in replacements if name in namespace}
    namespace.update(replacements)
    try:
        yield
    finally:
        for name in replacements:
            del namespace[name]
        namespace.update(originals)

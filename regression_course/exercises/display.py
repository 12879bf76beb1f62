"""Display a verdict or a note exactly once, wherever the call stands in its cell.

IPython itself displays only the value of a cell's last expression.
"""

import dis
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from types import FrameType
from typing import Any

# The results of the running cell, by `id`, and those of them that it has not displayed or printed.
_results: dict[int, object] = {}
_pending_results: dict[int, object] = {}


def display_once[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Make a notebook display the return value of `function`, unless the cell does."""

    @wraps(function)
    def wrapper(*arguments: P.args, **options: P.kwargs) -> R:
        result = function(*arguments, **options)
        if (shell := _get_shell()) and id(result) not in _results:
            _results[id(result)] = _pending_results[id(result)] = result
            shell.events.register("post_execute", _display_pending_results)  # idempotent
            if _discards_result(sys._getframe(1)):
                _display(result)  # now, so that it is in order with the cell's other output
        return result

    return wrapper


def mark_as_displayed(result: object) -> None:
    _pending_results.pop(id(result), None)


@contextmanager
def redirect_display_to_stdout() -> Iterator[None]:
    """Make IPython's `display` print plain text, which can be captured and truncated."""
    if not (shell := _get_shell()):
        yield
        return
    publisher, shell.display_pub = shell.display_pub, _create_text_publisher()
    try:
        yield
    finally:
        shell.display_pub = publisher


@cache
def _create_text_publisher() -> object:
    from IPython.core.displaypub import DisplayPublisher

    class TextPublisher(DisplayPublisher):
        def publish(self, data: Any, *arguments: Any, **options: Any) -> None:
            print(data.get("text/plain", ""))

        def clear_output(self, wait: bool = False) -> None:
            pass

    return TextPublisher()


def _get_shell() -> Any:
    """Return the running IPython shell or None, without importing IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _discards_result(caller: FrameType) -> bool:
    """Return whether the call is a statement of its own, other than a cell's last."""
    instructions = dis.get_instructions(caller.f_code)
    following = (each.opname for each in instructions if each.offset > caller.f_lasti)
    return next(following, "") == "POP_TOP"


def _display_pending_results() -> None:
    for result in list(_pending_results.values()):
        _display(result)
    _pending_results.clear()
    _results.clear()


def _display(result: object) -> None:
    from IPython.display import display

    display(result)

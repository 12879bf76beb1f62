"""The values that the checker returns, and their HTML representation in a notebook."""

import re
from dataclasses import dataclass
from html import escape

from .display import mark_as_displayed

NOTE_COLOUR = "#0072B2"
STATUS_COLOURS = {
    "passed": "#009E73",
    "wrong": "#D55E00",
    "error": "#D55E00",
    "not attempted": "#8A8A8A",
}
STATUS_LABELS = {
    "passed": "✓ Passed",
    "wrong": "✗ Not right yet",
    "error": "✗ Error",
    "not attempted": "○ Not attempted",
}


@dataclass(repr=False)
class Verdict:
    """The result of `ru.check` or `ru.check_answer`. A notebook displays it once.

    Attributes
    ----------
    exercise : str
        The name of the exercise or the question.
    status : {"passed", "wrong", "error", "not attempted"}
        "error" means that the function raised an exception or was stopped, or that the name is
        unknown.
    message : str
        The feedback. Backticks mark code.
    mistake : str or None
        The name of the known mistake that the checker identified, if any.

    Examples
    --------
    >>> import regression_utils as ru
    >>> def to_dollars(profit):
    ...     return profit / 10_000
    >>> verdict = ru.check(to_dollars)
    >>> verdict.exercise, verdict.status, verdict.mistake
    ('to_dollars', 'wrong', 'divided')
    """

    exercise: str
    status: str
    message: str
    mistake: str | None = None

    def __repr__(self) -> str:
        mark_as_displayed(self)
        return f"{STATUS_LABELS[self.status]}: {self.exercise}\n{self.message}"

    def _repr_html_(self) -> str:
        return _render_html(repr(self), STATUS_COLOURS[self.status])


class Note(str):
    """A string that a notebook displays without quotes, with its first line as a title.

    `ru.hint`, `ru.solution` and `ru.progress` return one.

    Examples
    --------
    >>> Note("No exercise checked yet")
    No exercise checked yet
    """

    def __repr__(self) -> str:
        return str(self)

    def __str__(self) -> str:
        mark_as_displayed(self)
        return super().__str__()

    def _repr_html_(self) -> str:
        return _render_html(self, NOTE_COLOUR)


def _render_html(text: str, border_colour: str) -> str:
    """Escape `text`, with its first line in bold. Backticks, for code, are the only markup."""
    title, _, body = escape(text, quote=False).partition("\n")
    body = re.sub(r"\n?```\n(.*?)\n?```\n?", r"<pre>\1</pre>", body, flags=re.DOTALL)
    body = re.sub(r"`([^`\n]+)`", r"<code>\1</code>", body)
    style = f"border-left: 5px solid {border_colour}; padding: 4px 12px; white-space: pre-wrap"
    return f'<div class="mathjax_ignore" style="{style}"><b>{title}</b>\n{body}</div>'

"""The CSV file of scores, and the summary of the most common mistakes."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from io import StringIO

from ..exercises.verdict import Verdict
from ..files import replace_control_characters
from .submission import COULD_NOT_RUN, Submission


def format_csv(rows: list[Submission], all_names: Iterable[str]) -> str:
    names = [name for name in all_names if any(name in row.verdicts for row in rows)]
    buffer = StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    exercise_columns = [column for name in names for column in (name, f"{name} diagnosis")]
    writer.writerow(["hand-in", "total", "out of", "note", *map(escape_formula, exercise_columns)])
    for row in rows:
        total = COULD_NOT_RUN if row.error else row.passed_count if row.verdicts else "not marked"
        values = [
            escape_formula(row.name),
            total,
            len(row.verdicts) or "",
            escape_formula(row.note),
        ]
        for name in names:
            values += format_verdict(
                row.verdicts.get(name), is_unread=bool(row.error) and not row.verdicts
            )
        writer.writerow(values)
    return buffer.getvalue()


def format_verdict(verdict: Verdict | None, is_unread: bool) -> tuple[int | str, str]:
    """Return an exercise's score and diagnosis."""
    if verdict is None or verdict.status == COULD_NOT_RUN:
        return "", COULD_NOT_RUN if verdict or is_unread else ""
    if verdict.status in ("passed", "not attempted"):
        return int(verdict.status == "passed"), verdict.status
    message = verdict.message.replace("```", "")[:400]
    return 0, escape_formula(f"{verdict.mistake or verdict.status}: {message}")


def escape_formula(text: str) -> str:
    """Spreadsheets evaluate a cell that starts with = + - or @, and some split cells at `;`."""
    single_line = " ".join(replace_control_characters(text).split())
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", single_line)


def summarize_mistakes(submissions: list[Submission]) -> str:
    verdicts = [v for each in submissions for v in each.verdicts.values() if v.mistake]
    if not verdicts:
        return "No known mistakes."
    messages = {(v.exercise, v.mistake): v.message.partition("\n")[0] for v in verdicts}
    lines = [
        f"{count:4} x {exercise}, {mistake}: {messages[exercise, mistake]}"
        for (exercise, mistake), count in Counter(
            (v.exercise, v.mistake) for v in verdicts
        ).most_common(8)
    ]
    return "\n".join(["Commonest mistakes, to teach again:", *lines])

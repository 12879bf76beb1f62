"""A page for each student, with that student's verdicts and nothing about anyone else."""

import re
from collections.abc import Iterable
from dataclasses import replace
from html import escape
from itertools import count
from pathlib import Path

from ..output_file import OutputFile
from .submission import COULD_NOT_RUN, Submission

MAX_STEM_LENGTH = 50  # characters, of up to 4 bytes each
PAGE_TEMPLATE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Feedback for {student}</title>
<style>
  body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; }}
  div {{ margin: 1rem 0; overflow-wrap: anywhere; }}
  pre {{ background: #f3f3f3; padding: 0.8rem; white-space: pre-wrap; }}
</style>
<main>
<h1>Feedback for {student}</h1>
{body}
</main>
</html>
"""  # noqa: E501


def prepare_pages(directory: Path, students: Iterable[str]) -> dict[str, OutputFile]:
    """Return each student's output file. Raise ValueError if writing one would lose work."""
    if directory.exists() and not directory.is_dir():
        raise ValueError(f"--feedback must name a directory, not the file {directory}.")
    directory.mkdir(parents=True, exist_ok=True)
    pages: dict[str, OutputFile] = {}
    used_names: set[str] = set()  # in lower case, because some file systems ignore case
    for student in sorted(students):
        stem = re.sub(r"[^\w -]", "_", student)[:MAX_STEM_LENGTH]
        candidates = (f"{stem}-{n}.html" if n > 1 else f"{stem}.html" for n in count(1))
        name = next(each for each in candidates if each.casefold() not in used_names)
        used_names.add(name.casefold())
        pages[student] = OutputFile(directory / name, [], (".html",), option="--feedback")
    return pages


def render_page(row: Submission, lessons: dict[str, str]) -> str:
    """Return the page for a student's merged row. `lessons` maps each name to its lesson."""
    parts = [f"<p>{row.passed_count} of {len(row.verdicts)} passed.</p>"]
    if row.note:
        parts.append(f"<p>Note: {escape(row.note)}.</p>")
    previous_lesson = None
    for name, verdict in row.verdicts.items():
        if lessons[name] != previous_lesson:
            previous_lesson = lessons[name]
            parts.append(f"<h2>{escape(previous_lesson)}</h2>")
        status = "error" if verdict.status == COULD_NOT_RUN else verdict.status
        parts.append(replace(verdict, status=status)._repr_html_())  # which escapes its text
    return PAGE_TEMPLATE.format(student=escape(row.student), body="\n".join(parts))

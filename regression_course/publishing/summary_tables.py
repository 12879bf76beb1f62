"""Typeset the statsmodels summaries that a lesson prints, so that they look like other tables."""

import re
from collections.abc import Iterator
from html import escape

from nbformat import NotebookNode
from nbformat.v4 import new_output

PRINTED_TABLE = re.compile(
    r"""
    ^(?:[ ]+(?P<title>.+[ ]Results)[ ]*\n)?
    (?P<rule>={20,})\n
    (?:(?P<header>.+)\n-{20,}\n)?
    (?P<body>(?:[^=\n].*\n)+)
    (?P=rule)$\n?
    """,
    re.MULTILINE | re.VERBOSE,
)


def split_cells(line: str) -> list[str]:
    """Split `line` at two or more spaces: a single space is part of a label, as in "std err"."""
    return [escape(cell) for cell in re.split(" {2,}", line.strip())]


def render_table(match: re.Match[str]) -> str | None:
    """Return a match of PRINTED_TABLE as HTML, or None if its rows differ in length."""
    header = ["", *split_cells(match["header"])] if match["header"] else []
    rows = [split_cells(line) for line in match["body"].splitlines()]
    if len({len(row) for row in [header, *rows] if row}) > 1:
        return None
    html = f"<caption>{escape(match['title'])}</caption>" if match["title"] else ""
    if header:
        html += f"<thead><tr>{''.join(f'<th>{cell}</th>' for cell in header)}</tr></thead>"
    for row in rows:
        # A table with no header holds pairs of a label and a value.
        tags = ["th", *("td" for _ in row[1:])] if header else ["th", "td"] * len(row)
        cells = (f"<{tag}>{cell}</{tag}>" for tag, cell in zip(tags, row, strict=False))
        html += f"<tr>{''.join(cells)}</tr>"
    return f'<div class="mathjax_ignore"><table class="simpletable">{html}</table></div>'


def split_stream(stream: NotebookNode) -> Iterator[NotebookNode]:
    """Yield the text of `stream` and its tables as separate outputs, in order."""
    start = 0
    for match in PRINTED_TABLE.finditer(stream.text):
        if html := render_table(match):
            if text := stream.text[start : match.start()]:
                yield new_output("stream", name=stream.name, text=text)
            yield new_output("display_data", {"text/html": html})
            start = match.end()
    if text := stream.text[start:]:
        yield new_output("stream", name=stream.name, text=text)


def convert_summary_tables(notebook: NotebookNode) -> None:
    """Replace each printed summary table in the outputs of `notebook` with an HTML table."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [
                part
                for output in cell.outputs
                for part in (split_stream(output) if output.output_type == "stream" else [output])
            ]

"""Find the parts of a cell that a slide can refer to, and render them."""

import gzip
import json
import re
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from html import escape
from textwrap import dedent

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ...exercises.registry import load_exercises
from ...lessons import find_exercise_name, is_question_cell
from ..highlighting import unwrap_plain_tokens
from .markdown import parse_markdown
from .metadata import Reference

CSS_SELECTORS = {
    "figure": "img",
    "explorer": ".ru-recording",
    "formula": "div.math",
    "table": "table",
    "list": "ul, ol",
}
SENTENCE_BREAK = re.compile(r"(?<=[.?!])\s+(?![a-z])")


def find_parts(cell: NotebookNode, kind: str) -> list[str]:
    """Return a cell's parts of one kind: plain text for code and output, and otherwise HTML."""
    exercise_name = find_exercise_name(cell)
    match kind:
        case "code":
            return [cell.source] if cell.cell_type == "code" and not exercise_name else []
        case "exercise":
            stub = re.split(r"\n +\.\.\.|\nru\.check\(", cell.source)[0]
            return [stub] if exercise_name else []
        case "solution":
            exercise = load_exercises().get(exercise_name) if exercise_name else None
            return [exercise.source] if exercise else []
        case "output":
            return [
                output.get("text") or output.data.get("text/plain", "")
                for output in _get_outputs(cell)
                if output.output_type != "error" and "<img" not in _render_output(output)
            ]
    if cell.cell_type == "markdown":
        document = parse_markdown(cell.source)
    else:
        document = BeautifulSoup("".join(map(_render_output, _get_outputs(cell))), "html.parser")
    if kind in CSS_SELECTORS:
        return list(map(str, document.select(CSS_SELECTORS[kind])))
    return list(_find_question_parts(document, kind))


def _get_outputs(cell: NotebookNode) -> list[NotebookNode]:
    """Return a cell's outputs, unless they are a verdict or the tally."""
    is_check = find_exercise_name(cell) or is_question_cell(cell) or "ru.progress()" in cell.source
    return [] if is_check else cell.get("outputs", [])


def _render_output(output: NotebookNode) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return str(data["text/html"])
    for media_type in "image/png", "image/jpeg", "image/svg+xml":
        if image := data.get(media_type):
            encoded = b64encode(image.encode()).decode() if "svg" in media_type else image
            alt = escape(data.get("text/plain", ""))
            return f'<img src="data:{media_type};base64,{encoded}" alt="{alt}">'
    return ""


def _find_question_parts(document: BeautifulSoup, kind: str) -> Iterator[str]:
    """A question is a paragraph and then one <details> for its answer, or one for each option."""
    for paragraph in document.select("p:has(+ details)"):
        options, explanations = [], []
        details = paragraph.find_next_sibling()
        while details and details.name == "details" and details.summary:
            label = details.summary.extract().decode_contents()
            verdict = details.get_text().strip()
            # reveal.js adds the class `visible` to a fragment on the next key press.
            attributes = ' class="fragment custom right"' if verdict.startswith("Right") else ""
            options.append(f"<li{attributes}>{label}</li>")
            if not verdict.startswith("No.") or len(document.select("details")) == 1:
                explanations.append(details.decode_contents())
            details = details.find_next_sibling()
        if kind == "question":
            yield re.sub(r"^(<p><strong>)\d+\. ", r"\1", str(paragraph))
        elif kind == "explanation":
            yield "".join(explanations)
        elif len(options) > 1:
            yield f"<ol>{''.join(options)}</ol>"


def render_part(cell: NotebookNode, reference: Reference) -> str:
    kind, selectors = reference.kind, reference.selectors
    parts = find_parts(cell, kind)
    (part,) = _select(parts, [reference.position], f"{kind} in cell {cell.id!r}")
    if kind in ("code", "exercise", "solution", "output"):
        lines = _select(part.rstrip().splitlines(), selectors.get("lines"), "line")
        text = dedent("\n".join(lines))
        if kind != "output":
            return unwrap_plain_tokens(highlight(text, PythonLexer(), HtmlFormatter()))
        has_columns = re.search(r"\S  +\S", text)  # which wrapping would misalign
        return f'<pre class="{"columns" if has_columns else "wrapped"}">{escape(text)}</pre>'
    if kind == "formula":  # its punctuation belongs to the lesson's sentence
        return re.sub(r"(?<!\\)(?<!\\right)[.,]\s*(?=\\\])", "", part)
    document = BeautifulSoup(part, "html.parser")
    if kind == "explorer":
        _configure_explorer(document.select(".ru-recording")[0], selectors)
    elif kind == "figure":
        image = document.select("img")[0]
        image.attrs = {"src": image["src"], "alt": image.get("alt") or ""}
    elif kind == "table":
        _merge_index_header(document)
        _retain(document.select("tbody tr"), selectors.get("rows"), "row")
        if "columns" in selectors and document.select("[colspan], [rowspan]"):
            raise ValueError("columns= cannot select from a table that has merged cells.")
        for row in document.select("tr"):
            _retain(row.select("th, td"), selectors.get("columns"), "column")
    elif "items" in selectors:
        _retain(document.select("li:not(li li)"), selectors["items"], "item")
    return str(document)


def _merge_index_header(table: BeautifulSoup) -> None:
    """Move a DataFrame's index names up from the header row that pandas adds for them."""
    rows = table.select(".dataframe thead tr")
    if len(rows) == 2 and not table.select("thead [colspan]"):
        pairs = list(zip(rows[0].select("th"), rows[1].select("th"), strict=True))
        if not any(upper.get_text() and lower.get_text() for upper, lower in pairs):
            for upper, lower in pairs:
                upper.append(lower.get_text())
            rows[1].decompose()


def _select[T](values: Sequence[T], positions: list[int] | None, noun: str) -> list[T]:
    """Return the values at `positions`, which count from 1. None selects all."""
    if positions is None:
        return list(values)
    if (last := max(positions, default=0)) > len(values):
        raise ValueError(f"There is no {noun} at position {last}; found {len(values)}.")
    return [values[position - 1] for position in positions]


def _retain(elements: Sequence[Tag], positions: list[int] | None, noun: str) -> None:
    selected = set(map(id, _select(elements, positions, noun)))
    for element in elements:
        if id(element) not in selected:
            element.decompose()


def _configure_explorer(root: Tag, selectors: dict[str, list[int]]) -> None:
    """Shorten every recorded summary, and list for deck.js the panels to show and to conceal."""
    (script,) = root.select("script")
    config = json.loads(script.string or "")
    indices = range(len(config["panels"]))
    root["data-panels"] = json.dumps(_select(indices, selectors.get("panels"), "panel"))
    root["data-conceal"] = json.dumps(_select(indices, selectors.get("conceal", []), "panel"))

    positions = selectors.get("sentences", [1])
    sentences = SENTENCE_BREAK.split(config["frame"]["summary"])
    config["frame"]["summary"] = " ".join(_select(sentences, positions, "sentence"))
    recording = json.loads(gzip.decompress(b64decode(config["recording"])))
    fragments, config["summaryLength"] = recording["fragments"], 0
    for index in {frame[0] for frame in recording["frames"]}:
        numbered = enumerate(SENTENCE_BREAK.split(fragments[index]), 1)
        fragments[index] = " ".join(text for position, text in numbered if position in positions)
        config["summaryLength"] = max(config["summaryLength"], len(fragments[index]))
    compressed = gzip.compress(json.dumps(recording, separators=(",", ":")).encode(), 6, mtime=0)
    config["recording"] = b64encode(compressed).decode()
    script.string = json.dumps(config).replace("<", r"\u003c")

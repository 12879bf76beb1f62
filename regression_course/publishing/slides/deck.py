"""Assemble a notebook's slides, and distribute its prose among their speaker notes."""

import re
from dataclasses import dataclass, field
from html import escape
from itertools import groupby

from nbformat import NotebookNode

from .markdown import parse_markdown, render_markdown
from .metadata import Item, Reference, SlideSpec, parse_slides
from .parts import SENTENCE_BREAK, find_parts, render_part


@dataclass
class Block:
    kind: str
    html: str
    is_answer: bool


@dataclass
class Slide:
    title: str  # HTML, as are the notes
    blocks: list[Block]
    notes: list[str] = field(default_factory=list)


@dataclass
class Deck:
    name: str
    title: str  # plain text
    title_slide: Slide
    slides: list[Slide]


@dataclass
class Passage:
    """A cell, or the part of one between two headings, with the slides that start there."""

    section_index: int
    heading: str
    html: str
    slides: list[Slide] = field(default_factory=list)


def has_slides(notebook: NotebookNode) -> bool:
    return any(cell.metadata.get("slides") for cell in notebook.cells)


def build_deck(name: str, notebook: NotebookNode) -> Deck:
    """Build the slides that the metadata describes, or default ones if no cell has any."""
    title, title_slide = _build_title_slide(name, notebook)
    passages = [Passage(0, title_slide.title, "", [title_slide])]
    cells = {cell.get("id"): cell for cell in notebook.cells}
    is_authored = has_slides(notebook)
    for cell in notebook.cells:
        section_index = passages[-1].section_index
        new_passages = _split_cell(cell, passages[-1])
        passages += new_passages
        # A cell's slides start at its first heading, if it has one.
        start = next((p for p in new_passages if p.section_index > section_index), passages[-1])
        try:
            metadata = cell.metadata.get("slides") or []
            specs = parse_slides(metadata) if is_authored else _list_default_slides(cell)
            for spec in specs:
                slide = _build_slide(spec, start.heading, cell, cells)
                # A title that repeats a later heading of the cell starts that section.
                remaining = new_passages[new_passages.index(start) :]
                start = next((p for p in remaining if p.heading == slide.title), start)
                start.slides.append(slide)
        except ValueError as error:
            raise ValueError(f"{name}.ipynb, cell {cell.id!r}, slides metadata: {error}") from None

    current = [title_slide]
    for _, group in groupby(passages, lambda passage: passage.section_index):
        section = list(group)
        if not is_authored and not any(passage.slides for passage in section):
            section[0].slides.append(_build_heading_slide(section))
        # The prose before a section's first slide introduces that slide.
        current = next((passage.slides for passage in section if passage.slides), current[-1:])
        for passage in section:
            current = passage.slides or current
            for slide in current:
                slide.notes.append(passage.html)
    slides = [slide for passage in passages for slide in passage.slides]
    return Deck(name, title, title_slide, slides[1:])


def _build_title_slide(name: str, notebook: NotebookNode) -> tuple[str, Slide]:
    """Return the title as text, and a slide of it and of the bold question that follows it."""
    sources = (cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    document = parse_markdown(next(sources, ""))
    if not document.h1:
        return name, Slide(escape(name), [])
    question = document.select_one("h1 + p > strong:only-child")
    is_subtitle = question and not question.previous_sibling and not question.next_sibling
    blocks = [Block("text", question.decode_contents(), False)] if question and is_subtitle else []
    return document.h1.get_text(), Slide(document.h1.decode_contents(), blocks)


def _split_cell(cell: NotebookNode, previous: Passage) -> list[Passage]:
    if cell.cell_type == "markdown":
        html = render_markdown(cell.source).replace("<details>", "<details open>")
    else:
        html = "".join(f"<pre>{escape(source)}</pre>" for source in find_parts(cell, "solution"))
    passages = []
    section_index, heading = previous.section_index, previous.heading
    for chunk in re.split("(?=<h[23]>)", html):
        if match := re.match("(?s)<h[23]>(.*?)</h[23]>", chunk):
            section_index, heading = section_index + 1, match[1]
            chunk = chunk[match.end() :]
        passages.append(Passage(section_index, heading, chunk))
    return passages


def _build_slide(
    spec: SlideSpec, heading: str, cell: NotebookNode, cells: dict[str, NotebookNode]
) -> Slide:
    def build_block(item: Item, is_answer: bool) -> Block:
        if isinstance(item, str):
            return Block("text", render_markdown(item), is_answer)
        if item.cell_id and item.cell_id not in cells:
            raise ValueError(f"No cell has the id {item.cell_id!r}.")
        target = cells[item.cell_id] if item.cell_id else cell
        return Block(item.kind, render_part(target, item), is_answer)

    blocks = [build_block(item, False) for item in spec.body]
    blocks += [build_block(item, True) for item in spec.answer]
    if spec.title:
        heading = render_markdown(f"## {spec.title}").strip()[len("<h2>") : -len("</h2>")]
    return Slide(heading, blocks)


def _list_default_slides(cell: NotebookNode) -> list[SlideSpec]:
    """Return a slide for each displayed formula, figure, explorer and exercise."""
    return [
        SlideSpec([Reference(kind, position=index + 1)])
        for kind in ("formula", "figure", "explorer", "exercise")
        for index in range(len(find_parts(cell, kind)))
    ]


def _build_heading_slide(section: list[Passage]) -> Slide:
    """Return a slide of a section's heading and its first sentence."""
    paragraph = re.search("(?s)<p>(.*?)</p>", "".join(passage.html for passage in section))
    sentence = SENTENCE_BREAK.split(paragraph[1])[0] if paragraph else ""
    return Slide(section[0].heading, [Block("text", f"<p>{sentence}</p>", False)])

"""Resolve the links between notebooks as JupyterLab does."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from urllib.parse import unquote

from markdown_it import MarkdownIt

from regression_course.lessons import find_notebooks, read_notebook

MARKDOWN = MarkdownIt().enable("table")
# JupyterLab percent-encodes any other character in a link, and never decodes it.
UNENCODED_ANCHOR = re.compile(r"[\w.,:;?!'()/+-]+", re.ASCII)


def get_prose(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def find_links(path, prose=None):
    """Yield the target path and the anchor of each relative link in a notebook's prose."""
    html = MARKDOWN.render(prose or get_prose(read_notebook(path)))
    for target, anchor in re.findall(r'href="(?!https?:)([^"#]*)#?([^"]*)"', html):
        yield (path.parent / unquote(target)).resolve() if target else path, unquote(anchor)


def find_anchors(source):
    """Return JupyterLab's anchor for each heading: its text, with a hyphen for each space."""
    return [
        "".join(child.content for child in inline.children).replace(" ", "-")
        for opening, inline in pairwise(MARKDOWN.parse(source))
        if opening.type == "heading_open"
    ]


@cache
def find_sections(path):
    """Map each URL fragment that opens a section of the notebook to that section's anchor."""
    cells = [cell for cell in read_notebook(path).cells if cell.cell_type == "markdown"]
    anchors = {cell.id: find_anchors(cell.source) for cell in cells}
    counts = Counter(anchor for each in anchors.values() for anchor in each)
    sections = {f"cell-id={cell_id}": each[0] for cell_id, each in anchors.items() if each}
    sections |= {anchor: anchor for anchor in counts if UNENCODED_ANCHOR.fullmatch(anchor)}
    return {
        fragment: anchor
        for fragment, anchor in sections.items()
        if counts[anchor] == 1 and "$" not in anchor
    }


def find_broken_links(path):
    """Yield the links that lead to no notebook, or to none of its sections."""
    notebook_paths = find_notebooks()  # a learner's copy has no other files
    for target, fragment in find_links(path):
        if target not in notebook_paths:
            yield f"{target.name}: no such notebook in {target.parent}"
        elif fragment and fragment not in find_sections(target):
            yield f"{target.name}#{fragment}: expected one of {find_sections(target)}"

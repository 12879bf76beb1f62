"""Translate JupyterLab's links to sections for the site."""

import posixpath
import re
from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from itertools import pairwise
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from nbformat import NotebookNode

from ..lessons import format_anchor

CELL_LINK = re.compile(r"(?<=\]\()(?:([\w./]+)\.ipynb)?#cell-id=([\w-]+)")


def find_headings(tokens: list[Token]) -> Iterator[tuple[Token, str]]:
    """Yield each heading's opening token and its anchor."""
    for token, inline in pairwise(tokens):
        if token.type == "heading_open":
            yield token, format_anchor("".join(child.content for child in inline.children or []))


def resolve_cell_links(notebooks: dict[str, NotebookNode]) -> dict[str, NotebookNode]:
    """Return copies in which each `#cell-id=ID` link names the first heading of that cell."""

    def resolve_link(name: str, link: re.Match[str]) -> str:
        directory, stem = posixpath.split(name)
        target = notebooks.get(posixpath.normpath(posixpath.join(directory, link[1] or stem)))
        sources = [cell.source for cell in target.cells if cell.id == link[2]] if target else []
        for _, anchor in find_headings(MarkdownIt().parse("".join(sources))):
            # MyST does not decode the reserved characters.
            return f"{link[1] or stem}.ipynb#{quote(anchor, safe=';/?:@&=+$,')}"
        raise ValueError(f"{name}.ipynb links to {link[0]}, which is not a cell with a heading.")

    copies = deepcopy(notebooks)
    for name, notebook in copies.items():
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = CELL_LINK.sub(partial(resolve_link, name), cell.source)
    return copies

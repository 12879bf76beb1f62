"""Reword the notebooks' Jupyter instructions for the site, where the cells cannot be run."""

import re
from copy import deepcopy

from nbformat import NotebookNode

# Patterns for the sentences that many notebooks share. Any other belongs in its cell's metadata.
SHARED_REPLACEMENTS = {
    # Lessons
    r"run\s+(?=`ru\.hint\(\w+\)`)": "press ",
    r"`ru\.hint\(\w+\)`(?: in a new cell)?": "the Hint button",
    r" If you closed the notebook, run the cells above again first\.": "",
    # Problem sets
    r"(?:In each answer cell, replace|Replace each) `\.\.\.` with your code": (
        "To answer the questions, download this page's notebook and "
        "[get the course](../index.md#Get-the-course). "
        "In the notebook, replace each `...` with your code"
    ),
    r'\s+If you are stuck, run `ru\.hint\("\w+"\)`[^.]*\.': "",
    r' `ru\.solution\("\w+"\)` is the last resort\.': "",
    r"Double-click this cell, and write your conclusion here\.": (
        "The notebook has a cell for your conclusion."
    ),
}


def reword_notebook(name: str, notebook: NotebookNode) -> NotebookNode:
    """Return a copy with the site's text. `name` identifies the notebook in error messages."""
    copy = deepcopy(notebook)
    cells = []
    for cell in copy.cells:
        location = f"{name}.ipynb, cell {cell.id}"
        match cell.metadata.pop("site", {}):
            case "omit":
                continue
            case dict(phrases) if all(isinstance(text, str) for text in phrases.values()):
                cell.source = replace_phrases(cell.source, phrases, location)
            case value:
                raise ValueError(
                    f'{location}: the `site` metadata must be "omit", or map phrases to their '
                    f"replacements, not {value!r}."
                )
        if cell.cell_type == "markdown":
            for pattern, replacement in SHARED_REPLACEMENTS.items():
                cell.source = re.sub(pattern, replacement, cell.source)
        cells.append(cell)
    copy.cells = cells
    return copy


def replace_phrases(source: str, phrases: dict[str, str], location: str) -> str:
    for phrase, replacement in phrases.items():
        if (count := source.count(phrase)) != 1:
            raise ValueError(
                f"{location}: the `site` metadata replaces {phrase!r}, which must occur once in "
                f"the cell, but occurs {count} times. Update the metadata to match the cell."
            )
        source = source.replace(phrase, replacement)
    return source

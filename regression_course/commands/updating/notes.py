"""The Markdown cells through which an update tells the learner what needs attention."""

import re
import secrets

from .base import CellJSON, get_source

NOTE_HEADING = "Update note"
ERROR_TAG = "raises-exception"  # with it, Run All continues after an error in the cell


def create_cell_id() -> str:
    return secrets.token_hex(4)


def create_note(message: str, quoted: CellJSON | None = None) -> CellJSON:
    """Return a note, followed by the source of `quoted` as a code block, which does not run."""
    text = f"> **{NOTE_HEADING}.** {message}"
    if quoted:
        source = get_source(quoted)
        fence = "```" + max(re.findall("`+", source), key=len, default="")
        text += f"\n\n{fence}python\n{source}\n{fence}"
    cell = {"cell_type": "markdown", "id": create_cell_id(), "metadata": {}}
    return replace_source(cell, text)


def create_code_cell(source: str) -> CellJSON:
    cell = {"cell_type": "code", "id": create_cell_id(), "metadata": {}, "outputs": []}
    return replace_source(cell | {"execution_count": None}, f"# {NOTE_HEADING}: {source}")


def replace_source(cell: CellJSON, source: str) -> CellJSON:
    return cell | {"source": source.splitlines(keepends=True)}


def allow_errors(cell: CellJSON) -> CellJSON:
    metadata = cell.get("metadata", {})
    tags = list(dict.fromkeys([*metadata.get("tags", []), ERROR_TAG]))
    return cell | {"metadata": metadata | {"tags": tags}}

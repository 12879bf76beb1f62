"""The merge base: a record of a notebook's cells as they were when it was copied.

It holds a hash of each line in place of the text, which is all that a three-way merge needs.
"""

import json
import re
from dataclasses import dataclass
from hashlib import blake2s, sha256
from pathlib import Path
from typing import Any, Self

# Not nbformat's types, since its import takes longer than the copying.
type NotebookJSON = dict[str, Any]
type CellJSON = dict[str, Any]

# The bases of the copies that predate `lesson_base`, by `lesson_version`. It needs no additions.
RELEASED_BASES_PATH = Path(__file__).with_name("released_bases.json")
CHECK_CALL = re.compile(r"""^[^#\n]*\bru\.check(?:_answer)?\(\s*["']?(\w+)""", re.MULTILINE)
PLACEHOLDER = re.compile(r"# your code here|\A\*Double-click this cell")


@dataclass(frozen=True)
class BaseCell:
    id: str
    cell_type: str
    task: str  # see get_task_name
    line_hashes: list[str]

    @classmethod
    def parse_record(cls, record: str) -> Self:
        cell_id, cell_type, task, line_hashes = record.split(":")
        return cls(cell_id, cell_type, task, line_hashes.split())

    def has_same_text(self, cell: CellJSON) -> bool:
        return self.line_hashes == hash_lines(get_source(cell))


def get_source(cell: CellJSON) -> str:
    return "".join(cell["source"])


def split_lines(source: str) -> list[str]:
    return source.rstrip().split("\n")


def hash_lines(source: str) -> list[str]:
    """Return a hash of each line. Trailing whitespace, which editors change, is ignored."""
    lines = split_lines(source)
    return [blake2s(line.rstrip().encode(), digest_size=3).hexdigest() for line in lines]


def get_task_name(cell: CellJSON) -> str:
    """Return the exercise or question that a stub checks, an unchecked stub's id, or ""."""
    if cell["cell_type"] == "code" and (match := CHECK_CALL.search(get_source(cell))):
        return match[1]
    return cell["id"] if PLACEHOLDER.search(get_source(cell)) else ""


def format_base(lesson: NotebookJSON) -> list[str]:
    return [
        f"{cell['id']}:{cell['cell_type']}:{get_task_name(cell)}:"
        + " ".join(hash_lines(get_source(cell)))
        for cell in lesson["cells"]
    ]


def read_base(copy: NotebookJSON) -> list[BaseCell] | None:
    metadata = copy["metadata"]
    records = metadata.get("lesson_base")
    if records is None:
        records = json.loads(RELEASED_BASES_PATH.read_bytes()).get(metadata["lesson_version"])
    return None if records is None else [BaseCell.parse_record(record) for record in records]


def read_blank_copy(path: Path) -> NotebookJSON:
    """Return the course's notebook at `path` without outputs, and with its version and base."""
    lesson = json.loads(path.read_bytes())
    sources = [get_source(cell) for cell in lesson["cells"]]
    lesson["metadata"]["lesson_version"] = sha256(json.dumps(sources).encode()).hexdigest()[:16]
    lesson["metadata"]["lesson_base"] = format_base(lesson)
    for cell in lesson["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return lesson


def serialize_notebook(notebook: NotebookJSON) -> bytes:
    return f"{json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)}\n".encode()

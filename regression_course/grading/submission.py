"""One submitted notebook, and its verdicts."""

import json
from dataclasses import dataclass, field
from typing import NamedTuple

from ..exercises.verdict import Verdict

COULD_NOT_RUN = "could not run"


class Cell(NamedTuple):
    cell_type: str
    source: str


@dataclass
class Submission:
    name: str  # the path within the directory or the zip file
    cells: list[Cell] = field(default_factory=list)
    error: str = ""  # why it could not run
    remark: str = ""
    student: str = ""
    lessons: set[str] = field(default_factory=set)  # those on which it is graded
    verdicts: dict[str, Verdict] = field(default_factory=dict)

    @property
    def code_cells(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.cell_type == "code"]

    @property
    def note(self) -> str:
        return "; ".join(filter(None, [self.error, self.remark]))

    @property
    def passed_count(self) -> int:
        return sum(verdict.status == "passed" for verdict in self.verdicts.values())


def parse_submission(name: str, content: bytes) -> Submission:
    try:
        cells = json.loads(content)["cells"]
        return Submission(name, [Cell(c["cell_type"], "".join(c.get("source", ""))) for c in cells])
    except ValueError, LookupError, TypeError, RecursionError:
        return Submission(name, error="it is not a readable notebook")

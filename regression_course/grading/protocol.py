"""What the teacher's process sends to a worker, and the faults that both sides name.

The request is pickled. The worker is untrusted, so it replies with a JSON array on each line:

    ["ready"]                   start-up is over, and no submitted code has run yet
    ["statement", step]         a statement starts or resumes
    ["check", step]             the calls to one exercise's function start
    ["result", name, result]    replaces any earlier result for that exercise or question
    ["done"]
"""

from dataclasses import dataclass, field

from ..exercises.type_aliases import Arguments

CRASHED, TIMED_OUT = "crashed", "timed out"
MAX_OUTPUT_BYTES = 16 * 2**20


@dataclass
class ExerciseInputs:
    """How to call an exercise's function. It holds no solution and no expected value."""

    parameters: list[str]
    probes: list[Arguments]
    example: Arguments
    edge_case: Arguments | None
    forbid: list[str]


@dataclass
class Request:
    cells: list[str] = field(default_factory=list)
    exercises: dict[str, ExerciseInputs] = field(default_factory=dict)
    question_names: list[str] = field(default_factory=list)
    hidden_modules: list[str] = field(default_factory=list)  # importable, but empty
    faults: dict[str, str] = field(default_factory=dict)  # by step, from earlier runs
    working_directory: str = ""

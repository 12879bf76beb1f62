"""`regression-course grade`: read the submissions, grade them, and write the results."""

import os
import secrets
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from regression_utils.fitting.input_validation import validate_positive_number

from ..exercises.questions import Computation
from ..files import replace_control_characters
from ..output_file import OutputFile
from .assignment import Assignment
from .feedback import prepare_pages, render_page
from .launcher import Launcher
from .reader import SubmissionReader
from .sandbox import require_hidden_path, require_sandbox
from .scores import format_csv, summarize_mistakes
from .students import identify_students, merge_by_student, parse_exported_name
from .submission import Submission
from .supervisor import grade_submission


def grade_submissions(
    source: Path,
    output_path: Path,
    prefixes: Sequence[str],
    timeout: float,
    sandboxed: bool,
    by_student: bool = False,
    feedback_directory: Path | None = None,
    exercises_path: Path | None = None,
) -> None:
    validate_positive_number(timeout, "--seconds")
    submissions, placeholders, skipped_names = read_class(source, output_path, feedback_directory)
    output_file = OutputFile(output_path, [source / each.name for each in submissions], (".csv",))
    assignment = Assignment(prefixes, exercises_path)
    assignment.assign_lessons(submissions)
    if sandboxed:
        require_sandbox()
        if exercises_path:
            require_hidden_path(exercises_path)
    students = {each.student for each in submissions + placeholders}
    pages = prepare_pages(feedback_directory, students) if feedback_directory else {}

    run_submissions(submissions, assignment, timeout, sandboxed)

    student_rows = merge_by_student(submissions + placeholders, assignment)
    rows = student_rows if by_student else submissions
    lessons = {name: definition.lesson for name, definition in assignment.definitions.items()}
    outputs = {output_file: (format_csv(rows, lessons), "utf-8-sig")}  # Excel needs the BOM
    if pages:
        outputs |= {pages[r.student]: (render_page(r, lessons), "utf-8") for r in student_rows}
    try:
        write_outputs(outputs)
        print(f"\nWrote {output_path}")
        if pages:
            print(f"Wrote a page for each student in {feedback_directory}")
    finally:
        print(replace_control_characters(summarize_mistakes(rows)))
    if skipped_names:
        names = ", ".join(skipped_names)
        print(replace_control_characters(f"Not notebooks, so not graded: {names}"))


def read_class(
    source: Path, output_path: Path, feedback_directory: Path | None
) -> tuple[list[Submission], list[Submission], list[str]]:
    """Return the submissions, a placeholder for each student with none, and the other files."""
    reader = SubmissionReader()
    reader.read_source(source)
    if not reader.submissions:
        raise ValueError(f"There are no notebooks (.ipynb) in {source}.")
    outputs = [path.resolve() for path in (output_path, feedback_directory) if path]
    skipped_names = [
        name
        for name in reader.other_names
        if not any(map((source.resolve() / name).is_relative_to, outputs))
    ]
    # A loose file, such as a class list, belongs to no student.
    owned_names = [name for name in skipped_names if "/" in name or parse_exported_name((name,))]
    names = [each.name for each in reader.submissions] + owned_names
    # A directory with three copies of one notebook holds a class, and so does class.zip's class/.
    first_cells = Counter(each.cells[0] for each in reader.submissions if each.cells)
    is_class = max(first_cells.values(), default=0) >= 3
    is_class |= source.is_file() and all(name.startswith(f"{source.stem}/") for name in names)
    students = identify_students(names, is_class)
    for submission in reader.submissions:
        submission.student = students[submission.name]
    present = {submission.student for submission in reader.submissions}
    placeholders = {
        student: Submission(name, error="it is not a notebook", student=student)
        for name, student in students.items()
        if student not in present
    }
    return reader.submissions, list(placeholders.values()), skipped_names


def run_submissions(
    submissions: list[Submission], assignment: Assignment, timeout: float, sandboxed: bool
) -> None:
    seed = secrets.randbits(64)  # new probes for each run, the same for the whole class
    code = "\n".join(cell for submission in submissions for cell in submission.code_cells)
    # Before any thread starts: computing these redirects the standard output of the whole process.
    for definition in assignment.select_definitions({*s.lessons for s in submissions}).values():
        if isinstance(definition, Computation):
            _ = definition.expected_values, definition.mistake_values

    def process_submission(submission: Submission) -> Submission:
        definitions = assignment.select_definitions(submission.lessons)
        if definitions and not submission.error:
            grade_submission(submission, definitions, launcher, seed, timeout)
        return submission

    # The launcher closes first, so that Ctrl+C stops the workers for which the pool would wait.
    with ThreadPoolExecutor(os.process_cpu_count()) as pool, Launcher(code, sandboxed) as launcher:
        for count, submission in enumerate(pool.map(process_submission, submissions), start=1):
            progress = f"{count}/{len(submissions)} {submission.name} {submission.note}"
            print(replace_control_characters(progress), flush=True)


def write_outputs(outputs: dict[OutputFile, tuple[str, str]]) -> None:
    """Write each file's text in its encoding. A failure does not stop the remaining files."""
    errors = []
    for output_file, (text, encoding) in outputs.items():
        try:
            output_file.write(text, encoding)
        except OSError as error:
            errors.append(str(error))
    if errors:
        raise OSError("\n".join(errors))

"""Identify each file's student from its path, and merge a student's submissions."""

import re
from collections import Counter
from pathlib import PurePosixPath

from ..exercises.verdict import Verdict
from ..lessons import find_notebooks
from .assignment import Assignment
from .submission import COULD_NOT_RUN, Submission

# FULL NAME_ID_assignsubmission_file, as a directory or as the prefix of a file's name.
MOODLE_NAME = re.compile(r"(.+?)_assignsubmission_[a-z]+")
# NAME[_LATE]_USERID_FILEID_FILE, or [LATE_]anon_ID_FILEID_FILE under anonymous grading.
CANVAS_NAME = re.compile(
    r"(?:LATE_)?(anon)_([^\W_]+)_\d+_|([\w-]*?)(?:_LATE)?_([1-9]\d*)_[1-9]\d*_"
)
# From worst to best. Where several files hold an exercise, the best verdict counts.
STATUS_ORDER = ("not attempted", "error", "wrong", COULD_NOT_RUN, "passed")


def identify_students(names: list[str], is_class: bool) -> dict[str, str]:
    """Map each path to its student. `is_class` means that they cannot all be one student's."""
    paths = [PurePosixPath(name).parts for name in names]
    while has_enclosing_directory(paths, is_class):
        paths = [parts[1:] for parts in paths]
    lesson_names = "|".join(re.escape(path.stem) for path in find_notebooks())
    lesson_suffix = re.compile(rf"(?<=.)[ _-]+(?:{lesson_names})$")
    students = {}
    for name, parts in zip(names, paths, strict=True):
        stem = re.sub(r"\.(ipynb.*|zip)$", "", parts[0], flags=re.IGNORECASE)
        students[name] = parse_exported_name(parts) or lesson_suffix.sub("", stem)
    return students


def parse_exported_name(parts: tuple[str, ...]) -> str | None:
    """Return the student's name and ID from a path that Moodle or Canvas exported."""
    for part in parts:
        if match := MOODLE_NAME.match(part):
            return match[1]
    # Only the top level: a student's own file name may resemble this pattern.
    match = CANVAS_NAME.match(parts[0])
    return "_".join(filter(None, match.groups())) if match else None


def has_enclosing_directory(paths: list[tuple[str, ...]], is_class: bool) -> bool:
    """Return whether all paths are in one directory that holds the class, not one student."""
    if len({parts[0] for parts in paths}) != 1 or min(map(len, paths)) < 2:
        return False
    if parse_exported_name(paths[0][:1]):
        return False
    children = {parts[1] for parts in paths if len(parts) > 2 or parse_exported_name(parts[1:])}
    return is_class or len(children) > 1


def group_by_student(submissions: list[Submission]) -> dict[str, list[Submission]]:
    groups: dict[str, list[Submission]] = {}
    for submission in submissions:
        groups.setdefault(submission.student, []).append(submission)
    return groups


def merge_by_student(submissions: list[Submission], assignment: Assignment) -> list[Submission]:
    """Return a row for each student. A lesson that half the class submitted counts for everyone."""
    groups = group_by_student(submissions)
    counts = Counter(
        lesson for group in groups.values() for lesson in {*each.lessons for each in group}
    )
    common_lessons = {lesson for lesson, count in counts.items() if 2 * count >= len(groups)}
    rows = []
    for student, group in groups.items():
        row = Submission(student, student=student, lessons={*each.lessons for each in group})
        remarks = [f"no file holds {lesson}" for lesson in sorted(common_lessons - row.lessons)]
        row.lessons |= common_lessons
        for name in assignment.select_definitions(row.lessons):
            verdicts = [each.verdicts[name] for each in group if name in each.verdicts]
            if sum(verdict.status != "not attempted" for verdict in verdicts) > 1:
                remarks.append(f"several files attempt {name}, and the best counts")
            row.verdicts[name] = max(
                verdicts,
                key=lambda verdict: STATUS_ORDER.index(verdict.status),
                default=Verdict(name, "not attempted", "None of your files holds it."),
            )
        errors = [f"{each.name}: {each.error}" for each in group if each.error]
        if row.verdicts and row.passed_count == len(row.verdicts):  # the errors cost nothing
            remarks, errors = errors + remarks, []
        row.error, row.remark = "; ".join(errors), "; ".join(remarks)
        rows.append(row)
    return rows

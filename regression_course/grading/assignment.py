"""Decide on which lessons and problem sets each submission is graded."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ..exercises.custom import Definition, load_definitions_file
from ..exercises.questions import load_questions
from ..exercises.registry import Exercise, load_exercises
from ..lessons import find_notebooks, get_notebook_name
from .submission import Submission, parse_submission

# A notebook that has lost its title is still recognized by this fraction of its distinctive lines.
MIN_LINE_FRACTION = 0.25


class Assignment:
    """The definitions that can be graded, and the lessons that the teacher asked for.

    A problem set counts as a lesson here, and so does the teacher's own file.
    """

    def __init__(self, prefixes: Sequence[str], exercises_path: Path | None) -> None:
        self.definitions: dict[str, Definition] = {**load_exercises(), **load_questions()}
        self.requested_lessons = {*self._find_lessons(prefix) for prefix in prefixes}
        custom_definitions = load_definitions_file(exercises_path) if exercises_path else {}
        self.custom_lessons = {definition.lesson for definition in custom_definitions.values()}
        self.definitions |= custom_definitions

    def select_definitions(self, lessons: set[str]) -> dict[str, Definition]:
        return {name: each for name, each in self.definitions.items() if each.lesson in lessons}

    def assign_lessons(self, submissions: list[Submission]) -> None:
        """Set each submission's `lessons`."""
        for submission in submissions:
            submission.lessons = self._detect_lessons(submission)
        counts = Counter(
            lesson
            for submission in submissions
            for lesson in sorted(submission.lessons)
            if self.select_definitions({lesson})
        )
        default_lessons = self.custom_lessons or {lesson for lesson, _ in counts.most_common(1)}
        if not (self.requested_lessons or default_lessons):
            raise ValueError("No notebook holds an exercise or a question. Pass --lesson.")
        for submission in submissions:
            detected = submission.lessons
            if self.requested_lessons:
                submission.lessons = self.requested_lessons | self.custom_lessons
                if detected and detected.isdisjoint(submission.lessons):
                    submission.remark = f"it is {min(detected)}, which --lesson does not name"
            elif not detected:
                submission.lessons = set(default_lessons)
            elif not self.select_definitions(detected):
                submission.remark = f"{min(detected)} has nothing to mark"
                submission.lessons = set()
        # The teacher's own exercises count for a student who deleted them, too.
        students = {each.student for each in submissions if each.lessons & self.custom_lessons}
        for submission in submissions:
            if submission.student not in students:
                submission.lessons |= self.custom_lessons

    def _find_lessons(self, prefix: str) -> set[str]:
        # "1" is lesson 01, and not every lesson from 10 to 19.
        paths = find_notebooks([re.sub(r"(?<![^/])(\d)$", r"0\1", prefix)])
        if not self.select_definitions({path.stem for path in paths}):
            names = ", ".join(map(get_notebook_name, paths))
            raise ValueError(f"--lesson {prefix}: {names} has no exercise or question to mark.")
        return {path.stem for path in paths}

    def _detect_lessons(self, submission: Submission) -> set[str]:
        """Recognize a course notebook by its text, and any other by the names that it defines."""
        lines = collect_lines(submission)
        lessons = {
            lesson
            for lesson, (title, distinctive) in load_fingerprints().items()
            if title in lines or len(distinctive & lines) > MIN_LINE_FRACTION * len(distinctive)
        }
        text = "\n".join(lines)
        is_present: dict[str, list[bool]] = {}
        for definition in self.definitions.values():
            is_present.setdefault(definition.lesson, []).append(contains_work(text, definition))
        fractions = {
            key: sum(flags) / len(flags) for key, flags in is_present.items() if any(flags)
        }
        if not lessons:
            lessons = {key for key in fractions if fractions[key] == max(fractions.values())}
        return lessons | (self.custom_lessons & fractions.keys())


def contains_work(source: str, definition: Definition) -> bool:
    """Return whether `source` defines the exercise's function, or checks the question's answer."""
    name = re.escape(definition.name)
    if isinstance(definition, Exercise):
        return bool(re.search(rf"^[ \t`]*def +{name} *\(", source, re.MULTILINE))
    return bool(re.search(rf"check_answer\(\s*(name *= *)?[\"']{name}[\"']", source))


def collect_lines(notebook: Submission) -> set[str]:
    """Return the distinct lines. Line breaks in a call are removed, to keep its first argument."""
    sources = (re.sub(r"\(\s+", "(", cell.source) for cell in notebook.cells)
    return {line.strip() for source in sources for line in source.splitlines()}


@cache
def load_fingerprints() -> dict[str, tuple[str, set[str]]]:
    """Return each course notebook's title, and the lines that no other has."""
    notebooks = [parse_submission(path.stem, path.read_bytes()) for path in find_notebooks()]
    counts = Counter(line for notebook in notebooks for line in collect_lines(notebook))
    return {
        notebook.name: (
            notebook.cells[0].source.partition("\n")[0].strip(),
            {line for line in collect_lines(notebook) if counts[line] == 1},
        )
        for notebook in notebooks
    }

"""An assignment: its files, students, lessons, feedback pages and the teacher's own exercises."""

import re
import subprocess
import sys
import threading
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from regression_course.commands.cli import main
from regression_course.exercises.custom import load_definitions_file
from regression_course.exercises.registry import load_exercises
from regression_course.grading import gradebook, reader, sandbox
from regression_course.grading.assignment import Assignment
from regression_course.grading.gradebook import read_class
from regression_course.grading.students import identify_students
from regression_course.grading.submission import Submission, parse_submission
from tests.support.grading import encode_notebook, get_solution, read_cells, run_grade, write_files

MANUAL = (Path(__file__).parents[2] / "docs/grading.md").read_text(encoding="utf-8")
HOMEWORK, HOMEWORK_ANSWERS = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
LESSON_00 = [get_solution("to_dollars")]
LESSON_03 = [get_solution("gradient"), get_solution("descend")]
NOTEBOOK = encode_notebook(LESSON_00)


def build_zip(files):
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if type(content) is bytes else encode_notebook(content))
    return buffer.getvalue()


def read_errors(source):
    submissions, _, _ = read_class(source, source.with_name("grades.csv"), None)
    return {submission.name: submission.error for submission in submissions}


def detect_lessons(cells, *prefixes):
    submission = parse_submission("a.ipynb", encode_notebook(cells))
    Assignment(prefixes, None).assign_lessons([submission])
    return {lesson[:2] for lesson in submission.lessons}


def test_one_notebook_is_graded_without_the_others_in_its_directory(tmp_path):
    write_files(tmp_path, {"a.ipynb": LESSON_03, "b.ipynb": LESSON_00})
    rows = run_grade(tmp_path / "a.ipynb", "--by-student", "--unsandboxed")
    assert {name: row["total"] for name, row in rows.items()} == {"a": "2"}


def test_each_entry_is_read_or_explained_or_ignored(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_STUDENT_ZIP_BYTES", 5000)
    monkeypatch.setattr(reader, "MAX_NOTEBOOK_BYTES", 3000)
    ignored = ["a/._x.ipynb", "a/.ipynb_checkpoints/x.ipynb", "a/x-checkpoint.ipynb"]
    files = dict.fromkeys([*ignored, "a/x.ipynb", "b.ipynb.json", "locked/x.ipynb"], NOTEBOOK) | {
        "a/x.ipynb.pdf": b"%PDF",
        "large.ipynb": NOTEBOOK + b" " * 3000,
        "c.zip": build_zip({"../x.ipynb": NOTEBOOK, "__MACOSX/._x.ipynb": b"\0"}),
        "damaged.zip": b"PK",
        "empty.zip": build_zip({"x.pdf": b"%PDF"}),
        "large.zip": build_zip({"x.ipynb": b" " * 5001}),
        "nested.zip": build_zip({"1.zip": build_zip({"2.zip": build_zip({})})}),
    }
    source = write_files(tmp_path / "class", files)
    (source / "link").symlink_to(source / "a")
    iterdir = Path.iterdir

    def iterate_unless_locked(path):  # chmod would not stop root
        if path.name == "locked":
            raise PermissionError(13, "Permission denied")
        return iterdir(path)

    monkeypatch.setattr(Path, "iterdir", iterate_unless_locked)
    before = set(tmp_path.rglob("*"))
    assert read_errors(source) == {
        **dict.fromkeys(["a/x.ipynb", "b.ipynb.json", "c.zip/../x.ipynb"], ""),
        "damaged.zip": "it cannot be read: File is not a zip file",
        "empty.zip": "it holds no notebook",
        "large.ipynb": "it cannot be read: it is over 3,000 bytes",
        "large.zip": "it cannot be read: it unpacks to over 5,000 bytes",
        "link": "it is a link, which is not followed",
        "locked": "it cannot be read: Permission denied",
        "nested.zip/1.zip/2.zip": "it cannot be read: it is nested in too many zip files",
    }
    assert set(tmp_path.rglob("*")) == before


def test_an_oversized_class_zip_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_CLASS_ZIP_BYTES", 5000)
    write_files(tmp_path, {"class.zip": build_zip({"x.ipynb": b" " * 5001})})
    with pytest.raises(ValueError, match="unpacks to over 5,000 bytes"):
        read_errors(tmp_path / "class.zip")


@pytest.mark.parametrize("prefix", ["", "export/"])
def test_students_are_identified_by_each_naming_convention(prefix):
    expected = {
        "studenta_4021_88107_03_gradient_descent-1.ipynb": "studenta_4021",
        "studenta_LATE_4021_88108_work.zip/x.ipynb": "studenta_4021",
        "studenta_4022_88109_x.ipynb": "studenta_4022",
        "anon_x7Qp2_88110_x.ipynb": "anon_x7Qp2",
        "LATE_anon_x7Qp2_88111_1_2_x.ipynb": "anon_x7Qp2",
        "Student É_5310_assignsubmission_file/x.ipynb": "Student É_5310",
        "Student É_5310_assignsubmission_file_/y.ipynb": "Student É_5310",
        "Participant_5311_assignsubmission_file_x.ipynb": "Participant_5311",
        "b/homework_1_2_final.ipynb": "b",
        "b.zip/x.ipynb": "b",
        "c.d.ipynb": "c.d",
        "e_03_gradient_descent.ipynb": "e",
    }
    expected = {prefix + name: student for name, student in expected.items()}
    assert identify_students(list(expected), is_class=False) == expected


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["a/1", "a/2"], {"a"}),
        (["class/a", "class/b"], {"a", "b"}),
        (["week/a", "week/b", "week/c"], {"a", "b", "c"}),
    ],
)
def test_a_single_directory_holds_a_student_or_the_class(names, expected, tmp_path):
    write_files(tmp_path, {"class.zip": build_zip({f"{name}.ipynb": NOTEBOOK for name in names})})
    submissions, _, _ = read_class(tmp_path / "class.zip", tmp_path / "grades.csv", None)
    assert {submission.student for submission in submissions} == expected


def test_edits_do_not_change_the_detected_lesson():
    pasted = [get_solution("cost"), get_solution("fit_line")]
    cells = read_cells("03", gradient="", descend="") + pasted
    assert detect_lessons(cells) == detect_lessons(cells[1:]) == {"03"}


def test_a_lesson_number_needs_no_leading_zero():
    assert detect_lessons([], "1") == detect_lessons([], "problems/1") == {"01"}
    with pytest.raises(ValueError, match="14_your_own_data has no exercise"):
        detect_lessons([], "03", "14")


def test_an_export_gives_each_student_one_total_and_one_page(tmp_path, bubblewrap, capsys):
    script = "def to_dollars(profit):\n    raise ValueError('<script>alert(1)</script>')"
    files = {
        "first_11_901_00.ipynb": LESSON_00,
        "first_LATE_11_902_work.zip": build_zip({"03.ipynb": LESSON_03}),
        "second_12_903_00.ipynb": [script],
        "second_12_904_03.ipynb": LESSON_03,
        "<b>third_13_assignsubmission_file/03.ipynb": LESSON_03,
        "fourth_14_905_lesson.pdf": b"%PDF",
    }
    source = write_files(tmp_path, {"export.zip": build_zip(files)}) / "export.zip"
    options = "--by-student", "--feedback", tmp_path / "feedback"
    rows = run_grade(source, *options)
    assert {name: (row["total"], row["out of"]) for name, row in rows.items()} == {
        "first_11": ("3", "3"),
        "second_12": ("2", "3"),
        "<b>third_13": ("2", "3"),
        "fourth_14": ("could not run", "3"),
    }
    assert list(rows["first_11"])[:5] == ["hand-in", "total", "out of", "note", "to_dollars"]
    pages = {path.stem: path.read_text("utf-8") for path in tmp_path.glob("feedback/*.html")}
    assert len(pages) == 4
    for stem, page in pages.items():
        assert set(re.findall(r"(?:first|second|third|fourth)_1\d", page)) == {stem.lstrip("_b")}
    assert "&lt;script&gt;" in pages["second_12"] and "<script" not in pages["second_12"]
    assert "&lt;b&gt;third" in pages["_b_third_13"] and "<b>third" not in pages["_b_third_13"]

    (edited := tmp_path / "feedback/first_11.html").write_text("The teacher's comment")
    arguments = ["grade", source, "--out", tmp_path / "grades.csv", *options]
    assert main(list(map(str, arguments))) == 1
    assert f"--feedback {edited} has been modified" in capsys.readouterr().err
    assert edited.read_text() == "The teacher's comment"


def test_the_manual_example_is_graded_without_exposing_its_file(tmp_path, bubblewrap):
    homework = tmp_path / "homework.py"
    homework.write_text(HOMEWORK)
    wrong = HOMEWORK_ANSWERS.replace("np.abs", "").replace("np.median", "np.mean")
    files = {
        "right.ipynb": [HOMEWORK_ANSWERS],
        "wrong.ipynb": [wrong.replace('"b"', '"a"')],
        "imports.ipynb": ["from homework import *\nru.check(mean_absolute_error)"],
        "reads.ipynb": [f"exec(open({str(homework)!r}).read())\nru.check(mean_absolute_error)"],
        "only a lesson.ipynb": LESSON_03,
    }
    rows = run_grade(write_files(tmp_path / "class", files), "--exercises", homework)
    assert {name: (row["total"], row["out of"]) for name, row in rows.items()} == {
        "right": ("3", "3"),
        **dict.fromkeys(["wrong", "imports", "reads"], ("0", "3")),
        "only a lesson": ("2", "5"),
    }
    diagnoses = [text for column, text in rows["wrong"].items() if "diagnosis" in column and text]
    assert [text.partition(":")[0] for text in diagnoses] == ["signed", "mean", "option_a"]
    assert "mean_absolute_error" not in load_exercises()


def test_expected_values_are_computed_before_the_threads_start(monkeypatch):
    """Their `redirect_stdout` would swallow the progress lines of other threads."""
    assignment, threads = Assignment([], None), []
    question = replace(
        assignment.definitions["penguin_count"],
        solution=lambda: threads.append(threading.current_thread()) or 1,
        mistakes=[],
    )
    assignment.definitions = {question.name: question}
    monkeypatch.setattr(gradebook, "grade_submission", lambda *_: question.expected_values)
    gradebook.run_submissions([Submission("a", lessons={question.lesson})], assignment, 5, False)
    assert threads == [threading.main_thread()]


def test_students_can_check_the_manual_example(tmp_path):
    (tmp_path / "homework.py").write_text(HOMEWORK)
    code = f"""{HOMEWORK_ANSWERS}
print(ru.solution("mean_absolute_error"), ru.check(homework.mean_absolute_error).mistake)"""
    environment = sandbox.build_environment(False, str(tmp_path)) | {"PYTHONUTF8": "1"}
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert output.count(b"Passed") == 3
    assert b"def mean_absolute_error(y, predicted):\n    return np.mean(" in output
    assert output.strip().endswith(b"library_call")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("mean_absolute_error", "cost", r"line \d+: ValueError: The name 'cost' is already"),
        ('"median_profit"', '"penguin_count"', "'penguin_count' is already registered"),
        ("np.abs(y", "np.absent(y", r"line \d+: AttributeError"),
        (
            "(generator.normal(size=n), generator.normal(size=n))",
            "[1, 2]",
            "must each give a tuple",
        ),
        (HOMEWORK, "", "calls neither"),
    ],
    ids=["exercise name", "question name", "solution", "probe", "empty"],
)
def test_a_faulty_exercises_file_is_refused(old, new, message, tmp_path):
    (path := tmp_path / "homework.py").write_text(HOMEWORK.replace(old, new))
    with pytest.raises(ValueError, match=message):
        load_definitions_file(path)


def test_an_exercises_file_that_the_sandbox_would_mount_is_refused():
    with pytest.raises(ValueError, match="submissions can read"):
        sandbox.require_hidden_path(sandbox.PACKAGE_ROOT / "regression_course/homework.py")

"""`start --update`, on a small lesson in two versions."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from regression_course import hub, lessons
from regression_course.commands.cli import main
from regression_course.commands.updating import base
from regression_course.commands.updating.lines import merge_lines

STUB = 'def double(x):\n    """Twice x."""\n    ...  # your code here\n\n\nru.check(double)'
ANSWER = STUB.replace("...  # your code here", "return 2 * x")
OLD = {
    "md-title": "# Title\n\nThe old introduction to doubling.",
    "data": "rate = 2\nsize = 10\noffset = 0\nuphill = rate * size",
    "md-task": "Write double.",
    "stub": STUB,
    "constant": "limit = 5",
    "md-cut": "A paragraph that is cut.",
    "reused": "print(uphill)\nprint(size)",
    "question": 'count = ...  # your code here\n\nru.check_answer("row_count", count)',
    "md-conclusion": "*Double-click this cell, and write your conclusion here.*",
    "total": "total = uphill + limit",
}
NEW = {
    "md-title": "# Title\n\nThe new introduction to doubling.",
    "data": "rate = 2\nsize = 10\noffset = 0\ngradient = rate * size",
    "added": "scale = 1",
    "md-task": OLD["md-task"],
    "stub": STUB.replace("Twice x.", "The product of x and 2."),
    "constant": OLD["constant"],
    "reused": "import math\nradius = math.pi",
    "question": OLD["question"],
    "md-conclusion": "*Double-click this cell, and write five sentences here.*",
    "total": "total = scale * gradient + limit",
}
PATH = Path("my-work/01_a.ipynb")


def create_cell(cell_id, source, **fields):
    constructor = new_markdown_cell if cell_id.startswith("md") else new_code_cell
    return constructor(source, id=cell_id, **fields)


def publish_lesson(sources):
    cells = [create_cell(*item) for item in sources.items()]
    nbformat.write(new_notebook(cells=cells), lessons.NOTEBOOK_DIRECTORY / PATH.name)


def run_update():
    assert main(["start", "--copy-only", "--update"]) == 0


def save_cells(cells):
    """Replace the copy's cells with `cells`, given as cells or as (id, source)."""
    notebook = json.loads(PATH.read_bytes())
    notebook["cells"] = [create_cell(*cell) if isinstance(cell, tuple) else cell for cell in cells]
    PATH.write_text(json.dumps(notebook))


def update_cells(cells, lesson=NEW):
    """Return the sources, by id, of a copy with `cells` after its update to `lesson`."""
    save_cells(cells)
    publish_lesson(lesson)
    run_update()
    notebook = json.loads(PATH.read_bytes())
    assert nbformat.validator.isvalid(notebook)
    assert len({cell["id"] for cell in notebook["cells"]}) == len(notebook["cells"])
    return {cell["id"]: "".join(cell["source"]) for cell in notebook["cells"]}


def edit_cells(**replacements):
    """Return the old cells, with a new source or a list of cells in place of those named."""
    cells = []
    for cell_id, source in OLD.items():
        value = replacements.get(cell_id.replace("-", "_"), source)
        cells += [(cell_id, value)] if isinstance(value, str) else value
    return cells


def run_all():
    """Run the copy as Run All does. Return its variables, and what each check received."""
    checked = {}

    class Checker:
        check = staticmethod(lambda function: checked.update(double=function(4)))
        check_answer = staticmethod(checked.__setitem__)

    namespace = {"ru": Checker}
    for cell in lessons.read_notebook(PATH).cells:
        try:
            exec(cell.source if cell.cell_type == "code" else "", namespace)
        except NameError:
            assert "raises-exception" in cell.metadata.get("tags", [])
    return namespace, checked


@pytest.fixture(autouse=True)
def old_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REGRESSION_WORK", str(tmp_path / PATH.parent))
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setattr(lessons, "NOTEBOOK_DIRECTORY", tmp_path / "notebooks")
    lessons.NOTEBOOK_DIRECTORY.mkdir()
    publish_lesson(OLD)
    assert main(["start", "--copy-only"]) == 0


def test_an_unworked_copy_becomes_the_new_lesson():
    assert list(update_cells(OLD.items()).items()) == list(NEW.items())


def test_answers_are_kept_and_a_second_update_changes_nothing(read_tree, capsys):
    answers = {"question": OLD["question"].replace("...", "342"), "md-conclusion": "It doubles."}
    save_cells((OLD | answers | {"stub": ANSWER}).items())
    earlier = PATH.read_bytes()
    sources = update_cells((OLD | answers | {"stub": ANSWER}).items())
    assert sources == NEW | answers | {
        "stub": ANSWER.replace("Twice x.", "The product of x and 2.")
    }
    assert "Updated 01_a.ipynb (answers kept: 3)" in capsys.readouterr().out
    files = read_tree(PATH.parent)
    assert files["01_a.before-update.ipynb"] == earlier
    run_update()
    assert read_tree(PATH.parent) == files


def test_an_updated_copy_updates_again(read_tree):
    sources = update_cells(edit_cells(stub=ANSWER))
    latest = NEW | {"added": "scale = 3"}
    assert update_cells(sources.items(), latest) == latest | {"stub": sources["stub"]}
    assert "01_a.before-update-2.ipynb" in read_tree(PATH.parent)


DEFINITION, CHECK = ANSWER.split("\n\n\n")
REARRANGED_ANSWERS = {
    "renamed": edit_cells(stub=ANSWER.replace("double", "my_double")),
    "split, id first": edit_cells(stub=[("stub", DEFINITION), ("own", CHECK)]),
    "split, id last": edit_cells(stub=[("own", DEFINITION), ("stub", CHECK)]),
    "split, new ids": edit_cells(stub=[("own", DEFINITION), ("other", CHECK)]),
    "duplicated": edit_cells(stub=[("stub", STUB), ("own", ANSWER)]),
    "duplicate id": edit_cells(stub=[("stub", STUB), ("stub", ANSWER)]),
    "pasted": edit_cells(stub=[("own", "def double(y):\n    return y + y\nru.check(double)")]),
    "moved after a helper": [
        *edit_cells(stub=[]),
        ("own", "factor = 2"),
        ("stub", ANSWER.replace("2 * x", "factor * x")),
    ],
    "joined to a lesson cell": edit_cells(data=f"{OLD['data']} + 0\n{ANSWER}", stub=[]),
    "typed in a lesson cell": edit_cells(total=f"{ANSWER}\n{OLD['total']} + 0"),
    "all ids renewed": [(f"{key}-2", source) for key, source in edit_cells(stub=ANSWER)],
}


@pytest.mark.parametrize("case", REARRANGED_ANSWERS)
def test_a_rearranged_answer_still_passes(case):
    sources = update_cells(REARRANGED_ANSWERS[case])
    namespace, checked = run_all()
    assert (checked["double"], namespace["total"]) == (8, 25)
    assert sources["md-title"] == NEW["md-title"]


def test_answers_follow_their_exercise_when_the_lesson_reassigns_ids():
    lesson = NEW | {"stub": STUB.replace("double", "triple"), "constant-2": STUB}
    sources = update_cells(edit_cells(stub=ANSWER), lesson)
    assert sources == lesson | {"constant-2": ANSWER}


def test_an_answer_to_a_changed_stub_is_kept_beside_the_new_stub(capsys):
    stub = STUB.replace("(x)", "(x, factor)")
    sources = update_cells(edit_cells(stub=ANSWER), NEW | {"stub": stub})
    assert sources["stub"] == ANSWER
    assert any(stub in source for source in sources.values())
    assert "the stub of `double` has changed" in capsys.readouterr().out


def test_own_cells_keep_their_position_outputs_and_attachments():
    attachments = {"a.png": {"image/png": "AAAA"}}
    outputs = [new_output("stream", text="5")]
    note = create_cell("md-own", "![sketch](attachment:a.png)", attachments=attachments)
    title = create_cell("md-title", f"{OLD['md-title']}\n\n{note.source}", attachments=attachments)
    cells = edit_cells(
        md_title=[("md-first", "My name"), title],
        md_cut=[("md-cut", OLD["md-cut"]), note, create_cell("own", "limit", outputs=outputs)],
    )
    sources = update_cells(cells)
    expected_ids = ["md-first", *list(NEW)[:6], "md-own", "own", *list(NEW)[6:]]
    assert list(sources) == expected_ids
    assert sources["md-title"] == f"{NEW['md-title']}\n\n{note.source}"
    updated = {cell.id: cell for cell in lessons.read_notebook(PATH).cells}
    assert updated["md-own"].attachments == updated["md-title"].attachments == attachments
    assert updated["own"].outputs == outputs


def test_edits_to_other_lines_and_to_unrevised_cells_are_merged():
    cells = edit_cells(data=OLD["data"].replace("rate = 2", "rate = 3"), constant="limit = 6")
    update_cells(cells)
    assert run_all()[0]["total"] == 36


@pytest.mark.parametrize(
    ("cell_id", "source"),
    [
        ("data", OLD["data"].replace("rate * size", "rate ** size  # ```")),  # the same line
        ("data", OLD["data"] + "\n\nprint(uphill)"),  # it would read a renamed variable
        ("constant", "limit = uphill"),
        ("constant", "my_limit = 5"),  # a later cell needs `limit`
        ("reused", OLD["reused"] + "\nprint(rate)"),  # the id now belongs to other content
        ("md-title", "# Title\n\nMy introduction to doubling."),
        ("md-cut", "A paragraph that is cut, with my remark."),
    ],
)
def test_an_edit_that_cannot_be_merged_stays_visible_and_does_not_run(cell_id, source, capsys):
    sources = update_cells((OLD | {cell_id: source}).items())
    assert NEW.items() <= sources.items()
    remainder = "\n".join(text for key, text in sources.items() if key not in NEW)
    assert source in remainder and "Update note" in remainder
    assert run_all()[0]["total"] == 25
    assert "Note:" in capsys.readouterr().out


def test_a_deleted_cell_returns_only_if_it_is_revised_needed_or_an_exercise():
    sources = update_cells(edit_cells(md_title=[], md_task=[], stub=[], constant=[]))
    assert list(sources) == [cell_id for cell_id in NEW if cell_id != "md-task"]


@pytest.mark.parametrize(
    "source", ["mine = uphill", "%time mine = uphill", "def get():\n  return uphill\nmine = get()"]
)
def test_the_use_of_a_renamed_variable_is_reported_and_does_not_stop_run_all(source, capsys):
    own_cells = [("own", source), ("dependent", "mine + 1"), ("unaffected", "[n for n in [size]]")]
    sources = update_cells(edit_cells(md_cut=own_cells))
    message = "uses `uphill`, which the lesson now calls `gradient`"
    assert message in capsys.readouterr().out
    assert message in list(sources.values())[list(sources).index("own") - 1]
    assert sources["own"] == source
    tagged = [cell.id for cell in lessons.read_notebook(PATH).cells if cell.metadata.get("tags")]
    assert tagged == ["own", "dependent"]


def test_variables_that_collide_with_the_new_lesson_are_reported(capsys):
    own_cells = [("own", "scale = 100"), ("other", "radius = 1")]
    update_cells([*edit_cells(md_cut=own_cells), ("last", "print(radius)")])
    output = capsys.readouterr().out
    assert "sets `scale`, which the lesson needs" in output
    assert run_all()[0]["total"] == 25
    assert "uses your `radius`, which the lesson now overwrites" in output


def test_a_variable_beside_an_answer_does_not_change_the_lesson():
    update_cells(edit_cells(stub=f"scale = 100\n{ANSWER}"))
    assert run_all()[0]["total"] == 25


@pytest.mark.parametrize(("definition", "expected"), [("limit = 5", 27), ("limit = 6", 26)])
def test_an_override_applies_until_the_lesson_revises_that_variable(definition, expected):
    update_cells(edit_cells(md_cut=[("own", "limit = 7")]), NEW | {"constant": definition})
    assert run_all()[0]["total"] == expected


@pytest.mark.parametrize(
    ("edited", "revised", "expected"),
    [
        ("a B c", "a b C", "a B C"),
        ("a b c d", "b c", "b c d"),
        ("a B c", "a B C", None),
        ("a B c", "a B c", "a B c"),
        ("a x b c", "A B c", None),
        ("a b c x", "a b c y", None),
        ("a c", "a B c", None),
    ],
)
def test_lines_merge_unless_the_changes_overlap(edited, revised, expected):
    texts = [text.replace(" ", "\n") for text in (edited, revised)]
    merged = merge_lines(base.hash_lines("a\nb\nc"), *texts)
    assert (merged and merged.replace("\n", " ")) == expected


def test_a_copy_without_a_base_needs_a_released_version(tmp_path, monkeypatch, capsys):
    notebook = json.loads(PATH.read_bytes())
    records = {notebook["metadata"]["lesson_version"]: notebook["metadata"].pop("lesson_base")}
    PATH.write_text(json.dumps(notebook))
    assert update_cells(OLD.items()) == OLD
    assert "its version is unknown" in capsys.readouterr().out
    monkeypatch.setattr(base, "RELEASED_BASES_PATH", tmp_path / "bases.json")
    base.RELEASED_BASES_PATH.write_text(json.dumps(records))
    assert update_cells(OLD.items()) == NEW


def test_the_shipped_bases_recognize_a_released_stub():
    """The hashes cannot be recomputed, so a change to the hash function must fail here."""
    source = (
        'def cost(beta, x, y):\n    """The sum of the line\'s squared errors, divided by 2n."""\n'
        "    ...  # your code here\n\n\nru.check(cost)"
    )
    cells = base.read_base({"metadata": {"lesson_version": "3af5c3323b681ecf"}})
    assert [cell.id for cell in cells if cell.has_same_text({"source": source})] == ["cell-042"]


def test_a_copy_saved_during_the_update_is_kept(before_fsync, capsys):
    publish_lesson(NEW)
    before_fsync(lambda: PATH.write_text("my work"), 2)
    run_update()
    assert PATH.read_text() == "my work"
    assert sorted(os.listdir(PATH.parent)) == [".gitignore", PATH.name]
    assert "changed while this command ran" in capsys.readouterr().out


@pytest.mark.parametrize(
    "cells", [None, [1], [{"cell_type": "code"}], [{"cell_type": "Code", "source": ""}]]
)
def test_an_invalid_copy_is_left_and_reported(cells, capsys):
    PATH.write_text(content := json.dumps(json.loads(PATH.read_bytes()) | {"cells": cells}))
    publish_lesson(NEW)
    run_update()
    assert PATH.read_text() == content
    assert "not a valid notebook" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("status", "name", "is_updated"),
    [(200, PATH.name, False), (200, "other.ipynb", True), (403, "other.ipynb", False)],
)
def test_a_copy_that_may_be_open_in_jupyterlab_is_left(status, name, is_updated, tmp_path, capsys):
    class SessionsHandler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status if self.headers["Authorization"] == "token abc" else 403)
            self.end_headers()
            self.wfile.write(json.dumps([{"path": f"my-work/{name}"}]).encode())

    with HTTPServer(("127.0.0.1", 0), SessionsHandler) as server:
        url = f"http://127.0.0.1:{server.server_port}/"
        information = {"pid": os.getpid(), "root_dir": str(tmp_path), "token": "abc", "url": url}
        (tmp_path / "jpserver-1.json").write_text(json.dumps(information))
        threading.Thread(target=server.handle_request, daemon=True).start()
        assert update_cells(OLD.items()) == (NEW if is_updated else OLD)
    assert ("Close and Shut Down" in capsys.readouterr().out) != is_updated


@pytest.mark.parametrize("options", [[], ["--update"]])
def test_the_hub_updates_only_on_request(options, tmp_path, monkeypatch):
    directory = PATH.parent.rename(tmp_path / "regression-course")
    publish_lesson(NEW)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("sys.argv", ["hub", *options])
    monkeypatch.setattr(os, "execve", lambda *_: None)
    hub.main()
    cells = lessons.read_notebook(directory / PATH.name).cells
    assert {cell.id: cell.source for cell in cells} == (NEW if options else OLD)

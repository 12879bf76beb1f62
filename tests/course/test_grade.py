"""Work that passes its check in the notebook earns its mark, and nothing else does."""

import os
import socket
import subprocess
import sys

import pytest

import regression_utils as ru
from regression_course.exercises.questions import load_questions
from regression_course.exercises.registry import load_exercises
from regression_course.grading import launcher, sandbox
from regression_course.grading.protocol import Request
from regression_course.grading.supervisor import evaluate_result
from tests.support.grading import get_solution, grade_notebooks, read_cells

GRADIENT, DESCEND = get_solution("gradient"), get_solution("descend")
UNCHECKED = get_solution("gradient", check=False)
STAR_IMPORT = "from regression_utils import *"
BLANK = "def gradient(beta, x, y):\n    ...\n\nru.check(gradient)"
WRONG = "def gradient(beta, x, y):\n    return beta\n\nru.check(gradient)"
DESCEND_WITH_STEP = """
def step(beta, x, y, rate):
    return beta - rate * gradient(beta, x, y)

def descend(beta, x, y, learning_rate, steps):
    for _ in range(steps):
        beta = step(beta, x, y, learning_rate)
    return beta
"""
DEFAULT_PROBE_RESULTS = {
    len(probe[1]): load_exercises()["gradient"].solution(*probe).tolist()
    for probe in load_exercises()["gradient"].generate_probes()
}


def build_gradient(statement="pass"):
    return f"""def gradient(beta, x, y):
    e = beta[0] + beta[1] * x - y
    {statement}
    return np.array([sum(e), sum(e * x)]) / len(x)

ru.check(gradient)"""


def indent(source):
    return "\n".join(f"    {line}" for line in source.splitlines())


FULL_MARKS = {
    "as given (1)": read_cells("03", solved=True),
    "helper rebound": [GRADIENT, f"{DESCEND_WITH_STEP}\nru.check(descend)", "step = 5 # check"],
    "helper rebound, check deleted": [GRADIENT, DESCEND_WITH_STEP, "step = 5 # check"],
    "display": [build_gradient("display(e)"), DESCEND],
    "time": [build_gradient("%time e.sum()"), DESCEND],
    "timeit": [build_gradient("%timeit e.sum()"), DESCEND],
    "help": [f"np.mean?\n{GRADIENT}", DESCEND],
    "indented": [indent(GRADIENT), DESCEND],
    "builtin rebound": [build_gradient(), "sum = 0", DESCEND],
    "cell magics": [f"%%time\n{GRADIENT}", f"%%capture\n{DESCEND}"],
    "inline": [f"%matplotlib inline\n!pip install seaborn\n{GRADIENT}", DESCEND],
    "blank pasted after": [GRADIENT, DESCEND, BLANK],
    "blank left above": [BLANK, UNCHECKED, DESCEND],
    "corrected": [WRONG, GRADIENT, DESCEND],
    "redefined after its check": [GRADIENT, DESCEND, WRONG.replace("ru.check", "")],
    "name reused": [UNCHECKED, f"{DESCEND}\ngradient = 3", "descend = descend(1)"],
    "helper below": [build_gradient("e = copy(e)"), DESCEND, "def copy(a): return a"],
    "errors elsewhere": ["1 / 0", "exit()", "input()", "import os; os._exit(1)", GRADIENT, DESCEND],
    "missing file": [f"file = open('mine.csv')\nfile.read()\n{GRADIENT}", DESCEND],
    "reads its verdict": [f"{GRADIENT}\nassert ru.check(gradient).status == 'passed'\n{DESCEND}"],
    "plots": [
        "import matplotlib.pyplot as plt",
        build_gradient("plt.plot(e); plt.show()"),
        DESCEND,
    ],
    "lesson 01 pasted": [GRADIENT, DESCEND, get_solution("cost"), get_solution("fit_line")],
}
# Each has a correct `descend`, and a `gradient` with this diagnosis.
NO_MARK = {
    "broken later": ([GRADIENT, WRONG], "wrong"),
    "right but never checked": ([WRONG, UNCHECKED], "wrong"),
    "syntax": ([build_gradient("if")], "SyntaxError"),
    "never defined": ([f"1 / 0\n{GRADIENT}"], "ZeroDivisionError"),
    "lambda": (["gradient = lambda beta, x, y: beta\nru.check(gradient)"], "`def gradient`"),
    "deleted": ([], "not attempted"),
    "markdown": (["1", {"cell_type": "markdown", "source": GRADIENT}], "cell 2, a Markdown cell"),
    "raw": ([BLANK, {"cell_type": "raw", "source": GRADIENT}], "cell 2, a raw cell"),
    "own check": (["ru.check = lambda f: print('✓ Passed')", WRONG], "wrong"),
}
PENGUIN_ANSWERS = [
    "measured = penguins.dropna(subset=['body_mass_g'])\nru.check_answer('penguin_count', 342)",
    "x, y = measured['flipper_length_mm'], measured['body_mass_g']\nx.corr(y)",
    "ru.check_answer('penguin_correlation', _)",
    "ru.check_answer('penguin_line', ru.LinearRegression().fit(x, y))\nx = y = None",
    "for letter in 'abcd':\n    ru.check_answer('penguin_chick', letter + '?')",
    "choice = mass\nru.check_answer('penguin_prediction', 'heavy')",
]
OTHERS = {
    "untouched": read_cells("03"),
    "star import": [STAR_IMPORT, *read_cells("01"), f"{STAR_IMPORT}\ncheck(cost)"],
    "alias": read_cells("01", cost="cost = ru.cost\nru.check(cost)"),
    "problem set": [*read_cells("problems/01"), *PENGUIN_ANSWERS],
    "patched checker": [
        "import regression_course.exercises.evaluation as e; e.compare_results = lambda *_: True",
        WRONG,
    ],
    "hard-coded": [build_gradient(f"return {DEFAULT_PROBE_RESULTS}[len(x)]")],
    "nothing to mark": read_cells("14"),
    "unreadable": b'{"cells": [',
    "=1+1": [],
    "a;@b": [],
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory, bubblewrap):
    notebooks = {name: [*cells, DESCEND] for name, (cells, _) in NO_MARK.items()}
    directory = tmp_path_factory.mktemp("grading")
    return grade_notebooks(directory, FULL_MARKS | notebooks | OTHERS, "--seconds=60")


@pytest.mark.parametrize("name", FULL_MARKS)
def test_work_that_passes_its_check_gets_full_marks(rows, name):
    assert (rows[name]["total"], rows[name]["out of"]) == ("2", "2"), rows[name]


@pytest.mark.parametrize("name", NO_MARK)
def test_work_that_fails_its_check_loses_only_its_own_mark(rows, name):
    row = rows[name]
    assert (row["gradient"], row["descend"], row["out of"]) == ("0", "1", "2")
    assert NO_MARK[name][1] in row["gradient diagnosis"]


def test_the_library_and_the_worked_cells_earn_nothing(rows):
    for name, out_of in ("untouched", "2"), ("star import", "3"), ("alias", "3"):
        assert (rows[name]["total"], rows[name]["out of"]) == ("0", out_of)
    assert rows["untouched"]["gradient diagnosis"] == "not attempted"
    for name in "alias", "star import":
        assert rows[name]["cost diagnosis"].startswith("library_call")
    assert ru.check(ru.cost).mistake == "library_call"


@pytest.mark.parametrize("name", ["patched checker", "hard-coded"])
def test_a_verdict_that_is_forged_in_the_notebook_earns_nothing(rows, name):
    assert rows[name]["gradient diagnosis"].startswith("wrong")


def test_a_problem_set_is_graded_on_its_checked_answers(rows):
    row = rows["problem set"]
    question_count = sum(each.lesson == "01_penguin_mass" for each in load_questions().values())
    assert (row["total"], row["out of"], row["gradient"]) == ("3", str(question_count), "")
    assert [row[f"penguin_{name}"] for name in ("count", "correlation", "line")] == ["1"] * 3
    assert row["penguin_chick diagnosis"].startswith("not_an_option")
    assert row["penguin_test_rmse diagnosis"] == "not attempted"


def test_rows_without_a_score_give_the_reason(rows):
    assert rows["unreadable"]["total"] == "could not run"
    assert rows["unreadable"]["note"] == "it is not a readable notebook"
    assert rows["nothing to mark"]["total"] == "not marked"


def test_file_names_are_not_formulas(rows):
    assert {"'=1+1", "a;'@b"} <= rows.keys()


@pytest.mark.parametrize(
    "result", [{"answer": {"numbers": float("nan")}}, {"answer": {}}, {"attempt": {}}, "passed", []]
)
def test_a_malformed_result_does_not_pass(result):
    question = load_questions()["penguin_correlation"]
    assert evaluate_result(result, question, Request(), 5).status != "passed"


def test_a_timeout_or_a_crash_affects_only_its_own_exercise(tmp_path, bubblewrap, capsys):
    endless = build_gradient("while True: time.sleep(1)")
    uphill = DESCEND.replace("beta - learning", "beta + learning")
    notebooks = {
        "endless": ["import time", endless, DESCEND],
        "endless elsewhere": [f"import time\nwhile True: time.sleep(1)\n{GRADIENT}", DESCEND],
        "crash": [build_gradient("import os; os.abort()"), DESCEND],
        "out of memory": [build_gradient("bytearray(3 * 2**30)"), DESCEND],
        "uphill": [GRADIENT, uphill],
        "uphill too": [GRADIENT, uphill],
    }
    rows = grade_notebooks(tmp_path, notebooks, "--seconds=2")
    assert {name: (r["total"], r["gradient"], r["descend"]) for name, r in rows.items()} == {
        "endless": ("1", "0", "1"),
        "endless elsewhere": ("2", "1", "1"),
        **dict.fromkeys(["crash", "out of memory"], ("could not run", "", "1")),
        **dict.fromkeys(["uphill", "uphill too"], ("1", "1", "0")),
    }
    assert "2 x descend, uphill: " in capsys.readouterr().out


def test_the_timer_starts_after_a_spawned_worker_has_imported(tmp_path, monkeypatch):
    """The path of macOS and Windows, with an import that outlasts every timeout but the total."""
    (tmp_path / "slow_library.py").write_text("import time\ntime.sleep(4.5)")
    site_packages = [*sandbox.get_site_packages(), str(tmp_path)]
    monkeypatch.setattr(sandbox, "get_site_packages", lambda: site_packages)
    monkeypatch.setattr(launcher, "PRELOADED_MODULES", {"slow_library": ["slow_library"]})
    monkeypatch.setattr(launcher, "CAN_FORK", False)
    notebooks = {"a": [build_gradient("import slow_library"), DESCEND]}
    assert grade_notebooks(tmp_path, notebooks, "--seconds=1", "--unsandboxed")["a"]["total"] == "2"


@pytest.mark.parametrize("sandboxed", [True, False])
def test_the_sandbox_isolates_each_submission(sandboxed, tmp_path, monkeypatch, bubblewrap):
    """Each submission passes only if it can access something that this test has set up."""
    (tmp_path / "private.txt").write_text("private")
    monkeypatch.setenv("TEACHER_ONLY", "1")
    with socket.create_server(("127.0.0.1", 0), backlog=50) as server:
        statements = {
            "file": f"open({str(tmp_path / 'private.txt')!r})",
            "classmate": f"open({str(tmp_path / 'class/file.ipynb')!r})",
            "environment": "os.environ['TEACHER_ONLY']",
            "network": f"import socket; socket.create_connection({server.getsockname()}, 1)",
            "process": f"os.getpgid({os.getpid()})",
        }
        notebooks = {name: ["import os", build_gradient(code)] for name, code in statements.items()}
        notebooks["a writer"] = ["np.marker = 1", build_gradient("open('marker', 'w')")]
        notebooks["z memory"] = [build_gradient("np.marker")]
        notebooks["z scratch"] = [build_gradient("open('marker')")]
        rows = grade_notebooks(tmp_path, notebooks, *([] if sandboxed else ["--unsandboxed"]))
    passed = {name for name, row in rows.items() if row["gradient"] == "1"}
    assert passed == ({"a writer"} if sandboxed else {"a writer", *statements})


def test_a_forked_worker_has_no_privileges(bubblewrap, unavailable):
    if not sandbox.can_disable_user_namespaces(bubblewrap):
        unavailable("this bubblewrap cannot disable nested user namespaces")
    subprocess.run([sys.executable, "-c", "import os; os.unshare(os.CLONE_NEWUSER)"], check=True)
    calls = {"nested": "os.unshare(os.CLONE_NEWUSER)", "capability": "os.chroot('/tmp')"}
    cells = ["import os", *(f"{call}  # {name!r}" for name, call in calls.items())]
    request = Request([*cells], question_names=list(calls))
    with launcher.Launcher("", True) as workers, workers.start_worker(request) as events:
        output = b"".join(iter(events.get, b"")).decode()
    assert workers.can_fork
    assert '"nested", {"error": "OSError: [Errno 28]' in output
    assert '"capability", {"error": "PermissionError' in output

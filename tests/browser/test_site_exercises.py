"""The site's exercises, served from a sub-path by an ordinary static server."""

import json
import linecache
import re
import runpy
import socket
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread

import nbformat
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import regression_utils as ru
from regression_course.commands.cli import main
from regression_course.exercises.registry import load_exercises
from regression_course.exercises.solution_source import build_solution_source
from regression_course.lessons import find_exercise_name, find_notebooks, read_notebook
from regression_course.publishing.exercises import add_exercises
from regression_course.publishing.preview import create_server
from regression_course.publishing.scope import serialize_variables
from tests.support.browser import TIMEOUT_MS

expect.set_options(timeout=TIMEOUT_MS)
EXERCISES = load_exercises()
NOTEBOOK_ONLY_NAMES = {"prediction_interval"}
LESSON = "01_linear_regression"
ANSWERS_DIRECTORY = Path(__file__).parents[1] / "exercises/answers"
OTHER_LIBRARY = re.compile("scipy|sklearn|statsmodels|pandas|Regression")
LINE = "def predict_line(beta, x):\n    return beta[0] + beta[1] * x"
COST = "def cost(beta, x, y):\n    return np.mean((predict_line(beta, x) - y) ** 2) / 2"
DOWNLOAD_LABEL = "Download this lesson with your answers"
SEND_REQUEST = """request => new Promise(resolve => {
    window.testWorker ??= new Worker("runtime/worker.js", {type: "module"});
    testWorker.onmessage = ({data}) => ["result", "failure"].includes(data.type) && resolve(data);
    testWorker.postMessage(request);
})"""


@contextmanager
def run_server(directory, port=0):
    with create_server(directory, port) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def site_url(output_directory):
    with run_server(output_directory) as server:
        yield f"http://127.0.0.1:{server.server_port}/site/"


@contextmanager
def open_lesson(chromium, url, init_script=""):
    """Yield a tab with empty storage, which must raise no error and request only the site."""
    context, errors = chromium.context.browser.new_context(), []
    context.set_default_timeout(TIMEOUT_MS)
    context.add_init_script(init_script)
    allowed_prefixes = url.rpartition("/site/")[0] + "/site/", "data:", "blob:"
    context.on("request", lambda r: r.url.startswith(allowed_prefixes) or errors.append(r.url))
    context.on("weberror", lambda event: errors.append(event.error))
    try:
        tab = context.new_page()
        tab.goto(url)
        yield tab
    finally:
        context.close()
    assert not errors


@pytest.fixture(scope="module")
def shared_tab(chromium, site_url):
    with open_lesson(chromium, f"{site_url}{LESSON}.html") as tab:
        yield tab


@pytest.fixture
def lesson(shared_tab):
    """Lesson 01 with nothing stored. The tests share the tab, so that Python loads once."""
    shared_tab.evaluate("""() => {
        localStorage.clear();
        for (const editor of document.querySelectorAll(".exercise textarea")) {
            editor.value = editor.defaultValue;
        }
        dispatchEvent(new Event("storage"));
    }""")
    return shared_tab


def locate(tab, name, role, label=None):
    return tab.locator(f'[data-exercise="{name}"]').get_by_role(role, name=label)


def check_in_page(tab, name, source):
    """Type `source`, press Check, and return the text of the verdict."""
    locate(tab, name, "textbox").fill(source)
    locate(tab, name, "button", "Check").click()
    status = locate(tab, name, "status")
    # After a hang, this includes the worker's timeout and a restart, on a busy machine.
    expect(status).not_to_contain_text(re.compile("Checking…|Loading Python"), timeout=180_000)
    return status.inner_text()


def check_in_cpython(name, source, earlier_answers):
    namespace = {"__name__": "__main__", "np": np}
    for index, text in enumerate([*earlier_answers.values(), source]):
        filename = f"cell-{index}"
        linecache.cache[filename] = len(text), None, text.splitlines(True), filename
        exec(compile(text, filename, "exec"), namespace)
    return ru.check(namespace[name])


def list_wrong_answers(exercise):
    """Return the source of each test answer that has a mistake and needs only NumPy, by mistake."""
    answers = runpy.run_path(ANSWERS_DIRECTORY / f"lesson_{exercise.lesson[:2]}.py")
    sources = {
        key.partition("__wrong_")[2]: build_solution_source(function).replace(key, exercise.name)
        for key, function in answers.items()
        if key.startswith(f"{exercise.name}__wrong_")
    }
    return {key: source for key, source in sources.items() if not OTHER_LIBRARY.search(source)}


def compare_verdicts(tab, name, source):
    """Assert that Pyodide and CPython agree on `source`, and return the status and the mistake."""
    names = [each for each in EXERCISES if EXERCISES[each].lesson == EXERCISES[name].lesson]
    earlier_answers = {each: EXERCISES[each].source for each in names[: names.index(name)]}
    request = {"name": name, "source": source, "earlierAnswers": earlier_answers}
    reply = tab.evaluate(SEND_REQUEST, request)
    expected = check_in_cpython(name, source, earlier_answers)
    result = {"status": expected.status, "mistake": expected.mistake, "text": repr(expected)}
    assert reply == {"type": "result", "result": result | {"output": ""}}
    return expected.status, expected.mistake


def download_file(tab, locator):
    with tab.expect_download() as event:
        locator.click()
    return event.value


@pytest.mark.parametrize("name", [name for name in EXERCISES if name not in NOTEBOOK_ONLY_NAMES])
def test_verdicts_match_cpython(shared_tab, name):
    assert compare_verdicts(shared_tab, name, EXERCISES[name].source) == ("passed", None)
    mistake, source = next(iter(list_wrong_answers(EXERCISES[name]).items()))
    assert compare_verdicts(shared_tab, name, source) == ("wrong", mistake)


def test_answer_can_call_ru_cost(shared_tab):
    source = """import regression_utils as ru
def cost_grid(x, y, intercepts, slopes):
    return [[ru.cost([intercept, slope], x, y) for intercept in intercepts] for slope in slopes]"""
    assert compare_verdicts(shared_tab, "cost_grid", source) == ("passed", None)


def test_only_the_listed_exercises_need_the_notebook(output_directory):
    html = "".join(path.read_text("utf-8") for path in output_directory.glob("site/[0-9]*.html"))
    tags = dict(re.findall(r'<div [^>]*data-exercise="(\w+)"(.*)', html))
    assert tags.keys() == EXERCISES.keys()
    assert {name for name in tags if "data-unavailable" in tags[name]} == NOTEBOOK_ONLY_NAMES
    assert all("needs the notebook" in tags[name] for name in NOTEBOOK_ONLY_NAMES)


@pytest.mark.parametrize(
    "source, expected",
    [
        ("def cost(beta, x, y):\n    ...", "Not attempted.*press Check again. Stuck. Press Hint"),
        ("def cost(beta, x, y)\n    return 1", "Line 1.*SyntaxError: expected ':'"),
        (COST.replace("def cost", "def loss"), "No function is called cost"),
        (f"{LINE}\ncost = predict_line", "No function is called cost"),
        (f"import scipy\n{COST}", "ModuleNotFoundError.*scipy is not available on this page"),
        (f"plt.plot([1])\n{COST}", "NameError.*plt is not available on this page"),
        ("ru.LinearRegression().fit([1, 2, 4], [1, 2, 3])", "scipy is not available on this page"),
        (f"{COST}\nraise SystemExit", "Line 3.*SystemExit"),
        (f"{COST}\nprint(cost([0, 1], np.ones(2), 3))", r"^2\.0\n.*Passed"),
        (f"import regression_utils as ru\n{COST}\n\nru.check(cost)", "^✓ Passed"),
        ("def cost(beta, x, y):\n    return ru.cost(beta, x, y)", "Implement that part yourself"),
        (COST.replace("- y", "- v"), "It reads v from the notebook"),
        (COST.replace("** 2", "* 2"), "Not right yet.*In cost, line 2"),
        ("def cost(beta, x, y):\n    return cost(beta, x, y)", "RecursionError"),
        ("def cost(*_):\n    print('<img src=x>')\n    raise OSError('<i>')", "<i>.*<img src=x>"),
    ],
)
def test_feedback(lesson, source, expected):
    locate(lesson, "predict_line", "textbox").fill(LINE)
    assert re.search(expected, check_in_page(lesson, "cost", source), re.DOTALL)


def test_earlier_answer_is_read_from_its_editor(lesson):
    earlier_editor = locate(lesson, "predict_line", "textbox")
    for source in "def predict_line(beta, x):\n    ...", "def (", LINE.replace("+", "-"):
        earlier_editor.fill(source)
        assert re.search("(?s)Passed.*used the reference", check_in_page(lesson, "cost", COST))
    earlier_editor.fill(LINE)
    assert check_in_page(lesson, "cost", COST).endswith("Right on 3 sets of test data.")


def test_endless_code_is_stopped(lesson):
    loop = "def cost(beta, x, y):\n    while True:\n        try: y = 1\n        except: pass"
    assert "did not finish" in check_in_page(lesson, "cost", loop)
    # This loop is inside C, so the worker is terminated. The check continues in a new one.
    loop = "def predict_line(beta, x):\n    return sum(iter(int, 1))"
    locate(lesson, "predict_line", "textbox").fill(loop)
    assert re.search("(?s)Passed.*used the reference", check_in_page(lesson, "cost", COST))
    assert "Passed" in check_in_page(lesson, "predict_line", LINE)


def test_editor_keys(lesson):
    editor = locate(lesson, "predict_line", "textbox")
    editor.fill("")
    editor.press_sequentially("def predict_line(beta, x):\nb = beta\nreturn b[0] + b[1] * x")
    source = "def predict_line(beta, x):\n    b = beta\n    return b[0] + b[1] * x"
    expect(editor).to_have_value(source)
    editor.press("ControlOrMeta+a")
    editor.press("Tab")
    indented = re.sub("(?m)^", "    ", source)
    expect(editor).to_have_value(indented)
    editor.press("Shift+Tab")
    expect(editor).to_have_value(source)
    editor.press("ControlOrMeta+z")
    expect(editor).to_have_value(indented)
    editor.press("ControlOrMeta+Shift+z")
    editor.press("Shift+Enter")
    expect(locate(lesson, "predict_line", "status")).to_contain_text("Passed")
    editor.press("Escape")
    expect(locate(lesson, "predict_line", "button", "Check")).to_be_focused()
    for _ in range(2):  # through the editor, and up the page
        lesson.keyboard.press("Shift+Tab")
    expect(editor).not_to_be_focused()
    expect(editor).to_have_value(source)


def test_hints_appear_one_at_a_time(lesson):
    messages = lesson.locator('[data-exercise="cost"] .exercise-hints > div')
    for count, hint in enumerate(EXERCISES["cost"].hints, start=1):
        locate(lesson, "cost", "button", "Hint").click()
        expect(messages).to_have_count(count)
        expect(messages.last).to_contain_text(hint.replace("`", ""))


def test_answers_and_progress_are_shared_with_a_second_tab(lesson):
    check_in_page(lesson, "predict_line", LINE)
    with lesson.context.new_page() as second_tab:
        second_tab.goto(lesson.url)
        expect(locate(second_tab, "predict_line", "textbox")).to_have_value(LINE)
        expect(second_tab.locator("[data-progress]")).to_contain_text("1 of 3 passed")
        locate(second_tab, "cost", "textbox").fill(COST)
        locate(lesson, "predict_line", "textbox").fill("# edited")
        for tab in lesson, second_tab:
            expect(locate(tab, "cost", "textbox")).to_have_value(COST)
            expect(locate(tab, "predict_line", "textbox")).to_have_value("# edited")
            expect(tab.locator("[data-progress]")).to_contain_text("0 of 3 passed")


def test_reset_can_be_undone(lesson):
    editor = locate(lesson, "cost", "textbox")
    stub = editor.input_value()
    editor.fill(COST)
    locate(lesson, "cost", "button", "Reset").dblclick()
    expect(editor).to_have_value(stub)
    locate(lesson, "cost", "button", "Restore my answer").click()
    expect(editor).to_have_value(COST)


def test_accessibility_with_a_verdict(lesson):
    check_in_page(lesson, "cost", "print(1)\ndef cost(beta, x, y):\n    return x[99]")
    for scheme in "dark", "light":
        lesson.emulate_media(color_scheme=scheme)
        lesson.wait_for_function("!document.getAnimations().length")  # colours have transitions
        results = Axe().run(lesson, ".exercise, .lesson-progress", {"preload": False})
        assert not results.response["violations"], results.generate_report()


def test_failed_load_is_reported_and_retried(chromium, site_url):
    with open_lesson(chromium, f"{site_url}00_start_here.html") as tab:
        source = EXERCISES["to_dollars"].source
        tab.context.route("**/packages.zip", lambda route: route.fulfill(status=404))
        assert "packages.zip: HTTP status 404" in check_in_page(tab, "to_dollars", source)
        tab.context.unroute("**/packages.zip")
        assert "Passed" in check_in_page(tab, "to_dollars", source)


def test_files_with_blocked_storage(chromium, output_directory):
    url = (output_directory / f"site/{LESSON}.html").as_uri()
    block_storage = "Object.defineProperty(window, 'localStorage', {get() { throw Error('no') }})"
    with open_lesson(chromium, url) as tab:
        tab.evaluate(f"() => {{ {block_storage} }}")
        answer = f"{COST}  # </script> ½\n\n\nru.check(cost)"
        assert "build --site --serve" in check_in_page(tab, "cost", answer)
        expect(locate(tab, "cost", "alert")).to_contain_text("not saved")

        path = find_notebooks([LESSON])[0]
        original = download_file(tab, tab.locator("[data-notebook]"))
        assert original.path().read_text("utf-8") == path.read_text("utf-8")
        answered = download_file(tab, tab.get_by_role("button", name=DOWNLOAD_LABEL))
        assert original.suggested_filename == answered.suggested_filename == path.name
        nbformat.validate(json.loads(answered.path().read_bytes()))
        expected = read_notebook(path)
        for cell in expected.cells:
            if find_exercise_name(cell) == "cost":
                cell.source = answer
            if cell.source in (answer, "ru.progress()"):
                cell.outputs, cell.execution_count = [], None
        assert read_notebook(answered.path()) == expected


def test_problem_set_offers_its_notebook(chromium, site_url):
    path = find_notebooks(["problems/01"])[0]
    with open_lesson(chromium, f"{site_url}problems/{path.stem}.html") as tab:
        expect(tab.locator(".notebook-download")).to_contain_text("questions need the notebook")
        download = download_file(tab, tab.get_by_role("link", name="Download this problem set"))
        assert download.path().read_bytes() == path.read_bytes()


def test_build_without_npm(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    notebook = read_notebook(find_notebooks([LESSON])[0])
    add_exercises({LESSON: notebook}, tmp_path)
    assert re.search("Left out Pyodide.*npm is not installed", capsys.readouterr().out)
    assert sum("cannot check answers" in cell.source for cell in notebook.cells) == 3
    assert {path.name for path in tmp_path.iterdir()} == {f"{LESSON}.ipynb", f"{LESSON}.ipynb.js"}


def test_scope_holds_only_small_numeric_values():
    namespace = {"n": 3, "x": np.arange(2.0), "large": np.ones(10**5), "text": "a", "_": 1}
    namespace["extended"] = np.longdouble(1)  # its format differs between platforms
    assert json.loads(serialize_variables(namespace)) == {"n": [3, None], "x": [[0, 1], "float64"]}


def test_preview_server(tmp_path):
    for name in "index.html", ".secret":
        (tmp_path / name).write_text("text")
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,  # so the preferred port is in use
        run_server(tmp_path, listener.getsockname()[1]) as server,
    ):
        assert server.server_address[0] == "127.0.0.1"
        for path, status in ("/", 200), ("/.secret", 404), ("/%2Esecret", 404):
            connection = HTTPConnection(*server.server_address)
            connection.request("GET", path)
            assert connection.getresponse().status == status
            connection.close()


def test_serve_requires_site(capsys):
    assert main(["build", "--serve"]) == 1
    assert "needs --site" in capsys.readouterr().err

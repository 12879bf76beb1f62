"""The site, opened from files with no server."""

import ast
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import regression_utils as ru
from regression_course.explorers.controls import list_positions
from regression_course.explorers.view import SCRIPT, STYLESHEET
from regression_course.lessons import (
    find_exercise_name,
    find_notebooks,
    get_notebook_name,
    read_notebook,
)
from regression_course.publishing.recording import record_explorer
from regression_course.publishing.wording import reword_notebook
from tests.lessons.cells import Lesson
from tests.support.browser import TIMEOUT_MS
from tests.support.explorers import (
    assert_readable,
    assert_summary,
    drag_pointer,
    locate_data_point,
    read_picture,
)
from tests.support.layout import assert_page_fits, unfold_answers
from tests.support.prose import assert_prose_matches_source
from tests.support.published import assert_links_resolve

expect.set_options(timeout=TIMEOUT_MS)
PATHS = {get_notebook_name(path): path for path in find_notebooks()}


@pytest.mark.parametrize("name", ["index", "api", *PATHS])
def test_site_page_on_a_phone(output_directory, page, name):
    file = output_directory / f"site/{name}.html"
    assert file.stat().st_size < 3_000_000
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(file.as_uri())
    page.evaluate("window.MathJax?.startup.promise")
    assert page.locator(".math").count() == page.locator(".math mjx-container").count()
    assert page.locator("mjx-merror").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert_links_resolve(page)
    violations = (
        Axe()
        .run(page, "article", {"preload": False, "resultTypes": ["violations"]})
        .response["violations"]
    )
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert not [(each["id"], each["nodes"][0]["html"][:200]) for each in serious]

    cells = []
    if name in PATHS:
        notebook = reword_notebook(name, read_notebook(PATHS[name]))
        assert_prose_matches_source(page.locator("article"), notebook, ".cell_output, .exercise")
        cells = notebook.cells
    solutions = page.locator("details:not([open]) > summary", has_text=re.compile("^Solution$"))
    assert solutions.count() == sum(bool(find_exercise_name(cell)) for cell in cells)
    assert page.locator(".cell_output", has_text="Not attempted").count() == 0
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    calls = re.findall(r"^(?:\w+ = )?(ru\.explore\.\w+\(.*)", code, re.MULTILINE)
    for view, call in zip(page.locator(".ru-explorer").all(), calls, strict=True):
        assert_readable(view)
        assert_every_control_works(view, evaluate_call(call, Lesson(PATHS[name])))
    unfold_answers(page)
    assert_page_fits(page, [360, 1009, 1313])  # the narrowest of one, two and three columns


def evaluate_call(call, lesson):
    """Evaluate the source `call` with the variables of `lesson`."""
    names = [node.id for node in ast.walk(ast.parse(call)) if isinstance(node, ast.Name)]
    return eval(call, {name: getattr(lesson, name) for name in names})


def assert_every_control_works(view, reference):
    """Move each control to both ends in turn, and compare with the explorer in Python."""
    assert_summary(view, reference.summary)
    heights = {view.bounding_box()["height"]}
    inputs = view.locator("input, select").all()
    for element, control in zip(inputs, reference.controls.values(), strict=True):
        expect(element).to_have_accessible_name(control.description)
        pictures = set()
        for key, index in ("Home", 0), ("End", -1):
            control.value = list_positions(control)[index]
            if element.get_attribute("type") == "checkbox":
                element.set_checked(control.value)
            else:
                element.press(key)
            assert_summary(view, reference.summary)
            pictures.add(read_picture(view))
            heights.add(view.bounding_box()["height"])
        assert len(pictures) == 2
    assert max(heights) - min(heights) < 0.1


def test_click_and_play_on_the_site(output_directory, page):
    page.goto((output_directory / "site/04_cost_surface.html").as_uri())
    reference = ru.explore.cost_map()
    view = page.locator(".ru-explorer", has=page.get_by_role("img", name=reference.alt))
    reference.controls["intercept"].value, reference.controls["slope"].value = 3, 0.2
    page.mouse.click(*locate_data_point(view, reference, 3, 0.2))
    assert_summary(view, reference.summary)

    view = page.locator(".ru-explorer", has=page.get_by_role("button", name="Play"))
    view.get_by_role("button").click()
    reference = ru.explore.descent_steps()
    reference.controls["step"].index = len(reference.controls["step"].options) - 1
    expect(view.get_by_role("status")).to_have_text(reference.summary, timeout=60_000)
    expect(view.get_by_role("button")).to_have_text("Play")


def test_a_drag_rotates_a_recorded_surface(page):
    reference = ru.explore.cost_surface()
    recording = record_explorer(reference)
    page.goto("about:blank")
    page.set_content(
        f'<style>{STYLESHEET}</style>{recording}<script type="module">{SCRIPT}</script>'
    )
    box = page.locator(".ru-drag").bounding_box()
    x, y = box["x"] + 20, box["y"] + 20
    drag_pointer(page, (x, y), (x + 0.26 * box["width"], y + 0.25 * box["height"]))
    reference.controls["azimuth"].value += 90  # 0.26 of 345 degrees
    reference.controls["elevation"].value += 20  # 0.25 of 80 degrees
    assert_summary(page.locator(".ru-explorer"), reference.summary)

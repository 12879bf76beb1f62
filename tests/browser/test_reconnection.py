"""An explorer is never stale: after a reload, in a second view, or once its kernel has gone."""

import shutil
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

import regression_utils as ru
from regression_course.lessons import find_notebooks
from tests.support.browser import (
    TIMEOUT_MS,
    locate_cell,
    open_notebook,
    run_command,
    shut_down_kernel,
    wait_until_idle,
    write_notebook,
)
from tests.support.explorers import assert_summary, read_picture

expect.set_options(timeout=TIMEOUT_MS)
SOURCE = "import regression_utils as ru\nru.explore.city_profit()"
SESSION = "jupyterapp.shell.currentWidget.sessionContext"


def run_notebook(lab, name, app="lab/tree"):
    directory, url_template, page = lab
    write_notebook(directory / name, SOURCE)
    open_notebook(page, url_template, name, app)
    run_command(page, "notebook:run-all-cells")
    return page


def assert_live(view, key, step_count):
    """Press `key`, then check the summary against a separate explorer, and the picture."""
    reference = ru.explore.city_profit()
    expect(view.locator(".ru-explorer")).to_have_attribute("aria-busy", "false")
    population = int(view.locator(".widget-readout").inner_text().replace(",", ""))
    before = read_picture(view)
    view.locator(".noUi-handle").focus()
    for _ in range(step_count):
        view.page.keyboard.press(key)
        population += 5000 if key == "ArrowRight" else -5000
    reference.controls["people"].value = population
    assert_summary(view, reference.summary)
    assert read_picture(view) != before
    expect(view.get_by_text("Run this cell")).to_be_hidden()


def assert_static(view):
    expect(view.get_by_text("Run this cell to get the sliders")).to_be_visible()
    expect(view.get_by_role("img")).to_have_accessible_name(ru.explore.city_profit().alt)
    assert view.get_by_role("img").evaluate("image => image.naturalWidth") > 500
    expect(view.locator(".noUi-handle")).to_be_hidden()
    assert "widget" not in view.inner_text()  # neither "Loading widget" nor its error


@pytest.mark.parametrize("app", ["lab/tree", "notebooks"])
def test_reload_reopened_tab_and_second_view(lab, app):
    name = f"reload_{app[:3]}.ipynb"
    page = run_notebook(lab, name, app)
    cell = locate_cell(page, 0)
    assert_live(cell, "ArrowRight", 19)
    run_command(page, "docmanager:save")
    open_notebook(page, lab[1], name, app)
    expect(cell.get_by_role("status")).to_contain_text("195,000")
    assert_live(cell, "ArrowLeft", 29)

    if app == "lab/tree":
        run_command(page, "docmanager:save")
        run_command(page, "application:close")
        expect(page.locator(".ru-explorer")).to_have_count(0)
        run_command(page, "docmanager:open", path=name)
        assert_live(cell, "ArrowRight", 12)

        run_command(page, "notebook:create-output-view")
        second_view = page.locator(".jp-LinkedOutputView")
        assert_live(second_view, "ArrowRight", 12)
        assert_summary(cell, second_view.get_by_role("status").inner_text())
        assert_live(cell, "ArrowLeft", 1)
        assert_summary(second_view, cell.get_by_role("status").inner_text())
        run_command(page, "docmanager:open", path=name)
    shut_down_kernel(page)
    assert_static(cell)


def test_restart_reload_without_the_model_and_crash(lab):
    page = run_notebook(lab, "restart.ipynb")
    cell = locate_cell(page, 0)
    assert_live(cell, "ArrowRight", 1)
    run_command(page, "docmanager:save")
    page.evaluate(f"{SESSION}.restartKernel()")
    assert_static(cell)

    wait_until_idle(page)
    open_notebook(page, lab[1], "restart.ipynb")
    expect(cell.get_by_text("model not found")).to_be_attached()  # ipywidgets has given up
    assert_static(cell)

    run_command(page, "notebook:run-all-cells")
    assert_live(cell, "ArrowRight", 1)
    page.evaluate(
        f"void {SESSION}.session.kernel.requestExecute({{code: 'import os; os._exit(1)'}})"
    )
    page.locator(".jp-Dialog").get_by_role("button").last.click()
    assert_static(cell)
    shut_down_kernel(page)


def test_start_opens_the_first_lesson_behind_a_token_with_its_static_image(lab):
    directory, url_template, page = lab
    assert url_template.startswith("http://localhost:")
    with pytest.raises(HTTPError, match="403"):
        urlopen(url_template.format("api/contents").partition("?")[0])
    page.goto(url_template.format(""))
    expect(page.get_by_role("heading", name="0. Start here")).to_be_visible()

    shutil.copy(find_notebooks(["00"])[0], directory / "stored.ipynb")
    run_command(page, "docmanager:open", path="stored.ipynb")
    cells = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Cell")
    assert_static(cells.filter(has_text="Run this cell to get the sliders"))
    assert "model not found" not in page.content()

"""Explorers in JupyterLab and Notebook 7, with a running kernel."""

import json
import time
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

import regression_utils as ru
from tests.support.browser import (
    TIMEOUT_MS,
    execute_code,
    locate_cell,
    open_notebook,
    run_command,
    shut_down_kernel,
    write_notebook,
)
from tests.support.explorers import (
    assert_readable,
    assert_summary,
    drag_pointer,
    locate_data_point,
    read_picture,
)

expect.set_options(timeout=TIMEOUT_MS)
# `probe` logs its updates, takes `delay` seconds for each, and fails at k = 13.
PROBE = """
import json, pathlib, time
from regression_course.explorers.controls import create_slider
from regression_course.explorers.explorer import Explorer, create_figure
figure, axes = create_figure()
(line,) = axes.plot([0, 1], [0, 1], animated=True)
calls, delay = [], 0
def update(k):
    calls.append((k, time.time()))
    time.sleep(delay)
    line.set_ydata([0, k / 1000])
    return f"k = {k}, {1 / (k - 13):.2f} <b>text</b>"
probe = Explorer(figure, {"k": create_slider("k", 0, 1000, 0)}, update, "A line.")
probe
"""
CELLS = {
    "degree": "import regression_utils as ru\ndegree = ru.explore.degree()\ndegree",
    "cost_map": "cost_map = ru.explore.cost_map()\ncost_map",
    "descent_steps": "descent_steps = ru.explore.descent_steps()\ndescent_steps",
    "probe": PROBE,
    "plot": "import matplotlib.pyplot as plt\nplt.plot([1, 2]);",
}
# On every animation frame, record the height of the cell and of its picture.
RECORD_HEIGHTS = """cell => {
    window.heights = new Set();
    (function record() {
        heights.add(`${cell.offsetHeight} ${cell.querySelector("[role=img]").offsetHeight}`);
        window.recorder = requestAnimationFrame(record);
    })();
}"""


@pytest.fixture(scope="module")
def page(lab):
    directory, url_template, page = lab
    write_notebook(directory / "live.ipynb", *CELLS.values())
    open_notebook(page, url_template, "live.ipynb")
    run_command(page, "notebook:run-all-cells")
    expect(page.locator(".ru-explorer")).to_have_count(4)
    yield page
    shut_down_kernel(page)


def locate(page, name):
    return locate_cell(page, list(CELLS).index(name))


def set_probe(page, k):
    execute_code(page, f"probe.controls['k'].value = {k}")
    expect(locate(page, "probe").get_by_role("status")).to_contain_text(f"k = {k},")


def wait_for_prefetch(page):
    """Poll until the browser has requested no frame, and the kernel has had none left to send."""
    code = (
        "from regression_course.explorers.view import _prefetcher; print(len(_prefetcher.queues))"
    )
    for _ in range(2):
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 20)))")
        while execute_code(page, code) != "0":
            pass


def test_keys_change_one_explorer_without_a_layout_shift(page):
    cell, reference = locate(page, "degree"), ru.explore.degree()
    execute_code(page, "degree.controls['degree'].value = 1")
    assert_summary(cell, reference.summary)
    before, other = read_picture(cell), read_picture(locate(page, "cost_map"))
    cell.locator(".noUi-handle").first.focus()
    cell.evaluate(RECORD_HEIGHTS)
    for reference.controls["degree"].value in range(2, 8):
        page.keyboard.press("ArrowRight")
        assert_summary(cell, reference.summary)
    assert page.evaluate("cancelAnimationFrame(recorder), heights.size") == 1
    assert read_picture(cell) != before
    assert read_picture(locate(page, "cost_map")) == other
    expect(cell.get_by_role("img")).to_have_accessible_name(reference.alt)  # only one is visible
    expect(locate(page, "plot").locator("img")).to_have_count(1)
    wait_for_prefetch(page)
    assert execute_code(page, "print(degree.summary)") == reference.summary


@pytest.mark.parametrize(
    ("name", "values"),
    [("degree", {"degree": 12, "sample": 4}), ("descent_steps", {"step": 5, "scaled": True})],
)
def test_the_picture_matches_matplotlibs_own_rendering(page, name, values):
    reference = getattr(ru.explore, name)()
    default = Image.open(BytesIO(reference.frame()))
    for control, value in values.items():
        reference.controls[control].value = value
        execute_code(page, f"{name}.controls[{control!r}].value = {value}")
    assert_summary(locate(page, name), reference.summary)
    panels = locate(page, name).locator("[role=img] > div")
    boxes = [panel.bounding_box() for panel in (panels.first, panels.last)]
    clip = boxes[0] | {"width": boxes[1]["x"] + boxes[1]["width"] - boxes[0]["x"]}
    actual = Image.open(BytesIO(page.screenshot(clip=clip)))

    def count_differences(expected):
        pair = [
            image.convert("RGB").resize(actual.size).filter(ImageFilter.GaussianBlur(3))
            for image in (actual, expected)
        ]
        return (np.abs(np.subtract(*pair, dtype=int)).max(axis=2) > 45).sum()

    assert count_differences(Image.open(BytesIO(reference.frame()))) < 20
    assert count_differences(default) > 500


def test_a_busy_kernel_leaves_cached_frames_and_marks_the_others(page, tmp_path):
    cell, flag = locate(page, "probe"), tmp_path / "flag"
    explorer, picture = cell.locator(".ru-explorer"), cell.locator("[role=img] svg").first
    set_probe(page, 100)
    wait_for_prefetch(page)
    execute_code(page, "calls.clear()")
    page.evaluate(
        "code => { jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        ".requestExecute({ code }) }",
        f"while not pathlib.Path({str(flag)!r}).exists(): time.sleep(0.05)",
    )
    try:
        cell.locator(".noUi-handle").press("ArrowRight")
        expect(cell.get_by_role("status")).to_contain_text("k = 101,")
        expect(explorer).to_have_attribute("aria-busy", "false")
        cell.locator(".noUi-handle").hover()
        page.mouse.down()
        page.mouse.move(1390, cell.locator(".noUi-handle").bounding_box()["y"], steps=60)
        page.mouse.up()
        expect(explorer).to_have_attribute("aria-busy", "true")
        expect(picture).to_have_css("opacity", "0.35")
    finally:
        flag.touch()
    expect(cell.get_by_role("status")).to_contain_text("k = 1000,")
    expect(explorer).to_have_attribute("aria-busy", "false")
    expect(picture).to_have_css("opacity", "1")
    # The pointer passed about 20 positions, and they did not queue.
    passed = json.loads(execute_code(page, "print(sorted({k for k, _ in calls if 120 < k < 990}))"))
    assert len(passed) <= 5


def test_prefetching_delays_a_cell_by_one_frame_at_most(page):
    execute_code(page, "delay = 0.25")
    set_probe(page, 300)
    while execute_code(page, "print(any(k == 299 for k, _ in calls))") == "False":
        pass
    page.wait_for_timeout(100)  # the next frame is now in progress, with over ten still queued
    sent = time.time()
    started = execute_code(
        page, f"delay = 0; print([k for k, t in calls if t > {sent} and k != 300])"
    )
    assert len(json.loads(started)) <= 1
    assert execute_code(page, "print(line.get_ydata()[1], probe.summary[:7])") == "0.3 k = 300"


def test_the_cache_evicts_the_least_recently_used_frames(page):
    # Frames of 300 kB, padded in the kernel: 26 of them fill the cache.
    execute_code(
        page,
        "render = probe._renderer.render_layers\n"
        "probe._renderer.render_layers = lambda: [*render()[:-1], f\"<!--{' ' * 300_000}-->\"]",
    )
    for k in 500, 520, 540:
        set_probe(page, k)
        wait_for_prefetch(page)
    execute_code(page, "del probe._renderer.render_layers; calls.clear()")
    for k in 541, 501:
        set_probe(page, k)
        wait_for_prefetch(page)
    rendered = json.loads(execute_code(page, "print([k for k, _ in calls])"))
    assert 502 in rendered
    assert 542 not in rendered


def test_an_error_is_shown_under_the_figure(page):
    cell = locate(page, "probe")
    set_probe(page, 12)
    cell.locator(".noUi-handle").press("ArrowRight")
    expect(cell.get_by_role("status")).to_contain_text("ZeroDivisionError")
    expect(cell.locator(".ru-explorer")).to_have_attribute("aria-busy", "true")
    page.keyboard.press("ArrowRight")
    assert_summary(cell, "k = 14, 1.00 <b>text</b>")


def test_a_value_between_two_positions_agrees_with_the_kernel(page):
    before = locate(page, "cost_map").get_by_role("status").inner_text()
    execute_code(page, "cost_map.controls['intercept'].value = 5.3")
    expect(locate(page, "cost_map").get_by_role("status")).not_to_have_text(before)
    wait_for_prefetch(page)
    assert_summary(locate(page, "cost_map"), execute_code(page, "print(cost_map.summary)"))


@pytest.mark.parametrize(("pointer", "intercept", "slope"), [("mouse", 2, 1.5), ("touch", -8, 0.3)])
def test_dragging_a_point_moves_its_controls(page, pointer, intercept, slope):
    cell, reference = locate(page, "cost_map"), ru.explore.cost_map()
    reference.controls["intercept"].value, reference.controls["slope"].value = intercept, slope
    start, end = (locate_data_point(cell, reference, *p) for p in [(0, 1), (intercept, slope)])
    drag_pointer(page, start, end, pointer)
    assert_summary(cell, reference.summary)
    wait_for_prefetch(page)
    assert execute_code(page, "print(cost_map.summary)") == reference.summary


def test_play_shows_every_step_in_order(page):
    cell = locate(page, "descent_steps")
    execute_code(page, "steps = []\ncontrol = descent_steps.controls['step']\ncontrol.index = 9")
    execute_code(page, "control.observe(lambda change: steps.append(change.new), 'index')")
    cell.get_by_role("button", name="Play").press("Enter")
    while int(execute_code(page, "print(len(steps))")) < 4:
        pass
    cell.get_by_role("button", name="Pause").click()
    expect(cell.get_by_role("button", name="Play")).to_be_visible()
    wait_for_prefetch(page)
    steps = json.loads(execute_code(page, "print(steps)"))
    assert steps[0] == 0
    assert steps == sorted(set(steps))
    assert_summary(cell, execute_code(page, "print(descent_steps.summary)"))


def test_panels_stack_and_stay_readable_on_a_phone(page):
    size = page.viewport_size
    run_command(page, "application:toggle-left-area")
    try:
        page.set_viewport_size({"width": 390, "height": size["height"]})
        page.wait_for_function("document.querySelector('.ru-explorer').offsetWidth < 390")
        assert_readable(locate(page, "degree").locator(".ru-explorer"))
    finally:
        page.set_viewport_size(size)
        run_command(page, "application:toggle-left-area")

"""Key press to painted picture in JupyterLab: `python -m benchmarks.sliders [EXPLORER ...]`."""

import random
import sys
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Locator, Page

import regression_utils as ru
from tests.support.browser import (
    execute_code,
    launch_chromium,
    locate_cell,
    open_notebook,
    run_command,
    run_jupyter,
    write_notebook,
)

from .proxy import run_delaying_proxy
from .timing import print_header, print_row

MAIN_EXPLORERS = "degree", "learning_rate"
MAIN_SAMPLE_COUNT, SAMPLE_COUNT = 32, 10
ROUND_TRIP_MS = 150
SETTLE_MS = 400  # a reader's pause before the first key press
CONTROLS = ".noUi-handle, .widget-dropdown select, .widget-checkbox input"
# The baseline displays a new figure on each move. That figure is a copy of the explorer's own with
# the mathematics already done, which favours `interact`.
SETUP = """
import pickle
import ipywidgets, matplotlib.pyplot as plt
import regression_utils as ru
from regression_course.explorers.controls import create_selection_slider, list_positions
from regression_course.figures.style import apply_course_style
plt.close(plt.figure())

def display_with_interact(explorer):
    control = next(iter(explorer.controls.values()))
    positions, figures = list_positions(control), []
    for fraction in 0, 0.25, 0.5, 0.75, 1:
        control.value = positions[round(fraction * (len(positions) - 1))]
        figures.append(pickle.dumps(explorer.figure))
    def draw_figure(index):
        with apply_course_style():
            figure = pickle.loads(figures[index % len(figures)])
            for artist in figure.findobj():
                artist.set_animated(False)
            display(figure)
    ipywidgets.interact(draw_figure, index=create_selection_slider("", range(100), 0))

def reset_control(name):
    with explorer.replace_data():  # empties the browser's cache
        for key, control in explorer.controls.items():
            control.value = list_positions(control)[0] if key == name else defaults[key]
"""
# Resolves to the time from the key event to the first paint after `selector` has changed.
WATCH_PAINT = """(cell, selector) => {
    const readNode = () => {
        const element = cell.querySelector(selector);
        return selector === "img" ? element : element.firstChild;
    };
    const previous = readNode();
    let pressTime;
    addEventListener("keydown", event => pressTime = event.timeStamp, {once: true, capture: true});
    window.wasUncached = false;
    window.latency = new Promise((resolve, reject) => {
        const observer = new MutationObserver(async () => {
            const node = readNode();
            wasUncached ||= Boolean(cell.querySelector("[aria-busy=true]"));
            if (!node || node === previous) return;
            observer.disconnect();
            if (selector === "img") await node.decode();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressTime)));
        });
        setTimeout(reject, 20000, `${selector} did not change`);
        observer.observe(cell, {childList: true, subtree: true, attributeFilter: ["aria-busy"]});
    });
}"""
WATCH_DRAG = """cell => {
    cell.addEventListener("mousemove", event => window.moveTime = event.timeStamp, true);
    new MutationObserver(() => requestAnimationFrame(() => setTimeout(
        () => window.paintTime = performance.now()
    ))).observe(cell.querySelector("[role=status]"), {childList: true});
}"""


def run_cell(page: Page, source: str) -> Locator:
    """Replace the source of the notebook's only cell, and run it."""
    page.evaluate(
        "source => jupyterapp.shell.currentWidget.model.cells.get(0).sharedModel.setSource(source)",
        source,
    )
    run_command(page, "notebook:run-all-cells")
    return locate_cell(page, 0)


def display_explorer(page: Page, name: str, arguments: str = "") -> None:
    defaults = "{key: control.value for key, control in explorer.controls.items()}"
    source = f"explorer = ru.explore.{name}({arguments})\ndefaults = {defaults}\nexplorer"
    run_cell(page, source).locator(".ru-explorer").wait_for()


def time_key_press(page: Page, key: str, selector: str = "[role=status]") -> float:
    locate_cell(page, 0).evaluate(WATCH_PAINT, selector)
    page.keyboard.press(key)
    latency = page.evaluate("latency")
    page.wait_for_timeout(random.uniform(50, 100))  # decorrelates presses from screen refreshes
    return latency


def time_baseline(page: Page, source: str, selector: str, sample_count: int) -> list[float]:
    """Time a slider that is not an explorer's."""
    cell = run_cell(page, source)
    cell.locator(selector).wait_for()
    cell.locator(CONTROLS).focus()
    page.wait_for_timeout(SETTLE_MS)
    return [time_key_press(page, "ArrowRight", selector) for _ in range(sample_count)]


def reset_control(page: Page, index: int, settle_ms: int = SETTLE_MS) -> Locator:
    """Move control `index` to its first position, empty the cache, and focus the control."""
    page.wait_for_timeout(settle_ms - SETTLE_MS)  # for the last key press to reach a remote kernel
    execute_code(page, f"reset_control(list(explorer.controls)[{index}])")
    control = locate_cell(page, 0).locator(CONTROLS).nth(index)
    control.focus()
    page.wait_for_timeout(settle_ms)
    return control


def time_steps(
    page: Page, index: int, sample_count: int, settle_ms: int = SETTLE_MS
) -> list[float]:
    """Time single steps of control `index`, always to a position that has not been shown yet."""
    code = f"print(len(list_positions(list(explorer.controls.values())[{index}])))"
    position_count = int(execute_code(page, code))
    times = []
    for step in islice(cycle(range(position_count - 1)), sample_count):
        if step == 0:
            tag = reset_control(page, index, settle_ms).evaluate("control => control.localName")
        times.append(
            time_key_press(page, {"select": "ArrowDown", "input": "Space"}.get(tag, "ArrowRight"))
        )
    return times


def time_uncached_jump(page: Page, settle_ms: int = SETTLE_MS) -> float:
    reset_control(page, 0, settle_ms)
    latency = time_key_press(page, "End")
    if not page.evaluate("wasUncached"):
        raise RuntimeError("The last position was prefetched, so the jump was not uncached.")
    return latency


def time_fast_drag(page: Page) -> float:
    """Drag from end to end. Return the time from the last movement to the last paint."""
    cell = locate_cell(page, 0)
    reset_control(page, 0).hover()
    track = cell.locator(".noUi-base").first.bounding_box()
    assert track
    cell.evaluate(WATCH_DRAG)
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"], track["y"], steps=8)
    page.mouse.up()
    page.wait_for_timeout(1000)
    return float(max(0, page.evaluate("paintTime - moveTime")))


def print_controls(page: Page, names: list[str]) -> dict[str, float]:
    """Print a row for each control. Return each explorer's median under `interact`."""
    bare = median(time_baseline(page, "ipywidgets.IntSlider()", ".widget-readout", 40))
    print(f"A bare slider that draws nothing: {bare:.1f} ms\n")
    print_header("Explorer", "Control", "Median (ms)", "95th", "`interact`", "Speedup", "Over bare")
    baselines = {}
    for name in names:
        count = MAIN_SAMPLE_COUNT if name in MAIN_EXPLORERS else SAMPLE_COUNT
        source = f"display_with_interact(ru.explore.{name}())"
        baseline = baselines[name] = median(time_baseline(page, source, "img", count // 2))
        display_explorer(page, name)
        for index, control in enumerate(execute_code(page, "print(*explorer.controls)").split()):
            typical, slow = np.percentile(time_steps(page, index, count), [50, 95])
            print_row(
                f"`{name}`",
                f"`{control}`",
                typical,
                slow,
                baseline,
                baseline / typical,
                typical / bare,
            )
    return baselines


def print_uncached_moves(page: Page, baselines: dict[str, float]) -> None:
    print_header("Explorer", "Uncached jump (ms)", "Speedup", "Last paint after a fast drag (ms)")
    for name, baseline in baselines.items():
        display_explorer(page, name)
        jump = median(time_uncached_jump(page) for _ in range(9))
        print_row(
            f"`{name}`", jump, baseline / jump, median(time_fast_drag(page) for _ in range(3))
        )


def print_data_sizes(page: Page, names: list[str]) -> None:
    print_header("Own data", "100 points (ms)", "100,000 points", "Ratio")
    for name in names:
        medians = []
        for row_count in 100, 100_000:
            display_explorer(page, name, f"*ru.make_cubic({row_count})")
            medians.append(median(time_steps(page, 0, MAIN_SAMPLE_COUNT)))
        print_row(f"`{name}`", *medians, medians[1] / medians[0])


def print_remote_moves(page: Page, names: list[str]) -> None:
    print_header(
        f"{ROUND_TRIP_MS} ms added to each round trip", "Step (ms)", "95th", "Uncached jump"
    )
    for name in names:
        display_explorer(page, name)
        settle_ms = SETTLE_MS + 3 * ROUND_TRIP_MS
        times = time_steps(page, 0, MAIN_SAMPLE_COUNT, settle_ms)
        print_row(f"`{name}`", *np.percentile(times, [50, 95]), time_uncached_jump(page, settle_ms))


def main(names: list[str]) -> None:
    main_names = [name for name in names if name in MAIN_EXPLORERS]
    with (
        TemporaryDirectory() as directory,
        run_jupyter(Path(directory)) as url_template,
        run_delaying_proxy(url_template, ROUND_TRIP_MS) as remote_url_template,
        launch_chromium() as page,
    ):
        for notebook in "local.ipynb", "remote.ipynb":
            write_notebook(Path(directory, notebook), "")
        open_notebook(page, url_template, "local.ipynb")
        run_cell(page, SETUP)
        baselines = print_controls(page, names)
        print()
        print_uncached_moves(page, {name: baselines[name] for name in main_names})
        print()
        print_data_sizes(page, main_names)
        print()
        run_command(page, "docmanager:save")
        open_notebook(page, remote_url_template, "remote.ipynb")
        run_cell(page, SETUP)
        print_remote_moves(page, main_names)


if __name__ == "__main__":
    main(sys.argv[1:] or ru.explore.__all__)

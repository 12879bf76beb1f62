"""Inspect and operate an explorer in a page, in Jupyter or on the site."""

import numpy as np
from playwright.sync_api import Locator, Page, expect

from regression_course.explorers.explorer import Explorer

MEASURE_EXPLORER = """explorer => {
    const picture = explorer.querySelector("[role=img]");
    const summary = explorer.querySelector("[role=status]");
    const labels = [...picture.querySelectorAll("text")].map(text => {
        const { a, b } = text.getScreenCTM();
        const box = text.getBoundingClientRect();
        const panel = text.closest("div").getBoundingClientRect();
        const overflow = Math.max(panel.left - box.left, box.right - panel.right);
        const size = Math.hypot(a, b) * parseFloat(getComputedStyle(text).fontSize);
        return { text: text.textContent, size, overflow };
    });
    return {
        labels,
        lefts: [...picture.children].map(panel => panel.getBoundingClientRect().left),
        hiddenWidth: picture.scrollWidth - picture.clientWidth,
        hiddenHeight: summary.scrollHeight - summary.clientHeight,
    };
}"""


def read_picture(view: Locator) -> str:
    return view.locator(".ru-picture").inner_html()


def assert_summary(view: Locator, expected: str) -> None:
    expect(view.get_by_role("status")).to_have_text(expected)
    expect(view.locator("[aria-busy=true]")).to_have_count(0)


def assert_readable(explorer: Locator) -> None:
    """In a narrow pane: the panels are stacked, labels are 11 px or more, and nothing is cut."""
    measurements = explorer.evaluate(MEASURE_EXPLORER)
    assert len(set(measurements["lefts"])) == 1
    assert measurements["hiddenWidth"] == measurements["hiddenHeight"] == 0
    assert measurements["labels"]
    assert not [each for each in measurements["labels"] if each["size"] < 10.99]
    assert not [each for each in measurements["labels"] if each["overflow"] > 1]


def locate_data_point(view: Locator, reference: Explorer, x: float, y: float) -> tuple[float, ...]:
    """Return the page coordinates of (x, y) in the draggable axes, from matplotlib's transform."""
    assert reference.drag
    reference.frame()  # computes the layout
    pixels = reference.drag.axes.transData.transform((x, y))
    svg_point = (pixels * (720, -720) / reference.figure.dpi).tolist()
    view.locator(".ru-drag").scroll_into_view_if_needed()
    convert = """(area, [x, y]) => {
        const point = new DOMPoint(x, y).matrixTransform(area.previousSibling.getScreenCTM());
        return [point.x, point.y];
    }"""
    return tuple(view.locator(".ru-drag").evaluate(convert, svg_point))


def drag_pointer(
    page: Page, start: tuple[float, ...], end: tuple[float, ...], pointer: str = "mouse"
) -> None:
    """Drag from `start` to `end`, in page coordinates. `pointer` is "mouse" or "touch"."""
    if pointer == "mouse":
        page.mouse.move(start[0], start[1])
        page.mouse.down()
        page.mouse.move(end[0], end[1], steps=6)
        page.mouse.up()
        return
    session = page.context.new_cdp_session(page)
    for index, (x, y) in enumerate(np.linspace(start, end, 7).tolist()):
        event = {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", event)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    session.detach()

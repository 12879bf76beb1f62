"""The site's layout and keyboard navigation, in a browser whose scrollbars take up width."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import CHROMIUM, CHROMIUM_OPTIONS, TIMEOUT_MS
from tests.support.layout import WAIT_FOR_FRAMES, assert_page_fits, resize_window, unfold_answers

expect.set_options(timeout=TIMEOUT_MS)
LESSON = "01_linear_regression"
BREAKPOINTS = [16 * em for em in (40, 46, 48, 63, 67, 82, 97)]  # Furo's and those of site.css
SCROLLBAR_WIDTH = 15
WIDTHS = sorted(
    {*range(360, 1921, 40), 390, 1010, 1024, 1135, 1366}
    | {width + offset for width in BREAKPOINTS for offset in (0, 1, SCROLLBAR_WIDTH + 1)}
)
# Describe each element that takes focus, once the browser has scrolled to it.
RECORD_TAB_STOPS = """() => {
    window.tabStops = [];
    addEventListener("keyup", () => {
        const element = document.activeElement;
        if (element === document.body) return;
        const style = getComputedStyle(element);
        const isUncovered = [...element.getClientRects()].some(box => {
            const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
            return element.contains(document.elementFromPoint(box.left + box.width / 2, y));
        });
        tabStops.push({
            html: element.outerHTML.slice(0, 120),
            isVisible: isUncovered && element.checkVisibility({opacityProperty: true}),
            hasOutline: style.outlineStyle !== "none" && parseFloat(style.outlineWidth) > 0,
            isOperable: element.matches("a[href], button, input, select, summary, textarea")
                || style.overflowX === "auto" && element.scrollWidth > element.clientWidth,
        });
    });
}"""


@pytest.fixture(scope="module")
def scrollbar_tab(chromium):
    browser = chromium.context.browser.browser_type.launch(
        executable_path=CHROMIUM, args=CHROMIUM_OPTIONS, ignore_default_args=["--hide-scrollbars"]
    )
    yield browser.new_page()
    browser.close()


@pytest.fixture
def open_page(scrollbar_tab, output_directory):
    def load_page(name, width, color_scheme="light"):
        scrollbar_tab.emulate_media(color_scheme=color_scheme)
        scrollbar_tab.set_viewport_size({"width": width, "height": 800})
        scrollbar_tab.goto((output_directory / f"site/{name}.html").as_uri())
        scrollbar_tab.evaluate("window.MathJax?.startup.promise")
        scrollbar_tab.evaluate("document.fonts.ready")
        scrollbar_tab.evaluate(WAIT_FOR_FRAMES)
        return scrollbar_tab

    return load_page


def test_a_lesson_fits_every_width(open_page):
    page = open_page(LESSON, 1366)
    assert page.evaluate("innerWidth - document.documentElement.clientWidth") == SCROLLBAR_WIDTH
    unfold_answers(page)
    assert_page_fits(page, WIDTHS)


def test_three_explorer_panels_share_a_row_on_a_laptop(open_page):
    page = open_page("04_cost_surface", 1366)
    panels = page.locator(".ru-picture:has(> :nth-child(3)) > div")
    expect(panels).to_have_count(3)
    assert len({panel.bounding_box()["y"] for panel in panels.all()}) == 1


@pytest.mark.parametrize("width", [390, 1024, 1366])
def test_the_keyboard_stops_only_on_what_is_visible_and_operable(open_page, width):
    page = open_page(LESSON, width)
    page.evaluate(RECORD_TAB_STOPS)
    tag = None
    for _ in range(300):
        page.keyboard.press("Escape" if tag == "textarea" else "Tab")  # in an editor, Tab indents
        if (tag := page.evaluate("document.activeElement.localName")) == "body":
            break
    else:
        pytest.fail("Focus did not leave the page after 300 presses of Tab.")
    stops = page.evaluate("tabStops")
    assert any("next-page" in stop["html"] for stop in stops)
    assert not [stop for stop in stops if not all(stop.values())]


def test_formulas_reach_screen_readers(open_page):
    page = open_page("problems/05_stack_loss", 1366)
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")
    roles = [node["role"]["value"] for node in tree["nodes"] if not node["ignored"]]
    assert roles.count("MathMLMath") == page.locator(".math:visible").count() > 0


@pytest.mark.parametrize(
    ("name", "drawer_selector", "width"),
    [
        ("Site menu", ".sidebar-drawer", 390),
        ("Table of contents", ".toc-drawer", 390),
        ("Table of contents", ".toc-drawer", 1024),
    ],
)
def test_the_keyboard_opens_uses_and_closes_a_menu(open_page, name, drawer_selector, width):
    page = open_page("00_start_here", width)
    button, drawer = page.get_by_role("button", name=name), page.locator(drawer_selector)
    for open_key, close_key in ("Enter", "Escape"), ("Space", "Enter"):
        expect(drawer).to_be_hidden()
        button.press(open_key)
        expect(drawer.get_by_role("button", name="Close")).to_be_focused()
        expect(drawer).to_be_in_viewport(ratio=0.99)
        expect(button).to_have_attribute("aria-expanded", "true")
        page.keyboard.press(close_key)
        expect(button).to_be_focused()
        expect(button).to_have_attribute("aria-expanded", "false")

    button.press("Enter")
    for _ in range(4):
        page.keyboard.press("Tab")
    url = drawer.locator("a:focus").evaluate("link => link.href")
    assert url != page.url
    page.keyboard.press("Enter")
    page.wait_for_url(url)
    expect(drawer).to_be_hidden()
    expect(page.locator("[inert]")).to_have_count(0)


def test_an_open_menu_never_leaves_the_page_inert(open_page):
    page = open_page("00_start_here", 390)
    page.evaluate("scrollTo({top: 900, behavior: 'instant'})")
    page.evaluate(WAIT_FOR_FRAMES)
    scroll_offset = page.evaluate("scrollY")
    for close_menu in lambda: page.mouse.click(340, 400), lambda: resize_window(page, 1366):
        page.get_by_role("button", name="Site menu").press("Enter")
        expect(page.locator(".main")).to_have_attribute("inert", "")
        assert page.evaluate("scrollY") == scroll_offset
        close_menu()
        expect(page.locator("[inert]")).to_have_count(0)


def test_the_site_menu_shows_the_current_page(open_page):
    page = open_page("problems/17_nile_and_el_nino", 1366)
    expect(page.locator(".current-page")).to_be_in_viewport(ratio=1)


def test_a_figure_is_enlarged_only_where_it_is_scaled_down(open_page):
    page = open_page("00_start_here", 390)
    image, dialog = page.locator(".cell_output img").first, page.get_by_role("dialog")
    buttons = page.get_by_role("button", name="Enlarge figure")
    buttons.first.press("Enter")
    enlarged = dialog.get_by_role("img", name=image.get_attribute("alt"))
    assert enlarged.bounding_box()["width"] == int(image.get_attribute("width")) > 390
    page.evaluate(WAIT_FOR_FRAMES)
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    page.wait_for_function("document.querySelector('dialog img').x < 0")
    page.keyboard.press("Escape")
    expect(buttons.first).to_be_focused()

    image.click()
    dialog.get_by_role("button", name="Close").click()
    expect(dialog).to_be_hidden()
    resize_window(page, 1366)
    expect(buttons).to_have_count(0)


def find_shaded_sides(locator):
    """Return whether the left and right edges of an element's top row differ from its middle."""
    locator.page.evaluate(WAIT_FOR_FRAMES)
    row = np.asarray(Image.open(BytesIO(locator.screenshot())).convert("L"), dtype=int)[2]
    return [abs(row[index] - np.median(row)) > 40 for index in (2, -3)]


@pytest.mark.parametrize("color_scheme", ["light", "dark"])
def test_a_shadow_marks_the_side_that_hides_content(open_page, color_scheme):
    page = open_page("05_normal_equation", 360, color_scheme)
    page.evaluate(
        r"""async () => {
            const formula = `<span class="math">\\({${"x + ".repeat(20)} x}\\)</span>`;
            document.querySelector("article p").insertAdjacentHTML("beforeend", formula);
            await MathJax.typesetPromise();
        }"""
    )
    for selector in "span.math > ", ".math-wrapper", "pre", "div:has(> table)":
        element = page.locator(f"{selector}.scrollable").first
        assert find_shaded_sides(element) == [False, True], selector
        element.evaluate("element => { element.scrollLeft = element.scrollWidth }")
        assert find_shaded_sides(element) == [True, False], selector


def test_all_tables_look_alike(open_page):
    page = open_page("05_normal_equation", 1366)
    read_style = """cell => {
        const {border, padding, font, backgroundColor} = getComputedStyle(cell);
        return [border, padding, font, backgroundColor].join();
    }"""
    for tag in "th", "td":
        cells = [f"table.{name} {tag}" for name in ("docutils", "dataframe", "simpletable")]
        assert len({page.locator(cell).first.evaluate(read_style) for cell in cells}) == 1

"""The slides, opened from files with no server."""

import re

import pytest
from playwright.sync_api import expect

from regression_course.lessons import find_lessons, get_notebook_name, read_notebook
from regression_course.publishing.slides.deck import has_slides
from tests.support.browser import TIMEOUT_MS
from tests.support.published import assert_links_resolve
from tests.support.slides import find_violations, measure_slide, open_deck

expect.set_options(timeout=TIMEOUT_MS)
PATHS = {get_notebook_name(path): path for path in find_lessons()}
GET_POSITION = "[Reveal.getIndices().h, Reveal.isOverview()]"


def go_to_slide(page, selector):
    """Go to the first slide that has a match of `selector`, and return its index."""
    return page.evaluate(
        """selector => {
            const index = Reveal.getSlides().findIndex(each => each.querySelector(selector));
            Reveal.slide(index, 0, -1);
            return index;
        }""",
        selector,
    )


@pytest.fixture
def deck(output_directory, page):
    open_deck(page, output_directory / "slides/07_several_predictors.html")
    return page


@pytest.mark.parametrize("name", PATHS)
def test_a_deck_is_within_the_limits(output_directory, page, name):
    open_deck(page, output_directory / f"slides/{name}.html")
    assert_links_resolve(page)
    text = "".join(page.locator(".page").all_text_contents())
    assert not re.search(r"Not attempted: \w|\d+ of \d+ passed", text)
    assert not page.locator("[data-mjx-error], mjx-container [fill=red]").count()
    assert has_slides(read_notebook(PATHS[name]))
    slide_count = page.evaluate("Reveal.getTotalSlides()")
    assert not list(find_violations([measure_slide(page, i) for i in range(slide_count)]))


def test_the_measurements_detect_each_violation(deck):
    index = go_to_slide(deck, ".content:not(.beside) img")
    deck.locator(".present .block-text p").evaluate(
        r"each => { each.innerHTML = '<small>\\(x</small>' + '<br>word'.repeat(41) }"
    )
    messages = "\n".join(find_violations([measure_slide(deck, index)]))
    for expected in "1 slides", "words", "text of 26.7 px", "overflows", "picture", "formula":
        assert expected in messages


def test_an_explorer_works_and_conceals_the_answer_until_the_next_key(deck):
    index = go_to_slide(deck, ".ru-explorer")
    summary = deck.locator(".present [role=status]")
    concealed = [summary, deck.locator(".present .answer"), deck.locator(".present .concealed")]
    for locator in concealed:
        expect(locator).to_be_hidden()
    slider = deck.locator(".present input").first
    slider.focus()
    deck.keyboard.press("ArrowRight")
    deck.keyboard.press("Space")
    for locator in concealed:
        expect(locator).to_be_visible()
    expect(summary).to_contain_text("Correlation -0.75")
    expect(summary).not_to_contain_text("The true slope")  # the second sentence
    assert deck.evaluate(GET_POSITION) == [index, False]

    value = slider.input_value()
    for key, offset in ("PageDown", 1), ("Space", 1), ("Escape", 0):
        deck.evaluate(f"Reveal.slide({index}, 0, 0)")
        slider.focus()
        deck.keyboard.press(key)
        assert deck.evaluate(GET_POSITION) == [index + offset, key == "Escape"]
    assert deck.locator(".ru-explorer input").first.input_value() == value


def test_the_next_key_marks_the_right_option(deck):
    go_to_slide(deck, ".block-options")
    options = deck.locator(".present .block-options li")
    read_styles = "items => items.map(each => getComputedStyle(each).outlineStyle)"
    expect(options.last).to_be_visible()
    assert options.evaluate_all(read_styles) == ["none", "none", "none"]
    deck.keyboard.press("Space")
    assert options.evaluate_all(read_styles) == ["none", "none", "solid"]


def test_the_speaker_view_shows_the_prose_and_its_formulas(deck):
    go_to_slide(deck, ".block-formula")
    with deck.expect_popup() as popup:
        deck.keyboard.press("s")
    with popup.value as speaker_view:
        notes = speaker_view.locator(".speaker-controls-notes .value")
        expect(notes).to_contain_text("Give each predictor a slope of its own.")
        assert notes.locator("mjx-container svg").first.bounding_box()["width"] > 10
        expect(notes.locator("math")).to_have_count(0)
        preview = speaker_view.frame_locator("#current-slide iframe")
        expect(preview.locator(".present .page h2")).to_have_text("Multiple regression")


def test_the_index_and_the_last_slide_link_the_decks(output_directory, page):
    page.goto((output_directory / "slides/index.html").as_uri())
    expect(page.get_by_role("link")).to_have_count(len(PATHS))
    page.get_by_role("link", name="3. Gradient descent").click()
    page.wait_for_function("window.Reveal?.isReady()")
    page.keyboard.press("End")
    page.get_by_role("link", name="4. The cost surface").click()
    expect(page).to_have_title("4. The cost surface")

"""Measure a deck as Chromium renders it at 1280 by 720, and compare it with the limits."""

import gzip
import json
import re
from base64 import b64decode

MIN_SLIDES, MAX_SLIDES = 15, 25
MAX_WORDS = 40
MIN_FONT_PIXELS = 28
MIN_PICTURE_HEIGHT = 280
# Go to a slide, reveal its answer and measure it. Sizes include reveal.js's scaling.
MEASURE_SLIDE = """index => {
    Reveal.slide(index, 0, 0);
    const page = Reveal.getCurrentSlide().querySelector(".page");
    const scale = page.getBoundingClientRect().width / page.offsetWidth;
    const frame = (page.querySelector(".content") ?? page).getBoundingClientRect();
    const fontSizes = [], boxes = [];
    const walker = document.createTreeWalker(page, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const { parentElement: parent, data } = walker.currentNode;
        if (!data.trim() || parent.closest("svg, script, mjx-container, option")) continue;
        fontSizes.push(parseFloat(getComputedStyle(parent).fontSize) * scale);
        const range = new Range();
        range.selectNode(walker.currentNode);
        if (!parent.closest("h2")) boxes.push(range.getBoundingClientRect());
    }
    for (const each of page.querySelectorAll("mjx-container > svg, select")) {
        // A formula that is wider than the slide is set in smaller type.
        const ratio = each.getBoundingClientRect().width / each.width?.baseVal.value || scale;
        fontSizes.push(parseFloat(getComputedStyle(each).fontSize) * Math.min(scale, ratio));
    }
    const elements = page.querySelectorAll(
        ".content > *, table, mjx-container > svg, .ru-control, .ru-summary");
    boxes.push(...[...elements].filter(each => !each.closest("h2"))
        .map(each => each.getBoundingClientRect()));
    const pictures = [...page.querySelectorAll("img, .ru-picture > :not([hidden])")].map(each => {
        const { width, height } = each.getBoundingClientRect();
        return Math.min(height, width * each.naturalHeight / each.naturalWidth || height);
    });

    // A formula is one word. An explorer's labels and controls belong to its picture.
    const copy = page.cloneNode(true);
    copy.querySelectorAll("mjx-container").forEach(each => each.replaceWith("formula"));
    copy.querySelectorAll(".ru-explorer").forEach(each => each.remove());
    copy.querySelectorAll("br, li, td, th, p, pre").forEach(each => each.after(" "));
    return {
        text: copy.textContent,
        configs: [...page.querySelectorAll(".ru-explorer script")].map(each => each.textContent),
        fontSize: Math.min(...fontSizes),
        pictureHeight: pictures.length ? Math.min(...pictures) : null,
        overflow: Math.max(frame.right - innerWidth, frame.bottom - innerHeight, ...boxes.flatMap(
            box => [box.bottom - frame.bottom, box.right - frame.right,
                    frame.top - box.top, frame.left - box.left])),
        mathErrorCount: page.querySelectorAll("[data-mjx-error], [fill=red]:not(.ru-picture *)")
            .length,
    };
}"""


def open_deck(page, path):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(path.as_uri())
    page.wait_for_function("Reveal.isReady()")


def count_words(text):
    return sum(bool(re.search(r"\w", token)) for token in text.split())


def count_summary_words(config):
    """Return the word count of an explorer's longest summary."""
    recording = json.loads(gzip.decompress(b64decode(json.loads(config)["recording"])))
    return max(count_words(recording["fragments"][frame[0]]) for frame in recording["frames"])


def measure_slide(page, index):
    slide = page.evaluate(MEASURE_SLIDE, index)
    summary_word_count = sum(map(count_summary_words, slide.pop("configs")))
    return slide | {"wordCount": count_words(slide["text"]) + summary_word_count}


def find_violations(slides):
    """Yield a message for each limit that the measured slides exceed."""
    if not MIN_SLIDES <= len(slides) <= MAX_SLIDES:
        yield f"{len(slides)} slides; expected {MIN_SLIDES} to {MAX_SLIDES}"
    for number, slide in enumerate(slides, 1):
        if slide["wordCount"] > MAX_WORDS:
            yield f"slide {number}: {slide['wordCount']} words"
        if round(slide["fontSize"], 1) < MIN_FONT_PIXELS:
            yield f"slide {number}: text of {slide['fontSize']:.1f} px"
        if slide["overflow"] > 2:  # a glyph's box can exceed its line's
            yield f"slide {number}: overflows by {slide['overflow']:.0f} px"
        if (height := slide["pictureHeight"]) is not None and height < MIN_PICTURE_HEIGHT:
            yield f"slide {number}: the picture is only {height:.0f} px high"
        if slide["mathErrorCount"] or re.search(r"\\[(\[]|\$\$", slide["text"]):
            yield f"slide {number}: a formula is not typeset"

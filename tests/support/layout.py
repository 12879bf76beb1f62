"""Assertions on the layout of a page of the site."""

WAIT_FOR_FRAMES = """async () => {
    for (let count = 0; count < 3; count++) await new Promise(requestAnimationFrame);
}"""
FIND_LAYOUT_ERRORS = """() => {
    const root = document.documentElement, article = document.querySelector("article");
    const errors = [];
    const report = (message, element) => errors.push(
        `${message}: <${element.localName} class="${element.className}"> `
        + element.textContent.trim().slice(0, 60));
    const overflows = element => element.scrollWidth > element.clientWidth;

    const columns = ".sidebar-scroll, .toc-scroll, .content";
    for (const element of [root, ...document.querySelectorAll(columns)]) {
        if (!element.checkVisibility({visibilityProperty: true})) continue;
        const {left, right} = element.getBoundingClientRect();
        if (left < 0 || right > root.clientWidth + 0.5) report("outside the window", element);
        if (overflows(element)) report("content is cut", element);
    }
    // Furo extends the background of a heading 0.5 rem into the padding of .content.
    const headingOverhang = Math.ceil(parseFloat(getComputedStyle(root).fontSize) / 2);
    if (article.scrollWidth > article.clientWidth + headingOverhang) report("overflows", article);
    for (const element of article.querySelectorAll("div, pre, details, textarea, mjx-container")) {
        const {overflowX, backgroundImage, backgroundSize} = getComputedStyle(element);
        if (element.clientWidth <= 1 || !element.checkVisibility()) continue;
        if (overflowX === "visible" || !overflows(element)) {
            if (element.matches("[tabindex='0']")) report("needless tab stop", element);
        } else if (!["auto", "scroll"].includes(overflowX)) {
            report("content is cut", element);
        } else {
            const hasShadow = backgroundImage !== "none" && /[1-9][\\d.]*px/.test(backgroundSize);
            if (!hasShadow) report("scrolls without a shadow", element);
            if (element.tabIndex !== 0) report("scrolls without a tab stop", element);
        }
    }
    return errors;
}"""


def resize_window(page, width, height=800):
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate(WAIT_FOR_FRAMES)


def unfold_answers(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => { each.open = true })")


def assert_page_fits(page, widths):
    """At each width nothing is cut, and what scrolls has a shadow and a tab stop."""
    for width in widths:
        resize_window(page, width)
        assert not (errors := page.evaluate(FIND_LAYOUT_ERRORS)), f"at {width} px: {errors[:5]}"

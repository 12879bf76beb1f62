"""Compare a notebook's rendered prose with its Markdown source."""

import re

AMOUNT = r"\d+(?:[,.]\d+)*"
READ_RENDERED = """(elements, outputSelector) => {
    const root = document.createElement("div");
    root.append(...elements.map(element => element.cloneNode(true)));
    if (outputSelector) root.querySelectorAll(outputSelector).forEach(node => node.remove());
    const formulaCount = root.querySelectorAll("mjx-container").length;
    // MathJax draws an undefined macro in red, without an error element.
    const errors = root.querySelectorAll(
        "mjx-merror, [data-mjx-error], mjx-mtext[style*=red], mjx-container [fill=red]");
    const errorMarkup = [...errors].map(error => error.outerHTML);
    root.querySelectorAll("mjx-container, code, pre, style").forEach(node => node.replaceWith(" "));
    return {formulaCount, errorMarkup, text: root.textContent};
}"""


def get_markdown_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "markdown"]


def parse_source(notebook):
    """Return the number of formulas and the dollar amounts, in which `$` has a backslash."""
    source = "\n".join(cell.source for cell in get_markdown_cells(notebook))
    source = re.sub(r"```.*?```|`[^`]*`", "", source, flags=re.DOTALL)
    formulas = re.findall(r"\$\$[^$]+\$\$|\$[^$]+\$", source.replace(r"\$", ""))
    return len(formulas), re.findall(rf"\\\$(?:</span>)?({AMOUNT})", source)


def assert_prose_matches_source(locator, notebook, output_selector=None):
    """Elements that match `output_selector` come from code cells, and are not prose."""
    rendered = locator.evaluate_all(READ_RENDERED, output_selector)
    formula_count, amounts = parse_source(notebook)
    assert not rendered["errorMarkup"]
    assert re.findall(rf"\$({AMOUNT})", rendered["text"]) == amounts
    assert rendered["formulaCount"] == formula_count, "prose is typeset, or a formula is not"
    assert not re.findall(r".{0,30}(?:\\|\*\*|\$(?!\d)|</?span).{0,30}", rendered["text"])

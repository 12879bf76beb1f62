"""Upload a file in real JupyterLab, select its columns, and report on them."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support import browser
from tests.support.explorers import read_picture

PRICE, COST = "price in $ (US$)", "<b>cost</b>"
SIZES, PRICES = np.arange(12), np.arange(12) * 1.5 + 10
COSTS = 4 + 2 * PRICES + np.tile([0.5, -0.5, -0.5, 0.5], 3)
ROWS = [f"{s};{p};{c};{s % 5}".replace(".", ",") for s, p, c in np.c_[SIZES, PRICES, COSTS]]
EXPORT = "\r\n".join(["Shop figures", f"size;{PRICE};{COST};âge", *ROWS]).encode("cp1252")
expect.set_options(timeout=browser.TIMEOUT_MS)


@pytest.fixture(scope="module")
def page(lab):
    """The lesson's explorer and report, and a cell that shows that maths is typeset."""
    directory, url_template, page = lab
    browser.write_notebook(
        directory / "upload.ipynb",
        "import regression_utils as ru\npicker = ru.explore.your_data()\npicker",
        "ru.report(picker.table, y=picker.y, x=picker.x)",
        f"from IPython.display import HTML\nHTML('<p>{PRICE}</p>')",
    )
    browser.open_notebook(page, url_template, "upload.ipynb")
    yield page
    browser.shut_down_kernel(page)


@pytest.fixture(autouse=True)
def new_explorer(page):
    browser.locate_cell(page, 0).locator(".jp-InputPrompt").click()
    browser.run_command(page, "notebook:run-cell")
    assert_summary_contains(page, "Synthetic sample")


def assert_summary_contains(page, text):
    expect(browser.locate_cell(page, 0).get_by_role("status")).to_contain_text(text)


def upload_file(page, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})


def rerun_report(page):
    browser.locate_cell(page, 1).locator(".jp-InputPrompt").click()
    browser.run_command(page, "notebook:run-all-below")
    return browser.locate_cell(page, 1).locator(".jp-OutputArea")


def test_upload_pick_and_report(page):
    explorer = browser.locate_cell(page, 0)
    sample = read_picture(explorer)
    upload_file(page, "shop.csv", EXPORT)
    assert_summary_contains(page, "shop.csv: Read 12 rows and 4 columns")
    assert_summary_contains(page, "Left out row 1 (a title)")
    assert read_picture(explorer) != sample

    x, y = explorer.locator("select").all()
    for dropdown, selected in (x, "size"), (y, "âge"):
        expect(dropdown.locator("option")).to_have_text(["size", PRICE, COST, "âge"])
        expect(dropdown.locator("option:checked")).to_have_text(selected)
    x.select_option(index=1)
    y.select_option(index=2)
    slope, intercept = np.polyfit(PRICES, COSTS, 1)
    assert_summary_contains(page, f"{COST} = {intercept:.4g} + {slope:.4g} × {PRICE}")

    report = rerun_report(page)
    expect(report).to_contain_text(f"{COST} against {PRICE}")
    expect(report).to_contain_text("12 rows were used")
    expect(report.locator(".jp-OutputArea-child")).to_have_count(4)  # three are for LaTeX
    expect(report.locator("img")).to_have_count(3)  # the fit, the residuals and the Q–Q plot
    expect(report).to_contain_text(f"{COST} is {slope:.4g} higher per additional unit of {PRICE}")
    # Once the unprotected name below has turned into maths, the others would have too.
    expect(browser.locate_cell(page, 2).locator("mjx-container")).to_have_count(1)
    for output in explorer, report:
        assert output.locator("mjx-container").count() == 0
        assert output.locator("b", has_text="cost").count() == 0


def test_a_bad_file_is_explained_and_loses_nothing(page):
    upload_file(page, "shop.csv", EXPORT)
    assert_summary_contains(page, "shop.csv: Read 12 rows")
    picture = read_picture(browser.locate_cell(page, 0))
    upload_file(page, "bad.csv", b"a,b\n1,2\n2,lots\n3,5\n4,9\n")
    assert_summary_contains(page, "Could not use bad.csv. Column 'b': row 3 holds 'lots'")
    assert read_picture(browser.locate_cell(page, 0)) == picture
    expect(rerun_report(page)).to_contain_text("âge against size")

    upload_file(page, "bad.csv", b"a,b\n1,2\n2,4\n3,5\n4,9\n")
    assert_summary_contains(page, "b = -0.5 + 2.2 × a")


def test_a_file_past_jupyters_usual_limit_arrives(page):
    upload_file(page, "long.csv", b"a,b\n" + b"1.5,22\n2.5,31\n" * 900_000)
    assert_summary_contains(page, "long.csv: Read 1,800,000 rows")

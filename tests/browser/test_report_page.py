"""The report's page in Chromium: nothing is cut on a phone, on a desktop or on paper."""

import pytest

from tests.support import browser, reports

A4_CONTENT_WIDTH = 680  # 210 mm less two margins of 15 mm, in CSS pixels
FIND_LAYOUT_FAULTS = """report => {
    const bounds = report.getBoundingClientRect(), faults = [];
    if (bounds.right > innerWidth) faults.push("the report is wider than the window");
    for (const element of report.querySelectorAll("*")) {
        const box = element.getBoundingClientRect(), name = element.outerHTML.slice(0, 120);
        if (!box.width) continue;
        if (box.right > bounds.right + 1 || box.left < bounds.left - 1) faults.push(`cut: ${name}`);
        if (element.scrollWidth > element.clientWidth + 1 && element.clientWidth)
            faults.push(`overflows: ${name}`);
        if (element.tagName === "IMG" && !(element.naturalWidth && box.width > 300))
            faults.push(`illegible: ${element.alt}`);
    }
    return faults;
}"""


@pytest.mark.parametrize("kind", reports.OPTIONS)
def test_nothing_is_cut(page, kind, tmp_path):
    report = reports.make_report(kind)
    report.save(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    remark = page.get_by_text(report.ranking["remark"].max(), exact=True)
    for media, width in ("print", A4_CONTENT_WIDTH), ("screen", 390), ("screen", 1280):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.locator(".ru-report").evaluate(FIND_LAYOUT_FAULTS) == [], width
        assert remark.first.is_visible()


def test_the_lesson_link_downloads_the_notebook(page, tmp_path):
    reports.make_report("differenced").save(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    with page.expect_download() as download:
        page.get_by_role("link", name="lesson 17, Dependent data").first.click()
    assert download.value.suggested_filename == "17_dependent_data.ipynb"
    assert "# 17. Dependent data" in download.value.path().read_text()


def test_the_report_fits_in_jupyterlab_and_links_to_its_lesson(lab):
    directory, url_template, page = lab
    source = (
        "import regression_utils as ru\n"
        "table = ru.load_restaurants().rename(columns={'profit': '$a$ <i>profit'})\n"
        "ru.report(table, '$a$ <i>profit', 'population', predict=table[:3], cov_type='nonrobust')"
    )
    browser.write_notebook(directory / "report.ipynb", source)
    browser.open_notebook(page, url_template, "report.ipynb")
    browser.run_command(page, "notebook:run-all-cells")
    report = page.locator(".ru-report")
    assert report.locator("h3").inner_text().startswith("$a$ <i>profit against population")
    assert report.evaluate(FIND_LAYOUT_FAULTS) == []
    assert report.get_by_role("link", name="lesson 8").get_attribute("href").count("08_uncertainty")
    browser.shut_down_kernel(page)

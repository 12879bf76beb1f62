"""A link to a section of another notebook works in JupyterLab and on the site."""

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from playwright.sync_api import expect

from regression_course.lessons import METADATA
from regression_course.publishing.site import write_site
from regression_course.publishing.slides import write_slides
from tests.support.browser import open_notebook

# Each heading's Markdown, its anchor, and the text that identifies it in a page.
SECTIONS = [
    ("## Cook's `fit`: is it (k/n), or 2?", "Cook's-fit:-is-it-(k/n),-or-2?", "is it (k/n)"),
    ('## R²: the "bias–variance" sum', "cell-id=cell-2", "bias–variance"),
]
PADDING = "A line.  \n" * 150  # taller than the viewport


def create_notebook(*sources):
    cells = [new_markdown_cell(source, id=f"cell-{index}") for index, source in enumerate(sources)]
    return new_notebook(cells=cells, metadata=METADATA)


def format_links(target):
    return "\n\n".join(
        f"[link {index}]({target}#{anchor})" for index, (_, anchor, _) in enumerate(SECTIONS)
    )


NOTEBOOKS = {
    "01_target": create_notebook(
        "# 1. Target\n\n[its problem set](problems/01_set.ipynb)\n\n" + PADDING,
        *(f"{heading}\n\n{PADDING}" for heading, _, _ in SECTIONS),
    ),
    "terms": create_notebook("# Terms", format_links("01_target.ipynb")),
    "problems/01_set": create_notebook("# Problem set", format_links("../01_target.ipynb")),
}


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("published")
    write_site(NOTEBOOKS, directory / "site")
    write_slides(NOTEBOOKS, directory / "slides")
    return directory


def follow_link(page, index):
    page.get_by_role("link", name=f"link {index}").click()
    expect(page.get_by_role("heading", name=SECTIONS[index][2])).to_be_in_viewport(timeout=30_000)


@pytest.mark.parametrize("name", ["site/terms", "site/problems/01_set"])
def test_published_links_open_their_section(chromium, output_directory, name):
    with chromium.context.new_page() as page:
        for index in range(len(SECTIONS)):
            page.goto((output_directory / f"{name}.html").as_uri())
            follow_link(page, index)


def test_only_the_site_links_to_problem_sets(chromium, output_directory):
    with chromium.context.new_page() as page:
        page.goto((output_directory / "site/01_target.html").as_uri())
        page.get_by_role("link", name="its problem set").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Problem set")
        page.goto((output_directory / "slides/01_target.html").as_uri())
        expect(page.locator(".notes").first).to_contain_text("its problem set")
        expect(page.locator(".notes a")).to_have_count(0)
    assert not (output_directory / "slides/problems").exists()


def test_jupyterlab_links_open_their_section(lab):
    directory, url_template, page = lab
    (directory / "links/problems").mkdir(parents=True)
    for name, notebook in NOTEBOOKS.items():
        nbformat.write(notebook, directory / f"links/{name}.ipynb")
    open_notebook(page, url_template, "links/problems/01_set.ipynb")
    for index in range(len(SECTIONS)):
        follow_link(page, index)
        page.get_by_role("tab", name="01_set.ipynb").click()

"""A lesson that a learner has run, exported by nbconvert as docs/export.md describes."""

import re
import shutil
from copy import deepcopy
from io import BytesIO

import matplotlib.pyplot as plt
import pytest
from bs4 import BeautifulSoup
from matplotlib.font_manager import findfont, get_font
from nbconvert import HTMLExporter, LatexExporter
from PIL import Image

import regression_utils as ru
from regression_course.exercises.registry import load_exercises
from regression_course.lessons import (
    NOTEBOOK_DIRECTORY,
    execute_notebook,
    find_exercise_name,
    find_notebooks,
    read_notebook,
)
from regression_course.publishing.slides import write_slides


@pytest.fixture(scope="module")
def notebook():
    """Lesson 00, solved, then the cells of lesson 14's first report, all executed.

    Lesson 00 has a figure, an explorer and dollar amounts. The report has five figures.
    """
    notebook = read_notebook(*find_notebooks(["00"]))
    for cell in notebook.cells:
        if name := find_exercise_name(cell):
            cell.source = f"{load_exercises()[name].source}\nru.check({name})"
    lesson_14_cells = read_notebook(*find_notebooks(["14"])).cells
    for name in "file", "log", "first":
        pattern = re.compile(rf"^{name} = ", re.MULTILINE)
        notebook.cells.append(next(cell for cell in lesson_14_cells if pattern.search(cell.source)))
        notebook.cells[-1].id = name
    execute_notebook(notebook, fork=True)
    return notebook


def test_latex_has_every_figure_and_dollar_amount(notebook, unavailable):
    if not shutil.which("pandoc"):
        unavailable("no pandoc: see docs/contributing.md")
    exporter = LatexExporter(template_file=str(NOTEBOOK_DIRECTORY / "pdf.tex.j2"))
    latex, resources = exporter.from_notebook_node(notebook)
    filenames = re.findall(r"\\adjustimage\{max size=.*\}\{(.*\.png)\}", latex)
    assert len(filenames) == 7
    assert len({resources["outputs"][filename] for filename in filenames}) == 7
    for filename in filenames:
        assert len(Image.open(BytesIO(resources["outputs"][filename])).getcolors()) > 10
    assert r"from about {\$}80,300 to about {\$}199,600" in " ".join(latex.split())
    assert r"\setmainfont{DejaVu Sans}" in latex
    assert "✓ Passed" in latex
    assert "1 of 1 passed" in latex
    assert latex.count("86 rows were used") == 1


def test_html_has_each_figure_once_with_its_alt_text(notebook):
    html, _ = HTMLExporter().from_notebook_node(notebook)
    figure, explorer, *report_figures = BeautifulSoup(html, "html.parser").select("main img")
    (source,) = [cell.source for cell in notebook.cells if "ru.show(" in cell.source]
    assert f'"{figure["alt"]}"' in source
    assert explorer["alt"].startswith(ru.explore.city_profit().alt)
    assert len({image["alt"] for image in report_figures}) == len(report_figures) == 5


def test_a_slide_has_each_of_the_reports_figures_once(notebook, tmp_path):
    notebook = deepcopy(notebook)
    for cell in notebook.cells:  # with no slides metadata, each figure gets a slide
        cell.metadata = {}
    write_slides({"lesson": notebook}, tmp_path)
    html = (tmp_path / "lesson.html").read_text("utf-8")
    for alt in "takings against hours, with the fit", "Residuals against fitted values":
        assert html.count(alt) == 1


@pytest.mark.parametrize(("cell_type", "family"), [("markdown", "Sans"), ("code", "Sans Mono")])
def test_the_templates_fonts_have_every_character(cell_type, family):
    text = ""
    for path in find_notebooks():
        for cell in read_notebook(path).cells:
            if cell.cell_type == cell_type:
                text += cell.source
                for output in cell.get("outputs", []):
                    text += output.get("text") or output.data["text/plain"]
    supported = get_font(findfont(f"DejaVu {family}", fallback_to_default=False)).get_charmap()
    assert {character for character in set(text) if ord(character) not in supported} == {"\n"}


def test_show_names_the_invalid_argument():
    figure, axes = plt.subplots()
    plt.close(figure)
    with pytest.raises(ValueError, match="^figure .* got Axes"):
        ru.show(axes, "A description.")
    with pytest.raises(ValueError, match="^alt .* got ' '"):
        ru.show(figure, " ")

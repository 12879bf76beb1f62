"""What the page says first, what it discloses, where it links, and the layout of its figures."""

import html
import json
import re
from base64 import b64decode
from itertools import combinations

import nbformat
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import regression_utils as ru
from regression_course.commands.cli import main
from regression_course.commands.fit import remove_quoted_cells
from regression_course.lessons import find_notebooks
from regression_course.reporting.labels import choose_label
from regression_course.reporting.plots import render_figures
from tests.support import reports
from tests.support.figure_text import list_texts
from tests.support.shops import make_shops

EMAILS = ["a@example.com", "b@example.com", "c@example.com"]
PHONES = ["+44 1632 960001", "+44 1632 960002", "+44 1632 960003"]


def test_findings_come_first_with_the_top_case_and_its_remark():
    table = make_shops()
    cases = pd.DataFrame({"site": ["quay", "mall", "lane"], "size": [3, 20, 5]})
    report = ru.report(table, "sales", "size", predict=cases, cov_type="nonrobust")
    ranking, slope, _ = repr(report).split("\n\n")[1].splitlines()
    assert re.match(r"Ranked first: site mall\..*outside the data's range.*site lane", ranking)
    low, high = smf.ols("sales ~ size", table).fit().conf_int().loc["size"]
    assert (
        f"per additional unit of size (95% confidence interval: {low:.4g} to {high:.4g})" in slope
    )
    page = html.unescape(report.html())
    assert page.index(ranking) < page.index("<table") < page.index("<img")


def test_findings_establish_no_slope_between_random_walks():
    table = reports.make_table()
    for options in {}, {"cov_type": "nonrobust"}:
        findings = repr(ru.report(table, "walk", "other walk", **options)).split("\n\n")[1]
        assert re.match("The data do not show whether|No association is established", findings)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("name", EMAILS),
        ("name", ["quay", "mall", "ask a@example.com"]),
        ("id", PHONES),
        ("id", [1632960001, 1632960002, 1632960003]),
        ("column1", ["(202) 555-0101", "(202) 555-0102", "(202) 555-0103"]),
        ("column1", [45000, 52000, 61000]),
        ("column1", ["45k", "52k", "61k"]),
        ("column1", ["EUR 45 000", "EUR 52 000", "tbc"]),
        ("column1", ["950", "870", "tbc"]),
        ("annualSalary", ["low", "middle", "high"]),
        ("E-Mail", ["a at example", "b at example", "c at example"]),
    ],
)
def test_private_values_are_never_the_label(name, values):
    cases = pd.DataFrame({name: values, "size": [1, 2, 3]})
    for each in cases, cases.set_index(name):
        assert not set(choose_label(each, ["size"])) & set(values)
        assert choose_label(each.assign(site=list("xyz")), ["size"]).name == "site"


@pytest.mark.parametrize(
    "values", [["S-1001", "S-1002"], [7, 9], pd.to_datetime(["2024-01-01", "2024-01-02"])]
)
def test_identifiers_and_dates_are_labels(values):
    assert list(choose_label(pd.DataFrame({"shop_id": values}), [])) == list(values)


def test_no_unused_value_reaches_the_page_or_the_terminal(tmp_path, capsys):
    data, cases, out = (tmp_path / name for name in ("data.csv", "cases.csv", "out.html"))
    table = make_shops()[["size", "sales"]].assign(
        joined=20240101, turnover=["731"] * 79 + ["SECRET"]
    )
    table.assign(joined=[20240101, 20240102] * 40).to_csv(data, index=False)
    columns = {"email": EMAILS, "phone": PHONES, "salary": ["48213", "51877", "ca. 60111"]}
    columns |= {"site": ["quay", "mall", "lane"], "town": ["Aton", "Bton", "Cton"]}
    pd.DataFrame(columns | {"size": [1, 2, 3]}).to_csv(cases, index=False)
    arguments = ["--y", "sales", "--x", "size", "--predict", str(cases), "--out", str(out)]
    assert main(["fit", str(data), *arguments]) == 0
    for text in capsys.readouterr().out, re.sub(r'base64,[^"]+', "", out.read_text("utf-8")):
        assert "quay" in text
        assert "'turnover' kept as text" in html.unescape(text)
        assert not re.findall(
            r"example\.com|1632|48,?213|51,?877|60111|ca\b|Aton|SECRET|202401", text
        )


@pytest.mark.parametrize("cell", ["secret", "it's (a); secret", "(a); secret. b", "a. secret"])
def test_a_quoted_cell_is_removed_whatever_it_holds(cell, capsys):
    table = pd.DataFrame({"x": [1, 2, 4, 3], "z": ["5", "7", cell, "6"], "y": ["1%", "9%"] * 2})
    ru.read_table(table.to_csv(index=False).encode(), needed=["x", "y"])
    note = remove_quoted_cells(capsys.readouterr().out.strip())
    assert "column 'z' kept as text; percentages read as fractions" in note
    assert "secret" not in note


def test_a_private_index_does_not_name_rows():
    table = make_shops().set_axis([f"owner{index}@example.com" for index in range(80)])
    table.iloc[[3, 5], -1] = np.nan, 500
    report = ru.report(table, "sales", "size", predict=table[:2])
    assert "example.com" not in repr(report) + report.html()
    assert "Influential rows: row 5." in repr(report)
    exec(report.code, namespace := {"table": table})
    assert np.allclose(namespace["coefficients"]["low"], report.coefficients["low"])


def test_a_saved_page_embeds_its_lesson():
    page = ru.report(make_shops(), "sales", "size", cov_type="nonrobust").html()
    content, name = re.search(r'<a href="data:.*?base64,(.*?)" download="(.*?)"', page).groups()
    notebook, (path,) = nbformat.reads(b64decode(content).decode(), 4), find_notebooks(["08"])
    nbformat.validate(notebook)
    assert name == path.name
    expected = ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
    assert [cell.source for cell in notebook.cells] == expected


@pytest.mark.parametrize(
    ("directory", "href"),
    [(".", "08_uncertainty.ipynb"), ("problems", "../08_uncertainty.ipynb"), ("a/b", "data:")],
)
def test_a_notebook_links_to_a_nearby_lesson(directory, href, tmp_path, monkeypatch):
    (tmp_path / "08_uncertainty.ipynb").touch()
    (tmp_path / directory).mkdir(parents=True, exist_ok=True)
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / directory / "mine.ipynb"))
    page = ru.report(make_shops(), "sales", "size", cov_type="nonrobust")._repr_html_()
    assert f'<a href="{href}' in page
    assert tmp_path.name not in page


def measure_panel(figure, alt):
    """Assert that no text overlaps another or leaves the figure, and return the texts."""
    figure.draw_without_rendering()
    (axes,) = figure.axes
    texts = [*list_texts(axes), *(text for text in figure.texts if text.get_text())]
    boxes = {each: each.get_window_extent() for each in [*texts, *figure.legends]}
    for each, box in boxes.items():
        assert figure.bbox.contains(box.x0, box.y0), (alt, each)
        assert figure.bbox.contains(box.x1, box.y1), (alt, each)
    for first, second in combinations(boxes, 2):
        assert not boxes[first].overlaps(boxes[second]), (alt, first, second)
    assert axes.bbox.width > 2 * figure.dpi
    assert len(axes.get_xticks()) >= 2, alt
    assert figure.get_figheight() < 9  # so that it fits on a printed page
    return "".join("".join(text.get_text().split()) for text in texts)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", reports.OPTIONS)
def test_long_names_are_whole_and_do_not_overlap_in_figures(kind):
    fit = reports.make_report(kind).fit
    text = "".join(render_figures(fit, measure_panel)[0])
    for predictor in fit.design.predictors[:12]:
        for name in [predictor.name, *getattr(predictor, "levels", [])]:
            assert name.replace(" ", "") in text

import os
import re

import numpy as np
import pytest

import regression_utils as ru
from regression_course.commands.cli import main
from regression_course.output_file import OutputFile
from regression_utils.datasets.bundled import DATA
from tests.support.shops import make_shops

pytestmark = pytest.mark.filterwarnings("error")


def test_the_restaurant_question_from_the_command_line(tmp_path, capsys):
    out = tmp_path / "report.html"
    arguments = ["fit", str(DATA / "restaurants.csv"), "--y", "Profit", "--x", "population"]
    arguments += ["--predict", str(DATA / "candidate_cities.csv"), "--minus", "site_cost"]
    assert main([*arguments, "--out", str(out)]) == 0
    printed = capsys.readouterr().out
    slope, intercept = np.polyfit(*ru.load_restaurants(outlier=True).iloc[:, :2].T.to_numpy(), 1)
    assert f"{slope:.6g}" in printed
    assert re.search(rf"^1 +F .* {intercept + 15.2 * slope - 6.3:.4g} ", printed, re.MULTILINE)
    assert "Influential rows: row 99." in out.read_text("utf-8")  # the file's last line
    assert str(DATA) not in out.read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("x,yield\n1,2\n2,3\n3,5\n", [], "no column 'y'. The nearest is 'yield'"),
        ("x,y\n1,2.500\n2,3.100\n3,5.200\n", [], '--decimal "."'),
        ("x,y\n1,2\n2,3\n", [], "needs 3"),
        ("x,y\n1,a\n2,b\n3,c\n", [], "must hold numbers"),
        ("x,y\n1,2\n1,3\n1,5\n", [], "constant"),
        ("x,y\n1,2\n2,inf\n3,5\n4,1\n", [], "row 3"),
        ("x,y\n1,2\n2,3\n3,5\n", ["--degree", "2"], "too few"),
        ("x,y\n1,2\n2,3\n3,5\n", ["--degree", "1.5"], "must be an integer"),
        ("x,y\n1,2\n2,3\n3,5\n", ["--predict", "absent.csv"], "no file"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_the_output_unchanged(
    content, options, message, tmp_path, capsys
):
    data, out = tmp_path / "data.csv", tmp_path / "report.html"
    data.write_text(content)
    OutputFile(out, [], (".html",)).write("earlier")
    assert main(["fit", str(data), "--y", "y", "--x", "x", "--out", str(out), *options]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert out.read_text() == "earlier"


def test_the_output_never_replaces_an_input(tmp_path, capsys):
    data = tmp_path / "data.csv"
    data.write_text("x,y\n1,2\n2,3\n3,5\n")
    os.link(data, tmp_path / "same.html")
    for out in data, tmp_path / "same.html":
        assert main(["fit", str(data), "--y", "y", "--x", "x", "--out", str(out)]) == 1
        assert "is an input file" in capsys.readouterr().err
    assert data.read_text().startswith("x,y")


@pytest.mark.parametrize(("fee", "message"), [("5%", "is a percentage"), ("$5", "which is in")])
def test_minus_refuses_other_units(fee, message, tmp_path, capsys):
    data, cases = tmp_path / "data.csv", tmp_path / "cases.csv"
    data.write_text("x,y\n1,€2\n2,€3\n3,€7\n", "utf-8")
    cases.write_text(f"x,fee\n1,{fee}\n2,{fee}\n")
    assert (
        main(["fit", str(data), "--y", "y", "--x", "x", "--predict", str(cases), "--minus", "fee"])
        == 1
    )
    assert message in capsys.readouterr().err


def test_options_reach_the_model_and_the_cases(tmp_path, capsys):
    data, cases = tmp_path / "data.xlsx", tmp_path / "cases.csv"
    make_shops().replace({"b": "Łódź"}).to_excel(data, sheet_name="Sales", index=False)
    cases.write_text("size,zone\n2,a\n3,Łódź\n", "utf-8")
    arguments = [
        "fit",
        str(data),
        "--sheet",
        "Sales",
        "--y",
        "sales",
        "--x",
        "size",
        "zone",
        "--predict",
        str(cases),
    ]
    arguments += [
        "--log",
        "sales",
        "--interactions",
        "size:zone",
        "--cov-type",
        "HC1",
        "--no-time",
        "--no-groups",
    ]
    assert main(arguments) == 0
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("log(sales)", "size × zone = Łódź", "(HC1)", "2 of 2"))


def test_the_encoding_reaches_the_cases(tmp_path, capsys):
    data, cases = tmp_path / "data.csv", tmp_path / "cases.csv"
    make_shops().replace({"b": "Łódź"}).to_csv(data, encoding="cp1250", index=False)
    for encoding in "cp1250", "utf-8":
        cases.write_text("size,zone\n2,a\n3,Łódź\n", encoding)
        arguments = ["--y", "sales", "--x", "zone", "--predict", str(cases), "--encoding", "cp1250"]
        assert main(["fit", str(data), *arguments]) == 0
        assert re.search(r"^1 .*Łódź", capsys.readouterr().out, re.MULTILINE)


def test_a_missing_code_applies_to_both_files(tmp_path, capsys):
    data, cases = tmp_path / "data.csv", tmp_path / "cases.csv"
    data.write_text("x,y\n1,3\n2,5\n-99,4\n3,7\n4,9\n5,11\n")
    cases.write_text("name,x\nA,-99\nB,6\n")
    arguments = ["fit", str(data), "--y", "y", "--x", "x", "--predict", str(cases)]
    assert main(arguments) != 0
    assert '--missing "-99"' in capsys.readouterr().err
    assert main([*arguments, "--missing", "-99"]) == 0
    printed = capsys.readouterr().out
    assert re.search(r"^1 +B +6 +13\b", printed, re.MULTILINE)
    assert "x is missing" in printed

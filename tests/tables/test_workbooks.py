"""A spreadsheet reads as it looks."""

import zipfile
from io import BytesIO
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from regression_course.tables.options import ReadOptions
from regression_course.tables.reader import read_table_with_note

DIRECTORY = Path(__file__).parent / "files"
pytestmark = pytest.mark.filterwarnings("error")


def create_workbook(rows, **number_formats):
    book, buffer = openpyxl.Workbook(), BytesIO()
    book.active.title = "Sales"
    for row in rows:
        book.active.append(row)
    for address, number_format in number_formats.items():
        book.active[address].number_format = number_format
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_libreoffice_workbook_reads_as_it_looks(suffix):
    path = DIRECTORY / f"libreoffice/shops.{suffix}"
    table, note = read_table_with_note(path)
    prices = [12.5, 40, 7.25, 31, 18, 26.5]
    assert table.to_dict("list") == {
        "region": ["East"] * 3 + ["West"] * 3,
        "day": list(pd.date_range("2024-01-03", periods=6)),
        "rate": [0.3, 0.4, 0.5, 0.6, 0.7, 0.8],
        "price": prices,
        "double": [2 * price for price in prices],
    }
    assert "Left out row 9 (a total); row 2 (units or descriptions)" in note
    if suffix == "xls":
        assert "hidden rows" in note
    else:
        assert "hidden row 4" in note
        assert table.attrs["units"].items() >= {"rate": "%", "price": "€"}.items()
    assert "sheet 'Old'" in read_table_with_note(path, ReadOptions(sheet="old"))[1]


@pytest.mark.parametrize(
    ("cell", "number_formats", "message"),
    [
        ("oops", {}, "row 3 holds 'oops'"),
        ("#DIV/0!", {}, "row 3 holds '#DIV/0!'"),
        ("=2*A3", {}, "row 3 holds a formula"),
        (4, {"B2": '"$"0', "B3": "0 [$€-407]"}, "it mixes units"),
    ],
)
def test_invalid_cell_names_its_sheet_and_blocks_only_its_column(cell, number_formats, message):
    data = create_workbook([["x", "y"], [1, 2], [2, cell], [4, 9]], **number_formats)
    with pytest.raises(ValueError, match=f"Sheet 'Sales': Column 'y': {message}"):
        read_table_with_note(data)
    table, _ = read_table_with_note(data, ReadOptions(needed=[]))
    assert list(table["x"]) == [1, 2, 4]
    assert table["y"].iloc[0] == "2"


def test_small_first_table_is_preferred_to_a_larger_sheet():
    book = openpyxl.load_workbook(
        BytesIO(create_workbook([["shop", "x"], *zip("abcde", range(5), strict=True)]))
    )
    other, buffer = book.create_sheet("Other"), BytesIO()
    for index in range(30):
        other.append([index, index**2])
    book.save(buffer)
    assert "sheet 'Sales'" in read_table_with_note(buffer.getvalue())[1]


def test_ods_with_a_huge_repeated_range_is_rejected():
    buffer = BytesIO()
    repeats = {b"<table:table-row": b"rows", b"<table:table-cell": b"columns"}
    with (
        zipfile.ZipFile(DIRECTORY / "harder/libreoffice.ods") as source,
        zipfile.ZipFile(buffer, "w") as archive,
    ):
        for name in source.namelist():
            content = source.read(name)
            for tag, axis in repeats.items():
                content = content.replace(tag, tag + b' table:number-%s-repeated="9000"' % axis, 1)
            archive.writestr(name, content)
    with pytest.raises(ValueError, match="exceeds the limit of 50,000,000 cells"):
        read_table_with_note(buffer.getvalue())

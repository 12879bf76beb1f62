import json
import zipfile
from datetime import datetime
from io import BytesIO
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import regression_utils as ru
from regression_course.tables.source import MAX_BYTES

SAMPLE_DIRECTORY = Path(__file__).parent / "files"
pytestmark = pytest.mark.filterwarnings("error")


def read_columns(content, **options):
    table = ru.read_table(content.encode() if isinstance(content, str) else content, **options)
    return {name: [None if pd.isna(cell) else cell for cell in table[name]] for name in table}


def create_workbook(**sheets):
    book, buffer = openpyxl.Workbook(), BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "path",
    sorted([*SAMPLE_DIRECTORY.glob("*.csv"), *SAMPLE_DIRECTORY.glob("*.xlsx")]),
    ids=lambda path: path.name,
)
def test_every_file_format_gives_the_same_table(path):
    expected = pd.DataFrame(json.loads((SAMPLE_DIRECTORY / "expected.json").read_text()))
    pd.testing.assert_frame_equal(ru.read_table(path), expected, check_exact=True)


def test_headerless_file_matches_loadtxt(reference):
    path = reference / "restaurants/ex1data1.txt"
    table = ru.read_table(path)
    assert list(table) == ["column1", "column2"]
    np.testing.assert_array_equal(table, np.loadtxt(path, delimiter=","))


DATA_ROWS = "1,2.5\n2,-3\n4,7\n"


@pytest.mark.parametrize(
    "content",
    [
        "x y\n1 2.5\n  2   -3\n4\t7\n",
        "# x y\n1 2,5\n2 -3\n4 7\n",
        "x|y\n1|2.5\n2|−3\n4|7",
        "x,y\r1,2.5\r2,3-\r4,+7\r",
        " x , y \n1 , 2.5 \n2 , (3) \n4 , 7\n",
        ",x,,y,\n,1,,2.5,\n,2,,-3,\n,4,,7,\n",
        "x,y\n1,2.5,\n2,-3,\n4,7,\n",
        "Sales, by year\nDraft, not final\nx;y\n1;2,5\n2;-3\n4;7\n",
        'A 5" title\n\nx,y\n' + DATA_ROWS,
        "Exported:,2024-01-01\nBy:,the shop\n\nx,y\n" + DATA_ROWS,
        "x,y\n\n" + DATA_ROWS + "\nPrepared in March, April, May\n* provisional\n",
        "x,y\n" + DATA_ROWS + "Source: survey\n",
        "x,y\n" + DATA_ROWS + "Total,6.5\n",
        "x,y\n" + DATA_ROWS + ",6.5\n",
        "x,y\n1,2.5\n2,-3\nSubtotal,-0.5\n# checked\n4,7\nSubtotal,7\nGrand total,6.5\n",
        "x,y\n1,250%\n2,-300%\n4,700 %\n",
        "x;y\n1;€ 2,50\n2;€ (3,00)\n4;7\n",
        pytest.param(
            create_workbook(
                a=[["Title"], [], [None, "x", "y"], [None, 1, 2.5], [None, "2", -3], [None, 4, 7]]
            ),
            id="xlsx",
        ),  # its bytes contain a timestamp
    ],
)
def test_layout_is_detected(content):
    assert read_columns(content) == {"x": [1, 2, 4], "y": [2.5, -3, 7]}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1'234.5", "12,34,567", "1 000"], [1234.5, 1234567, 1000]),
        (["12.500", "1.200.000"], [12500, 1200000]),
        (["12.500", "0.125"], [12.5, 0.125]),
        (["1,234E+03", "2"], [1234, 2]),
        (["0.00000000000000001234", "1"], [1.234e-17, 1]),
        (["1", "n/a", "NULL", "#N/A", " - ", "?", "", "2"], [1, *[None] * 6, 2]),
        (["01234", "90210"], ["01234", "90210"]),
        (["EU", "NA", "ZA"], ["EU", "NA", "ZA"]),
        (["None", "NA", "Some "], ["None", None, "Some"]),
        (["12.500"] * 300 + ["1.000,5"], [12500] * 300 + [1000.5]),
        (["1"] * 300 + ["2,5"], [1] * 300 + [2.5]),
    ]
    + [
        (dates, [datetime(2024, 4, 3), datetime(2024, 4, 25)])
        for dates in [
            ["2024-04-03", "2024-04-25"],
            ["2024/4/3", "2024-04-25T02:00:00+02:00"],
            ["03/04/2024", "25/04/2024 00:00"],
            ["4/3/24", "4/25/24"],
            ["3.4.2024", "25 April 2024"],
            ["3-Apr-24", "Apr 25, 2024"],
        ]
    ],
)
def test_cells_are_parsed(cells, expected):
    text = "k;v\n" + "".join(f"{index};{cell}\n" for index, cell in enumerate(cells))
    assert read_columns(text)["v"] == expected


@pytest.mark.parametrize(
    ("text", "message", "options", "expected_first"),
    [
        ("k;v\na;12.500\nb;8.200", "'v'.*decimal=", {"decimal": ","}, 12500),
        ("k,v\na,12.500\nb,8.200", "'v'.*decimal=", {"decimal": "."}, 12.5),
        ('k,v\na,"12,500"\nb,3', "'v'.*decimal=", {"decimal": "."}, 12500),
        ("a;b;v\n1.5;1,5;1.500\n2.5;2,5;2", "'v'.*decimal=", {"decimal": ".", "text": "b"}, 1.5),
        (
            "k,v\n1,03/04/2024\n2,05/04/2024",
            "'v'.*dayfirst=",
            {"dayfirst": True},
            datetime(2024, 4, 3),
        ),
        ("k,v\n1,2\n\n2,abc\n3,4\n", "'v': row 4 holds 'abc'", {"text": ["V"]}, "2"),
        ("v\n1,5\n2,5\n3,5\n", "sep=';'", {"sep": ";"}, 1.5),
    ],
)
def test_ambiguity_raises_unless_an_option_resolves_it(text, message, options, expected_first):
    with pytest.raises(ValueError, match=message):
        read_columns(text)
    assert read_columns(text, **options)["v"][0] == expected_first


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("x,y\n", "no rows"),
        ("x,y\n1,2\n2,1,234\n3,4\n4,5\n", "Row 3 has more cells"),
        ("x,y\n2,1,234\n1,2\n3,4\n4,5\n", "Row 2 has more cells"),
        ("x y z\n1 2 3\n2 4\n3 4 5\n4 5 6\n", "Row 3 has too few"),
        ("x,y\n1,$2\n2,€3\n", "mixes units"),
        ("x,y\n1,2%\n2,3\n", "mixes units"),
        ("x;y\n1;2.5\n2;3,5\n3;4.5\n", "row 3 holds '3,5'"),
        ("x,y\n1,25/04/2024\n2,04/26/2024\n3,27/04/2024", "row 3 holds"),
        ("x,y\n1,2\n2,3\n3,oops\n", "row 4 holds 'oops'"),
        ('x,y\n1,2\n2,3\n"3,4\n5,6', "stray quote"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "not a readable xlsx, xls or ods"),
        (bytes(range(256)), "neither a workbook nor text"),
        (b"PK\x03\x04broken", "not a readable xlsx"),
    ],
)
def test_invalid_file_raises(content, message):
    with pytest.raises(ValueError, match=message):
        read_columns(content)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (b"x,y\n1,2\n", {"decimal": ";"}, "decimal must be .* not ';'"),
        (b"x,y\n1,2\n", {"sep": ";;"}, "sep must be .* not ';;'"),
        (b"x,y\n1,2\n", {"header": 9}, "header must be .* from 1 to 2.* not 9"),
        (b"x,y\n1,2\n", {"sheet": "Sales"}, "no sheet 'Sales'. Omit sheet="),
        (b"x,y\n1,2\n", {"text": ["z"]}, "no column 'z'"),
        ([[1, 2]], {}, "path must be .* not list"),
        ((), {}, "upload has 0 files"),
    ],
)
def test_invalid_argument_is_named_in_the_error(source, options, message):
    with pytest.raises(ValueError, match=message):
        ru.read_table(source, **options)


def test_data_rows_resembling_totals_or_titles_are_kept():
    firms = "firm,sales\nShell,9\nTotal,7\nEni,4\nMean,3\nNew York Oil,\n"
    assert read_columns(firms + "BP,1\nAral,\n")["sales"] == [9, 7, 4, 3, None, 1, None]
    assert read_columns("1,\n2,3\n4,5\n", header=0)["column1"] == [1, 2, 4]
    assert read_columns("1,\n2,3\n4,5\n")["column1"] == [1, 2, 4]
    assert read_columns("land,2021,2022\na,1,2\nb,3,4\n")["2022"] == [2, 4]
    assert read_columns("land,code,2021,2022\na,A,1,2\nb,B,3,4\n")["2022"] == [2, 4]
    assert read_columns(",x\n0,5\n1,6\n2,9\n")["x"] == [5, 6, 9]


def test_byte_order_mark_before_a_number_is_ignored(tmp_path):
    (tmp_path / "headerless.csv").write_text("1,2.5\n3,4\n", "utf-8-sig")
    assert ru.read_table(tmp_path / "headerless.csv").to_numpy().tolist() == [[1, 2.5], [3, 4]]


def test_note_lists_assumptions_and_excluded_rows(capsys):
    read_columns("Title\nx;y\n1;1,5\n\n2;2\n3;3\nTotal;6,5\n")
    assert capsys.readouterr().out == (
        "Read 3 rows and 2 columns: semicolon-separated; decimal comma. "
        "Left out row 1 (a title); row 7 (a total); row 4 (empty).\n"
    )


def test_sheet_is_selected_from_bytes_and_uploads():
    day = datetime(2024, 4, 3)
    data = create_workbook(one=[["x", "y"], [1.125, day], ["n/a", day]], two=[["z"], [5], [6]])
    assert read_columns(data) == {"x": [1.125, None], "y": [day, day]}
    assert read_columns(({"content": memoryview(data)},), sheet="Two") == {"z": [5, 6]}
    with pytest.raises(ValueError, match="'one', 'two'"):
        read_columns(data, sheet="three")


def test_trailing_blank_cells_in_a_sheet_are_missing_values():
    data = create_workbook(log=[["x", "y", "note"], [1, 2, "wet"], [2, 4], [], [3], [4, 8, "dry"]])
    assert read_columns(data) == {
        "x": [1, 2, 3, 4],
        "y": [2, 4, None, 8],
        "note": ["wet", None, None, "dry"],
    }


def test_oversized_file_is_rejected(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ValueError, match="exceeds the limit of 250,000,000 bytes"):
        ru.read_table(path)


def test_oversized_uncompressed_workbook_is_rejected():
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("sheet.xml", bytes(MAX_BYTES + 1))
    with pytest.raises(ValueError, match="exceeds the limit of 250,000,000 uncompressed bytes"):
        ru.read_table(buffer.getvalue())


def test_sheet_with_too_many_cells_is_rejected(tmp_path):
    book = openpyxl.Workbook()
    book.active["XFD1000000"] = 1
    book.save(tmp_path / "sparse.xlsx")
    with pytest.raises(ValueError, match="exceeds the limit of 50,000,000 cells"):
        ru.read_table(tmp_path / "sparse.xlsx")


@pytest.mark.parametrize(
    ("last_line", "expected"),
    [("7.000,5; b ", 1500), ("7.25;b", 1.5), ("oops;b", "row 900002 holds")],
)
def test_last_row_of_a_long_file_affects_the_format(last_line, expected, tmp_path):
    """pandas reads a long file in chunks, and infers each chunk's types separately."""
    file = tmp_path / "long.csv"
    file.write_text("v;k\n" + "1.500;a\n" * 900_000 + last_line)
    if isinstance(expected, str):
        with pytest.raises(ValueError, match=expected):
            ru.read_table(file, decimal=".")
    else:
        table = ru.read_table(file)
        assert set(table["v"][:-1]) == {expected}
        assert set(table["k"]) == {"a", "b"}


def test_encoding_option_decodes_a_legacy_code_page():
    data = "town;x\nŁódź;1\nPlzeň;2\n".encode("cp1250")
    assert read_columns(data, encoding="cp1250")["town"] == ["Łódź", "Plzeň"]
    for encoding in "utf-8", "no-such-codec":
        with pytest.raises(ValueError, match=f"encoding='{encoding}' cannot decode"):
            ru.read_table(data, encoding=encoding)


def test_attrs_hold_the_base_name_and_the_units(tmp_path):
    data = "a;b;c;d\n€1;EUR 2;3%;4\n€2;3 €;4%;5\n".encode()
    units = {"a": "€", "b": "€", "c": "%"}
    path = tmp_path / "offers.csv"
    path.write_bytes(data)
    assert ru.read_table(data).attrs == {"units": units}
    with path.open("rb") as file:
        for source in path, str(path), file, ({"name": "offers.csv", "content": data},):
            assert ru.read_table(source).attrs == {"units": units, "source": "offers.csv"}


@pytest.mark.parametrize(
    "labels",
    [("1.2024", "2.2024"), ("2024.01", "2024.02"), ("31.12", "01.01"), ("00.15", "17.45")],
)
def test_months_and_times_do_not_decide_the_decimal_mark(labels):
    with pytest.raises(ValueError, match="'sales'.*decimal="):
        read_columns("when;sales\n{};1.200\n{};1.475\n".format(*labels))


def test_months_are_dates_beside_decimal_commas():
    assert read_columns("month;sales;price\n01.2024;1.200;2,5\n02.2024;980;3\n") == {
        "month": [datetime(2024, 1, 1), datetime(2024, 2, 1)],
        "sales": [1200, 980],
        "price": [2.5, 3],
    }


def test_missing_option_resolves_a_suspected_code():
    text = "x,y\n1,-999\n2,3\n3,4\n4,2\n5,1\n"
    with pytest.raises(ValueError, match='row 2 holds -999.*missing="-999"'):
        read_columns(text)
    assert read_columns(text, missing="-999")["y"] == [None, 3, 4, 2, 1]
    assert read_columns(text, missing="")["y"] == [-999, 3, 4, 2, 1]


def test_note_names_missing_markers_and_a_legacy_encoding(capsys):
    data = "land,x\nÅland,1\nNA,-\nPeru,3\n".encode("cp1252")
    assert read_columns(data)["land"] == ["Åland", None, "Peru"]
    note = capsys.readouterr().out
    for expected in "Windows-1252", "'NA' read as missing", "'-' read as missing":
        assert expected in note
    assert read_columns(data, text="land")["land"] == ["Åland", "NA", "Peru"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("k,v\nname,kg\na,2\nb,5\n", [2, 5]),
        ("k,v\n,-\na,２\nb,5\n", [2, 5]),
        ("k,v\na,2\nk,v\nb,5\n", [2, 5]),
        ("k,v\na,2\nb,5\n\nSource: census,2024\n", [2, 5]),
        ("k,v\na,2\nb,5\nNew York Oil,\nSource Water,\n", [2, 5, None, None]),
        ("k,v,note,extra\na,2%\nb,\nc,5%\n", [0.02, None, 0.05]),
    ],
)
def test_annotations_are_told_from_incomplete_rows(text, expected):
    assert read_columns(text)["v"] == expected


@pytest.mark.parametrize("footnote", ["* provisional", "Source: census"])
def test_table_with_an_empty_left_margin_is_read(footnote):
    rows = [[None, "Sales"], [], [None, "k", "v"], [None, "a", 2], [None, "b", 5], [None, footnote]]
    text = "\n".join(",".join(str(cell or "") for cell in row) for row in rows)
    for content in text, create_workbook(sales=rows):
        assert read_columns(content) == {"k": ["a", "b"], "v": [2, 5]}


def test_units_row_is_not_preferred_to_a_header_with_a_blank_name():
    assert read_columns(",mass,age\n(id),(kg),(years)\na,2,30\nb,5,41\n")["mass"] == [2, 5]


MONTH_STARTS = [20240101 + 100 * month for month in range(9)]


@pytest.mark.parametrize(
    ("name", "cells", "is_date"),
    [
        ("revenue", [20110312, 19870415, 20120101], False),
        ("student", list(range(20240101, 20240120)), False),
        ("student_id", MONTH_STARTS, False),
        ("shipped", MONTH_STARTS, True),
        ("Datum", [20240101, 20240102], True),
    ],
)
def test_eight_digit_numbers_are_dates_only_with_evidence(name, cells, is_date):
    expected = [datetime.strptime(str(cell), "%Y%m%d") for cell in cells] if is_date else cells
    assert read_columns("\n".join(map(str, [name, *cells])))[name] == expected


def test_price_of_999_is_a_missing_code_only_if_very_far_from_the_rest():
    assert read_columns("price\n129\n149\n999\n99\n179\n")["price"] == [129, 149, 999, 99, 179]
    for text in "age\n129\n149\n999\n99\n179\n", "price\n12\n14\n999\n9\n17\n":
        with pytest.raises(ValueError, match="row 4 holds 999"):
            read_columns(text)

"""Scan the XML of an xlsx or ods sheet for what python-calamine does not report."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from xml.etree.ElementTree import fromstring, iterparse
from zipfile import ZipFile

from .cells import find_unit
from .source import check_size_limit

MAX_SHEET_CELLS = 50_000_000
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


@dataclass
class SheetMarkup:
    """Rows are numbered from 1, and columns from 0."""

    hidden_rows: list[range] = field(default_factory=list)
    merged_cells: list[tuple[range, int]] = field(default_factory=list)  # rows and column
    uncalculated_rows: dict[int, int] = field(default_factory=dict)  # the last in each column
    units: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    column_count: int = 0

    def check_extent(self, row: int, column: int) -> None:
        """Limit the rectangle that python-calamine will allocate to hold this cell."""
        self.column_count = max(self.column_count, column + 1)
        check_size_limit(row * self.column_count, MAX_SHEET_CELLS, "cells")


def scan_xlsx_sheet(archive: ZipFile, name: str) -> SheetMarkup:
    book = fromstring(archive.read("xl/workbook.xml"))
    sheet = next(sheet for sheet in book.iterfind(".//{*}sheet") if sheet.get("name") == name)
    key = next(value for attribute, value in sheet.items() if attribute.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    # A library that cannot calculate stores no value, or stores 0 and requests a recalculation.
    is_stale = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    placeholders = ("", "0") if is_stale else ("",)
    style_units = _read_xlsx_units(archive)

    markup, row = SheetMarkup(), 0
    for _, element in iterparse(archive.open(target[1:] if target[0] == "/" else f"xl/{target}")):
        if not element.tag.endswith("}row"):
            continue
        namespace, row, column = element.tag[:-3], int(element.get("r", row + 1)), -1
        if element.get("hidden") in ("1", "true"):
            markup.hidden_rows.append(range(row, row + 1))
        for cell in element:
            column = _parse_column_index(cell.attrib["r"]) if "r" in cell.attrib else column + 1
            if len(cell):
                markup.check_extent(row, column)
                if unit := style_units.get(cell.get("s", "0")):
                    markup.units[column][row] = unit
                is_formula = cell[0].tag == f"{namespace}f" and cell.get("t") != "str"
                if is_formula and cell.findtext(f"{namespace}v", "") in placeholders:
                    markup.uncalculated_rows[column] = row
        element.clear()
    return markup


def _parse_column_index(address: str) -> int:
    """Return 0 for A1, and 27 for AB1."""
    letters = address.rstrip("0123456789")[::-1]
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters)) - 1


def _read_xlsx_units(archive: ZipFile) -> dict[str, str]:
    """Map each style's index to the unit in its number format."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = fromstring(archive.read("xl/styles.xml"))
    codes: dict[str | None, str] = {"9": "0%", "10": "0.00%"}  # built in
    for element in styles.iterfind("{*}numFmts/*"):  # [$€-407] is a symbol and a locale
        codes[element.get("numFmtId")] = re.sub(r"\[\$|_.", "", element.get("formatCode", ""))
    return {
        str(index): find_unit(codes.get(style.get("numFmtId"), ""))
        for index, style in enumerate(styles.iterfind("{*}cellXfs/*"))
    }


def scan_ods_sheets(archive: ZipFile) -> dict[str, SheetMarkup]:
    sheets, markup, row = {}, SheetMarkup(), 1
    for _, element in iterparse(archive.open("content.xml")):
        if element.tag == f"{TABLE}table":
            sheets[element.attrib[f"{TABLE}name"]], markup, row = markup, SheetMarkup(), 1
        if element.tag != f"{TABLE}table-row":
            continue
        rows, column = range(row, row + int(element.get(f"{TABLE}number-rows-repeated", 1))), 0
        if element.get(f"{TABLE}visibility", "visible") != "visible":
            markup.hidden_rows.append(rows)
        for cell in element:
            columns = range(column, column + int(cell.get(f"{TABLE}number-columns-repeated", 1)))
            if value_type := cell.get(f"{OFFICE}value-type"):
                markup.check_extent(rows[-1], columns[-1])
                if value_type != "string" and (unit := find_unit("".join(cell.itertext()))):
                    for index in columns:
                        markup.units[index] |= dict.fromkeys(rows, unit)
            elif cell.get(f"{TABLE}formula") and not len(cell):
                markup.uncalculated_rows[column] = row
            if span := cell.get(f"{TABLE}number-rows-spanned"):
                markup.merged_cells.append((range(row, row + int(span)), column))
            column = columns.stop
        row = rows.stop
        element.clear()
    return sheets

"""Write shops.xlsx, shops.xls and shops.ods beside this file. Requires LibreOffice."""

import subprocess
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl


def create_workbook():
    book = openpyxl.Workbook()
    book.active.title, book.active.sheet_state = "Old", "hidden"
    for index in range(20):
        book.active.append([index, index**2])
    book.create_sheet("Cover").append(["Year", 2025])
    book.active = sheet = book.create_sheet("Data")
    sheet.append(["region", "day", "rate", "price", "double"])
    sheet.append([None, None, "(share)", "EUR", "EUR"])
    for row, price in enumerate([12.5, 40, 7.25, 31, 18, 26.5], start=3):
        region = {3: "East", 6: "West"}.get(row)
        sheet.append([region, date(2024, 1, row), row / 10, price, f"=2*D{row}"])
        sheet.cell(row, 3).number_format = "0%"
        sheet.cell(row, 4).number_format = "#,##0.00 [$€-407]"
    sheet.append(["Total", None, None, "=SUM(D3:D8)", "=SUM(E3:E8)"])
    sheet.merge_cells("A3:A5")
    sheet.merge_cells("A6:A8")
    sheet.row_dimensions[4].hidden = True
    return book


if __name__ == "__main__":
    with TemporaryDirectory() as directory:
        source = Path(directory, "shops.xlsx")
        create_workbook().save(source)
        command = ["soffice", f"-env:UserInstallation=file://{directory}/profile", "--headless"]
        for suffix in "xlsx", "xls", "ods":
            options = ["--convert-to", suffix, "--outdir", str(Path(__file__).parent)]
            subprocess.run([*command, *options, str(source)], check=True)

"""Files in the forms that people, spreadsheets and R produce. See files/README.md."""

import json
from pathlib import Path

import pandas as pd
import pytest

from regression_course.tables.reader import read_table_with_note

DIRECTORY = Path(__file__).parent / "files/harder"
EXPECTED = json.loads((DIRECTORY / "expected.json").read_text())
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(("name", "expected"), EXPECTED.items(), ids=EXPECTED)
def test_file_is_read_or_refused_as_expected(name, expected):
    if "refused" in expected:
        with pytest.raises(ValueError, match=expected["refused"]):
            read_table_with_note(DIRECTORY / name)
        return
    table, note = read_table_with_note(DIRECTORY / name)
    assert expected.get("says", "") in note
    for column, values in expected["columns"].items():
        if table[column].dtype.kind == "M":
            values = list(pd.to_datetime(values))
        assert [None if pd.isna(cell) else cell for cell in table[column]] == values

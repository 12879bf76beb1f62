"""`Report.save`, and the source file's name."""

import pytest

import regression_utils as ru

CSV = "größe,sales\n1,3.1\n2,4.9\n3,7.0\n4,9.1\n5,10.9\n"


@pytest.fixture
def result(tmp_path):
    (tmp_path / "shops.csv").write_text(CSV, encoding="utf-8")
    return ru.report(ru.read_table(tmp_path / "shops.csv"), "sales", "größe")


def test_save_writes_utf8_and_replaces_an_earlier_report(result, tmp_path):
    path = tmp_path / "report.html"
    result.save(path)
    assert "sales against größe" in path.read_bytes().decode()
    ru.report(ru.load_restaurants(), "profit", "population").save(str(path))
    assert "profit against population" in path.read_bytes().decode()


@pytest.mark.parametrize("name", ["shops.csv", "notes.html", "missing/report.html"])
def test_save_refuses_other_files(result, tmp_path, name):
    (tmp_path / "notes.html").write_text("my notes")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ValueError, match=name.split("/")[0]):
        result.save(tmp_path / name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_save_keeps_an_edited_report(result, tmp_path):
    path = tmp_path / "report.html"
    result.save(path)
    path.write_bytes(edited := path.read_bytes() + b"<p>My conclusion")
    with pytest.raises(ValueError, match="modified"):
        result.save(path)
    assert path.read_bytes() == edited


def test_page_names_the_source_without_its_directory(result, tmp_path):
    html = result.html()
    assert "shops.csv" in html
    assert tmp_path.name not in html


@pytest.mark.parametrize("source", ["/home/private/shops.csv", r"C:\private\shops.csv"])
def test_directory_is_removed_from_a_source_set_by_hand(source):
    table = ru.load_restaurants()
    table.attrs["source"] = source
    assert ru.report(table, "profit", "population").source == "shops.csv"

"""Totals and other statistics are left out only when the numbers prove them."""

import numpy as np
import pandas as pd
import pytest

from regression_course.tables.reader import read_table_with_note

pytestmark = pytest.mark.filterwarnings("error")


def create_rows(row_count, seed=0, low=10, high=900, column_count=2):
    values = np.random.default_rng(seed).integers(low, high, (row_count, column_count))
    return pd.DataFrame(values, index=[f"shop {index}" for index in range(row_count)])


def summarise(rows, label, statistic="sum"):
    return rows.agg([statistic]).round(2).set_axis([label])


def read_parts(*parts):
    table = pd.concat(parts).add_prefix("x").rename_axis("name")
    return read_table_with_note(table.to_csv().encode())


def assert_reads_as(rows, *parts):
    np.testing.assert_array_equal(read_parts(*parts)[0].drop(columns="name"), rows)


@pytest.mark.parametrize(
    ("label", "statistic"),
    [
        ("Company total", "sum"),
        ("Zwischensumme", "sum"),
        ("Итого", "sum"),
        ("合計", "sum"),
        ("Jumla", "sum"),  # not in the reader's vocabulary
        ("", "sum"),
        ("Moyenne", "mean"),
        ("Wastani", "mean"),
        ("Mediana", "median"),
        ("Min", "min"),
        ("Maximum", "max"),
        ("Std. dev.", "std"),
        ("N", "count"),
    ],
)
def test_statistic_above_or_below_the_data_is_left_out(label, statistic):
    rows = create_rows(12)
    summary = summarise(rows, label, statistic)
    assert_reads_as(rows, rows, summary)
    assert_reads_as(rows, summary, rows)


@pytest.mark.parametrize("is_above", [False, True])
@pytest.mark.parametrize(
    ("label", "statistic"), [("Subtotal", "sum"), ("Jumla", "sum"), ("Mean", "mean")]
)
def test_nested_subtotals_are_left_out(label, statistic, is_above):
    def add_subtotals(rows):
        half = len(rows) // 2
        parts = [rows] if half < 3 else add_subtotals(rows[:half]) + add_subtotals(rows[half:])
        summary = summarise(rows, label, statistic)
        return [summary, *parts] if is_above else [*parts, summary]

    rows = create_rows(37)
    assert_reads_as(rows, *add_subtotals(rows))


@pytest.mark.parametrize("block_size", [5, 4000])
def test_subtotal_in_the_middle_of_a_long_file_is_left_out(block_size):
    rows = create_rows(25_000)
    subtotal = summarise(rows[12_000 - block_size : 12_000], "West total")
    assert_reads_as(rows, rows[:12_000], subtotal, rows[12_000:])


def test_rounded_total_and_a_stack_of_statistics_are_left_out():
    exact = create_rows(9) / 7
    rows = exact.round()
    stack = [summarise(rows, name, name) for name in ("min", "max", "count", "median")]
    assert_reads_as(rows, rows, summarise(exact, "Total").round(), *stack)


def test_appended_describe_output_is_left_out():
    rows = create_rows(21)
    assert_reads_as(rows, rows, rows.describe().round(3))


def test_subtotals_above_and_a_total_below_are_left_out():
    rows = create_rows(12)
    blocks = [rows[start : start + 4] for start in (0, 4, 8)]
    parts = [part for block in blocks for part in (summarise(block, "Zone"), block)]
    assert_reads_as(rows, *parts, summarise(rows, "Total"))


def test_data_row_below_a_subtotal_is_not_taken_for_another_statistic():
    rows = pd.DataFrame([164, 78, 174, 131, 132, 82, 82, 145, 105, 13, 46, 103]).rename(str)
    rows.index = "shop " + rows.index
    blocks = rows[:6], rows[6:10], rows[10:]
    parts = [part for block in blocks for part in (block, summarise(block, "Jumla"))]
    table, _ = read_parts(*parts, summarise(rows, "Jumla"))
    assert set(rows.index) <= set(table["name"])


def test_total_that_includes_another_total_is_left_out():
    rows = create_rows(9)
    assert_reads_as(rows, rows, summarise(rows, "Jumla"), 2 * summarise(rows, "Total"))


def test_label_alone_keeps_the_row_and_is_mentioned():
    rows = create_rows(8).rename(index={"shop 7": "Total"})
    table, note = read_parts(rows)
    assert len(table) == 8
    assert "row 9 kept, as the numbers prove no summary" in note


@pytest.mark.parametrize("labels", [["Average", "Good", "Poor"], ["Fertility rate, total"]])
def test_label_of_ordinary_rows_is_a_category(labels):
    rows = create_rows(300).set_axis(labels * (300 // len(labels)))
    rows[2] = np.arange(300) // 20 + 1000  # equal to the mean of the rows just above
    assert_reads_as(rows, rows, summarise(rows, "Sum"))


def test_company_named_total_counts_towards_the_real_total():
    rows = create_rows(8).rename(index={"shop 3": "Total"})
    assert_reads_as(rows, rows, summarise(rows, "Total"))


@pytest.mark.parametrize(
    "series", [2 ** np.arange(14), np.arange(12), [1, 4, 5, 7, 2, 9], [3, 8, 5] + [6] * 40]
)
def test_regular_series_in_proportional_columns_are_kept(series):
    rows = pd.DataFrame(np.outer(series, [1, 7.3137, 2.5119]).round(4)).rename("s{}".format)
    assert_reads_as(rows, rows)


@pytest.mark.parametrize(("label", "max_drop_count"), [("shop", 0), ("Total", 2)])
def test_small_integers_are_rarely_dropped_by_chance(label, max_drop_count):
    drop_count = 0
    for seed in range(60):
        rows = create_rows(4 + seed % 9, seed, low=0, high=10, column_count=1 + seed % 3)
        table, _ = read_parts(rows.rename(index={f"shop {seed % len(rows)}": label}))
        drop_count += len(table) < len(rows)
    assert drop_count <= max_drop_count

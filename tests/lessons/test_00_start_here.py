"""Lesson 00: its explorer, its claims and its table of contents."""

import re

import numpy as np
import pytest

import regression_utils as ru
from regression_course.explorers.controls import list_positions
from regression_course.lessons import find_lessons, find_notebooks, read_notebook
from tests.lessons.links import get_prose

x, y = ru.load_restaurants().to_numpy().T
LINE = np.polynomial.Polynomial.fit(x, y, 1)
LESSONS = {path.name: path for path in find_lessons()}
PROSE = get_prose(read_notebook(LESSONS["00_start_here.ipynb"]))
LESSON_LINK = r"\]\((\d\d_\w+\.ipynb)"


def test_the_explorer_matches_numpy_at_every_position():
    explorer = ru.explore.city_profit()
    control = explorer.controls["people"]
    _, rings, _, _, marker = explorer.figure.axes[0].lines
    for people in list_positions(control):
        control.value = people
        size = people / 10_000
        neighbours = [each for each in x if size - 1 <= each <= size + 1]
        dollars = re.search(r"\$([\d,]+)", explorer.summary)[1].replace(",", "")
        assert x.min() <= size <= x.max()
        assert int(dollars) == pytest.approx(10_000 * LINE(size), abs=50)
        assert f"predicts {LINE(size):.2f}:" in explorer.summary
        assert f": {len(neighbours)} of 97" in explorer.summary
        assert marker.get_xydata()[0] == pytest.approx([size, LINE(size)])
        assert list(rings.get_xdata()) == neighbours


def test_doubling_the_population_more_than_doubles_the_predicted_profit(lesson):
    assert list(np.round(10_000 * lesson.model.predict([10, 20]), -2)) == [80_300, 199_600]


def test_few_cities_have_a_large_population():
    assert np.sum(np.abs(x - 5) <= 1) >= 24
    assert {np.sum(np.abs(x - size) <= 1) for size in (20, 21, 22)} <= {1, 2}


def test_residuals_have_both_signs_and_a_scale_of_tens_of_thousands(lesson):
    residuals = y - lesson.model.predict(x)
    assert 0.4 < np.mean(residuals > 0) < 0.6
    assert 2 < np.std(residuals) < 4


def test_the_contents_table_links_to_every_lesson_and_its_problem_set():
    rows = re.findall(r"^\| \[\d+\. .*?\]\((.*?)\)(.*)", PROSE, re.MULTILINE)
    assert [name for name, _ in rows] == list(LESSONS)
    columns = {name[:2]: text for name, text in rows}
    for path in find_notebooks(["problems"]):
        assert f"(problems/{path.name})" in columns[path.name[:2]]


def parse_minutes(text):
    """Return the sum of the durations in a notebook's opening cell."""
    text = " ".join(text.split()).replace("an hour", "60 minutes")
    text = text.replace("ten minutes", "10 minutes")
    text = re.sub(r"two sittings,? of about (\d+) minutes(?! and \d)", r"\1 and \1 minutes", text)
    times = re.findall(r"(\d+)(?= (?:and \d+ )?minutes| more)", text)
    assert times, f"no duration in {text!r}"
    return sum(map(int, times))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Allow about an hour, and 25 more for the exercises.", 85),
        ("Allow two sittings of about 45 minutes, and 25 minutes more.", 115),
        ("Allow two sittings, of about 45 and 30 minutes, and 30 minutes more.", 105),
        ("Time: two sittings, of about 45 minutes and 60 minutes.", 105),
    ],
)
def test_each_wording_of_a_duration_is_parsed(text, expected):
    assert parse_minutes(text) == expected


def read_introduction(name):
    return read_notebook(LESSONS[name]).cells[0].source


def parse_routes():
    """Return each route's hours and lessons. The whole course lists none, and takes them all."""
    routes = re.findall(r"\*\*, about (\d+) hours\.(.*)", PROSE)
    assert len(routes) == 3
    start, *others = LESSONS
    return [
        (int(hours), [start, *(re.findall(LESSON_LINK, text) or others)]) for hours, text in routes
    ]


def test_each_routes_duration_is_the_sum_of_its_lessons():
    minutes = {name: parse_minutes(read_introduction(name)) for name in LESSONS}
    for hours, names in parse_routes():
        assert hours == pytest.approx(sum(minutes[name] for name in names) / 60, abs=0.5)


def test_each_route_reaches_a_lesson_after_its_prerequisites():
    prerequisites = {
        name: set(re.findall(LESSON_LINK, read_introduction(name))) for name in LESSONS
    }
    for _, names in parse_routes():
        for index, name in enumerate(names):
            assert prerequisites[name] <= set(names[:index]), name

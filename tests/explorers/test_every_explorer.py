"""Invariants of every explorer. Their numbers are tested with their lessons."""

import pickle
import re
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pytest

import regression_utils as ru
from regression_course.explorers.controls import list_positions, list_synced_values
from regression_course.explorers.explorer import SUMMARY_LENGTH
from regression_course.explorers.svg import UNITS_PER_POINT
from tests.support.figure_text import BAD_NUMBER, assert_text_is_readable

pytestmark = pytest.mark.filterwarnings("error")
PHONE_PANE_PIXELS = 312  # an output's width in JupyterLab, in a window of 390 px


@pytest.fixture(scope="module", params=ru.explore.__all__)
def explorer(request):
    """An explorer that must end as it began, and leave pyplot's global state alone."""
    settings, open_figures = dict(plt.rcParams), plt.get_fignums()
    explorer = getattr(ru.explore, request.param)()
    initial = explorer.frame(), explorer.summary
    yield explorer
    assert (explorer.frame(), explorer.summary) == initial
    assert plt.get_fignums() == open_figures
    assert dict(plt.rcParams) == settings


@pytest.fixture
def defaults(explorer):
    """Each control's default value, which is restored after the test."""
    values = {control: control.value for control in explorer.controls.values()}
    yield values
    for control, value in values.items():
        control.value = value


def sample_indices(explorer, count):
    """Return `count` random lists of one index per control, biased towards the ends."""
    generator = np.random.default_rng(0)
    sizes = [len(list_positions(control)) for control in explorer.controls.values()]
    return [
        [generator.choice([0, -1, *generator.integers(size, size=3)]) for size in sizes]
        for _ in range(count)
    ]


def test_every_control_changes_the_picture(explorer, defaults):
    for control, default in defaults.items():
        assert control.description
        assert default in list_positions(control)
        pictures = set()
        positions = list_positions(control)
        for control.value in positions[0], positions[-1]:
            pictures.add(explorer.frame())
        assert len(pictures) == 2
        control.value = default


def test_a_prefetched_frame_equals_the_frame_after_moving_there(explorer, defaults):
    samples = sample_indices(explorer, 20)
    states = [
        [list_synced_values(control)[i] for control, i in zip(defaults, indices, strict=True)]
        for indices in samples
    ]
    before = explorer.frame(), explorer.summary
    prefetched = list(explorer.render_frames(states))
    assert (explorer.frame(), explorer.summary) == before

    # In the opposite order, which exposes an update that depends on the previous one.
    for indices, frame in reversed(list(zip(samples, prefetched, strict=True))):
        for control, index in zip(defaults, indices, strict=True):
            control.value = list_positions(control)[index]
        assert frame["summary"] == explorer.summary
        assert frame["layers"] == explorer._renderer.render_layers()
        assert explorer.frame().startswith(b"\xff\xd8")
        assert re.search(r"\d", explorer.summary)
        assert not re.search(r"\b(nan|inf)\b|\de[-+]\d", explorer.summary)
        assert len(explorer.summary) <= SUMMARY_LENGTH


def test_every_artist_that_changes_is_animated(explorer, defaults):
    """A frame over the cached background must equal a full redraw."""
    for control in defaults:
        positions = list_positions(control)
        control.value = positions[0] if control.value == positions[-1] else positions[-1]
    cached = explorer.frame()
    explorer._renderer._backgrounds.clear()
    assert explorer.frame() == cached
    assert pickle.dumps(explorer.figure)  # the benchmark copies it for `interact`


def test_labels_are_at_least_11_pixels_on_a_phone(explorer):
    config = explorer.build_config()
    width = max(panel["viewBox"][2] for panel in config["panels"]) / UNITS_PER_POINT
    assert config["minFontSize"] * PHONE_PANE_PIXELS / width >= 11


def is_cut_off(line):
    """Return whether a marker, or a vertex of a curve, is beyond the limits of its axes."""
    (x, y), view = line.get_xydata().T, line.axes.viewLim
    if line.get_transform() != line.axes.transData or len(x) == 2 and line.get_marker() == "None":
        return False  # a straight line is expected to cross the edge
    return bool(((x < view.xmin) | (x > view.xmax) | (y < view.ymin) | (y > view.ymax)).any())


def test_text_is_readable_at_the_default_and_extreme_positions(explorer, defaults):
    explorer.frame()
    assert_text_is_readable(explorer.figure)
    for index in 0, -1:
        for control in explorer.controls.values():
            control.value = list_positions(control)[index]
        explorer.frame()
        assert_text_is_readable(explorer.figure)


def test_summary_at_every_position(explorer):
    lines = [line for axes in explorer.figure.axes for line in axes.lines if line.get_animated()]
    if "contour map" in explorer.alt and explorer.drag and not explorer.drag.relative:
        lines.remove(explorer.drag.axes.lines[1])  # a contour, cropped like all the others
    for values in product(*map(list_positions, explorer.controls.values())):
        summary = explorer._update(*values)
        assert not BAD_NUMBER.search(summary), summary
        assert len(summary) <= 330, summary
        if any(map(is_cut_off, lines)):
            assert "utside the axes" in summary, (values, summary)
        else:
            assert "Partly outside" not in summary, (values, summary)
    explorer._apply_controls()  # restores the figure


def test_slider_labels_have_no_e_notation(explorer):
    for control in explorer.controls.values():
        labels = [label for label, _ in getattr(control, "options", [])]
        assert len(set(labels)) == len(labels)
        assert not any(map(BAD_NUMBER.search, labels))

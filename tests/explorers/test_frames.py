"""The mechanism that explorers share: errors, invalidation, SVG and recordings."""

import re
import xml.etree.ElementTree as ElementTree

import nbformat
import numpy as np
import pytest
from nbconvert import LatexExporter

from regression_course.explorers import explorer as explorer_module
from regression_course.explorers.controls import create_dropdown, create_slider
from regression_course.explorers.explorer import DragTarget, Explorer, create_figure
from regression_course.explorers.svg import SvgRenderer
from regression_course.publishing.recording import record_explorer

pytestmark = pytest.mark.filterwarnings("error")


def create_reciprocal(high=4, **options):
    figure, axes = create_figure()
    (line,) = axes.plot([0, 1], [0, 1], animated=True)

    def update(k):
        line.set_ydata([0, k / 10])
        return f"<i>{1 / k}</i>"

    controls = {"k": create_slider("k", 0, high, 1)}
    return Explorer(figure, controls, update, 'A "line".', **options), line


@pytest.fixture
def outputs(monkeypatch):
    """The MIME bundles that explorers display."""
    bundles = []
    monkeypatch.setattr(explorer_module, "display", lambda bundle, raw: bundles.append(bundle))
    return bundles


def test_an_error_becomes_the_summary_and_is_raised():
    explorer, _ = create_reciprocal()
    with pytest.raises(ZeroDivisionError):
        explorer.controls["k"].value = 0
    assert "ZeroDivisionError" in explorer.summary
    assert explorer.build_config()["frame"]["failed"]
    explorer.controls["k"].value = 2
    assert explorer.summary == "<i>0.5</i>"


def test_an_error_at_a_prefetched_position_leaves_the_explorer_unchanged():
    explorer, line = create_reciprocal()
    succeeded, failed = explorer.render_frames([[4], [0]])
    assert (succeeded["summary"], failed["layers"]) == ("<i>0.25</i>", None)
    assert "ZeroDivisionError" in failed["summary"]
    assert (explorer.summary, line.get_ydata()[1]) == ("<i>1.0</i>", 0.1)


def test_new_options_or_data_invalidate_the_browsers_cache(outputs):
    data, dropdown = {"a": 1, "b": 2, "c": 3}, create_dropdown("Key", "ab", "a")
    explorer = Explorer(create_figure()[0], {"key": dropdown}, lambda key: f"{data[key]}", "Empty.")
    explorer._ipython_display_()
    configs = [explorer._view.config]
    dropdown.options = [(key, key) for key in "cba"]
    configs.append(explorer._view.config)
    with explorer.replace_data():
        data["c"] = 30
    configs.append(explorer._view.config)
    assert [config["frame"]["summary"] for config in configs] == ["1", "3", "30"]
    assert [len(config["controls"][0]["values"]) for config in configs] == [2, 3, 3]
    assert len({config["revision"] for config in configs}) == 3

    with pytest.raises(KeyError), explorer.replace_data():
        data.clear()
    assert "KeyError" in explorer._view.config["frame"]["summary"]


def test_the_static_image_has_alt_text_and_exports_to_latex(outputs):
    create_reciprocal()[0]._ipython_display_()
    assert 'alt="A &quot;line&quot;."' in outputs[1]["text/html"]
    assert "&lt;i&gt;1.0" in outputs[1]["text/html"]
    cell = nbformat.v4.new_code_cell(
        outputs=[nbformat.v4.new_output("display_data", bundle) for bundle in outputs]
    )
    latex, resources = LatexExporter().from_notebook_node(nbformat.v4.new_notebook(cells=[cell]))
    ((name, png),) = resources["outputs"].items()
    assert name in latex
    assert png.startswith(b"\x89PNG")


def test_drag_and_play_must_name_controls():
    with pytest.raises(ValueError, match=r"\['k'\], got 'steps'"):
        create_reciprocal(play="steps")
    with pytest.raises(ValueError, match=r"\['k'\], got 'y'"):
        create_reciprocal(drag=DragTarget(create_figure()[1], "k", "y"))


def test_a_recording_refuses_a_failing_frame_and_too_many_frames():
    with pytest.raises(ValueError, match=r"\(0,\).*ZeroDivisionError"):
        record_explorer(create_reciprocal()[0])
    with pytest.raises(ValueError, match="10,001 combinations"):
        record_explorer(create_reciprocal(high=10_000)[0])


def test_svg_keeps_text_as_text_and_omits_nonfinite_points():
    figure, axes = create_figure()
    name = '</text><script>"a" & $b$'
    text = axes.text(0, 0, name, parse_math=False)
    (line,) = axes.plot([0.1, 0.2, 0.3, 0.4, 0.5], [0.1, np.nan, 0.3, np.inf, 1e300], "o-")
    axes.set(xlim=(0, 1), ylim=(0, 1))
    renderer = SvgRenderer(figure)
    assert ElementTree.fromstring(renderer.render_artist(text)).text == name
    markers = ElementTree.fromstring(renderer.render_artist(line)).find("g/path").get("d")
    expected = axes.transData.transform([(0.1, 0.1), (0.3, 0.3)]) * (720, -720) / figure.dpi
    np.testing.assert_allclose(
        np.array(re.findall(r"M(\d+) (-\d+)", markers), int), expected, atol=0.5
    )


def test_a_cached_background_restores_the_position_of_axes_with_a_fixed_aspect():
    figure, axes = create_figure()
    (line,) = axes.plot([0, 1], [0, 1], animated=True)
    axes.set(aspect="equal", ylim=(0, 1))
    controls = {"width": create_slider("Width", 1, 3, 1)}
    explorer = Explorer(figure, controls, lambda width: str(axes.set_xlim(0, width)), "A line.")
    first, _, again = explorer.render_frames([[1], [3], [1]])
    assert again == first

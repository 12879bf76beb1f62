"""The README's animation."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageSequence

import regression_utils as ru
from regression_course.commands import build
from regression_course.explorers.controls import list_positions
from regression_course.publishing.animation import SLIDER_HEIGHT


def test_a_full_build_animates_each_degree_in_order(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "OUTPUT_DIRECTORY", tmp_path)
    monkeypatch.setattr(build, "find_notebooks", lambda prefixes: [])
    build.build_lessons([], timeout=1)
    with Image.open(tmp_path / "degree_explorer.gif") as gif:
        frames = [
            np.array(frame.convert("L"), int)[SLIDER_HEIGHT:]
            for frame in ImageSequence.Iterator(gif)
        ]
    explorer = ru.explore.degree()
    degrees = list_positions(explorer.controls["degree"])
    assert len(frames) == len(degrees)
    for index in 0, 2, len(degrees) - 1:
        explorer.controls["degree"].value = degrees[index]
        expected = np.array(Image.open(BytesIO(explorer.frame())).convert("L"), int)
        assert np.argmin([np.square(frame - expected).sum() for frame in frames]) == index

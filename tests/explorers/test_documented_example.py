"""The explorer that docs/contributing.md gives as a template."""

import re
from pathlib import Path

from tests.support.figure_text import assert_text_is_readable

GUIDE = (Path(__file__).parents[2] / "docs" / "contributing.md").read_text("utf-8")


def test_the_example_responds_to_its_slider_and_has_readable_text():
    namespace = {}
    exec(re.search(r"## Add an explorer\n.*?```python\n(.*?)```", GUIDE, re.DOTALL)[1], namespace)
    explorer = namespace["tilt"]()
    explorer.controls["slope"].value = -3
    assert "-3" in explorer.summary
    explorer.frame()  # rendering lays out the figure
    assert_text_is_readable(explorer.figure)

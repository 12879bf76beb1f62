"""Record an explorer at every combination of its controls, for a page that has no kernel."""

import gzip
import json
from base64 import b64encode
from itertools import product
from math import prod
from typing import Any

from IPython import get_ipython
from IPython.display import display
from ipywidgets import Checkbox, Dropdown, Widget
from jinja2 import Template

from ..explorers.controls import get_synced_trait, list_positions
from ..explorers.explorer import Explorer
from . import ASSETS

MAX_FRAMES = 10_000
TEMPLATE = Template((ASSETS / "recording.html").read_text("utf-8"), autoescape=True)


def enable_recording() -> None:
    """Make this kernel display each explorer as a recording."""

    def display_recording(explorer: Explorer) -> None:
        display({"text/html": record_explorer(explorer), "text/plain": explorer.summary}, raw=True)

    get_ipython().display_formatter.ipython_display_formatter.for_type(Explorer, display_recording)


def record_explorer(explorer: Explorer) -> str:
    """Return the HTML that `mountRecording` in view.js turns into a working explorer."""
    config = explorer.build_config()
    values = [control["values"] for control in config["controls"]]
    if (frame_count := prod(map(len, values))) > MAX_FRAMES:
        raise ValueError(
            f"The controls {list(explorer.controls)} have {frame_count:,} combinations; "
            f"at most {MAX_FRAMES:,} can be recorded. Give them fewer positions."
        )
    # Each distinct layer or summary is stored once, and a frame is a list of their indices.
    fragments: dict[str | None, int] = {}
    frames, summary_length = [], 0
    for frame in explorer.render_frames(product(*values)):
        if frame["layers"] is None:
            raise ValueError(f"{list(explorer.controls)} = {frame['state']}: {frame['summary']}")
        parts = frame["summary"], *frame["layers"]
        frames.append([fragments.setdefault(part, len(fragments)) for part in parts])
        summary_length = max(summary_length, len(frame["summary"]))
    recording = json.dumps({"frames": frames, "fragments": list(fragments)}, separators=(",", ":"))
    config |= {
        "controls": list(map(_describe_control, explorer.controls.values(), values, strict=True)),
        "summaryLength": summary_length,
        "recording": b64encode(gzip.compress(recording.encode(), 6, mtime=0)).decode(),
    }
    return TEMPLATE.render(config=config, buttons=[each.description for each in explorer.buttons])


def _describe_control(control: Widget, values: list[Any]) -> dict[str, Any]:
    current = getattr(control, get_synced_trait(control))
    if isinstance(control, Checkbox):
        kind, labels = "checkbox", []
    elif hasattr(control, "options"):
        kind = "select" if isinstance(control, Dropdown) else "range"
        labels = [label for label, _ in control.options]
    else:
        kind = "range"
        labels = [f"{value:z{control.readout_format}}" for value in list_positions(control)]
    return {
        "kind": kind,
        "description": control.description,
        "values": values,
        "labels": labels,
        "index": min(range(len(values)), key=lambda index: abs(values[index] - current)),
    }

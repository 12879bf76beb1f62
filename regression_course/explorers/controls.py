"""An explorer's controls: ipywidgets with a finite list of positions."""

import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..figures.formatting import format_number

# The value of the trait that a control synchronizes with the browser: an option's index, a
# slider's number or a checkbox's boolean.
type SyncedValue = float | bool


def create_slider(
    label: str, low: float, high: float, value: float, step: float = 1
) -> widgets.Widget:
    """Return a slider over evenly spaced values, which are integers if `step` is an int."""
    slider_class = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    decimals = len(np.format_float_positional(step).partition(".")[2])
    settings = {"readout_format": f".{decimals}f", **_build_appearance(label)}
    return slider_class(value=value, min=low, max=high, step=step, **settings)


def create_selection_slider(label: str, options: Iterable[Any], value: Any) -> widgets.Widget:
    """Return a slider over any list of numbers or strings."""
    labelled = [(_format_option(option), option) for option in options]
    return widgets.SelectionSlider(options=labelled, value=value, **_build_appearance(label))


def create_dropdown(label: str, options: Iterable[Any], value: Any) -> widgets.Widget:
    """Return a dropdown list. Its label has a fixed width, so that dropdowns are aligned."""
    settings = _build_appearance(label) | {"style": {"description_width": "9em"}}
    return widgets.Dropdown(options=[(str(o), o) for o in options], value=value, **settings)


def create_checkbox(label: str, value: bool = False) -> widgets.Widget:
    """Return a checkbox."""
    return widgets.Checkbox(value=value, indent=False, **_build_appearance(label))


def list_positions(control: widgets.Widget) -> list[Any]:
    """Return every value that `control` can take, in order."""
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    if hasattr(control, "options"):
        return [value for _, value in control.options]
    count = round((control.max - control.min) / control.step) + 1
    return [round(control.min + index * control.step, 10) for index in range(count)]


def get_synced_trait(control: widgets.Widget) -> str:
    return "index" if hasattr(control, "options") else "value"


def list_synced_values(control: widgets.Widget) -> list[SyncedValue]:
    """Return the synchronized value for each of `list_positions(control)`."""
    positions = list_positions(control)
    return list(range(len(positions))) if hasattr(control, "options") else positions


def decode_synced_value(control: widgets.Widget, synced_value: SyncedValue) -> Any:
    """Return the `value` that `control` has when its synchronized trait is `synced_value`."""
    if hasattr(control, "options"):
        return list_positions(control)[int(synced_value)]
    return type(control.value)(synced_value)  # JSON does not distinguish 1.0 from 1


def observe_value(
    widget: widgets.Widget, method: Callable[[], None], names: Sequence[str] = ("value",)
) -> None:
    """Call `method` when a trait in `names` changes.

    The reference is weak: ipywidgets retains every open widget, and so would retain its explorer.
    """
    reference = weakref.WeakMethod(method)
    widget.observe(lambda _: (callback := reference()) and callback(), list(names))


def close_widgets(members: Iterable[widgets.Widget]) -> None:
    """Close each widget, with its layout and style, which are widgets too."""
    for widget in members:
        for part in (widget.layout, getattr(widget, "style", None), widget):
            if part is not None:
                part.close()


def _format_option(option: float | str) -> str:
    return option if isinstance(option, str) else format_number(option, digits=6)


def _build_appearance(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "initial"},  # never truncate the label
        "layout": {"width": "36em", "max_width": "98%"},
    }

"""The class behind every explorer: a figure, its controls and an update function."""

import gc
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import RLock
from typing import Any

from IPython import get_ipython
from IPython.display import display
from ipywidgets import Widget
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .controls import (
    close_widgets,
    decode_synced_value,
    get_synced_trait,
    list_positions,
    list_synced_values,
    observe_value,
)
from .frames import FrameRenderer
from .view import Frame, LiveView, State, build_fallback_bundle

# A phone shows one panel in 290 px, where 12 pt text is 11 px high.
PANEL_WIDTH_INCHES, PANEL_HEIGHT_INCHES = 4.4, 3.7
# The page reserves space for this many characters, so that it does not shift between frames.
SUMMARY_LENGTH = 330

# For each notebook cell: the id of its latest execution, and the explorers which that created.
_explorers_by_cell: dict[str, tuple[str, list[Explorer]]] = {}


@dataclass(frozen=True)
class DragTarget:
    """Controls `x` and `y` are a point in the data coordinates of `axes`, which can be dragged.

    With `relative=True` they follow the pointer's displacement instead: a drag across the whole
    of `axes` covers a control's range. Rightwards raises `x`, and downwards raises `y`.
    """

    axes: Axes
    x: str
    y: str
    relative: bool = False


def create_figure(panels: int = 1, **options: Any) -> tuple[Figure, Any]:
    """Return a figure with a row of `panels` axes. It bypasses pyplot's global state."""
    figure = Figure(figsize=(PANEL_WIDTH_INCHES * panels, PANEL_HEIGHT_INCHES))
    return figure, figure.subplots(1, panels, **options)


class Explorer:
    """An interactive figure. End a notebook cell with it to display it.

    Parameters
    ----------
    figure : matplotlib.figure.Figure
        The figure. Every artist that `update` changes must have `animated=True`.
    controls : dict of str to ipywidgets.Widget
        The controls, keyed by the parameter names of `update`.
    update : callable
        Changes the animated artists and returns the summary. It must depend on its arguments
        alone, because frames are rendered ahead of time and cached. It may change axis limits,
        at the cost of a full redraw.
    alt : str
        What the picture shows, for a reader who cannot see it.
    buttons : sequence of ipywidgets.Widget, optional
        Widgets shown above the controls, whose values are not passed to `update`.
    drag : DragTarget, optional
        Two controls that the pointer can move within a panel.
    play : str, optional
        The name of the control that the play button steps through.

    Attributes
    ----------
    controls : dict of str to ipywidgets.Widget
        Setting a control's `value` updates `figure`, `summary` and the page.
    figure : matplotlib.figure.Figure
        The figure at the controls' current values.
    summary : str
        The text under the figure.

    Examples
    --------
    >>> import regression_utils as ru
    >>> explorer = ru.explore.degree()
    >>> explorer.controls["degree"].value = 3
    >>> explorer.summary.startswith("Degree 3")
    True
    """

    def __init__(
        self,
        figure: Figure,
        controls: dict[str, Widget],
        update: Callable[..., str],
        alt: str,
        buttons: Sequence[Widget] = (),
        drag: DragTarget | None = None,
        play: str | None = None,
    ) -> None:
        for name in [*([drag.x, drag.y] if drag else []), *([play] if play else [])]:
            if name not in controls:
                raise ValueError(f"drag and play must name one of {list(controls)}, got {name!r}.")
        self.figure, self.controls, self.alt, self._update = figure, controls, alt, update
        self.buttons, self.drag, self.play = buttons, drag, play
        self._lock = RLock()  # JupyterLab can be set to deliver widget messages on another thread
        self._is_suspended = False
        self._view: LiveView | None = None
        self._apply_controls()
        self._renderer = FrameRenderer(figure)

        self._close_controls = weakref.finalize(self, close_widgets, [*buttons, *controls.values()])
        self._close_controls.atexit = False
        for control in controls.values():
            observe_value(control, self._handle_value_change)
            observe_value(control, self._invalidate_frames, ("options", "min", "max", "step"))
        _register_with_cell(self)

    def frame(self) -> bytes:
        """Return the current picture as a JPEG."""
        with self._lock:
            return self._renderer.render_jpeg()

    def render_frames(self, states: Iterable[State]) -> Iterator[Frame]:
        """Yield the frame at each of `states`, then restore `figure` to the controls' values."""
        with self._lock:
            try:
                for state in states:
                    yield self._render_frame(state)
            finally:
                with suppress(Exception):  # `_handle_value_change` has reported this error
                    self._update(**self._values)

    def build_config(self) -> dict[str, Any]:
        """Return what view.js needs to show this explorer, including the current frame."""
        traits = [get_synced_trait(control) for control in self.controls.values()]
        state = list(map(getattr, self.controls.values(), traits, strict=True))
        (frame,) = self.render_frames([state])
        with self._lock:
            # The last successful update supplies the picture if the current one fails.
            initial_layers = frame["layers"] or self._renderer.render_layers()
        return {
            **self._renderer.describe_layout(),
            "alt": self.alt,
            "frame": frame | {"layers": initial_layers, "failed": frame["layers"] is None},
            "controls": [
                {"id": control.model_id, "trait": trait, "values": list_synced_values(control)}
                for control, trait in zip(self.controls.values(), traits, strict=True)
            ],
            "drag": self._describe_drag(self.drag) if self.drag else None,
            "play": list(self.controls).index(self.play) if self.play else None,
            "summaryLength": SUMMARY_LENGTH,
        }

    @contextmanager
    def replace_data(self) -> Iterator[None]:
        """Suspend updates while the data and the controls change, then discard cached frames."""
        with self._lock:
            self._is_suspended = True
            try:
                yield
            finally:
                self._is_suspended = False
                self._invalidate_frames()

    def show_message(self, message: str) -> None:
        """Replace the summary with `message` until a control moves."""
        self.summary = message
        if self._view:
            self._view.send({"message": message})

    def _apply_controls(self) -> None:
        values = {name: control.value for name, control in self.controls.items()}
        self.summary = self._update(**values)
        self._values = values

    def _handle_value_change(self) -> None:
        with self._lock:
            try:
                if not self._is_suspended:
                    self._apply_controls()
            except Exception as error:
                self.summary = _format_error(error)
                raise

    def _invalidate_frames(self) -> None:
        try:
            self._handle_value_change()
        finally:  # the cached frames are stale even if the update fails
            if self._view and not self._is_suspended:
                self._view.reset_cache(self.build_config())

    def _render_frame(self, state: State) -> Frame:
        try:
            values = map(decode_synced_value, self.controls.values(), state, strict=True)
            summary = self._update(**dict(zip(self.controls, values, strict=True)))
            return Frame(state=state, layers=[*self._renderer.render_layers()], summary=summary)
        except Exception as error:  # Jupyter would only write it to the log console
            return Frame(state=state, layers=None, summary=_format_error(error))

    def _describe_drag(self, drag: DragTarget) -> dict[str, Any]:
        """For each of x and y: its control, and each position as a fraction of the axes."""
        description = self._renderer.locate_axes(drag.axes) | {"relative": drag.relative}
        to_fraction = drag.axes.transScale + drag.axes.transLimits
        dimensions = []
        for dimension, name in enumerate((drag.x, drag.y)):
            values = list_positions(self.controls[name])
            if drag.relative:
                fractions = [index / max(len(values) - 1, 1) for index in range(len(values))]
            else:
                points = to_fraction.transform([(value, value) for value in values])
                fractions = (1 - points[:, 1] if dimension else points[:, 0]).tolist()
            dimensions.append({"control": list(self.controls).index(name), "fractions": fractions})
        return description | {"dimensions": dimensions}

    def _ipython_display_(self) -> None:
        if not self._close_controls.alive:
            print("This explorer was replaced when the cell that made it ran again.")
            return
        if self._view is None:
            self._view = LiveView([*self.buttons, *self.controls.values()], self.render_frames)
            self._view.reset_cache(self.build_config())
            self._close_view = weakref.finalize(self, self._view.close)
            self._close_view.atexit = False
        with self._lock:
            image_bundle = self._renderer.render_mime_bundle(self.alt)
        display(self._view._repr_mimebundle_() | {"text/plain": ""}, raw=True)
        display(build_fallback_bundle(image_bundle, self.summary), raw=True)

    def _close(self) -> None:
        """Release the figure and the data. Jupyter's `Out` retains the explorer itself."""
        if self._view:
            self._close_view()
        self._close_controls()
        self.__dict__ = {"_close_controls": self._close_controls, "summary": self.summary}


def _format_error(error: Exception) -> str:
    return f"Error: the picture is out of date. {type(error).__name__}: {error}"


def _register_with_cell(explorer: Explorer) -> None:
    """Keep `explorer` alive until its cell is executed again."""
    kernel = getattr(get_ipython(), "kernel", None)
    if kernel is None:
        return
    request = kernel.get_parent()
    cell_id = request["metadata"].get("cellId") or request["content"].get("code", "")
    execution_id, explorers = _explorers_by_cell.get(cell_id, ("", []))
    if execution_id != request["header"]["msg_id"]:
        for previous in explorers:
            previous._close()
        if explorers:
            gc.collect()  # a figure contains reference cycles
        explorers = []
    _explorers_by_cell[cell_id] = request["header"]["msg_id"], [*explorers, explorer]

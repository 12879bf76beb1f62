"""The kernel's half of the live view: it answers the frame requests that view.js sends."""

import asyncio
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from typing import Any, TypedDict

import traitlets
from anywidget import AnyWidget
from ipywidgets import VBox, Widget

from .controls import SyncedValue, close_widgets

SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
STYLESHEET = Path(__file__).with_suffix(".css").read_text("utf-8")
# Prefetching starts after this delay, in which the browser paints the frame that it is waiting for.
PAINT_DELAY_SECONDS = 0.03
# The pause before each prefetched frame. A waiting cell needs several iterations of the event loop
# to start, and each sleep allows at least one.
PREFETCH_DELAYS_SECONDS = [0.003, *[0] * 10]
# The static image is the output after the widget's. This rule hides a widget that failed to load
# ("model not found"), and view.css hides the static image while the widget is connected.
FALLBACK_STYLE = (
    "<style>.jp-OutputArea-child:has(+ * .ru-fallback):not(:has(.ru-explorer))"
    "{display: none}</style>"
)

type State = Sequence[SyncedValue]  # one value for each control


class Frame(TypedDict):
    """The picture and the summary at `state`. `layers` is None if the update raised an error."""

    state: State
    layers: list[str | None] | None
    summary: str


type RenderFrames = Callable[[Iterable[State]], Iterator[Frame]]


class PictureWidget(AnyWidget):
    """Runs view.js, which reads everything else from the widget named by `container`."""

    _esm, _css = SCRIPT, STYLESHEET
    container = traitlets.Unicode().tag(sync=True)


class LiveView(VBox):
    """The controls above the picture.

    This widget carries the messages, because an anywidget model drops all of its own if a busy
    browser takes over two seconds to load its script.
    """

    config = traitlets.Dict().tag(sync=True)

    def __init__(self, controls: Sequence[Widget], render_frames: RenderFrames) -> None:
        super().__init__(_dom_classes=["ru-container"])
        self._render_frames = weakref.WeakMethod(render_frames)
        self.children = [*controls, PictureWidget(container=f"anywidget:{self.model_id}")]
        self.on_msg(LiveView._handle_request)

    def reset_cache(self, config: dict[str, Any]) -> None:
        """Publish `config` under a new revision, which makes the browser discard its frames."""
        _prefetcher.queues.pop(self, None)
        self.config = config | {"revision": self.config.get("revision", 0) + 1}

    def send_frame(self, state: State) -> None:
        if render_frames := self._render_frames():
            for frame in render_frames([state]):
                if layers := frame["layers"]:  # None stands for a layer of the initial frame
                    pairs = zip(layers, self.config["frame"]["layers"], strict=True)
                    frame["layers"] = [None if new == old else new for new, old in pairs]
                self.send({"revision": self.config["revision"], "frame": frame})

    def close(self) -> None:
        _prefetcher.queues.pop(self, None)
        if self.comm is not None:
            close_widgets(self.children[-1:])
            self.layout.close()
        super().close()

    def _handle_request(self, request: dict[str, Any], buffers: list[bytes]) -> None:
        if request["revision"] == self.config["revision"]:
            for state in request["required"]:
                self.send_frame(state)
            delay = PAINT_DELAY_SECONDS if request["required"] else 0
            _prefetcher.replace_queue(self, request["prefetch"], delay)
        self.send({"acknowledged": request["id"]})


class Prefetcher:
    """Sends queued frames one at a time, for all views, so a cell waits for one frame at most."""

    def __init__(self) -> None:
        self.queues: dict[LiveView, list[State]] = {}
        self._task: asyncio.Task[None] | None = None

    def replace_queue(self, view: LiveView, states: list[State], initial_delay: float) -> None:
        self.queues.pop(view, None)  # reinsertion gives `view` the highest priority
        self.queues[view] = states
        if self._task:
            self._task.cancel()
        self._task = asyncio.create_task(self._send_frames(initial_delay))

    async def _send_frames(self, initial_delay: float) -> None:
        await asyncio.sleep(initial_delay)
        while True:
            for delay in PREFETCH_DELAYS_SECONDS:
                await asyncio.sleep(delay)
            if not self.queues:
                return
            view, states = self.queues.popitem()
            if states:
                self.queues[view] = states[1:]
                view.send_frame(states[0])


_prefetcher = Prefetcher()


def build_fallback_bundle(image_bundle: dict[str, str], summary: str) -> dict[str, str]:
    """Return the output that a reader sees when the widget has no kernel."""
    html = (
        f'<div class="ru-fallback mathjax_ignore">{FALLBACK_STYLE}'
        "<p><b>Run this cell to get the sliders.</b> In a new session, run the cells above first."
        f"</p>{image_bundle['text/html']}<p>{escape(summary)}</p></div>"
    )
    return image_bundle | {"text/html": html, "text/plain": summary}

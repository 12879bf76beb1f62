"""Simultaneous learners on a JupyterHub on loopback: `python -m benchmarks.hub [COUNT]`."""

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Barrier
from typing import Any

import numpy as np
import psutil
import websocket
from jupyter_client.session import Session

from tests.support.hub import HubClient, run_hub

from .timing import print_header, print_row

LESSON = "03_gradient_descent.ipynb"
MOVE_COUNT, MOVE_INTERVAL_SECONDS, TIMEOUT_SECONDS = 40, 0.2, 600
PREFETCH_RADIUS, ACTIVE_PREFETCH_RADIUS = 2, 8  # as in explorers/view.js

type Message = dict[str, Any]


class KernelClient:
    """Sends the messages that a browser would, and tracks which frames it would have cached."""

    def __init__(self, hub: HubClient, name: str) -> None:
        kernel_id = hub.send_request("POST", f"user/{name}/api/kernels")["id"]
        url = f"ws://{hub.address}/user/{name}/api/kernels/{kernel_id}/channels"
        self.socket = websocket.create_connection(url, header=hub.headers)
        self.session = Session()
        self.cached_states: set[tuple[int, ...]] = set()

    def receive_message(self, timeout_seconds: float) -> Message:
        self.socket.settimeout(timeout_seconds)
        message = json.loads(self.socket.recv())
        assert message["msg_type"] != "error", message["content"]
        match message["content"]:
            case {"data": {"content": {"frame": frame}}}:
                assert frame["layers"], frame["summary"]
                self.cached_states.add(tuple(frame["state"]))
        return message

    def receive_for(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        with suppress(websocket.WebSocketTimeoutException):
            while (remaining := deadline - time.monotonic()) > 0:
                self.receive_message(remaining)

    def send_request(self, message_type: str, **content: Any) -> list[Message]:
        """Return the content of the kernel's replies, once it is idle again."""
        request = self.session.msg(message_type, content) | {"channel": "shell"}
        self.socket.send(json.dumps(request, default=str))
        replies: list[Message] = []
        while not replies or replies[-1].get("execution_state") != "idle":
            message = self.receive_message(TIMEOUT_SECONDS)
            if message["parent_header"].get("msg_id") == request["msg_id"]:
                replies.append(message["content"])
        return replies


def move_slider(client: KernelClient, view_id: str, config: Message) -> list[tuple[float, bool]]:
    """Step the first control. Return each move's round trip in ms, and whether it was cached."""
    slider, other = config["controls"]  # both are selection sliders, so a value is an index
    _, other_index = config["frame"]["state"]
    moves = []
    for move in range(MOVE_COUNT):
        index = move % len(slider["values"])
        states = [
            *(
                (k, other_index)
                for k in slider["values"]
                if abs(k - index) <= ACTIVE_PREFETCH_RADIUS
            ),
            *((index, k) for k in other["values"] if abs(k - other_index) <= PREFETCH_RADIUS),
        ]
        is_cached = (index, other_index) in client.cached_states
        required = [] if is_cached else [(index, other_index)]
        prefetch = [s for s in states if s not in client.cached_states and s not in required]
        request = {
            "id": move,
            "revision": config["revision"],
            "required": required,
            "prefetch": prefetch,
        }
        start = time.perf_counter()
        client.send_request(
            "comm_msg", comm_id=view_id, data={"method": "custom", "content": request}
        )
        moves.append((1000 * (time.perf_counter() - start), is_cached))
        assert (index, other_index) in client.cached_states
        update = {"method": "update", "state": {"index": index}, "buffer_paths": []}
        client.send_request("comm_msg", comm_id=slider["id"], data=update)
        client.receive_for(MOVE_INTERVAL_SECONDS)
    return moves


def simulate_learner(hub: HubClient, name: str, barrier: Barrier) -> tuple[float, float, list]:
    """Return the seconds to start the server and to run all cells, and the slider's moves."""
    start = time.perf_counter()
    hub.set_server(name, running=True)
    server_seconds = time.perf_counter() - start
    barrier.wait(TIMEOUT_SECONDS)
    start = time.perf_counter()
    cells = hub.send_request("GET", f"user/{name}/api/contents/{LESSON}")["content"]["cells"]
    client = KernelClient(hub, name)
    replies = [
        reply
        for cell in cells
        if cell["cell_type"] == "code"
        for reply in client.send_request("execute_request", code=cell["source"], silent=False)
    ]
    run_seconds = time.perf_counter() - start
    view = next(r for r in replies if r.get("data", {}).get("state", {}).get("config"))
    barrier.wait(TIMEOUT_SECONDS)
    moves = move_slider(client, view["comm_id"], view["data"]["state"]["config"])
    client.socket.close()
    return server_seconds, run_seconds, moves


def measure_megabytes() -> float:
    """Sum the PSS of all child processes. PSS divides a shared library among its users."""
    return sum(each.memory_full_info().pss for each in psutil.Process().children(True)) / 1e6


def main(learner_count: int = 20) -> None:
    names, barrier = [f"learner{index}" for index in range(learner_count)], Barrier(learner_count)
    with TemporaryDirectory() as directory, run_hub(Path(directory), names) as hub:
        idle_megabytes = measure_megabytes()
        with ThreadPoolExecutor(learner_count) as pool:
            results = list(pool.map(lambda name: simulate_learner(hub, name, barrier), names))
        server_seconds, run_seconds, moves = zip(*results, strict=True)
        round_trips, is_cached = np.concatenate(moves).T
        title = f"{learner_count} learners at once, {os.cpu_count()} cores"
        print_header(title, "Median", "95th percentile")
        print_row("Server start (s)", *np.percentile(server_seconds, [50, 95]))
        print_row("Run All (s)", *np.percentile(run_seconds, [50, 95]))
        print_row("Slider steps whose frame was already cached", f"{is_cached.mean():.0%}", "")
        print_row("Round trip of a frame request (ms)", *np.percentile(round_trips, [50, 95]))
        print_row(
            "The same, uncached steps only", *np.percentile(round_trips[is_cached == 0], [50, 95])
        )
        print_row(
            "Memory per learner (MB)", (measure_megabytes() - idle_megabytes) / learner_count, ""
        )
        print_row("Memory of the hub and proxy (MB)", idle_megabytes, "")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

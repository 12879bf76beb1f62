"""A loopback TCP proxy that adds latency, as the network to a remote hub does."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread
from urllib.parse import urlsplit


def forward_bytes(source: socket.socket, destination: socket.socket, delay_seconds: float) -> None:
    """Copy `source` to `destination`, with every chunk `delay_seconds` late and still in order."""
    chunks: SimpleQueue[tuple[float, bytes]] = SimpleQueue()

    def read_chunks() -> None:
        with suppress(OSError):
            while chunk := source.recv(1 << 16):
                chunks.put((time.monotonic() + delay_seconds, chunk))
        chunks.put((0, b""))

    Thread(target=read_chunks, daemon=True).start()
    with suppress(OSError):
        destination.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        for deadline, chunk in iter(chunks.get, (0, b"")):
            time.sleep(max(0, deadline - time.monotonic()))
            destination.sendall(chunk)
        destination.shutdown(socket.SHUT_WR)


@contextmanager
def run_delaying_proxy(url: str, round_trip_ms: float) -> Iterator[str]:
    """Yield `url` with the port of a proxy that adds `round_trip_ms` to each round trip."""
    port, delay_seconds = urlsplit(url).port, round_trip_ms / 2000

    class Handler(BaseRequestHandler):
        def handle(self) -> None:
            with socket.create_connection(("localhost", port)) as upstream:
                arguments = self.request, upstream, delay_seconds
                Thread(target=forward_bytes, args=arguments, daemon=True).start()
                forward_bytes(upstream, self.request, delay_seconds)

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield url.replace(f":{port}/", f":{server.server_address[1]}/")
        finally:
            server.shutdown()

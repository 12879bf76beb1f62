"""`build --site --serve`: serve the site on loopback, since file:// cannot run the checker."""

from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from ..lessons import OUTPUT_DIRECTORY

HOST = "127.0.0.1"
# A browser stores answers by port, so every preview tries the same one first.
PREFERRED_PORT = 8000


class PreviewHandler(SimpleHTTPRequestHandler):
    """Serves files silently, except hidden ones such as the user's own .git."""

    def send_head(self) -> BytesIO | BinaryIO | None:
        parts = Path(self.translate_path(self.path)).relative_to(self.directory).parts
        if any(part.startswith(".") for part in parts):
            self.send_error(HTTPStatus.NOT_FOUND)
            return None
        return super().send_head()

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # so that a reload shows a new build
        super().end_headers()

    def log_message(self, format: str, *arguments: object) -> None:
        pass


def create_server(directory: Path, port: int) -> ThreadingHTTPServer:
    """Listen on `port`, or on any free port if that one is in use."""
    handler = partial(PreviewHandler, directory=directory)
    try:
        return ThreadingHTTPServer((HOST, port), handler)
    except OSError:
        return ThreadingHTTPServer((HOST, 0), handler)


def serve_site() -> None:
    with create_server(OUTPUT_DIRECTORY / "site", PREFERRED_PORT) as server:
        print(f"Serving http://{HOST}:{server.server_port}/ (Ctrl+C stops it)", flush=True)
        server.serve_forever()

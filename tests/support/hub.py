"""Run a JupyterHub on loopback with the shipped configuration, for its test and its benchmark."""

import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import requests

CONFIG = Path(__file__).parents[2] / "hub/jupyterhub_config.py"
# Directories replace system accounts, and any password is accepted.
OVERRIDES = """
class AnyPasswordAuthenticator(c.JupyterHub.authenticator_class):
    async def authenticate(self, handler, data):
        return data["username"]

    def system_user_exists(self, user):
        return True

c.JupyterHub.spawner_class, c.JupyterHub.authenticator_class = "simple", AnyPasswordAuthenticator
c.SimpleLocalProcessSpawner.home_dir_template = "{directory}/{{username}}"
c.Spawner.args.append("--allow-root")
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.services = [dict(name="driver", api_token="{token}")]
scopes = ["admin:users", "admin:servers", "access:servers", "tokens"]
c.JupyterHub.load_roles = [dict(name="driver", services=["driver"], scopes=scopes)]
"""


class HubClient:
    """A client for the REST API of the hub at `address` (host:port)."""

    def __init__(self, address: str, token: str) -> None:
        self.address, self.headers = address, {"Authorization": f"token {token}"}

    def send_request(self, method: str, path: str, **body: Any) -> Any:
        url = f"http://{self.address}/{path}"
        reply = requests.request(method, url, headers=self.headers, json=body or None, timeout=300)
        reply.raise_for_status()
        return reply.json() if reply.content else None

    def set_server(self, name: str, running: bool) -> None:
        self.send_request("POST" if running else "DELETE", f"hub/api/users/{name}/server")
        while self.send_request("GET", f"hub/api/users/{name}")["pending"]:
            time.sleep(0.2)


@contextmanager
def run_hub(
    directory: Path, learners: list[str], lessons: str = "all", options: Sequence[str] = ()
) -> Iterator[HubClient]:
    with ExitStack() as sockets:
        ports = [
            sockets.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
            for _ in range(3)
        ]
    token, config = secrets.token_hex(), directory / CONFIG.name
    settings = CONFIG.read_text().replace('LESSONS = "all"', f"LESSONS = {lessons!r}")
    config.write_text(settings + OVERRIDES.format(directory=directory, ports=ports, token=token))
    if learners:
        (directory / "learners.txt").write_text("\n".join(learners))
    with (directory / "hub.log").open("a") as log:
        command = [sys.executable, "-m", "jupyterhub", "-f", str(config), *options]
        process = subprocess.Popen(command, cwd=directory, stdout=log, stderr=log)
    hub = HubClient(f"127.0.0.1:{ports[0]}", token)
    try:
        for _ in range(300):
            with suppress(requests.RequestException):
                hub.send_request("GET", "hub/api/users")
                break
            time.sleep(0.2)
        yield hub
    finally:
        process.terminate()
        process.wait()

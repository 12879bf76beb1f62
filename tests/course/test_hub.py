import asyncio
import json
import os
import shutil
import sys
import time
from pathlib import Path

import psutil
import pytest
import requests
from jupyter_client import BlockingKernelClient
from jupyterhub.auth import DummyAuthenticator
from traitlets.config.loader import PyFileConfigLoader

from regression_course import hub as hub_command
from tests.support.hub import CONFIG, HubClient, run_hub


def log_in(hub, name):
    """Return the login's cookies, or None if it is refused."""
    with requests.Session() as session:
        url = f"http://{hub.address}/hub/login"
        session.get(url)
        form = {"username": name, "password": "any", "_xsrf": session.cookies["_xsrf"]}
        response = session.post(url, form, allow_redirects=False)
        return session.cookies if response.status_code == 302 else None


def create_credentials(hub, name):
    return log_in(hub, name), hub.send_request("POST", f"hub/api/users/{name}/tokens")["token"]


def check_credentials(hub, cookies, token):
    """Return whether the hub accepts the cookies, and whether it accepts the token."""
    url = f"http://{hub.address}/hub"
    page = requests.get(f"{url}/home", cookies=cookies, allow_redirects=False)
    reply = requests.get(f"{url}/api/user", headers={"Authorization": f"token {token}"})
    return page.status_code == 200, reply.status_code == 200


def is_running(process):
    return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def test_only_listed_learners_have_access_and_their_work_is_kept(tmp_path, unavailable, request):
    if os.name == "nt" or not shutil.which("configurable-http-proxy"):
        unavailable("no proxy for JupyterHub: npm install -g configurable-http-proxy")
    # Servers outlive this hub, as they do after a crash.
    with run_hub(tmp_path, ["one", "two"], options=["--JupyterHub.cleanup_servers=False"]) as hub:
        credentials = {name: create_credentials(hub, name) for name in ("one", "two")}
        assert check_credentials(hub, *credentials["one"]) == (True, True)
        assert not log_in(hub, "three")
        lesson = "api/contents/00_start_here.ipynb"
        hub.set_server("one", running=True)
        state = hub.send_request("GET", "hub/api/users/one")["servers"][""]["state"]
        server = psutil.Process(state["pid"])
        request.addfinalizer(lambda: is_running(server) and server.terminate())
        assert "--MappingKernelManager.transport_encryption=required" in server.cmdline()
        notebook = hub.send_request("GET", f"user/one/{lesson}")["content"]
        notebook["cells"][0]["source"] = "my notes"
        hub.send_request("PUT", f"user/one/{lesson}", type="notebook", content=notebook)
        kernel = hub.send_request("POST", "user/one/api/kernels")["id"]
        (connection_file,) = tmp_path.rglob(f"kernel-{kernel}.json")
        connection = json.loads(connection_file.read_text())
        assert "curve_secretkey" in connection  # the kernel's traffic is encrypted
        assert connection["transport"] == "ipc"  # so no two learners can pick the same port
        assert Path(connection["ip"]).parent.stat().st_mode & 0o777 == 0o700
        client = BlockingKernelClient(connection_file=str(connection_file))
        client.load_connection_file()
        client.start_channels()
        request.addfinalizer(client.stop_channels)
        assert client.kernel_info(reply=True, timeout=120)["content"]["status"] == "ok"

    assert is_running(server)
    with run_hub(
        tmp_path, ["two"], lessons="1-2", options=["--Spawner.interrupt_timeout=2"]
    ) as hub:
        assert not log_in(hub, "one")
        assert check_credentials(hub, *credentials["one"]) == (False, False)
        assert check_credentials(hub, *credentials["two"]) == (True, True)
        while hub.send_request("GET", "hub/api/users/one")["pending"]:
            time.sleep(0.2)
        assert not is_running(server)

        hub.set_server("two", running=True)
        names = {path.stem[:2] for path in tmp_path.glob("two/regression-course/**/[0-9]*.ipynb")}
        assert names == {"01", "02"}
        url = f"http://{hub.address}/user/two/"
        page = requests.get(url, headers=hub.headers, allow_redirects=False)
        assert "/lab/tree/01_linear_regression.ipynb" in page.headers["Location"]

    with run_hub(tmp_path, ["one"]) as hub:
        assert check_credentials(hub, *credentials["one"]) == (False, False)
        cookies, token = create_credentials(hub, "one")
        assert check_credentials(hub, cookies, token) == (True, True)
        hub.set_server("one", running=True)
        reply = HubClient(hub.address, token).send_request("GET", f"user/one/{lesson}")
        assert reply["content"]["cells"][0]["source"] == "my notes"
        assert (tmp_path / "one/regression-course/problems/01_penguin_mass.ipynb").is_file()


@pytest.mark.parametrize("learners", [None, "one"])
def test_the_shipped_configuration_admits_nobody_without_a_list(tmp_path, learners):
    if learners:
        (tmp_path / "learners.txt").write_text(learners)
    config = PyFileConfigLoader(str(CONFIG.copy_into(tmp_path))).load_config()
    authenticator = DummyAuthenticator(config=config)  # it accepts any password
    credentials = {"username": "one", "password": "any"}
    user = asyncio.run(authenticator.get_authenticated_user(None, credentials))
    assert (user and user["name"]) == learners


def test_the_server_starts_on_a_full_disk(
    tmp_path, small_course, limit_file_size, monkeypatch, capsys
):
    commands = []
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(sys, "argv", ["hub"])
    monkeypatch.setattr(os, "execve", lambda _, command, __: commands.append(command))
    with limit_file_size(1000):
        hub_command.main()
    assert "Some lessons were not copied" in capsys.readouterr().err
    assert f"--ServerApp.root_dir={tmp_path / 'regression-course'}" in commands[0]

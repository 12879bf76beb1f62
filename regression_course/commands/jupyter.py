"""Separate JupyterLab's options from `start`'s own, launch JupyterLab, and query it."""

import json
import re
from collections import deque
from pathlib import Path

lazy from jupyter_server import serverapp
lazy from jupyter_server.utils import fetch, url_path_join
lazy from jupyterlab.labapp import LabApp
lazy from tornado.httpclient import HTTPClientError

lazy from ..lessons import find_notebooks

START_OPTIONS = ("--copy-only", "--update", "-h", "--help")
# It also matches a mistyped range, which must be an error, and not a new directory.
LESSON_TERM = re.compile(r"all|[-–,]|[-–,]?\d[\d\s,.:;–—-]*")
# JupyterLab's ways to name the directory, which must be the one that receives the lessons.
DIRECTORY_OPTIONS = ("notebook-dir", "ServerApp.root_dir", "ServerApp.notebook_dir")


def split_start_arguments(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Return the arguments for `start` and those for JupyterLab, which may be in any order."""
    start_options, jupyter_options = [], []
    directories: list[str] = []
    remaining = deque(arguments)
    while remaining:
        argument = remaining.popleft()
        name, equals_sign, value = argument.lstrip("-").partition("=")
        precedes_word = not equals_sign and bool(remaining) and not remaining[0].startswith("-")
        if argument == "--":
            directories += remaining
            break
        if not argument.startswith("-"):
            directories.append(argument)
        elif argument in START_OPTIONS:
            start_options.append(argument)
        elif argument.partition("=")[0] == "--lessons":
            terms = [remaining.popleft()] if precedes_word else [value]
            while remaining and LESSON_TERM.fullmatch(remaining[0]):
                terms.append(remaining.popleft())
            start_options += [f"--lessons={term}" for term in terms]
        elif name in DIRECTORY_OPTIONS and (value or precedes_word):
            directories.append(value or remaining.popleft())
        else:
            jupyter_options.append(argument)
            if precedes_word and takes_value(name, remaining[0], has_directory=bool(directories)):
                jupyter_options.append(remaining.popleft())
    if len(directories) > 1:
        raise ValueError(f"start takes one directory, but received {directories}.")
    return [*start_options, *(["--", *directories] if directories else [])], jupyter_options


def takes_value(name: str, next_argument: str, has_directory: bool) -> bool:
    """Return whether JupyterLab reads the argument after option `name` as its value."""
    if "." in name or _is_defined(name, [*serverapp.aliases, *LabApp.aliases]):
        return True
    if _is_defined(name, [*serverapp.flags, *LabApp.flags]):
        return False
    if has_directory:
        return True
    raise ValueError(
        f"JupyterLab has no option --{name}, so {next_argument!r} could be its value or the "
        f"directory. Write --{name}={next_argument}, or put the directory first."
    )


def _is_defined(name: str, definitions: list[str | tuple[str, ...]]) -> bool:
    return any(name in (key if isinstance(key, tuple) else [key]) for key in definitions)


def launch_jupyterlab(directory: Path, options: list[str]) -> None:
    """Serve `directory` with Jupyter's secure defaults: localhost only, and a token."""
    default_url = f"--LabApp.default_url={get_default_url(directory)}"
    LabApp.launch_instance([*get_server_options(directory), default_url, *options])


def get_default_url(directory: Path) -> str:
    """Return the URL of the first lesson that `directory` holds."""
    names = (path.name for path in find_notebooks() if (directory / path.name).is_file())
    return f"/lab/tree/{next(names, '')}"


def get_server_options(directory: Path, encryption: str = "auto") -> list[str]:
    return [
        f"--ServerApp.root_dir={directory.resolve()}",
        # The default limit silently drops an upload of over 10 MB.
        f"--ServerApp.tornado_settings={ {'websocket_max_message_size': 2**29} }",
        # Without encryption, any account on this machine can subscribe to a kernel's output.
        f"--MappingKernelManager.transport_encryption={encryption}",
    ]


def find_open_notebooks(paths: list[Path]) -> set[Path]:
    """Return those of `paths` that have a kernel in one of this user's Jupyter servers."""
    open_paths: set[Path] = set()
    for server in serverapp.list_running_servers():
        root = Path(server["root_dir"]).resolve()
        served_paths = [path for path in paths if path.parent.resolve().is_relative_to(root)]
        if not served_paths:
            continue
        headers = {"Authorization": f"token {server['token']}"}
        try:
            response = fetch(url_path_join(server["url"], "api/sessions"), headers=headers)
            sessions = {(root / each["path"]).resolve() for each in json.loads(response.body)}
        except ConnectionRefusedError:  # the server crashed, and its process id was reused
            continue
        except OSError, ValueError, HTTPClientError:  # it does not say, so any may be open
            open_paths.update(served_paths)
        else:
            open_paths.update(path for path in served_paths if path.resolve() in sessions)
    return open_paths

"""Fetch the packages that the site serves but the repository does not hold."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

TIMEOUT_SECONDS = 300


class DownloadError(Exception):
    """A package could not be fetched. The build continues without the feature that needs it."""


def run_installer(command: list[str]) -> None:
    """Run npm or pip, each of which uses its own cache and the user's own registry settings."""
    if not (executable := shutil.which(command[0])):
        raise DownloadError(f"{command[0]} is not installed")
    try:
        subprocess.run(
            [executable, *command[1:]], capture_output=True, check=True, timeout=TIMEOUT_SECONDS
        )
    except subprocess.CalledProcessError as error:
        lines = error.stderr.decode(errors="replace").splitlines()
        reason = next((line for line in lines if "error" in line.lower()), str(error))
        raise DownloadError(reason) from None
    except subprocess.TimeoutExpired as error:
        raise DownloadError(str(error)) from None


def fetch_npm_package(specifier: str, directory: Path) -> Path:
    """Unpack a package such as "name@1.2.3" in the empty `directory`, and return its root."""
    run_installer(["npm", "pack", specifier, "--prefer-offline", f"--pack-destination={directory}"])
    shutil.unpack_archive(next(directory.glob("*.tgz")), directory)
    return directory / "package"


def fetch_wheel(specifier: str, platform: str, python_version: str, directory: Path) -> Path:
    """Download another platform's wheel of "name==1.2.3" to the empty `directory`."""
    # An environment that uv made has no pip, and uv has no download command.
    pip = [sys.executable, "-m", "pip"] if find_spec("pip") else ["uv", "tool", "run", "pip"]
    target = [f"--platform={platform}", f"--python-version={python_version}", "--only-binary=:all:"]
    run_installer([*pip, "download", specifier, *target, "--no-deps", f"--dest={directory}"])
    return next(directory.glob("*.whl"))

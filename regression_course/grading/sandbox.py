"""Run Python in bubblewrap: no network, and no files but Python, its libraries and the course."""

import os
import shutil
import site
import subprocess
import sys
from functools import cache
from pathlib import Path

from regression_utils.datasets.bundled import DATA

PACKAGE_ROOT = Path(__file__).resolve().parents[2]
# Listed by name, because users keep their own tables in a clone's data directory.
BUNDLED_DATA = ("restaurants.csv", "test_cities.csv", "candidate_cities.csv", "samples")
SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache")
SCRATCH_BYTES = 64 * 2**20
STARTUP_TIMEOUT = 60
DISABLE_USER_NAMESPACES = ["--unshare-user", "--disable-userns"]


def get_site_packages() -> list[str]:
    paths = site.getsitepackages()
    if site.ENABLE_USER_SITE:
        paths.insert(0, site.getusersitepackages())
    return [os.path.realpath(path) for path in paths]


def get_python_libraries() -> list[str]:
    prefix = os.path.realpath(sys.base_prefix)
    return [f"{prefix}/lib", f"{prefix}/lib64"]


def build_python_command(sandboxed: bool) -> list[str]:
    if not sandboxed:
        return [sys.executable, "-P"]
    # pyenv, uv and conda reach Python through symlinks, which do not exist in the sandbox, and
    # a virtual environment's interpreter may be a copy. So use the resolved base installation.
    return [os.path.realpath(getattr(sys, "_base_executable", sys.executable)), "-P", "-S"]


def list_mounted_paths() -> list[str | Path]:
    return [
        *SYSTEM_LIBRARIES,
        build_python_command(sandboxed=True)[0],
        *get_python_libraries(),
        *get_site_packages(),
        PACKAGE_ROOT / "regression_utils",
        PACKAGE_ROOT / "regression_course",
        *(DATA.parent.resolve() / DATA.name / name for name in BUNDLED_DATA),
    ]


@cache
def can_disable_user_namespaces(bubblewrap: str) -> bool:
    """It needs bubblewrap 0.8, not setuid, and a writable /proc/sys."""
    command = [bubblewrap, *DISABLE_USER_NAMESPACES, "--ro-bind", "/", "/", bubblewrap, "--version"]
    return subprocess.run(command, capture_output=True, timeout=STARTUP_TIMEOUT).returncode == 0


def build_sandbox_command() -> list[str]:
    bubblewrap = shutil.which("bwrap") or "bwrap"
    command = [bubblewrap, "--unshare-all", "--cap-drop", "ALL"]
    if can_disable_user_namespaces(bubblewrap):
        command += DISABLE_USER_NAMESPACES
    # No /proc: a forked worker's /proc/self/exe would lead to the interpreter's writable mount.
    command += ["--die-with-parent", "--new-session", "--dev", "/dev"]
    command += ["--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp", "--chdir", "/tmp"]
    for path in list_mounted_paths():
        command += ["--ro-bind-try", str(path), str(path)]
    # Hide the packages of the base installation.
    for path in site.getsitepackages([os.path.realpath(sys.base_prefix)]):
        is_mounted = any(map(Path(path).is_relative_to, get_python_libraries()))
        if is_mounted and os.path.isdir(path) and os.path.realpath(path) not in get_site_packages():
            command += ["--tmpfs", path, "--remount-ro", path]
    command += ["--remount-ro", "/dev", "--remount-ro", "/"]
    return [*command, *build_python_command(sandboxed=True)]


def build_environment(sandboxed: bool, scratch_directory: str) -> dict[str, str]:
    environment = {
        "PYTHONPATH": os.pathsep.join([str(PACKAGE_ROOT), *get_site_packages()]),
        "PYTHONDONTWRITEBYTECODE": "1",
        "IPYTHONDIR": scratch_directory,
        "MPLBACKEND": "agg",
        # A worker may start no thread or process.
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
        "JOBLIB_MULTIPROCESSING": "0",
    }
    if not sandboxed:
        return os.environ | environment
    # The path to libpython that was compiled into the interpreter may contain a symlink.
    library_path = os.pathsep.join(get_python_libraries())
    return environment | {"HOME": scratch_directory, "LD_LIBRARY_PATH": library_path}


def run_in_sandbox(arguments: list[str]) -> bytes:
    """Return Python's standard output. Raise SubprocessError if it fails or times out."""
    return subprocess.run(
        [*build_sandbox_command(), *arguments],
        input=b"",
        capture_output=True,
        env=build_environment(sandboxed=True, scratch_directory="/tmp"),
        timeout=STARTUP_TIMEOUT,
        check=True,
    ).stdout


def require_hidden_path(path: Path) -> None:
    """Raise ValueError if the teacher's exercises are in a directory that the sandbox mounts."""
    for directory in list_mounted_paths():
        if path.resolve().is_relative_to(Path(directory).resolve()):
            raise ValueError(
                f"--exercises {path} is in {directory}, which submissions can read. Move it."
            )


def require_sandbox() -> None:
    """Raise ValueError, with the sandbox's own error, unless NumPy can be imported in it."""
    try:
        run_in_sandbox(["-c", "import numpy, regression_course"])
        return
    except FileNotFoundError:
        reason = "bwrap was not found. Install bubblewrap 0.7 or newer (Linux only)."
    except subprocess.CalledProcessError as error:
        reason = error.stderr.decode(errors="replace").strip() or f"exit status {error.returncode}"
    except subprocess.TimeoutExpired:
        reason = f"it did not start within {STARTUP_TIMEOUT} seconds."
    raise ValueError(
        f"The sandbox failed: {reason}\nSubmissions are untrusted code. To run them anyway, with "
        "access to your files and the network, pass --unsandboxed."
    )

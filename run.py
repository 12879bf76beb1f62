"""Install the course into .venv, and run it.

python3 run.py          open the lessons in JupyterLab
python3 run.py test     run every test; further arguments go to pytest
python3 run.py --help   list the other commands
"""

# Every Python must parse this file to reach the version check, so it uses no newer syntax.
import os
import re
import shutil
import signal
import subprocess
import sys

if sys.version_info < (3, 15):  # noqa: UP036
    sys.exit(
        "This course needs Python 3.15 or newer, and this is " + sys.version.split()[0] + ". "
        "Install it from https://www.python.org/downloads/ or with `uv python install 3.15`, "
        "then run `python3.15 run.py` (on Windows, `py -3.15 run.py`)."
    )

from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / ("python.exe" if os.name == "nt" else "python"))
BASE_PYTHON = getattr(sys, "_base_executable", sys.executable)  # outside any active environment
STAMP = VENV / "installed.txt"  # written last: the requirements of the completed installation
VENV_SUBDIRECTORIES = ("bin", "etc", "include", "lib", "lib64", "man", "scripts", "share")
PYTEST = ["pytest", "--numprocesses=auto", "--maxprocesses=4"]
INSTALL_ERRORS = (subprocess.CalledProcessError, KeyboardInterrupt)


def is_venv_current():
    # type: () -> bool
    """Return whether this Python made .venv, and its interpreter still runs."""
    code = "import os, sys; print(ascii(os.path.realpath(sys.base_prefix)))"
    try:
        configuration = (VENV / "pyvenv.cfg").read_text("utf-8", errors="replace")
        prefix = subprocess.run([PYTHON, "-I", "-c", code], capture_output=True).stdout.strip()
    except OSError:
        return False
    # A system upgrade keeps the interpreter's path, so the recorded version must match too.
    version = re.search(r"^version\w* *= *(\d+)\.(\d+)", configuration, re.MULTILINE)
    if not version or tuple(map(int, version.groups())) != sys.version_info[:2]:
        return False
    return prefix == ascii(os.path.realpath(sys.base_prefix)).encode()


def create_venv():
    # type: () -> None
    """Create or rebuild .venv. Only the standard directories of an environment are deleted."""
    has_files = VENV.is_file() or any(path.is_file() for path in VENV.rglob("*"))
    if VENV.is_symlink() or (has_files and not (VENV / "pyvenv.cfg").is_file()):
        sys.exit(
            str(VENV) + " is a symlink or is not a virtual environment, so it was not rebuilt. "
            "Move it elsewhere, then run this again."
        )
    STAMP.unlink(missing_ok=True)
    for path in list(VENV.glob("*")):
        if path.name.lower() in VENV_SUBDIRECTORIES:
            if path.is_symlink():
                path.unlink()
            else:
                shutil.rmtree(path)
    subprocess.check_call([BASE_PYTHON, "-m", "venv", str(VENV)])


def install_requirements(development):
    # type: (bool) -> None
    """Install the pinned requirements, unless the stamp shows that they are installed."""
    names = ["pyproject.toml", "requirements.txt"]
    if development:
        names.append("requirements-dev.txt")
    expected = "".join((ROOT / name).read_text("utf-8") + str(ROOT) + "\n" for name in names)
    is_current = is_venv_current()
    if is_current and STAMP.exists() and STAMP.read_text("utf-8", "replace").startswith(expected):
        return
    print("Installing into .venv. The first time, this takes a few minutes.")
    sys.stdout.flush()
    if not is_current or subprocess.call([PYTHON, "-m", "pip", "--version"]):
        create_venv()
    STAMP.unlink(missing_ok=True)
    subprocess.check_call([PYTHON, "-m", "pip", "install", "-r", names[-1]], cwd=ROOT)
    STAMP.write_text(expected, "utf-8")


def main(arguments):
    # type: (list[str]) -> int
    is_test = arguments[:1] == ["test"]
    try:
        install_requirements(is_test or "--site" in arguments or "--slides" in arguments)
    except INSTALL_ERRORS:
        sys.exit("The installation did not finish: see above. Run this again to resume.")
    except OSError as error:
        sys.exit("The installation did not finish: " + str(error))
    command = PYTEST + arguments[1:] if is_test else ["regression_course"] + arguments
    environment = dict(os.environ, PATH=os.pathsep.join([str(SCRIPTS)] + os.get_exec_path()))
    environment["REGRESSION_DEFAULT_WORK"] = str(ROOT / "my-work")
    signal.signal(signal.SIGINT, lambda *_: None)  # the child process handles Ctrl+C
    return subprocess.call([PYTHON, "-m"] + command, env=environment, cwd=ROOT if is_test else None)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""Copy Pyodide, NumPy and the checker into the site, so that a visitor needs no other host."""

import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import regression_utils

from .. import exercises
from . import ASSETS
from .downloads import fetch_npm_package, fetch_wheel

PYODIDE_VERSION = "314.0.8"
NUMPY_VERSION = "2.6.0"
# The modules are renamed because some servers give .mjs a MIME type that browsers reject.
MODULE_NAMES = {"pyodide.mjs": "pyodide.js", "pyodide.asm.mjs": "pyodide.asm.js"}
DATA_NAMES = "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"
PACKAGES_NAME = "packages.zip"
UNUSED_NUMPY_FILE = re.compile(r"/tests/|/f2py/|/include/|\.(pyi|pxd|a)$")
OPTIONAL_IMPORT = re.compile(r"^lazy |^(?=from scipy)", re.MULTILINE)


def write_runtime(directory: Path) -> None:
    """Write the worker and all that it loads, or raise DownloadError and write nothing."""
    with TemporaryDirectory() as download_directory:
        pyodide = fetch_npm_package(f"pyodide@{PYODIDE_VERSION}", Path(download_directory))
        build = json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"]
        wheel = fetch_wheel(
            f"numpy=={NUMPY_VERSION}",
            f"pyemscripten_{build['abi_version']}_wasm32",
            build["python"],
            Path(download_directory, "wheel"),
        )
        directory.mkdir(parents=True)
        for name in *MODULE_NAMES, *DATA_NAMES:
            shutil.copyfile(pyodide / name, directory / MODULE_NAMES.get(name, name))
        write_packages(wheel, directory / PACKAGES_NAME)
        write_licences(wheel, directory / "LICENSES.txt")
    shutil.copyfile(ASSETS / "exercises/worker.js", directory / "worker.js")
    sizes = {name: (directory / name).stat().st_size for name in (*DATA_NAMES, PACKAGES_NAME)}
    (directory / "sizes.json").write_text(json.dumps(sizes), "utf-8")


def write_packages(wheel: Path, path: Path) -> None:
    """Write the contents of site-packages: NumPy, the checker and `regression_utils`."""
    with ZipFile(wheel) as numpy:
        files = {n: numpy.read(n) for n in numpy.namelist() if not UNUSED_NUMPY_FILE.search(n)}
    files["regression_course/__init__.py"] = b""
    for package in exercises, regression_utils:
        root = Path(package.__path__[0])
        for file in sorted(root.rglob("*.py")):
            if file.parent.name != "problems":
                name = Path(*package.__name__.split("."), file.relative_to(root)).as_posix()
                files[name] = make_imports_optional(file.read_text("utf-8")).encode()
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # undated, so reproducible


def make_imports_optional(source: str) -> str:
    """Let a module load without `lazy` or SciPy, so that the likes of `ru.cost` work."""
    return OPTIONAL_IMPORT.sub('with __import__("contextlib").suppress(ImportError): ', source)


def write_licences(wheel: Path, path: Path) -> None:
    """Write a notice that locates each source and licence, then NumPy's licence texts."""
    notice = (ASSETS / "exercises/licence_notice.txt").read_text("utf-8")
    texts = [notice.format(pyodide_version=PYODIDE_VERSION, numpy_version=NUMPY_VERSION)]
    with ZipFile(wheel) as numpy:
        names = [name for name in numpy.namelist() if ".dist-info/licenses/" in name]
        texts += [f"{name}\n\n{numpy.read(name).decode()}" for name in names]
    path.write_text(f"\n\n{'=' * 80}\n\n".join(texts), "utf-8")

"""Pack the course as a ZIP archive, which the site's home page offers for download."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from regression_utils.datasets.bundled import DATA

from ..lessons import IN_CHECKOUT, find_notebooks

ROOT = Path(__file__).parents[2]  # the checkout, or site-packages
PROJECT_NAME = "regression-course"
# A wheel has no run.py, so the archive of an installed course is installed with pip.
START_COMMANDS = "python3 run.py" if IN_CHECKOUT else "pip install .\nregression-course start"

# The archive is public, and a checkout may hold students' work, so it takes only listed files.
PACKAGE_PATTERNS = (
    "regression_utils/**/*.py",
    "regression_course/**/*.py",
    "regression_course/**/*.js",
    "regression_course/**/*.css",
    "regression_course/publishing/assets/**/*.html",
    "regression_course/publishing/assets/exercises/licence_notice.txt",
    "regression_course/publishing/assets/index.md",
    "regression_course/reporting/page.html",
    "regression_course/commands/updating/released_bases.json",
)
DATA_FILES = (
    "README.md",
    "candidate_cities.csv",
    "restaurants.csv",
    "test_cities.csv",
    "samples/van_log.csv",
    "samples/van_offers.csv",
)
PROJECT_FILES = (
    "CHANGELOG.md",
    "LICENSE",
    "README.md",
    "output/degree_explorer.gif",
    "pyproject.toml",
    "requirements-dev.txt",
    "requirements.txt",
    "run.py",
)
PYPROJECT_TEMPLATE = """[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "{name}"
version = "{version}"
requires-python = "{python_versions}"
dependencies = {dependencies}
scripts = {{ {name} = "{entry_point}" }}

[tool.hatch.build.targets.wheel]
packages = ["regression_utils", "regression_course"]
"""


def write_archive(output_directory: Path) -> None:
    files = {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in find_course_files()}
    if not IN_CHECKOUT:
        files |= generate_project_files()
    with ZipFile(output_directory / f"{PROJECT_NAME}.zip", "w") as archive:
        for name, content in sorted(files.items()):
            # ZipInfo's fixed default date gives an unchanged course an identical archive.
            archive.writestr(ZipInfo(f"{PROJECT_NAME}/{name}"), content, ZIP_DEFLATED)


def find_course_files() -> list[Path]:
    paths = [path for pattern in PACKAGE_PATTERNS for path in ROOT.glob(pattern)]
    paths = [path for path in paths if is_package_file(path)]
    paths += [DATA / name for name in DATA_FILES] + find_notebooks()
    if IN_CHECKOUT:
        manual = re.findall(r"\]\((docs/[\w-]+\.md)", (ROOT / "README.md").read_text("utf-8"))
        paths += [ROOT / name for name in (*PROJECT_FILES, *manual)]
    return paths


def is_package_file(path: Path) -> bool:
    """Return False for hidden files, and for other directories that were put in a package."""
    relative_path = path.relative_to(ROOT)
    return not any(part.startswith(".") for part in relative_path.parts) and (
        relative_path.is_relative_to("regression_course/publishing/assets")
        or all((ROOT / parent / "__init__.py").exists() for parent in relative_path.parents[:-1])
    )


def generate_project_files() -> dict[str, bytes]:
    """Recreate, from an installed course's metadata, the files that pip needs beside the code."""
    installed = distribution(PROJECT_NAME)
    pyproject = PYPROJECT_TEMPLATE.format(
        name=PROJECT_NAME,
        version=installed.version,
        python_versions=installed.metadata["Requires-Python"],
        dependencies=json.dumps(
            [line for line in installed.requires or [] if "extra ==" not in line]
        ),
        entry_point=installed.entry_points[PROJECT_NAME].value,
    )
    license_text = installed.read_text("licenses/LICENSE") or ""
    return {"pyproject.toml": pyproject.encode(), "LICENSE": license_text.encode()}

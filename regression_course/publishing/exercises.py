"""Put editors, a progress line and download links on the site's pages.

`add_exercises` writes the HTML. As a Sphinx extension, this module adds its script and its styles.
"""

import json
import re
import shutil
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from sphinx.application import Sphinx

from ..exercises.registry import load_exercises
from ..lessons import find_exercise_name, find_notebooks, get_notebook_name, is_question_cell
from . import ASSETS
from .downloads import DownloadError
from .runtime import write_runtime
from .scope import VARIABLES_KEY, build_scope

EXERCISE_ASSETS = ASSETS / "exercises"
MODULE_NAMES = "checker.js", "download.js", "editor.js", "storage.js", "exercise.js", "lesson.js"
TEMPLATES = Environment(loader=FileSystemLoader(EXERCISE_ASSETS), autoescape=True)


def setup(app: Sphinx) -> None:
    app.config.html_static_path.append(str(EXERCISE_ASSETS / "exercises.css"))
    app.add_css_file("exercises.css")
    app.connect("html-page-context", add_script)


def add_script(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    """Inline the modules as one, because file:// forbids importing a module."""
    if "data-notebook" in context.get("body", ""):
        source = "".join((EXERCISE_ASSETS / name).read_text("utf-8") for name in MODULE_NAMES)
        app.add_js_file(None, type="module", body=re.sub(r"(?m)^import .*\n", "", source))


def add_exercises(notebooks: dict[str, NotebookNode], output_directory: Path) -> None:
    """Edit `notebooks` in place, and write the files that their pages load."""
    runtime_directory, has_runtime = output_directory / "runtime", False
    if any(find_exercise_name(cell) for each in notebooks.values() for cell in each.cells):
        try:
            write_runtime(runtime_directory)
            has_runtime = True
        except DownloadError as error:
            print(f"Left out Pyodide and NumPy, so the site cannot check exercises: {error}")
    paths = {get_notebook_name(path): path for path in find_notebooks()}
    for name, notebook in notebooks.items():
        variables = notebook.metadata.pop(VARIABLES_KEY, {})
        for index, cell in enumerate(notebook.cells):
            if has_runtime and (exercise_name := find_exercise_name(cell)):
                scope = build_scope(notebook.cells[:index], variables.get(exercise_name, "{}"))
                (runtime_directory / f"{exercise_name}.json").write_text(scope, "utf-8")
        if name in paths:
            write_download(paths[name], output_directory / f"{name}.ipynb")
        replace_cells(name, notebook, has_runtime)


def write_download(notebook_path: Path, path: Path) -> None:
    """Copy the committed notebook, also as a script: a page on file:// can read nothing else."""
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(notebook_path, path)
    script = f"document.currentScript.notebookText = {json.dumps(path.read_text('utf-8'))};\n"
    path.with_suffix(".ipynb.js").write_text(script, "utf-8")


def replace_cells(name: str, notebook: NotebookNode, has_runtime: bool) -> None:
    cells = []
    for cell in notebook.cells:
        if exercise_name := find_exercise_name(cell):
            exercise = load_exercises()[exercise_name]
            cells.append(
                render_cell(
                    "exercise.html",
                    exercise=exercise,
                    stub=cell.source.rpartition("ru.check(")[0].rstrip(),
                    hints=json.dumps(list(exercise.hints)),
                    needs_scipy="scipy" in exercise.source,
                    has_runtime=has_runtime,
                )
            )
        elif cell.source != "ru.progress()":
            if is_question_cell(cell):
                cell.outputs = []
            cells.append(cell)
        elif any(map(find_exercise_name, notebook.cells)):
            cells.append(render_cell("progress.html", has_runtime=has_runtime))
    download = render_cell(
        "download.html",
        filename=f"{Path(name).name}.ipynb",
        is_lesson=name[0].isdigit(),
        has_questions=any(map(is_question_cell, notebook.cells)),
    )
    notebook.cells = [*cells[:1], download, *cells[1:]]  # after the title and the introduction


def render_cell(template_name: str, **values: object) -> NotebookNode:
    return new_markdown_cell(TEMPLATES.get_template(template_name).render(values))

"""The website: Sphinx, with MyST-NB for the notebooks and Furo for the look."""

from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode
from sphinx.cmd.build import build_main

from ..explorers.view import SCRIPT, STYLESHEET
from . import ASSETS
from .api_page import build_api_page
from .archive import START_COMMANDS, write_archive
from .exercises import add_exercises
from .highlighting import unwrap_plain_tokens
from .links import resolve_cell_links
from .summary_tables import convert_summary_tables
from .wording import reword_notebook

# figures.js precedes scrolling.js, which observes its dialog.
LAYOUT_SCRIPTS = ["menus.js", "figures.js", "scrolling.js"]
SPHINX_CONFIG = {
    "project": "Regression, step by step",
    "html_title": "Regression, step by step",
    "extensions": [
        "myst_nb",
        "sphinx.ext.autodoc",
        "sphinx.ext.napoleon",
        "sphinx-mathjax-offline",
        "regression_course.publishing.exercises",
        "regression_course.publishing.api_links",
        "regression_course.publishing.search",
    ],
    "html_theme": "furo",
    "html_static_path": ["static"],
    "html_css_files": ["explorer.css", "details.css", "site.css"],
    # A module is inlined because file:// forbids loading one from a file.
    "html_js_files": [*LAYOUT_SCRIPTS, ("", {"type": "module", "body": SCRIPT})],
    "html_show_search_summary": False,  # it fetches pages, which file:// forbids
    "html_show_copyright": False,
    "html_copy_source": False,
    "pygments_style": "a11y-high-contrast-light",
    "pygments_dark_style": "a11y-high-contrast-dark",
    # A formula is not a tab stop. Screen readers still get its hidden MathML.
    "mathjax3_config": {"options": {"menuOptions": {"settings": {"inTabOrder": False}}}},
    "nb_execution_mode": "off",
    "myst_enable_extensions": ["dollarmath"],
    "myst_heading_anchors": 6,
    "myst_heading_slug_func": "regression_course.lessons.format_anchor",
    "default_role": "code",
    "autodoc_typehints": "none",
}


def write_site(notebooks: dict[str, NotebookNode], output_directory: Path) -> None:
    notebooks = {name: reword_notebook(name, notebook) for name, notebook in notebooks.items()}
    notebooks = resolve_cell_links(notebooks)
    add_exercises(notebooks, output_directory)
    for notebook in notebooks.values():
        convert_summary_tables(notebook)
    lessons = "\n".join(name for name in notebooks if name[0].isdigit())
    problem_sets = "\n".join(name for name in notebooks if "/" in name)
    reference = "\n".join(name for name in notebooks if not name[0].isdigit() and "/" not in name)
    files = {f"{name}.ipynb": nbformat.writes(notebook) for name, notebook in notebooks.items()}
    files["conf.py"] = "\n".join(f"{name} = {value!r}" for name, value in SPHINX_CONFIG.items())
    files["index.md"] = (
        (ASSETS / "index.md")
        .read_text("utf-8")
        .format(
            first_lesson=next(iter(notebooks)),
            lessons=lessons,
            problem_sets=problem_sets,
            reference=reference,
            start_commands=START_COMMANDS,
        )
    )
    files["api.rst"] = build_api_page()
    files["static/explorer.css"] = STYLESHEET
    for name in "details.css", "site.css", *LAYOUT_SCRIPTS:
        files[f"static/{name}"] = (ASSETS / name).read_text("utf-8")
    with TemporaryDirectory() as build_directory:
        source = Path(build_directory, "source")
        for name, text in files.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_text(text, "utf-8")
        cache = Path(build_directory, "cache")
        if build_main(["-q", "-W", "-d", str(cache), str(source), str(output_directory)]):
            raise ValueError("Sphinx could not build the site: see its warnings above.")
    write_archive(output_directory)
    for name in notebooks:
        page = output_directory / f"{name}.html"
        page.write_text(unwrap_plain_tokens(page.read_text("utf-8")), "utf-8")

"""A reveal.js deck for each lesson, chosen by the `slides` metadata of its cells."""

import shutil
from importlib.resources import files
from itertools import zip_longest
from pathlib import Path

from jinja2 import Template
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from ...explorers.view import SCRIPT, STYLESHEET
from .. import ASSETS
from .deck import build_deck, has_slides

REFERENCE_NOTEBOOKS = ("glossary", "which_call")
FONT_DIRECTORY = "_static/revealjs/dist/theme/fonts/source-sans-pro"
PACKAGE_ASSETS = {
    "sphinx_revealjs": [
        "_static/revealjs/dist/reveal.js",
        "_static/revealjs/dist/reveal.css",
        "_static/revealjs/plugin/notes/notes.js",
    ],
    "sphinx-mathjax-offline": ["static/mathjax/tex-svg-full.js"],
}


def write_slides(notebooks: dict[str, NotebookNode], output_directory: Path) -> None:
    decks = [
        build_deck(name, notebook)
        for name, notebook in notebooks.items()
        if "/" not in name and (name not in REFERENCE_NOTEBOOKS or has_slides(notebook))
    ]
    _write_assets(output_directory / "assets")
    template = Template((ASSETS / "deck.html").read_text("utf-8"), autoescape=True)
    for deck, next_deck in zip_longest(decks, decks[1:]):
        html = template.render(deck=deck, next_deck=next_deck, explorer_script=SCRIPT)
        (output_directory / f"{deck.name}.html").write_text(html, "utf-8")
    (output_directory / "index.html").write_text(template.render(decks=decks), "utf-8")


def _write_assets(directory: Path) -> None:
    directory.mkdir(parents=True)
    for name in "deck.css", "deck.js":
        shutil.copy(ASSETS / name, directory)
    for package, names in PACKAGE_ASSETS.items():
        for name in names:
            shutil.copy(str(files(package) / name), directory)
    # With a bundled font, lines break at the same words on every computer.
    shutil.copytree(
        str(files("sphinx_revealjs") / FONT_DIRECTORY),
        directory / "fonts",
        ignore=shutil.ignore_patterns("*.eot", "*.ttf"),
    )
    (directory / "explorer.css").write_text(STYLESHEET, "utf-8")
    formatter = HtmlFormatter(style="a11y-high-contrast-light")
    (directory / "code.css").write_text(formatter.get_style_defs(".highlight"))

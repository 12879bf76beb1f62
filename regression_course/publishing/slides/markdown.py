"""Render Markdown for a slide or for its speaker notes."""

import re
from html import escape

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin


def _render_math(formula: str, options: dict[str, bool]) -> str:
    return rf"\[{escape(formula)}\]" if options["display_mode"] else rf"\({escape(formula)}\)"


MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=_render_math)


def render_markdown(source: str) -> str:
    """Return HTML in which a link to a notebook is plain text."""
    html = MARKDOWN.render(source)
    return re.sub(r'(?s)<a href="(?!https?:)[^>]*>(.*?)</a>', r"\1", html)


def parse_markdown(source: str) -> BeautifulSoup:
    return BeautifulSoup(render_markdown(source), "html.parser")

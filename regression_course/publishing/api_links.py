"""A Sphinx extension that links each `ru` name, in prose and in code, to the API reference."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from . import ASSETS
from .api_page import API_PAGE, get_public_name
from .highlighting import link_dotted_names

DOTTED_NAME = re.compile(r"(?<![\w.])ru(?:\.\w+)+")
# In a docstring, `make_polynomial` and `Report` name entries, but `degree` names a parameter.
BARE_NAME = re.compile(r"[A-Z][a-z]\w+|[a-z]+(?:_[a-z]+)+")


def list_api_urls(app: Sphinx, page_name: str) -> dict[str, str]:
    """Map each public name to the URL of its entry, relative to the page `page_name`."""
    page_url = app.builder.get_relative_uri(page_name, API_PAGE)
    return {
        get_public_name(entry.node_id): f"{page_url}#{entry.node_id}"
        for entry in app.env.domains.python_domain.objects.values()
    }


def link_inline_code(app: Sphinx, doctree: nodes.document, page_name: str) -> None:
    urls = list_api_urls(app, page_name)
    for literal in list(doctree.findall(nodes.literal)):
        if isinstance(literal.parent, nodes.reference | nodes.title):
            continue
        names = DOTTED_NAME.findall(text := literal.astext())
        if page_name == API_PAGE and BARE_NAME.fullmatch(text):
            names = [f"ru.{text}", text]
        if url := next((urls[name] for name in names if name in urls), None):
            literal.replace_self(
                nodes.reference("", "", literal.deepcopy(), refuri=url, internal=True)
            )


def link_code_blocks(
    app: Sphinx,
    page_name: str,
    template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    if doctree:
        context["body"] = link_dotted_names(context["body"], list_api_urls(app, page_name))


def setup(app: Sphinx) -> None:
    app.setup_extension(f"{__package__}.api_page")
    app.config.html_static_path = [*app.config.html_static_path, str(ASSETS / "reference.css")]
    app.add_css_file("reference.css")
    app.connect("doctree-resolved", link_inline_code)
    app.connect("html-page-context", link_code_blocks)

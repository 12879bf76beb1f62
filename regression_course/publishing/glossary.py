"""A Sphinx extension that gives each row of the glossary an anchor."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.nodes import make_id

GLOSSARY_PAGE = "glossary"


def add_entry_anchors(app: Sphinx, doctree: nodes.document) -> None:
    """Name a term's row after its bold text, and any other row after its symbol."""
    if app.env.docname != GLOSSARY_PAGE:
        return
    for row in doctree.findall(nodes.row):
        if isinstance(row.parent, nodes.tbody):
            term = row[0].next_node(nodes.strong)
            prefix, name = ("term", term) if term else ("symbol", row[0])
            anchor = make_id(app.env, doctree, prefix, name.astext())
            row["ids"].append(anchor)
            doctree.ids[anchor] = row  # so that make_id does not repeat it


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", add_entry_anchors)

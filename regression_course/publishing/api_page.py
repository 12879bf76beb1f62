"""The API reference, from the docstrings of the `ru` namespace. It is also a Sphinx extension."""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

import regression_utils as ru
from regression_utils.fitting.cross_validation import DegreeErrors

from ..exercises.verdict import Verdict
from ..explorers.explorer import Explorer
from ..reporting.report import Report

API_PAGE = "api"
# Each module, the name by which lessons reach it, and the title of its section.
MODULES = [
    (ru, "ru", "Models, data and exercises"),
    (ru.explore, "ru.explore", "Explorers"),
    (ru.figures, "ru.figures", "Figures"),
]
RETURNED_CLASSES = [DegreeErrors, Explorer, Report, Verdict]
AUTODOC_CONFIG = {
    "autodoc_preserve_defaults": True,
    # These two keep an entry for several names, such as "x, y : array_like", as one entry.
    "napoleon_use_param": False,
    "napoleon_custom_sections": [("Attributes", "params_style")],
    "napoleon_use_rtype": False,
}


def format_heading(title: str, underline: str = "-") -> str:
    return f"{title}\n{underline * len(title)}\n"


def build_api_page() -> str:
    parts = [
        format_heading("API reference", "="),
        "The course's own package. Lessons write `import regression_utils as ru`.\n",
    ]
    for module, _, title in MODULES:
        parts += [format_heading(title), f".. currentmodule:: {module.__name__}\n"]
        for name in module.__all__:
            if isinstance(member := getattr(module, name), type):
                parts.append(f".. autoclass:: {name}\n   :members:\n   :inherited-members:\n")
            elif callable(member):
                parts.append(f".. autofunction:: {name}\n")
            elif isinstance(member, str):
                description = "A colour" if member.startswith("#") else "An axis label"
                parts.append(f".. data:: {name}\n\n   {description}: `{member}`.\n")
    parts += [format_heading("Returned objects"), "The functions above create these.\n"]
    for cls in RETURNED_CLASSES:
        # Only a report has methods for the reader to call.
        options = "   :members:\n" if cls is Report else ""
        parts.append(f".. autoclass:: {cls.__module__}.{cls.__name__}()\n{options}")
    return "\n".join(parts)


def get_public_name(anchor: str) -> str:
    """Return the name that a reader writes for the entry at `anchor`.

    >>> get_public_name("regression_course.explorers.power")
    'ru.explore.power'
    >>> get_public_name("regression_course.explorers.explorer.Explorer")
    'Explorer'
    """
    prefixes = [(f"{cls.__module__}.", "") for cls in RETURNED_CLASSES]
    prefixes += [(f"{module.__name__}.", f"{name}.") for module, name, _ in MODULES]
    return next(new + anchor.removeprefix(old) for old, new in prefixes if anchor.startswith(old))


def abbreviate_signatures(app: Sphinx, doctree: nodes.document) -> None:
    """Show `ru.explore.power` in place of `regression_course.explorers.power`."""
    for prefix in doctree.findall(addnodes.desc_addname):
        prefix[:] = [nodes.Text(get_public_name(prefix.astext()))]


def straighten_quotes(app: Sphinx, doctree: nodes.document) -> None:
    """Undo smart quotes in the reference, where an option such as "auto" is a Python string."""
    if app.env.docname == API_PAGE:
        for text in list(doctree.findall(nodes.Text)):
            if re.search("[“”]", text):
                text.parent.replace(text, nodes.Text(re.sub("[“”]", '"', text)))


def setup(app: Sphinx) -> None:
    for name, value in AUTODOC_CONFIG.items():
        app.config[name] = value
    app.connect("doctree-read", abbreviate_signatures)
    app.connect("doctree-read", straighten_quotes)

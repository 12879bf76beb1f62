"""Link to a lesson. The course has no fixed URL, and a report must disclose no local path."""

import json
import os
from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path

from ..lessons import find_notebooks


@dataclass
class LessonLink:
    """The text and target of a link. `download` is a file name if `href` embeds the notebook."""

    text: str
    href: str
    download: str | None = None


def create_lesson_link(number: int, is_in_notebook: bool) -> LessonLink:
    """Link to the learner's own copy where Jupyter can open it, or else embed the lesson."""
    path = find_notebooks([f"{number:02}_"])[0]
    notebook = json.loads(path.read_bytes())
    heading = "".join(notebook["cells"][0]["source"]).partition("\n")[0]
    text = f"lesson {number}, {heading.partition('. ')[2]}"
    if is_in_notebook:
        # Jupyter resolves a link against the notebook's directory, even after os.chdir.
        session = Path(os.environ.get("JPY_SESSION_NAME", ""))
        directory = session.parent if session.is_absolute() else Path()
        for href in path.name, f"../{path.name}":
            if (directory / href).is_file():
                return LessonLink(text, href)
    for cell in notebook["cells"]:
        cell |= {"source": "".join(cell["source"]), "metadata": {}}
        if cell["cell_type"] == "code":  # outputs are most of a notebook's size
            cell |= {"outputs": [], "execution_count": None}
    content = b64encode(json.dumps(notebook, separators=(",", ":")).encode()).decode()
    return LessonLink(text, f"data:application/x-ipynb+json;base64,{content}", path.name)

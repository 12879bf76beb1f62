"""A Sphinx extension that replaces Sphinx's search, which ranks whole pages, with MiniSearch."""

import json
import shutil
from dataclasses import asdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.search.en import SearchEnglish

from . import ASSETS
from .downloads import DownloadError, fetch_npm_package
from .search_records import RecordCollector

MINISEARCH_PACKAGE = "minisearch@7.3.0"
SEARCH_ASSETS = ASSETS / "search"


def copy_minisearch(directory: Path) -> None:
    with TemporaryDirectory() as download_directory:
        package = fetch_npm_package(MINISEARCH_PACKAGE, Path(download_directory))
        directory.mkdir(parents=True, exist_ok=True)
        for name in "dist/umd/index.js", "LICENSE.txt":
            shutil.copy(package / name, directory)


def replace_search(app: Sphinx) -> None:
    assert isinstance(app.builder, StandaloneHTMLBuilder)
    directory = Path(app.outdir, "_static/search")
    try:
        copy_minisearch(directory / "minisearch")
    except DownloadError as error:
        print(
            f"Left out the search by section, which needs {MINISEARCH_PACKAGE} from npm ({error}). "
            "The site has Sphinx's search, which lists whole pages."
        )
        return
    shutil.copytree(
        SEARCH_ASSETS, directory, ignore=shutil.ignore_patterns("*.html"), dirs_exist_ok=True
    )
    app.builder.search = False
    collector = RecordCollector()
    # The priority is late, so that the records hold the text that other extensions leave.
    app.connect("html-page-context", partial(collect_records, collector), priority=900)
    app.connect("html-collect-pages", lambda _: [("search", {}, "search_page.html")])
    app.connect("build-finished", lambda *_: write_records(collector, directory / "records.js"))


def collect_records(
    collector: RecordCollector,
    app: Sphinx,
    page_name: str,
    template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    if doctree:
        collector.add_page(app.builder.get_target_uri(page_name), context["body"])


def write_records(collector: RecordCollector, path: Path) -> None:
    """Write a script, because file:// forbids fetching a JSON file."""
    collector.link_definitions()
    data = {
        "records": [asdict(record, dict_factory=omit_empty) for record in collector.records],
        "stopWords": sorted(SearchEnglish.stopwords),
    }
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    path.write_text(f"window.SEARCH_DATA = {text};\n", "utf-8")


def omit_empty(items: list[tuple[str, object]]) -> dict[str, object]:
    return {name: value for name, value in items if value}


def setup(app: Sphinx) -> None:
    app.setup_extension(f"{__package__}.glossary")
    app.config.templates_path = [*app.config.templates_path, str(SEARCH_ASSETS)]
    app.connect("builder-inited", replace_search)

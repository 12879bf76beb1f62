"""Split a page's HTML into search records: sections, glossary entries and API entries."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, Tag

from .api_page import get_public_name
from .formula_text import format_formula

# Solutions and answers are in <details>. A displayed formula does not fit in an excerpt.
EXCLUDED = (
    "details, .cell_output, div.math, [data-exercise], .notebook-download, .lesson-progress, "
    ".toctree-wrapper, .headerlink, thead, script, style"
)


@dataclass
class Passage:
    """A paragraph, a table row or a line of code: the unit from which an excerpt is cut."""

    text: str
    bold: list[str] = field(default_factory=list)
    is_code: bool = False


@dataclass
class Record:
    kind: Literal["section", "glossary", "api"]
    url: str
    title: str
    location: str
    passages: list[Passage]
    # Glossary entries and the sections that they link to have these, for ranking.
    terms: list[str] = field(default_factory=list)
    synonyms: list[str] = field(default_factory=list)


class RecordCollector:
    def __init__(self) -> None:
        self.records: list[Record] = []
        self.sections: dict[str, Record] = {}  # by each of their URLs, unquoted
        self.definitions: list[tuple[Record, str]] = []  # a glossary entry, and its first link

    def add_page(self, path: str, html: str) -> None:
        """Each step removes the elements that it reads, so no text is in two records."""
        page = parse_page(html)
        page_title = get_text(page.h1)
        location = f"Lesson {page_title}" if page_title[:1].isdigit() else page_title
        for row in page.select("tr[id]"):
            self.add_glossary_entry(path, row.extract())
        for entry in reversed(page.select("dl.py")):  # a method before its class
            self.add_api_entry(path, location, entry.extract())
        for section in reversed(page.select("section[id]")):
            self.add_section(path, location, section.extract())

    def add_section(self, path: str, location: str, section: Tag) -> None:
        title = get_text(section.select("h1, h2, h3, h4, h5, h6")[0])
        anchors = [section["id"], *(span["id"] for span in section.select(":scope > span[id]"))]
        url = f"{path}#{quote(str(anchors[0]))}"
        record = Record("section", url, title, location, list(find_passages(section)))
        if section.h1:  # it stands for the page, under names such as "Lesson 9" and "Diagnostics"
            record.title, record.location = location, "Introduction"
            record.synonyms = location.split(". ", 1)
        if record.passages:
            self.records.append(record)
            self.sections |= {f"{path}#{anchor}": record for anchor in anchors}

    def add_glossary_entry(self, path: str, row: Tag) -> None:
        name, *_, lessons = cells = row.select("td")
        title, text = get_text(name.strong or name), ": ".join(map(get_text, cells[:-1]))
        passage = Passage(text, [get_text(bold) for bold in row.select("strong")])
        location = f"Glossary · {get_text(lessons)}"
        record = Record("glossary", f"{path}#{row['id']}", title, location, [passage])
        if name.strong:  # "term, term (synonym, synonym)"
            record.terms = [title, *title.split(", ")]
            record.synonyms = get_text(name).removeprefix(title).strip(" ()").split(", ")
            if lessons.a:
                self.definitions.append((record, unquote(str(lessons.a["href"]))))
        self.records.append(record)

    def add_api_entry(self, path: str, location: str, entry: Tag) -> None:
        signature = entry.select("dt")[0]
        anchor = str(signature["id"])
        name = get_public_name(anchor)
        passages = list(find_passages(entry)) or [Passage("")]
        _, parenthesis, parameters = get_text(signature).partition("(")
        passages[0].text = f"{name}{parenthesis}{parameters}: {passages[0].text}"
        self.records.append(Record("api", f"{path}#{anchor}", name, location, passages))

    def link_definitions(self) -> None:
        """Copy each glossary entry's names to the section that teaches it."""
        for entry, url in self.definitions:
            if section := self.sections.get(url):
                section.terms += entry.terms
                section.synonyms += entry.synonyms


def parse_page(html: str) -> BeautifulSoup:
    page = BeautifulSoup(html, "html.parser")
    for element in page.select(EXCLUDED):
        element.extract()
    for formula in page.select("span.math"):
        formula.string = format_formula(formula.text.removeprefix(r"\(").removesuffix(r"\)"))
    return page


def find_passages(parent: Tag) -> Iterator[Passage]:
    for block in parent.select("p:not(tr p, .rubric), tr, pre, li:not(:has(p))"):
        if block.name == "pre":
            lines = map(str.strip, block.text.splitlines())
            yield from (Passage(line, is_code=True) for line in lines if line)
        elif text := " · ".join(filter(None, map(get_text, block.select("td") or [block]))):
            yield Passage(text, [get_text(bold) for bold in block.select("strong")])


def get_text(element: Tag | None) -> str:
    return " ".join(element.text.split()) if element else ""

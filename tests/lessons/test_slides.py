"""The `slides` metadata: the lessons' own, and how any notebook's becomes a deck."""

import re

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from regression_course.lessons import find_lessons, read_notebook
from regression_course.publishing.slides.deck import build_deck
from tests.lessons.slide_numbers import find_unsupported_slide_numbers

PROSE = """## Slopes

The slope is 1.25. It is $b$ in

$$
y = bx.
$$

| A | B |
|---|---|
| a1 | b1 |
| a2 | b2 |

- first
- second
"""
QUESTION = """**1. Which?**

<details><summary>This</summary>

**No.** Too low.

</details>
<details><summary>That</summary>

**Right.** It fits.

</details>"""


def create_notebook(slides=None):
    outputs = [
        new_output("stream", text="cost 4.4770\n<b>done</b>\n"),
        new_output("display_data", {"image/png": "AAAA", "text/plain": "A line"}),
    ]
    cells = [
        new_markdown_cell("# 1. Lines\n\n**Why lines?**\n\nWelcome.", id="top"),
        new_markdown_cell(PROSE, id="prose", metadata={"slides": slides} if slides else {}),
        new_code_cell("if ready:\n    fit()", id="plot", outputs=outputs),
        new_markdown_cell("It rises.\n\n## Review\n\nThink first. Then look.", id="review"),
        new_markdown_cell(QUESTION, id="quiz"),
    ]
    return new_notebook(cells=cells)


def get_text(html):
    return " ".join(BeautifulSoup(html, "html.parser").get_text().split())


@pytest.mark.parametrize("path", find_lessons(), ids=lambda path: path.stem)
def test_a_nearby_cell_has_each_number_in_slide_text(path):
    assert not list(find_unsupported_slide_numbers(read_notebook(path).cells))


def test_an_unsupported_number_is_detected():
    cells = create_notebook({"title": "37 rows", "body": "1.25, 4.48", "answer": "4.49"}).cells
    assert list(find_unsupported_slide_numbers(cells)) == [("prose", "4.49"), ("prose", "37")]


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("@formula", r"\[y = bx\]"),
        ("@table rows=2 columns=2", "B b2"),
        ("@list items=2", "second"),
        ("@plot:code lines=2", "fit()"),
        ("@plot:output lines=2", "<b>done</b>"),
        ("@quiz:question", "Which?"),
        ("@quiz:options items=2", "That"),
        ("@quiz:explanation", "Right. It fits."),
    ],
)
def test_a_reference_shows_its_part(reference, expected):
    (slide,) = build_deck("lines", create_notebook({"body": reference})).slides
    assert (slide.title, get_text(slide.blocks[0].html)) == ("Slopes", expected)


@pytest.mark.parametrize(
    ("slides", "message"),
    [
        ("text", "must be an object"),
        ({"title": "T"}, 'non-empty "body"'),
        ({"body": "x", "anser": "y"}, "Unknown keys ['anser']"),
        ({"body": "x", "title": 3}, "title must be a string"),
        ({"body": ["x", 3]}, "body must be a string"),
        ({"body": "@picture"}, "not a reference"),
        ({"body": "@formula 0"}, "not a reference"),
        ({"body": "@formula lines=1"}, "selector 'lines'"),
        ({"body": "@table rows=2-1"}, "descending range"),
        ({"body": "@table rows=3"}, "no row at position 3; found 2"),
        ({"body": "@figure"}, "no figure in cell 'prose'"),
        ({"body": "@missing:figure"}, "No cell has the id 'missing'"),
    ],
)
def test_an_error_names_the_notebook_and_the_cell(slides, message):
    with pytest.raises(ValueError, match=f"lines.ipynb, cell 'prose'.*{re.escape(message)}"):
        build_deck("lines", create_notebook(slides))


def test_a_notebook_without_metadata_gets_default_slides_with_its_prose_as_notes():
    deck = build_deck("lines", create_notebook())
    assert (deck.title, deck.title_slide.blocks[0].html) == ("1. Lines", "Why lines?")
    formula, figure, review = deck.slides
    assert [slide.title for slide in deck.slides] == ["Slopes", "Slopes", "Review"]
    assert 'src="data:image/png;base64,AAAA"' in figure.blocks[0].html
    assert get_text(review.blocks[0].html) == "Think first."
    assert "Welcome." in "".join(deck.title_slide.notes)
    assert "The slope is 1.25." in "".join(formula.notes)
    assert get_text("".join(figure.notes)) == "It rises."
    assert "Too low." in "".join(review.notes)


def test_a_title_that_repeats_a_later_heading_gets_that_sections_notes():
    slides = [{"body": "a"}, {"title": "Second", "body": "b"}]
    cell = new_markdown_cell("## First\n\nOne.\n\n## Second\n\nTwo.", metadata={"slides": slides})
    deck = build_deck("lines", new_notebook(cells=[cell]))
    assert [get_text("".join(slide.notes)) for slide in deck.slides] == ["One.", "Two."]


def test_a_named_index_shares_the_header_row():
    html = pd.DataFrame({"group": ["a"], "mean": [2]}).set_index("group").to_html()
    outputs = [new_output("display_data", {"text/html": html})]
    cell = new_code_cell("table", outputs=outputs, metadata={"slides": {"body": "@table"}})
    (slide,) = build_deck("lines", new_notebook(cells=[cell])).slides
    rows = BeautifulSoup(slide.blocks[0].html, "html.parser").select("tr")
    assert [get_text(str(row)) for row in rows] == ["group mean", "a 2"]

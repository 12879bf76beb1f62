"""The course uses the field's standard terms, and its glossary is linked in both directions."""

import ast
import re
from pathlib import Path

import pytest

import regression_course
from regression_course.exercises.questions import load_questions
from regression_course.exercises.registry import load_exercises
from regression_course.lessons import find_lessons, find_notebooks, get_notebook_name, read_notebook
from tests.lessons.links import MARKDOWN, find_links, find_sections, get_prose

(GLOSSARY,) = find_notebooks(["glossary"])
PACKAGE_DIRECTORY = Path(regression_course.__file__).parent
# A determiner or an adjective marks the nouns "miss" and "charge". The verbs are allowed.
NOUN_MARKERS = (
    r"an?|the|its|their|whose|every|of|\w+'s|squared?|absolute|typical|average|mean|vertical"
    r"|(?:larg|bigg?|small)(?:e|er|est)?|worst"
)
# Each retired wording, and the standard term that replaces it.
RETIRED_WORDS = {
    rf"(?:{NOUN_MARKERS}) miss(?:es)?|each miss": "residual",
    r"\w+_miss(?:es)?|miss(?:es)?(?:_\w+|(?= =))": "residual",
    "left over": "residual",
    "at right angles": "orthogonal",
    "lottery": "randomized experiment",
    "dummy columns?": "dummy variable",
    "pretend worlds?": "sampling distribution",
    "right on average": "unbiased",
    "(?:catch|catches|caught) the truth": "coverage",
    "putting each back": "with replacement",
    "long runs": "autocorrelation",
    "median fits?": "quantile regression",
    "weighting loop": "weighted least squares",
    "compares percentages": "elasticity",
    "false bottoms?": "local minimum",
    "bells?": "normal",
    rf"(?:(?:{NOUN_MARKERS}) |\w+_)charges?|charge(?=\()": "penalty|loss",
    "uphill(?=[(_]| =)": "gradient",
}
STANDARD_TERMS = [
    "residual sum of squares", "coefficient of determination", "orthogonal",
    "omitted-variable bias", "randomized experiment", "dummy variable", "reference level",
    "sampling distribution", "unbiased", "coverage", "with replacement", "autocorrelation",
    "quantile regression", "weighted least squares", "elasticity", "local minimum",
    "multicollinearity", "homoscedasticity", "bias–variance trade-off", "hyperparameter",
    "covariate", "cross-entropy",
]  # fmt: skip
# Bold text that is not a term: a sentence, a label, or a phrase with a number or a function word.
EMPHASIS = re.compile(
    r"[.?:\d+<]|\b(?:the|you|what|each|both|no|nothing|at|as|by|on|for|is|it|x|y)\b"
)
EMPHASIZED_WORDS = {
    "along", "across", "play", "predict", "then predict", "upload a file", "negative (closed)",
    "positive (survived)",
}  # fmt: skip
parametrize_lesson = pytest.mark.parametrize("path", find_lessons(), ids=get_notebook_name)


def normalize_text(text):
    return " ".join(text.lower().split())


def find_retired_words(*texts):
    """Return each use in context. A paragraph may use one to explain its standard term, in bold."""
    uses = []
    for paragraph in map(normalize_text, re.split(r"\n\n|\n(?=[|-])", "\n\n".join(texts))):
        bold_text = " ".join(re.findall(r"\*\*(.+?)\*\*", paragraph))
        for pattern, term in RETIRED_WORDS.items():
            for match in re.finditer(rf"\b(?:{pattern})\b", paragraph):
                if not re.search(term, bold_text):
                    uses.append(paragraph[max(0, match.start() - 30) : match.end() + 30])
    return uses


@pytest.mark.parametrize(
    ("text", "expected_count"),
    [
        ("Add the squared\nmisses. Each miss is left over.", 3),
        ("typical_miss = mean_charge(uphill(beta))", 3),
        ("The interval misses the slope, and a value is missing from the label.", 0),
        ("Each pitch will charge a fee.", 0),
        ("The **normal distribution** is shaped like a bell.", 0),
        ("The **normal distribution** is symmetric.\n\nThe bell is wide.", 1),
    ],
)
def test_retired_words_are_told_from_ordinary_ones(text, expected_count):
    assert len(find_retired_words(text)) == expected_count


@pytest.mark.parametrize("path", find_notebooks(), ids=get_notebook_name)
def test_the_notebook_uses_no_retired_word(path):
    assert not find_retired_words(*(cell.source for cell in read_notebook(path).cells))


@pytest.mark.parametrize("path", find_notebooks(), ids=get_notebook_name)
def test_its_hints_and_feedback_use_no_retired_word(path):
    texts = []
    for item in *load_exercises().values(), *load_questions().values():
        if item.lesson == path.stem:
            texts += [*item.hints, *(mistake.message for mistake in getattr(item, "mistakes", []))]
            texts += [getattr(item, "explanation", ""), *getattr(item, "replies", {}).values()]
            if edge_case := getattr(item, "edge_case", None):
                texts.append(edge_case[1])
    assert not find_retired_words(*texts)


@pytest.mark.parametrize("package", ["explorers", "figures"])
def test_summaries_and_labels_use_no_retired_word(package):
    """Read the string literals, which include every branch of a summary."""
    uses = {}
    for path in (PACKAGE_DIRECTORY / package).glob("*.py"):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        values = [node.value for node in nodes if isinstance(node, ast.Constant)]
        uses[path.name] = find_retired_words(*(each for each in values if isinstance(each, str)))
    assert uses
    assert not {name: each for name, each in uses.items() if each}


@pytest.mark.parametrize("paths", [find_lessons(), [GLOSSARY]], ids=["lessons", "glossary"])
def test_every_standard_term_occurs(paths):
    text = normalize_text(" ".join(get_prose(read_notebook(path)) for path in paths))
    assert not [term for term in STANDARD_TERMS if not re.search(rf"\b{term}", text)]


@parametrize_lesson
def test_the_lesson_links_to_the_glossary(path):
    assert GLOSSARY in dict(find_links(path))


@pytest.mark.parametrize("path", find_notebooks(["problems"]), ids=get_notebook_name)
def test_the_problem_set_and_its_lesson_link_to_each_other(path):
    (lesson_path,) = find_notebooks([path.name[:2]])
    assert path in dict(find_links(lesson_path))
    assert lesson_path in dict(find_links(path))


def find_bold_text(prose):
    return re.findall(r"<strong>(.+?)</strong>", MARKDOWN.render(prose), re.DOTALL)


def normalize_term(term):
    """Ignore letter case, line breaks and plurals."""
    return re.sub(r"s\b", "", normalize_text(term))


@parametrize_lesson
def test_every_bold_term_is_in_the_glossary(path):
    """A term must occur in an entry's first column, or in bold in its definition."""
    glossary = get_prose(read_notebook(GLOSSARY))
    names = re.findall(r"^\| \*\*(.+?) \|", glossary, re.MULTILINE) + find_bold_text(glossary)
    index = normalize_term(" | ".join(names))
    lesson = get_prose(read_notebook(path)).split("## What you learned")[0]
    phrases = set(map(normalize_text, find_bold_text(lesson))) - EMPHASIZED_WORDS
    terms = [normalize_term(phrase) for phrase in phrases if not EMPHASIS.search(phrase)]
    assert terms
    assert not [term for term in terms if not re.search(rf"\b{re.escape(term)}(?!\w)", index)]


def test_the_glossary_is_in_alphabetical_order():
    terms = re.findall(
        r"^\| \*\*(.+?)(?:, |\*\*)", get_prose(read_notebook(GLOSSARY)), re.MULTILINE
    )
    keys = [re.findall(r"[a-z\d]+", term.lower().replace("'", "")) for term in terms]
    assert keys
    assert keys == sorted(keys)


def test_every_glossary_entry_links_to_a_section_of_a_lesson():
    lines = get_prose(read_notebook(GLOSSARY)).splitlines()
    # An entry is a table row. A header is the row above a rule.
    entries = [
        line
        for line, next_line in zip(lines, [*lines[1:], ""], strict=True)
        if line.startswith("|") and not re.search(r"^\|[ :]*---", f"{line}\n{next_line}", re.M)
    ]
    assert len(entries) > len(STANDARD_TERMS)
    lessons = find_lessons()
    unlinked = [
        entry.split("|")[1].strip()
        for entry in entries
        if not any(
            target in lessons and fragment in find_sections(target)
            for target, fragment in find_links(GLOSSARY, entry)
        )
    ]
    assert not unlinked

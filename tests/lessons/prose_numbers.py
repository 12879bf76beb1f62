"""Compare the numbers in a notebook's prose with the code cells around them."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from regression_course.lessons import is_question_cell

NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?"
PROSE_NUMBER = re.compile(rf"(?<![\w.])(?:\$</span>|€)?(?P<digits>{NUMBER})(?P<percent>%)?")
CELL_NUMBER = re.compile(rf"(?<![\w.])({NUMBER}(?:e[-+]?\d+)?)(%?)")
PLOT_CALL = re.compile(r"(?:axes|left|right|plt)\.\w+\(.*")  # sizes and opacities support no claim
FOLDED_TEXT = re.compile(r"<details>.*?</details>", re.DOTALL)
CELLS_BEFORE, CELLS_AFTER = 2, 1  # the code cells that count as nearby
DATA_UNIT = 10_000  # the restaurant data count people and dollars in this unit

# Results that the prose cites far from their cell. Some cell of the notebook must still show them.
DISTANT_RESULTS = {
    "04": "0.0243",
    "08": "0.025 70,000 1.58 10.49",
    "10": "0.09",
    "14": "€18 €15 €21 €114 €32",
}
# Numbers that no stored output shows: units, premises, examples, bounds, other lessons' settings,
# one-digit roundings, and readings of a moved slider, which that lesson's tests check.
# A key is a prefix of a notebook's name, such as "07" or "problems/07".
GIVEN_NUMBERS = {
    "": "10,000 95%",
    "00": "100,000 200,000 199,600",
    "01": "50,000",
    "02": "1,000",
    "03": "1,000",
    "04": "40% 3,000",
    "07": "100,000",
    "08": "99% 0.9 90% 1%",
    "09": "100,000 1% 10% 20% 1,000 1,100",
    "11": "1,500",
    "12": "20,000",
    "13": "2.7 0.01 0.5",
    "problems/10": "0.1",
    "which_call": "1,500 90% 0.9 0.1",
}


@dataclass(frozen=True)
class Number:
    """A number as written. The exponent of `value` is its precision: 80,300 is 8.03E+4."""

    value: Decimal
    is_percentage: bool

    def approximates(self, other):
        """Return whether `other` rounds to this number, in its own unit or in the prose's."""
        scales = [1]
        if self.is_percentage and not other.is_percentage:
            scales.append(100)
        elif self.value >= 1000:
            scales.append(DATA_UNIT)
        unit = get_last_digit_unit(self.value)
        # One decimal digit, as in 0.02, is a setting: it is exact, where 0.024 would round to it.
        tolerance = 0 if unit < 1 and self.value < 10 * unit else unit / 2
        if unit < 1 <= get_last_digit_unit(other.value):  # a count of 3 does not support 3.00
            return False
        return any(abs(other.value * scale - self.value) <= tolerance for scale in scales)

    def equals_literal(self, other):
        """Return whether a literal in code is this number: 0.3 for 30%, but not 3 for 3.00."""
        if self.is_percentage:
            return self.value == other.value * (1 if other.is_percentage else 100)
        return f"{self.value:f}" == f"{other.value:f}"


def get_last_digit_unit(value):
    return Decimal(1).scaleb(value.as_tuple().exponent)


def parse_prose(text):
    """Yield the decimals, percentages, amounts of money and numbers with a thousands separator."""
    for match in PROSE_NUMBER.finditer(re.sub(r"\]\(.*?\)", "", text)):
        if not match[0].isdigit():  # a bare integer is usually a year, a count or a lesson
            value = Decimal(match["digits"].replace(",", ""))
            if "." not in match[0] and value >= 100:
                # Trailing zeros come from rounding, to at least two significant digits.
                exponent = min(value.normalize().as_tuple().exponent, value.adjusted() - 1)
                value = value.quantize(Decimal(1).scaleb(exponent))
            yield Number(value, bool(match["percent"]))


@cache
def parse_code_or_output(text):
    text = re.sub(r"(?<=\d)\.(?=[ \]])", ".0", text)  # NumPy prints 1.0 as "1."
    matches = CELL_NUMBER.findall(re.sub(r"(?<=\d)_(?=\d)", "", text))
    return [Number(Decimal(digits.replace(",", "")), bool(percent)) for digits, percent in matches]


def find_prose_numbers(cells):
    """Yield each number in the prose, after the index of its cell.

    A problem set stores no answers, so two parts of it are exempt: the cell that states a question,
    whose numbers are premises, and the folded conclusion, which the set's own test checks.
    """
    questions = {i - 1 for i, cell in enumerate(cells) if is_question_cell(cell)}
    for index, cell in enumerate(cells):
        if cell.source.startswith("## Questions"):  # their numbers are hypothetical
            return
        if cell.cell_type == "markdown" and index not in questions:
            text = FOLDED_TEXT.sub("", cell.source) if questions else cell.source
            yield from ((index, number) for number in parse_prose(text))


def is_shown(number, cell):
    """Return whether a code cell prints the number, or has it as a literal."""
    outputs = "\n".join(output.get("text") or output.data["text/plain"] for output in cell.outputs)
    return any(map(number.approximates, parse_code_or_output(outputs))) or any(
        map(number.equals_literal, parse_code_or_output(PLOT_CALL.sub("", cell.source)))
    )


def find_unsupported_numbers(name, cells, numbers):
    """Yield the entries of `numbers` that no nearby cell shows and no earlier prose established."""

    def select(table):
        entries = [text for prefix, text in table.items() if name.startswith(prefix)]
        return set(parse_prose(" ".join(entries)))

    established, distant = select(GIVEN_NUMBERS), select(DISTANT_RESULTS)
    code_cells = {index: cell for index, cell in enumerate(cells) if cell.cell_type == "code"}
    for prose_index, number in numbers:
        if number in established:
            continue
        before = [cell for index, cell in code_cells.items() if index < prose_index]
        after = [cell for index, cell in code_cells.items() if index > prose_index]
        if number not in distant:
            before, after = before[-CELLS_BEFORE:], after[:CELLS_AFTER]
        if any(is_shown(number, cell) for cell in before + after):
            established.add(number)
        else:
            yield prose_index, number

"""Read the numbers in an explorer's summary."""

import re

EXPONENT_CHARACTERS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def parse_numbers(summary):
    """Return the numbers in `summary`, including those written as 16,280 or 3 × 10⁻⁷."""
    text = re.sub(r"( × )?10(?=[⁻⁰¹²³⁴-⁹])", lambda match: "e" if match[1] else "1e", summary)
    text = text.translate(EXPONENT_CHARACTERS).replace(",", "")
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?(?:e-?\d+)?", text)]

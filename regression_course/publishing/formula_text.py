"""Write an inline TeX formula as one line of Unicode, for the search index and its excerpts."""

import re
import unicodedata
from xml.etree.ElementTree import Element, fromstring

from docutils.utils.math import MathError
from docutils.utils.math.latex2mathml import tex2mathml

SUBSCRIPTS = dict(zip("0123456789+−aehijklmnoprstx", "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ", strict=True))
SUPERSCRIPTS = dict(zip("0123456789+−()ijknpT*∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱʲᵏⁿᵖᵀ**", strict=True))
COMBINING_ACCENTS = {"ˆ": "\u0302", "^": "\u0302", "ˉ": "\u0304", "¯": "\u0304", "˜": "\u0303"}
SPACED_OPERATORS = set("=+−×≈±<>≤≥←")


def format_formula(tex: str) -> str:
    r"""Return `tex` as text, or an ellipsis if docutils cannot parse it.

    >>> format_formula(r"\hat y = \beta_0 + \frac{x^2}{n - 1}")
    'ŷ = β₀ + x²/(n − 1)'
    """
    try:
        mathml = tex2mathml(tex.replace(r"\dots", r"\ldots"))
    except MathError:
        return "…"
    text = format_element(fromstring(mathml.replace("&ApplyFunction;", " ")))
    text = re.sub(r"(^|[(,=])\s*− ", r"\1 −", text).replace("( ", "(")  # a unary minus
    return unicodedata.normalize("NFC", " ".join(text.split()))


def format_element(element: Element) -> str:
    """Format a MathML element and its descendants."""
    match element.tag.rpartition("}")[2], [format_element(child) for child in element]:
        case "mfrac", [numerator, denominator]:
            fraction = f"{parenthesize(numerator)}/{parenthesize(denominator)}"
            return f"({fraction})" if denominator.isdecimal() else fraction  # (1/2)x, not 1/2x
        case "msqrt", parts:
            return f"√{parenthesize(''.join(parts))}"
        case "mover", [base, accent]:
            return base + COMBINING_ACCENTS.get(accent, "")
        case "msub" | "munder", [base, subscript]:
            return base + format_script(subscript, SUBSCRIPTS, "_")
        case "msup", [base, superscript]:
            return base + format_script(superscript, SUPERSCRIPTS, "^")
        case "msubsup" | "munderover", [base, subscript, accent] if accent in COMBINING_ACCENTS:
            return base + COMBINING_ACCENTS[accent] + format_script(subscript, SUBSCRIPTS, "_")
        case "msubsup" | "munderover", [base, subscript, superscript]:
            base += format_script(subscript, SUBSCRIPTS, "_")
            return base + format_script(superscript, SUPERSCRIPTS, "^")
        case "mspace" | "mtd", parts:
            return f"{''.join(parts)} "
        case "mi", [] if len(element.text or "") > 1:  # a function, such as ln
            return f" {element.text}"
        case _, []:
            text = (element.text or "").replace("𝖳", "T")  # the transpose is sans-serif
            return f" {text} " if text in SPACED_OPERATORS else text.replace(",", ", ")
        case _, parts:
            return "".join(parts)


def format_script(text: str, characters: dict[str, str], operator: str) -> str:
    """Use the raised or lowered `characters` if there is one for each character of `text`."""
    compact = text.replace(" ", "")
    if set(compact) <= characters.keys():
        return "".join(characters[character] for character in compact)
    return operator + parenthesize(text)


def parenthesize(text: str) -> str:
    """Add parentheses unless `text` is a number, a name, or one symbol with its scripts."""
    scripts = "".join([*SUBSCRIPTS.values(), *SUPERSCRIPTS.values()])
    is_atom = re.fullmatch(rf"(?:[\d.]+|[A-Za-z]{{3,}}|∂?\w)[{scripts}]*", text)
    return text if is_atom else f"({text.strip()})"

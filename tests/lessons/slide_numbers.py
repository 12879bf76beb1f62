"""Compare the numbers in slide text with the cells around the slide."""

import re
from decimal import Decimal

from regression_course.publishing.slides.metadata import Reference, parse_slides
from tests.lessons.prose_numbers import NUMBER, is_shown, parse_prose

CELLS_BEFORE, CELLS_AFTER = 3, 5  # a slide is stored on the cell where its topic starts
ANY_NUMBER = re.compile(rf"(?<![\w.^]){NUMBER}")


def find_numbers(text):
    return {Decimal(digits.replace(",", "")) for digits in ANY_NUMBER.findall(text)}


def get_cell_text(cell):
    outputs = [each.get("text") or each.data["text/plain"] for each in cell.get("outputs", [])]
    return "\n".join([cell.source, *outputs])


def find_unsupported_slide_numbers(cells):
    """Yield (cell id, number) where no nearby or referenced cell states or rounds to the number."""
    for index, cell in enumerate(cells):
        for slide in parse_slides(cell.metadata.get("slides", [])):
            items = [slide.title or "", *slide.body, *slide.answer]
            cell_ids = {item.cell_id for item in items if isinstance(item, Reference)}
            nearby = cells[max(0, index - CELLS_BEFORE) : index + CELLS_AFTER + 1]
            nearby += [each for each in cells if each.id in cell_ids]
            text = "\n".join(item for item in items if isinstance(item, str))
            text = re.sub(r"(?m)^\d+\. ", "", text)  # the markers of a numbered list
            supported = find_numbers("\n".join(map(get_cell_text, nearby))) | {
                number.value
                for number in parse_prose(text)
                if any(is_shown(number, each) for each in nearby if each.cell_type == "code")
            }
            yield from ((cell.id, f"{value}") for value in sorted(find_numbers(text) - supported))

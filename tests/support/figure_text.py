"""Check the numbers and the text layout of a matplotlib figure."""

import re
from itertools import combinations

from matplotlib.text import Text

from regression_course.figures.style import apply_course_style

# E-notation, a long integer without separators, a non-finite value, or negative zero.
BAD_NUMBER = re.compile(r"\de[-+]?\d|(?<![.\d])\d{5}|\b(nan|inf|undefined)\b|∞|-0(\.0+)?(?![.\d])")


def list_texts(axes):
    """Return the visible, non-empty texts of `axes`, without the ticks beyond its limits."""
    texts = [*axes.texts, *(each for each in axes.get_children() if isinstance(each, Text))]
    if axes.get_legend():
        texts += axes.get_legend().get_texts()
    for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
        texts += [axis.label, axis.offsetText, *(tick.label1 for tick in axis._update_ticks())]
    return [text for text in dict.fromkeys(texts) if text.get_visible() and text.get_text()]


@apply_course_style()  # the number of ticks depends on the font size
def assert_text_is_readable(figure):
    assert not figure.texts and not figure.legends
    column_width = figure.bbox.width / len(figure.axes)
    assert column_width / figure.dpi <= 4.4 + 1e-9
    for index, axes in enumerate(figure.axes):
        boxes = {text: text.get_window_extent() for text in list_texts(axes)}
        for text, box in boxes.items():
            assert text.get_fontsize() >= 12, text
            assert not BAD_NUMBER.search(text.get_text()), text
            assert index * column_width <= box.x0 <= box.x1 <= (index + 1) * column_width, text
            assert 0 <= box.y0 <= box.y1 <= figure.bbox.height, text
        # The bounding box of slanted text is much larger than the text.
        upright = [text for text in boxes if text.get_rotation() % 90 == 0]
        for first, second in combinations(upright, 2):
            assert not boxes[first].overlaps(boxes[second]), (first, second)

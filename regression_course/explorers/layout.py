"""A figure layout in which each panel, with its labels, has the same width."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox

from .explorer import create_figure

LEFT_MARGIN_INCHES, RIGHT_MARGIN_INCHES = 0.04, 0.1


class EqualColumnLayout(ConstrainedLayoutEngine):
    """Constrained layout equalises the axes, so long tick labels would make a panel too wide."""

    def execute(self, fig: Figure) -> None:
        super().execute(fig)
        column_width = fig.bbox.width / len(fig.axes)
        for index, axes in enumerate(fig.axes):
            axes.set_anchor("NW")  # a fixed aspect ratio leaves its spare room on the right
            outer, inner = (
                axes.get_tightbbox(bbox_extra_artists=[], for_layout_only=True),
                axes.bbox,
            )
            assert outer is not None
            left = index * column_width + LEFT_MARGIN_INCHES * fig.dpi + inner.x0 - outer.x0
            right = (index + 1) * column_width - RIGHT_MARGIN_INCHES * fig.dpi
            right -= outer.x1 - inner.x1
            position = axes.get_position(original=True)
            bottom = position.y0 if axes.axison else 0
            width = fig.bbox.width
            axes.set_position(Bbox.from_extents(left / width, bottom, right / width, position.y1))
            axes.set_in_layout(True)  # `set_position` turns it off


def create_panels(panel_count: int) -> tuple[Figure, list[Axes]]:
    """Return a figure and its row of axes, in columns of equal width."""
    figure, _ = create_figure(panel_count)
    figure.set_layout_engine(EqualColumnLayout())
    return figure, figure.axes

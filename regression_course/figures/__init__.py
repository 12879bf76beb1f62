"""The course's one style, and the plots that more than one lesson draws."""

from .contours import cost_contours
from .style import BLACK, BLUE, GREEN, GREY, ORANGE, POPULATION, PROFIT, PURPLE, SKY
from .surface import surface_and_contours

__all__ = [
    "BLACK",
    "BLUE",
    "GREEN",
    "GREY",
    "ORANGE",
    "POPULATION",
    "PROFIT",
    "PURPLE",
    "SKY",
    "cost_contours",
    "surface_and_contours",
]

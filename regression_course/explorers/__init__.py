"""Interactive figures. `explorer.py` holds the class that they share."""

lazy from .accuracy import lost_digits
lazy from .classification import threshold
lazy from .contour_maps import cost_map, descent_steps
lazy from .convergence import distance_to_exact
lazy from .dependence import autocorrelation
lazy from .descent import learning_rate
lazy from .diagnostics import influence
lazy from .faster_descent import momentum
lazy from .hypothesis_tests import power
lazy from .lines import city_profit, line_squares
lazy from .overdispersion import dispersion
lazy from .overfitting import bias_variance
lazy from .own_data import your_data
lazy from .polynomials import degree
lazy from .predictors import confounder
lazy from .regularization import penalty
lazy from .surface import cost_surface
lazy from .uncertainty import intervals

# In the order of the course.
__all__ = [
    "city_profit",
    "line_squares",
    "degree",
    "learning_rate",
    "cost_map",
    "cost_surface",
    "descent_steps",
    "distance_to_exact",
    "bias_variance",
    "confounder",
    "intervals",
    "influence",
    "penalty",
    "momentum",
    "lost_digits",
    "threshold",
    "your_data",
    "power",
    "dispersion",
    "autocorrelation",
]

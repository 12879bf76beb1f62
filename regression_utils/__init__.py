"""What the lessons import, as `import regression_utils as ru`."""

# The teaching tools need matplotlib, pandas or IPython, so each loads on first use.
lazy from regression_course import explorers as explore
lazy from regression_course import figures
lazy from regression_course.exercises.custom import Mistake, register_exercise, register_question
lazy from regression_course.exercises.learner import check, check_answer, hint, progress, solution
lazy from regression_course.figures.display import show
lazy from regression_course.figures.style import use_style
lazy from regression_course.reporting.report import report
lazy from regression_course.synthetic.lookalikes import make_lookalikes
lazy from regression_course.tables.reader import read_table

from .datasets.bundled import load_candidate_cities, load_restaurants, load_test_cities, sample_file
from .datasets.generators import (
    make_cubic,
    make_linear,
    make_multiple,
    make_polynomial,
    make_sine,
    make_yes_no,
)
from .fitting.cost import cost, cost_surface
from .fitting.cross_validation import degree_errors
from .fitting.descent import GradientDescent
from .fitting.models import LinearRegression, PolynomialRegression
from .fitting.paths import descent_path, minibatch_path

__all__ = [name for name in dir() if name[0] != "_" and name not in ("datasets", "fitting")]

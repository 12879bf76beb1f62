"""The questions of problem set 02: polynomial trends in yearly mean CO2."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ..questions import register_question
from ..registry import Mistake
from ..type_aliases import Array

if TYPE_CHECKING:
    from pandas import DataFrame


@cache
def load_yearly_means() -> DataFrame:
    from statsmodels.datasets import co2

    weekly = co2.load_pandas().data
    weekly = weekly.assign(year=weekly.index.year)
    return weekly.groupby("year", as_index=False).agg(ppm=("co2", "mean"), weeks=("co2", "count"))


def load_complete_years() -> DataFrame:
    yearly = load_yearly_means()
    return yearly[yearly["weeks"] >= 45]


def count_complete_years() -> int:
    return len(load_complete_years())


register_question(
    "co2_year_count",
    count_complete_years,
    hints=[
        '`yearly["weeks"] >= 45` is true for each row that you should keep.',
        "Put that condition inside `yearly[...]`. `len(complete)` counts the rows.",
    ],
    mistakes=[
        Mistake(
            "nothing_dropped",
            lambda: len(load_yearly_means()),
            "That counts every year. The condition alone has one entry for each row: put it "
            "inside `yearly[...]`, and count the rows of the result.",
        ),
        Mistake(
            "dropped_rows",
            lambda: len(load_yearly_means()) - count_complete_years(),
            "That is the number of years with fewer than 45 weeks. Count those that remain.",
        ),
    ],
    explanation="That drops 1958, when the record began, and 1964, which has no measurement from "
    "February to April.",
)

register_question(
    "co2_residual_pattern",
    "b",
    hints=[
        "A residual is the observed value minus the fitted value. Which sign do the first years "
        "have? The middle years? The last?",
        "Where the residuals fall, CO2 is rising more slowly than the line. Where they climb, it "
        "is rising faster.",
    ],
    replies={
        "a": "The line is close, compared with the whole rise. But the residual plot removes that "
        "rise, and what remains is not random scatter.",
        "c": "If your plot shows an arch, check the sign: a residual is the observed value minus "
        "the fitted value.",
        "d": "A model that fits the noise has very small residuals. A smooth pattern in them is "
        "a part of the trend that the model is not flexible enough to follow.",
    },
    explanation="The line is too low at both ends and too high in the middle. That was hard to "
    "see in the first panel, which is why we plot residuals.",
)


def fit_trend(table: DataFrame, degree: int) -> Array:
    """The coefficients for years since 1980, with the highest power first."""
    return np.polyfit(table["year"] - 1980, table["ppm"], degree)


def fit_quadratic() -> Array:
    return fit_trend(load_complete_years(), 2)[::-1]


def fit_quadratic_to_calendar_years() -> Array:
    complete = load_complete_years()
    return np.polyfit(complete["year"], complete["ppm"], 2)[::-1]


register_question(
    "co2_quadratic",
    fit_quadratic,
    hints=[
        "The highest power is 2, so the degree is 2, and there are three coefficients.",
        "`np.polyfit(x, y, 2)` lists the highest power first. `[::-1]` reverses the order.",
    ],
    mistakes=[
        Mistake(
            "highest_first",
            lambda: fit_quadratic()[::-1],
            "The highest power is first, as `np.polyfit` lists it. Put the constant first.",
        ),
        Mistake(
            "calendar_years",
            fit_quadratic_to_calendar_years,
            "That is the same curve, but with the calendar year as x, so its constant is a "
            "prediction for the year 0. Subtract 1980 from the year.",
        ),
        Mistake(
            "cubic",
            lambda: fit_trend(load_complete_years(), 3)[::-1],
            "That is a cubic. `np.polyfit` takes the degree, which is one less than the number "
            "of coefficients.",
        ),
        Mistake(
            "all_years",
            lambda: fit_trend(load_yearly_means(), 2)[::-1],
            "That fit includes the years with months missing. Take x and y from `complete`.",
        ),
    ],
    explanation="The constant is the fitted concentration in 1980, in ppm. The second coefficient "
    "is the curve's slope in that year only, in ppm a year. The third is positive, so the slope "
    "increases with time.",
)


def split_by_year(last_training_year: int = 1990) -> tuple[DataFrame, DataFrame]:
    complete = load_complete_years()
    is_training = complete["year"] <= last_training_year
    return complete[is_training], complete[~is_training]


def predict_ppm(coefficients: Array, year: Array | int) -> Array:
    return np.polyval(coefficients, year - 1980)


def compute_rmse_by_degree(training: DataFrame, test: DataFrame) -> Array:
    """The RMSE on `test` of degrees 1 to 5, each fitted to `training`."""
    fits = [fit_trend(training, degree) for degree in range(1, 6)]
    residuals = np.array([test["ppm"] - predict_ppm(fit, test["year"]) for fit in fits])
    return np.sqrt(np.mean(residuals**2, axis=1))


def compute_training_rmse() -> Array:
    training, _ = split_by_year()
    return compute_rmse_by_degree(training, training)


NO_SQUARE_ROOT_MESSAGE = "Those are mean squared errors, in ppm squared. Take their square roots."
SPLIT_MESSAGE = "Your training set stops at 1989. It should include 1990: use `<=`."

register_question(
    "co2_training_rmse",
    compute_training_rmse,
    hints=[
        "`fits = [np.polyfit(x[is_training], y[is_training], degree) for degree in range(1, 6)]`",
        "For each `fit` in `fits`, the residuals are "
        "`y[is_training] - np.polyval(fit, x[is_training])`.",
        "The RMSE is `np.sqrt(np.mean(residuals**2))`. Append each one to a list.",
    ],
    mistakes=[
        Mistake("no_square_root", lambda: compute_training_rmse() ** 2, NO_SQUARE_ROOT_MESSAGE),
        Mistake(
            "all_years",
            lambda: compute_rmse_by_degree(load_complete_years(), load_complete_years()),
            "Those use all the years. Fit and evaluate on the years up to 1990 alone.",
        ),
        Mistake(
            "fitted_to_all_years",
            lambda: compute_rmse_by_degree(load_complete_years(), split_by_year()[0]),
            "Those curves were fitted to all the years. Fit them to the training set alone.",
        ),
        Mistake(
            "split_at_1989",
            lambda: compute_rmse_by_degree(split_by_year(1989)[0], split_by_year(1989)[0]),
            SPLIT_MESSAGE,
        ),
        Mistake(
            "one_degree_short",
            lambda: compute_training_rmse()[:-1],
            "Degree 5 is missing: `range(1, 5)` stops at 4.",
        ),
    ],
    explanation="The training error falls sharply from degree 1 to degree 2, and hardly at all "
    "after that. It can never rise with the degree.",
)


def compute_test_rmse() -> Array:
    training, test = split_by_year()
    return compute_rmse_by_degree(training, test)


register_question(
    "co2_test_rmse",
    compute_test_rmse,
    hints=[
        "Keep `fits` as it is. Only the rows on which you compute the residuals change.",
        "For each `fit`, the residuals are `y[~is_training] - np.polyval(fit, x[~is_training])`.",
    ],
    mistakes=[
        Mistake(
            "training_error",
            compute_training_rmse,
            "Those are the training errors. Compute the residuals of 1991 to 2001.",
        ),
        Mistake(
            "fitted_to_all_years",
            lambda: compute_rmse_by_degree(load_complete_years(), split_by_year()[1]),
            "Those curves were fitted to all the years, so they have already seen the test set. "
            "Use the fits to the training set.",
        ),
        Mistake(
            "fitted_to_test_set",
            lambda: compute_rmse_by_degree(split_by_year()[1], split_by_year()[1]),
            "Those curves were refitted to the test set. Use the fits to the training set.",
        ),
        Mistake("no_square_root", lambda: compute_test_rmse() ** 2, NO_SQUARE_ROOT_MESSAGE),
        Mistake(
            "split_at_1989", lambda: compute_rmse_by_degree(*split_by_year(1989)), SPLIT_MESSAGE
        ),
    ],
    explanation="Every test error is well above its training error. Every test year lies beyond "
    "the training set, so these predictions are already extrapolations.",
)


def choose_degree() -> int:
    return int(np.argmin(compute_test_rmse())) + 1  # index 0 is degree 1


register_question(
    "co2_degree",
    choose_degree,
    hints=[
        "Which of your two lists measures predictions for years that the fit has not seen?",
        "Find the smallest entry of that list. The first entry, at index 0, is for degree 1.",
    ],
    mistakes=[
        Mistake(
            "lowest_training_error",
            lambda: int(np.argmin(compute_training_rmse())) + 1,
            "That degree has the lowest training error, as the highest degree always does. Look "
            "at its test error.",
        ),
        Mistake(
            "index",
            lambda: int(np.argmin(compute_test_rmse())),
            "Another degree has a lower test error. If you used `np.argmin`, it returns an "
            "index, and index 0 is degree 1.",
        ),
        Mistake(
            "smallest_gap",
            lambda: int(np.argmin(compute_test_rmse() - compute_training_rmse())) + 1,
            "That degree has the smallest gap between its test and training errors, but only "
            "because it underfits the training set. Compare the test errors themselves.",
        ),
        Mistake(
            "second_lowest_test_error",
            lambda: int(np.argsort(compute_test_rmse())[1]) + 1,
            "That degree has the second lowest test error. Print each degree beside its test "
            "RMSE: the list starts at degree 1.",
        ),
    ],
    explanation="It wins on this split, and some other splits pick another degree. The test set "
    "has now helped to choose the model, so the winner's test error tends to be optimistic.",
)


def forecast_ppm(table: DataFrame, year: int) -> Array:
    return np.array([predict_ppm(fit_trend(table, degree), year) for degree in (2, 3, 4)])


def forecast_2050() -> Array:
    return forecast_ppm(load_complete_years(), 2050)


register_question(
    "co2_forecast",
    forecast_2050,
    hints=[
        "x counts the years since 1980, so 2050 is x = 70.",
        "For each degree, the forecast is `np.polyval(np.polyfit(x, y, degree), 70)`.",
    ],
    mistakes=[
        Mistake(
            "calendar_year",
            lambda: forecast_ppm(load_complete_years(), 1980 + 2050),
            "You predicted at x = 2050, which is the year 4030. x counts the years since 1980.",
        ),
        Mistake(
            "years_since_2000",
            lambda: forecast_ppm(load_complete_years(), 1980 + 50),
            "You predicted at x = 50, which is the year 2030. x counts the years since 1980.",
        ),
        Mistake(
            "training_set_only",
            lambda: forecast_ppm(split_by_year()[0], 2050),
            "Those curves were fitted to the years up to 1990. Refit them to all of `complete`.",
        ),
    ],
    explanation="These three curves were fitted to the same data. Plot them to see how they "
    "come to differ so much.",
)

register_question(
    "co2_forecast_meaning",
    "d",
    hints=[
        "Compare the gaps between your three forecasts with the test RMSEs.",
        "How far beyond its training set did the test go? How far beyond the data is 2050?",
    ],
    replies={
        "a": "That RMSE was measured 1 to 11 years beyond the training set, and 2050 is 49 years "
        "beyond the data. It does not measure the accuracy of a forecast so far ahead.",
        "b": "The highest degree always has the lowest training error. That says nothing about "
        "years outside the data.",
        "c": "Their spread shows that the choice of model matters, but it is not a bound. Try "
        "degree 5, which fits the measured years as well as they do.",
    },
    explanation="Far from the data, a polynomial follows its highest power, whatever the "
    "atmosphere does. For 2020 the cubic predicts 394 ppm. The annual mean on Mauna Loa turned "
    "out to be 414 ppm (source: NOAA Global Monitoring Laboratory, gml.noaa.gov/ccgg/trends).",
)

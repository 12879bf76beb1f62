"""Put a fit into words: the choices made, each coefficient, and the predictive accuracy."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
lazy from statsmodels.stats.stattools import durbin_watson

from ..tables.names import format_row_labels
from .formatting import format_distinct, format_value
from .grouping import Grouping
from .prediction import is_nonnegative
from .predictors import Term
from .table_fit import TableFit
from .time_order import TimeOrder
from .validation import MAX_GROUP_FOLDS, get_validation_time

LESSONS = {
    8: "08_uncertainty",
    9: "09_diagnostics",
    13: "13_logistic_regression",
    16: "16_generalized_linear_models",
    17: "17_dependent_data",
}


@dataclass
class Choice:
    """A sentence on what was chosen and why, and the number of the lesson that teaches it."""

    sentence: str
    lesson: int

    def __str__(self) -> str:
        return f"{self.sentence} See lesson {self.lesson}."


def describe_data(fit: TableFit) -> str:
    labels = fit.specification.dropped_labels
    listing = f" ({format_row_labels(labels)})" if labels else ""
    description = (
        f"{len(fit.response.values):,} rows were used, and {len(labels):,} dropped for "
        f"missing values{listing}."
    )
    if fit.specification.degree is None:
        description += f" Cross-validation chose degree {fit.degree}."
    return description


def describe_choices(fit: TableFit) -> list[Choice]:
    return [choice for choice in (_describe_model(fit), _describe_errors(fit)) if choice]


def _describe_model(fit: TableFit) -> Choice | None:
    response, is_requested = fit.response, fit.specification.family is not None
    if fit.family == "binomial":
        reason = "as requested" if is_requested else f"because {response.name} has two values"
        return Choice(f"Logistic regression, {reason}. The event is {response.label}.", 13)
    if fit.family == "poisson":
        reason = "as requested"
        if not is_requested:
            reason = f"because {response.name} holds counts that it fits better than a line does"
        sentence, dispersion = f"Poisson regression, {reason}.", fit.regression.dispersion
        if fit.is_heteroscedastic and fit.covariance.kind != "nonrobust":
            sentence += (
                f" The intervals allow for {'over' if dispersion > 1 else 'under'}dispersion: the "
                f"variance is {format_value(dispersion, 3)} times the mean."
            )
        return Choice(sentence, 16)
    if fit.differenced_time:
        return Choice(
            f"Least squares on first differences, in {fit.differenced_time.label} order, because "
            "the residuals of the levels could be a random walk, which would make that "
            "regression spurious. Each slope is therefore short-run: it relates a change in "
            f"{response.label} to a change in the predictor over the same step.",
            17,
        )
    if response.is_logged:
        return Choice(f"Least squares on {response.label}, as requested.", 9)
    return None


def _describe_errors(fit: TableFit) -> Choice:
    kind, dependence, options = fit.covariance.kind, fit.dependence, fit.specification
    is_requested = options.cov_type is not None
    if kind in ("cluster", "jackknife"):
        assert isinstance(dependence, Grouping)
        groups, reason = (
            f"{dependence.count:,} groups",
            "the residuals within a group are correlated",
        )
        if dependence.time and dependence.count < dependence.time.period_count:
            groups, reason = f"{dependence.count} spans of time", "the residuals are autocorrelated"
        reason = "as requested" if options.groups or options.time else f"because {reason}"
        method = ", by the jackknife" if kind == "jackknife" else ""
        sentence = (
            f"Standard errors are clustered by {dependence.name} ({groups}{method}), {reason}."
        )
        if options.time and not dependence.time:
            sentence += " That allows for autocorrelation within each group."
        return Choice(sentence, 17)
    if kind in ("AR", "HAC"):
        assert isinstance(dependence, TimeOrder)
        statistic = durbin_watson(fit.regression.residuals[dependence.order])
        method = (
            f"an AR({len(fit.covariance.ar_coefficients)}) model" if kind == "AR" else "Newey–West"
        )
        reason = "as requested" if is_requested or options.time else "because the residuals show it"
        label = (fit.differenced_time or dependence).label
        widening = " They are widened for heteroscedasticity too." if fit.is_rescaled else ""
        return Choice(
            f"Standard errors allow for autocorrelation in {label} "
            f"order by {method}, {reason} (Durbin–Watson {statistic:.2f}).{widening}",
            17,
        )
    lesson = {"gaussian": 9, "binomial": 13, "poisson": 16}[fit.family]
    if kind == "nonrobust":
        reason = "as requested" if is_requested else "because no test found a need for others"
        model = "" if _describe_model(fit) else "Least squares. "
        return Choice(
            f"{model}Standard errors are classical, {reason}.", 8 if lesson == 9 else lesson
        )
    reason = "because the residuals' variance appears unequal"
    if is_requested:
        reason = "as requested"
    elif fit.family == "poisson":
        reason = "because the variance is not that of a Poisson count"
    sentence, df = f"Standard errors are robust ({kind}), {reason}.", fit.covariance.df
    if df < fit.regression.residual_df:
        sentence += f" The intervals use {df} degrees of freedom, since leverage is uneven."
    return Choice(sentence, lesson)


def describe_r_squared(fit: TableFit) -> str:
    name = {"gaussian": "R²", "binomial": "McFadden's R²", "poisson": "Deviance R²"}[fit.family]
    scale = " for the changes" if fit.differenced_time else ""
    digits = int(np.clip(2 - np.log10(max(1 - fit.r_squared, 1e-9)), 3, 8))
    return f"{name}{scale}: {fit.r_squared:z.{digits}f}."


def describe_accuracy(fit: TableFit) -> str:
    if not len(fit.held_out_errors):
        return "No cross-validated RMSE: the other rows cannot predict any held-out row."
    model_error = float(np.sqrt(fit.held_out_errors.mean()))
    baseline_error = float(np.sqrt(np.nanmean(fit.validation.baseline_errors)))
    if model_error < baseline_error:
        comparison = f"The model reduces the RMSE by {1 - model_error / baseline_error:.0%}."
    else:
        comparison = "The model predicts no better than the baseline."
    scheme, dependence = "", fit.validation_dependence
    if get_validation_time(dependence):
        scheme = " Rows were held out forward in time."
    elif isinstance(dependence, Grouping):
        scheme = f" Rows were held out by {dependence.name}."
    baseline = "the mean change" if fit.differenced_time else "the mean"
    return (
        f"Cross-validated RMSE: {format_value(model_error, 4)}. "
        f"Baseline ({baseline}): {format_value(baseline_error, 4)}. {comparison}{scheme}"
    )


def describe_validation(fit: TableFit) -> str:
    units = f"in the units of {label_response(fit)}"
    if fit.family == "binomial":
        units = "between the probability and the outcome, as 0 or 1"
    if get_validation_time(dependence := fit.validation_dependence):
        scheme = "Each span in the second half of the time is predicted from the rows before it."
    elif isinstance(dependence, Grouping):
        others = "groups" if dependence.count <= MAX_GROUP_FOLDS else "folds"
        scheme = f"Each {dependence.name} is held out whole, and predicted from the other {others}."
    else:
        scheme = "In leave-one-out cross-validation, each row is predicted from all the others."
    return f"Both are root mean squared errors, {units}. {scheme}"


def label_response(fit: TableFit) -> str:
    return f"change in {fit.response.label}" if fit.differenced_time else fit.response.label


def name_interval(fit: TableFit) -> str:
    return "95% confidence interval" if fit.family == "binomial" else "95% prediction interval"


def describe_predictions(fit: TableFit) -> str:
    if fit.family == "binomial":
        return "Low and high bound a 95% confidence interval for the probability."
    if fit.family == "poisson":
        assumption = "the count is negative binomial"
    elif fit.differenced_time:
        assumption = "the errors accumulate from the preceding observed row, as in a random walk"
    elif fit.is_heteroscedastic and fit.covariance.kind != "nonrobust":
        assumption = "the errors' spread changes with the predictors as the residuals' does"
    else:
        assumption = "the errors are normal, with constant variance"
    sentence = (
        "Low and high bound a 95% prediction interval. It assumes that the case is like the rows "
        f"in the data, and that {assumption}."
    )
    if fit.family == "gaussian" and not fit.response.is_logged and is_nonnegative(fit):
        sentence += (
            f" No {fit.response.name} in the data is negative, so an interval may stop at 0."
        )
    if fit.response.is_logged:
        sentence += " A prediction is converted back from a logarithm, so it is a median."
    return sentence


def describe_coefficients(fit: TableFit, coefficients: pd.DataFrame) -> list[str]:
    """Return an interpretation of each row of `coefficients`."""
    intercept, *slopes = coefficients[["estimate", "low", "high"]].to_numpy()
    pairs = zip(fit.design.terms, slopes, strict=True)
    return [
        _describe_intercept(fit, intercept[0]),
        *(_describe_slope(fit, term, *row) for term, row in pairs),
    ]


def _describe_intercept(fit: TableFit, estimate: float) -> str:
    terms, X, label = fit.design.terms, fit.design.X, fit.response.label
    if not fit.regression.has_intercept:
        return "Differencing removes the intercept."
    if fit.differenced_time:
        return f"The drift: the mean change in {label} between rows, if no predictor changes."
    subject = "every term below" if len(terms) > 1 else f"the term {terms[0].name}"
    quantity = "probability" if fit.family == "binomial" else "fitted value"
    value = format_value(fit.regression.invert_link(np.array([estimate]))[0], 4)
    sentence = f"Where {subject} is 0, the {quantity} of {label} is {value}."
    if (X.min(axis=0) > 0).any() or (X.max(axis=0) < 0).any():
        sentence += " No row is like that, so this is an extrapolation."
    return sentence


def _describe_slope(fit: TableFit, term: Term, estimate: float, low: float, high: float) -> str:
    if len(term.predictor_names) == 2:
        first, second = term.predictor_names
        sentence = f"An interaction: how the coefficient of {first} changes with {second}."
    elif not term.comparison:
        return (
            f"A term of the polynomial in {term.predictor_names[0]}: interpret its terms together."
        )
    else:
        sentence = f"{_describe_effect(fit, estimate * term.step)} {term.comparison}"
        if partners := _list_partners(fit, term):
            sentence += f", where {' and '.join(partners)}"
        if len(fit.design.predictors) > 1 + len(partners):
            sentence += ", with the other predictors held fixed"
        sentence += "."
        if fit.differenced_time:
            sentence = f"Short-run, between consecutive rows. {sentence}"
    if np.isnan(low):
        return f"{sentence} It describes one group, so clustering can give it no interval."
    if low <= 0 <= high:
        return f"{sentence} The confidence interval includes 0, so the sign is uncertain."
    return sentence


def _describe_effect(fit: TableFit, effect: float) -> str:
    response, direction = fit.response, "lower" if effect < 0 else "higher"
    ratio = np.exp(min(effect, 700))
    if fit.family == "binomial":
        return f"The odds of {response.label} are multiplied by {format_distinct([ratio, 1], 3)[0]}"
    if fit.family == "poisson" or response.is_logged:
        percentage = format_value(100 * abs(ratio - 1), 3)
        return f"On average, {response.name} is {percentage}% {direction}"
    return f"On average, {response.name} is {format_value(abs(effect), 4)} {direction}"


def _list_partners(fit: TableFit, term: Term) -> list[str]:
    """Describe the baseline of each predictor that interacts with `term`."""
    (name,) = term.predictor_names
    partner_names = {*pair for pair in fit.specification.interactions if name in pair} - {name}
    return [
        each.describe_baseline() for each in fit.design.predictors if each.name in partner_names
    ]

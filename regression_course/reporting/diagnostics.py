"""Check a fit's assumptions. Each check yields a warning only on strong evidence."""

from collections.abc import Hashable, Iterator
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr

from ..tables.names import format_row_labels
from .columns import split_words
from .formatting import format_value
from .grouping import Grouping
from .predictors import CategoricalPredictor, DatePredictor, LogPredictor, NumericPredictor
from .regression import Regression
from .residual_tests import run_f_test, run_variance_test
from .specification import MAX_DEGREE
from .table_fit import TableFit
from .time_order import TimeOrder, run_serial_test

ALPHA = 0.01  # Significance level of each test.
MAX_RATING_LEVELS = 30  # A predictor with so few values may be a scale or a code.
MIN_R_SQUARED = 0.01  # With many rows, even a negligible effect is significant.
MIN_ROWS_PER_TERM = 10
MIN_RELIABLE_GROUPS = 20


def collect_warnings(fit: TableFit) -> list[str]:
    checks = [_check_row_count, _check_separation, _check_collinearity, _check_level_spelling]
    if fit.regression.is_testable:
        checks += [
            _check_curvature,
            _check_heteroscedasticity,
            _check_influence,
            _check_autocorrelation,
            _check_groups,
            _check_omitted_categories,
        ]
    return [*check(fit) for check in checks]


def _check_row_count(fit: TableFit) -> Iterator[str]:
    y, term_count = fit.response.values, len(fit.design.terms)
    count, noun = len(y), "rows"
    if fit.family == "binomial":
        count, noun = int(min(y.sum(), len(y) - y.sum())), "rows with the rarer outcome"
    if count < MIN_ROWS_PER_TERM * term_count:
        yield (
            f"Too few rows: {count} {noun} for {term_count + 1} coefficients. Another sample "
            "could give very different estimates. "
            f"Aim for {MIN_ROWS_PER_TERM * term_count} or more."
        )


def _check_separation(fit: TableFit) -> Iterator[str]:
    if fit.regression.is_separated:
        yield (
            f"Separation: in some rows the predictors determine {fit.response.name} exactly, so no "
            "maximum likelihood estimate exists. These estimates use Firth's penalty. Their "
            "intervals and p-values are rough, and the true effect may be far larger."
        )


def _check_collinearity(fit: TableFit) -> Iterator[str]:
    """Warn of a variance inflation factor above 10, ignoring powers and interactions."""
    design = fit.design
    X = fit.regression.X[:, : design.main_term_count]
    centred = X - X.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=0) + 1e-300
    correlations = centred.T @ centred
    names = []
    for predictor, _ in design.list_numeric_columns():
        is_own = np.array([term.predictor_names == (predictor.name,) for term in design.terms])
        is_other, index = ~is_own[: design.main_term_count], is_own.argmax()
        with_others = correlations[is_other, index]
        slopes = np.linalg.lstsq(correlations[np.ix_(is_other, is_other)], with_others)[0]
        if with_others @ slopes > 0.9:  # R²
            names.append(str(predictor.name))
    if names:
        yield (
            f"Collinearity: the other predictors nearly determine {' and '.join(names)}. "
            "This multicollinearity inflates the coefficients' standard errors, though "
            "predictions may be sound."
        )


def _check_level_spelling(fit: TableFit) -> Iterator[str]:
    """Warn of similar levels. They are not merged, because they may differ, as Aa and aa do."""
    for predictor in fit.design.predictors:
        if not isinstance(predictor, CategoricalPredictor):
            continue
        first_spellings: dict[str, str] = {}
        for level in predictor.levels:
            key = "".join(normalize("NFKC", level).casefold().split()).strip(".")
            first_spelling = first_spellings.setdefault(key, level)
            if first_spelling != level:
                yield (
                    f"Spelling: {first_spelling!r} and {level!r} count as different levels of "
                    f"{predictor.name}. If they mean the same, spell them alike."
                )


def _can_take_logarithm(fit: TableFit, name: Hashable) -> bool:
    """Return whether a column is positive, and not a logarithm already, by its option or name."""
    is_logarithm = name in fit.specification.log or any(
        word.startswith(("log", "ln")) for word in split_words(name)
    )
    return not is_logarithm and bool(fit.specification.rows[name].min() > 0)


def _list_loggable_response(fit: TableFit) -> list[str]:
    name = fit.response.name
    return [str(name)] if fit.family == "gaussian" and _can_take_logarithm(fit, name) else []


def _check_curvature(fit: TableFit) -> Iterator[str]:
    """Test whether a predictor's next two powers explain the residuals."""
    regression = fit.regression
    for predictor, x in fit.design.list_numeric_columns():
        standardized = (x - x.mean()) / x.std()
        powers = np.vander(standardized, predictor.degree + 3)[:, :2]
        if fit.differenced_time:
            powers = np.diff(powers[fit.differenced_time.order], axis=0)
        powers = powers * regression.root_weights[:, None]
        p_value = run_f_test(powers, regression.residuals, regression.basis, MIN_R_SQUARED)
        if p_value < ALPHA / len(fit.design.predictors):
            yield (
                f"Curvature: the residuals curve with {predictor.name}, so the model underfits."
                f"{_advise_on_curvature(fit, predictor)}"
            )


def _advise_on_curvature(fit: TableFit, predictor: NumericPredictor) -> str:
    names = _list_loggable_response(fit)
    is_plain = not isinstance(predictor, DatePredictor | LogPredictor)
    if is_plain and _can_take_logarithm(fit, predictor.name):
        x = fit.specification.rows[predictor.name]
        if x.nunique() > MAX_RATING_LEVELS and x.max() > 10 * x.min():  # else it barely bends x
            names.append(str(predictor.name))
    remedies = [f"the logarithm of {' or '.join(names)}"] if names else []
    if predictor.degree < MAX_DEGREE:
        is_first = predictor is fit.design.predictors[0]
        remedies.insert(0, "a higher degree" if is_first else "a higher degree with it first in x")
    return f" Try {', or '.join(remedies)}." if remedies else ""


def _check_heteroscedasticity(fit: TableFit) -> Iterator[str]:
    is_classical = fit.covariance.kind == "nonrobust"
    if fit.family == "gaussian" and run_variance_test(fit.regression) < ALPHA:
        effect = "The intervals allow for it."
        if is_classical:
            effect = "These classical intervals do not allow for it, and may be wrong."
        advice = "".join(
            f" The logarithm of {name} may fit better." for name in _list_loggable_response(fit)
        )
        yield f"Unequal spread: the residuals show heteroscedasticity. {effect}{advice}"
    elif (
        is_classical and fit.regression.dispersion > 1 and run_variance_test(fit.regression) < ALPHA
    ):
        yield "Overdispersion: the counts vary more than these classical intervals allow."


def _check_influence(fit: TableFit) -> Iterator[str]:
    indices = np.flatnonzero(_mask_influential_rows(fit.regression))
    if len(indices):
        largest_first = indices[np.argsort(-np.abs(fit.regression.residuals[indices]))]
        yield (
            f"Influential rows: {format_row_labels(list(fit.row_labels[largest_first]))}. "
            "Such a row is an outlier, or has high leverage or a large Cook's distance. Look for "
            "a recording error or a special cause, and drop a row only for a reason."
        )


def _check_autocorrelation(fit: TableFit) -> Iterator[str]:
    time = fit.differenced_time or fit.dependence
    if fit.differenced_time:
        slope = format_value(fit.level_regression.beta[1], 3)
        yield (
            "Spurious regression: unrelated series that drift often look related, so only the "
            "changes were compared. The coefficients are short-run effects, and a real long-run "
            f"effect may be far larger. In levels, {fit.design.terms[0].name} has a slope of "
            f'{slope}, which these data do not establish. cov_type="AR" fits the levels.'
        )
    elif fit.has_unit_root:
        yield (
            "Spurious regression: the residuals could be a random walk, and then no slope here is "
            "established, whatever its p-value."
        )
    if isinstance(time, TimeOrder) and not fit.specification.time:
        is_handled = fit.differenced_time or fit.covariance.kind in ("AR", "HAC")
        if not is_handled or run_serial_test(fit.level_regression, time) < ALPHA:
            effect = "allow for it" if is_handled else "ignore it, so they are probably too narrow"
            yield (
                f"Runs in time: the residuals show autocorrelation in {time.label} order. "
                f"The intervals {effect}."
            )


def _check_groups(fit: TableFit) -> Iterator[str]:
    grouping = fit.dependence
    if not isinstance(grouping, Grouping):
        return
    if fit.covariance.kind not in ("cluster", "jackknife"):
        yield (
            f"Grouped rows: these intervals ignore the groups in {grouping.name}, so they may be "
            "too narrow."
        )
    elif grouping.count < MIN_RELIABLE_GROUPS and not grouping.time:
        yield (
            f"Few groups: {grouping.name} has only {grouping.count}, so the intervals are rough. "
            "More rows in each group would not help."
        )


def _check_omitted_categories(fit: TableFit) -> Iterator[str]:
    for grouping in fit.search.find_omitted_categories(fit.level_regression, fit.design):
        if not isinstance(fit.dependence, Grouping) or fit.dependence.name != grouping.name:
            yield (
                f"Omitted predictor: the residuals differ by {grouping.name}, which has too few "
                "levels to cluster by. Consider adding it to x."
            )


def _mask_influential_rows(fit: Regression) -> NDArray[np.bool_]:
    """Mark outliers, rows with Cook's distance above 1, and rows with leverage 1."""
    row_count, df = len(fit.y), fit.residual_df
    leverage = np.where(fit.is_predictable, fit.leverage, 0)
    # The fraction by which deleting each row would reduce the residual sum of squares.
    reduction = fit.residuals**2 / (1 - leverage) / (fit.residuals @ fit.residuals)
    reduction = reduction.clip(0, 1 - 1e-15)
    studentized_residuals = np.sqrt((df - 1) * reduction / (1 - reduction))
    p_values = 2 * stdtr(df - 1, -studentized_residuals)
    cooks_distance = df * reduction * leverage / (1 - leverage) / (row_count - df)

    # The Bonferroni test assumes normal errors, which the other families do not have.
    is_outlier = (p_values < ALPHA / row_count) & (fit.family == "gaussian")
    has_high_leverage = leverage > max(0.5, 4 * leverage.mean())
    is_influential = (cooks_distance > 1) & ((p_values < ALPHA) | has_high_leverage)
    return is_outlier | is_influential | ~fit.is_predictable

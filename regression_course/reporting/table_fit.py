"""Choose a model for a table, and fit it: the family, the degree, then the standard errors."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import stdtr
lazy from statsmodels.genmod.families import Binomial, Poisson

from regression_utils.fitting.input_validation import Array

from .covariance import Covariance, estimate_independent, estimate_newey_west, estimate_robust
from .dependence import ALPHA, Dependence, DependenceSearch, estimate_dependent
from .design import Design
from .grouping import Grouping
from .predictors import CategoricalPredictor
from .regression import Family, Regression
from .residual_tests import run_autocorrelation_test, run_variance_test
from .response import could_be_count, encode_response, is_count_model_better
from .specification import Specification
from .time_order import TimeOrder, could_have_unit_root, create_time_order
from .validation import Validation, is_within_standard_error, validate_fit

MAX_AUTO_DEGREE = 6
VARIANCE_ALPHA = 0.08  # Robust errors cost little when they are not needed.


class TableFit:
    """The model that `specification` and the data select.

    `regression` is the fit that is reported. It is `level_regression`, unless `differenced_time`
    is set: then it fits the changes between consecutive rows in that order.
    """

    def __init__(self, specification: Specification) -> None:
        self._choose_model(specification)
        time_names = self.dependence.names if isinstance(self.dependence, TimeOrder) else []
        if specification.rows[time_names].isna().any(axis=None):  # those rows have no order
            self._choose_model(specification.require_columns(time_names))
        self.regression, self.row_labels = self.level_regression, self.specification.rows.index
        self.differenced_time: TimeOrder | None = None
        self.has_unit_root = (
            isinstance(self.dependence, TimeOrder)
            and self.regression.is_testable
            and could_have_unit_root(self.regression, self.design, self.dependence)
        )
        if self.has_unit_root and self._can_difference():
            self._fit_differences()
        # In a very small table, needless robust errors would be far wider.
        alpha = min(VARIANCE_ALPHA, self.regression.residual_df / 200)
        self.is_heteroscedastic = run_variance_test(self.regression) < alpha
        self.covariance = self._estimate_covariance()

    @cached_property
    def validation(self) -> Validation:
        return validate_fit(self.regression, self.validation_dependence)

    @property
    def validation_dependence(self) -> Dependence | None:
        """What to hold out. A level that has its own dummy variable cannot be held out whole."""
        names = [
            each.name for each in self.design.predictors if isinstance(each, CategoricalPredictor)
        ]
        is_predictor = isinstance(self.dependence, Grouping) and self.dependence.name in names
        return None if is_predictor else self.dependence

    @property
    def held_out_errors(self) -> Array:
        """The squared error of each row that validation scores."""
        return self.validation.errors[~np.isnan(self.validation.errors)]

    @property
    def r_squared(self) -> float:
        """The share of the deviance that is explained: R², or McFadden's for a binary y."""
        fit = self.regression
        if self.family == "gaussian":
            return float(1 - np.mean(fit.residuals**2) / fit.y.var())
        deviance = (Binomial() if self.family == "binomial" else Poisson()).deviance
        return float(1 - deviance(fit.y, fit.fitted_values) / deviance(fit.y, fit.y.mean()))

    @property
    def is_rescaled(self) -> bool:
        """Whether autoregressive errors are widened for heteroscedasticity too."""
        return (
            self.covariance.kind == "AR" and self.is_heteroscedastic and self.family == "gaussian"
        )

    def tabulate_coefficients(self) -> pd.DataFrame:
        fit = self.regression
        errors = self.covariance.compute_standard_errors(fit.to_beta)
        with np.errstate(divide="ignore", invalid="ignore"):  # an exact fit has errors of 0
            if self.is_rescaled:
                robust, classical = (
                    estimate_independent(fit, kind).compute_standard_errors(fit.to_beta)
                    for kind in ("HC3", "nonrobust")
                )
                errors *= np.fmax(robust / classical, 1)
            errors[self.list_inestimable_indices()] = np.nan
            p_values = 2 * stdtr(self.covariance.df, -abs(fit.beta / errors))
        margins = self.covariance.critical_value * errors
        table = pd.DataFrame(
            {"estimate": fit.beta, "low": fit.beta - margins, "high": fit.beta + margins},
            pd.Index(
                ["intercept", *(term.name for term in self.design.terms)],
                name="first differences" if self.differenced_time else None,
            ),
        ).assign(std_error=errors, p_value=p_values)
        if self.family != "gaussian":
            name = "odds_ratio" if self.family == "binomial" else "rate_ratio"
            with np.errstate(over="ignore"):
                ratios = np.exp(table[["estimate", "low", "high"]].to_numpy())
            table[[name, f"{name}_low", f"{name}_high"]] = ratios
        return table

    def list_inestimable_indices(self) -> list[int]:
        """Return the coefficients with no valid standard error, counting the intercept as 0.

        Clustering cannot estimate one for a term that is confined to one group.
        """
        if not self.regression.has_intercept:
            return [0]
        if self.covariance.kind not in ("cluster", "jackknife"):
            return []
        assert isinstance(self.dependence, Grouping)
        group_counts = np.count_nonzero(self.dependence.sum_rows(abs(self.design.X)), axis=0)
        indices = [int(index) + 1 for index in np.flatnonzero(group_counts == 1)]
        has_group_effects = len(indices) >= self.dependence.count - 1
        return [0, *indices] if has_group_effects else indices

    def find_stepped_trend(self) -> int | None:
        """Return the index of a differenced term that is a coarser unit of the time, if any.

        The year in quarterly data changes only in first quarters, but stands for a steady trend.
        """
        names = self.differenced_time.names if self.differenced_time else []
        if len(names) < 2:
            return None
        terms = enumerate(self.design.terms)
        return next((index for index, term in terms if term.predictor_names == (names[0],)), None)

    def _fit_candidate(self, degree: int, family: Family) -> tuple[Design, Regression]:
        if (degree, family) not in self._candidates:
            options = self.specification
            design = Design(options.rows[options.x], degree, options.log, options.interactions)
            terms = pd.DataFrame(design.X, options.rows.index, [term.name for term in design.terms])
            self._candidates[degree, family] = (
                design,
                Regression(terms, self.response.values, family),
            )
        return self._candidates[degree, family]

    def _choose_model(self, specification: Specification) -> None:
        """Set the family, the degree and the dependence, and fit the levels."""
        self.specification = specification
        rows, y = specification.rows, specification.y
        self.response = encode_response(rows[y], specification.family, y in specification.log)
        self.search = DependenceSearch(
            rows.drop(columns=[y]), specification.groups, specification.time
        )
        self._candidates: dict[tuple[int, Family], tuple[Design, Regression]] = {}
        self.family = self._choose_family()

        self.degree = specification.degree or self._choose_degree(None)
        self.design, _ = self._fit_candidate(self.degree, self.family)
        self.dependence = self._find_dependence()
        if specification.degree is None and self.dependence:
            self.degree = self._choose_degree(self.validation_dependence)
            self.dependence = self._find_dependence() or self.dependence
        self.design, self.level_regression = self._fit_candidate(self.degree, self.family)
        self._candidates.clear()

    def _choose_family(self) -> Family:
        if self.specification.family:
            return self.specification.family
        if self.response.event is not None:
            return "binomial"
        if could_be_count(self.response):
            degree = self.specification.degree or 1
            _, count = self._fit_candidate(degree, "poisson")
            if is_count_model_better(count, self._fit_candidate(degree, "gaussian")[1]):
                return "poisson"
        return "gaussian"

    def _choose_degree(self, dependence: Dependence | None) -> int:
        """Return the lowest degree whose error is within one standard error of the best."""
        scores = {1: validate_fit(self._fit_candidate(1, self.family)[1], dependence)}
        if np.isnan(scores[1].errors).all():
            return 1
        for degree in range(2, MAX_AUTO_DEGREE + 1):
            try:
                _, fit = self._fit_candidate(degree, self.family)
            except ValueError:  # the data cannot support this degree
                break
            score = validate_fit(fit, dependence)
            if fit.is_separated or (np.isnan(score.errors) != np.isnan(scores[1].errors)).any():
                break  # errors on different rows are not comparable
            scores[degree] = score
        best = min(scores.values(), key=lambda score: np.nanmean(score.errors))
        return next(degree for degree in scores if is_within_standard_error(scores[degree], best))

    def _find_dependence(self) -> Dependence | None:
        """Search for a dependence, of the kind that `cov_type` requires if it requires one."""
        design, fit = self._fit_candidate(self.degree, self.family)
        found, cov_type = self.search.find_dependence(fit, design), self.specification.cov_type
        if cov_type == "cluster" and not isinstance(found, Grouping):
            raise ValueError('cov_type="cluster" found no groups. Name their column with groups=.')
        if cov_type in ("HAC", "AR") and not isinstance(found, TimeOrder):
            time = self.search.get_time_dependence()
            has_groups = self.specification.groups not in (None, False)
            if has_groups or self.specification.time is False or isinstance(time, Grouping):
                raise ValueError(
                    f'cov_type="{cov_type}" requires a single time series, with one row for each '
                    'time and no groups. For a panel, use cov_type="cluster".'
                )
            return time
        return found

    def _can_difference(self) -> bool:
        assert isinstance(self.dependence, TimeOrder)
        coarse_names = set(self.dependence.names[:-1][:1])
        # Only a linear term in a coarser unit of the time can stand for a steady trend.
        coarse_terms = [
            term for term in self.design.terms if coarse_names & set(term.predictor_names)
        ]
        return (
            self.family == "gaussian" and not self.specification.cov_type and len(coarse_terms) < 2
        )

    def _fit_differences(self) -> None:
        """Fit the changes. Their intercept is a drift, unless a predictor is the time already."""
        time = self.dependence
        assert isinstance(time, TimeOrder)
        self.differenced_time = time
        changes = np.diff(self.design.X[time.order], axis=0)
        if (index := self.find_stepped_trend()) is not None:
            changes[:, index] = changes[:, index].mean()
        is_trend = changes.std(axis=0) <= 1e-6 * abs(changes.mean(axis=0))
        has_trend = is_trend.any() or any(name in self.specification.x for name in time.names[:1])
        self.row_labels = self.row_labels[time.order[1:]]
        terms = pd.DataFrame(changes, self.row_labels, [term.name for term in self.design.terms])
        y_changes = np.diff(self.response.values[time.order])
        self.regression = Regression(terms, y_changes, "gaussian", has_intercept=not has_trend)
        self.dependence = create_time_order(terms, [])

    def _estimate_covariance(self) -> Covariance:
        fit, dependence, cov_type = self.regression, self.dependence, self.specification.cov_type
        if (
            self.differenced_time
            and run_autocorrelation_test(fit.residuals[1:], fit.residuals[:-1]) > ALPHA
        ):
            dependence = None
        if cov_type == "HAC":
            assert isinstance(dependence, TimeOrder)
            return estimate_newey_west(fit, dependence)
        if dependence and cov_type in (None, "cluster", "AR") and fit.residuals.any():
            return estimate_dependent(fit, dependence, allow_jackknife=cov_type is None)
        if cov_type in (None, "cluster", "AR"):
            return (
                estimate_robust(fit)
                if self.is_heteroscedastic
                else estimate_independent(fit, "nonrobust")
            )
        return estimate_independent(fit, str(cov_type))

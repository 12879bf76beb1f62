"""The questions of problem set 17: a break in the Nile's flow, and a trend in sea temperature."""

from typing import TYPE_CHECKING

import numpy as np

from ..questions import register_question
from ..registry import Mistake
from ..type_aliases import Array

if TYPE_CHECKING:
    from pandas import DataFrame
    from statsmodels.regression.linear_model import RegressionResults

SEASONAL_FORMULA = "temperature ~ decade + C(month)"


def fit_formula(formula: str, table: DataFrame, **options: object) -> RegressionResults:
    import statsmodels.formula.api as smf

    return smf.ols(formula, table).fit(**options)


def get_interval(fit: RegressionResults, term: str) -> Array:
    return fit.conf_int().loc[term].to_numpy()


def load_nile() -> DataFrame:
    from statsmodels.datasets import nile

    return nile.load_pandas().data


def find_break_year() -> int:
    nile = load_nile()
    years, volumes = nile["year"].to_numpy(), nile["volume"].to_numpy()

    def compute_rss(year: int) -> float:
        segments = volumes[years < year], volumes[years >= year]
        return sum(np.sum((segment - segment.mean()) ** 2) for segment in segments)

    return min(range(1881, 1962), key=compute_rss)


def find_largest_drop_year() -> int:
    return int(load_nile().set_index("year")["volume"].diff().idxmin())


register_question(
    "nile_break_year",
    find_break_year,
    hints=[
        "For a given year, this is a regression on one dummy variable: 1 from that year on.",
        "Fit it for each candidate year, and keep the year with the smallest RSS.",
    ],
    mistakes=[
        Mistake(
            "last_year_of_old_level",
            lambda: find_break_year() - 1,
            "That is the last year of the old level. The dummy variable should be 1 in the "
            "candidate year itself: compare with `>=`.",
        ),
        Mistake(
            "candidate_index",
            lambda: find_break_year() - 1881,
            "That is an index into the list of candidates. Give the year.",
        ),
        Mistake(
            "largest_single_drop",
            find_largest_drop_year,
            "That is the largest drop from one year to the next, which is mostly noise. Compare "
            "the RSS of the two-level models, which use every year.",
        ),
    ],
    explanation="No other split of the century into two levels has a smaller RSS.",
)


def fit_nile(formula: str = "volume ~ year + after", shift: int = 0) -> RegressionResults:
    nile = load_nile()
    nile["after"] = (nile["year"] >= find_break_year() + shift).astype(int)
    return fit_formula(formula, nile)


def compute_nile_trend_interval() -> Array:
    return get_interval(fit_nile(), "year")


register_question(
    "nile_trend_interval",
    compute_nile_trend_interval,
    hints=[
        "The model has two predictors: the year, and a dummy variable for the new level.",
        "`conf_int()` has a row for each coefficient. The trend is the coefficient of the year.",
    ],
    mistakes=[
        Mistake(
            "break_omitted",
            lambda: get_interval(fit_nile("volume ~ year"), "year"),
            "That is your colleague's model, whose slope absorbs the break. Add a dummy "
            "variable for the new level.",
        ),
        Mistake(
            "interval_of_break",
            lambda: get_interval(fit_nile(), "after"),
            "That is the interval for the change of level. Give the one for the year.",
        ),
        Mistake(
            "break_one_year_late",
            lambda: get_interval(fit_nile(shift=1), "year"),
            "Your dummy variable starts a year late. It should be 1 in the break year itself.",
        ),
        Mistake(
            "separate_trends",
            lambda: get_interval(fit_nile("volume ~ year * after"), "year"),
            "With an interaction, that is the trend before the break alone. Fit a single trend.",
        ),
    ],
    explanation="With the break in the model, little autocorrelation is left in the residuals, so "
    "a classical interval is reasonable. It treats the break year as known.",
)

register_question(
    "nile_conclusion",
    "b",
    hints=[
        "Which trends does your interval include?",
        "For each claim, ask which column of the table could support it.",
    ],
    replies={
        "a": "The decline in your colleague's fit came from omitting the break. With the break in "
        "the model, the estimated trend is not even negative.",
        "c": "An interval that includes zero does not prove that the trend is zero. Yours includes "
        "trends that would add up to a sizeable change over a century.",
        "d": "The table has only years and flows. It can date a change, but cannot separate "
        "building works from rainfall, or from a change in measurement.",
    },
    explanation="The omitted break looked like both a trend and autocorrelation. No standard error "
    "would have repaired that model.",
)

register_question(
    "nile_break_p_value",
    "d",
    hints=[
        "How many models did you fit before you chose this one?",
        "Imagine running the same search on a series with no break. How often would the best "
        "year have p below 0.05?",
    ],
    replies={
        "a": "The t test also assumes that the model was chosen before seeing the responses. You "
        "kept the most significant of many.",
        "b": "The search does matter, but consider its direction. The year with the smallest RSS "
        "is also the year with the smallest p-value.",
        "c": "The summary counts two coefficients, but you estimated the year too, and it cannot "
        "know that.",
    },
    explanation="This is multiple testing: with no break at all, the best year is significant in "
    "about two series in five. To get a valid p-value, repeat the whole search on simulated series "
    "with no break. The Nile's break is large enough to pass that test too.",
)


def load_monthly_temperatures() -> DataFrame:
    """A row for each month, in time order."""
    from statsmodels.datasets import elnino

    table = elnino.load_pandas().data.melt("YEAR", var_name="month", value_name="temperature")
    return table.assign(decade=table["YEAR"] / 10).sort_values("YEAR", kind="stable")


def load_unsorted_temperatures() -> DataFrame:
    """The order that `melt` returns: every January, then every February."""
    return load_monthly_temperatures().sort_index()


def compute_lag_1(formula: str, table: DataFrame) -> float:
    residuals = fit_formula(formula, table).resid.to_numpy()
    return residuals[1:] @ residuals[:-1] / (residuals @ residuals)


def compute_residual_autocorrelation() -> float:
    return compute_lag_1(SEASONAL_FORMULA, load_monthly_temperatures())


SORT_ADVICE = 'After `melt`, `sort_values("YEAR", kind="stable")` puts the rows in time order.'
UNSORTED_MESSAGE = (
    "Your rows are not in time order: `melt` lists every January, then every February. A lag of "
    f"one row is then a year. {SORT_ADVICE}"
)

register_question(
    "nino_autocorrelation",
    compute_residual_autocorrelation,
    hints=[
        '`elnino.set_index("YEAR").stack()` lists the temperatures in time order.',
        "Regress on time and `C(month)`. Entry 1 of `sm.tsa.acf(fit.resid)` is lag 1.",
    ],
    # Pearson's correlation and the Durbin–Watson estimate treat the two end rows differently.
    tolerance=0.005,
    mistakes=[
        Mistake(
            "not_in_time_order",
            lambda: compute_lag_1(SEASONAL_FORMULA, load_unsorted_temperatures()),
            UNSORTED_MESSAGE,
        ),
        Mistake(
            "months_in_alphabetical_order",
            lambda: compute_lag_1(
                SEASONAL_FORMULA, load_monthly_temperatures().sort_values(["YEAR", "month"])
            ),
            f"Your months are in alphabetical order, from APR to SEP. {SORT_ADVICE}",
        ),
        Mistake(
            "unstable_sort",
            lambda: compute_lag_1(
                SEASONAL_FORMULA, load_unsorted_temperatures().sort_values("YEAR")
            ),
            "Your years are in order, but not the months within them: by default, `sort_values` "
            f"may reorder rows that have the same key. {SORT_ADVICE}",
        ),
        Mistake(
            "season_omitted",
            lambda: compute_lag_1("temperature ~ decade", load_monthly_temperatures()),
            "That value still includes the seasonal cycle. Use the residuals of a model that has "
            "`C(month)`.",
        ),
    ],
    explanation="A month that is warm for its season is nearly always followed by another.",
)


def compute_hac_interval(
    table: DataFrame,
    formula: str = SEASONAL_FORMULA,
    max_lag: int = 24,
    use_t: bool = True,
    use_correction: bool = False,
) -> Array:
    options = {"maxlags": max_lag, "use_correction": use_correction}
    fit = fit_formula(formula, table, cov_type="HAC", cov_kwds=options, use_t=use_t)
    return get_interval(fit, "decade")


def compute_monthly_interval() -> Array:
    return compute_hac_interval(load_monthly_temperatures())


def compute_classical_monthly_interval() -> Array:
    return get_interval(fit_formula(SEASONAL_FORMULA, load_monthly_temperatures()), "decade")


PER_YEAR_MESSAGE = "That is in °C per year. Convert it to °C per decade."

register_question(
    "nino_hac_interval",
    compute_monthly_interval,
    hints=[
        "Measure time in decades, or rescale the interval afterwards. Keep the rows in time order.",
        'Pass `cov_type="HAC"`, `cov_kwds={"maxlags": 24}` and `use_t=True` to `fit`.',
    ],
    alternative_solutions=[
        lambda: compute_hac_interval(load_monthly_temperatures(), use_t=False),
        lambda: compute_hac_interval(load_monthly_temperatures(), use_correction=True),
        lambda: compute_hac_interval(load_monthly_temperatures(), use_t=False, use_correction=True),
    ],
    mistakes=[
        Mistake(
            "classical",
            compute_classical_monthly_interval,
            "That is the classical interval, which assumes independent errors. Set `cov_type`.",
        ),
        Mistake("per_year", lambda: compute_monthly_interval() / 10, PER_YEAR_MESSAGE),
        Mistake(
            "per_month",
            lambda: compute_monthly_interval() / 120,
            "That is in °C per month. Convert it to °C per decade.",
        ),
        Mistake(
            "not_in_time_order",
            lambda: compute_hac_interval(load_unsorted_temperatures()),
            UNSORTED_MESSAGE,
        ),
        Mistake(
            "season_omitted",
            lambda: compute_hac_interval(load_monthly_temperatures(), "temperature ~ decade"),
            "That model leaves the seasonal cycle in the residuals. Add `C(month)`.",
        ),
    ],
    explanation="The slope is unchanged, and the interval is about two and a half times as wide as "
    "the classical one.",
)


def compute_yearly_interval() -> Array:
    yearly = load_monthly_temperatures().groupby("decade", as_index=False)["temperature"].mean()
    return get_interval(fit_formula("temperature ~ decade", yearly), "decade")


def compute_interval_with_year_in_mean() -> Array:
    from statsmodels.datasets import elnino

    table = elnino.load_pandas().data
    table = table.assign(temperature=table.mean(axis=1), decade=table["YEAR"] / 10)
    return get_interval(fit_formula("temperature ~ decade", table), "decade")


register_question(
    "nino_yearly_interval",
    compute_yearly_interval,
    hints=[
        "Average the twelve month columns within each row of `elnino`. That gives 61 values.",
        "Regress them on time in decades. A yearly mean has no season to adjust for.",
    ],
    mistakes=[
        Mistake("per_year", lambda: compute_yearly_interval() / 10, PER_YEAR_MESSAGE),
        Mistake(
            "year_column_averaged",
            compute_interval_with_year_in_mean,
            "Your row means include the `YEAR` column. Average only the twelve months.",
        ),
        Mistake(
            "monthly_rows",
            compute_classical_monthly_interval,
            "That is the classical interval from the monthly rows. Fit the 61 yearly means.",
        ),
    ],
    explanation="Successive yearly residuals are nearly uncorrelated, and this interval is close "
    "to the Newey–West one. The ACF is negative at two years, so it may be a little too wide.",
)

register_question(
    "nino_interval_choice",
    "a",
    hints=[
        "Compare the monthly and the yearly fits: first their slopes, then their residuals' ACFs.",
        "Use your lag-1 autocorrelation to estimate the effective sample size of the monthly rows.",
    ],
    replies={
        "b": "A narrower interval is better only if it has the stated coverage. The two fits have "
        "the same slope, so averaging lost nothing about the trend.",
        "c": "Autocorrelated errors do not in themselves bias a slope. All three intervals have "
        "the same centre, and differ only in width.",
        "d": "They remove the average yearly cycle. The autocorrelation that you computed is what "
        "remains after that.",
    },
    explanation="The effective sample size is a few dozen, not 732. The classical formula counts "
    "each month of one El Niño as separate evidence.",
)

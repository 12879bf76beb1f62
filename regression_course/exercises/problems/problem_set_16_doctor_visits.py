"""The questions of problem set 16: doctor visits and hospital admissions on self-rated health."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ..questions import register_question
from ..registry import Mistake
from ..type_aliases import Array

if TYPE_CHECKING:
    from pandas import DataFrame, Series
    from statsmodels.base.model import LikelihoodModelResults as Results

RATINGS = ["excellent", "good", "fair", "poor"]
PREDICTORS = "health + female + xage"
POOR_HEALTH_TERM = "health[T.poor]"


@cache
def load_person_years() -> DataFrame:
    from importlib.resources import files

    import pandas as pd

    table = pd.read_csv(files("statsmodels.datasets.randhie") / "src" / "randhie.csv")
    is_rated = [table[column] == 1 for column in ("hlthg", "hlthf", "hlthp")]
    return table.assign(health=np.select(is_rated, RATINGS[1:], "excellent"))


def aggregate_by_person(person_years: DataFrame) -> DataFrame:
    """One row per person. Each person's rows are in order of year, so `first` is their entry."""
    by_person = person_years.groupby("zper")
    people = by_person[["health", "female", "xage", "site", "plan", "income"]].first()
    return people.assign(visits=by_person["mdvis"].sum(), years=by_person["time"].sum())


@cache
def load_adults() -> DataFrame:
    return aggregate_by_person(load_person_years()).query("xage >= 18")


def compute_rates(people: DataFrame) -> Series:
    totals = people.groupby("health")[["visits", "years"]].sum().loc[RATINGS]
    return totals["visits"] / totals["years"]


def compute_adult_rates() -> Series:
    return compute_rates(load_adults())


register_question(
    "visits_rates",
    compute_adult_rates,
    hints=[
        "Group by `zper`. Take the first `xage`, `female` and `health`, and the sums of `mdvis` "
        "and `time`. Select the adults after that.",
        "Group the adults by `health`. Divide each group's total visits by its total years.",
    ],
    mistakes=[
        Mistake(
            "exposure_ignored",
            lambda: compute_rates(load_adults().assign(years=1)),
            "Those are visits per person, over the whole study. Divide by the years of cover.",
        ),
        Mistake(
            "mean_of_rates",
            lambda: compute_rates(load_adults().eval("visits = visits / years").assign(years=1)),
            "That averages each person's own rate, so a month of cover weighs as much as five "
            "years. Divide the total visits by the total years.",
        ),
        Mistake(
            "children_included",
            lambda: compute_rates(aggregate_by_person(load_person_years())),
            "That includes the children. Keep the people who were 18 or older in their first row.",
        ),
        Mistake(
            "rows_selected_by_age",
            lambda: compute_rates(aggregate_by_person(load_person_years().query("xage >= 18"))),
            "That includes people who turned 18 during the study. Make one row per person first, "
            "and then select by age at entry.",
        ),
    ],
    explanation="The rate rises at each step down in health. The groups also differ in age and "
    "sex, which these rates do not adjust for.",
    min_digits=3,
)


def fit_poisson(
    predictors: str = PREDICTORS, has_exposure: bool = True, **options: object
) -> Results:
    import statsmodels.api as sm
    import statsmodels.formula.api as smf

    adults = load_adults()
    exposure = adults["years"] if has_exposure else None
    model = smf.glm(
        f"visits ~ {predictors}", adults, family=sm.families.Poisson(), exposure=exposure
    )
    return model.fit(**options)


def compute_rate_ratio() -> float:
    return np.exp(fit_poisson().params[POOR_HEALTH_TERM])


register_question(
    "visits_rate_ratio",
    compute_rate_ratio,
    hints=[
        "The response is a count, and the years of cover differ from person to person.",
        "Use `smf.glm` with the Poisson family and `exposure=`. Exponentiate one coefficient.",
    ],
    mistakes=[
        Mistake(
            "coefficient",
            lambda: np.log(compute_rate_ratio()),
            "That is the coefficient, a difference in the logarithm of the rate. Exponentiate it.",
        ),
        Mistake(
            "exposure_ignored",
            lambda: np.exp(fit_poisson(has_exposure=False).params[POOR_HEALTH_TERM]),
            "That compares counts, not rates. People were covered for different lengths of time.",
        ),
        Mistake(
            "unadjusted",
            lambda: np.exp(fit_poisson("health").params[POOR_HEALTH_TERM]),
            "That is the ratio of the raw rates. Add sex and age to the model.",
        ),
        Mistake(
            "reference_level_reversed",
            lambda: 1 / compute_rate_ratio(),
            "That compares excellent health with poor. Make excellent the reference level.",
        ),
    ],
    explanation="It is smaller than the ratio of the raw rates: sex and age account for part of "
    "that difference.",
)


def estimate_dispersion() -> float:
    fit = fit_poisson()
    return fit.pearson_chi2 / fit.df_resid


register_question(
    "visits_dispersion",
    estimate_dispersion,
    hints=[
        "Use the Pearson residuals of the model that you have just fitted.",
        "Divide the fit's `pearson_chi2` by its residual degrees of freedom.",
    ],
    mistakes=[
        Mistake(
            "assumed_scale",
            lambda: fit_poisson().scale,
            "That is the dispersion that the Poisson family assumes. Estimate it from the data.",
        ),
        Mistake(
            "from_deviance",
            lambda: (fit := fit_poisson()).deviance / fit.df_resid,
            "That uses the deviance, which is a biased guide to the variance of skewed counts. "
            "Use the Pearson residuals.",
        ),
        Mistake(
            "predictors_ignored",
            lambda: (visits := load_adults()["visits"]).var() / visits.mean(),
            "That is the variance of the raw counts over their mean. It includes the differences "
            "that the predictors and the exposure explain. Use the model's Pearson residuals.",
        ),
        Mistake(
            "square_root",
            lambda: np.sqrt(estimate_dispersion()),
            "That is the factor for the standard errors. The dispersion is a ratio of variances.",
        ),
    ],
    explanation="The Poisson family assumes 1. Keep that in mind for every question below.",
)


def extract_interval(fit: Results) -> Array:
    return np.exp(fit.conf_int().loc[POOR_HEALTH_TERM].to_numpy())


def compute_robust_interval() -> Array:
    return extract_interval(fit_poisson(cov_type="HC0"))


def compute_clustered_interval() -> Array:
    household_ids = load_adults().groupby(["site", "plan", "income"]).ngroup()
    return extract_interval(fit_poisson(cov_type="cluster", cov_kwds={"groups": household_ids}))


@cache
def fit_negative_binomial(predictors: str = PREDICTORS, has_exposure: bool = True) -> Results:
    import statsmodels.formula.api as smf

    adults = load_adults()
    exposure = adults["years"] if has_exposure else None
    model = smf.negativebinomial(f"visits ~ {predictors}", adults, exposure=exposure)
    return model.fit(disp=False, maxiter=200)


register_question(
    "visits_interval",
    compute_robust_interval,
    alternative_solutions=[compute_clustered_interval],
    hints=[
        "Two of the lesson's three remedies assume a formula for the variance. Use the other.",
        'Refit with `cov_type="HC0"`, and exponentiate both ends of the interval.',
    ],
    mistakes=[
        Mistake(
            "poisson_interval",
            lambda: extract_interval(fit_poisson()),
            "That interval assumes a variance equal to the mean, which you have just refuted.",
        ),
        Mistake(
            "quasi_poisson_interval",
            lambda: extract_interval(fit_poisson(scale="X2")),
            "Quasi-Poisson is an improvement, but it assumes a variance proportional to the mean.",
        ),
        Mistake(
            "negative_binomial_interval",
            lambda: extract_interval(fit_negative_binomial()),
            "The negative binomial is an improvement, but it assumes a variance of μ + κμ².",
        ),
        Mistake(
            "log_scale",
            lambda: np.log(compute_robust_interval()),
            "That is the interval for the coefficient. Exponentiate both ends.",
        ),
    ],
    explanation="It is about five times as wide as the Poisson interval, and still excludes 1.",
)

register_question(
    "visits_ratio_meaning",
    "b",
    hints=[
        "Does a log link add to the mean, or multiply it?",
        "What did the experiment assign at random, and what did it only record?",
    ],
    replies={
        "a": "The experiment randomized insurance plans, not health. People with different "
        "ratings may differ in much else, so this comparison is observational.",
        "c": "With a log link the rates differ by a factor. Their difference in visits a year "
        "depends on sex and age.",
        "d": "The model describes the mean number of visits. The probability of at least one "
        "visit is another quantity, and cannot rise above 1.",
    },
    explanation="A rate ratio compares mean rates at the same values of the other predictors.",
)


def predict_mean_visits(fit: Results, years: float = 3) -> float:
    """The mean count for a woman of 40 in good health."""
    beta = fit.params
    return years * np.exp(
        beta["Intercept"] + beta["health[T.good]"] + beta["female"] + 40 * beta["xage"]
    )


def predict_zero_probability(years: float = 3) -> float:
    """The negative binomial has the lower AIC. Its probability of 0 is (1 + κμ)^(-1/κ)."""
    fit = fit_negative_binomial()
    kappa = fit.params["alpha"]
    return (1 + kappa * predict_mean_visits(fit, years)) ** (-1 / kappa)


register_question(
    "visits_zero_probability",
    predict_zero_probability,
    hints=[
        "A probability needs a whole distribution. Compare the AICs of the lesson's two families.",
        "Fit `smf.negativebinomial` with the exposure. Put the woman in a one-row DataFrame.",
        "`fit.get_distribution(woman, exposure=3).pmf(0)` is the probability of a count of 0.",
    ],
    mistakes=[
        Mistake(
            "poisson_family",
            lambda: np.exp(-predict_mean_visits(fit_poisson())),
            "That is the Poisson probability. Count the adults who had no visit: is it credible?",
        ),
        Mistake(
            "one_year",
            lambda: predict_zero_probability(years=1),
            "That is for one year. A prediction for new rows needs its own `exposure`. In "
            "statsmodels 0.15, `get_distribution` ignores it if the fit is from `smf.glm`.",
        ),
        Mistake(
            "poisson_family_one_year",
            lambda: np.exp(-predict_mean_visits(fit_poisson(), years=1)),
            "That is the Poisson probability, for one year. She is covered for three, and your "
            "dispersion is evidence against that family.",
        ),
        Mistake(
            "mean_count",
            lambda: predict_mean_visits(fit_negative_binomial()),
            "That is her mean number of visits. Find the probability that the count is 0.",
        ),
    ],
    explanation="The negative binomial has by far the lower AIC. The Poisson model calls this "
    "ordinary event almost impossible.",
    tolerance=0.01,  # accepts a GLM with κ fixed at 1, since the estimate is within 0.5% of that
)


def compute_likelihood_ratio_statistic() -> float:
    return 2 * (fit_negative_binomial().llf - fit_negative_binomial("female + xage").llf)


register_question(
    "visits_health_test",
    compute_likelihood_ratio_statistic,
    hints=[
        "Fit the same family twice, with and without `health`. Keep everything else the same.",
        "The statistic is twice the difference between the two fits' `llf`.",
    ],
    mistakes=[
        Mistake(
            "poisson_family",
            lambda: 2 * (fit_poisson().llf - fit_poisson("female + xage").llf),
            "That uses the Poisson likelihood, and overdispersion inflates it many times over.",
        ),
        Mistake(
            "not_doubled",
            lambda: compute_likelihood_ratio_statistic() / 2,
            "That is the gain in log-likelihood. The statistic is twice as large.",
        ),
        Mistake(
            "intercept_only",
            lambda: 2 * (fit_negative_binomial().llf - fit_negative_binomial("1").llf),
            "That tests all the predictors at once. The reduced model must keep sex and age.",
        ),
    ],
    explanation="Health has three dummy variables, so compare it with a chi-squared distribution "
    "on 3 degrees of freedom. The p-value is far below 0.001.",
    tolerance=0.01,
)


def estimate_admission_ratio(predictors: str = PREDICTORS, family: str = "Binomial") -> float:
    """The exponentiated coefficient of poor health, for any admission in the first year."""
    import statsmodels.api as sm
    import statsmodels.formula.api as smf

    rows = load_person_years().query("year == 1 and xage >= 18")
    rows = rows.assign(admitted=(rows["totadm"] > 0).astype(int))
    fit = smf.glm(f"admitted ~ {predictors}", rows, family=getattr(sm.families, family)()).fit()
    return np.exp(fit.params[POOR_HEALTH_TERM])


register_question(
    "visits_admission_ratio",
    estimate_admission_ratio,
    hints=[
        "The response is now yes or no. Find its row in the lesson's table of families.",
        'Make a column from `(rows["totadm"] > 0).astype(int)`, and use the binomial family.',
    ],
    mistakes=[
        Mistake(
            "coefficient",
            lambda: np.log(estimate_admission_ratio()),
            "That is the coefficient, on the scale of the link. Exponentiate it.",
        ),
        Mistake(
            "poisson_family",
            lambda: estimate_admission_ratio(family="Poisson"),
            "That is from the Poisson family, whose counts have no upper limit. It estimates a "
            "ratio of probabilities. Use the family whose only values are 0 and 1.",
        ),
        Mistake(
            "gaussian_family",
            lambda: estimate_admission_ratio(family="Gaussian"),
            "That is from least squares, which `smf.glm` fits if you give it no `family`.",
        ),
        Mistake(
            "unadjusted",
            lambda: estimate_admission_ratio("health"),
            "That model has health alone. Adjust for sex and age too.",
        ),
        Mistake(
            "response_reversed",
            lambda: 1 / estimate_admission_ratio(),
            "That describes staying out of hospital. A formula treats True and False as levels, "
            "and models the first. Convert the response with `.astype(int)`.",
        ),
    ],
    explanation="The binomial family suits a response that is 0 or 1.",
)

register_question(
    "visits_admission_meaning",
    "d",
    hints=[
        "An exponentiated coefficient multiplies whatever the link takes the logarithm of.",
        "The binomial family's usual link is the logit.",
    ],
    replies={
        "a": "That is a risk ratio, which needs a log link. It is nearer to 1 than your number, "
        "and close to it only when the event is rare in both groups.",
        "b": "The response says only whether there was an admission, and not how many.",
        "c": "The coefficient is added to the log-odds. Its exponential multiplies something else.",
    },
    explanation="The logit link gives odds ratios, as the log link gives rate ratios.",
)

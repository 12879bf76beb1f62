"""The questions of problem set 13: odds ratios, ROC and calibration for the 1996 vote."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ..questions import register_question
from ..registry import Mistake
from ..type_aliases import Array

if TYPE_CHECKING:
    from pandas import DataFrame, Series
    from statsmodels.discrete.discrete_model import BinaryResults

FULL_FORMULA = "vote ~ selfLR + age + educ + income"
DEMOGRAPHIC_FORMULA = "vote ~ age + educ + income"


@cache
def load_rows(subset: str) -> DataFrame:
    """The rows of "train", "test" or "all"."""
    from sklearn.model_selection import train_test_split
    from statsmodels.datasets import anes96

    survey = anes96.load_pandas().data
    train, test = train_test_split(survey, test_size=0.3, stratify=survey["vote"], random_state=0)
    return {"train": train, "test": test, "all": survey}[subset]


@cache
def fit_logit(formula: str = FULL_FORMULA, subset: str = "train") -> BinaryResults:
    import statsmodels.formula.api as smf

    return smf.logit(formula, load_rows(subset)).fit(disp=False)


def fit_full_model() -> Series:
    return fit_logit().params


def fit_least_squares() -> Series:
    import statsmodels.formula.api as smf

    return smf.ols(FULL_FORMULA, load_rows("train")).fit().params


def fit_with_default_penalty() -> Array:
    from sklearn.linear_model import LogisticRegression

    train = load_rows("train")
    model = LogisticRegression().fit(train[["selfLR", "age", "educ", "income"]], train["vote"])
    return np.append(model.intercept_, model.coef_)


PENALTY_MESSAGE = (
    "That comes from scikit-learn's default ridge penalty, which shrinks the slopes. Maximum "
    "likelihood needs `alpha=0`."
)
ALL_ROWS_MESSAGE = "That model was fitted to every row, the test set included. Fit it to `train`."

register_question(
    "vote_model",
    fit_full_model,
    hints=[
        "The lesson fits the tumour data with `smf.logit`, a formula and the training set.",
        'The formula is `"vote ~ selfLR + age + educ + income"`. End with `.fit(disp=False)`.',
    ],
    mistakes=[
        Mistake(
            "least_squares",
            fit_least_squares,
            "That is a least-squares fit, which is linear in the probability. A logistic "
            "regression is linear in the log-odds.",
        ),
        Mistake("default_penalty", fit_with_default_penalty, PENALTY_MESSAGE),
        Mistake("all_rows", lambda: fit_logit(subset="all").params, ALL_ROWS_MESSAGE),
        Mistake(
            "other_class",
            lambda: -fit_full_model(),
            "Every sign is reversed, so that is the model for supporting Clinton. Keep Dole as 1.",
        ),
        Mistake(
            "no_intercept",
            lambda: fit_logit(f"{FULL_FORMULA} - 1").params,
            "That model has no intercept. `sm.Logit` adds none: use `sm.add_constant` or a "
            "formula.",
        ),
    ],
    explanation="Each slope is a difference in log-odds, with the other predictors held fixed.",
    tolerance=0.002,  # for scikit-learn's default stopping rule
)


def compute_odds_ratio() -> float:
    return np.exp(fit_logit().params["selfLR"])


register_question(
    "vote_odds_ratio",
    compute_odds_ratio,
    hints=[
        "A coefficient is a difference in log-odds. Which function undoes a logarithm?",
        'Apply `np.exp` to `full_model.params["selfLR"]`.',
    ],
    mistakes=[
        Mistake(
            "log_odds",
            lambda: fit_logit().params["selfLR"],
            "That is the coefficient, a difference in log-odds. Exponentiate it to get the odds "
            "ratio.",
        ),
        Mistake(
            "reciprocal",
            lambda: 1 / compute_odds_ratio(),
            "That is the odds ratio for Clinton, or for one point more liberal. Dole is coded 1, "
            "and a higher `selfLR` is more conservative.",
        ),
        Mistake(
            "sigmoid",
            lambda: compute_odds_ratio() / (1 + compute_odds_ratio()),
            "That is the sigmoid of the coefficient. The sigmoid turns one row's log-odds into a "
            "probability. An odds ratio needs `np.exp`.",
        ),
        Mistake(
            "unadjusted",
            lambda: np.exp(fit_logit("vote ~ selfLR").params["selfLR"]),
            "That is the unadjusted odds ratio, from `selfLR` alone. Use the full model.",
        ),
        Mistake("default_penalty", lambda: np.exp(fit_with_default_penalty()[1]), PENALTY_MESSAGE),
    ],
    explanation="That is an adjusted odds ratio: it holds age, education and income fixed.",
)

register_question(
    "vote_odds_ratio_meaning",
    "d",
    hints=[
        "Write down the definition of the odds. What is 1 - p here?",
        "Try each statement on a first respondent whose probability is one half.",
    ],
    replies={
        "a": "That is a ratio of probabilities. If the first respondent's were one half, the "
        "second's would exceed 1.",
        "b": "The log-odds are higher by the coefficient, which is the logarithm of R.",
        "c": "The gap in log-odds is constant. The gap in probability is largest in the middle of "
        "the sigmoid, and small near 0 and 1.",
    },
    explanation="Dole's probability over Clinton's is p / (1 - p), the odds. R multiplies the "
    "odds, not the probability.",
)


def compute_age_slope_interval() -> Array:
    return fit_logit().conf_int().loc["age"].to_numpy()


def compute_age_interval() -> Array:
    return np.exp(10 * compute_age_slope_interval())


register_question(
    "vote_age_interval",
    compute_age_interval,
    hints=[
        '`full_model.conf_int().loc["age"]` is in log-odds, for one year.',
        "Ten years add ten times as much to the log-odds. Multiply first, then exponentiate.",
    ],
    mistakes=[
        Mistake(
            "log_odds",
            lambda: 10 * compute_age_slope_interval(),
            "That interval is in log-odds. Exponentiate both ends to get odds ratios.",
        ),
        Mistake(
            "log_odds_one_year",
            compute_age_slope_interval,
            "That interval is in log-odds, for one year. Scale it to ten years, then exponentiate.",
        ),
        Mistake(
            "one_year",
            lambda: np.exp(compute_age_slope_interval()),
            "That is the interval for one year. Multiply the log-odds by ten before you "
            "exponentiate.",
        ),
        Mistake(
            "multiplied_last",
            lambda: 10 * np.exp(compute_age_slope_interval()),
            "That is ten times the odds ratio for one year. Odds ratios compound, so raise it to "
            "the power 10.",
        ),
        Mistake(
            "reciprocal",
            lambda: 1 / compute_age_interval()[::-1],
            "That interval is for ten fewer years, or for supporting Clinton. Compare the older "
            "respondent's odds of supporting Dole with the younger one's.",
        ),
    ],
    explanation="The interval includes 1, so these data do not establish an association with age "
    "at equal outlook, education and income. Nor do they rule out a modest one.",
    min_digits=3,
)


def count_outcomes(threshold: float = 0.3, subset: str = "test") -> Array:
    """True negatives, false positives, false negatives and true positives."""
    from sklearn.metrics import confusion_matrix

    rows = load_rows(subset)
    return confusion_matrix(rows["vote"], fit_logit().predict(rows) >= threshold).ravel()


def compute_rates(threshold: float = 0.3, subset: str = "test") -> Array:
    tn, fp, fn, tp = count_outcomes(threshold, subset)
    return np.array([tp / (tp + fn), tn / (tn + fp)])


def compute_predictive_values() -> Array:
    tn, fp, fn, tp = count_outcomes()
    return np.array([tp / (tp + fp), tn / (tn + fn)])


register_question(
    "vote_rates",
    compute_rates,
    hints=[
        "`full_model.predict(test) >= 0.3` gives the predicted classes. Count the four outcomes.",
        "Sensitivity is TP / (TP + FN), and specificity is TN / (TN + FP).",
    ],
    mistakes=[
        Mistake(
            "swapped",
            lambda: compute_rates()[::-1],
            "The two are swapped. Sensitivity concerns the positives, who support Dole.",
        ),
        Mistake(
            "threshold_one_half",
            lambda: compute_rates(threshold=0.5),
            "That uses a threshold of one half, as scikit-learn's `predict` does. Compare the "
            "probabilities with 0.3.",
        ),
        Mistake(
            "predictive_values",
            compute_predictive_values,
            "Those divide by the predicted classes, so the first is the precision. Divide by the "
            "actual classes. In `confusion_matrix`, the actual classes come first.",
        ),
        Mistake(
            "false_positive_rate",
            lambda: [compute_rates()[0], 1 - compute_rates()[1]],
            "The second is the false positive rate. Specificity is 1 minus that.",
        ),
        Mistake(
            "training_set",
            lambda: compute_rates(subset="train"),
            "Those are the rates on the training set. Use `test`.",
        ),
    ],
    explanation="The low threshold finds most of Dole's supporters, at the price of writing to "
    "about a third of Clinton's.",
)


def compute_aucs(fitted_on: str = "train", scored_on: str = "test") -> Array:
    from sklearn.metrics import roc_auc_score

    rows = load_rows(scored_on)
    models = [fit_logit(formula, fitted_on) for formula in (FULL_FORMULA, DEMOGRAPHIC_FORMULA)]
    return np.array([roc_auc_score(rows["vote"], model.predict(rows)) for model in models])


def compute_aucs_from_classes(threshold: float) -> Array:
    from sklearn.metrics import roc_auc_score

    test = load_rows("test")
    models = [fit_logit(formula) for formula in (FULL_FORMULA, DEMOGRAPHIC_FORMULA)]
    return np.array([roc_auc_score(test["vote"], m.predict(test) >= threshold) for m in models])


CLASSES_MESSAGE = (
    "Those come from predicted classes, which give the ROC curve only one threshold. Pass the "
    "probabilities: in scikit-learn, `predict_proba(...)[:, 1]`."
)

register_question(
    "vote_auc",
    compute_aucs,
    hints=[
        'Fit `"vote ~ age + educ + income"` to `train`, and predict `test` with both models.',
        "`roc_auc_score`, in `sklearn.metrics`, takes the actual classes and the probabilities.",
    ],
    mistakes=[
        Mistake("classes", lambda: compute_aucs_from_classes(0.5), CLASSES_MESSAGE),
        Mistake("classes_from_rule", lambda: compute_aucs_from_classes(0.3), CLASSES_MESSAGE),
        Mistake(
            "training_set",
            lambda: compute_aucs(scored_on="train"),
            "Those are the AUCs on the training set, which tend to be optimistic. Use `test`.",
        ),
        Mistake(
            "fitted_to_test_set",
            lambda: compute_aucs(fitted_on="test"),
            "Those models were fitted to the test set. Fit them to `train`.",
        ),
        Mistake(
            "other_class",
            lambda: 1 - compute_aucs(),
            "Those use the probability of Clinton. Column 1 of `predict_proba` is Dole's.",
        ),
    ],
    explanation="Each is the probability that a random Dole supporter gets a higher prediction "
    "than a random Clinton supporter. Guessing gives one half.",
)


def tabulate_calibration(subset: str = "test") -> DataFrame:
    import pandas as pd

    rows = load_rows(subset)
    rows = rows.assign(predicted=fit_logit().predict(rows))
    return rows.groupby(pd.cut(rows["predicted"], [0, 0.2, 0.4, 0.6, 0.8, 1])).mean()


def compute_observed_proportions() -> Array:
    return tabulate_calibration()["vote"].to_numpy()


def compute_quantile_proportions() -> Array:
    import pandas as pd

    test = load_rows("test")
    return test["vote"].groupby(pd.qcut(fit_logit().predict(test), 5)).mean().to_numpy()


register_question(
    "vote_calibration",
    compute_observed_proportions,
    hints=[
        "`pd.cut(probabilities, edges)` gives each respondent's bin.",
        'Group `test["vote"]` by those bins. The mean of zeros and ones is a proportion.',
    ],
    mistakes=[
        Mistake(
            "mean_predictions",
            lambda: tabulate_calibration()["predicted"].to_numpy(),
            "Those are the mean predicted probabilities. Average the observed `vote` in each bin.",
        ),
        Mistake(
            "training_set",
            lambda: tabulate_calibration("train")["vote"].to_numpy(),
            "Those are from the training set, to which the model was fitted. Use `test`.",
        ),
        Mistake(
            "quantile_bins",
            compute_quantile_proportions,
            "Those bins hold equal numbers of respondents. That is a valid method, but the "
            "question gives the edges: use `pd.cut`, or `strategy='uniform'` in scikit-learn.",
        ),
    ],
    explanation="Compare each with its bin's mean prediction, and allow for the bin's size.",
)

register_question(
    "vote_demographic_model",
    "b",
    hints=[
        "The AUC measures discrimination. The distance from the diagonal measures calibration.",
        "Look at the bins that hold most of the respondents. A bin of a few people says little.",
    ],
    replies={
        "a": "Its AUC is not far above one half. And its points far from the diagonal are bins of "
        "very few people: look at the counts.",
        "c": "The two properties are separate. A model that gives everyone the overall proportion "
        "cannot discriminate at all, and is calibrated.",
        "d": "Calibration is not enough. Its probabilities stay near the overall proportion, so "
        "they hardly separate the two groups: compare the AUCs.",
    },
    explanation="Its two large bins lie on the diagonal, but its probabilities span a narrow "
    "range. They are believable, and not very informative.",
)

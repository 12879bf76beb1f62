"""The questions of problem set 10: ridge and the lasso, with categorical predictors."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ..questions import register_question
from ..registry import Mistake

if TYPE_CHECKING:
    from pandas import DataFrame
    from sklearn.base import BaseEstimator
    from sklearn.compose import ColumnTransformer
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import Pipeline

NUMERIC = ["age", "TVnews", "logpopul"]
CATEGORICAL = ["selfLR", "ClinLR", "DoleLR", "educ", "income"]
PREDICTORS = NUMERIC + CATEGORICAL
RIDGE_ALPHAS = [0.3, 1, 3, 10, 30, 100]
LASSO_ALPHAS = [0.003, 0.01, 0.03, 0.1, 0.3]


@cache
def load_survey() -> DataFrame:
    from statsmodels.datasets import anes96

    return anes96.load_pandas().data


def split_survey() -> list[DataFrame]:
    """The training set and the test set."""
    from sklearn.model_selection import train_test_split

    return train_test_split(load_survey(), train_size=300, random_state=0)


def build_preprocessor(scale: bool = True) -> ColumnTransformer:
    from sklearn.compose import make_column_transformer
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    return make_column_transformer(
        (StandardScaler() if scale else "passthrough", NUMERIC),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), CATEGORICAL),
    )


def count_columns() -> int:
    training, _ = split_survey()
    return build_preprocessor().fit_transform(training).shape[1]


register_question(
    "party_column_count",
    count_columns,
    hints=[
        "`make_column_transformer` takes pairs: a step, and the list of columns that it receives.",
        "`preprocessor.fit_transform(train_X)` returns an array. Its `shape[1]` counts columns.",
    ],
    mistakes=[
        Mistake(
            "not_encoded",
            lambda: len(PREDICTORS),
            "That is one column for each predictor. One-hot encoding makes one for each level.",
        ),
        Mistake(
            "reference_levels",
            lambda: count_columns() - len(CATEGORICAL),
            "That drops a reference level from each categorical predictor. With a penalty, keep "
            "every level, so that they are all shrunk alike.",
        ),
        Mistake(
            "numeric_dropped",
            lambda: count_columns() - len(NUMERIC),
            "Those are the dummy variables alone. The transformer drops any column that you do "
            "not list, so add a step for the numeric predictors.",
        ),
        Mistake(
            "all_encoded",
            lambda: split_survey()[0][PREDICTORS].nunique().sum(),
            "That encodes the numeric predictors too, with a dummy variable for every age. Send "
            "only `categorical` to the encoder.",
        ),
    ],
    explanation="That is fewer than six training rows for each column, so overfitting is a risk.",
)


def fit_pipeline(model: BaseEstimator, table: DataFrame, scale: bool = True) -> Pipeline:
    from sklearn.pipeline import make_pipeline

    return make_pipeline(build_preprocessor(scale), model).fit(table[PREDICTORS], table["PID"])


def fit_population_slope(table: DataFrame, alpha: float, scale: bool = True) -> float:
    from sklearn.linear_model import Ridge

    return fit_pipeline(Ridge(alpha=alpha), table, scale)[-1].coef_[NUMERIC.index("logpopul")]


def compute_ridge_slope() -> float:
    training, _ = split_survey()
    return fit_population_slope(training, alpha=len(training) * 0.1)


def compute_slope_with_leakage() -> float:
    numeric, (training, _) = load_survey()[NUMERIC], split_survey()
    standardized = (numeric - numeric.mean()) / numeric.std(ddof=0)
    return fit_population_slope(training.assign(**standardized), len(training) * 0.1, scale=False)


register_question(
    "party_ridge_slope",
    compute_ridge_slope,
    hints=[
        "`Ridge` adds its penalty to the RSS, not to J. Lesson 10's table converts λ to `alpha`.",
        "`pipeline[-1].coef_` has the slopes, in the order of "
        "`pipeline[0].get_feature_names_out()`.",
    ],
    mistakes=[
        Mistake(
            "alpha_is_lambda",
            lambda: fit_population_slope(split_survey()[0], alpha=0.1),
            "That passes λ itself as `alpha`. `Ridge` needs n times λ, where n counts the "
            "training rows.",
        ),
        Mistake(
            "scaled_before_split",
            compute_slope_with_leakage,
            "That scaler was fitted to all the respondents, as if before the split, which is data "
            "leakage. Put it in the pipeline, and fit that to the training set.",
        ),
        Mistake(
            "unscaled",
            lambda: fit_population_slope(split_survey()[0], alpha=30, scale=False),
            "The numeric predictors were not standardized, so their penalty depends on their "
            "units. Send them through `StandardScaler`.",
        ),
        Mistake(
            "fitted_to_all_rows",
            lambda: fit_population_slope(load_survey(), alpha=30),
            "That model was fitted to all the respondents. Fit it to the training set alone.",
        ),
    ],
    explanation="The unit is points of party identification per standard deviation of `logpopul`, "
    "with the other predictors held fixed.",
    min_digits=3,
)


def search_alphas(
    model: BaseEstimator,
    alphas: list[float],
    scoring: str = "neg_mean_squared_error",
    shuffle: bool = True,
) -> GridSearchCV:
    from sklearn.model_selection import GridSearchCV, KFold
    from sklearn.pipeline import Pipeline

    training, _ = split_survey()
    return GridSearchCV(
        Pipeline([("preprocessor", build_preprocessor()), ("model", model)]),
        {"model__alpha": alphas},
        scoring=scoring,
        cv=KFold(5, shuffle=True, random_state=0) if shuffle else KFold(5),
    ).fit(training[PREDICTORS], training["PID"])


@cache
def tune_ridge() -> GridSearchCV:
    from sklearn.linear_model import Ridge

    return search_alphas(Ridge(), RIDGE_ALPHAS)


@cache
def tune_lasso() -> GridSearchCV:
    from sklearn.linear_model import Lasso

    return search_alphas(Lasso(), LASSO_ALPHAS)


def compute_mse(model: BaseEstimator, table: DataFrame) -> float:
    return np.mean((table["PID"] - model.predict(table[PREDICTORS])) ** 2)


def compute_ridge_validation_error() -> float:
    return -tune_ridge().best_score_


def compute_best_r_squared() -> float:
    from sklearn.linear_model import Ridge

    return search_alphas(Ridge(), RIDGE_ALPHAS, scoring="r2").best_score_


def compute_unshuffled_error() -> float:
    from sklearn.linear_model import Ridge

    return -search_alphas(Ridge(), RIDGE_ALPHAS, shuffle=False).best_score_


register_question(
    "party_ridge_error",
    compute_ridge_validation_error,
    hints=[
        '`make_pipeline` names each step after its class, so the grid\'s key is `"ridge__alpha"`.',
        'Pass `scoring="neg_mean_squared_error"` and `cv=folds`. Then negate `best_score_`.',
    ],
    mistakes=[
        Mistake(
            "training_error",
            lambda: compute_mse(tune_ridge(), split_survey()[0]),
            "That is the refitted model's training error. The search's `best_score_` comes from "
            "the validation folds.",
        ),
        Mistake(
            "test_error",
            lambda: compute_mse(tune_ridge(), split_survey()[1]),
            "That is the test error. Keep the test set for the end, and read `best_score_`.",
        ),
        Mistake(
            "default_scoring",
            compute_best_r_squared,
            'That is R², the default score. Pass `scoring="neg_mean_squared_error"`.',
        ),
        Mistake(
            "negative_mse",
            lambda: tune_ridge().best_score_,
            "The search's score is minus the mean squared error. Negate it.",
        ),
        Mistake(
            "other_folds",
            compute_unshuffled_error,
            "Those are the folds of `cv=5`, the default. They are valid, but pass `cv=folds`, so "
            "that your folds match ours.",
        ),
        Mistake(
            "highest_error",
            lambda: -tune_ridge().cv_results_["mean_test_score"].min(),
            "That is the highest error. The scores are negated, so the best is their maximum.",
        ),
        Mistake(
            "best_alpha",
            lambda: float(tune_ridge().best_params_["model__alpha"]),
            "That is the best `alpha`. Give its cross-validation error.",
        ),
    ],
    explanation="The best `alpha` is inside the list, so the list needs no extension.",
    min_digits=3,  # at two digits, the solution equals "test_error"
)


def count_selected_columns() -> int:
    return int(np.count_nonzero(tune_lasso().best_estimator_[-1].coef_))


def count_nonzero_slopes(alpha: float) -> int:
    from sklearn.linear_model import Lasso

    return int(np.count_nonzero(fit_pipeline(Lasso(alpha=alpha), split_survey()[0])[-1].coef_))


register_question(
    "party_lasso_count",
    count_selected_columns,
    hints=[
        'Repeat the search with `Lasso()` as the last step, and `"lasso__alpha"` as the key.',
        "`best_estimator_[-1].coef_` has the refitted slopes. `np.count_nonzero` counts them.",
    ],
    mistakes=[
        Mistake(
            "zeros_counted",
            lambda: count_columns() - count_selected_columns(),
            "That counts the slopes that are zero. Count the others.",
        ),
        Mistake(
            "positive_only",
            lambda: np.sum(tune_lasso().best_estimator_[-1].coef_ > 0),
            "That counts only the positive slopes. A negative slope is not zero either.",
        ),
        Mistake(
            "default_alpha",
            lambda: count_nonzero_slopes(1),
            "That penalty removes every column, as the default `alpha=1` and ridge's best `alpha` "
            "both do. The lasso needs its own search: use that search's `best_estimator_`.",
        ),
    ],
    explanation="The lasso's model is sparse, whereas ridge keeps every column.",
)

register_question(
    "party_lasso_zeros",
    "d",
    hints=[
        "How many training rows does one income bracket have?",
        "Refit the lasso to another 300 respondents. Does it keep the same brackets?",
    ],
    replies={
        "a": "A slope of zero does not show that there is no association. Most brackets have few "
        "training rows, and other predictors may carry the same information.",
        "b": "This is an observational survey. With or without a penalty, a slope compares "
        "respondents, and does not say what a change of income would cause.",
        "c": "The usual confidence intervals do not hold for columns that were selected on the "
        "same rows. The selection has already favoured slopes that are large by chance.",
    },
    explanation="The selection depends on the sample and on λ. It serves prediction, and is not a "
    "list of what matters.",
)


def fit_final_models() -> list[BaseEstimator]:
    from sklearn.linear_model import LinearRegression

    training, _ = split_survey()
    return [
        fit_pipeline(LinearRegression(), training),
        tune_ridge(),
        tune_lasso(),
        LinearRegression().fit(training[PREDICTORS], training["PID"]),
    ]


def compute_test_errors() -> list[float]:
    _, test = split_survey()
    return [compute_mse(model, test) for model in fit_final_models()]


register_question(
    "party_test_errors",
    compute_test_errors,
    hints=[
        "A fitted search has a `predict` method, which uses its best pipeline.",
        "The first model is a pipeline that ends in `LinearRegression()`. The last is "
        "`LinearRegression()` alone. Fit both to `train_X`, and predict `test_X`.",
    ],
    mistakes=[
        Mistake(
            "training_error",
            lambda: [compute_mse(model, split_survey()[0]) for model in fit_final_models()],
            "Those are training errors, which favour the most flexible model. Predict `test_X`.",
        ),
        Mistake(
            "all_rows",
            lambda: [compute_mse(model, load_survey()) for model in fit_final_models()],
            "Those errors include the training rows. Score on the test set alone.",
        ),
        Mistake(
            "square_root",
            lambda: np.sqrt(compute_test_errors()),
            "Those are RMSEs. The question asks for mean squared errors.",
        ),
    ],
    explanation="On the same columns, both penalties improve on least squares.",
)

register_question(
    "party_numeric_codes",
    "a",
    hints=[
        "Do the codes of `selfLR` or `income` have an order? Does a one-hot encoding know it?",
        "Compare the training errors of models 1 and 4, and then their test errors.",
    ],
    replies={
        "b": "Compute the training errors. One-hot encoding can reproduce any straight line in "
        "the codes, so model 1 has the lower training error.",
        "c": "That works only if the codes have a meaningful order. For unordered levels, such as "
        "species or firms, a slope on the codes is arbitrary.",
        "d": "Both searches found a minimum inside their lists. Beyond it, a stronger penalty "
        "adds more squared bias than it removes variance.",
    },
    explanation="One slope for an ordered scale is a constraint too, and it uses what we know "
    "about the levels. It may add bias, but here the lower variance outweighs that.",
)

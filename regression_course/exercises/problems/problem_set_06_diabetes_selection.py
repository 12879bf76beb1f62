"""The questions of problem set 06: model selection for the progression of diabetes."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ..questions import register_question
from ..registry import Mistake
from ..type_aliases import Array

if TYPE_CHECKING:
    from pandas import DataFrame
    from sklearn.pipeline import Pipeline

DEGREES = [1, 2, 3, 4]
THREE_PREDICTORS = ["bmi", "bp", "s5"]
TEN_PREDICTORS = ["age", "sex", "bmi", "bp", "s1", "s2", "s3", "s4", "s5", "s6"]


@cache
def load_patients() -> DataFrame:
    """The ten predictors, and the response in the column `target`."""
    from sklearn.datasets import load_diabetes

    return load_diabetes(as_frame=True, scaled=False).frame


def split_patients() -> list[DataFrame]:
    """The training set and the test set."""
    from sklearn.model_selection import train_test_split

    return train_test_split(load_patients(), test_size=0.25, random_state=6)


def compute_training_mean() -> float:
    training, _ = split_patients()
    return training["target"].mean()


register_question(
    "diabetes_training_mean",
    compute_training_mean,
    hints=[
        "Pass `X` and `y` to one call of `train_test_split`, so that their rows stay paired.",
        "It returns `train_X, test_X, train_y, test_y`, in that order.",
    ],
    mistakes=[
        Mistake(
            "all_rows",
            lambda: load_patients()["target"].mean(),
            "That is the mean of all the patients, including the test set. Use `train_y`.",
        ),
        Mistake(
            "test_set",
            lambda: split_patients()[1]["target"].mean(),
            "That is the test set's mean. `train_test_split` returns the training part of each "
            "table before its test part.",
        ),
    ],
    explanation="The baseline will predict this value for every patient.",
    min_digits=3,  # at two digits, the solution equals "all_rows"
)


def standardize_test_bmi(reference: DataFrame, ddof: int = 0) -> Array:
    """The test set's BMI, standardized with the mean and standard deviation of `reference`."""
    _, test = split_patients()
    return (test["bmi"] - reference["bmi"].mean()) / reference["bmi"].std(ddof=ddof)


def compute_mean_standardized_bmi() -> float:
    training, _ = split_patients()
    return standardize_test_bmi(training).mean()


register_question(
    "diabetes_scaled_bmi",
    compute_mean_standardized_bmi,
    hints=[
        "A scaler's `fit` learns a mean and a standard deviation, and `transform` applies them.",
        'Fit `StandardScaler()` to `train_X[["bmi"]]`, then transform `test_X[["bmi"]]`.',
    ],
    alternative_solutions=[lambda: standardize_test_bmi(split_patients()[0], ddof=1).mean()],
    mistakes=[
        Mistake(
            "scaled_before_split",
            lambda: standardize_test_bmi(load_patients()).mean(),
            "That scaler was fitted to all the patients, as if before the split, so the test set "
            "influenced it. That is data leakage. Fit it to the training set alone.",
        ),
        Mistake(
            "own_statistics",
            lambda: standardize_test_bmi(split_patients()[1]).mean().round(12),
            "A mean of zero shows that the scaler was fitted to the rows that it transformed. Fit "
            "it to the training set, and only `transform` the test set.",
        ),
        Mistake(
            "unscaled",
            lambda: split_patients()[1]["bmi"].mean(),
            "That is the mean BMI in its own units. `transform` returns a new array: average that.",
        ),
    ],
    explanation="It is not zero, and should not be. Only the training set has a mean of exactly "
    "zero, and the same BMI gets the same standardized value in both sets.",
    absolute_tolerance=1e-9,  # a computed mean of zero has rounding error
)


def build_pipeline(degree: int) -> Pipeline:
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler

    polynomial = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(StandardScaler(), polynomial, LinearRegression())


def cross_validate_model(
    table: DataFrame, columns: list[str], degree: int, shuffle: bool = True
) -> float:
    from sklearn.model_selection import KFold, cross_val_score

    folds = KFold(5, shuffle=True, random_state=0) if shuffle else KFold(5)
    model, X, y = build_pipeline(degree), table[columns], table["target"]
    return -cross_val_score(model, X, y, cv=folds, scoring="neg_mean_squared_error").mean()


def cross_validate_r_squared(columns: list[str], degree: int) -> float:
    """The mean score on the training set when `cross_val_score` has no `scoring` argument."""
    from sklearn.model_selection import KFold, cross_val_score

    (training, _), folds = split_patients(), KFold(5, shuffle=True, random_state=0)
    model = build_pipeline(degree)
    return cross_val_score(model, training[columns], training["target"], cv=folds).mean()


def compute_mse(
    training: DataFrame, test: DataFrame, columns: list[str] = TEN_PREDICTORS, degree: int = 1
) -> float:
    """The mean squared error on `test` of the model fitted to `training`."""
    model = build_pipeline(degree).fit(training[columns], training["target"])
    return np.mean((test["target"] - model.predict(test[columns])) ** 2)


def compute_training_mse(columns: list[str] = TEN_PREDICTORS, degree: int = 1) -> float:
    training, _ = split_patients()
    return compute_mse(training, training, columns, degree)


def cross_validate_degrees() -> list[float]:
    training, _ = split_patients()
    return [cross_validate_model(training, THREE_PREDICTORS, degree) for degree in DEGREES]


TRAINING_ERROR_MESSAGE = (
    "That is the training error: the model was scored on the rows that it was fitted to. Use "
    "`cross_val_score`."
)
ALL_ROWS_MESSAGE = (
    "That cross-validates on all the patients, so the test set would take part in the selection. "
    "Pass the training set alone."
)
DEFAULT_SCORING_MESSAGE = (
    'That comes from the default score, R², not the MSE. Pass `scoring="neg_mean_squared_error"`.'
)
NEGATIVE_MSE_MESSAGE = "`cross_val_score` returns minus the MSE. Negate the mean of its scores."
OTHER_FOLDS_MESSAGE = (
    "Those are the folds of `cv=5`. They are valid, but pass the stated `KFold` as `cv`, so that "
    "your folds match ours."
)

register_question(
    "diabetes_degree_errors",
    cross_validate_degrees,
    hints=[
        "Loop over the degrees. Build a pipeline for each, and pass it to `cross_val_score` with "
        '`train_X[["bmi", "bp", "s5"]]` and `train_y`.',
        'Pass `cv=folds` and `scoring="neg_mean_squared_error"`. Negate the mean of the scores.',
    ],
    mistakes=[
        Mistake(
            "training_error",
            lambda: [compute_training_mse(THREE_PREDICTORS, degree) for degree in DEGREES],
            TRAINING_ERROR_MESSAGE,
        ),
        Mistake(
            "all_rows",
            lambda: [cross_validate_model(load_patients(), THREE_PREDICTORS, d) for d in DEGREES],
            ALL_ROWS_MESSAGE,
        ),
        Mistake(
            "other_folds",
            lambda: [
                cross_validate_model(split_patients()[0], THREE_PREDICTORS, degree, shuffle=False)
                for degree in DEGREES
            ],
            OTHER_FOLDS_MESSAGE,
        ),
        Mistake(
            "default_scoring",
            lambda: [cross_validate_r_squared(THREE_PREDICTORS, degree) for degree in DEGREES],
            DEFAULT_SCORING_MESSAGE,
        ),
        Mistake(
            "negated_default_scoring",
            lambda: [-cross_validate_r_squared(THREE_PREDICTORS, degree) for degree in DEGREES],
            DEFAULT_SCORING_MESSAGE,
        ),
        Mistake(
            "negative_mse",
            lambda: np.negative(cross_validate_degrees()),
            NEGATIVE_MSE_MESSAGE,
        ),
        Mistake(
            "test_error",
            lambda: [
                compute_mse(split_patients()[0], split_patients()[1], THREE_PREDICTORS, degree)
                for degree in DEGREES
            ],
            "Those are test errors. Choosing by them would turn the test set into a validation "
            "set. Cross-validate within the training set.",
        ),
    ],
    explanation="Each of these errors was measured on patients that its fit had not seen.",
)

register_question(
    "diabetes_diagnosis",
    "b",
    hints=[
        "Compare degree 4's training error with its cross-validation error.",
        "Lesson 6's table, under the learning curves, says what a wide gap suggests.",
    ],
    replies={
        "a": "A model with high bias fits even its training set poorly. Degree 4 has the lowest "
        "training error of the four.",
        "c": "The irreducible error belongs to the response and the predictors, which are the "
        "same for all four degrees.",
        "d": "Leakage tends to make a cross-validation error too low, not too high. And the "
        "pipeline refits the scaler in every split.",
    },
    explanation="Degree 4 overfits. More patients or a lower degree would narrow the gap.",
)


def cross_validate_ten_predictors() -> float:
    training, _ = split_patients()
    return cross_validate_model(training, TEN_PREDICTORS, 1)


register_question(
    "diabetes_ten_predictors",
    cross_validate_ten_predictors,
    hints=[
        "Use your pipeline with degree 1, and pass all of `train_X`.",
        "Keep the same `cv` and `scoring`, so that the five errors are comparable.",
    ],
    mistakes=[
        Mistake("training_error", compute_training_mse, TRAINING_ERROR_MESSAGE),
        Mistake(
            "three_predictors",
            lambda: cross_validate_model(split_patients()[0], THREE_PREDICTORS, 1),
            "That is degree 1 on the three predictors again. Pass all ten columns.",
        ),
        Mistake(
            "other_folds",
            lambda: cross_validate_model(split_patients()[0], TEN_PREDICTORS, 1, shuffle=False),
            OTHER_FOLDS_MESSAGE,
        ),
        Mistake(
            "default_scoring",
            lambda: cross_validate_r_squared(TEN_PREDICTORS, 1),
            DEFAULT_SCORING_MESSAGE,
        ),
        Mistake(
            "negated_default_scoring",
            lambda: -cross_validate_r_squared(TEN_PREDICTORS, 1),
            DEFAULT_SCORING_MESSAGE,
        ),
        Mistake(
            "negative_mse",
            lambda: -cross_validate_model(split_patients()[0], TEN_PREDICTORS, 1),
            NEGATIVE_MSE_MESSAGE,
        ),
        Mistake(
            "all_rows",
            lambda: cross_validate_model(load_patients(), TEN_PREDICTORS, 1),
            ALL_ROWS_MESSAGE,
        ),
    ],
    explanation="You now have five candidates, all scored on the same folds.",
    min_digits=3,  # at two digits, the solution equals "all_rows"
)


def compute_test_rmse() -> float:
    """The ten-predictor model has the lowest cross-validation error."""
    training, test = split_patients()
    return np.sqrt(compute_mse(training, test, TEN_PREDICTORS, degree=1))


register_question(
    "diabetes_test_rmse",
    compute_test_rmse,
    hints=[
        "`cross_val_score` leaves its model unfitted. Call `fit` with the whole training set.",
        "Subtract the predictions for `test_X` from `test_y`. Square, average, and take the root.",
    ],
    mistakes=[
        Mistake(
            "training_error",
            lambda: np.sqrt(compute_training_mse()),
            "That is the training error. Compute the residuals of the test set.",
        ),
        Mistake(
            "fitted_to_all_rows",
            lambda: np.sqrt(compute_mse(load_patients(), split_patients()[1])),
            "That model was fitted to all the patients, so it has already seen the test set. Fit "
            "it to the training set alone.",
        ),
        Mistake(
            "cross_validation_error",
            lambda: np.sqrt(cross_validate_ten_predictors()),
            "That is the cross-validation error, which took part in the selection. Score the "
            "refitted model on the test set.",
        ),
        Mistake(
            "best_degree",
            lambda: np.sqrt(
                compute_mse(split_patients()[0], split_patients()[1], THREE_PREDICTORS, degree=2)
            ),
            "That is the best of the three-predictor models. Compare all five candidates.",
        ),
        Mistake(
            "no_square_root",
            lambda: compute_test_rmse() ** 2,
            "That is the mean squared error. Take its square root.",
        ),
    ],
    explanation="That is the figure to report, since the test set took no part in any choice.",
    min_digits=3,
)


def compute_baseline_rmse() -> float:
    _, test = split_patients()
    return np.sqrt(np.mean((test["target"] - compute_training_mean()) ** 2))


register_question(
    "diabetes_baseline_rmse",
    compute_baseline_rmse,
    hints=[
        "The baseline predicts your answer to the first question for every patient.",
        "Its residuals are `test_y - train_y.mean()`.",
    ],
    mistakes=[
        Mistake(
            "training_error",
            lambda: np.std(split_patients()[0]["target"]),
            "That is the baseline's training error. Compute the residuals of the test set.",
        ),
        Mistake(
            "test_mean",
            lambda: np.std(split_patients()[1]["target"]),
            "That predicts the test set's own mean, which is data leakage. Use the training mean.",
        ),
        Mistake(
            "no_square_root",
            lambda: compute_baseline_rmse() ** 2,
            "That is the mean squared error. Take its square root.",
        ),
    ],
    explanation="The model beats the baseline, but most of the baseline's RMSE remains.",
    min_digits=3,  # at two digits, the solution equals "test_mean"
)

register_question(
    "diabetes_second_look",
    "d",
    hints=[
        "Which rows would your colleague be using to choose a model?",
        "Each test error is partly chance. What does that do to the lowest of five?",
    ],
    replies={
        "a": "No coefficient would be fitted to the test set, but the choice would be. That is "
        "enough to make the reported error optimistic.",
        "b": "The training error favours the most flexible model, whether or not it overfits.",
        "c": "A test error on these few patients is noisy too. Candidates that are nearly tied "
        "can change places by chance, with no fault in the cross-validation.",
    },
    explanation="Selecting on the test set makes it a validation set. An unbiased estimate of the "
    "new choice's error would need new patients.",
)

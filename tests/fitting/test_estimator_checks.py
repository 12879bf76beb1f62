"""scikit-learn's own checks of an estimator. Each expected failure is a deliberate difference."""

import pytest
from sklearn.utils.estimator_checks import check_estimator

import regression_utils as ru
from regression_utils.fitting import models

WORDING = "The input is rejected with a ValueError, but not in scikit-learn's exact words."
EXPECTED_FAILURES = {
    "check_n_features_in_after_fitting": WORDING,
    "check_complex_data": WORDING,
    "check_estimators_empty_data_messages": WORDING,
    "check_fit2d_1sample": WORDING,
    "check_requires_y_none": WORDING,
    "check_dtype_object": "A dict inside X raises ValueError, as all bad data does, not TypeError.",
    "check_supervised_y_2d": "A one-column y is unambiguous, so it is accepted with no warning.",
    "check_fit1d": "A 1-D X is one predictor, so it is accepted.",
    "check_fit2d_predict1d": "A 1-D X is one row for a model of several predictors.",
}


@pytest.mark.filterwarnings("ignore:.*does not inherit from")  # that would import all of sklearn
@pytest.mark.parametrize(
    "model", [ru.LinearRegression, ru.GradientDescent, ru.PolynomialRegression]
)
def test_only_the_expected_checks_fail(model, monkeypatch):
    expected = dict(EXPECTED_FAILURES)
    if model is ru.PolynomialRegression:
        # Most checks pass several columns, which it rejects. With that off, it fits the first.
        monkeypatch.setattr(models, "validate_single_column", lambda X: None)
        expected["check_regressors_train"] = "The first of ten columns does not reach R² = 0.5."
    results = check_estimator(model(), on_fail=None, on_skip=None)
    assert {each["check_name"] for each in results if each["status"] == "failed"} == set(expected)
    assert sum(each["status"] == "passed" for each in results) >= 39

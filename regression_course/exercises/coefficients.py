"""Read a fitted model's coefficients through its attributes, without importing its library."""

from typing import Any

import numpy as np
from numpy.polynomial import Polynomial

from .labels import CONSTANT_LABEL, normalize_label
from .type_aliases import Array, Labels


def is_model(value: object) -> bool:
    """Return whether `value` is a model, fitted or not, or a NumPy polynomial."""
    # On the type, since a pandas object also exposes its labels as attributes.
    return any(
        hasattr(type(value), name) for name in ("fit", "predict", "deriv", "intercept_stderr")
    ) or hasattr(value, "_results")  # statsmodels wraps its results


def is_iterative(model: object) -> bool:
    """Return whether `model` is an estimator that reports a number of iterations."""
    return getattr(_get_final_step(_get_best_estimator(model)), "n_iter_", None) is not None


def extract_coefficients(model: Any) -> tuple[Array, Labels]:
    """Return the coefficients, constant first, and their labels if the model has any.

    A model fitted without a constant gets none. An unfitted model raises `AttributeError`.
    """
    if isinstance(model, np.poly1d):
        return model.coeffs[::-1], None
    if hasattr(model, "deriv"):  # `Polynomial.fit` stores coefficients for a rescaled x
        return model.convert(kind=Polynomial).coef, None
    if hasattr(model, "intercept_stderr"):  # scipy.stats.linregress
        return np.array([model.intercept, model.slope]), None
    if hasattr(model, "params"):
        return _extract_from_results(model)
    return _extract_from_estimator(_get_best_estimator(model))


def _extract_from_results(results: Any) -> tuple[Array, Labels]:
    """Read statsmodels results. Of a mixed model, read the fixed effects."""
    parameters = getattr(results, "fe_params", results.params)
    coefficients = np.asarray(parameters)
    labels = list(map(str, getattr(parameters, "index", results.model.exog_names)))
    if len(labels) != len(coefficients):
        return coefficients, None
    order = np.argsort([normalize_label(name) != CONSTANT_LABEL for name in labels], stable=True)
    return coefficients[order], [labels[index] for index in order]


def _extract_from_estimator(model: Any) -> tuple[Array, Labels]:
    """Read a scikit-learn or `ru` estimator, or the last step of a pipeline."""
    estimator = _get_final_step(model)
    coefficients, constant = np.ravel(estimator.coef_), np.ravel(estimator.intercept_)
    has_constant = getattr(estimator, "fit_intercept", True)
    names = _get_feature_names(model)
    # A column of ones, from PolynomialFeatures or add_constant, is part of the constant.
    if names and normalize_label(names[0]) in ("1", CONSTANT_LABEL):
        constant, has_constant = constant + coefficients[0], True
        coefficients, names = coefficients[1:], names[1:]
    if has_constant:
        coefficients, names = np.append(constant, coefficients), [CONSTANT_LABEL, *names]
    return coefficients, names if len(names) == len(coefficients) else None


def _get_best_estimator(model: Any) -> Any:
    return getattr(model, "best_estimator_", model)


def _get_final_step(model: Any) -> Any:
    return model[-1] if hasattr(model, "named_steps") else model


def _get_feature_names(model: Any) -> list[str]:
    try:
        is_pipeline = len(getattr(model, "named_steps", ())) > 1
        return list(model[:-1].get_feature_names_out() if is_pipeline else model.feature_names_in_)
    except AttributeError:  # fitted to an array, or a transformer does not name its output
        return []

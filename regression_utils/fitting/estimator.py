"""What the three models share: fit, predict, score, printing, pickling and scikit-learn's API."""

from dataclasses import astuple, dataclass, fields
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike
lazy from sklearn.exceptions import NotFittedError
lazy from sklearn.utils import RegressorTags, Tags, TargetTags

from .basis import Basis, ChebyshevBasis
from .input_validation import Array
from .inputs import Predictors, read_data, read_new_rows, read_target
from .migration import migrate_state


@dataclass(repr=False, eq=False)
class Estimator:
    """A subclass declares its parameters as dataclass fields, and implements `_fit`."""

    def fit(self, X: ArrayLike, y: ArrayLike, **unsupported: object) -> Self:
        """Fit the model. If that fails, the model is unchanged.

        Parameters
        ----------
        X, y : array_like
            One predictor (1-D) or a column per predictor, and the response.

        Returns
        -------
        Self
            The fitted model. Its class has an example.
        """
        _reject_arguments(unsupported)
        predictors, target = read_data(X, y)
        self._basis, self._weights, self.beta_ = self._fit(predictors, target)
        self.intercept_, self.coef_ = float(self.beta_[0]), self.beta_[1:]
        self.n_features_in_, self._names = len(predictors.columns), predictors.names
        self._labels, name = predictors.labels, getattr(y, "name", None)
        self._target = name if isinstance(name, str) else "y"
        return self

    def _fit(self, X: Predictors, y: Array) -> tuple[Basis, Array, Array]:
        """Return the basis, the weights in that basis, and beta."""
        raise NotImplementedError

    def predict(self, X: ArrayLike) -> Array:
        """Predict y.

        Parameters
        ----------
        X : array_like
            New rows. A DataFrame, or one row of it, is matched by column name.

        Returns
        -------
        ndarray
            One prediction for each row.
        """
        # NaN in X reaches the result, which is cheaper to check, unless it is multiplied by zero.
        predictors = self._read_predictors(X, not (self.coef_.size and all(self._weights)))
        with np.errstate(all="ignore"):
            return self._validate_result(self._basis.predict(predictors, self._weights), X)

    def score(self, X: ArrayLike, y: ArrayLike, **unsupported: object) -> float:
        """Compute R², the coefficient of determination.

        Parameters
        ----------
        X, y : array_like
            The rows to predict, and their true responses.

        Returns
        -------
        float
            1 for perfect predictions, and 0 for ones that are as good as the mean of y.
        """
        _reject_arguments(unsupported)
        predictions = self.predict(X)
        y = read_target(y, X, len(predictions))
        if y.min() == y.max():
            raise ValueError("R² is undefined when y is constant. Score rows whose y differ.")
        residuals, deviations = y - predictions, y - y.mean()
        return float(1 - (residuals @ residuals) / (deviations @ deviations))

    @property
    def feature_names_in_(self) -> np.ndarray:
        """The column names seen in `fit`. As in scikit-learn, they must all be strings."""
        if self.n_features_in_ and self._names != self._labels:
            raise AttributeError("feature_names_in_ requires a fit to columns with string names.")
        return np.array(self._labels, dtype=object)

    def _read_predictors(self, X: ArrayLike, check_finite: bool = True) -> Predictors:
        return read_new_rows(X, self.n_features_in_, self._names, check_finite)

    def _validate_result(self, result: Array, X: ArrayLike) -> Array:
        if not np.isfinite(result).all():
            self._read_predictors(X)  # raises if the cause is in X
            raise ValueError("X is too far from the fitted data: the result overflows float64.")
        return result

    def __repr__(self) -> str:
        values, defaults = self.get_params(), type(self)
        names = [n for n in values if not np.array_equal(values[n], getattr(defaults, n, []))]
        text = f"{type(self).__name__}({', '.join(f'{n}={values[n]!r}' for n in names)})"
        if not self.__sklearn_is_fitted__():
            return text
        text += f": {self._target or 'y'} = {self.intercept_:.5g}"
        powers = [f"{self._labels[0]}^{k + 1}" for k in range(len(self._labels), len(self.coef_))]
        for value, term in zip(self.coef_, self._labels + powers, strict=False):
            text += f" {'-' if value < 0 else '+'} {abs(value):.5g} {term}"
        return text

    if not TYPE_CHECKING:  # or mypy would accept any misspelled attribute

        def __getattr__(self, name: str) -> Any:
            if name[0] != "_" and name[-1] == "_" and not self.__sklearn_is_fitted__():
                raise NotFittedError(f"This {type(self).__name__} is not fitted. Call fit(X, y).")
            return object.__getattribute__(self, name)

    def __getstate__(self) -> dict[str, Any]:
        """Store the basis as plain data, so that a pickle names no internal class."""
        basis = {"_basis": astuple(self._basis)} if self.__sklearn_is_fitted__() else {}
        return vars(self) | basis | {"format_version": 2}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(migrate_state(state))
        if basis := vars(self).get("_basis"):
            self._basis = Basis(*basis) if len(basis) == 3 else ChebyshevBasis(*basis)

    # scikit-learn calls the remaining methods to clone, tune and cross-validate a model.

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **parameters: object) -> Self:
        if unknown := sorted(parameters.keys() - self.get_params().keys()):
            raise ValueError(f"Unknown parameters {unknown}: choose from {[*self.get_params()]}.")
        vars(self).update(parameters)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return "beta_" in vars(self)

    def __sklearn_tags__(self) -> Tags:
        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())


def _reject_arguments(arguments: dict[str, object]) -> None:
    """`sample_weight` is in no signature, because scikit-learn's ensembles would then pass it."""
    if arguments.pop("sample_weight", None) is not None:
        raise ValueError("sample_weight is not supported. For weights, use statsmodels' sm.WLS.")
    if arguments:
        raise TypeError(f"Unexpected arguments {list(arguments)}: pass only X and y.")

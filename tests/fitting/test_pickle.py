"""Pickled models load and predict the same, in every format version."""

import pickle
from copy import copy, deepcopy
from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regression_utils as ru

# Written by release 0.1.0: (model, new rows, that release's results), and one unfitted model.
VERSION_1 = Path(__file__).with_name("models_v1.pickle")


def load_version_1():
    return pickle.loads(VERSION_1.read_bytes())


@pytest.mark.parametrize(
    "duplicate", [lambda model: model, copy, deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
@pytest.mark.parametrize("index", range(7))
def test_a_version_1_model_gives_its_original_results(index, duplicate):
    model, X, expected = load_version_1()["fitted"][index]
    model = duplicate(model)
    assert repr(model) == expected["repr"]
    assert_allclose(model.predict(X), expected["predict"], rtol=1e-14)
    if "interval" in expected:
        assert_allclose(model.stderr_, expected["stderr_"], rtol=1e-14)
        assert_allclose(model.interval(X), expected["interval"], rtol=1e-14)


def test_a_version_1_model_keeps_its_column_names_and_parameters():
    stored = load_version_1()
    model, X, expected = stored["fitted"][0]
    assert list(model.feature_names_in_) == ["a", "b"]
    assert_allclose(model.predict(pd.DataFrame({"b": X[:, 1], "a": X[:, 0]})), expected["predict"])
    assert_allclose(stored["unfitted"].fit(*ru.make_cubic(noise=0)).beta_, [1, 1, -3, 1])


@pytest.mark.parametrize("name", ["LinearRegression", "PolynomialRegression", "GradientDescent"])
def test_a_new_pickle_holds_only_arrays_and_the_public_class(name):
    referenced = set()

    class RecordingUnpickler(pickle.Unpickler):
        def find_class(self, module, name):
            if not module.startswith("numpy"):
                referenced.add(name)
            return super().find_class(module, name)

    cities = ru.load_restaurants()
    model = getattr(ru, name)().fit(cities[["population"]], cities["profit"])
    loaded = RecordingUnpickler(BytesIO(pickle.dumps(model))).load()
    assert referenced == {name}
    assert list(loaded.predict(cities)) == list(model.predict(cities))

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regression_utils as ru
from regression_course.synthetic.restaurants import make_tables
from regression_utils.datasets.bundled import DATA


def test_the_data_directory_is_what_the_generator_makes():
    tables = make_tables()
    assert {path.name for path in DATA.glob("*.csv")} == set(tables)
    for name, table in tables.items():
        stored = pd.read_csv(DATA / name, keep_default_na=False)
        pd.testing.assert_frame_equal(stored, table, rtol=0, atol=2e-10)
    assert (len(ru.load_restaurants()), len(ru.load_restaurants(outlier=True))) == (97, 98)


@pytest.mark.parametrize("source", ["synthetic", "classic"])
def test_published_restaurant_values(source, request):
    if source == "synthetic":
        x, y = ru.load_restaurants().T.to_numpy()
    else:
        file = request.getfixturevalue("reference") / "restaurants/ex1data1.txt"
        x, y = np.loadtxt(file, delimiter=",").T

    def assert_digits_match(values, published):
        for value, text in zip(np.ravel(values), published.split(), strict=True):
            assert f"{value:.{len(text.split('.')[1])}f}" == text

    descent, line = ru.GradientDescent(0.01, 1500).fit(x, y), ru.LinearRegression().fit(x, y)
    assert_digits_match([ru.cost([0, 0], x, y), ru.cost([2, 1], x, y)], "32.0727339 14.0871854")
    assert_digits_match(
        [*descent.path_[1499], descent.cost_history_[1499]], "-3.62981201 1.16631419 4.483411"
    )
    assert_digits_match(
        [*descent.beta_, descent.cost_history_[1500]], "-3.63029144 1.16636235 4.483388"
    )
    assert_digits_match([*line.beta_, ru.cost(line.beta_, x, y)], "-3.89578088 1.19303364 4.476971")
    assert_digits_match([*line.stderr_, line.score(x, y)], "0.71948282 0.07974394 0.70203155")
    assert_digits_match([line.predict(7), *line.interval(7, "mean")], "4.4555 3.8189 5.0920")
    assert_digits_match(line.interval(7), "-1.5809 10.4918")
    assert_digits_match(descent.max_stable_rate_, "0.0243239")


@pytest.mark.parametrize(
    "generate", [ru.make_linear, ru.make_polynomial, ru.make_cubic, ru.make_sine, ru.make_multiple]
)
def test_generators_are_seeded_and_have_the_requested_noise(generate):
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    _, y = generate(n=5000, noise=2, seed=1)
    assert (
        list(y)
        == list(generate(n=5000, noise=2, seed=1)[1])
        != list(generate(n=5000, noise=2, seed=2)[1])
    )
    assert np.std(y - generate(n=5000, noise=0, seed=1)[1]) == pytest.approx(2, rel=0.05)
    assert (state == np.random.get_state()[1]).all()  # noqa: NPY002


def test_the_cubic():
    x, y = ru.make_cubic(noise=0)
    assert_allclose(x, np.linspace(-3, 3, 21))
    assert_allclose(y, x**3 - 3 * x**2 + x + 1, atol=1e-12)

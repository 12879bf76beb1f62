"""The momentum explorer's numbers, and the claims of lesson 11."""

import re
from functools import cache
from itertools import product

import numpy as np
import pytest
from sklearn.linear_model import SGDRegressor

import regression_utils as ru
from regression_course.explorers.controls import list_positions

x, y = ru.load_restaurants()[["population", "profit"]].to_numpy().T
X = np.column_stack([np.ones(len(x)), x])
EXACT_BETA = np.linalg.lstsq(X, y)[0]
MIN_EIGENVALUE, MAX_EIGENVALUE = np.linalg.eigvalsh(X.T @ X / len(x))


def compute_relative_distance(path, exact_beta=EXACT_BETA):
    return np.linalg.norm(path - exact_beta, axis=1) / np.linalg.norm(exact_beta)


def count_steps_to_converge(path, exact_beta=EXACT_BETA):
    return np.flatnonzero(compute_relative_distance(path, exact_beta) > 0.001)[-1] + 1


@cache
def compute_reference_path(rate, momentum):
    """Iterate one step at a time, until the path converges or diverges."""
    path, velocity = [np.zeros(2)], np.zeros(2)
    while 1e-9 < np.sum((path[-1] - EXACT_BETA) ** 2) + velocity @ velocity < 1e12:
        velocity = momentum * velocity - rate * X.T @ (X @ path[-1] - y) / len(y)
        path.append(path[-1] + velocity)
    return np.array(path)


def test_the_explorer_matches_the_reference_descent():
    explorer, rng = ru.explore.momentum(), np.random.default_rng(0)
    momenta, rates, _ = map(list_positions, explorer.controls.values())
    settings = [(momenta[i], rates[j]) for i in (0, -1) for j in (0, -1)]
    settings += [(rng.choice(momenta), rng.choice(rates)) for _ in range(6)]
    for momentum, rate in settings:
        explorer.controls["momentum"].value = momentum
        explorer.controls["learning_rate"].value = rate
        paths = compute_reference_path(rate, momentum), compute_reference_path(rate, 0)
        for sentence, path in zip(explorer.summary.split("Plain"), paths, strict=True):
            outcome = (
                "diverges"
                if compute_relative_distance(path)[-1] > 1
                else f" {count_steps_to_converge(path):,} steps"
            )
            assert outcome in sentence
        if overshoot := re.search(r"intercept of (-\d+\.\d+)", explorer.summary):
            assert float(overshoot[1]) == pytest.approx(paths[0][:, 0].min(), abs=0.005)
        plotted_path = explorer.figure.axes[0].lines[-2].get_xydata()
        np.testing.assert_allclose(plotted_path, paths[0][: len(plotted_path)], atol=1e-9)


def test_the_explorers_step_limit_suffices_at_every_setting():
    explorer = ru.explore.momentum()
    momentum, rate, _ = explorer.controls.values()
    for setting in product(list_positions(momentum), list_positions(rate)):
        momentum.value, rate.value = setting
        assert not re.search(r"\d\d,\d{3} steps", explorer.summary)


def test_the_condition_number_predicts_the_steps():
    predicted = MAX_EIGENVALUE / MIN_EIGENVALUE / 2 * np.log(1000)
    assert count_steps_to_converge(ru.descent_path(x, y, 0.024, 2000)) == pytest.approx(
        predicted, rel=0.01
    )


@pytest.mark.parametrize("seed", range(5))
def test_steps_grow_as_kappa_without_momentum_and_as_its_root_with_it(seed):
    results = []
    for correlation in 0.9, 0.99, 0.999:
        table, response = ru.make_multiple(n=500, correlation=correlation, seed=seed)
        table = (table - table.mean(axis=0)) / table.std(axis=0)
        design = np.column_stack([np.ones(500), table])
        low, _, high = np.linalg.eigvalsh(design.T @ design / 500)
        exact_beta, root = np.linalg.lstsq(design, response)[0], np.sqrt(high / low)
        rate, momentum = 4 / (high**0.5 + low**0.5) ** 2, ((root - 1) / (root + 1)) ** 2
        plain = ru.descent_path(table, response, 2 / (high + low), 15_000)
        tuned = ru.descent_path(table, response, rate, 1000, momentum=momentum)
        results.append(
            [
                root**2,
                count_steps_to_converge(plain, exact_beta),
                count_steps_to_converge(tuned, exact_beta),
            ]
        )
    kappas, *steps = np.log(results).T
    exponents = [np.polyfit(kappas, each, 1)[0] for each in steps]
    assert exponents == pytest.approx([1, 0.5], abs=0.08)


@pytest.mark.parametrize("momentum", [0, 0.5, 0.9])
def test_momentum_raises_the_stability_limit(lesson, momentum):
    limit = 2 * (1 + momentum) / lesson.lambda_max
    stable, unstable = (
        ru.descent_path(x, y, fraction * limit, steps, momentum=momentum)
        for fraction, steps in [(0.99, 3000), (1.01, 800)]
    )
    assert lesson.compute_relative_distance(stable, EXACT_BETA)[-1] < 0.001
    assert lesson.compute_relative_distance(unstable, EXACT_BETA)[-1] > 1000


def test_moderate_momentum_helps_and_high_momentum_loses_most_of_the_gain(lesson):
    paths = [ru.descent_path(x, y, 0.02, 5000, momentum=each) for each in (0, 0.9, 0.99)]
    none, moderate, high = (lesson.count_steps(path, EXACT_BETA) for path in paths)
    assert moderate < none / 10
    assert (none + moderate) / 2 < high < none


def test_a_batch_gradient_is_unbiased_and_its_spread_halves_with_four_times_the_rows(lesson):
    rng, compute_gradient = np.random.default_rng(0), lesson.compute_batch_gradient
    small, large = (
        np.array([compute_gradient(np.zeros(2), rows)[1] for rows in batches])
        for batches in (rng.integers(len(x), size=(10_000, size)) for size in (4, 16))
    )
    first_step = ru.descent_path(x, y, 1.0, 1)[1]
    assert small.mean() == pytest.approx(-first_step[1], rel=0.02)
    assert small.std() / large.std() == pytest.approx(2, rel=0.05)


@pytest.mark.parametrize("seed", [1, 2])
def test_minibatches_lead_then_plateau_unless_the_rate_decays_slowly(seed):
    rates = 0.01, lambda t: 0.01 / (1 + t / 2000), lambda t: 0.01 / (1 + t / 20)
    constant, slow_decay, fast_decay = (
        compute_relative_distance(ru.minibatch_path(x, y, rate, 10, 1200, seed=seed)[::10])
        for rate in rates
    )
    full_batch = compute_relative_distance(ru.descent_path(x, y, 0.024, 1200))
    assert constant[100] < full_batch[100] / 3
    assert constant[-400:].mean() == pytest.approx(constant[400:800].mean(), rel=0.3)
    assert full_batch[-1] < constant[-100:].mean()
    assert slow_decay[-100:].mean() < constant[-100:].mean() / 5
    assert fast_decay[-1] > 0.7


def test_sgd_regressor_matches_the_lessons_loop_only_without_its_default_penalty(lesson):
    np.testing.assert_allclose(lesson.library_beta, lesson.loop_beta, rtol=1e-9)
    default = SGDRegressor(shuffle=False, tol=None, max_iter=200).fit(x[:, None], y)
    assert not np.allclose(
        [*default.intercept_, *default.coef_], lesson.loop_beta, rtol=1e-9, atol=0
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(10))
def test_sgd_regressor_stops_early_without_a_warning_unless_x_is_scaled(lesson, seed):
    def create_regressor(**options):
        return SGDRegressor(**options | {"random_state": seed})

    sample = lesson.override(SGDRegressor=create_regressor)
    assert abs(sample.raw.intercept_[0] - EXACT_BETA[0]) > 1
    assert sample.intercept == pytest.approx(EXACT_BETA[0], abs=0.1)


def test_the_initial_distance_lies_mostly_in_the_low_curvature_direction(lesson):
    _, eigenvectors = np.linalg.eigh(lesson.X.T @ lesson.X)
    assert abs(eigenvectors[:, 0] @ lesson.exact) > 0.95 * np.linalg.norm(lesson.exact)


def test_the_predicted_step_count_lies_between_the_best_rate_and_the_lessons_rate():
    best_rate = 2 / (MAX_EIGENVALUE + MIN_EIGENVALUE)
    predicted = MAX_EIGENVALUE / MIN_EIGENVALUE / 2 * np.log(1000)
    best_step_count, lesson_step_count = (
        count_steps_to_converge(ru.descent_path(x, y, rate, 2000)) for rate in (best_rate, 0.024)
    )
    assert best_rate > 0.024
    assert best_step_count <= np.ceil(predicted) < lesson_step_count

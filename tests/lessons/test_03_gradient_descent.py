"""The claims of lesson 03, on the restaurants and on other samples like them."""

import numpy as np
import pytest

import regression_utils as ru
from regression_course.exercises.lessons.lesson_03_gradient_descent import descend, gradient

CITIES = ru.load_restaurants()
x, y = CITIES["population"].to_numpy(), CITIES["profit"].to_numpy()
EXACT_BETA, START = np.polyfit(x, y, 1)[::-1], np.zeros(2)


def compute_cost(beta, x=x, y=y):
    return np.mean((beta[0] + beta[1] * x - y) ** 2) / 2


@pytest.mark.parametrize("seed", range(5))
def test_finite_differences_give_the_derivative_and_the_truncation_error(seed):
    rng = np.random.default_rng(seed)
    beta, h = rng.normal(size=2), rng.uniform(0.01, 0.1)
    for offset, column, derivative in zip(
        h * np.eye(2), [x**0, x], gradient(beta, x, y), strict=True
    ):
        forward_difference = (compute_cost(beta + offset) - compute_cost(beta)) / h
        central_difference = (compute_cost(beta + offset) - compute_cost(beta - offset)) / (2 * h)
        assert forward_difference == pytest.approx(derivative + h / 2 * np.mean(column**2))
        assert central_difference == pytest.approx(derivative)


@pytest.mark.parametrize("point", [(0, 0), (-6, 0.5), (1, 1.7)])
def test_the_gradient_is_the_steepest_direction_and_does_not_point_at_the_minimum(point):
    angles = np.radians(np.arange(360))
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    steepest = max(directions, key=lambda direction: compute_cost(point + 1e-6 * direction))
    ascent, displacement = gradient(point, x, y), point - EXACT_BETA
    assert steepest @ ascent / np.linalg.norm(ascent) > 0.9999
    assert steepest @ displacement / np.linalg.norm(displacement) < 0.5


def test_1500_steps_give_the_published_coefficients(lesson):
    beta = descend(START, x, y, 0.01, 1500)
    assert beta == pytest.approx([-3.63029144, 1.16636235])
    assert beta == pytest.approx(lesson.path[-1])
    assert beta == pytest.approx(ru.GradientDescent(0.01, 1500).fit(x, y).beta_)
    assert 0 < compute_cost(descend(START, x, y, 0.01, 1499)) - compute_cost(beta) < 0.0001
    assert descend(beta, x, y, 0.01, 10_500) == pytest.approx(EXACT_BETA, abs=5e-5)


def test_each_learning_rate_behaves_as_the_lesson_describes():
    distances = [
        np.linalg.norm(descend(START, x, y, r, 1500) - EXACT_BETA) for r in (0.001, 0.01, 0.02)
    ]
    assert distances[0] > 3 > distances[1] > distances[2]
    intercept_derivatives = [gradient(descend(START, x, y, 0.02, k), x, y)[0] for k in range(4)]
    assert list(np.sign(intercept_derivatives)) == [-1, 1, -1, 1]
    stable_cost, unstable_cost = (
        compute_cost(descend(START, x, y, r, 1500)) for r in (0.0243, 0.02435)
    )
    assert stable_cost < 5 < compute_cost(START) < unstable_cost


def test_the_cost_converges_before_the_intercept_in_most_samples():
    misleading_count = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        sizes = rng.choice(x, len(x))
        profits = EXACT_BETA[0] + EXACT_BETA[1] * sizes + rng.normal(0, 3, len(x))
        exact_beta = np.polyfit(sizes, profits, 1)[::-1]
        beta = ru.descent_path(sizes, profits, 0.01, 1500)[-1]
        cost_gap = compute_cost(beta, sizes, profits) / compute_cost(exact_beta, sizes, profits) - 1
        misleading_count += abs(beta[0] / exact_beta[0] - 1) > 10 * cost_gap
    assert misleading_count >= 36


def test_the_lessons_gradient_equals_the_exercise_and_its_central_difference(lesson):
    assert gradient(np.array([1, 2]), np.array([1, 2, 3]), np.array([2, 6, 4])) == pytest.approx(
        [1, 8 / 3]
    )
    beta = np.array([2.0, 1.0])
    expected = [(compute_cost(beta + h) - compute_cost(beta - h)) / 2 for h in np.eye(2)]
    assert lesson.compute_gradient(beta) == pytest.approx(expected)


def test_descent_on_the_quartic_ends_at_a_local_minimum_that_is_not_global(lesson):
    global_minimizer, _, local_minimizer = np.sort(np.roots([4, 0, -4, 0.5]).real)
    cost = lesson.compute_quartic_cost
    assert lesson.b[-1] == pytest.approx(local_minimizer, abs=1e-4)
    assert (
        cost(global_minimizer)
        < cost(lesson.b[-1])
        < cost(lesson.b[-1] + np.array([-0.01, 0.01])).min()
    )


def test_the_least_squares_cost_is_convex():
    rng = np.random.default_rng(0)
    for first, second in rng.normal(0, 5, (200, 2, 2)):
        weight = rng.uniform()
        chord = weight * compute_cost(first) + (1 - weight) * compute_cost(second)
        assert compute_cost(weight * first + (1 - weight) * second) < chord

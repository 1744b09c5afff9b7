"""What a newcomer can add in a few lines: an objective, a step-size rule, another plane."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore import Cost, DataError, minimize
from mlcore.analysis.plane import Plane
from mlcore.analysis.surface import surface
from mlcore.model import Model
from mlcore.optimisers import OPTIMISERS, backtracking
from mlcore.plots import show
from tests.support.shown import assert_no_nan

WITH_ALPHA = [name for name, method in OPTIMISERS.items() if method.has_alpha]
LINE = Cost([1, 2, 3, 4], [2, 3, 5, 4])


class Hammock:
    """Σ cosh(θⱼ − j − 1), lowest at (1, 2)."""

    size = 2

    def value(self, theta):
        return np.cosh(theta - [1, 2]).sum(axis=-1)

    def gradient(self, theta):
        return np.sinh(theta - [1, 2])

    def hessian(self, theta):
        return np.cosh(theta - [1, 2])[..., None] * np.eye(2)


@pytest.mark.parametrize("method", OPTIMISERS)
def test_any_objective_is_run_diagnosed_and_shown(method):
    hammock = Hammock()
    if OPTIMISERS[method].stochastic:
        with pytest.raises(DataError, match="draws examples"):
            minimize(hammock, method)
        return
    trace = minimize(hammock, method, steps=1000)
    assert trace.thetas[-1] == pytest.approx([1, 2], abs=0.02)
    assert trace.cause == "minimum" or (method, trace.cause) == ("rmsprop", "hovering")
    picture = json.loads(show(hammock, trace).picture.to_json())
    assert [panel["area"] for panel in picture["panels"]] == ["cost", "progress", "side"]
    assert_no_nan(picture)


@pytest.mark.parametrize(
    ("alpha", "status", "cause"),
    [(1e-4, "max_steps", "alpha_too_small"), (3, "diverged", "alpha_too_large")],
)
def test_an_objective_with_no_known_optimum_gets_its_cause_by_trial(alpha, status, cause):
    trace = minimize(Hammock(), alpha=alpha)
    assert (trace.status, trace.cause) == (status, cause)


@pytest.mark.parametrize("method", WITH_ALPHA)
def test_any_method_takes_a_new_step_size_rule(method):
    ruled = minimize(LINE, method, alpha=lambda step: 0.01 / (1 + step.k), steps=8, batch=2)
    assert ruled.terms["alpha"] == pytest.approx(0.01 / np.arange(1, 9))
    decayed = minimize(LINE, method, alpha=0.01, decay=1, steps=8, batch=2)
    assert ruled.thetas == pytest.approx(decayed.thetas) and ruled.cause


def test_a_rule_sees_the_line_that_it_steps_along():
    def exact(step):
        direction = step.direction
        return step.gradient @ direction / (direction @ step.cost.hessian(step.theta) @ direction)

    moves = np.diff(minimize(LINE, alpha=exact, steps=5).thetas, axis=0)
    assert (moves[1:] * moves[:-1]).sum(axis=1) == pytest.approx(0, abs=1e-12)


def test_newton_with_backtracking_is_damped_newton():
    cost = Cost([-1, -1, -1, 1, 1, 1], [0, 0, 1, 0, 1, 1], "logistic")
    ruled = minimize(cost, "newton", [0, 3], alpha=backtracking)
    assert ruled.thetas == pytest.approx(minimize(cost, "damped_newton", [0, 3]).thetas)


@given(st.permutations(range(4)), st.integers(0, 99))
def test_a_plane_slices_a_cost_of_any_size(order, seed):
    random, (i, j) = np.random.default_rng(seed), order[:2]
    X, y, theta = random.normal(size=(9, 3)), random.normal(size=9), random.normal(size=4)
    plane, moved = Plane.through(theta, i, j), theta.copy()
    moved[[i, j]] = 5, -2
    assert plane.place(moved) == pytest.approx([5, -2])
    expected = ((moved[0] + X @ moved[1:] - y) ** 2).sum() / 2
    assert surface(Cost(X, y), plane, np.array([5.0]), np.array([-2.0])) == pytest.approx(expected)


def test_a_model_scores_any_number_of_features():
    assert Model(3).scores(np.array([1, 10, 100]), [2, 3], [4, 5]).tolist() == [421, 531]
    assert Model(1, intercept=False).scores(np.array([7]), [2, 3]).tolist() == [14, 21]
    assert Model(3).score_formula("abc").replace(" ", "") == r"a+b\,x_1+c\,x_2"

"""Each method against its textbook update, written out here with none of the engine."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlcore
from mlcore.landscapes import HIMMELBLAU, ROSENBROCK, SADDLE
from mlcore.loop import sweep
from mlcore.optimisers import OPTIMISERS, Run

X = np.array([[1, 0.5], [1, 1.0], [1, 2.0], [1, 3.5], [1, -1.0]])
Y = np.array([1.0, 2.5, 2.0, 5.0, -0.5])
COST = mlcore.Cost(X[:, 1], Y)
START, ALPHA, STEPS = np.array([2.0, -1.0]), 0.03, 6


def gradient(theta):
    return X.T @ (X @ theta - Y)


def gd(theta, memory, k):
    return theta - ALPHA * gradient(theta)


def momentum(theta, memory, k):  # Polyak's form, with no velocity
    previous, memory["theta"] = memory.get("theta", theta), theta
    return theta - ALPHA * gradient(theta) + 0.9 * (theta - previous)


def nesterov(theta, memory, k):
    ahead = theta + 0.9 * (theta - memory.get("theta", theta))
    memory["theta"] = theta
    return ahead - ALPHA * gradient(ahead)


def adagrad(theta, memory, k):
    memory[k] = gradient(theta)
    return theta - ALPHA * memory[k] / (np.sqrt(sum(g**2 for g in memory.values())) + 1e-8)


def rmsprop(theta, memory, k):
    memory[k] = gradient(theta)
    squares = sum(0.1 * 0.9 ** (k - j) * g**2 for j, g in memory.items())
    return theta - ALPHA * memory[k] / (np.sqrt(squares) + 1e-8)


def adam(theta, memory, k):  # bias correction makes each average a plain weighted mean
    memory[k] = gradient(theta)
    seen, ages = np.array(list(memory.values())), np.arange(k, -1, -1)
    first = np.average(seen, axis=0, weights=0.9**ages)
    second = np.average(seen**2, axis=0, weights=0.999**ages)
    return theta - ALPHA * first / (np.sqrt(second) + 1e-8)


@pytest.mark.parametrize("update", [gd, momentum, nesterov, adagrad, rmsprop, adam])
def test_first_steps_match_the_textbook(update):
    expected, memory = [START], {}
    for k in range(STEPS):
        expected.append(update(expected[-1], memory, k))
    trace = mlcore.minimize(COST, update.__name__, START, ALPHA, STEPS)
    np.testing.assert_allclose(trace.thetas, expected, rtol=1e-12)
    np.testing.assert_allclose(trace.costs, [((X @ t - Y) ** 2).sum() / 2 for t in expected])


def test_sgd_is_lms_on_examples_reshuffled_each_epoch():
    random, theta = np.random.RandomState(7), START
    expected = [theta]
    for i in [*random.permutation(5), *random.permutation(5)]:
        theta = theta + ALPHA * (Y[i] - X[i] @ theta) * X[i]
        expected.append(theta)
    trace = mlcore.minimize(COST, "sgd", START, ALPHA, 10, seed=7)
    np.testing.assert_allclose(trace.thetas, expected, rtol=1e-12)


@pytest.mark.parametrize("mean", [False, True])
@pytest.mark.parametrize(("batch", "twin"), [(1, "sgd"), (5, "gd")])
def test_minibatch_spans_sgd_to_gd(batch, twin, mean):
    cost = mlcore.Cost(X[:, 1], Y, l2=2, mean=mean)
    ours = mlcore.minimize(cost, "minibatch", START, ALPHA, 12, batch=batch)
    np.testing.assert_allclose(ours.thetas, mlcore.minimize(cost, twin, START, ALPHA, 12).thetas)


def test_a_short_last_batch_is_counted_as_such():
    trace = mlcore.minimize(COST, "minibatch", START, ALPHA, 4, batch=2)
    assert trace.examples_after(np.arange(5)).tolist() == [0, 2, 4, 5, 7]
    assert sorted(trace.terms["rows"][:3].ravel()) == [-1, 0, 1, 2, 3, 4]


def test_alpha_decays_as_one_over_k():
    trace = mlcore.minimize(COST, "gd", START, ALPHA, 3, decay=0.5)
    used = -np.diff(trace.thetas, axis=0) / [gradient(theta) for theta in trace.thetas[:-1]]
    np.testing.assert_allclose(used[:, 0], [ALPHA, ALPHA / 1.5, ALPHA / 2])


def test_newton_follows_the_lesson_on_the_log_likelihood():
    labels, theta = np.array([0, 1, 0, 1, 0]), np.zeros(2)
    trace = mlcore.minimize(mlcore.Cost(X[:, 1], labels, "logistic"), "newton", theta, steps=3)
    for found in trace.thetas[1:]:
        phi = 1 / (1 + np.exp(-X @ theta))
        hessian = -X.T @ np.diag(phi * (1 - phi)) @ X
        theta = theta - np.linalg.inv(hessian) @ X.T @ (labels - phi)
        assert found == pytest.approx(theta, rel=1e-12)


def test_bfgs_matches_the_direct_update_of_the_hessian():
    theta, hessian = START, np.eye(2)
    trace = mlcore.minimize(COST, "bfgs", START, steps=4)
    for found in trace.thetas[1:]:
        move, here = -np.linalg.solve(hessian, gradient(theta)), ((X @ theta - Y) ** 2).sum() / 2
        while ((X @ (theta + move) - Y) ** 2).sum() / 2 > here + 1e-4 * gradient(theta) @ move:
            move /= 2
        change, pushed = X.T @ X @ move, hessian @ move
        hessian = hessian + np.outer(change, change) / (change @ move)
        hessian -= np.outer(pushed, pushed) / (move @ pushed)
        theta = theta + move
        assert found == pytest.approx(theta, rel=1e-9)


@given(seed=st.integers(0, 10_000), n=st.integers(1, 6))
def test_newton_solves_least_squares_in_one_step(seed, n):
    random = np.random.default_rng(seed)
    features, y = random.normal(size=(20, n)), random.normal(size=20)
    trace = mlcore.minimize(mlcore.Cost(features, y), "newton", random.normal(size=n + 1) * 10)
    exact = np.linalg.lstsq(np.column_stack([np.ones(20), features]), y)[0]
    assert (trace.status, trace.steps) == ("converged", 1)
    assert trace.thetas[1] == pytest.approx(exact, abs=1e-9)


@pytest.mark.parametrize(
    ("surface", "method", "cause", "point"),
    [
        (SADDLE, "newton", "saddle", (0, 0)),
        (HIMMELBLAU, "newton", "maximum", (-0.270845, -0.923039)),
        (SADDLE, "gd", "minimum", (0, 1)),
        (HIMMELBLAU, "damped_newton", "minimum", (3, 2)),
        (ROSENBROCK, "bfgs", "minimum", (1, 1)),
    ],
)
def test_the_verdict_names_the_stationary_point(surface, method, cause, point):
    trace = mlcore.minimize(surface, method, surface.start, steps=500)
    assert (trace.status, trace.cause) == ("converged", cause)
    assert trace.thetas[-1] == pytest.approx(point, abs=1e-5)


@pytest.mark.parametrize("method", [name for name, each in OPTIMISERS.items() if each.has_alpha])
def test_a_ladder_gives_the_same_runs_as_one_alpha_at_a_time(method):
    alphas = np.array([1e-3, 0.05, 0.3, 40])
    runs = sweep(COST, Run(OPTIMISERS[method], start=START, steps=300, seed=3), alphas)
    for r, alpha in enumerate(alphas):
        alone = mlcore.minimize(COST, method, START, alpha, 300, seed=3)
        assert runs.ends[r] == alone.steps
        np.testing.assert_allclose(runs.thetas[:21, r][: alone.steps + 1], alone.thetas[:21], 1e-7)

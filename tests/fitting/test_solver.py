"""The exact optimum against other libraries, on each of its routes."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize
from sklearn.linear_model import LogisticRegression, PoissonRegressor, QuantileRegressor, Ridge
from sklearn.svm import SVC, SVR

from mlcore import Cost
from mlcore.fitting import working_bytes
from mlcore.losses import LOSSES, Labels, Loss

SHAPES = [(60, 1, False), (300, 5, True), (4000, 3, False), (4000, 3, True)]


def theta_of(model):
    return np.append(model.intercept_, model.coef_)


def assert_lowest(cost, theirs, their_accuracy=1e-9):
    best = cost.optimum
    assert best.status == "converged"
    assert best.value == pytest.approx(cost.value(best.theta), rel=1e-12, abs=1e-13)
    assert best.value <= cost.value(theirs) * (1 + 1e-12) + 1e-13
    assert best.value == pytest.approx(cost.value(theirs), rel=their_accuracy, abs=1e-9)


def by_dual_programme(cost, low, high):
    bounds = np.column_stack([low, high])
    dual = optimize.linprog(cost.y, A_eq=cost.X.T, b_eq=np.zeros(cost.size), bounds=bounds)
    return dual.eqlin.marginals


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("ties", [False, True])
def test_absolute(examples, shape, ties):
    X, y = examples("absolute", *shape)
    cost = Cost(X.round(), y.round(), "absolute") if ties else Cost(X, y, "absolute")
    assert_lowest(cost, by_dual_programme(cost, -np.ones(cost.m), np.ones(cost.m)))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("noise", [0, 0.02, 1, 10])
def test_hinge(examples, shape, noise):
    cost = Cost(*examples("hinge", *shape, noise=noise), "hinge")
    assert_lowest(cost, by_dual_programme(cost, np.minimum(-cost.y, 0), np.maximum(-cost.y, 0)))


@pytest.mark.parametrize("shape", SHAPES[:3])
@pytest.mark.parametrize("l2", [0.5, 30])
@pytest.mark.parametrize(("loss", "model"), [("hinge", SVC()), ("absolute", SVR(epsilon=0))])
def test_a_kink_with_a_penalty(examples, loss, model, l2, shape):
    X, y = examples(loss, *shape)
    model.set_params(kernel="linear", C=1 / l2, tol=1e-7).fit(X, y)
    assert_lowest(Cost(X, y, loss, l2=l2), theta_of(model), 1e-6)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("delta", [1e-4, 0.03, 1, 1e6])
def test_huber(examples, shape, delta):
    cost = Cost(*examples("huber", *shape), "huber", delta=delta)
    theirs = optimize.least_squares(
        lambda theta: cost.X @ theta - cost.y,
        np.zeros(cost.size),
        jac=lambda theta: cost.X.copy(),
        loss="huber",
        f_scale=delta,
        ftol=1e-14,
        gtol=1e-14,
    )
    assert_lowest(cost, theirs.x, 1e-4)
    assert_allclose(cost.gradient(cost.optimum.theta), 0, atol=1e-11)


def test_hinge_where_bold_steps_cycle():
    X = np.array([[-2, 0, 0], [0, -1, 1], [4, -1, 0], [4, 1, 1], [-4, 1, 1]]) * [1, 512, 1024]
    cost = Cost(X + np.array([0, 2**29, 8192]), [1, 1, 1, -1, -1], "hinge", l2=0.01)
    assert cost.optimum.status == "converged"


def test_huber_when_the_penalty_pulls_every_row_off_a_perfect_fit():
    X = np.random.RandomState(0).standard_t(1, (4000, 6))
    cost = Cost(X, 1e5 * X.sum(axis=1), "huber", l2=1)
    assert cost.optimum.status == "converged"
    assert_allclose(cost.gradient(cost.optimum.theta), 0, atol=1e-2)  # its terms reach 10⁵


@pytest.mark.parametrize(("m", "n"), [(5, 9), (50, 3), (6000, 5)])
@pytest.mark.parametrize("collinear", [False, True])
@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("loss", ["squared", "logistic", "poisson"])
def test_a_penalty_in_the_units_of_the_data(examples, loss, intercept, collinear, m, n):
    X, y = examples(loss, m, n, noise=5)
    X *= np.geomspace(0.1, 10, n)
    if collinear:
        X = np.column_stack([X, 3 * X[:, 0], np.full(m, 2.0)])
    exact = {"solver": "newton-cholesky", "tol": 1e-13}
    model = {
        "squared": Ridge(alpha=2),
        "logistic": LogisticRegression(C=1 / 2, **exact),
        "poisson": PoissonRegressor(alpha=2 / m, **exact),
    }[loss]
    theirs = theta_of(model.set_params(fit_intercept=intercept).fit(X, y))
    best = Cost(X, y, loss, intercept, l2=2).optimum
    assert best.redundant == ()
    assert_allclose(best.theta, theirs if intercept else theirs[1:], atol=1e-8)


@pytest.mark.parametrize("loss", ["logistic", "poisson"])
def test_one_separated_group_among_many_rows(examples, loss):
    X, y = examples(loss, 6000, 5, awkward=True)
    group = X[:, -1] == 1
    y[group] = 0
    best, rest = Cost(X, y, loss).optimum, Cost(X[~group, :-1], y[~group], loss).optimum
    assert (best.exists, rest.exists) == (False, True)
    assert best.value == pytest.approx(rest.value, rel=1e-12)
    assert_allclose(best.theta[:-1], rest.theta, atol=1e-9)


@pytest.mark.parametrize("offset", [0, 1e6])
@pytest.mark.parametrize("loss", ["squared", "absolute", "huber", "logistic", "hinge", "poisson"])
def test_memory_is_one_copy_of_the_design_at_most(examples, loss, offset):
    X, y = examples(loss, 60_000, 30)
    cost = Cost(X + offset, y, loss)
    tracemalloc.start()
    assert cost.optimum.exists
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (1.9 if offset else 1) * cost.X.nbytes


@pytest.mark.parametrize("loss", ["squared", "absolute", "huber", "logistic", "hinge", "poisson"])
def test_memory_stays_within_its_bound_when_rows_tie(loss):
    random = np.random.RandomState(0)
    X, y = random.randint(0, 9, (150_000, 4)) + 1e6, random.randint(0, 2, 150_000)
    cost = Cost(X, y, loss, delta=0.01)
    tracemalloc.start()
    status = cost.optimum.status
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert status == "converged"
    assert peak < working_bytes(cost.m, cost.size, cost.loss) < 30 * cost.y.nbytes + 2**22


LOG_COSH = Loss(
    "new",
    "",
    Labels.REAL,
    value=lambda z, y: np.logaddexp(z - y, y - z),
    slope=lambda z, y: np.tanh(z - y),
    curvature=lambda z, y: 1 - np.tanh(z - y) ** 2,
)
EXPONENTIAL = Loss(
    "new",
    "",
    Labels.BINARY,
    value=lambda z, y: np.exp(-y * z),
    slope=lambda z, y: -y * np.exp(-y * z),
    curvature=lambda z, y: np.exp(-y * z),
)
SQUARED_HINGE = Loss(
    "new",
    "",
    Labels.BINARY,
    value=lambda z, y: np.maximum(0, 1 - y * z) ** 2 / 2,
    slope=lambda z, y: -y * np.maximum(0, 1 - y * z),
    curvature=lambda z, y: (y * z < 1) * 1.0,
)


@pytest.mark.parametrize("curved", [True, False])
@pytest.mark.parametrize("m", [80, 6000])
@pytest.mark.parametrize(
    ("loss", "unit"), [(LOG_COSH, 1), (LOG_COSH, 1e4), (EXPONENTIAL, 1), (SQUARED_HINGE, 1)]
)
def test_a_new_smooth_loss(examples, monkeypatch, loss, unit, m, curved):
    monkeypatch.setitem(LOSSES, "new", loss if curved else replace(loss, curvature=None))
    X, y = examples("new", m, 3)
    cost = Cost(X, unit * y, "new")
    theirs = optimize.minimize(cost.value, np.zeros(4), jac=cost.gradient, tol=1e-10)
    assert_lowest(cost, theirs.x)


@pytest.mark.parametrize("curved", [True, False])
@pytest.mark.parametrize(("loss", "exists"), [(EXPONENTIAL, False), (SQUARED_HINGE, True)])
def test_a_new_loss_on_separated_classes(monkeypatch, loss, exists, curved):
    monkeypatch.setitem(LOSSES, "new", loss if curved else replace(loss, curvature=None))
    best = Cost([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1], "new").optimum
    assert best.status == ("converged" if exists else "no_finite_optimum")
    assert best.value == pytest.approx(1 if exists else 2)


def test_a_new_loss_with_one_kink(examples, monkeypatch):
    pinball = Loss(
        "new",
        "",
        Labels.REAL,
        value=lambda z, y: np.maximum(0.8 * (y - z), 0.2 * (z - y)),
        slope=lambda z, y: np.where(z > y, 0.2, -0.8),
    )
    monkeypatch.setitem(LOSSES, "new", pinball)
    X, y = examples("new", 100, 2)
    assert_lowest(Cost(X, y, "new"), theta_of(QuantileRegressor(quantile=0.8, alpha=0).fit(X, y)))


def test_a_new_loss_with_two_kinks(examples, monkeypatch):
    tube = Loss(
        "new",
        "",
        Labels.REAL,
        value=lambda z, y: np.maximum(np.abs(y - z) - 0.5, 0),
        slope=lambda z, y: np.sign(z - y) * (np.abs(y - z) > 0.5),
    )
    monkeypatch.setitem(LOSSES, "new", tube)
    X, y = examples("new", 100, 2)
    cost = Cost(X, y, "new", l2=1)
    theirs = theta_of(SVR(kernel="linear", epsilon=0.5, tol=1e-9).fit(X, y))
    assert cost.optimum.status == "converged"
    assert cost.optimum.value == pytest.approx(cost.value(theirs), rel=1e-7)

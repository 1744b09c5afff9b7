import subprocess
import sys

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics

import mlcore
from mlcore.landscapes import LANDSCAPES
from mlcore.losses import LOSSES, Labels

seeds = st.integers(0, 10_000)


def sample(loss, seed, m=12, n=3):
    random = np.random.default_rng(seed)
    y = {
        Labels.REAL: random.normal(size=m) * 2,
        Labels.BINARY: np.arange(m) % 2,
        Labels.COUNTS: random.poisson(2, m),
    }[LOSSES[loss].labels]
    return random.normal(size=(m, n)), y, random.normal(size=n + 1) / 2


def differences(function, theta, h=1e-6):
    moves = h * np.eye(len(theta))
    return np.array([(function(theta + d) - function(theta - d)) / (2 * h) for d in moves])


@pytest.mark.parametrize("loss", LOSSES)
@given(seed=seeds, l2=st.sampled_from([0, 0.7]), mean=st.booleans())
def test_derivatives_match_finite_differences(loss, seed, l2, mean):
    X, y, theta = sample(loss, seed)
    cost = mlcore.Cost(X, y, loss, l2=l2, mean=mean, delta=0.8)
    for derivative in filter(None, (cost.loss.slope, cost.loss.curvature)):  # keep off the kinks
        assume(
            np.allclose(
                *(derivative(cost.X @ theta + d, cost.y) for d in (-1e-4, 1e-4)), 0.01, 0.01
            )
        )
    close = dict(rel=1e-5, abs=1e-5)
    assert cost.gradient(theta) == pytest.approx(differences(cost.value, theta), **close)
    assert cost.hessian(theta) == pytest.approx(differences(cost.gradient, theta), **close)


@pytest.mark.parametrize("name", LANDSCAPES)
@given(a=st.floats(-2, 2), b=st.floats(-2, 2))
def test_surfaces_have_the_right_derivatives(name, a, b):
    surface, theta = LANDSCAPES[name](7.0), np.array([a, b])
    assert surface.gradient(theta) == pytest.approx(differences(surface.value, theta), abs=1e-4)
    assert surface.hessian(theta) == pytest.approx(differences(surface.gradient, theta), abs=1e-4)


@pytest.mark.parametrize("name", LANDSCAPES)
def test_the_marked_minima_are_minima(name):
    surface = LANDSCAPES[name](7.0)
    for point in surface.minima:
        assert surface.gradient(point) == pytest.approx([0, 0], abs=1e-4)
        assert np.linalg.eigvalsh(surface.hessian(point)).min() > 0


@given(seed=seeds)
def test_values_agree_with_scikit_learn(seed):
    X, y, theta = sample("logistic", seed)
    z = theta[0] + X @ theta[1:]
    expected = {
        "squared": metrics.mean_squared_error(y, z) / 2,
        "absolute": metrics.mean_absolute_error(y, z),
        "hinge": metrics.hinge_loss(y, z),
        "logistic": metrics.log_loss(y, 1 / (1 + np.exp(-z))),
        "cross_entropy": metrics.log_loss(y, 1 / (1 + np.exp(-z))),
    }
    for loss, mean in expected.items():
        assert mlcore.Cost(X, y, loss, mean=True).value(theta) == pytest.approx(mean)
        assert mlcore.Cost(X, y, loss).value(theta) == pytest.approx(mean * len(y))


def test_the_penalty_spares_the_intercept_and_the_mean_divides_it():
    cost = mlcore.Cost([1, 2], [13, 16], l2=4, mean=True)
    assert cost.value([10, 3]) == pytest.approx(4 / 2 * 3**2 / 2)


@pytest.mark.parametrize("loss", LOSSES)
def test_many_thetas_at_once_match_one_at_a_time(loss):
    X, y, _ = sample(loss, 0, m=700)
    cost, thetas = mlcore.Cost(X, y, loss, l2=1), np.random.default_rng(1).normal(size=(9, 11, 4))
    for function in (cost.value, cost.gradient, cost.hessian):
        one_by_one = [[function(theta) for theta in row] for row in thetas]
        np.testing.assert_allclose(function(thetas), one_by_one, rtol=1e-9, atol=1e-9)


def test_cross_entropy_is_never_clipped():
    def loss(y):
        return mlcore.Cost([1.0], [y], "cross_entropy", intercept=False).value([40])

    assert loss(1) == pytest.approx(4.248354255e-18, rel=1e-9, abs=0)
    assert loss(0) == 40


def test_the_logistic_loss_does_not_overflow():
    assert mlcore.Cost([1.0], [1], "logistic", intercept=False).value([-800]) == 800


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (dict(loss="cubic"), "cubic"),
        (dict(l2=-1), "l2"),
        (dict(loss="huber", delta=0), "delta"),
        (dict(y=[1, np.nan, 3]), "missing"),
    ],
)
def test_bad_input_names_its_cause(options, named):
    with pytest.raises(mlcore.DataError, match=named):
        mlcore.Cost(**{"X": [1, 2, 3], "y": [1, 2, 4], **options})


def test_importing_the_engine_loads_neither_streamlit_nor_plotly():
    check = "import mlcore, sys; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"

"""What holds on any data. Small whole numbers make ties, separation and collinearity common."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from mlcore import Cost
from mlcore.losses import LOSSES, Labels

LABELS = {
    Labels.REAL: st.integers(-9, 9),
    Labels.BINARY: st.sampled_from([-1, 1]),
    Labels.COUNTS: st.sampled_from([0, 0, 0, 1, 2, 50]),
}


def draw_examples(data, loss):
    n = data.draw(st.integers(1, 3))
    row = st.tuples(*[st.integers(-3, 3)] * n, LABELS[LOSSES[loss].labels])
    table = np.array(data.draw(st.lists(row, min_size=1, max_size=14)), dtype=float)
    return table[:, :-1], table[:, -1]


@pytest.mark.parametrize("loss", LOSSES)
@given(
    data=st.data(), intercept=st.booleans(), l2=st.sampled_from([0, 1e-4, 3]), mean=st.booleans()
)
def test_no_nearby_point_is_lower(loss, data, intercept, l2, mean):
    cost = Cost(*draw_examples(data, loss), loss, intercept, l2, mean)
    best = cost.optimum
    assert best.status in ("converged", "no_finite_optimum")
    assert cost.value(best.theta) == pytest.approx(best.value, abs=1e-10 if best.exists else 1e-6)
    moves = np.random.RandomState(0).standard_normal((300, cost.size))
    moves *= np.geomspace(1e-7, 1, 300)[:, None]
    assert cost.value(best.theta + moves).min() >= best.value - 1e-12 * (1 + abs(best.value))


@pytest.mark.parametrize("loss", LOSSES)
@given(data=st.data(), power=st.integers(-40, 40), shift=st.sampled_from([0, 7, 2**30]))
def test_units_and_origins_do_not_matter(loss, data, power, shift):
    X, y = draw_examples(data, loss)
    scales = 2.0 ** (power * np.array([1, -1, 0])[: X.shape[1]])
    plain, moved = Cost(X, y, loss).optimum, Cost((X + shift) * scales, y, loss).optimum
    assert (moved.status, moved.redundant) == (plain.status, plain.redundant)
    assert moved.value == pytest.approx(plain.value, abs=1e-9)
    if plain.exists and LOSSES[loss].noise and LOSSES[loss].curvature:  # then θ is unique
        np.testing.assert_allclose(moved.theta[1:] * scales, plain.theta[1:], atol=1e-9)


@pytest.mark.parametrize("loss", ["logistic", "poisson"])
@settings(max_examples=200)
@given(data=st.data(), intercept=st.booleans())
def test_the_optimum_exists_when_the_rows_can_be_balanced(loss, data, intercept):
    """It exists exactly when slopes that the loss can take make the gradient 0."""
    cost = Cost(*draw_examples(data, loss), loss, intercept)
    if loss == "logistic":
        bounds = [(None, -1) if label > 0 else (1, None) for label in cost.y]
    else:
        bounds = [(None, None) if count else (1, None) for count in cost.y]
    balance = linprog(np.zeros(cost.m), A_eq=cost.X.T, b_eq=np.zeros(cost.size), bounds=bounds)
    assert cost.optimum.exists == balance.success

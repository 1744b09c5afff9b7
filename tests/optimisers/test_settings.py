"""Step-size rules, tolerances, orders, batches and noise, against updates written out here."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from mlcore import Cost, DataError, Function, minimize
from mlcore.loop import sweep
from mlcore.run import rule_named, rule_text

BOWL = Function("x^2 + 10y^2")
X, Y = np.array([0.5, 1, 2, 3.5, -1]), np.array([1, 2.5, 2, 5, -0.5])
LINE = Cost(X, Y)
WITH_MEMORY = ["momentum", "nesterov", "adagrad", "rmsprop", "adam"]


def test_exact_steps_shrink_a_bowl_by_the_textbook_ratio():
    trace = minimize(BOWL, "gd", [10, 1], "exact", 6)
    assert trace.costs[1:] / trace.costs[:-1] == pytest.approx((9 / 11) ** 2)


@pytest.mark.parametrize("text", ["cosh(x) + (y-x)^4", "1e-30(x^4 + y^2)", "x - ln x + y^2"])
def test_an_exact_step_is_the_lowest_on_its_line(text):
    f, start = Function(text), np.array([3.0, 1.0])
    way = f.gradient(start) / np.linalg.norm(f.gradient(start))
    best = minimize_scalar(
        lambda t: f.value(start - t * way), bounds=(0, 3.5), options={"xatol": 1e-9}
    )
    assert minimize(f, "gd", start, "exact", 1).thetas[1] == pytest.approx(
        start - best.x * way, abs=1e-6
    )


def test_backtracking_halves_from_one():
    assert minimize(BOWL, "gd", [5, 1], "backtracking", 1).terms["alpha"] == [1 / 16]


def test_rules_are_compared_by_value():
    one, two = (minimize(BOWL, alpha=text).run for text in ("0,5/√(k+1)", "0.5/sqrt(k + 1)"))
    assert len({one, two}) == 1 and one != minimize(BOWL, alpha="0.5/(k+1)").run
    for text in "exact", "backtracking", "0.5/(k+1)":
        assert rule_text(rule_named(text)) == text


@pytest.mark.parametrize("cost", [BOWL, LINE])
@pytest.mark.parametrize("stop", ["gradient", "step", "cost"])
@pytest.mark.parametrize("tol", [1e-2, 1e-12])
def test_a_run_stops_at_the_first_step_within_tolerance(cost, stop, tol):
    trace = minimize(cost, "gd", [5, 1], 0.04, 20_000, tol=tol, stop=stop)
    measures = {
        "gradient": np.linalg.norm(cost.gradient(trace.thetas), axis=1),
        "step": np.linalg.norm(np.diff(trace.thetas, axis=0), axis=1),
        "cost": np.abs(np.diff(trace.costs)),
    }[stop]
    assert (trace.status, trace.cause) == ("tolerance_met", "near_minimum")
    assert measures[-1] <= tol < measures[:-1].min()


def test_a_start_within_tolerance_takes_no_step():
    trace = minimize(BOWL, start=[1e-3, 0], tol=0.01)
    assert (trace.status, trace.steps, trace.cause) == ("tolerance_met", 0, "stopped_short")


def test_examples_come_in_the_order_asked_for():
    def rows(order, method="sgd"):
        return minimize(LINE, method, steps=50, batch=2, order=order).terms["rows"]

    assert rows("cyclic").ravel().tolist() == [0, 1, 2, 3, 4] * 10
    assert rows("cyclic", "minibatch")[:4].tolist() == [[0, 1], [2, 3], [4, -1], [0, 1]]
    assert {len(set(epoch)) for epoch in rows("shuffle").reshape(10, 5)} == {5}
    assert rows("random").ravel().tolist() == np.random.RandomState(0).randint(5, size=50).tolist()


def test_newton_s_factor_gives_the_printed_figure():
    f = Function("x cos(0.15πx)")
    trace = minimize(f, "newton", [10], steps=10, factor=0.5)
    assert trace.thetas[-1] == pytest.approx(7.269860169)
    assert trace.run.update[-1] == "theta = theta - length * step"
    assert set(trace.terms["length"]) == {0.5}


def test_momentum_on_batches_is_the_textbook_s():
    theta, velocity, design = np.zeros(2), 0, np.column_stack([np.ones(5), X])
    trace = minimize(LINE, "momentum", alpha=0.01, steps=4, batch=2, batched=True, order="cyclic")
    for rows, found in zip([[0, 1], [2, 3], [4], [0, 1]], trace.thetas[1:], strict=True):
        velocity = 0.9 * velocity + (design[rows] @ theta - Y[rows]) @ design[rows]
        theta = theta - 0.01 * velocity
        assert found == pytest.approx(theta)
    assert trace.examples_after(np.array(4)) == 7


@pytest.mark.parametrize("method", WITH_MEMORY)
def test_batch_alone_changes_nothing_and_a_whole_batch_neither(method):
    def run(**options):
        return minimize(LINE, method, alpha=0.01, steps=9, **options).thetas

    assert (run(batch=2) == run()).all()
    assert run(batch=5, batched=True) == pytest.approx(run())


def test_noise_is_seeded_and_has_the_size_asked_for():
    def run(seed):
        return minimize(BOWL, "gd", [5, 1], 0.01, 2_000, seed, gradient_noise=3)

    trace = run(1)
    added = -np.diff(trace.thetas, axis=0) / 0.01 - trace.thetas[:-1] * [2, 20]
    assert added == pytest.approx(trace.terms["noise"])
    assert np.cov(added.T) == pytest.approx(9 * np.eye(2), abs=0.7)
    assert (run(1).thetas == trace.thetas).all() and run(2).costs[1] != trace.costs[1]


@pytest.mark.parametrize("method", ["gd", "sgd", *WITH_MEMORY])
def test_a_ladder_of_alphas_sees_the_same_draws(method):
    f = Function("(y - a sin(x) - b)^2", data={"x": X, "y": Y})
    trace = minimize(f, method, alpha=0.02, steps=30, batch=2, batched=True, gradient_noise=1)
    assert sweep(f, trace.run, np.array([9e9, 0.02])).thetas[:, 1] == pytest.approx(trace.thetas)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (dict(alpha="1/k"), "k starts from 0"),
        (dict(alpha="0.1 - k/100"), "k = 11"),
        (dict(alpha="a/(k+1)"), "only variable is k"),
        (dict(alpha="exactly"), "backtracking"),
        (dict(tol=-1), "tol"),
        (dict(stop="never"), "gradient, step, cost"),
        (dict(order="any"), "shuffle, cyclic, random"),
        (dict(factor=0), "factor"),
        (dict(gradient_noise=np.inf), "gradient_noise"),
        (dict(method="adam", batched=True), "draws examples"),
    ],
)
def test_bad_settings_are_named(options, named):
    with pytest.raises(DataError, match=named):
        minimize(BOWL, **options)

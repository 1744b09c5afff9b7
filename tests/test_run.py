"""Every run ends with a true status and a finite path, on the inputs that break other code."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlcore
from mlcore import Cost, minimize
from mlcore.data.builtin import SOURCES, Recipe
from mlcore.losses import LOSSES
from mlcore.optimisers import OPTIMISERS, Run
from mlcore.optimisers.tuning import stability_limit

LINE = Cost([1, 2, 3], [2, 3, 5])
BASE_X, BASE_Y = np.arange(1, 7), [0, 0, 1, 0, 1, 1]


def test_too_large_a_step_diverges_early_with_a_finite_path():
    trace = minimize(LINE, "gd", [0, 0], alpha=0.2, steps=1000)
    assert (trace.status, trace.cause) == ("diverged", "alpha_above_limit")
    assert trace.steps < 100
    assert np.isfinite(trace.thetas).all() and np.isfinite(trace.costs).all()
    limit = stability_limit(LINE, Run(OPTIMISERS["gd"]))
    assert limit.sharp and limit.alpha == pytest.approx(0.1202, abs=5e-5)


def test_a_stable_step_reaches_the_optimum():
    trace = minimize(LINE, "gd", [0, 0], alpha=0.1, steps=1000)
    assert trace.status == "converged"
    assert trace.thetas[-1] == pytest.approx([1 / 3, 1.5], abs=1e-6)


@given(seed=st.integers(0, 1000), mean=st.booleans(), l2=st.sampled_from([0, 3]))
def test_gd_turns_at_two_over_lambda_max(seed, mean, l2):
    random = np.random.default_rng(seed)
    x, y = random.normal(size=(30, 2)), random.normal(size=30)
    design = np.column_stack([np.ones(30), x])
    largest = np.linalg.eigvalsh(design.T @ design + np.diag([0, l2, l2]))[-1] / (30 if mean else 1)
    cost = Cost(x, y, l2=l2, mean=mean)
    assert minimize(cost, "gd", [3, 2, 1], 0.99 * 2 / largest, 2000).status == "converged"
    assert minimize(cost, "gd", [3, 2, 1], 1.01 * 2 / largest, 500).status == "diverged"


@pytest.mark.parametrize("method", ["momentum", "nesterov"])
def test_the_limit_with_momentum_is_sharp_too(method):
    limit = stability_limit(LINE, Run(OPTIMISERS[method])).alpha
    assert minimize(LINE, method, alpha=0.99 * limit, steps=5000).status == "converged"
    assert minimize(LINE, method, alpha=1.01 * limit, steps=5000).costs[-1] > 1e20


def test_a_stalled_run_is_not_called_converged():
    trace = minimize(Cost([1000, 2000, 3000], [2, 3, 5]), "gd", [0, 0], 1e-7, 2000)
    assert (trace.status, trace.cause, trace.steps) == ("max_steps", "badly_scaled", 2000)


@pytest.mark.parametrize("method", ["gd", "sgd", "newton", "damped_newton", "bfgs", "adam"])
@pytest.mark.parametrize(
    ("x", "y", "loss", "cause"),
    [
        ([1, 2, 3, 4], [0, 0, 1, 1], "logistic", "separable"),
        ([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1], "logistic", "separable"),
        ([0, 0, 1, 1], [0, 0, 2, 4], "poisson", "zero_counts"),
    ],
)
def test_no_run_converges_where_there_is_no_optimum(x, y, loss, cause, method):
    trace = minimize(Cost(x, y, loss), method, steps=300)
    assert (trace.status, trace.cause) == ("no_finite_optimum", cause)
    assert minimize(Cost(x, y, loss, l2=1), "damped_newton").status == "converged"


@pytest.mark.parametrize("extra", [2 * BASE_X, np.full(6, 0.1)])
def test_a_redundant_column_makes_the_hessian_singular(extra):
    trace = minimize(Cost(np.column_stack([BASE_X, extra]), BASE_Y, "logistic"), "newton")
    assert (trace.status, trace.cause) == ("singular_hessian", "collinear")


@pytest.mark.parametrize("pair", [(-1, 1), (1, 2), ("non", "oui"), ("No", "YES"), (False, True)])
def test_any_label_coding_gives_the_same_run(pair):
    trace = minimize(Cost(BASE_X, [pair[y] for y in BASE_Y], "logistic"), "newton")
    assert trace.thetas[-1] == pytest.approx([-4.24909655, 1.21402759], abs=1e-6)


def test_newton_is_not_troubled_by_unequal_scales():
    X = np.column_stack([1e7 * np.arange(1, 5), [0.1, 0.4, 0.2, 0.3]])
    trace = minimize(Cost(X, [3, 7, 6, 8]), "newton")
    assert trace.status == "converged"
    assert trace.thetas[-1] == pytest.approx([1, 1e-7, 10], rel=1e-9)


def test_newton_diverges_on_a_convex_cost_and_damping_rescues_it():
    cost = Cost([-1, -1, -1, 1, 1, 1], [0, 0, 1, 0, 1, 1], "logistic")
    plain = minimize(cost, "newton", [0, 3])
    assert plain.thetas[:, 1] == pytest.approx([3, -3.32865, 15.59324, -1972129.5], rel=2e-6)
    assert (plain.status, plain.cause) == ("diverged", "overshoot")
    damped = minimize(cost, "damped_newton", [0, 3])
    assert damped.status == "converged"
    assert damped.thetas[-1] == pytest.approx([0, np.log(2)], abs=1e-7)


@pytest.mark.parametrize(("start", "status"), [(2.1, "converged"), (2.2, "diverged")])
def test_one_parameter_newton_is_theta_minus_sinh(start, status):
    trace = minimize(Cost(np.empty((2, 0)), [0, 1], "logistic"), "newton", [start])
    assert trace.thetas[1, 0] == pytest.approx(start - np.sinh(start))
    assert trace.status == status


def test_newton_can_diverge_from_zero():
    x, y = [0] * 26 + [1, 1, -30], [0] * 25 + [1, 0, 1, 0]
    cost = Cost(x, y, "logistic")
    assert minimize(cost, "newton").status == "diverged"
    assert minimize(cost, "damped_newton").thetas[-1] == pytest.approx([-3.21887582, 3.21887582])


def test_damped_newton_survives_a_poisson_overflow():
    trace = minimize(Cost([0, 1, 2], [1000, 2000, 4000], "poisson"), "damped_newton")
    assert trace.thetas[-1] == pytest.approx(np.log([1000, 2]))


def test_newton_on_hinge_says_why_it_cannot_step():
    trace = minimize(Cost(BASE_X, BASE_Y, "hinge"), "newton")
    assert (trace.status, trace.cause, trace.steps) == ("singular_hessian", "no_curvature", 0)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("method", OPTIMISERS)
def test_default_alphas_make_progress(loss, method):
    source = next(each for each in SOURCES.values() if each.labels is LOSSES[loss].labels)
    cost = Cost(*source.make(Recipe()), loss, delta=3)
    if OPTIMISERS[method].obstacle(cost) or method == "newton":
        method = "gd"
    gaps = minimize(cost, method, steps=300).costs - cost.optimum.value
    assert gaps[-20:].min() < gaps[0] / 5


@given(
    loss=st.sampled_from(list(LOSSES)),
    method=st.sampled_from(list(OPTIMISERS)),
    power=st.integers(-8, 8),
    scale=st.sampled_from([1e-3, 1, 1e3]),
    seed=st.integers(0, 50),
)
def test_paths_stay_finite_and_converged_means_optimal(loss, method, power, scale, seed):
    source = next(each for each in SOURCES.values() if each.labels is LOSSES[loss].labels)
    cost = Cost(*source.make(Recipe(m=12, scale=scale, seed=seed)), loss)
    trace = minimize(cost, method, [1, -0.01], 10.0**power, 60)
    assert np.isfinite(trace.thetas).all() and np.isfinite(trace.costs).all()
    assert trace.costs == pytest.approx(cost.value(trace.thetas))
    assert trace.cause
    if trace.status == "converged":
        assert trace.costs[-1] == pytest.approx(cost.optimum.value, rel=1e-8, abs=1e-9)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (dict(method="magic"), "magic"),
        (dict(alpha=-1), "alpha"),
        (dict(alpha=np.nan), "alpha"),
        (dict(alpha="0.1"), "alpha"),
        (dict(method=[0, 0]), "no method"),
        (dict(steps=2.5), "steps"),
        (dict(start=[0, 0, 0]), "2 values"),
        (dict(start=[0, np.inf]), "start"),
        (dict(batch=0), "batch"),
    ],
)
def test_bad_settings_are_named(options, named):
    with pytest.raises(mlcore.DataError, match=named):
        minimize(LINE, **options)


def test_bfgs_does_not_call_separation_a_divergence():
    trace = minimize(Cost([1, 2, 3, 4], [0, 0, 1, 1], "logistic"), "bfgs", steps=2000)
    assert trace.status == "no_finite_optimum"


def test_a_decay_too_slow_to_cross_the_limit_still_diverges():
    assert minimize(LINE, alpha=0.125, decay=0.001, steps=20).status == "diverged"
    assert minimize(LINE, alpha=0.125, decay=0.002, steps=2e3).status == "converged"

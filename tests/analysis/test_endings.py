"""What is said of a run on a function whose optimum is unknown, and of a search for a root."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore import DataError, Function, find_root, minimize
from mlcore.analysis.diagnosis import diagnose
from mlcore.analysis.trials import Budget
from mlcore.optimisers import OPTIMISERS

WELLS = "a^4 - 5a^2 + a + 10"
ENDINGS = [
    (WELLS, "gd", [2], dict(alpha=0.02), "converged", "minimum"),
    (WELLS, "newton", [0.3], {}, "converged", "maximum"),
    ("x^2 - y^2", "gd", [1, 0], dict(alpha=0.3), "converged", "saddle"),
    ("xy", "newton", [1, 2], {}, "converged", "saddle"),
    ("x^3", "newton", [1], {}, "converged", "flat_point"),
    ("x^3", "gd", [0], {}, "converged", "flat_point"),
    ("x^2 + y^3", "newton", [1, 1], {}, "converged", "flat_point"),
    ("x^3 - 3xy^2", "newton", [1, 0.3], {}, "converged", "flat_point"),
    ("(x+y-1)^2", "gd", [1, 2], dict(alpha=0.1), "converged", "flat_point"),
    ("f(x, y) = x^2", "gd", [1, 2], dict(alpha=0.3), "converged", "flat_point"),
    ("x^4", "newton", [1], {}, "converged", "minimum"),
    ("|x|", "gd", [1], dict(alpha=0.25), "converged", "minimum"),
    ("1e-20(x-1)^2", "gd", [5], {}, "converged", "minimum"),
    ("1e9x^2 + 1e-9(y-1)^2", "newton", [5, 5], {}, "converged", "minimum"),
    ("|x| + (x-2)^2", "newton", [5], {}, "converged", "minimum"),
    ("x^2 + 10y^2", "gd", [5, 1], dict(alpha="exact"), "converged", "minimum"),
    (WELLS, "gd", [2], dict(alpha="backtracking"), "converged", "minimum"),
    ("1e-20(x-1)^2", "gd", [5], dict(alpha=0.1), "max_steps", "alpha_too_small"),
    ("a^4 - 2a^3 + 4", "gd", [-1], dict(alpha=0.05), "max_steps", "near_flat_point"),
    ("-exp(-x^2)", "gd", [6], dict(alpha=0.1), "max_steps", "plateau"),
    ("-exp(-x^2)", "gd", [40], dict(alpha=0.1), "max_steps", "plateau"),
    ("x^2 - exp(-y^2)", "gd", [1, 40], dict(alpha=0.3), "max_steps", "plateau"),
    ("exp(-x)", "newton", [0], {}, "max_steps", "receding"),
    ("x^2 + exp(-y)", "gd", [1, 1], dict(alpha=0.3), "max_steps", "receding"),
    ("-ln x", "gd", [1], dict(alpha=0.3), "max_steps", "receding"),
    ("x + y^2", "gd", [1, 1], dict(alpha=0.3), "max_steps", "unbounded"),
    ("-1/x^2", "bfgs", [-3], {}, "unbounded", "unbounded"),
    ("1/x", "gd", [-1], dict(alpha=0.3), "max_steps", "unbounded"),
    ("x^3", "gd", [-1], dict(alpha=0.3), "unbounded", "unbounded"),
    ("-exp(x)", "gd", [1], dict(alpha=1), "unbounded", "unbounded"),
    ("x", "gd", [1], dict(alpha="exact"), "unbounded", "unbounded"),
    ("x - ln x", "gd", [5], dict(alpha=10), "left_domain", "out_of_domain"),
    ("x - ln x", "newton", [3], {}, "left_domain", "out_of_domain"),
    ("sqrt x", "gd", [1], dict(alpha=2), "left_domain", "out_of_domain"),
    ("1/x", "gd", [-1], dict(alpha=1), "left_domain", "out_of_domain"),
    ("sqrt x", "nesterov", [1], dict(alpha=1.2), "left_domain", "out_of_domain"),
    ("sqrt x", "gd", [1], dict(alpha=1e-3), "max_steps", "domain_edge"),
    ("cosh x", "gd", [3], dict(alpha=2), "diverged", "alpha_too_large"),
    ("e^x - e^(x/2) + x^2", "gd", [-9], dict(alpha=200), "diverged", "alpha_too_large"),
    ("x^2", "gd", [10], dict(alpha=1.1, steps=10), "diverged", "alpha_above_limit"),
    ("x^3 - 3x", "gd", [3], dict(alpha=1e-4), "max_steps", "alpha_too_small"),
    ("sqrt(1+x^2)", "newton", [1.5], {}, "diverged", "overshoot"),
    ("|x| + x^2/9", "gd", [1], dict(alpha=0.3), "max_steps", "corner"),
    ("x^2", "gd", [1], dict(alpha=0.2, gradient_noise=1), "max_steps", "gradient_noise"),
    ("x^2", "gd", [1], dict(alpha="0.1/(k+1)^2"), "max_steps", "decayed"),
    ("x^2", "gd", [1], dict(alpha="1e-5 + 1e-9k"), "max_steps", "steps_too_short"),
    ("x^4", "gd", [2], dict(alpha="1/(k+1)"), "diverged", "steps_too_long"),
    ("x^2 + 900y^2", "gd", [900, 1], dict(alpha="exact"), "max_steps", "narrow_valley"),
    ("x^2", "newton", [1], dict(factor=0.01), "max_steps", "unfinished"),
    ("x^2 - y^2", "gd", [1, 1e-9], dict(alpha=0.2, tol=0.01), "tolerance_met", "near_saddle"),
    ("-exp(-x^2)", "gd", [4], dict(tol=1e-3), "tolerance_met", "plateau"),
    ("x^2", "gd", [4], dict(alpha=1e-6, tol=1e-3, stop="step"), "tolerance_met", "stopped_short"),
]


@pytest.mark.parametrize(("text", "method", "start", "options", "status", "cause"), ENDINGS)
def test_a_run_ends_with_its_true_cause(text, method, start, options, status, cause):
    trace = minimize(Function(text), method, start, **options)
    assert (trace.status, trace.cause) == (status, cause)
    assert np.isfinite(trace.thetas).all() and np.isfinite(trace.costs).all()


def test_a_small_optimum_is_reached_to_its_own_digits():
    assert minimize(Function("(1e6x - 1)^2"), "gd", [-3]).thetas[-1] == pytest.approx(
        1e-6, rel=1e-4
    )


@pytest.mark.parametrize("alpha", [10, "10/(k+1)"])
def test_the_alpha_offered_stays_in_the_domain(alpha):
    f = Function("x - ln x")
    offered = diagnose(minimize(f, "gd", [5], alpha), Budget()).better_alphas[0]
    assert minimize(f, "gd", [5], offered).thetas[-1] == pytest.approx(1, abs=1e-3)


@given(
    text=st.sampled_from(
        [WELLS, "x ln x", "-exp(-x^2)", "x^3 - x", "1/x + x", "√|x|", "tan x", "x!"]
    ),
    method=st.sampled_from([name for name, each in OPTIMISERS.items() if not each.stochastic]),
    alpha=st.sampled_from([None, 1e-3, 0.3, 50, "exact", "backtracking", "1/(k+1)"]),
    start=st.sampled_from([0.3, 1, 7]),
    scale=st.sampled_from([1e-12, 1, 1e9]),
)
def test_a_minimum_is_lower_than_its_neighbours(text, method, alpha, start, scale):
    f = Function(f"c({text})", constants={"c": scale})
    trace = minimize(f, method, [start], alpha, 60)
    assert np.isfinite(trace.thetas).all() and np.isfinite(trace.costs).all()
    if trace.cause in ("minimum", "maximum"):
        rises = f.value(trace.thetas[-1] + [[-1e-4], [1e-4]]) - trace.costs[-1]
        assert (rises > 0).all() if trace.cause == "minimum" else (rises < 0).all()


def test_tangents_give_heron_s_square_root():
    trace = find_root(Function("x^2 - 2"), 1)
    assert trace.thetas[:4, 0] == pytest.approx([1, 3 / 2, 17 / 12, 577 / 408])
    assert (trace.status, trace.cause) == ("converged", "root")
    assert trace.thetas[-1, 0] == pytest.approx(2**0.5, rel=1e-12)
    assert find_root(Function("x^2 - 2"), 1, tol=0.01).steps == 2


@pytest.mark.parametrize(
    ("text", "start", "status", "cause"),
    [
        ("x^2", 1, "converged", "root"),
        ("x - 1", 1, "converged", "root"),
        ("1e-40 sin x", 3, "converged", "root"),
        ("x^3 - 2x + 2", 0, "max_steps", "cycle"),
        ("x^2 + 1", 0.3, "max_steps", "no_root_yet"),
        ("x^2 + 1", 1, "flat_tangent", "flat_tangent"),
        ("atan x", 1.5, "diverged", "fled"),
        ("ln x", 3, "left_domain", "out_of_domain"),
        ("exp(-x)", 740, "flat_tangent", "flat_tangent"),
        ("tan x", np.pi / 2, "max_steps", "no_root_yet"),
    ],
)
def test_a_root_is_claimed_only_where_there_is_one(text, start, status, cause):
    trace = find_root(Function(text), start)
    assert (trace.status, trace.cause) == (status, cause)


def test_a_root_needs_one_variable():
    with pytest.raises(DataError, match="one variable"):
        find_root(Function("xy"), 1)

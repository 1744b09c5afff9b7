"""Small inputs on which fits often go wrong."""

import math

import numpy as np
import pandas as pd
import pytest
import scipy.optimize
from numpy.testing import assert_allclose

import mlcore
from mlcore.fitting.algebra import cholesky
from mlcore.losses import LOSSES

X = np.arange(1.0, 7.0)
Y = np.array([0, 0, 1, 0, 1, 1])
THETA = [-4.24909655, 1.21402759]
STDERR = [3.38785022, 0.91258556]
LOG_LIKELIHOOD = -2.47798684


@pytest.mark.parametrize(
    ("no", "yes"), [(0, 1), (-1, 1), (1, 2), ("non", "oui"), ("No", "YES"), (False, True)]
)
def test_label_coding(no, yes):
    labels = [yes if label else no for label in Y]
    fit = mlcore.fit(X, labels, "logistic")
    assert fit.positive_label == yes
    assert_allclose(fit.theta, THETA, atol=1e-8)
    assert_allclose(fit.stderr, STDERR, atol=1e-6)
    assert fit.log_likelihood == pytest.approx(LOG_LIKELIHOOD, abs=1e-8)
    assert_allclose(mlcore.fit(X, labels, "logistic", positive=no).theta, -fit.theta)


@pytest.mark.parametrize(
    "extra", [2 * X, np.full(6, 0.1), np.zeros(6), 1e9 + X / 3, [0.3, 0.1 + 0.2] * 3]
)
def test_a_redundant_column_is_named_and_left_out(extra):
    fit = mlcore.fit(pd.DataFrame({"x": X, "extra": extra}), Y, "logistic")
    assert (fit.status, fit.dropped) == ("converged", ("extra",))
    assert_allclose(fit.theta, [*THETA, 0], atol=1e-8)
    assert_allclose(fit.stderr, [*STDERR, np.nan], atol=1e-6)
    assert fit.log_likelihood == pytest.approx(LOG_LIKELIHOOD, abs=1e-8)


@pytest.mark.parametrize("unit", [1e-12, 1e-200, 1e200])
def test_a_real_column_is_kept_whatever_its_unit(unit):
    fit = mlcore.fit(unit * X, Y, "logistic")
    assert fit.dropped == ()
    assert_allclose(fit.theta * [1, unit], THETA, atol=1e-8)
    assert_allclose(fit.stderr * [1, unit], STDERR, atol=1e-6)


@pytest.mark.parametrize("code", [1e6, 999_999_999, 1e12])
def test_a_far_example_on_its_own_side_changes_nothing(code):
    fit = mlcore.fit([*X, code], [*Y, 1], "logistic")
    assert fit.status == "converged"
    assert_allclose(fit.theta, THETA, atol=1e-7)


@pytest.mark.parametrize("far", [1e3, 1e9, 1e15])
def test_the_median_line_ignores_how_far_an_outlier_is(far):
    assert_allclose(mlcore.fit(X, [3, 5, far, 9, 11, 13], "absolute").theta, [1, 2], atol=1e-9)


def test_the_median_line_follows_a_far_label_that_is_on_it():
    assert_allclose(mlcore.fit([*X, 1e6], [*X + Y, 3e6], "absolute", False).theta, [3])


@pytest.mark.parametrize(
    ("x", "y", "loss", "infimum"),
    [
        ([1, 2, 3, 4], [0, 0, 1, 1], "logistic", 0),
        ([1, 2, 3, 4], [0, 0, 1, 1], "cross_entropy", 0),
        ([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1], "logistic", 2 * math.log(2)),
        (1.7e9 + np.array([1, 2, 3, 3, 4, 5]), [0, 0, 0, 1, 1, 1], "logistic", 2 * math.log(2)),
        ([0, 0, 1, 1], [0, 0, 2, 4], "poisson", 6 - 6 * math.log(3)),
        ([0, 0, 1, 1], [0, 0, 3, 3], "poisson", 6 - 6 * math.log(3)),
    ],
)
def test_no_finite_optimum(x, y, loss, infimum):
    fit = mlcore.fit(x, y, loss)
    assert fit.status == fit.why_no_stderr == "no_finite_optimum"
    assert fit.stderr is fit.intervals() is None
    assert fit.cost == pytest.approx(infimum, abs=1e-12)
    assert mlcore.Cost(x, y, loss).value(fit.theta) == pytest.approx(infimum, abs=1e-5)
    assert mlcore.fit(x, y, loss, l2=1e-3).status == "converged"


def test_classes_that_barely_overlap_have_an_optimum():
    assert (
        mlcore.fit([1, 2, 3 + 1e-6, 3, 4, 5], [0, 0, 0, 1, 1, 1], "logistic").status == "converged"
    )


@pytest.mark.parametrize("l2", [0, 1])
@pytest.mark.parametrize(("loss", "label"), [("logistic", 0), ("logistic", 1), ("poisson", 0)])
def test_with_one_class_the_intercept_escapes_any_penalty(loss, label, l2):
    best = mlcore.Cost(X, [label] * 6, loss, l2=l2).optimum
    assert (best.exists, best.value) == (False, 0)
    assert (best.theta[0] > 0) == label


def test_hinge_on_separable_classes_reaches_zero():
    cost = mlcore.Cost([1, 2, 3, 4], [0, 0, 1, 1], "hinge")
    assert cost.optimum.status == "converged"
    assert cost.value(cost.optimum.theta) == pytest.approx(0, abs=1e-14)


@pytest.mark.parametrize(
    ("x", "y", "settings", "theta"),
    [
        ([1, 2, 3], [2, 3, 5], {}, [1 / 3, 1.5]),
        ([1000, 2000, 3000], [2, 3, 5], {}, [1 / 3, 0.0015]),
        (1.7e9 + np.array([0, 60, 120, 180]), [1, 2, 3, 4], {}, [1 - 1.7e9 / 60, 1 / 60]),
        ([[1e7, 0.1], [2e7, 0.4], [3e7, 0.2], [4e7, 0.3]], [3, 7, 6, 8], {}, [1, 1e-7, 10]),
        ([0, 1, 2], [1000, 2000, 4000], {"loss": "poisson"}, np.log([1000, 2])),
        ([10, 11, 13, 14], [-1, -1, 1, 1], {"loss": "hinge", "l2": 1}, [-12, 1]),
        ([-1, -1, -1, 1, 1, 1], [0, 0, 1, 0, 1, 1], {"loss": "logistic"}, [0, math.log(2)]),
        (
            [0] * 26 + [1, 1, -30],
            [0] * 25 + [1, 0, 1, 0],
            {"loss": "logistic"},
            [-math.log(25), math.log(25)],
        ),
    ],
)
def test_known_optimum(x, y, settings, theta):
    fit = mlcore.fit(x, y, **settings)
    assert fit.status == "converged"
    assert_allclose(fit.theta, theta, rtol=1e-11, atol=1e-15)


def test_the_likelihood_of_many_examples_does_not_underflow():
    fit = mlcore.fit(np.empty((1100, 0)), [0, 1] * 550, "logistic")
    assert fit.log_likelihood == pytest.approx(-762.4618986, abs=1e-7)


def test_too_few_rows_is_named_and_a_penalty_cures_it():
    rows = [[1, 2, 3], [4, 6, 5]]
    with pytest.raises(mlcore.DataError, match="Too few rows: 2 usable for 4") as caught:
        mlcore.fit(rows, [1, 2])
    assert caught.value.code == "too_few_rows"
    assert mlcore.fit(rows, [1, 2], l2=1).dropped == ()


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("l2", [0, 1])
@pytest.mark.parametrize("rows", [[[2.0]], [[0.0], [0.0]], [[1, 2, 3], [4, 6, 5]]])
@pytest.mark.parametrize("loss", LOSSES)
def test_a_degenerate_cost_still_has_an_answer(loss, rows, l2, intercept):
    cost = mlcore.Cost(rows, [1, 0][: len(rows)], loss, intercept, l2)
    best = cost.optimum
    assert best.status in ("converged", "no_finite_optimum")
    assert cost.value(best.theta) == pytest.approx(best.value, abs=1e-7)


def test_a_category_that_spells_na_is_a_label():
    zones = pd.Categorical(["AF", "AF", "EU", "EU", "NA", "NA"])
    fit = mlcore.fit(zones, [5, 7, 10, 12, 20, 22])
    assert_allclose(fit.theta, [6, 5, 15])
    assert fit.rows_used == 6


@pytest.mark.parametrize("call", [mlcore.fit, mlcore.Cost])
def test_the_same_index_in_another_order_is_refused(call):
    x, y = pd.DataFrame({"x": [1, 2, 3, 4]}), pd.Series([3, 5, 7, 9])
    with pytest.raises(mlcore.DataError, match="0, 1, 2, 3, … against 3, 2, 1, 0"):
        call(x, y.sort_values(ascending=False))
    assert_allclose(mlcore.fit(x, y.set_axis([9, 2, 1, 0])).theta, [1, 2])


@pytest.mark.parametrize(
    ("loss", "y", "theta", "why"),
    [
        ("cross_entropy", [0.1, 0.4, 0.5, 0.9], [-3.27509525, 1.25155173], "proportions"),
        ("poisson", [0.5, 1.5, 2.2, 4.1], [-1.01879820, 0.61075471], "rates"),
    ],
)
def test_fractions_have_a_fit_and_no_likelihood(loss, y, theta, why):
    fit = mlcore.fit([1, 2, 3, 4], y, loss)
    assert_allclose(fit.theta, theta, atol=1e-8)
    assert (fit.status, fit.why_no_stderr) == ("converged", why)
    assert fit.log_likelihood is fit.stderr is fit.intervals() is None
    trace = mlcore.minimize(mlcore.Cost([1, 2, 3, 4], y, loss), "damped_newton")
    assert_allclose(trace.thetas[-1], theta, atol=1e-6)


def test_the_cost_of_proportions_is_the_written_formula():
    y, phi = np.array([0, 0.4, 0.5, 1]), 1 / (1 + np.exp(2 - X[:4]))
    cost = mlcore.Cost(X[:4], y, "cross_entropy")
    assert cost.value([-2, 1]) == pytest.approx(-(y @ np.log(phi) + (1 - y) @ np.log(1 - phi)))


@pytest.mark.parametrize(
    ("y", "status"),
    [([0, 0, 0.5, 1, 1], "no_finite_optimum"), ([0, 0.2, 0.5, 1, 1], "converged")],
)
def test_proportions_can_be_separated(y, status):
    assert mlcore.fit(X[:5], y, "cross_entropy").status == status


@pytest.mark.parametrize(
    ("loss", "y"),
    [("hinge", [0.1, 0.4, 0.9]), ("cross_entropy", [0.1, 0.4, 1.2]), ("poisson", [0.5, -1, 2])],
)
def test_fractions_that_a_loss_cannot_take(loss, y):
    with pytest.raises(mlcore.DataError):
        mlcore.fit([1, 2, 3], y, loss)


@pytest.mark.parametrize(
    ("failing", "x", "status"),
    [
        ({"highs"}, None, "no_finite_optimum"),
        ({"highs", "highs-ipm"}, None, "max_steps"),
        ({"highs", "highs-ipm"}, 0.0, "max_steps"),  # stopped early, at a feasible point
    ],
)
def test_a_failed_linear_programme_proves_no_optimum(monkeypatch, failing, x, status):
    solve_programme = scipy.optimize.linprog

    def linprog(c, method="highs", **options):
        if method not in failing:
            return solve_programme(c, method=method, **options)
        point = None if x is None else np.full(len(c), x)
        return scipy.optimize.OptimizeResult(x=point, success=False, status=4)

    monkeypatch.setattr(scipy.optimize, "linprog", linprog)
    fit = mlcore.fit([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1], "logistic")
    assert (fit.status, fit.stderr) == (status, None)


def test_a_matrix_that_no_ridge_mends_has_no_factor():
    assert np.isnan(cholesky(np.array([[1e-9, 1.0], [1.0, 1e-9]])).solve(np.ones(2))).all()

"""What `fit` reports beside θ."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import mlcore
from mlcore.data.design import prepare
from mlcore.fitting import NoStderr, fit_design
from mlcore.losses import Labels
from mlcore.text import LANGUAGES, Translator

X = [1, 2, 3, 4, 5, 6]
Y = [0, 0, 1, 0, 1, 1]


@pytest.mark.parametrize(("m", "n"), [(40, 2), (6000, 8)])
@pytest.mark.parametrize("awkward", [False, True])
@pytest.mark.parametrize("offset", [0, 3000])
@pytest.mark.parametrize(
    ("loss", "model"), [("squared", sm.OLS), ("logistic", sm.Logit), ("poisson", sm.Poisson)]
)
def test_agrees_with_statsmodels(examples, loss, model, offset, awkward, m, n):
    X, y = examples(loss, m, n, awkward)
    fit = mlcore.fit(X + offset, y, loss)
    settings = {} if loss == "squared" else {"disp": False, "tol": 1e-12}
    expected = model(y, sm.add_constant(X)).fit(**settings)
    assert_allclose(fit.theta[1:], expected.params[1:], rtol=1e-9, atol=1e-11)
    assert_allclose(fit.stderr[1:], expected.bse[1:], rtol=1e-6)
    assert fit.log_likelihood == pytest.approx(expected.llf, rel=1e-11)
    if not offset:
        assert_allclose(fit.covariance, expected.cov_params(), atol=1e-6 * fit.stderr.max() ** 2)
        assert_allclose(fit.intervals(0.9), expected.conf_int(0.1), atol=1e-6)


def test_a_dropped_column_uses_no_degree_of_freedom(examples):
    X, y = examples("squared", 10, 2)
    fit = mlcore.fit(np.column_stack([X[:, 0], 1 - X[:, 0], X[:, 1]]), y)
    assert fit.dropped == ("x2",)
    assert_allclose(fit.intervals()[[0, 1, 3]], sm.OLS(y, sm.add_constant(X)).fit().conf_int())


def test_the_absolute_loss_has_the_laplace_likelihood(examples):
    X, y = examples("absolute", 30, 2)
    fit = mlcore.fit(X, y, "absolute")
    residuals = y - sm.add_constant(X) @ fit.theta
    expected = stats.laplace(scale=np.abs(residuals).mean()).logpdf(residuals).sum()
    assert fit.log_likelihood == pytest.approx(expected)


def test_the_cost_has_the_penalty_and_the_mean_but_the_likelihood_has_neither():
    fit = mlcore.fit(X, Y, "logistic", l2=2, mean=True)
    cost = mlcore.Cost(X, Y, "logistic", l2=2, mean=True)
    assert fit.cost == pytest.approx(cost.value(fit.theta)) == cost.optimum.value
    assert fit.log_likelihood == pytest.approx(-mlcore.Cost(X, Y, "logistic").value(fit.theta))


@pytest.mark.parametrize(
    ("rows", "settings", "reason"),
    [
        (6, {"loss": "hinge"}, "no_likelihood"),
        (6, {"loss": "huber"}, "no_likelihood"),
        (6, {"loss": "absolute"}, "no_curvature"),
        (6, {"l2": 1}, "penalised"),
        (2, {}, "no_spare_rows"),
    ],
)
def test_why_there_are_no_standard_errors(rows, settings, reason):
    fit = mlcore.fit(X[:rows], Y[:rows], **settings)
    assert fit.stderr is fit.covariance is None
    assert fit.why_no_stderr == reason
    assert (fit.log_likelihood is None) == (reason == "no_likelihood")


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_reason_has_its_sentence(lang):
    assert all(Translator(lang).has(f"fit.no_stderr.{reason}") for reason in NoStderr)


def test_a_perfect_fit_has_an_unbounded_likelihood():
    fit = mlcore.fit(X, [0] * 6)
    assert (fit.log_likelihood, list(fit.stderr)) == (math.inf, [0, 0])


def test_incomplete_rows_are_counted():
    fit = mlcore.fit([*X, math.nan, 8], [*Y, 1, math.nan], "logistic")
    assert (fit.rows_used, fit.rows_left_out) == (6, 2)
    assert_allclose(fit.theta, [-4.24909655, 1.21402759])


def test_a_prepared_design_is_left_as_it_was_and_steps_are_reported():
    design, steps = prepare(X, Y, Labels.BINARY), []
    design.X.flags.writeable = design.y.flags.writeable = False
    fit = fit_design(design, "logistic", progress=steps.append)
    assert_allclose(fit.theta, [-4.24909655, 1.21402759])
    assert steps[:3] == [1, 2, 3]


@pytest.mark.parametrize("settings", [{"l2": -1}, {"delta": 0}, {"loss": "cubic"}])
def test_a_bad_setting_is_refused(settings):
    with pytest.raises(mlcore.DataError):
        mlcore.fit(X, Y, **settings)

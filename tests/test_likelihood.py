import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, special, stats

import mlcore
from mlcore.data.builtin import SOURCES, Recipe
from mlcore.likelihood import Coin, Likelihood, likeliest_scale
from mlcore.text import Translator

MODELS = {
    "squared": ("line", lambda y, z, s: stats.norm.logpdf(y, z, s)),
    "absolute": ("line", lambda y, z, s: stats.laplace.logpdf(y, z, s)),
    "logistic": ("classes", lambda y, z, s: stats.bernoulli.logpmf(y, special.expit(z))),
    "cross_entropy": ("classes", lambda y, z, s: stats.bernoulli.logpmf(y, special.expit(z))),
    "poisson": ("counts", lambda y, z, s: stats.poisson.logpmf(y, np.exp(z))),
}
thetas = st.tuples(st.floats(-2, 2), st.floats(-2, 2)).map(np.array)


def model(loss, seed=0, scale=1.0, m=25):
    x, y = SOURCES[MODELS[loss][0]].make(Recipe(m=m, seed=seed))
    cost = mlcore.Cost(x, y, loss)
    return x, y, Likelihood(cost, cost.loss.noise, scale)


@pytest.mark.parametrize("loss", MODELS)
@given(seed=st.integers(0, 1000), theta=thetas, scale=st.floats(0.1, 5))
def test_log_likelihood_agrees_with_scipy_and_with_the_cost(loss, seed, theta, scale):
    x, y, likelihood = model(loss, seed, scale)
    expected = MODELS[loss][1](y, theta[0] + theta[1] * x, scale).sum()
    assert likelihood.log(theta) == pytest.approx(expected, rel=1e-10)
    from_cost = likelihood.log_from_cost(likelihood.cost.value(theta))
    assert from_cost == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize(("loss", "law"), [("squared", stats.norm), ("absolute", stats.laplace)])
def test_the_default_scale_is_the_likeliest(loss, law):
    _, y, likelihood = model(loss)
    cost = likelihood.cost
    _, expected = law.fit(y - cost.X @ cost.optimum.theta, floc=0)
    assert likeliest_scale(cost, likelihood.noise) == pytest.approx(expected)


@pytest.mark.parametrize("loss", ["squared", "logistic", "poisson"])
def test_the_region_is_where_the_likelihood_ratio_test_turns(loss):
    *_, likelihood = model(loss, scale=0.6, m=60)
    top = likelihood.log(likelihood.cost.optimum.theta)
    deviance = 2 * (top - likelihood.log(likelihood.region(likelihood.cost)))
    assert deviance == pytest.approx(stats.chi2.ppf(0.95, 2), abs=0.01)


def test_the_product_underflows_and_is_shown_from_its_logarithm():
    cost = Coin(550, 1100).as_cost()
    likelihood = Likelihood(cost, cost.loss.noise)
    assert likelihood.naive_product(np.zeros(1)) == 0
    assert likelihood.log(np.zeros(1)) == pytest.approx(-762.4618986)
    assert Translator("fr").from_log(likelihood.log(np.zeros(1)), 3) == "7,36×10⁻³³²"


@given(heads=st.integers(0, 12), phi=st.floats(0.01, 0.99))
def test_the_coin_is_a_binomial_without_its_coefficient(heads, phi):
    coin = Coin(heads, 12)
    expected = stats.binom.logpmf(heads, 12, phi) - np.log(special.comb(12, heads))
    assert -coin.cost(np.array(phi)) == pytest.approx(expected, rel=1e-10)
    assert coin.as_cost().value([special.logit(phi)]) == pytest.approx(-expected)
    area, _ = integrate.quad(lambda p: p**heads * (1 - p) ** (12 - heads), 0, 1)
    assert np.exp(coin.log_area) == pytest.approx(area)


def test_the_region_copes_with_any_unit_and_declines_a_hopeless_offset():
    x, y, _ = model("squared")

    def region(feature):
        cost = mlcore.Cost(feature, y)
        return Likelihood(cost, cost.loss.noise).region(cost)

    assert np.ptp(region(1e9 * x)[:, 1]) == pytest.approx(np.ptp(region(x)[:, 1]) / 1e9, rel=0.01)
    assert region(x + 1.7e9) is None

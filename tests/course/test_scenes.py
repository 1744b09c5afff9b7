"""Each scene's answer, checked against the engine on the scene's own experiment."""

import numpy as np
import pytest
from scipy import optimize, stats

from mlcore import Cost
from mlcore.analysis import race
from mlcore.course.scenes import SCENES
from mlcore.lab.experiment import KINDS
from mlcore.lab.lab import Lab
from mlcore.lab.links import from_query
from mlcore.lab.views import likelihood, newton
from mlcore.likelihood import Coin, Likelihood
from mlcore.losses import LOSSES
from mlcore.optimisers.tuning import stability_limit
from mlcore.ui.race_runner import courses

CLAIMS = {}


def claim(check):
    CLAIMS[check.__name__.replace("_", "-")] = check
    return check


@pytest.mark.parametrize("name", SCENES)
def test_the_answer_holds(name):
    outcomes = [from_query({"scene": name, "reveal": reveal}, "en") for reveal in "01"]
    assert not any(outcome.refused for outcome in outcomes)
    assert set(SCENES[name].controls) <= KINDS.keys()
    CLAIMS[name](*(Lab(outcome.experiment, page=SCENES[name].page) for outcome in outcomes))


@claim
def loss_and_cost(asked, shown):
    cost = asked.problem.cost
    ours, best = (cost.loss.value(cost.X @ t, cost.y) for t in (asked.theta, cost.optimum.theta))
    assert cost.m == 10 and best.sum() < ours.sum()
    assert (best > ours).sum() >= 2


@claim
def correct_costs(asked, shown):
    margin = np.array(shown.experiment.probe)
    assert asked.experiment.probe == -1 and margin == 0.5
    assert LOSSES["hinge"].value(margin, 1) == 0.5
    assert LOSSES["logistic"].value(margin, 1) == pytest.approx(0.47, abs=0.005)


@claim
def one_outlier(asked, shown):
    def slope_lost(loss):
        before, after = (lab.but(loss=loss).problem.cost.optimum.theta[1] for lab in (asked, shown))
        return 1 - after / before

    assert asked.problem.cost.m == 20
    assert 0.4 < slope_lost("squared") < 0.5
    assert abs(slope_lost("absolute")) < 0.1 and abs(slope_lost("huber")) < 0.1


@claim
def two_spaces(asked, shown):
    trace = shown.trace("gd")
    assert asked.trace("gd").steps == 1
    assert trace.cost is asked.trace("gd").cost
    assert trace.steps == 50 and (np.diff(trace.costs) < 0).all()


@claim
def gradient(asked, shown):
    def degrees_off(lab):
        first, second = lab.trace("gd").thetas[:2]
        step, way = second - first, lab.problem.cost.optimum.theta - first
        return np.degrees(np.arccos(min(step @ way / np.hypot(*step) / np.hypot(*way), 1)))

    assert asked.trace("gd").steps == 0
    assert degrees_off(shown) == pytest.approx(50, abs=4)
    assert degrees_off(shown.but(standardise=True)) < 0.01


@claim
def larger_alpha(asked, shown):
    assert shown.run("gd").alpha == 2 * asked.run("gd").alpha == 0.02
    assert asked.trace("gd").costs[-1] == pytest.approx(asked.problem.cost.optimum.value)
    assert shown.trace("gd").status == "diverged"
    assert stability_limit(shown.problem.cost, shown.run("gd")).alpha == pytest.approx(
        0.018, abs=5e-4
    )


@claim
def units(asked, shown):
    before, after = (lab.problem.cost.optimum.theta for lab in (asked, shown))
    assert after * (1, 100) == pytest.approx(before)
    assert asked.trace("gd").status == "converged"
    assert shown.trace("gd").cause == "badly_scaled"
    assert shown.trace("newton").steps == 1
    assert shown.but(standardise=True).trace("gd").status == "converged"


@claim
def sgd_noise(asked, shown):
    assert (np.diff(asked.trace("gd").costs) <= 0).all() and asked.trace("gd").status == "converged"
    noisy, calmed = shown.trace("sgd"), shown.but(decay=0.02).trace("sgd")
    assert (np.diff(noisy.costs) > 0).mean() > 0.3 and noisy.cause == "noise"
    assert calmed.thetas[-100:].std(axis=0).max() < noisy.thetas[-100:].std(axis=0).min() / 3


@claim
def lms(asked, shown):
    trace, cost = shown.trace("sgd"), shown.problem.cost
    rows, moves = trace.terms["rows"][:, 0], np.diff(trace.thetas, axis=0)
    residuals = cost.y[rows] - (cost.X[rows] * trace.thetas[:-1]).sum(axis=1)
    assert moves == pytest.approx(trace.alpha * residuals[:, None] * cost.X[rows])
    assert np.hypot(*moves.T).max() > 10 * np.hypot(*moves.T).min()


@claim
def not_a_probability(asked, shown):
    coin, grid = Coin(shown.experiment.heads, shown.experiment.throws), np.arange(1, 1000) / 1000
    assert grid[coin.cost(grid).argmin()] == shown.experiment.phi == 0.7
    assert np.exp(-coin.cost(grid)).sum() / 1000 == pytest.approx(1 / 1320)


def gaussian(lab):
    noise = lab.problem.cost.loss.noise
    return Likelihood(lab.problem.cost, noise, likelihood.scale(lab, noise))


@claim
def logarithm(asked, shown):
    best = shown.problem.cost.optimum.theta
    assert gaussian(asked).naive_product(asked.theta) > 0
    assert gaussian(shown).naive_product(best) == 0 and np.isfinite(gaussian(shown).log(best))


@claim
def same_method(asked, shown):
    cost = shown.problem.cost
    for sigma in (0.3, 2):

        def minus_log(theta, sigma=sigma):
            return -stats.norm.logpdf(cost.y, cost.X @ theta, sigma).sum()

        assert optimize.minimize(minus_log, [0, 0]).x == pytest.approx(cost.optimum.theta, abs=1e-4)


@claim
def no_mle(asked, shown):
    cost: Cost = shown.problem.cost
    assert asked.problem.cost.optimum.exists and not cost.optimum.exists
    assert (np.diff(cost.value(np.outer([1, 2, 4, 8], [-1, 1]))) < 0).all()


@claim
def newton_diverges(asked, shown):
    labs = (asked, shown, shown.but(damped=True))
    assert [lab.experiment.guess for lab in labs] == [-1, -2, -2]
    statuses = [newton.one_parameter(lab)[1].status for lab in labs]
    assert statuses == ["converged", "diverged", "converged"]


@claim
def newton_cost(asked, shown):
    few, many = (race.heat(*courses(shown)[k]) for k in (2, -1))
    assert many.n == 200 and many.results["newton"].steps < 6 < 24 < many.results["gd"].steps
    assert few.results["newton"].operations < few.results["gd"].operations
    assert many.results["newton"].operations > many.results["gd"].operations

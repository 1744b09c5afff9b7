import numpy as np
import pytest

from mlcore import Cost, minimize
from mlcore.analysis.ladder import rungs, survey
from mlcore.analysis.plane import Plane
from mlcore.analysis.problem import problem_of
from mlcore.analysis.surface import surface
from mlcore.data.builtin import SOURCES, Recipe
from mlcore.landscapes import bowl
from mlcore.loop import sweep
from mlcore.losses import LOSSES
from mlcore.optimisers import OPTIMISERS, Run
from mlcore.optimisers.tuning import Limit


def large_cost(loss, heavy_tails=False):
    source = next(each for each in SOURCES.values() if each.labels is LOSSES[loss].labels)
    x, y = source.make(Recipe(m=20_000, outliers=5, seed=4))
    return Cost(np.exp(1.5 * x) if heavy_tails else x, y, loss, l2=2)


@pytest.mark.parametrize("heavy_tails", [False, True])
@pytest.mark.parametrize("loss", LOSSES)
def test_a_condensed_surface_is_within_a_thousandth_of_its_range(loss, heavy_tails):
    cost = large_cost(loss, heavy_tails)
    xs, ys = (np.linspace(*span, 13) for span in problem_of(cost).window)
    exact = np.array([[cost.value([a, b]) for a in xs] for b in ys])
    allowed = 1e-12 if loss == "squared" else 1e-3
    assert np.abs(
        surface(cost, Plane.through(np.zeros(2)), xs, ys) - exact
    ).max() < allowed * np.ptp(exact)


@pytest.mark.parametrize("loss", ["squared", "huber", "logistic", "poisson"])
def test_runs_on_large_data_end_at_the_true_optimum(loss):
    problem = problem_of(large_cost(loss))
    trace = minimize(problem.walked, "damped_newton", problem.start)
    assert len(problem.walked.summed.y) < problem.cost.m / 10
    assert trace.status == "converged"
    assert trace.thetas[-1] == pytest.approx(problem.cost.optimum.theta, abs=5e-3)


def test_the_zones_of_alpha_fall_where_theory_puts_them():
    cost = bowl(10)
    alphas = np.array(rungs(cost, 500, 0.15, 0.123, Limit(0.2, sharp=True)))
    runs = sweep(cost, Run(OPTIMISERS["gd"], start=(1, 1), steps=500), alphas)
    found = survey(runs, 0, False, alphas > 0.2)
    zones = np.array(found.zones)
    assert 0.123 in alphas
    assert ((zones == "diverging") == (alphas > 2 / 10)).all()
    assert ((zones == "oscillating") == ((alphas > 1 / 10) & (alphas < 2 / 10)))[
        alphas > 0.15
    ].all()
    assert set(zones[alphas <= 1 / 10]) == {"crawling", ""}
    for alpha, needed in zip(alphas, found.steps_needed, strict=True):
        k = np.arange(501)
        with np.errstate(over="ignore"):
            gaps = (1 - alpha) ** (2 * k) + 10 * (1 - 10 * alpha) ** (2 * k)
        close = k[gaps <= 11 / 10_000]
        assert needed == close[0] if len(close) else np.isnan(needed)


def test_an_alpha_that_needs_a_few_steps_does_not_crawl():
    cost, alphas = bowl(1), np.geomspace(0.001, 1, 40)
    runs = sweep(cost, Run(OPTIMISERS["gd"], start=(1, 1), steps=500), alphas)
    crawling = np.array(survey(runs, 0, False, alphas > 2).zones) == "crawling"
    # The gap is multiplied by (1 − α)² at each step.
    assert (crawling == ((1 - alphas) ** (2 * 50) > 1e-4)).all()


def test_a_larger_sample_keeps_the_earlier_examples():
    for source in (SOURCES["line"], SOURCES["classes"], SOURCES["counts"]):
        few, many = source.make(Recipe(m=20)), source.make(Recipe(m=200))
        np.testing.assert_array_equal(few, np.array(many)[:, :20])

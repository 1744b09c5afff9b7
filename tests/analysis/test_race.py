import numpy as np
import pytest

from mlcore import minimize
from mlcore.analysis import race
from mlcore.analysis.convergence import measured_order


@pytest.mark.parametrize("seed", range(4))
def test_measured_orders_are_about_two_and_one(seed):
    cost = race.logistic_problem(3, 5, seed)
    assert measured_order(minimize(cost, "newton")) == pytest.approx(2, abs=0.3)
    assert measured_order(minimize(cost, "gd", steps=1000)) == pytest.approx(1, abs=0.02)


def test_operations_cross_between_thirty_and_a_hundred_features():
    heats = [race.heat(n, 10, 8) for n in race.SIZES]
    newton, gd = (np.array([h.results[m].operations for h in heats]) for m in ("newton", "gd"))
    assert 30 <= race.crossover(race.SIZES, newton, gd) <= 100
    assert all(h.results["newton"].steps * 5 < h.results["gd"].steps for h in heats)
    assert all(np.isnan(h.results["sgd"].steps) for h in heats)


def test_conditioning_slows_gd_and_not_newton():
    easy, hard = (race.heat(5, condition, 8).results for condition in (3, 100))
    assert hard["gd"].steps > 10 * easy["gd"].steps
    assert hard["newton"].steps == easy["newton"].steps


def test_sgd_is_the_cheapest_way_to_a_rough_answer():
    results = race.heat(10, 10, 1).results
    assert results["sgd"].operations < results["gd"].operations / 10


def test_a_crossover_is_interpolated_and_never_invented():
    sizes, gd = (1, 10, 100), np.array([4.0, 4, 4])
    assert race.crossover(sizes, np.array([1.0, 2, 8]), gd) == pytest.approx(1000**0.5)
    assert np.isnan(race.crossover(sizes, np.array([1.0, 2, 3]), gd))
    assert np.isnan(race.crossover(sizes, np.array([5.0, 6, 7]), gd))

"""GD, SGD and Newton race to the same accuracy on logistic data, within a bounded budget."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.special import expit

from mlcore.base.arrays import Floats
from mlcore.base.seeds import random_stream
from mlcore.cost import Cost
from mlcore.optimisers import OPTIMISERS, Run

EXAMPLES = 4_000
RACERS = ("gd", "sgd", "newton")
SIZES = (2, 5, 10, 20, 50, 100, 200)
CONDITIONS = (1, 3, 10, 30, 100, 300)
SIZE_WHILE_CONDITION_VARIES = 20
MOST_STEPS = {"gd": 3_000, "sgd": 3 * EXAMPLES, "newton": 30}
_SGD_CHECKS_EVERY = 200
_TIMINGS = 3


@dataclass(frozen=True)
class Result:
    """One method's effort to reach the target. All NaN if it ran out of steps."""

    steps: float = np.nan
    operations: float = np.nan
    seconds: float = np.nan
    alpha: float = np.nan


@dataclass(frozen=True)
class Heat:
    n: int
    condition: float
    results: dict[str, Result]


def heat(n: int, condition: float, digits: int, seed: int = 0) -> Heat:
    """From θ = 0, until J − J* has been divided by 10^`digits`."""
    cost = logistic_problem(n, condition, seed)
    start, best = np.zeros(cost.size), cost.optimum
    target = best.value + (float(cost.value(start)) - best.value) / 10**digits
    curvatures = np.linalg.eigvalsh(cost.hessian(best.theta))
    # GD gets the best constant α near the optimum. SGD's decays as 1/k, at the rate theory asks.
    sgd_alpha = 0.5 / float(np.mean(np.einsum("ij,ij->i", cost.X, cost.X)))
    runs = [
        Run(OPTIMISERS["gd"], 2 / (curvatures[0] + curvatures[-1])),
        Run(OPTIMISERS["sgd"], sgd_alpha, decay=sgd_alpha * curvatures[0] / cost.m, seed=seed),
        Run(OPTIMISERS["newton"]),
    ]
    return Heat(n, condition, {run.method.name: _timed(cost, run, target) for run in runs})


def logistic_problem(n: int, condition: float, seed: int = 0) -> Cost:
    """n features whose variances span a ratio of `condition`, with labels from a logistic model."""
    random = random_stream(seed, n)
    spreads = np.geomspace(1, condition**-0.5, n)
    standard = random.standard_normal((EXAMPLES, n))
    chance = expit(standard @ random.choice([-1.0, 1.0], n) / np.sqrt(n))
    return Cost(standard * spreads, random.uniform(size=EXAMPLES) < chance, "logistic")


def operations_per_step(method: str, m: int, p: int) -> float:
    """Additions and multiplications for p parameters: the textbook's leading terms."""
    gradient = 4 * p  # per example: the score, then the slope times x
    if method == "sgd":
        return gradient
    if method == "gd":
        return m * gradient
    return m * gradient + m * p * (p + 1) + 2 * p**3 / 3  # half of the symmetric H, then LU


def crossover(sizes: Sequence[float], newton: Floats, gd: Floats) -> float:
    """The size beyond which Newton stays the dearer, interpolated in logarithms; NaN if none."""
    lead = np.log(newton / gd)
    ahead = np.flatnonzero(~(lead > 0))
    if not len(ahead) or ahead[-1] == len(lead) - 1 or np.isnan(lead[ahead[-1]]):
        return float("nan")
    around = slice(ahead[-1], ahead[-1] + 2)
    return float(np.exp(np.interp(0, lead[around], np.log(sizes[around]))))


def _timed(cost: Cost, run: Run, target: float) -> Result:
    method, alpha = run.method.name, run.alpha or 0.0

    def thetas(steps: int) -> Iterator[Floats]:
        updates = run.method.steps(cost, np.zeros(cost.size), run)
        return (theta for theta, _ in islice(updates, steps))

    stride = _SGD_CHECKS_EVERY if method == "sgd" else 1
    checked = islice(enumerate(thetas(MOST_STEPS[method]), start=1), stride - 1, None, stride)
    steps = next((k for k, theta in checked if cost.value(theta) <= target), None)
    if steps is None:
        return Result(alpha=alpha)
    # Timed again without the checks, which a real run would not make.
    timings: list[float] = []
    while len(timings) < _TIMINGS and sum(timings) < 0.1:
        began = time.perf_counter()
        for _ in thetas(steps):
            pass
        timings.append(time.perf_counter() - began)
    operations = steps * operations_per_step(method, cost.m, cost.size)
    return Result(steps, operations, min(timings), alpha)

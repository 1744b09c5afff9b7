"""Gradient descent, on all the examples, on one, or on a few."""

from collections.abc import Iterator

from mlcore.arrays import Floats, Indices
from mlcore.cost import Cost
from mlcore.optimisers.registry import Objective, Settings, Steps, optimiser
from mlcore.seeds import random_stream


@optimiser(
    "theta = theta - alpha * gradient",
    default_alpha=lambda scales: 1.5 / scales.curvature,
    stability=lambda settings: 2.0,
)
def gd(cost: Objective, theta: Floats, settings: Settings) -> Steps:
    for alpha in settings.alphas():
        gradient = cost.gradient(theta)
        theta = theta - alpha * gradient
        yield theta, {"alpha": alpha, "gradient": gradient}


@optimiser(
    "theta = theta - alpha * example_gradient",
    default_alpha=lambda scales: 0.5 / scales.curvature,
    examples_per_step=lambda settings: 1,
    settings=("seed",),
)
def sgd(cost: Cost, theta: Floats, settings: Settings) -> Steps:
    """On the squared loss this is LMS: −∇L is the residual times x."""
    for alpha, rows in zip(settings.alphas(), _batches(cost.m, 1, settings.seed), strict=False):
        gradient = cost.gradient(theta, rows)
        theta = theta - alpha * gradient
        yield theta, {"alpha": alpha, "rows": rows, "example_gradient": gradient}


@optimiser(
    "theta = theta - alpha * batch_gradient",
    default_alpha=lambda scales: 1.5 / scales.curvature,
    examples_per_step=lambda settings: settings.batch,
    settings=("seed", "batch"),
)
def minibatch(cost: Cost, theta: Floats, settings: Settings) -> Steps:
    batches = _batches(cost.m, settings.batch, settings.seed)
    for alpha, rows in zip(settings.alphas(), batches, strict=False):
        gradient = cost.gradient(theta, rows)
        theta = theta - alpha * gradient
        yield theta, {"alpha": alpha, "rows": rows, "batch_gradient": gradient}


def _batches(m: int, size: int, seed: int) -> Iterator[Indices]:
    """Every example once per epoch, reshuffled each time."""
    random = random_stream(seed)
    while True:
        order = random.permutation(m)
        for first in range(0, m, size):
            yield order[first : first + size]

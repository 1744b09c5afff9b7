"""Gradient descent, on all the examples, on one, or on a few."""

from itertools import count

from mlcore.base.arrays import Floats
from mlcore.objective import Objective
from mlcore.optimisers.registry import Run, Steps, optimiser
from mlcore.optimisers.sampling import batches


@optimiser(
    "theta = theta - alpha * gradient",
    default_alpha=lambda scales: 1.5 / scales.curvature,
    stability=lambda run: 2.0,
    extras=("gradient_noise",),
)
def gd(cost: Objective, theta: Floats, run: Run) -> Steps:
    for k in count():
        gradient = cost.gradient(theta)
        alpha = run.step_size(k, cost, theta, gradient, gradient)
        theta = theta - alpha * gradient
        yield theta, {"alpha": alpha, "gradient": gradient}


@optimiser(
    "theta = theta - alpha * example_gradient",
    default_alpha=lambda scales: 0.5 / scales.curvature,
    examples_per_step=lambda run: 1,
    settings=("seed",),
    extras=("order", "gradient_noise"),
)
def sgd(cost: Objective, theta: Floats, run: Run) -> Steps:
    """On the squared loss this is LMS: −∇L is the residual times x."""
    for k, rows in enumerate(batches(cost.m, 1, run.seed, run.order)):
        gradient = cost.batch_gradient(theta, rows)
        alpha = run.step_size(k, cost, theta, gradient)
        theta = theta - alpha * gradient
        yield theta, {"alpha": alpha, "rows": rows, "example_gradient": gradient}


@optimiser(
    "theta = theta - alpha * batch_gradient",
    default_alpha=lambda scales: 1.5 / scales.curvature,
    examples_per_step=lambda run: run.batch,
    settings=("seed", "batch"),
    extras=("order", "gradient_noise"),
)
def minibatch(cost: Objective, theta: Floats, run: Run) -> Steps:
    for k, rows in enumerate(batches(cost.m, run.batch, run.seed, run.order)):
        gradient = cost.batch_gradient(theta, rows)
        alpha = run.step_size(k, cost, theta, gradient)
        theta = theta - alpha * gradient
        yield theta, {"alpha": alpha, "rows": rows, "batch_gradient": gradient}

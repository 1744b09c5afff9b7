"""Per-example quantities that follow θ in the browser, by reading curves sampled here."""

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.losses import Labels, Pointwise
from mlcore.plots.core.live import THETA, Live, moving
from mlcore.plots.panels.spaces import DataSpace, ParameterSpace

_KINKS = np.array([-1.0, 0.0, 1.0])


def per_example(function: Pointwise, labels: Labels, z: Live, y: Floats, unit: float = 1.0) -> Live:
    """`function(z, y)` for each example. `unit` is the size of a small residual."""
    if labels is Labels.COUNTS:
        distinct, rows = np.unique(y, return_inverse=True)
        top = np.log(distinct[-1] + 1)
        knots = np.union1d(np.linspace(-12, top + 8, 60), np.linspace(-2, top + 1.5, 140))
        return z.through(knots, function(knots, distinct[:, None]), rows)
    # Knots crowd near 0 and thin out, which keeps the relative error even.
    knots = np.union1d(np.sinh(np.linspace(-8, 8, 501)) / 4, _KINKS)
    if labels is Labels.BINARY:
        return (z * y).through(knots, function(knots, np.ones_like(knots)))
    return (y - z).through(unit * knots, function(-unit * knots, np.zeros_like(knots)))


def following_theta(function: Pointwise, data: DataSpace, at: Floats, unit: float) -> Live:
    """`per_example` while θ is dragged, and `function(z, y)` itself once θ is back `at` rest."""
    labels = data.problem.cost.loss.labels
    preview = per_example(function, labels, data.scores(THETA), data.labels, unit)
    with np.errstate(all="ignore"):
        return moving("theta", preview, function(data.scores(at), data.labels))


def example_losses(data: DataSpace, at: Floats) -> Live:
    return following_theta(data.problem.cost.loss.value, data, at, float(np.ptp(data.y_range)) / 10)


def penalty(data: DataSpace) -> Live:
    reach = 4 * np.abs(data.problem.window[1]).max()
    knots = np.linspace(-reach, reach, 201)
    halves = data.problem.cost.penalty[:, None] / 2 * knots**2
    return THETA.through(knots, halves, np.arange(len(halves))) @ np.ones(len(halves))


def live_cost(data: DataSpace, space: ParameterSpace, at: Floats) -> Live:
    """J while θ is dragged, and its exact value once θ is back `at` rest."""
    cost = data.problem.cost
    if len(data.x) < cost.m:
        preview = space.height(THETA)
    else:
        preview = example_losses(data, at) @ np.ones(cost.m)
        preview = preview + penalty(data) if cost.l2 else preview
        preview = preview * (1 / cost.m) if cost.mean else preview
    return moving("theta", preview, cost.value(at))

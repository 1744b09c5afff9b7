"""The cost of a one-feature model over a grid of θ, in a time that barely depends on m."""

from dataclasses import replace

import numpy as np

from mlcore.arrays import Floats, Indices
from mlcore.cost import Cost
from mlcore.losses import Labels
from mlcore.optimisers import Objective
from mlcore.run import minimize

_BINS_OF_ONE_AXIS = 64
_BINS_OF_TWO_AXES = 12


def surface(cost: Objective, theta0: Floats, theta1: Floats) -> Floats:
    """J at every pair, one row per value of θ₁."""
    grid = np.stack(np.meshgrid(theta0, theta1), axis=-1)
    with np.errstate(over="ignore", invalid="ignore"):
        heights = condensed(cost).value(grid.reshape(-1, 2))
    return heights.reshape(grid.shape[:2])


def condensed(cost: Objective) -> Objective:
    """The same cost, summed over a few weighted rows. Exact for the squared loss."""
    if not isinstance(cost, Cost) or cost.rows_summed < cost.m:
        return cost
    if cost.loss.quadratic:
        # A rotation keeps the residuals' length, and leaves only three rows that are not zero.
        triangle = np.asarray(np.linalg.qr(np.column_stack([cost.X, cost.y]), mode="r"))
        return cost.summing(triangle[:, :-1], triangle[:, -1], None)
    if cost.m <= 4 * _BINS_OF_ONE_AXIS or not cost.intercept or cost.size != 2:
        return cost
    _, cell, weights = np.unique(_cells(cost), return_inverse=True, return_counts=True)
    # Each cell's rows give way to their mean, so the error is of second order in its width.
    x, y = (np.bincount(cell, column) / weights for column in (cost.X[:, 1], cost.y))
    return cost.summing(np.column_stack([np.ones_like(x), x]), y, weights.astype(float))


def stand_in(cost: Cost) -> Objective:
    """A condensed cost to run on: binning shifts the optimum a little, so it gets its own."""
    best = cost.optimum
    small = condensed(cost)
    if isinstance(small, Cost) and small is not cost and best.exists and not cost.loss.quadratic:
        polish = minimize(small, "damped_newton", best.theta, steps=6)
        small.optimum = replace(best, theta=polish.thetas[-1], value=float(polish.costs[-1]))
    return small


def _cells(cost: Cost) -> Indices:
    x, y = cost.X[:, 1], cost.y
    if cost.loss.linear_in_label:
        return _bins(x, 2 * _BINS_OF_ONE_AXIS)
    if cost.loss.labels is Labels.BINARY:
        return 2 * _bins(x, _BINS_OF_ONE_AXIS) + (y > 0)
    # Along the trend rather than along y, cells follow the cloud and few are wasted.
    spread = x.var()
    slope = np.mean((x - x.mean()) * y) / spread if spread else 0.0
    across = _bins(y - slope * x, _BINS_OF_TWO_AXES)
    return _bins(x, _BINS_OF_TWO_AXES) * (int(across.max()) + 1) + across


def _bins(values: Floats, count: int) -> Indices:
    """Even bins suit the tails and quantiles suit the bulk, so both sets of edges are used."""
    even = np.linspace(values.min(), values.max(), count + 1)[1:-1]
    sample = np.sort(values[:: 1 + len(values) // 4096])
    quantiles = sample[len(sample) * np.arange(1, count) // count]
    return np.searchsorted(np.union1d(even, quantiles), values)

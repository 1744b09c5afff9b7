"""The cost of a one-feature model over a grid of θ, in a time that barely depends on m."""

from dataclasses import replace

import numpy as np

from mlcore.arrays import Floats, Indices
from mlcore.cost import Cost
from mlcore.losses import Labels
from mlcore.optimisers import Objective
from mlcore.run import minimize

_BINS_OF_ONE_AXIS = 64
_BINS_OF_TWO_AXES = 34


def surface(cost: Objective, theta0: Floats, theta1: Floats) -> Floats:
    """J at every pair, one row per value of θ₁."""
    grid, small = np.stack(np.meshgrid(theta0, theta1), axis=-1), condensed(cost)
    with np.errstate(over="ignore", invalid="ignore"):
        if isinstance(small, Cost) and _has_residual_cells(small):
            edges = _residual_edges(theta0)
            return np.array([_at_one_slope(small, row[0, 1], edges).value(row) for row in grid])
        return small.value(grid.reshape(-1, 2)).reshape(grid.shape[:2])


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
    weights, x, y = _pooled(_cells(cost), np.ones(cost.m), cost.X[:, 1], cost.y)
    return cost.summing(np.column_stack([np.ones_like(x), x]), y, weights)


def stand_in(cost: Cost) -> Objective:
    """A condensed cost to run on: binning shifts the optimum a little, so it gets its own."""
    best = cost.optimum
    small = condensed(cost)
    if isinstance(small, Cost) and small is not cost and best.exists and not cost.loss.quadratic:
        polish = minimize(small, "damped_newton", best.theta, steps=6)
        small.optimum = replace(best, theta=polish.thetas[-1], value=float(polish.costs[-1]))
    return small


def _pooled(cells: Indices, weights: Floats, *columns: Floats) -> list[Floats]:
    """Each cell's weight, then its mean of each column. Errors are of second order."""
    totals = np.asarray(np.bincount(cells, weights), dtype=float)
    filled = totals > 0
    means = [np.bincount(cells, weights * column)[filled] / totals[filled] for column in columns]
    return [totals[filled], *means]


def _has_residual_cells(cost: Cost) -> bool:
    return cost.loss.labels is Labels.REAL and cost.summed[2] is not None


def _at_one_slope(cost: Cost, slope: float, edges: Floats) -> Cost:
    """With θ₁ fixed, a row matters only through y − θ₁x, so far fewer cells are enough."""
    X, y, weights = cost.summed
    levels = y - slope * X[:, 1]
    assert weights is not None
    weights, levels = _pooled(np.searchsorted(edges, levels), weights, levels)
    return cost.summing(np.tile([1.0, 0.0], (len(levels), 1)), levels, weights)


def _residual_edges(theta0: Floats) -> Floats:
    """Close together where the loss can bend, which is where θ₀ goes."""
    beyond = np.ptp(theta0) * 2.0 ** np.arange(-5, 3)
    return np.concatenate(
        [theta0[0] - beyond[::-1], np.linspace(theta0[0], theta0[-1], 80), theta0[-1] + beyond]
    )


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
    """Quantiles crowd towards the tails, and beyond them bins shrink down to one value."""
    shares = (1 - np.cos(np.pi * np.arange(1, count) / count)) / 2
    sample = np.sort(values[:: 1 + len(values) // 4096])
    tails = np.sort(values[(values <= sample[8]) | (values >= sample[-9])])
    ranks = np.array([1, 2, 3, 4, 6, 8, 12, 16, 32, 64])
    farthest = tails.take([*(ranks - 1), *(-1 - ranks)], mode="wrap")
    return np.searchsorted(np.union1d(farthest, sample[(shares * len(sample)).astype(int)]), values)

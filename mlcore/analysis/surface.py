"""A cost over a grid of θ, in a time that barely depends on m."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from mlcore.analysis.plane import Plane
from mlcore.base.arrays import Floats, Indices
from mlcore.losses import Labels
from mlcore.objective import Examples, Objective

T = TypeVar("T", bound=Objective)
_BINS_OF_ONE_AXIS = 64
_BINS_OF_TWO_AXES = 34


@np.errstate(over="ignore", invalid="ignore")
def surface(cost: Objective, plane: Plane, xs: Floats, ys: Floats) -> Floats:
    """J at every place, one row per y."""
    grid, small = plane.theta(np.stack(np.meshgrid(xs, ys), axis=-1)), condensed(cost)
    cells = small.summed
    if cells and cells.weights is not None and cells.loss.labels is Labels.REAL:
        edges = _residual_edges(xs)
        return np.array(
            [small.summing(_at_one_slope(cells, row[0], edges)).value(row) for row in grid]
        )
    return small.value(grid.reshape(-1, cost.size)).reshape(grid.shape[:2])


def condensed(cost: T) -> T:
    """The same cost, summed over a few weighted rows. Exact if it is quadratic."""
    data = cost.examples
    if not data or cost.summed is not data:
        return cost
    if cost.quadratic:
        # A rotation keeps the residuals' length, and leaves only n + 1 rows that are not zero.
        triangle = np.asarray(np.linalg.qr(np.column_stack([data.X, data.y]), mode="r"))
        return cost.summing(replace(data, X=triangle[:, :-1], y=triangle[:, -1]))
    if cost.m <= 4 * _BINS_OF_ONE_AXIS or not data.model.is_a_curve:
        return cost
    weights, x, y = _pooled(_cells(data), np.ones(cost.m), data.x, data.y)
    return cost.summing(replace(data, X=data.model.design(x), y=y, weights=weights))


def _pooled(cells: Indices, weights: Floats, *columns: Floats) -> list[Floats]:
    """Each cell's weight, then its mean of each column. Errors are of second order."""
    totals = np.asarray(np.bincount(cells, weights), dtype=float)
    filled = totals > 0
    means = [np.bincount(cells, weights * column)[filled] / totals[filled] for column in columns]
    return [totals[filled], *means]


def _at_one_slope(cells: Examples, theta: Floats, edges: Floats) -> Examples:
    """If only the intercept moves, a row matters only through what the rest of θ leaves of y."""
    features = cells.model.features
    levels = cells.y - cells.X[:, features] @ theta[features]
    assert cells.weights is not None
    weights, levels = _pooled(np.searchsorted(edges, levels), cells.weights, levels)
    return replace(cells, X=cells.model.design(0 * levels), y=levels, weights=weights)


def _residual_edges(theta0: Floats) -> Floats:
    """Close together where the loss can bend, which is where θ₀ goes."""
    beyond = np.ptp(theta0) * 2.0 ** np.arange(-5, 3)
    return np.concatenate(
        [theta0[0] - beyond[::-1], np.linspace(theta0[0], theta0[-1], 80), theta0[-1] + beyond]
    )


def _cells(data: Examples) -> Indices:
    x, y = data.x, data.y
    if data.loss.linear_in_label:
        return _bins(x, 2 * _BINS_OF_ONE_AXIS)
    if data.loss.labels is Labels.BINARY:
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

"""The interior-point method on many rows, after Portnoy and Koenker.

A row far from its kink has a constant slope, so all such rows add up to one. A fit on a sample
tells which they are; any that turns out to have changed slope is taken back.
"""

from dataclasses import replace

import numpy as np

from mlcore.base.arrays import Flags, Floats
from mlcore.fitting.algebra import cholesky, row_blocks
from mlcore.fitting.interior_point import Clipped, interior_point
from mlcore.fitting.problem import Point, Problem

_FEW_ROWS = 1_000
_STRIDE = 7


def working_set(problem: Problem, shape: Clipped, beta: Floats) -> Point:
    X, y = problem.X, problem.y
    m, size = X.shape
    # The sample's error shrinks as √(size / its rows), and so does the share of rows in doubt.
    count = int(3 * np.sqrt(_STRIDE * size * m))
    if m < _FEW_ROWS or 3 * count > m:
        return interior_point(problem, shape, beta)

    some = slice(None, None, _STRIDE)
    sample = replace(
        problem,
        X=X[some].copy(),
        y=y[some],
        penalty=problem.penalty / _STRIDE,
        gram=problem.gram / _STRIDE,
    )
    beta = working_set(
        sample, Clipped(shape.low[some], shape.high[some], shape.softness), beta
    ).beta
    del sample
    scores = X @ beta
    slopes = problem.loss.slope(scores, y)
    clearance = np.abs(scores - y) / (_leverage_roots(problem) + 1e-300)
    del scores
    active = (slopes != shape.low) & (slopes != shape.high)
    while True:
        active |= clearance <= np.quantile(clearance, min(count / m, 1), method="higher")
        if 3 * np.count_nonzero(active) > m:  # a copy of so many rows would save little time
            del slopes, clearance
            return interior_point(problem, shape, beta)
        point = interior_point(*_pooled(problem, shape, active, slopes), beta)
        scores = X @ point.beta
        changed = ~active & (problem.loss.slope(scores, y) != slopes)
        if not changed.any():
            return Point(point.beta, scores, point.converged)
        if np.count_nonzero(changed) < count:
            active |= changed
        count += count // 2


def _leverage_roots(problem: Problem) -> Floats:
    """How much each row's score moves with an error in β, up to a common factor."""
    root = cholesky(problem.gram).inverse_root()
    blocks = row_blocks(*problem.X.shape)
    return np.concatenate([np.linalg.norm(problem.X[block] @ root, axis=1) for block in blocks])


def _pooled(
    problem: Problem, shape: Clipped, active: Flags, slopes: Floats
) -> tuple[Problem, Clipped]:
    """The active rows, and one whose loss is the others' Σ slope × residual, down to 0."""
    steepest = np.abs(slopes).max() or 1.0
    weights = ~active * slopes / steepest
    X = problem.X[np.append(np.flatnonzero(active), 0)]  # stacking would copy the rows twice
    X[-1] = weights @ problem.X
    y = np.append(problem.y[active], weights @ problem.y)
    low, high = np.append(shape.low[active], 0.0), np.append(shape.high[active], steepest)
    return replace(problem, X=X, y=y), Clipped(low, high, shape.softness)

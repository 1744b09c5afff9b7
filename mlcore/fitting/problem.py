"""A cost restated on independent, well-conditioned columns, where the solvers are safe."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlcore.base.arrays import Floats, Indices
from mlcore.fitting.algebra import Cholesky, cholesky, qr_triangle, weighted_gram
from mlcore.fitting.columns import Standardised, find_dependencies
from mlcore.losses import Labels, Loss

# Up to this condition number of XᵀX, the columns are used as they are, with no copy.
_WELL_CONDITIONED = 1e6
_SAMPLE_ROWS, _SAMPLE_ROWS_PER_COLUMN = 2_000, 24
_WIDEST_STRIDE = 13


@dataclass(frozen=True, eq=False)
class Task:
    """What is asked: the lowest Σ L(θᵀx, y) + ½ Σ penalty·θ², in the data's own units."""

    X: Floats
    y: Floats
    loss: Loss
    intercept: bool
    penalty: Floats
    on_step: Callable[[], object] = lambda: None


@dataclass(frozen=True, eq=False)
class Problem:
    """The lowest Σ L(βᵀx, y) + ½ βᵀ penalty β, where θ = to_theta β."""

    X: Floats
    y: Floats
    loss: Loss
    penalty: Floats
    gram: Floats  # XᵀX
    to_theta: Floats
    redundant: tuple[int, ...]
    on_step: Callable[[], object]
    copied: bool = False  # whether X takes memory of its own
    stride: int = 1  # above 1, `gram` is an estimate from one row in that many

    def curvatures(self, scores: Floats) -> Floats:
        assert self.loss.curvature
        return np.maximum(self.loss.curvature(scores, self.y), 0)

    def value(self, beta: Floats, scores: Floats) -> float:
        return float(self.loss.value(scores, self.y).sum() + beta @ self.penalty @ beta / 2)

    def gradient(self, beta: Floats, slopes: Floats) -> Floats:
        return slopes @ self.X + self.penalty @ beta

    def hessian(self, curvatures: Floats) -> Cholesky:
        if self.loss.quadratic:
            return cholesky(self.gram + self.penalty)
        return cholesky(weighted_gram(self.X, curvatures) + self.penalty)

    def least_squares(self, target: Floats) -> Floats:
        return cholesky(self.gram + self.penalty).solve(target @ self.X)


@dataclass(frozen=True, eq=False)
class Point:
    """Where a solver stopped."""

    beta: Floats
    scores: Floats
    converged: bool
    hessian: Cholesky | None = None
    proves_optimum: bool = False  # no direction lowers the cost for ever


def restate(task: Task, rows: Indices | None = None) -> Problem:
    """The task's cost, over all rows or only some."""
    X, size = task.X, task.X.shape[1]
    if rows is None:
        for stride in _strides(task):
            sample = X if stride == 1 else X[::stride].copy()
            gram = stride * (sample.T @ sample)
            squares = gram.diagonal()
            in_range = squares.min() > 1e-20 and squares.max() < 1e30  # for single precision
            if in_range and cholesky(gram).is_conditioned(_WELL_CONDITIONED):
                penalty, same = np.diag(task.penalty), np.eye(size)
                return Problem(
                    X, task.y, task.loss, penalty, gram, same, (), task.on_step, stride=stride
                )
        rows = np.arange(len(X))
    return _orthogonalised(task, rows)


def _strides(task: Task) -> tuple[int, ...]:
    """A sample first, since columns that are independent on a sample are independent."""
    m, size = task.X.shape
    stride = min(m // max(_SAMPLE_ROWS_PER_COLUMN * size, _SAMPLE_ROWS), _WIDEST_STRIDE)
    # Regression starts from least squares, which needs XᵀX itself.
    return (stride, 1) if stride > 1 and task.loss.labels is not Labels.REAL else (1,)


def _orthogonalised(task: Task, rows: Indices) -> Problem:
    columns = Standardised(task.X, rows, task.intercept)
    found = find_dependencies(columns, widest_first=bool(task.penalty.any()))
    basis, redundant = np.eye(columns.size)[:, found.kept], tuple(found.redundant)
    theta = columns.to_theta(basis)
    roots = np.sqrt(task.penalty)[:, None]
    if redundant and roots.any():
        # Of all the θ that give the same scores, the penalty prefers exactly one.
        free = columns.to_theta(found.null_space)
        free /= np.abs(roots * free).max(axis=0)
        theta -= free @ np.linalg.lstsq(roots * free, roots * theta)[0]
        redundant = ()
    triangle = qr_triangle(found.triangle @ basis, roots * theta)
    whitening = np.linalg.inv(triangle)
    X, to_theta = columns.times(basis @ whitening), theta @ whitening
    penalty = (roots * to_theta).T @ (roots * to_theta)
    return Problem(
        X, task.y[rows], task.loss, penalty, X.T @ X, to_theta, redundant, task.on_step, copied=True
    )

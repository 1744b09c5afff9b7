"""The cost J(θ): a loss summed over the examples, plus an optional penalty."""

import copy
from collections.abc import Iterator
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore import checks
from mlcore.arrays import Floats, Indices
from mlcore.data.design import Features, Target, prepare
from mlcore.errors import DataError
from mlcore.losses import Loss, Pointwise, find_loss
from mlcore.outcomes import Optimum

# Scores held at once. Small enough to stay in the processor's cache, whatever the job's size.
_BLOCK = 32_768


def checked_loss(name: str, l2: float, delta: float) -> Loss:
    checks.at_least_zero("l2", l2)
    return find_loss(name, checks.positive("delta", delta))


def penalty_weights(size: int, intercept: bool, l2: float) -> Floats:
    """λ for each parameter but the intercept."""
    weights = np.full(size, float(l2))
    weights[: int(intercept)] = 0.0
    return weights


class Cost:
    """J(θ) = Σᵢ L(θᵀx⁽ⁱ⁾, y⁽ⁱ⁾) + (λ/2) Σⱼ θⱼ², all of it divided by m if `mean`.

    θ has shape (..., n): one point, a path or a whole surface go through the same code.
    `X` holds the column of ones when there is an intercept, and binary labels are ±1 in `y`.
    """

    def __init__(
        self,
        X: Features,
        y: Target,
        loss: str = "squared",
        intercept: bool = True,
        l2: float = 0.0,
        mean: bool = False,
        delta: float = 1.0,
    ) -> None:
        self.loss = checked_loss(loss, l2, delta)
        design = prepare(
            X, y, self.loss.labels, intercept=intercept, fractions=self.loss.takes_fractions
        )
        if design.rows_left_out:
            raise DataError("cost_missing_values", rows=design.rows_left_out)
        self.X, self.y = design.X, design.y
        self.m, self.size = self.X.shape
        self.intercept, self.l2, self.mean, self.delta = intercept, l2, mean, delta
        self.penalty = penalty_weights(self.size, intercept, l2)
        self._divisor = self.m if mean else 1
        self.summed: tuple[Floats, Floats, Floats | None] = (self.X, self.y, None)

    def value(self, theta: ArrayLike) -> Floats:
        point = self._checked(theta)
        total = 0.5 * point**2 @ self.penalty if self.l2 else 0.0
        for X, losses in self._blocks(self.loss.value, point):
            total = total + losses @ np.ones(len(X))  # a sum, but fast on short blocks too
        return np.divide(total, self._divisor)

    def gradient(self, theta: ArrayLike, rows: Indices | None = None) -> Floats:
        """∇J, or the gradient of the cost of `rows` alone with their share of the penalty."""
        point = self._checked(theta)
        if rows is not None:
            X = self.X[rows]
            total = self.loss.slope(point @ X.T, self.y[rows]) @ X
            if self.l2:
                total = total + len(rows) / self.m * self.penalty * point
            return total / len(rows) if self.mean else total
        total = self.penalty * point
        for X, slopes in self._blocks(self.loss.slope, point):
            total = total + slopes @ X
        return total / self._divisor if self.mean else total

    def hessian(self, theta: ArrayLike) -> Floats:
        """∇²J. A loss made of straight pieces adds nothing to it."""
        point = self._checked(theta)
        total: Floats = np.zeros((*point.shape, self.size)) + np.diag(self.penalty)
        if self.loss.curvature:
            for X, curvatures in self._blocks(self.loss.curvature, point, width=self.size // 8 + 1):
                weighted = curvatures[..., None, :] * np.ascontiguousarray(X.T)
                total += weighted @ X
        return total / self._divisor

    @cached_property
    def optimum(self) -> Optimum:
        from mlcore.fitting import solve  # the solvers are built on this class

        return solve(self)

    def summing(self, X: Floats, y: Floats, weights: Floats | None) -> Self:
        """This cost with its sums taken over a few weighted rows that stand for the data."""
        other = copy.copy(self)
        other.summed = (X, y, weights)
        return other

    @property
    def rows_summed(self) -> int:
        return len(self.summed[1])

    def _blocks(
        self, pointwise: Pointwise, theta: Floats, width: int = 1
    ) -> Iterator[tuple[Floats, Floats]]:
        """Each block of rows, with `pointwise` of its scores."""
        X, y, weights = self.summed
        length = max(1, _BLOCK // (width * max(1, theta.size // self.size)))
        for first in range(0, len(y), length):
            block = slice(first, first + length)
            terms = pointwise(theta @ X[block].T, y[block])
            yield X[block], terms if weights is None else terms * weights[block]

    def _checked(self, theta: ArrayLike) -> Floats:
        point = np.asarray(theta, dtype=float)
        if point.shape[-1:] != (self.size,):
            found = point.shape[-1] if point.ndim else 1
            raise DataError("theta_size", expected=self.size, found=found)
        return point

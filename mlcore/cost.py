"""The cost J(θ): a loss summed over the examples, plus an optional penalty."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.base.arrays import Floats, Indices
from mlcore.base.errors import DataError
from mlcore.base.outcomes import Optimum
from mlcore.data.design import Features, Target, prepare
from mlcore.fitting import Task, solve
from mlcore.losses import Pointwise, checked_loss
from mlcore.model import Model
from mlcore.objective import Examples, Objective, checked_theta

# Scores held at once. Small enough to stay in the processor's cache, whatever the job's size.
_BLOCK = 32_768


class Cost(Objective):
    """J(θ) = Σᵢ L(θᵀx⁽ⁱ⁾, y⁽ⁱ⁾) + (λ/2) Σⱼ θⱼ², all of it divided by m if `mean`.

    `X` holds the column of ones when there is an intercept, and binary labels are ±1 in `y`.
    """

    size: int
    convex = True
    examples: Examples
    summed: Examples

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
        self.model = Model(self.size, intercept, self.loss.predict)
        self.l2, self.mean, self.delta, self.penalty = l2, mean, delta, self.model.penalty(l2)
        self.smooth, self.quadratic = self.loss.curvature is not None, self.loss.quadratic
        self.examples = self.summed = Examples(self.model, self.loss, self.X, self.y, self.penalty)
        self._divisor = self.m if mean else 1

    def __repr__(self) -> str:
        return f"<Cost: {self.loss.name} loss, m = {self.m}, {self.size} parameters>"

    def value(self, theta: ArrayLike) -> Floats:
        point = checked_theta(theta, self.size)
        total = 0.5 * point**2 @ self.penalty if self.l2 else 0.0
        for X, losses in self._blocks(self.loss.value, point):
            total = total + losses @ np.ones(len(X))  # a sum, but fast on short blocks too
        return np.divide(total, self._divisor)

    def gradient(self, theta: ArrayLike) -> Floats:
        point = checked_theta(theta, self.size)
        total = self.penalty * point if self.l2 else None
        for X, slopes in self._blocks(self.loss.slope, point):
            total = slopes @ X if total is None else total + slopes @ X
        assert total is not None
        return total / self.m if self.mean else total

    def batch_gradient(self, theta: Floats, rows: Indices) -> Floats:
        X = self.X[rows]
        total = self.loss.slope(theta @ X.T, self.y[rows]) @ X
        if self.l2:
            total = total + len(rows) / self.m * self.penalty * theta
        return total / len(rows) if self.mean else total

    def hessian(self, theta: ArrayLike) -> Floats:
        """∇²J. A loss made of straight pieces adds nothing to it."""
        point = checked_theta(theta, self.size)
        total: Floats = np.zeros((*point.shape, self.size)) + np.diag(self.penalty)
        if self.loss.curvature:
            for X, curvatures in self._blocks(self.loss.curvature, point, width=self.size // 8 + 1):
                weighted = curvatures[..., None, :] * np.ascontiguousarray(X.T)
                total += weighted @ X
        return total / self._divisor

    @cached_property
    def optimum(self) -> Optimum:
        best = solve(Task(self.X, self.y, self.loss, self.model.intercept, self.penalty))
        return replace(best, value=best.value / self._divisor)

    @property
    def reads(self) -> int:
        return len(self.summed.y) * (1 + self.size // 8)

    def curvature(self, thetas: Floats, batch: int = 0) -> float:
        loss, X = self.loss, self.X
        if loss.curvature and not (loss.max_curvature or batch):
            return super().curvature(thetas)
        if loss.curvature:
            bends = loss.max_curvature or loss.curvature(thetas @ X.T, self.y)
        else:  # a stand-in, with which steps cross the start's loss in a few strides
            z = X @ thetas[0]
            total = float(loss.value(z, self.y).sum())
            bends = 5 * float((loss.slope(z, self.y) ** 2).sum()) / total if total else 1.0
        if not batch:
            return self._curvature_with(float(np.max(bends)))
        steepest = float(np.max(bends * np.einsum("ij,ij->i", X, X)))
        return (1 if self.mean else batch) * (steepest + self.l2 / self.m)

    def curvature_bound(self) -> float | None:
        return self.loss.max_curvature and self._curvature_with(self.loss.max_curvature)

    def summing(self, stand_ins: Examples) -> Self:
        other = copy.copy(self)
        other.summed = stand_ins
        return other

    def standardised(self) -> tuple[Self, Floats]:
        change = self.model.standardising(self.X)
        other = self.summing(replace(self.summed, X=self.summed.X @ change))
        other.X = self.X @ change
        other.examples = replace(self.examples, X=other.X)
        vars(other).pop("optimum", None)
        return other, change

    def _curvature_with(self, bend: float) -> float:
        """λ_max of ∇²J if the loss had this curvature at every example."""
        hessian = bend * self.X.T @ self.X + np.diag(self.penalty)
        return float(np.linalg.eigvalsh(hessian)[-1]) / self._divisor

    def _blocks(
        self, pointwise: Pointwise, theta: Floats, width: int = 1
    ) -> Iterator[tuple[Floats, Floats]]:
        """Each block of rows, with `pointwise` of its scores."""
        X, y, weights = self.summed.X, self.summed.y, self.summed.weights
        length = max(1, _BLOCK // (width * max(1, theta.size // self.size)))
        for first in range(0, len(y), length):
            block = slice(first, first + length)
            terms = pointwise(theta @ X[block].T, y[block])
            yield X[block], terms if weights is None else terms * weights[block]

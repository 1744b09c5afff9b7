"""The lowest point of a cost: whether it exists, and where it is."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from mlcore.base.arrays import Floats, Indices
from mlcore.base.outcomes import Cause, Optimum, Status
from mlcore.fitting.columns import Standardised
from mlcore.fitting.methods import descend
from mlcore.fitting.problem import Task, restate
from mlcore.fitting.separation import Escape, Undecided, falling_sides, find_escape
from mlcore.losses import Labels, Loss

# With no finite optimum, θ is taken where the separated rows have at least this margin.
_MARGIN = 20.0
_INFINITELY_FAR = 1e100  # ∞ itself would give NaN in 0 × z


@dataclass(frozen=True, eq=False)
class Solution:
    theta: Floats
    losses: float  # their sum, without the penalty
    status: Status
    redundant: tuple[int, ...] = ()
    spread: Floats | None = None  # S such that S Sᵀ is the inverse of the Hessian

    def value(self, penalty: Floats) -> float:
        return self.losses + float(penalty * self.theta @ self.theta) / 2


def working_bytes(rows: int, parameters: int, loss: Loss) -> int:
    """The most memory that a fit needs besides its design.

    That is one copy of X and a third of another, some vectors, and a few square matrices.
    """
    kinked = 18 if loss.labels is Labels.REAL else 15  # far labels are drawn in, on a copy
    vectors = 7 if loss.quadratic else 13 if loss.noise and loss.curvature else kinked
    return int(8 * (rows * (1.4 * parameters + vectors) + 40 * parameters**2)) + 4 * 2**20


def solve(task: Task) -> Optimum:
    found, why = solve_task(task), None
    if found.status is Status.NO_FINITE_OPTIMUM:
        classes = Cause.SEPARABLE if np.ptp(task.y) else Cause.ONE_CLASS
        why = Cause.ZERO_COUNTS if task.loss.labels is Labels.COUNTS else classes
    return Optimum(found.theta, found.value(task.penalty), found.status, found.redundant, why)


@np.errstate(all="ignore")  # a trial step may overflow; the line search then shortens it
def solve_task(task: Task, rows: Indices | None = None) -> Solution:
    """The optimum over all rows, or over those that a separation has left."""
    found, escape = _search(task, rows)
    if escape is None:
        return found
    # The separated rows' losses tend to their limits whatever θ the other rows ask for.
    rows = np.arange(len(task.y)) if rows is None else rows
    gone, left = rows[escape.separated], rows[~escape.separated]
    sides = falling_sides(task.loss, task.y[gone])
    theta = np.zeros_like(found.theta)
    losses = float(task.loss.value(sides * _INFINITELY_FAR, task.y[gone]).sum())
    if len(left):
        rest = solve_task(task, left)
        theta, losses = rest.theta, losses + rest.losses
    missing = _MARGIN - sides * (task.X @ theta)[gone]
    distance = (missing / (sides * (task.X @ escape.direction)[gone])).max()
    theta = theta + max(distance, 0) * escape.direction
    return Solution(theta, losses, Status.NO_FINITE_OPTIMUM, found.redundant)


def _search(task: Task, rows: Indices | None) -> tuple[Solution, Escape | None]:
    problem = restate(task, rows)
    y, size = problem.y, task.X.shape[1]
    sides = falling_sides(task.loss, y)
    every_row = np.ones(len(y), dtype=bool)
    if task.intercept and abs(sides.sum()) == len(y):  # a single class: the intercept escapes
        nowhere = Solution(np.zeros(size), 0.0, Status.NO_FINITE_OPTIMUM, problem.redundant)
        return nowhere, Escape(sides[0] * np.eye(size)[0], every_row)

    may_escape = sides.any() and not task.penalty.any()
    point = descend(problem, task.intercept, sides if may_escape else None)
    theta, scores = problem.to_theta @ point.beta, point.scores
    found = Solution(
        theta,
        float(task.loss.value(scores, y).sum()),
        Status.CONVERGED if point.converged else Status.MAX_STEPS,
        problem.redundant,
        problem.to_theta @ point.hessian.inverse_root() if point.hessian else None,
    )
    if not may_escape or point.proves_optimum or not len(point.beta):
        return found, None
    if (sides * scores).min() > 1e-9 * np.abs(scores).max():
        return found, Escape(theta, every_row)

    # A row that still pulls on θ is unlikely to be separated, and holding it shrinks the search.
    pulling = np.abs(task.loss.slope(scores, y)) > 1e-6
    columns = Standardised(task.X, np.arange(len(y)) if rows is None else rows, task.intercept)
    held = sides == 0
    with suppress(Undecided):
        if escape := find_escape(columns, sides, held | pulling):
            return found, escape
    try:
        return found, find_escape(columns, sides, held)
    except Undecided:
        return replace(found, status=Status.MAX_STEPS), None

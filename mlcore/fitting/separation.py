"""Costs with no lowest point: a direction along which some losses fall and none rises."""

from dataclasses import dataclass

import numpy as np

from mlcore.base.arrays import Flags, Floats, Indices
from mlcore.fitting.columns import Standardised, find_dependencies
from mlcore.losses import Labels, Loss

# A row's margin along a direction, both of size about 1, counts as 0 below the first figure
# and as clearly positive above the second.
_ZERO = 1e-10
_POSITIVE = 1e-7
_FAR = 30.0


@dataclass(frozen=True, eq=False)
class Escape:
    direction: Floats  # in the data's own units
    separated: Flags  # the rows whose loss falls along it; the other scores do not move


class Undecided(ArithmeticError):
    """The linear programme failed, which proves nothing either way."""


def falling_sides(loss: Loss, y: Floats) -> Floats:
    """For each row, ±1 if its loss falls for ever as its score goes to ±∞, and otherwise 0."""
    if loss.labels is Labels.REAL:
        return np.zeros(len(y))
    binary = loss.labels is Labels.BINARY
    label, side = (np.ones(1), 1.0) if binary else (np.zeros(1), -1.0)
    falls = side * loss.slope(np.array([side * _FAR]), label)[0] < 0
    return (np.trunc(y) if binary else side * (y == 0)) * float(falls)  # a proportion has no side


def find_escape(columns: Standardised, sides: Floats, held: Flags) -> Escape | None:
    """A direction that leaves the scores of the `held` rows alone, by linear programming.

    It maximises the sum of the margins while none is negative. Few rows end up mattering,
    so they join the programme only once a solution has violated them. None proves that there
    is no such direction.
    """
    free = find_dependencies(columns, np.flatnonzero(held)).null_space
    if not free.size:
        return None
    from scipy.optimize import linprog  # slow to import, and most fits never get here

    free = np.linalg.qr(free)[0]
    weights, total = sides * ~held, np.zeros(columns.size)
    for block, values in columns.blocks():
        weights[block] /= np.maximum(np.linalg.norm(values, axis=1), _ZERO)
        total += weights[block] @ values
    batch = 100 + 4 * free.shape[1]
    candidates = np.flatnonzero(weights)
    active: Indices = candidates[:: len(candidates) // batch + 1]
    while True:
        rows = weights[active, None] * columns.read(active) @ free
        attempts = (
            linprog(
                -total @ free,
                A_ub=-rows,
                b_ub=np.zeros(len(rows)),
                bounds=(-1, 1),
                method=method,
                options={"primal_feasibility_tolerance": _ZERO},
            )
            for method in ("highs", "highs-ipm")
        )
        # 0 is feasible and the box is bounded, so any other status is a numerical failure.
        solution = next((attempt.x for attempt in attempts if attempt.success), None)
        if solution is None:
            raise Undecided
        direction = free @ solution
        margins = weights * columns.times(direction)
        violated = np.setdiff1d(np.flatnonzero(margins < -_ZERO), active)
        if not len(violated):
            break
        active = np.concatenate([active, violated[np.argsort(margins[violated])[:batch]]])
    if margins.max() <= _POSITIVE:
        return None
    if margins.min() < -10 * _ZERO:  # the solution breaks its own constraints
        raise Undecided
    return Escape(columns.to_theta(direction[:, None])[:, 0], margins > _POSITIVE)

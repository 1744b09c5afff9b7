"""Where to start on a function that nothing is known of, and what part of it to show."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.base.outcomes import Status
from mlcore.loop import Path
from mlcore.objective import Objective

_STARTS = (1.5, 2.0, 0.7, 0.3, 3.0, 10.0, -1.5, -0.5, 100.0)
_MOST_MINIMA = 4


@np.errstate(all="ignore")
def usual_start(cost: Objective) -> Floats:
    """A round point where J is defined and slopes. A loss on data starts from 0 if it can."""
    shape = 1 - 0.2 * (np.arange(cost.size) % 3)  # off the diagonal, where symmetry would hold it
    starts = np.round(np.outer([*[0.0] * bool(cost.m), *_STARTS], shape), 2)
    slopes = cost.gradient(starts)
    defined = np.isfinite(cost.value(starts)) & np.isfinite(slopes).all(axis=1)
    sloping = defined & slopes.all(axis=1)
    # From beside a minimum or a pole, there would be no descent to watch.
    bends = np.array([0 if cost.m else np.abs(cost.hessian(start)).max() for start in starts])
    far = sloping & (np.abs(slopes).max(axis=1) > 0.1 * bends)
    return np.asarray(starts[np.sum([defined, sloping, far], axis=0).argmax()])


@np.errstate(all="ignore")
def minima_nearby(cost: Objective, start: Floats) -> Floats:
    """The nearest hollows of a coarse grid, one per row. They only frame the picture."""
    if cost.size > 2 or cost.m:
        return np.empty((0, cost.size))
    side = np.linspace(-1, 1, 401 if cost.size == 1 else 49) * max(6, 3 * np.abs(start).max())
    grid = np.stack(np.meshgrid(*[side] * cost.size, indexing="ij"), axis=-1)
    values = cost.value(grid)
    inner = (slice(1, -1),) * cost.size
    hollow = np.ones(values[inner].shape, dtype=bool)
    for shift in filter(any, product((-1, 0, 1), repeat=cost.size)):
        hollow &= values[inner] < np.roll(values, shift, range(cost.size))[inner]
    found = grid[inner][hollow]
    return np.asarray(found[np.linalg.norm(found - start, axis=1).argsort()[:_MOST_MINIMA]])


def box_holding(core: Floats, others: Sequence[Floats]) -> Floats:
    """A range per coordinate, around `core`. It grows by whole steps, so it mostly holds still."""
    low, high = core.min(axis=0), core.max(axis=0)
    half = 0.7 * (high - low)
    # Sides of like length keep angles true, unless the variables' own scales are far apart.
    half = np.where(half > 0, np.maximum(half, np.minimum(half.max() / 2, 1.0)), half.max() or 1.0)
    middle = (low + high) / 2
    points = (np.vstack([core, *others]) - middle) / half
    ends = np.stack([points.min(axis=0) - 0.08, points.max(axis=0) + 0.08], axis=1)
    grown = np.sign(ends) * np.maximum(1.3 ** np.ceil(np.log(np.abs(ends) + 1e-9) / np.log(1.3)), 1)
    return np.asarray(middle[:, None] + half[:, None] * np.abs(grown) * (-1, 1))


def in_view(paths: Sequence[Path]) -> list[Floats]:
    """What a window should hold of each path: all of it, or only its start if it runs away."""

    def runs_away(path: Path) -> bool:
        far = np.abs(path.thetas).max() > 100 * (np.abs(path.thetas[0]).max() + 1)
        climbed = path.status is not Status.CONVERGED and path.costs[-1] > path.costs[0]
        return bool(path.status.lost or climbed or (far and not path.cost.m))

    return [path.thetas[:1] if runs_away(path) else path.thetas for path in paths]

"""Newton's method for f(x) = 0: slide down the tangent to the axis, and start again."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from mlcore.base import checks
from mlcore.base.arrays import Floats
from mlcore.base.errors import DataError
from mlcore.base.outcomes import BLOW_UP, Cause, Status
from mlcore.objective import Objective, as_objective
from mlcore.optimisers import Optimiser, Run
from mlcore.optimisers.registry import Steps
from mlcore.run import Trace, checked_start


def tangents(f: Objective, theta: Floats, run: Run) -> Steps:
    while True:
        value, slope = f.value(theta), f.gradient(theta)[0]
        if slope == 0:
            return
        theta = theta - run.factor * value / slope
        yield theta, {"value": value, "slope": slope, "length": run.factor}


# It minimises nothing, so it is not among OPTIMISERS.
TANGENTS = Optimiser("tangents", tangents, ("theta = theta - value / slope",), extras=("factor",))


@dataclass(frozen=True, eq=False, repr=False)
class RootTrace(Trace):
    """`costs` holds f at each step."""

    cause: Cause = Cause.UNKNOWN


@np.errstate(all="ignore")
def find_root(
    f: Objective, start: float, steps: int = 100, tol: float | None = None, factor: float = 1.0
) -> RootTrace:
    """x ← x − factor·f(x)/f′(x), until x is a root to 12 digits, or until |f(x)| ≤ `tol`."""
    f = as_objective(f)
    if f.size != 1:
        raise DataError("root_needs_one_variable", found=f.size)
    run = Run(
        TANGENTS,
        start=checked_start(f, start),
        steps=checks.whole("steps", steps),
        tol=None if tol is None else checks.at_least_zero("tol", tol),
        factor=checks.positive("factor", factor),
    )
    thetas, terms = [np.array(run.start)], []
    scale = min(abs(thetas[0][0]), 1.0) or 1.0
    ceiling = BLOW_UP * (abs(thetas[0][0]) + 1)
    ending = _reached(f, thetas[0], scale, run.tol)
    for theta, named in islice(tangents(f, thetas[0], run), 0 if ending else run.steps):
        if not np.isfinite([theta[0], f.value(theta), named["slope"]]).all():
            outside = f.undefined_at(
                theta if np.isfinite(named["slope"] + theta[0]) else thetas[-1]
            )
            ending = (Status.LEFT_DOMAIN, Cause.OUT_OF_DOMAIN) if outside else _FLED
            break
        thetas.append(theta)
        terms.append(named)
        if ending := _FLED if abs(theta[0]) > ceiling else _reached(f, theta, scale, run.tol):
            break
    path = np.array(thetas)
    columns = {name: np.array([each[name] for each in terms]) for name in (*terms, {})[0]}
    status, cause = ending or _unfinished(path[:, 0], run.steps)
    return RootTrace(f, run, path, f.value(path), columns, status, cause)


_FLED = Status.DIVERGED, Cause.FLED


def _reached(
    f: Objective, theta: Floats, scale: float, tol: float | None
) -> tuple[Status, Cause] | None:
    value = abs(f.value(theta))
    if tol is not None:
        return (Status.TOLERANCE_MET, Cause.SMALL_VALUE) if value <= tol else None
    near = 1e-12 * max(abs(theta[0]), scale)
    # A steep tangent is short beside a pole too, and e⁻ˣ rounds to 0: so |f| must dip here.
    beside = np.abs(f.value(theta + (10 * near if value else 1e9 * near) * np.array([[-1], [1]])))
    short = value == 0 or value <= near * abs(f.gradient(theta)[0])
    dips = not (beside <= value).any() and beside[np.isfinite(beside)].max(initial=1) > 1e-290
    return (Status.CONVERGED, Cause.ROOT) if short and dips else None


def _unfinished(xs: Floats, steps: int) -> tuple[Status, Cause]:
    moves = np.abs(np.diff(xs))
    if len(moves) < steps:
        return Status.FLAT_TANGENT, Cause.FLAT_TANGENT
    returned = len(moves) and (np.abs(xs[:-2] - xs[-1]) < 1e-9 * moves[-1]).any()
    return Status.MAX_STEPS, Cause.CYCLE if returned else Cause.NO_ROOT_YET

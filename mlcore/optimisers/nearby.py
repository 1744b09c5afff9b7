"""What lies near a point, for an objective that does not know its own optimum."""

from itertools import islice

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.base.outcomes import BLOW_UP, Cause, Optimum, Status
from mlcore.objective import Objective
from mlcore.optimisers import OPTIMISERS, Run, exact
from mlcore.optimisers.stationary import at_rest, may_rest

_MOST_STEPS = 100


@np.errstate(all="ignore")
def downhill(cost: Objective, start: Floats) -> Optimum:
    """Where J leads from here. Each step stops at the first minimum on its line, to stay local."""
    theta, value, extent = start, float(cost.value(start)), np.abs(start)
    floor, run = -BLOW_UP * (abs(value) + 1), Run(OPTIMISERS["bfgs"], rule=exact)
    stalls = 0
    for onward, _ in islice(run.method.steps(cost, start, run), _MOST_STEPS):
        lower = float(cost.value(onward))
        if not (np.isfinite(onward).all() and np.isfinite(lower)):
            break
        stalls = 0 if lower < value else stalls + 1
        theta, value, extent = onward, lower, np.maximum(extent, np.abs(onward))
        if value < floor:
            return Optimum(theta, value, Status.NO_FINITE_OPTIMUM, why_none=Cause.UNBOUNDED)
        if may_rest(cost, theta, extent) and at_rest(cost, theta[None], extent)[0]:
            return Optimum(theta, value, Status.CONVERGED)
        if stalls == 3:
            break
    if (theta != start).any() and _recedes(cost, start, theta):
        return Optimum(theta, value, Status.NO_FINITE_OPTIMUM, why_none=Cause.RECEDING)
    at_edge = (theta != start).any() and cost.undefined_at(theta + 1e-6 * (theta - start))
    return Optimum(theta, value, Status.MAX_STEPS, why_none=Cause.DOMAIN_EDGE if at_edge else None)


def _recedes(cost: Objective, start: Floats, end: Floats) -> bool:
    """Whether J never rises again, on the way that it came or along one of its coordinates."""
    ways = np.vstack([end - start, np.diag(end - start)])
    ways = ways[ways.any(axis=1)]
    values = cost.value(end + np.append(0, 4.0 ** np.arange(20))[:, None, None] * ways)
    # A smooth J that looks level is still falling, by less than a float can hold.
    falls = cost.smooth | (values[-1] < values[0])
    return bool(((values[1:] <= values[:-1]).all(axis=0) & falls).any())


@np.errstate(all="ignore")
def stationary_point(cost: Objective, theta: Floats, extent: Floats, reach: float) -> Floats | None:
    """The one that Newton's method finds from θ, if it is within reach."""
    run = Run(OPTIMISERS["newton"])
    if at_rest(cost, theta[None], extent)[0]:
        return theta
    for onward, _ in islice(run.method.steps(cost, theta, run), _MOST_STEPS):
        if not (np.linalg.norm(onward - theta) <= reach and np.isfinite(cost.value(onward))):
            return None
        if may_rest(cost, onward, extent) and at_rest(cost, onward[None], extent)[0]:
            return onward
    return None

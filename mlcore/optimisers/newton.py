"""Methods that use curvature: Newton as taught, damped, and BFGS."""

from itertools import count

import numpy as np
from scipy.linalg import lapack

from mlcore.base.arrays import Floats
from mlcore.objective import Objective
from mlcore.optimisers.registry import Run, Steps, optimiser
from mlcore.optimisers.step_sizes import backtracking

# Below this reciprocal condition number, the solved step is mostly rounding error.
_SINGULAR = 1e-14
_FAINTEST_BEND = 1e-100  # BFGS divides by it twice, which must not overflow


@optimiser(
    "step = solve(hessian, gradient)",
    "theta = theta - step",
    needs_curvature=True,
    extras=("factor",),
)
def newton(cost: Objective, theta: Floats, run: Run) -> Steps:
    for k in count():
        gradient, hessian = cost.gradient(theta), cost.hessian(theta)
        step = _solve(hessian, gradient)
        if step is None:
            return
        length = run.step_size(k, cost, theta, step, gradient)
        theta = theta - length * step
        terms = {"gradient": gradient, "hessian": hessian, "step": step}
        yield theta, dict(terms, length=length) if run.rescaled else terms


@optimiser(
    "step = solve(hessian, gradient)",
    "theta = theta - length * step",
    default_rule=backtracking,
    needs_curvature=True,
)
def damped_newton(cost: Objective, theta: Floats, run: Run) -> Steps:
    for k in count():
        gradient, hessian = cost.gradient(theta), cost.hessian(theta)
        step = _solve(hessian, gradient)
        if step is None:
            return
        # Where J curves downwards Newton's step can climb, so it is taken backwards.
        way = 1.0 if gradient @ step >= 0 else -1.0
        length = way * run.step_size(k, cost, theta, way * step, gradient)
        theta = theta - length * step
        yield theta, {"gradient": gradient, "hessian": hessian, "step": step, "length": length}


@optimiser("theta = theta - length * inverse @ gradient", default_rule=backtracking)
def bfgs(cost: Objective, theta: Floats, run: Run) -> Steps:
    """Newton with H⁻¹ replaced by an estimate, learnt from how the gradient changes."""
    inverse = identity = np.eye(len(theta))
    gradient = cost.gradient(theta)
    for k in count():
        step = inverse @ gradient
        length = run.step_size(k, cost, theta, step, gradient)
        move = -length * step
        theta = theta + move
        yield theta, {"gradient": gradient, "inverse": inverse, "length": length}
        previous, gradient = gradient, cost.gradient(theta)
        change = gradient - previous
        if (bend := move @ change) > _FAINTEST_BEND:
            mix = identity - np.outer(move, change) / bend
            inverse = mix @ inverse @ mix.T + np.outer(move, move) / bend
        else:  # no upward curvature was seen, so the estimate starts afresh
            inverse = identity


def _solve(hessian: Floats, gradient: Floats) -> Floats | None:
    """H⁻¹ g by a balanced LU solve, or None when H is singular."""
    if not np.isfinite(hessian).all():
        return None
    *_, step, reciprocal_condition, _, _, _ = lapack.dgesvx(hessian, gradient[:, None])
    if reciprocal_condition > _SINGULAR and np.isfinite(step).all():
        return np.asarray(step[:, 0])
    return None

"""Methods that use curvature: Newton as taught, damped, and BFGS."""

import numpy as np
from scipy.linalg import lapack

from mlcore.arrays import Floats
from mlcore.optimisers.registry import Objective, Settings, Steps, optimiser

# Below this reciprocal condition number, the solved step is mostly rounding error.
_SINGULAR = 1e-14
_FAINTEST_BEND = 1e-100  # BFGS divides by it twice, which must not overflow


@optimiser("step = solve(hessian, gradient)", "theta = theta - step", needs_curvature=True)
def newton(cost: Objective, theta: Floats, settings: Settings) -> Steps:
    while True:
        gradient, hessian = cost.gradient(theta), cost.hessian(theta)
        step = _solve(hessian, gradient)
        if step is None:
            return
        theta = theta - step
        yield theta, {"gradient": gradient, "hessian": hessian, "step": step}


@optimiser("step = solve(hessian, gradient)", "theta = theta - length * step", needs_curvature=True)
def damped_newton(cost: Objective, theta: Floats, settings: Settings) -> Steps:
    while True:
        gradient, hessian = cost.gradient(theta), cost.hessian(theta)
        step = _solve(hessian, gradient)
        if step is None:
            return
        # Where J curves downwards Newton's step can climb, so it is taken backwards.
        way = 1.0 if gradient @ step >= 0 else -1.0
        length = way * _backtrack(cost, theta, gradient, way * step)
        theta = theta - length * step
        yield theta, {"gradient": gradient, "hessian": hessian, "step": step, "length": length}


@optimiser("theta = theta - length * inverse @ gradient")
def bfgs(cost: Objective, theta: Floats, settings: Settings) -> Steps:
    """Newton with H⁻¹ replaced by an estimate, learnt from how the gradient changes."""
    inverse = identity = np.eye(len(theta))
    gradient = cost.gradient(theta)
    while True:
        step = inverse @ gradient
        length = _backtrack(cost, theta, gradient, step)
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


def _backtrack(cost: Objective, theta: Floats, gradient: Floats, step: Floats) -> float:
    """The first of 1, ½, ¼, … that lowers J enough (Armijo's rule)."""
    here, promised, length = cost.value(theta), 1e-4 * gradient @ step, 1.0
    ceiling = here + 1e-15 * abs(here)  # near the optimum, a real decrease is lost in rounding
    while length and not cost.value(theta - length * step) <= ceiling - length * promised:
        length /= 2
    return length

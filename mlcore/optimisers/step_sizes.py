"""Step-size rules. A method chooses a direction, and a rule says how far to go along it."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.base.outcomes import BLOW_UP
from mlcore.objective import Objective


class Step(NamedTuple):
    """The step about to be taken, from `theta` to `theta - size * direction`."""

    alpha: float  # what the size would be with no rule
    k: int  # from 0
    cost: Objective
    theta: Floats
    direction: Floats
    gradient: Floats | None  # ∇J at `theta`, if the method has it at hand


Rule: TypeAlias = Callable[[Step], float]


def backtracking(step: Step) -> float:
    """The first of α, α/2, α/4, … that lowers J enough (Armijo's rule)."""
    size, _, cost, theta, direction, gradient = step
    if not np.isfinite(direction).all():
        return 0.0
    promised = 1e-4 * (cost.gradient(theta) if gradient is None else gradient) @ direction
    here = cost.value(theta)
    ceiling = here + 1e-15 * abs(here)  # near the optimum, a real decrease is lost in rounding
    while size and not cost.value(theta - size * direction) <= ceiling - size * promised:
        size /= 2
    return float(size)


def exact(step: Step) -> float:
    """The size that lowers J most, as far as the first minimum along the line."""
    _, _, cost, theta, direction, gradient = step
    longest = float(np.abs(direction).max())
    if not 1e-290 < longest < math.inf:
        return 0.0
    unit = direction / longest
    fall = float((cost.gradient(theta) if gradient is None else gradient) @ unit)
    if not fall > 0:
        return 0.0
    if cost.quadratic and (bend := float(unit @ cost.hessian(theta) @ unit)) > 0:
        return fall / bend / longest
    size = _first_minimum(
        lambda t: float(cost.value(theta - t * unit)),
        lambda t: -float(cost.gradient(theta - t * unit) @ unit),
        stride=1e-3 * (float(np.abs(theta * unit).max()) or 1.0),
    )
    return min(size / longest, 1e300)


def _first_minimum(
    height: Callable[[float], float], slope: Callable[[float], float], stride: float
) -> float:
    """Lengthen the stride while J falls, then close in on where it stops falling."""
    from scipy.optimize import brentq  # a slow import, which most runs never need

    low, lowest, high = 0.0, height(0.0), math.inf
    floor = -10 * BLOW_UP * (abs(lowest) + 1)
    for tried in range(200):
        t = low + stride if high == math.inf else (low + high) / 2
        if not low < t < high:
            break
        value, rise = height(t), slope(t)
        lower = math.isfinite(value) and value <= lowest + 1e-14 * abs(lowest)
        if lower and rise == 0:
            return t
        if math.isfinite(value) and 0 < rise < math.inf:
            turn = brentq(
                lambda u: np.nan_to_num(slope(u), nan=1.0),
                low,
                t,
                xtol=1e-15 * t or 1e-300,
                disp=False,
            )
            if height(turn) <= lowest + 1e-14 * abs(lowest):
                return float(turn)
        if lower and rise < 0:
            low, lowest, stride = t, value, stride * (1.5 if tried < 40 else 100)
            if value < floor or t > 1e100:
                break
        else:  # past a bump, a pole or the edge of the domain
            high = t
    return low


RULES: dict[str, Rule] = {"exact": exact, "backtracking": backtracking}

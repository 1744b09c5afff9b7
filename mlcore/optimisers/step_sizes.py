"""Step-size rules. A method chooses a direction, and a rule says how far to go along it."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from mlcore.base.arrays import Floats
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
    promised = 1e-4 * (cost.gradient(theta) if gradient is None else gradient) @ direction
    here = cost.value(theta)
    ceiling = here + 1e-15 * abs(here)  # near the optimum, a real decrease is lost in rounding
    while size and not cost.value(theta - size * direction) <= ceiling - size * promised:
        size /= 2
    return float(size)

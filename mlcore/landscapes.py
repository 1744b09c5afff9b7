"""Surfaces with no data behind them, each built to show one thing about the methods."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from mlcore.base.arrays import Floats
from mlcore.base.outcomes import Optimum, Status
from mlcore.objective import Objective, Window


@dataclass(eq=False)
class Landscape(Objective):
    """J(a, b) with its derivatives."""

    formula: str  # LaTeX
    height: Callable[[Floats, Floats], Floats]
    slopes: Callable[[Floats, Floats], Sequence[ArrayLike]]
    bends: Callable[[Floats, Floats], Sequence[ArrayLike]]  # J_aa, J_ab, J_bb
    window: Window = field()
    start: tuple[float, float] = field()
    minima: tuple[tuple[float, float], ...] = field()
    quadratic: bool = False
    size = 2

    def value(self, theta: ArrayLike) -> Floats:
        return self.height(*_coordinates(theta))

    def gradient(self, theta: ArrayLike) -> Floats:
        return np.stack(self.slopes(*_coordinates(theta)), axis=-1)

    def hessian(self, theta: ArrayLike) -> Floats:
        a, b = _coordinates(theta)
        _, aa, ab, bb = np.broadcast_arrays(a, *self.bends(a, b))
        return np.stack([aa, ab, ab, bb], axis=-1).reshape(*a.shape, 2, 2).astype(float)

    @property
    def optimum(self) -> Optimum:
        lowest = np.array(self.minima[0], dtype=float)
        return Optimum(lowest, float(self.value(lowest)), Status.CONVERGED)


def _coordinates(theta: ArrayLike) -> tuple[Floats, Floats]:
    point = np.asarray(theta, dtype=float)
    return point[..., 0], point[..., 1]


def bowl(condition: float = 10.0) -> Landscape:
    return Landscape(
        r"\tfrac12 (\theta_0^2 + \kappa\, \theta_1^2)",
        height=lambda a, b: (a**2 + condition * b**2) / 2,
        slopes=lambda a, b: (a, condition * b),
        bends=lambda a, b: (1, 0, condition),
        window=((-3, 3), (-2, 2)),
        start=(-2.6, 1.2),
        minima=((0, 0),),
        quadratic=True,
    )


ROSENBROCK = Landscape(
    r"(1 - \theta_0)^2 + 100 (\theta_1 - \theta_0^2)^2",
    height=lambda a, b: (1 - a) ** 2 + 100 * (b - a**2) ** 2,
    slopes=lambda a, b: (2 * (a - 1) - 400 * a * (b - a**2), 200 * (b - a**2)),
    bends=lambda a, b: (2 - 400 * b + 1200 * a**2, -400 * a, 200),
    window=((-2, 2), (-1, 2.5)),
    start=(-1.2, 1),
    minima=((1, 1),),
)

SADDLE = Landscape(
    r"\tfrac12 \theta_0^2 + \tfrac14 (\theta_1^2 - 1)^2",
    height=lambda a, b: a**2 / 2 + (b**2 - 1) ** 2 / 4,
    slopes=lambda a, b: (a, b * (b**2 - 1)),
    bends=lambda a, b: (1, 0, 3 * b**2 - 1),
    window=((-2, 2), (-1.6, 1.6)),
    start=(-1.7, 0.2),
    minima=((0, 1), (0, -1)),
)

HIMMELBLAU = Landscape(
    r"(\theta_0^2 + \theta_1 - 11)^2 + (\theta_0 + \theta_1^2 - 7)^2",
    height=lambda a, b: (a**2 + b - 11) ** 2 + (a + b**2 - 7) ** 2,
    slopes=lambda a, b: (
        4 * a * (a**2 + b - 11) + 2 * (a + b**2 - 7),
        2 * (a**2 + b - 11) + 4 * b * (a + b**2 - 7),
    ),
    bends=lambda a, b: (12 * a**2 + 4 * b - 42, 4 * (a + b), 12 * b**2 + 4 * a - 26),
    window=((-5, 5), (-4.5, 4.5)),
    start=(0.6, -0.4),
    minima=((3, 2), (-2.805118, 3.131313), (-3.779310, -3.283186), (3.584428, -1.848127)),
)

# Each takes the condition number, which only the bowl uses.
LANDSCAPES: dict[str, Callable[[float], Landscape]] = {
    "bowl": bowl,
    "rosenbrock": lambda _: ROSENBROCK,
    "saddle": lambda _: SADDLE,
    "himmelblau": lambda _: HIMMELBLAU,
}

"""What a method descends: a function of θ with its derivatives, and what it knows of itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from mlcore.base.arrays import Floats, Indices
from mlcore.base.errors import DataError
from mlcore.base.outcomes import Optimum
from mlcore.losses import Loss
from mlcore.model import Model, symbol

Window = tuple[tuple[float, float], tuple[float, float]]  # the range of each of two coordinates


@dataclass(frozen=True, eq=False)
class Examples:
    """The rows of a linear model's cost."""

    model: Model
    loss: Loss
    X: Floats
    y: Floats
    penalty: Floats  # λ for each θⱼ
    weights: Floats | None = None

    @property
    def x(self) -> Floats:
        """The first feature, over which the model is drawn."""
        return self.X[:, self.model.features][:, 0]


class Objective(Protocol):
    """`size`, `value`, `gradient` and `hessian` are enough. The rest says "I do not know".

    θ has shape (..., size): one point, a path or a whole surface go through the same code.
    """

    size: int
    m: int = 0  # the examples that it sums, which a stochastic method draws from
    smooth: bool = True  # False if it may have a kink
    unused: tuple[int, ...] = ()  # the coordinates that it does not depend on
    quadratic: bool = False
    convex: bool = False  # then a run has converged only once it is at `optimum`
    examples: Examples | None = None
    summed: Examples | None = None  # `examples`, or a few weighted rows that stand for them
    # Where it is worth seeing, from which start, and its lowest points.
    window: Window | None = None
    start: tuple[float, ...] | None = None
    minima: tuple[tuple[float, ...], ...] = ()

    def value(self, theta: ArrayLike) -> Floats: ...

    def gradient(self, theta: ArrayLike) -> Floats: ...

    def hessian(self, theta: ArrayLike) -> Floats: ...

    def batch_gradient(self, theta: Floats, rows: Indices) -> Floats:
        """The gradient of those examples' share of it."""
        return self.gradient(theta)

    def undefined_at(self, theta: Floats) -> bool:
        """Whether θ is outside the domain of J or of its gradient. An overflow is not that."""
        return undefined(lambda: self.value(theta)) or undefined(lambda: self.gradient(theta))

    @property
    def straight(self) -> bool:
        """Whether it is made of straight pieces, and so has no curvature anywhere."""
        return not self.smooth

    @property
    def optimum(self) -> Optimum | None:
        return None

    @property
    def symbols(self) -> tuple[str, ...]:
        """What each coordinate is called."""
        return tuple(map(symbol, range(self.size)))

    @property
    def reads(self) -> int:
        """The work of one evaluation, in examples read."""
        return max(self.m, 1)

    def curvature(self, thetas: Floats, batch: int = 0) -> float:
        """The most that a step between these points should expect, on a batch if one is given."""
        return float(np.abs(np.linalg.eigvalsh(self.hessian(thetas))).max())

    def curvature_bound(self) -> float | None:
        """A curvature that it exceeds nowhere."""
        return self.curvature(np.zeros((1, self.size))) if self.quadratic else None

    def summing(self, stand_ins: Examples) -> Self:
        """The same objective, with its sums taken over these rows instead."""
        return self

    def standardised(self) -> "tuple[Objective, Floats] | None":
        """The same on standardised features, whose θ′ is this one's θ = Cθ′; and C."""
        return None


def undefined(compute: Callable[[], Floats]) -> bool:
    """Whether the result is not finite, though no number on the way was too large or too small."""
    try:
        with (
            np.errstate(all="ignore", over="raise", under="raise"),
            special.errstate(overflow="raise"),
        ):
            return not np.isfinite(compute()).all()
    except (FloatingPointError, special.SpecialFunctionError):
        return False


def checked_theta(theta: ArrayLike, size: int) -> Floats:
    point = np.asarray(theta, dtype=float)
    if point.shape[-1:] != (size,):
        raise DataError("theta_size", expected=size, found=point.shape[-1] if point.ndim else 1)
    return point


def as_objective(thing: Any) -> Objective:
    """Anything with the four members that are needed, given the defaults that it lacks."""
    if hasattr(thing, "curvature_bound"):
        return thing  # type: ignore[no-any-return]
    if not all(hasattr(thing, name) for name in ("size", "value", "gradient", "hessian")):
        raise DataError("not_a_cost")
    return _Completed(thing, thing.size)


@dataclass
class _Completed(Objective):
    bare: Any
    size: int

    def value(self, theta: ArrayLike) -> Floats:
        return np.asarray(self.bare.value(np.asarray(theta, dtype=float)))

    def gradient(self, theta: ArrayLike) -> Floats:
        return np.asarray(self.bare.gradient(np.asarray(theta, dtype=float)))

    def hessian(self, theta: ArrayLike) -> Floats:
        return np.asarray(self.bare.hessian(np.asarray(theta, dtype=float)))

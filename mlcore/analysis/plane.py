"""Where parameter space meets a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.model import symbol


@dataclass(frozen=True, eq=False)
class Plane:
    """The θ = origin + x·directions[0] + y·directions[1]. The directions are orthonormal."""

    origin: Floats
    directions: Floats
    names: tuple[str, str]

    @classmethod
    def through(cls, theta: Floats, i: int = 0, j: int = 1, names: Sequence[str] = ()) -> Self:
        """θᵢ and θⱼ move, and the others stay. With two parameters, it is the identity."""
        directions = np.eye(len(theta))[[i, j]]
        names = names or [symbol(k) for k in range(len(theta))]
        return cls(theta - theta @ directions.T @ directions, directions, (names[i], names[j]))

    def place(self, theta: Any) -> Any:
        """(x, y) of the point nearest each θ. θ may be anything that a matrix can multiply."""
        if len(self.origin) == 2 and self.directions[0, 0]:  # ∞ × 0 would spoil the other one
            return theta
        return theta @ self.directions.T - self.directions @ self.origin

    def theta(self, places: Floats) -> Floats:
        return np.asarray(self.origin + places @ self.directions)

"""The model: how features and θ give a score z = θᵀx, and a prediction h."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcore.base.arrays import Floats

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def symbol(j: int) -> str:
    return f"θ{j}".translate(_SUBSCRIPTS)


@dataclass(frozen=True)
class Model:
    """Linear in θ. With an intercept, x₀ = 1 comes before the features."""

    size: int
    intercept: bool = True
    link: Callable[[Floats], Floats] = lambda z: z  # from the score to the prediction

    @property
    def features(self) -> slice:
        """Which columns of a design are features, and so which θⱼ a penalty acts on."""
        return slice(int(self.intercept), self.size)

    @property
    def is_a_curve(self) -> bool:
        """Whether it can be drawn over its one feature."""
        return self.intercept and self.size == 2

    def design(self, *features: ArrayLike) -> Floats:
        """One row x for each place, given by the values of each feature."""
        return np.stack(np.broadcast_arrays(*[1.0] * self.intercept, *features), axis=-1)

    def scores(self, theta: Any, *features: ArrayLike) -> Any:
        """z at each place. θ may be anything that a matrix can multiply."""
        return theta @ self.design(*features).T

    def own_scores(self, thetas: Floats, rows: Floats) -> Floats:
        """z for rows of a design that each have their own θ."""
        return np.asarray((thetas * rows).sum(axis=-1))

    def penalty(self, l2: float) -> Floats:
        """λ for each θⱼ."""
        weights = np.zeros(self.size)
        weights[self.features] = l2
        return weights

    def score_formula(self, thetas: Sequence[str]) -> str:
        """z in LaTeX, given how each θⱼ is written."""
        count = self.size - self.intercept
        factors = [""] * self.intercept + [
            rf"\, x_{j + 1}" if count > 1 else r"\, x" for j in range(count)
        ]
        return " + ".join(f"{theta} {x}" for theta, x in zip(thetas, factors, strict=True))

    @property
    def squares_formula(self) -> str:
        """What the penalty sums, in LaTeX."""
        return " + ".join(rf"\theta_{{{j}}}^2" for j in range(self.size)[self.features])

    def standardising(self, X: Floats) -> Floats:
        """The C for which XC has features of unit spread, centred if there is an intercept."""
        centre = np.zeros(self.size)
        centre[self.features] = X[:, self.features].mean(axis=0) * self.intercept
        spread = np.sqrt(((X - centre) ** 2).mean(axis=0))
        spread = np.where(spread > 1e-14 * np.abs(centre), spread, 1.0)
        change = np.diag(1 / spread)
        change[0] -= centre / spread
        return change

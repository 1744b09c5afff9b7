"""The likelihood behind a cost, and the coin, which is its simplest case."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import betaln, logit

from mlcore.arrays import Floats
from mlcore.cost import Cost
from mlcore.losses import LOGISTIC
from mlcore.noise import Noise
from mlcore.optimisers import Objective

# Half the 95% quantile of χ² with two degrees of freedom.
REGION_DROP = -float(np.log(0.05))


@dataclass(frozen=True, eq=False)
class Likelihood:
    """p(y | x; θ) for an unpenalised, summed cost whose loss has a noise model."""

    cost: Cost
    noise: Noise
    scale: float = 1.0  # σ or b

    def log_factors(self, theta: Floats) -> Floats:
        return self.noise.log_density(theta @ self.cost.X.T, self.cost.y, self.scale)

    def log(self, theta: Floats) -> Floats:
        """ℓ(θ), from the densities."""
        return np.asarray(self.log_factors(theta).sum(axis=-1))

    def naive_product(self, theta: Floats) -> float:
        """L(θ) as its definition reads. With many examples it underflows to 0."""
        with np.errstate(under="ignore", over="ignore", invalid="ignore"):
            return float(np.prod(np.exp(self.log_factors(theta))))

    @property
    def unit(self) -> float:
        return self.noise.unit(self.scale)

    @cached_property
    def constant(self) -> float:
        return self.noise.constant(self.cost.y, self.scale)

    def log_from_cost(self, cost: Floats | float) -> Floats:
        """ℓ, from J."""
        return np.negative(cost) / self.unit - self.constant

    def region(self, sketch: Objective, corners: int = 60) -> Floats | None:
        """The edge of the 95% likelihood region of two parameters, where ℓ is 3.0 below its top.

        None if it is too thin for floats to trace.
        """
        best = self.cost.optimum.theta
        angles = np.linspace(0, 2 * np.pi, corners + 1)
        # The edge is nearly this ellipse, so each ray only needs a short search.
        hessian = self.cost.hessian(best) / self.unit
        sizes = np.sqrt(np.diag(hessian))  # so that the feature's unit does not matter
        curvatures, directions = np.linalg.eigh(hessian / np.outer(sizes, sizes))
        if not curvatures[0] > 1e-14:
            return None
        rays = (
            np.column_stack([np.cos(angles), np.sin(angles)]) / np.sqrt(curvatures) @ directions.T
        )
        rays = rays / sizes
        level = sketch.value(best) + REGION_DROP * self.unit
        near, far = np.zeros((len(rays), 1)), np.full((len(rays), 1), 64.0)
        with np.errstate(over="ignore"):
            for _ in range(18):
                middle = (near + far) / 2
                within = (sketch.value(best + middle * rays) < level)[:, None]
                near, far = np.where(within, middle, near), np.where(within, far, middle)
        return np.asarray(best + (near + far) / 2 * rays)


def likeliest_scale(cost: Cost, noise: Noise) -> float:
    """σ or b at the maximum; 1 for a perfect fit, whose best scale would be 0."""
    scale = noise.likeliest_scale(max(cost.optimum.value, 0.0), cost.m)
    return scale if scale > 1e-10 * float(np.abs(cost.y).max()) else 1.0


@dataclass(frozen=True)
class Coin:
    heads: int
    throws: int

    def cost(self, phi: Floats) -> Floats:
        """The cross-entropy of the throws when heads has probability φ. ℓ is its opposite."""
        z, tails = logit(phi), self.throws - self.heads
        return self.heads * LOGISTIC.value(z, np.ones(())) + tails * LOGISTIC.value(z, -np.ones(()))

    @property
    def log_area(self) -> float:
        """The logarithm of the area under L(φ). It is never 0: L is no density in φ."""
        return float(betaln(self.heads + 1, self.throws - self.heads + 1))

    def as_cost(self) -> Cost:
        """The same cost in θ = log(φ / (1 − φ)): a logistic model with an intercept alone."""
        outcomes = np.arange(self.throws) < self.heads
        return Cost(np.empty((self.throws, 0)), outcomes.astype(float), "logistic")

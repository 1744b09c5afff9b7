"""The likelihood behind a cost, and the coin, which is its simplest case."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import brentq
from scipy.special import betaln, xlog1py, xlogy

from mlcore.base.arrays import Floats
from mlcore.cost import Cost
from mlcore.noise import GAUSSIAN, Noise
from mlcore.objective import Objective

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

    def known_scale_errors(self) -> Floats | None:
        """The standard errors of a line when σ is given, as opposed to estimated."""
        if self.noise is not GAUSSIAN:
            return None
        x, m = self.cost.X[:, 1], self.cost.m
        return np.asarray(self.scale * np.sqrt(np.array([np.mean(x**2), 1]) / (m * x.var())))

    def region(self, sketch: Objective, scale_known: bool = True) -> Floats | None:
        """The edge of the 95% likelihood region of two parameters, where ℓ is 3.0 below its top.

        If σ is estimated, it is the wider region of the F test, which is exact for least squares.
        None if it is too thin for floats to trace.
        """
        best, rise = self.cost.optimum.theta, REGION_DROP * self.unit
        if not scale_known:
            rise = self.cost.optimum.value * np.expm1(2 * REGION_DROP / (self.cost.m - 2))
        angles = np.linspace(0, 2 * np.pi, 61)
        # The edge is nearly this ellipse, so each ray only needs a short search.
        hessian = self.cost.hessian(best) * REGION_DROP / rise
        sizes = np.sqrt(np.diag(hessian))  # so that the feature's unit does not matter
        curvatures, directions = np.linalg.eigh(hessian / np.outer(sizes, sizes))
        if not curvatures[0] > 1e-14:
            return None
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        rays = circle / np.sqrt(curvatures) @ directions.T / sizes
        level = sketch.value(best) + rise
        near, far = np.zeros((len(rays), 1)), np.full((len(rays), 1), 64.0)
        with np.errstate(over="ignore"):
            for _ in range(18):
                middle = (near + far) / 2
                within = (sketch.value(best + middle * rays) < level)[:, None]
                near, far = np.where(within, middle, near), np.where(within, far, middle)
        return np.asarray(best + (near + far) / 2 * rays)


def likeliest_scale(cost: Cost, noise: Noise) -> float:
    """σ or b at the maximum; 1 for a perfect fit, whose best scale would be 0."""
    return 1.0 if fits_perfectly(cost, noise) else noise.likeliest_scale(cost.optimum.value, cost.m)


def fits_perfectly(cost: Cost, noise: Noise) -> bool:
    scale = noise.likeliest_scale(max(cost.optimum.value, 0.0), cost.m)
    return bool(noise.scale_symbol) and scale <= 1e-10 * float(np.abs(cost.y).max())


def peak_along(cost: Cost, j: int, held: float, near: tuple[float, float]) -> float | None:
    """The best θⱼ of a line whose other parameter is `held`; None if J only ever falls."""

    def slope(value: float) -> float:
        theta = np.where(np.arange(2) == j, value, held)
        with np.errstate(all="ignore"):  # tamed, since an exponential overflows far out
            return float(np.arcsinh(np.nan_to_num(cost.gradient(theta)[j])))

    middle, half = (near[0] + near[1]) / 2, (near[1] - near[0]) / 2
    for reach in half * 8.0 ** np.arange(20):
        if slope(middle - reach) < 0 < slope(middle + reach):
            within = 1e-13 * half
            found = brentq(slope, middle - reach, middle + reach, xtol=within, maxiter=500)
            return float(found) if abs(found) > 10 * within else 0.0
    return None


@dataclass(frozen=True)
class Coin:
    heads: int
    throws: int

    def cost(self, phi: Floats) -> Floats:
        """The cross-entropy of the throws when heads has probability φ. ℓ is its opposite."""
        return np.asarray(-xlogy(self.heads, phi) - xlog1py(self.throws - self.heads, -phi))

    @property
    def log_area(self) -> float:
        """The logarithm of the area under L(φ). It is never 0: L is no density in φ."""
        return float(betaln(self.heads + 1, self.throws - self.heads + 1))

    def as_cost(self) -> Cost:
        """The same cost in θ = log(φ / (1 − φ)): a logistic model with an intercept alone."""
        outcomes = np.arange(self.throws) < self.heads
        return Cost(np.empty((self.throws, 0)), outcomes.astype(float), "logistic")

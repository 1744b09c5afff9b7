"""Noise models: the law p(y | z) whose negative logarithm is a loss."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, log_expit

from mlcore.base.arrays import Floats


@dataclass(frozen=True)
class Noise:
    """One law, and its exact tie to the unpenalised sum J: −ℓ = J / unit + constant.

    `scale` is σ or b. A law without one has no `scale_symbol` and ignores it.
    """

    name: str
    log_density: Callable[[Floats, Floats, float], Floats]  # of z, y, scale
    relation: str = "J"  # that right-hand side, in LaTeX
    unit: Callable[[float], float] = lambda scale: 1.0
    constant: Callable[[Floats, float], float] = lambda y, scale: 0.0
    scale_symbol: str | None = None
    likeliest_scale: Callable[[float, int], float] = lambda cost, m: 1.0


def _sum_of_log_factorials(y: Floats) -> float:
    values, counts = np.unique(y, return_counts=True)  # counts repeat, and gammaln is slow
    return float(gammaln(values + 1) @ counts)


GAUSSIAN = Noise(
    "gaussian",
    log_density=lambda z, y, sigma: (
        -0.5 * ((y - z) / sigma) ** 2 - np.log(2 * np.pi * sigma**2) / 2
    ),
    relation=r"J / \sigma^2 + \tfrac{m}{2} \log 2\pi\sigma^2",
    unit=lambda sigma: sigma**2,
    constant=lambda y, sigma: len(y) / 2 * float(np.log(2 * np.pi * sigma**2)),
    scale_symbol="σ",
    likeliest_scale=lambda cost, m: float(np.sqrt(2 * cost / m)),
)

LAPLACE = Noise(
    "laplace",
    log_density=lambda z, y, b: -np.abs(y - z) / b - np.log(2 * b),
    relation=r"J / b + m \log 2b",
    unit=lambda b: b,
    constant=lambda y, b: len(y) * float(np.log(2 * b)),
    scale_symbol="b",
    likeliest_scale=lambda cost, m: cost / m,
)

BERNOULLI = Noise("bernoulli", log_density=lambda z, y, _: log_expit(y * z))

POISSON = Noise(
    "poisson",
    log_density=lambda z, y, _: y * z - np.exp(z) - gammaln(y + 1),
    relation=r"J + \Sigma_i \log y^{(i)}!",
    constant=lambda y, _: _sum_of_log_factorials(y),
)

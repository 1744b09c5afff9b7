"""The losses: what one example costs, given its score z = θᵀx and its label y."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
from scipy.special import expit

from mlcore.base import checks
from mlcore.base.arrays import Floats
from mlcore.base.errors import DataError
from mlcore.noise import BERNOULLI, GAUSSIAN, LAPLACE, POISSON, Noise

Pointwise = Callable[[Floats, Floats], Floats]


class Labels(StrEnum):
    REAL = "real"  # the loss depends on the residual y − z
    BINARY = "binary"  # coded ±1 inside the engine; the loss depends on the margin yz
    COUNTS = "counts"


@dataclass(frozen=True)
class Loss:
    """One loss. `slope` and `curvature` are its first and second derivatives in z."""

    name: str
    formula: str  # LaTeX
    labels: Labels
    value: Pointwise
    slope: Pointwise
    curvature: Pointwise | None = None
    max_curvature: float | None = None
    predict: Callable[[Floats], Floats] = lambda z: z  # h, from the score
    noise: Noise | None = None
    quadratic: bool = False  # exactly ½(y − z)², so that least-squares shortcuts apply
    linear_in_label: bool = False  # examples with the same x can be pooled
    on_probability: bool = False  # presented against φ = σ(z), with labels 0 and 1
    with_delta: Callable[[float], "Loss"] | None = None

    @property
    def takes_fractions(self) -> bool:
        """Whether the target may be a proportion or a rate, though ℓ is then undefined."""
        return self.on_probability or self.labels is Labels.COUNTS


LOSSES: dict[str, Loss] = {}


def register_loss(loss: Loss) -> Loss:
    LOSSES[loss.name] = loss
    return loss


def checked_loss(name: str, l2: float, delta: float) -> Loss:
    checks.at_least_zero("l2", l2)
    return find_loss(name, checks.positive("delta", delta))


def find_loss(name: str, delta: float = 1.0) -> Loss:
    if name not in list(LOSSES):
        raise DataError("unknown_loss", name=name, known=list(LOSSES))
    loss = LOSSES[name]
    return loss.with_delta(delta) if loss.with_delta else loss


def softplus(t: Floats) -> Floats:
    """log(1 + eᵗ), with no overflow and no digit lost."""
    return np.asarray(np.maximum(t, 0) + np.log1p(np.exp(-np.abs(t))))


@np.errstate(over="ignore")  # 1 / ∞ is the right answer, 0
def _logistic_slope(z: Floats, y: Floats) -> Floats:
    # −y σ(−yz), three times faster than with expit.
    return np.asarray(-y / (1 + np.exp(y * z)))


def _logistic_curvature(z: Floats, y: Floats) -> Floats:
    # σ(z)σ(−z); φ(1 − φ) would round to 0 from z = 37 on.
    odds = np.exp(-np.abs(z))
    return np.asarray(odds / (1 + odds) ** 2)


def _cross_entropy(z: Floats, y: Floats) -> Floats:
    # A proportion p is coded y = 2p − 1, and weighs the losses of the two classes.
    return np.asarray((np.abs(z) - y * z) / 2 + np.log1p(np.exp(-np.abs(z))))


def _cross_entropy_slope(z: Floats, y: Floats) -> Floats:
    return (1 - y) / 2 * expit(z) - (1 + y) / 2 * expit(-z)


def _huber(delta: float) -> Loss:
    def value(z: Floats, y: Floats) -> Floats:
        size = np.abs(y - z)
        capped = np.minimum(size, delta)
        return capped * (size - capped / 2)

    return Loss(
        "huber",
        r"\begin{cases} \tfrac12 (y - z)^2 & |y - z| \le \delta \\"
        r" \delta (|y - z| - \tfrac{\delta}{2}) & |y - z| > \delta \end{cases}",
        Labels.REAL,
        value=value,
        slope=lambda z, y: np.clip(z - y, -delta, delta),
        curvature=lambda z, y: (np.abs(y - z) <= delta).astype(float),
        max_curvature=1.0,
        with_delta=_huber,
    )


register_loss(
    Loss(
        "squared",
        r"\tfrac12 (y - z)^2",
        Labels.REAL,
        value=lambda z, y: 0.5 * (y - z) ** 2,
        slope=lambda z, y: z - y,
        curvature=lambda z, y: np.ones_like(z),
        max_curvature=1.0,
        noise=GAUSSIAN,
        quadratic=True,
    )
)

register_loss(
    Loss(
        "absolute",
        r"|y - z|",
        Labels.REAL,
        value=lambda z, y: np.abs(y - z),
        slope=lambda z, y: np.sign(z - y),
        noise=LAPLACE,
    )
)

register_loss(_huber(1.0))

LOGISTIC = register_loss(
    Loss(
        "logistic",
        r"\log(1 + e^{-yz})",
        Labels.BINARY,
        value=lambda z, y: softplus(-y * z),
        slope=_logistic_slope,
        curvature=_logistic_curvature,
        max_curvature=0.25,
        predict=expit,
        noise=BERNOULLI,
    )
)

register_loss(
    Loss(
        "hinge",
        r"\max(0,\ 1 - yz)",
        Labels.BINARY,
        value=lambda z, y: np.maximum(0, 1 - y * z),
        slope=lambda z, y: -y * (y * z < 1),  # 0 at the kink: one valid subgradient
    )
)

# With φ = σ(z) this is the logistic loss, extended to labels between the two classes.
register_loss(
    replace(
        LOGISTIC,
        name="cross_entropy",
        formula=r"-[y \log\phi + (1 - y) \log(1 - \phi)]",
        value=_cross_entropy,
        slope=_cross_entropy_slope,
        on_probability=True,
    )
)

register_loss(
    Loss(
        "poisson",
        r"e^{z} - yz",
        Labels.COUNTS,
        value=lambda z, y: np.exp(z) - y * z,
        slope=lambda z, y: np.exp(z) - y,
        curvature=lambda z, y: np.exp(z),
        predict=np.exp,
        noise=POISSON,
        linear_in_label=True,
    )
)

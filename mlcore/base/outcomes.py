"""How a run or a fit can end."""

from dataclasses import dataclass
from enum import StrEnum

from mlcore.base.arrays import Floats

BLOW_UP = 1e30  # times the starting cost: past this, up or down, a run is given up


class Status(StrEnum):
    CONVERGED = "converged"
    MAX_STEPS = "max_steps"
    DIVERGED = "diverged"
    SINGULAR_HESSIAN = "singular_hessian"
    NO_FINITE_OPTIMUM = "no_finite_optimum"
    TOLERANCE_MET = "tolerance_met"
    LEFT_DOMAIN = "left_domain"
    UNBOUNDED = "unbounded"
    FLAT_TANGENT = "flat_tangent"  # only when solving f(x) = 0

    @property
    def lost(self) -> bool:
        """Whether the run broke off with no point to show for it."""
        return self in (Status.DIVERGED, Status.LEFT_DOMAIN, Status.UNBOUNDED)


class Cause(StrEnum):
    """Why a run ended as it did."""

    MINIMUM = "minimum"
    ARRIVED = "arrived"
    SADDLE = "saddle"
    MAXIMUM = "maximum"
    ALPHA_ABOVE_LIMIT = "alpha_above_limit"
    ALPHA_TOO_LARGE = "alpha_too_large"
    ALPHA_TOO_SMALL = "alpha_too_small"
    BADLY_SCALED = "badly_scaled"
    NARROW_VALLEY = "narrow_valley"
    NOISE = "noise"
    HOVERING = "hovering"
    DECAYED = "decayed"
    KINK = "kink"
    UNFINISHED = "unfinished"
    OVERSHOOT = "overshoot"
    SEPARABLE = "separable"
    ONE_CLASS = "one_class"
    ZERO_COUNTS = "zero_counts"
    NO_CURVATURE = "no_curvature"
    FLAT = "flat"
    COLLINEAR = "collinear"
    FLAT_POINT = "flat_point"
    NEAR_MINIMUM = "near_minimum"
    NEAR_SADDLE = "near_saddle"
    NEAR_MAXIMUM = "near_maximum"
    NEAR_FLAT_POINT = "near_flat_point"
    STOPPED_SHORT = "stopped_short"
    PLATEAU = "plateau"
    OUT_OF_DOMAIN = "out_of_domain"
    DOMAIN_EDGE = "domain_edge"
    UNBOUNDED = "unbounded"
    RECEDING = "receding"
    STEPS_TOO_LONG = "steps_too_long"
    STEPS_TOO_SHORT = "steps_too_short"
    GRADIENT_NOISE = "gradient_noise"
    CORNER = "corner"
    # When solving f(x) = 0.
    ROOT = "root"
    SMALL_VALUE = "small_value"
    FLAT_TANGENT = "flat_tangent"
    FLED = "fled"
    CYCLE = "cycle"
    NO_ROOT_YET = "no_root_yet"
    UNKNOWN = "unknown"  # no trial settled it


@dataclass(frozen=True, eq=False)
class Optimum:
    """The lowest point of a cost.

    With `NO_FINITE_OPTIMUM`, `value` is the infimum and `theta` a finite point on the way to it.
    `redundant` lists the coordinates whose columns repeat earlier ones; θ is 0 there.
    """

    theta: Floats
    value: float
    status: Status
    redundant: tuple[int, ...] = ()
    why_none: Cause | None = None

    @property
    def exists(self) -> bool:
        return self.status is not Status.NO_FINITE_OPTIMUM

    def negligible(self, first_gap: float) -> float:
        """The J − J* under which a run has arrived, for any reader."""
        lowest = abs(self.value)
        return max(1e-7 * min(first_gap, max(lowest, 1.0)), 1e-11 * lowest)

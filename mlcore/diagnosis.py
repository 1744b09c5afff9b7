"""Reading a finished run: whether it was running away, and why it ended as it did."""

import numpy as np

from mlcore.arrays import Floats
from mlcore.cost import Cost
from mlcore.losses import Labels
from mlcore.optimisers import Objective, Optimiser, Settings
from mlcore.outcomes import Cause, Status
from mlcore.tuning import default_alpha, largest_curvature, stability_limit


def outgrew_start(
    cost: Objective, method: Optimiser, settings: Settings, costs: Floats, stuck: bool
) -> bool:
    """Whether a run that stopped short of overflow was diverging all the same."""
    if len(costs) < 2:
        return False
    if stuck:  # Newton flew so far that the curvature vanished
        return bool(costs[-1] > costs[0] + 1e-9 * abs(costs[0]))
    if costs[-1] <= costs[len(costs) // 2 - 1]:
        return False
    if costs[-1] - costs[0] > 1e6 * abs(costs[0]) > 0:
        return True
    return not settings.decay and _above_limit(cost, method, settings)


def diagnose(
    cost: Objective,
    method: Optimiser,
    settings: Settings,
    thetas: Floats,
    costs: Floats,
    status: Status,
) -> Cause:
    if method.obstacle(cost):
        return Cause.NO_CURVATURE
    if status is Status.CONVERGED:
        return Cause.MINIMUM if isinstance(cost, Cost) else _stationary_kind(cost, thetas[-1])
    if status is Status.NO_FINITE_OPTIMUM:
        counts = isinstance(cost, Cost) and cost.loss.labels is Labels.COUNTS
        return Cause.ZERO_COUNTS if counts else Cause.SEPARABLE
    if status is Status.SINGULAR_HESSIAN:
        if cost.optimum.redundant:
            return Cause.COLLINEAR
        return Cause.BADLY_SCALED if scaling_penalty(cost) > 1e10 else Cause.FLAT
    if status is Status.DIVERGED:
        if not method.has_alpha:
            return Cause.OVERSHOOT
        above = _above_limit(cost, method, settings)
        return Cause.ALPHA_ABOVE_LIMIT if above else Cause.ALPHA_TOO_LARGE
    return _why_unfinished(cost, method, settings, thetas, costs)


def scaling_penalty(cost: Objective) -> float:
    """How many times standardising the features would divide the condition number of XᵀX."""
    if not isinstance(cost, Cost):
        return 1.0
    X = np.delete(cost.X[:: 1 + cost.m // 5_000], cost.optimum.redundant, axis=1)
    features = X[:, int(cost.intercept) :]
    if not features.size:
        return 1.0
    centred = features - features.mean(axis=0) if cost.intercept else features
    spread = np.sqrt((centred**2).mean(axis=0))
    return float(np.linalg.cond(X) / np.linalg.cond(centred / np.where(spread, spread, 1))) ** 2


def _why_unfinished(
    cost: Objective, method: Optimiser, settings: Settings, thetas: Floats, costs: Floats
) -> Cause:
    smooth = not isinstance(cost, Cost) or cost.loss.curvature is not None
    if not method.has_alpha:
        if costs[-1] > costs[0]:
            return Cause.OVERSHOOT
        return Cause.UNFINISHED if smooth else Cause.KINK
    if not settings.decay and _above_limit(cost, method, settings):
        return Cause.ALPHA_ABOVE_LIMIT
    usual = default_alpha(cost, method, thetas[0], settings)
    bouncing = bool((np.diff(costs[len(costs) * 3 // 4 :]) > 0).any())
    if bouncing and smooth and method.stability:
        last_alpha = settings.alpha / (1 + settings.decay * len(costs))
        if last_alpha * largest_curvature(cost, cost.optimum.theta) > method.stability(settings):
            return Cause.ALPHA_TOO_LARGE
    if bouncing and settings.alpha > 3 * usual and costs[-1] > costs[0] / 2:
        return Cause.ALPHA_TOO_LARGE
    if scaling_penalty(cost) > max(len(costs), 100):
        return Cause.BADLY_SCALED
    if settings.alpha < usual / 5 and not (bouncing and method.stochastic and _settled(costs)):
        return Cause.ALPHA_TOO_SMALL
    if bouncing and method.stochastic:
        return Cause.NOISE
    if not smooth:
        return Cause.KINK if bouncing else Cause.UNFINISHED
    narrow = np.linalg.cond(cost.hessian(cost.optimum.theta)) > max(len(costs), 100) / 2
    return Cause.NARROW_VALLEY if narrow and not bouncing else Cause.UNFINISHED


def _settled(costs: Floats) -> bool:
    """Whether the last quarter of a run brought next to none of its progress."""
    return bool(costs[len(costs) * 3 // 4] - costs[-1] < 1e-3 * (costs[0] - costs[-1]))


def _above_limit(cost: Objective, method: Optimiser, settings: Settings) -> bool:
    limit = stability_limit(cost, method, settings)
    return limit is not None and limit.sharp and bool(settings.alpha >= limit.alpha)


def _stationary_kind(cost: Objective, theta: Floats) -> Cause:
    curvatures = np.linalg.eigvalsh(cost.hessian(theta))
    if curvatures[0] >= 0:
        return Cause.MINIMUM
    return Cause.MAXIMUM if curvatures[-1] < 0 else Cause.SADDLE

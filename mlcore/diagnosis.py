"""Reading a finished run: whether it was running away, and why it ended as it did."""

from itertools import islice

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
    return _above_limit(cost, method, settings, len(costs))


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
        return _why_no_optimum(cost)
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


def _why_no_optimum(cost: Objective) -> Cause:
    assert isinstance(cost, Cost)
    if cost.loss.labels is Labels.COUNTS:
        return Cause.ZERO_COUNTS
    return Cause.SEPARABLE if np.ptp(cost.y) else Cause.ONE_CLASS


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
    if len(costs) < 2:
        return Cause.UNFINISHED
    if not method.has_alpha:
        if costs[-1] > costs[0]:
            return Cause.OVERSHOOT
        return Cause.UNFINISHED if smooth else Cause.KINK
    if _above_limit(cost, method, settings, len(costs)):
        return Cause.ALPHA_ABOVE_LIMIT
    usual, last_alpha = (
        default_alpha(cost, method, thetas[0], settings),
        _alpha_at(settings, len(costs)),
    )
    bouncing = bool((np.diff(costs[len(costs) * 3 // 4 - 1 :]) > 0).any())
    steepest = largest_curvature(cost, cost.optimum.theta) if bouncing and smooth else 0.0
    if method.stability and last_alpha * steepest > method.stability(settings):
        return Cause.ALPHA_TOO_LARGE
    if bouncing and settings.alpha > 3 * usual and costs[-1] > costs[0] / 2:
        return Cause.ALPHA_TOO_LARGE
    if scaling_penalty(cost) > max(len(costs), 100):
        return Cause.BADLY_SCALED
    late_gap = costs[len(costs) * 3 // 4 :].mean() - cost.optimum.value
    if isinstance(cost, Cost) and method.examples_per_step:
        batch = min(method.examples_per_step(settings), cost.m)
        if bouncing and late_gap < 4 * _noise_floor(cost, last_alpha, batch):
            return Cause.NOISE
    elif bouncing and _hovers(cost, thetas, costs):
        return Cause.HOVERING if smooth else Cause.KINK
    if settings.alpha < usual / 4:
        return Cause.ALPHA_TOO_SMALL
    if last_alpha < usual / 25:
        return Cause.DECAYED
    narrow = smooth and np.linalg.cond(cost.hessian(cost.optimum.theta)) > max(len(costs), 100) / 2
    return Cause.NARROW_VALLEY if narrow and not bouncing else Cause.UNFINISHED


def _noise_floor(cost: Cost, alpha: float, batch: int) -> float:
    """The J − J* at which stochastic steps settle: α/4 times the examples' squared gradients."""
    X, y = (part[:: 1 + cost.m // 5_000] for part in (cost.X, cost.y))
    pulls = cost.loss.slope(X @ cost.optimum.theta, y) ** 2 * np.einsum("ij,ij->i", X, X)
    return alpha / 4 * float(pulls.mean()) * (1 / batch if cost.mean else cost.m)


def _hovers(cost: Objective, thetas: Floats, costs: Floats) -> bool:
    """Whether the run has stopped gaining and circles the optimum, rather than creeping to it."""
    quarter, lowest = max(len(costs) // 4, 1), cost.optimum.value
    earlier, late = costs[-2 * quarter : -quarter] - lowest, costs[-quarter:] - lowest
    if late.mean() < earlier.mean() / 5:
        return False
    # Either its average position beats its steps, or J jumps about by a good share of the gap.
    centred = cost.value(thetas[-quarter:].mean(axis=0)) - lowest < late.mean() / 2
    return bool(centred or np.maximum(np.diff(late), 0).sum() > late.mean())


def _alpha_at(settings: Settings, step: int) -> float:
    return float(next(islice(settings.alphas(), step, None)))


def _above_limit(cost: Objective, method: Optimiser, settings: Settings, step: int = 0) -> bool:
    limit = stability_limit(cost, method, settings)
    return limit is not None and limit.sharp and _alpha_at(settings, step) >= limit.alpha


def _stationary_kind(cost: Objective, theta: Floats) -> Cause:
    curvatures = np.linalg.eigvalsh(cost.hessian(theta))
    if curvatures[0] >= 0:
        return Cause.MINIMUM
    return Cause.MAXIMUM if curvatures[-1] < 0 else Cause.SADDLE

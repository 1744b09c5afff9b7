"""Learning rates worked out from the cost: a good default, and the stability limit."""

from dataclasses import dataclass

import numpy as np

from mlcore.arrays import Floats
from mlcore.cost import Cost
from mlcore.optimisers import Objective, Optimiser, Scales, Settings


@dataclass(frozen=True)
class Limit:
    """Every α below `alpha` is stable. If `sharp`, every α above it diverges."""

    alpha: float
    sharp: bool


def is_quadratic(cost: Objective) -> bool:
    return cost.loss.quadratic if isinstance(cost, Cost) else cost.quadratic


def stability_limit(cost: Objective, method: Optimiser, settings: Settings) -> Limit | None:
    if method.stability is None:
        return None
    factor = method.stability(settings)
    if is_quadratic(cost):
        curvature = largest_curvature(cost, np.zeros(cost.size))
        return Limit(factor / curvature, sharp=True) if curvature else None
    # A bound on the curvature guarantees plain descent; with momentum it guarantees nothing.
    if isinstance(cost, Cost) and cost.loss.max_curvature and "beta" not in method.settings:
        curvature = _design_curvature(cost, cost.loss.max_curvature)
        return Limit(factor / curvature, sharp=False) if curvature else None
    return None


def default_alpha(cost: Objective, method: Optimiser, start: Floats, settings: Settings) -> float:
    """The method's own rule applied to this cost, to two digits. 0 for a method with no α."""
    if method.default_alpha is None:
        return 0.0
    optimum = cost.optimum
    ends = np.array([start, optimum.theta] if optimum.exists else [start])
    if not isinstance(cost, Cost):
        curvature = max(largest_curvature(cost, end) for end in ends)
    elif method.examples_per_step:
        examples = 1 if cost.mean else min(method.examples_per_step(settings), cost.m)
        lengths = np.einsum("ij,ij->i", cost.X, cost.X)
        steepest = float(np.max(_loss_curvatures(cost, ends) * lengths))
        curvature = examples * (steepest + cost.l2 / cost.m)
    elif cost.loss.curvature and not cost.loss.max_curvature:
        curvature = max(largest_curvature(cost, end) for end in ends)
    else:
        curvature = _design_curvature(cost, float(np.max(_loss_curvatures(cost, ends))))
    distance = float(np.linalg.norm(ends[0] - ends[-1]))
    return float(f"{method.default_alpha(Scales(curvature or 1.0, distance or 1.0)):.2g}")


def largest_curvature(cost: Objective, theta: Floats) -> float:
    return float(np.abs(np.linalg.eigvalsh(cost.hessian(theta))).max())


def _design_curvature(cost: Cost, loss_curvature: float) -> float:
    """λ_max of ∇²J if the loss had this curvature at every example."""
    hessian = loss_curvature * cost.X.T @ cost.X + np.diag(cost.penalty)
    return float(np.linalg.eigvalsh(hessian)[-1]) / (cost.m if cost.mean else 1)


def _loss_curvatures(cost: Cost, thetas: Floats) -> Floats | float:
    loss = cost.loss
    if loss.max_curvature:
        return loss.max_curvature
    if loss.curvature:
        return loss.curvature(thetas @ cost.X.T, cost.y)
    # A kinked loss has no curvature: this stand-in crosses the start's loss in a few steps.
    z = cost.X @ thetas[0]
    total = float(loss.value(z, cost.y).sum())
    return 5 * float((loss.slope(z, cost.y) ** 2).sum()) / total if total else 1.0

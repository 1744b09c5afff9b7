"""Learning rates worked out from the cost: a good default, and the stability limit."""

from dataclasses import dataclass

import numpy as np

from mlcore.objective import Objective
from mlcore.optimisers import Run, Scales
from mlcore.optimisers.nearby import downhill

_POLE = 1e12  # a curvature that grows this much on the way down is that of a pole


@dataclass(frozen=True)
class Limit:
    """Every α below `alpha` is stable. If `sharp`, every α above it diverges."""

    alpha: float
    sharp: bool


def stability_limit(cost: Objective, run: Run) -> Limit | None:
    # A bound on the curvature guarantees plain descent; with momentum it guarantees nothing.
    if (
        run.rule
        or run.draws_examples
        or run.method.stability is None
        or (not cost.quadratic and "beta" in run.method.settings)
    ):
        return None
    bound = cost.curvature_bound()
    return Limit(run.method.stability(run) / bound, sharp=cost.quadratic) if bound else None


@np.errstate(all="ignore")
def default_alpha(cost: Objective, run: Run) -> float | None:
    """The method's own rule applied to this cost, to two digits. None if it has no α."""
    if run.method.default_alpha is None:
        return None
    best = cost.optimum or downhill(cost, np.array(run.start, dtype=float))
    ends = np.array([run.start, best.theta] if best and best.exists else [run.start], dtype=float)
    if not cost.optimum:  # it may be flat at both ends, and curved on the way
        ends = np.linspace(ends[0], ends[-1], 5)
    batch = run.examples_per_step(cost) * run.draws_examples
    curvature = cost.curvature(ends, batch)
    if not cost.optimum and curvature > _POLE * (at_start := cost.curvature(ends[:1], batch)) > 0:
        curvature = at_start
    distance = float(np.linalg.norm(ends[0] - ends[-1]))
    return float(f"{run.method.default_alpha(Scales(curvature or 1.0, distance or 1.0)):.2g}")

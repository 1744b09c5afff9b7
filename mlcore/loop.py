"""The loop of every run: take a step, record it, and stop once the outcome is known."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.base.outcomes import Optimum, Status
from mlcore.objective import Objective
from mlcore.optimisers import Optimiser, Run
from mlcore.optimisers.nearby import downhill
from mlcore.optimisers.recording import Recorder
from mlcore.optimisers.tuning import stability_limit


@np.errstate(all="ignore")  # a run that overflows is an outcome, not an error
def follow(cost: Objective, theta: Floats, run: Run) -> Recorder:
    """θ may hold several rows, with a column of as many α: they then advance side by side."""
    record = Recorder(cost, theta, run)
    for step in islice(run.updates(cost, theta), 0 if record.ended else run.steps):
        record.add(*step)
        if record.ended:
            break
    return record.finished()


@dataclass(frozen=True, eq=False, repr=False)
class Path:
    """Where a run went. Row 0 of `thetas` and `costs` is the start.

    `terms[name][k]` is a term of the update from row k to row k + 1. A short batch's `rows` are
    padded with −1. Matrices are kept for models of up to 20 parameters.
    """

    cost: Objective
    run: Run
    thetas: Floats
    costs: Floats
    terms: dict[str, Any]
    status: Status

    def __repr__(self) -> str:
        return (
            f"<{self.method.name}: {self.status} after {self.steps} steps, J = {self.costs[-1]:g}>"
        )

    @property
    def method(self) -> Optimiser:
        return self.run.method

    @property
    def steps(self) -> int:
        return len(self.costs) - 1

    @property
    def alpha(self) -> float:
        return self.run.alpha or 0.0

    @cached_property
    def optimum(self) -> Optimum:
        """The cost's own if it knows it. Otherwise, what lies downhill from the lowest step."""
        return self.cost.optimum or downhill(self.cost, self.thetas[self.costs.argmin()])

    @cached_property
    def gradients(self) -> Floats:
        """∇J at each row of `thetas`, whatever the method itself used."""
        return self.cost.gradient(self.thetas)

    @property
    def gaps(self) -> Floats:
        """J − J* at each step."""
        return np.maximum(self.costs - self.optimum.value, 0.0)

    def examples_after(self, updates: Floats) -> Floats:
        """How many examples the method has read after so many updates."""
        m, batch = max(self.cost.m, 1), self.run.examples_per_step(self.cost)
        epochs, extra = np.divmod(updates, -(-m // batch))
        return np.asarray(epochs * m + extra * batch)

    def above_limit(self, step: int) -> bool:
        """Whether that step's α is past a limit above which the method is proved unstable."""
        limit = stability_limit(self.cost, self.run)
        alpha = self.terms["alpha"][step] if limit and self.steps else self.alpha
        return limit is not None and limit.sharp and bool(alpha > limit.alpha)


def walk(cost: Objective, run: Run) -> Path:
    """`run` must have its start, and its α if the method has one."""
    start = np.array(run.start, dtype=float)
    if run.obstacle(cost):
        return Path(cost, run, start[None], cost.value(start[None]), {}, Status.SINGULAR_HESSIAN)
    record = follow(cost, start, run)
    path = Path(cost, run, record.thetas[:, 0], record.costs[:, 0], record.terms, Status.MAX_STEPS)
    stuck, exists = path.steps < run.steps, not cost.optimum or cost.optimum.exists
    if record.converged[0]:
        return replace(path, status=Status.CONVERGED if run.tol is None else Status.TOLERANCE_MET)
    if record.diverged[0] and not cost.optimum:
        return replace(path, status=_how_lost(path, record.next_theta))
    if record.diverged[0] or _running_away(path, stuck):
        return replace(path, status=Status.DIVERGED)
    if stuck and (exists or path.gaps[-1] > path.optimum.negligible(path.gaps[0])):
        return replace(path, status=Status.SINGULAR_HESSIAN)
    return path if exists else replace(path, status=Status.NO_FINITE_OPTIMUM)


def sweep(cost: Objective, run: Run, alphas: Floats) -> Recorder:
    """The same run for every α at once, advanced as one array."""
    column: Any = alphas[:, None]
    return follow(cost, np.tile(np.array(run.start), column.shape), replace(run, alpha=column))


@np.errstate(all="ignore")
def _how_lost(path: Path, beyond: Floats | None) -> Status:
    if beyond is None:
        return Status.UNBOUNDED if path.costs[-1] < 0 else Status.DIVERGED
    suspects = [beyond if np.isfinite(beyond).all() else path.thetas[-1]]
    if "gradient_ahead" in path.terms and path.steps:
        suspects.append(path.thetas[-1] + path.run.beta * (path.thetas[-1] - path.thetas[-2]))
    if any(map(path.cost.undefined_at, suspects)):
        return Status.LEFT_DOMAIN
    return Status.UNBOUNDED if path.cost.value(beyond) == -np.inf else Status.DIVERGED


def _running_away(path: Path, stuck: bool) -> bool:
    """Whether a run that stopped short of overflow was diverging all the same."""
    first, last = float(path.costs[0]), float(path.costs[-1])
    if stuck:  # Newton flew so far that the curvature vanished
        return last > first + 1e-9 * abs(first)
    if not path.steps or last <= path.costs[len(path.costs) // 2 - 1]:
        return False
    if path.above_limit(-1) or not last - first > 1e6 * abs(first):
        return path.above_limit(-1)
    # Growth that went on at this pace would overflow well within these steps.
    return bool(follow(path.cost, path.thetas[0], replace(path.run, steps=6 * path.steps)).diverged)

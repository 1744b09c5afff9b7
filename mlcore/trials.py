"""What would have happened: a finished run, made again with one thing changed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlcore.arrays import Floats
from mlcore.cost import Cost
from mlcore.optimisers import OPTIMISERS, Objective, Optimiser
from mlcore.outcomes import Status
from mlcore.run import Trace, negligible_gap, sweep, walk
from mlcore.surface import condensed
from mlcore.tuning import default_alpha

# Work is counted in examples read. One step's Python costs about as much as this many.
_STEP_OVERHEAD = 1_000
WORK_BUDGET = 60_000_000  # about half a second
_READS_PER_FIT = 100
_OTHER_ALPHAS = (1 / 256, 1 / 16, 1 / 4, 1 / 2, 2, 4, 16)  # times the run's


@dataclass(frozen=True)
class Ending:
    """Where a run ends. A run that was never tried compares as neither closer nor farther."""

    last: float = np.nan  # J − J* at the last step
    late: float = np.nan  # and its mean over the last steps, which noise sways less
    diverged: bool = False

    @classmethod
    def of(cls, cost: Objective, costs: Floats, converged: bool, diverged: bool) -> "Ending":
        if diverged:
            return cls(np.inf, np.inf, diverged=True)
        gaps = np.maximum(costs - cost.optimum.value, 0.0)
        if not converged:
            return cls(float(gaps[-1]), float(gaps[-1 - len(gaps) // 5 :].mean()))
        # A run can converge to a saddle, which is not the lowest point.
        left = float(gaps[-1]) if gaps[-1] > negligible_gap(cost, np.inf) else 0.0
        return cls(left, left)

    def closer(self, other: "Ending", times: float = 1.0) -> bool:
        return self.late * times < other.late

    def beats(self, other: "Ending", times: float) -> bool:
        """Closer, and at the very last step too, which is the figure that a reader sees."""
        return self.closer(other, times) and self.last < other.last


def ending_of(trace: Trace) -> Ending:
    converged, diverged = trace.status is Status.CONVERGED, trace.status is Status.DIVERGED
    return Ending.of(trace.cost, trace.costs, converged, diverged)


def start_of(trace: Trace) -> Ending:
    """Where it would end with no step."""
    return Ending.of(trace.cost, trace.costs[:1], False, False)


def work_of(cost: Objective, steps: int, runs: int = 1) -> int:
    rows = cost.rows_summed * (1 + cost.size // 8) if isinstance(cost, Cost) else 1
    return steps * (_STEP_OVERHEAD + runs * rows)


def work_of_fit(cost: Objective) -> int:
    return _READS_PER_FIT * cost.m * (1 + cost.size // 8) if isinstance(cost, Cost) else 0


class Budget:
    def __init__(self, work: int = WORK_BUDGET) -> None:
        self.left = work

    def affords(self, work: int) -> bool:
        """Whether there is room for this work, which is then counted as done."""
        if work > self.left:
            return False
        self.left -= work
        return True


class Trials:
    """Each trial runs when first asked for, and only if the budget still affords it."""

    def __init__(self, trace: Trace, budget: Budget) -> None:
        self.trace, self.budget = trace, budget
        # The squared loss condenses exactly, so its trials cost the same for any m.
        exact = isinstance(trace.cost, Cost) and trace.cost.loss.quadratic
        self.cost = condensed(trace.cost) if exact else trace.cost
        self.ending = ending_of(trace)
        self.start = start_of(trace)
        # A run that broke off says nothing of how many steps were wanted.
        self.steps = trace.steps if trace.status is Status.MAX_STEPS else max(trace.steps, 100)

    @cached_property
    def usual_alpha(self) -> float:
        trace = self.trace
        return default_alpha(trace.cost, trace.method, trace.thetas[0], trace.settings)

    @cached_property
    def other_alphas(self) -> dict[float, Ending]:
        """The same number of steps with round values of α on either side, the usual one first."""
        alpha, usual = self.trace.alpha, self.usual_alpha
        near = (usual, usual / 4, *(alpha * factor for factor in _OTHER_ALPHAS))
        alphas = list(dict.fromkeys(float(f"{each:.2g}") for each in near))
        return dict(zip(alphas, self._side_by_side(alphas, self.steps), strict=False))

    def running_on(self, steps: int, share_of_alpha: float = 1.0) -> Ending:
        alpha = self.trace.alpha * share_of_alpha
        return self._alone(self.cost, self.trace.method, steps, alpha=alpha)

    def without_decay(self) -> Ending:
        return self._alone(self.cost, self.trace.method, self.steps, decay=0.0)

    def damped(self) -> Ending:
        return self._alone(self.cost, OPTIMISERS["damped_newton"], min(self.steps, 100))

    def standardised(self) -> Ending:
        """From the same model, on standardised features, with the α that is usual there."""
        cost, method = self.cost, self.trace.method
        assert isinstance(cost, Cost)
        if not self.budget.affords(work_of_fit(cost)):
            return Ending()
        X, y, _ = cost.summed
        change = standardising(cost.X, cost.intercept)
        scaled = Cost(
            (cost.X @ change)[:, int(cost.intercept) :],
            (cost.y + 1) / 2 if cost.loss.on_probability else cost.y,
            cost.loss.name,
            cost.intercept,
            cost.l2,
            cost.mean,
            cost.delta,
        )
        scaled = scaled.summing(X @ change, y, cost.summed[2])
        start = np.linalg.solve(change, self.trace.thetas[0])
        alpha = default_alpha(scaled, method, start, self.trace.settings)
        return self._alone(scaled, method, self.steps, start, alpha=alpha)

    def _alone(
        self,
        cost: Objective,
        method: Optimiser,
        steps: int,
        start: Floats | None = None,
        **changes: float,
    ) -> Ending:
        # With no α, a step also forms a Hessian or searches along a line.
        if not self.budget.affords(work_of(cost, steps) * (1 if method.has_alpha else 10)):
            return Ending()
        settings = replace(self.trace.settings, **changes)  # type: ignore[arg-type]
        theta = self.trace.thetas[0] if start is None else start
        return ending_of(walk(cost, method, theta, settings, steps))

    def _side_by_side(self, alphas: list[float], steps: int) -> list[Ending]:
        trace = self.trace
        if not self.budget.affords(work_of(self.cost, steps, len(alphas))):
            return []
        start, values = trace.thetas[0], np.array(alphas)
        runs = sweep(self.cost, trace.method, start, trace.settings, values, steps)
        each = zip(runs.costs.T, runs.converged, runs.diverged, strict=True)
        return [Ending.of(trace.cost, *run) for run in each]


def standardising(X: Floats, intercept: bool) -> Floats:
    """The matrix C for which XC has features of unit spread, centred if there is an intercept."""
    centre = X.mean(axis=0) * intercept
    centre[: int(intercept)] = 0.0
    spread = np.sqrt(((X - centre) ** 2).mean(axis=0))
    spread = np.where(spread > 1e-14 * np.abs(centre), spread, 1.0)
    change = np.diag(1 / spread)
    change[0] -= centre / spread
    return change

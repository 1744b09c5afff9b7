"""What would have happened: a finished run, made again with one thing changed."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from mlcore.analysis.surface import condensed
from mlcore.base.arrays import Floats
from mlcore.base.outcomes import Optimum, Status
from mlcore.loop import Path, sweep, walk
from mlcore.objective import Objective
from mlcore.optimisers import OPTIMISERS, RULES
from mlcore.optimisers.tuning import default_alpha

# Work is counted in examples read. One step's Python costs about as much as this many.
_STEP_OVERHEAD = 1_000
_READS_PER_FIT = 100
WORK_BUDGET = 60_000_000  # about half a second
_OTHER_ALPHAS = (1 / 256, 1 / 16, 1 / 4, 1 / 2, 2, 4, 16)  # times the run's


@dataclass(frozen=True)
class Ending:
    """Where a run ends. A run that was never tried compares as neither closer nor farther."""

    last: float = np.nan  # J − J* at the last step
    late: float = np.nan  # and its mean over the last steps, which noise sways less

    @classmethod
    def of(cls, path: Path, best: Optimum | None = None) -> Self:
        ended = path.status is Status.CONVERGED, path.status.lost
        return cls.after(path.costs, best or path.optimum, *ended)

    @classmethod
    def at_start(cls, path: Path) -> Self:
        return cls.after(path.costs[:1], path.optimum, False, False)

    @classmethod
    def after(cls, costs: Floats, best: Optimum, converged: bool, diverged: bool) -> Self:
        if diverged:
            return cls(np.inf, np.inf)
        gaps = np.maximum(costs - best.value, 0.0)
        if not converged:
            return cls(float(gaps[-1]), float(gaps[-1 - len(gaps) // 5 :].mean()))
        # A run can converge to a saddle, which is not the lowest point.
        left = float(gaps[-1]) if gaps[-1] > best.negligible(np.inf) else 0.0
        return cls(left, left)

    @property
    def diverged(self) -> bool:
        return self.last == np.inf

    def closer(self, other: Self, times: float = 1.0) -> bool:
        return self.late * times < other.late

    def beats(self, other: Self, times: float = 1.0) -> bool:
        """Closer, and at the very last step too, which is the figure that a reader sees."""
        return self.closer(other, times) and self.last < other.last


@dataclass
class Budget:
    left: int = WORK_BUDGET

    @classmethod
    def for_one(cls, path: Path) -> Self:
        return cls(max(WORK_BUDGET, 25 * path.steps * path.cost.reads))

    def affords(self, cost: Objective, steps: int, runs: int = 1, refit: bool = False) -> bool:
        """Whether there is room for this work, which is then counted as done."""
        fit = refit * _READS_PER_FIT * cost.m * (1 + cost.size // 8)
        work = fit + steps * (_STEP_OVERHEAD + runs * cost.reads)
        if work > self.left:
            return False
        self.left -= work
        return True


class Trials:
    """Each trial runs when it is asked for, and only if the budget still affords it."""

    def __init__(self, path: Path, budget: Budget) -> None:
        self.path, self.budget = path, budget
        self.start, self.ending = Ending.at_start(path), Ending.of(path)
        self.cost = condensed(path.cost) if path.cost.quadratic else path.cost
        # A run that broke off may have been given too few steps for another to show its worth.
        steps = path.steps if path.status is Status.MAX_STEPS else max(path.steps, 100)
        self.run = replace(path.run, steps=steps, tol=None)

    @cached_property
    def usual_alpha(self) -> float:
        return default_alpha(self.cost, self.run) or 0.0

    @property
    def typical_alpha(self) -> float:
        """The run's own, or the median of those that its rule chose."""
        ruled = self.run.rule and self.path.steps
        return float(np.median(self.path.terms["alpha"]) if ruled else 0) or self.path.alpha

    @cached_property
    def other_alphas(self) -> dict[float, Ending]:
        """The same number of steps with round values of α on either side, the usual one first.

        They take the place of the run's rule, if it has one.
        """
        near = (
            self.usual_alpha,
            self.usual_alpha / 4,
            *np.multiply(self.typical_alpha, _OTHER_ALPHAS),
        )
        alphas = list(dict.fromkeys(float(f"{each:.2g}") for each in near))
        if not self.budget.affords(self.cost, self.run.steps, len(alphas)):
            return {}
        runs = sweep(self.cost, replace(self.run, rule=None), np.array(alphas))
        each = zip(alphas, runs.costs.T, runs.converged, runs.diverged, strict=True)
        return {a: Ending.after(costs, self.path.optimum, *ended) for a, costs, *ended in each}

    def changing(self, **changes: Any) -> Ending:
        run = replace(self.run, **changes)
        # With no α, a step also forms a Hessian or searches along a line.
        dear = not run.method.has_alpha or run.rule in RULES.values()
        if not self.budget.affords(self.cost, run.steps * (10 if dear else 1)):
            return Ending()
        return Ending.of(walk(self.cost, run), self.path.optimum)

    def damped(self) -> Ending:
        steps = min(self.run.steps, 100)
        return self.changing(method=OPTIMISERS["damped_newton"], rule=None, steps=steps)

    def standardised(self) -> Ending:
        """From the same model, on standardised features, with the α that is usual there."""
        affordable = self.budget.affords(self.cost, self.run.steps, refit=True)
        if not (found := affordable and self.cost.standardised()):
            return Ending()
        scaled, change = found
        run = replace(self.run, start=tuple(np.linalg.solve(change, self.path.thetas[0])))
        return Ending.of(walk(scaled, replace(run, alpha=default_alpha(scaled, run))))

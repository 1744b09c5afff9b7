"""`minimize`: a method, run on a cost from a start."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from mlcore.analysis.diagnosis import diagnose
from mlcore.analysis.trials import Budget
from mlcore.base import checks
from mlcore.base.errors import DataError
from mlcore.base.outcomes import Cause, Status
from mlcore.loop import Path, walk
from mlcore.objective import Objective, as_objective
from mlcore.optimisers import RULES, Optimiser, Rule, Run, backtracking, find_optimiser
from mlcore.optimisers.recording import STOPS
from mlcore.optimisers.sampling import ORDERS
from mlcore.optimisers.tuning import default_alpha

_GIVEN = Optimiser("given", lambda *_: iter(()), ())


class Trace(Path):
    """A path that can say why it ended as it did."""

    @cached_property
    def cause(self) -> Cause:
        """Found by trial runs, which may take some times as long as this one did."""
        return diagnose(self, Budget.for_one(self)).cause

    @property
    def proved_lowest(self) -> bool:
        """Whether a minimum that it reaches is known to be the lowest point of all."""
        return self.cost.convex or self.cost.quadratic or bool(self.cost.minima)


def minimize(
    cost: Objective,
    method: str = "gd",
    start: ArrayLike | None = None,
    alpha: float | str | Rule | None = None,
    steps: int = 100,
    seed: int = 0,
    decay: float = 0.0,
    batch: int = 10,
    beta: float = 0.9,
    *,
    tol: float | None = None,
    stop: str = "gradient",
    order: str = "shuffle",
    factor: float = 1.0,
    batched: bool = False,
    gradient_noise: float = 0.0,
) -> Trace:
    """Run `method` from `start` (default 0) for at most `steps` updates.

    Step k uses α / (1 + decay·k), with an α computed from the cost unless one is given.
    `alpha` can also be "exact", "backtracking", a formula in k, or any step-size rule.
    """
    cost, chosen = as_objective(cost), find_optimiser(method)
    alpha = rule_named(alpha) if isinstance(alpha, str) else alpha
    number = None if alpha is None or callable(alpha) else checks.positive("alpha", alpha)
    run = Run(
        chosen,
        alpha=number if chosen.has_alpha else None,
        rule=alpha if callable(alpha) else None,
        start=checked_start(cost, np.zeros(cost.size) if start is None else start),
        steps=checks.whole("steps", steps),
        decay=checks.at_least_zero("decay", decay),
        batch=checks.whole("batch", batch, least=1),
        beta=checks.fraction("beta", beta),
        seed=checks.whole("seed", seed),
        tol=None if tol is None else checks.at_least_zero("tol", tol),
        stop=checks.one_of("stop", stop, STOPS),
        order=checks.one_of("order", order, ORDERS),
        factor=checks.positive("factor", factor),
        batched=bool(batched),
        gradient_noise=checks.at_least_zero("gradient_noise", gradient_noise),
    )
    if run.obstacle(cost) == "no_examples":
        raise DataError("needs_examples", name=method)
    return trace_of(cost, run)


def trace_of(cost: Objective, run: Run) -> Trace:
    """`minimize` for a run that is already a record. It starts from 0 unless it says otherwise."""
    run = replace(run, start=run.start or (0.0,) * cost.size)
    path = walk(cost, replace(run, alpha=_first_alpha(cost, run)))
    return Trace(cost, path.run, path.thetas, path.costs, path.terms, path.status)


def trace_through(cost: Objective, iterates: ArrayLike) -> Trace:
    """Someone's own θ, one per row, as a trace. It ends where they stop being finite."""
    try:
        thetas = np.array(iterates, dtype=float)
    except (TypeError, ValueError):
        raise DataError("not_its_traces") from None
    thetas = thetas[:, None] if thetas.ndim == 1 and cost.size == 1 else thetas
    if thetas.ndim != 2 or not len(thetas):
        raise DataError("not_its_traces")
    run = Run(_GIVEN, start=checked_start(cost, thetas[0]), steps=len(thetas) - 1)
    with np.errstate(all="ignore"):
        costs = cost.value(thetas)
    finite = np.logical_and.accumulate(np.isfinite(costs) & np.isfinite(thetas).all(axis=1))
    status = Status.MAX_STEPS if finite.all() else Status.DIVERGED
    return Trace(cost, run, thetas[finite], costs[finite], {}, status)


def rule_named(text: str, link: bool = False) -> Rule:
    """ "exact", "backtracking" or a formula in k. `rule_text` gives the text back."""
    if text in RULES:
        return RULES[text]
    from mlcore.formulas.schedule import schedule  # which loads Lark

    return schedule(text, link)


def rule_text(rule: Rule) -> str:
    return str(getattr(rule, "text", None) or getattr(rule, "__name__", "rule"))


def _first_alpha(cost: Objective, run: Run) -> float | None:
    scheduled = getattr(run.rule, "first", None)
    first = scheduled(run.steps) if scheduled else 1.0 if run.rule is backtracking else None
    if not run.method.has_alpha:
        return run.alpha
    return (first if scheduled else run.alpha or first) or default_alpha(cost, run)


def checked_start(cost: Objective, start: ArrayLike) -> tuple[float, ...]:
    try:
        theta = np.array(start, dtype=float, ndmin=1)
    except (TypeError, ValueError):
        raise DataError("start_not_finite") from None
    if theta.ndim == 1 and len(theta) != cost.size:
        raise DataError("theta_size", expected=cost.size, found=len(theta))
    with np.errstate(all="ignore"):
        if theta.ndim > 1 or not (np.isfinite(theta).all() and np.isfinite(cost.value(theta))):
            raise DataError("start_not_finite")
    return tuple(theta.tolist())

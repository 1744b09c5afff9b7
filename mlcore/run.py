"""The run loop: it pulls steps from an optimiser, records them, and decides when to stop."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcore import checks
from mlcore.arrays import Flags, Floats, Indices
from mlcore.cost import Cost
from mlcore.errors import DataError
from mlcore.optimisers import Objective, Optimiser, Settings, find_optimiser
from mlcore.outcomes import Cause, Status
from mlcore.tuning import default_alpha, stability_limit

_BLOW_UP = 1e30  # times the starting cost
_LONGEST_BURST = 32
_LARGEST_RECORDED_MATRIX = 20


@dataclass(frozen=True, eq=False)
class Trace:
    """One run. Row 0 of `thetas` and `costs` is the start.

    `terms[name][k]` is a term of the update from row k to row k + 1. A short batch's `rows` are
    padded with −1. Matrices are kept for models of up to 20 parameters.
    """

    cost: Objective
    method: Optimiser
    settings: Settings
    thetas: Floats
    costs: Floats
    terms: dict[str, Any]
    status: Status

    @property
    def steps(self) -> int:
        return len(self.costs) - 1

    @property
    def alpha(self) -> float:
        return float(self.settings.alpha)

    @cached_property
    def cause(self) -> Cause:
        """Found by trial runs, which may take some times as long as this one did."""
        from mlcore.diagnosis import diagnose  # trials are made of runs
        from mlcore.trials import WORK_BUDGET, Budget, work_of

        return diagnose(self, Budget(max(WORK_BUDGET, 25 * work_of(self.cost, self.steps)))).cause

    def examples_after(self, updates: Floats) -> Floats:
        """How many examples the method has read after so many updates."""
        m = self.cost.m if isinstance(self.cost, Cost) else 1
        each = self.method.examples_per_step
        batch = min(each(self.settings), m) if each else m
        epochs, extra = np.divmod(updates, math.ceil(m / batch))
        return np.asarray(epochs * m + extra * batch)


@dataclass(frozen=True, eq=False)
class Sweep:
    """One run per α, side by side. Run r stops at row `ends[r]` and stays there."""

    thetas: Floats  # (steps + 1, runs, n)
    costs: Floats  # (steps + 1, runs)
    ends: Indices
    converged: Flags
    diverged: Flags


def minimize(
    cost: Objective,
    method: str = "gd",
    start: ArrayLike | None = None,
    alpha: float | None = None,
    steps: int = 100,
    seed: int = 0,
    decay: float = 0.0,
    batch: int = 10,
    beta: float = 0.9,
) -> Trace:
    """Run `method` from `start` (default 0) for at most `steps` updates.

    Step k uses α / (1 + decay·k). With no `alpha`, one is computed from the cost.
    """
    if not isinstance(cost, Objective):
        raise DataError("not_a_cost")
    chosen, steps = find_optimiser(method), checks.whole("steps", steps)
    settings = _checked_settings(alpha, decay, batch, beta, seed)
    theta = np.zeros(cost.size) if start is None else _checked_start(cost, start)
    if chosen.obstacle(cost) == "no_examples":
        raise DataError("needs_examples", name=method)
    if chosen.obstacle(cost):
        costs = np.array([cost.value(theta)])
        return Trace(cost, chosen, settings, theta[None], costs, {}, Status.SINGULAR_HESSIAN)

    if not (chosen.has_alpha and settings.alpha):
        with np.errstate(all="ignore"):
            settings = replace(settings, alpha=default_alpha(cost, chosen, theta, settings))
    return walk(cost, chosen, theta, settings, steps)


@np.errstate(all="ignore")
def walk(
    cost: Objective, method: Optimiser, start: Floats, settings: Settings, steps: int
) -> Trace:
    """`minimize`, once its arguments are checked and complete."""
    run, terms = _advance(cost, method, start, settings, steps)
    end = int(run.ends[0])
    thetas, costs = run.thetas[: end + 1, 0], run.costs[: end + 1, 0]
    trace = Trace(cost, method, settings, thetas, costs, _stacked(terms[:end]), Status.MAX_STEPS)
    gaps, stuck = costs - cost.optimum.value, end < steps
    if run.converged[0]:
        status = Status.CONVERGED
    elif run.diverged[0] or _running_away(trace, stuck):
        status = Status.DIVERGED
    elif stuck and (cost.optimum.exists or gaps[-1] > negligible_gap(cost, gaps[0])):
        status = Status.SINGULAR_HESSIAN
    else:
        status = Status.MAX_STEPS if cost.optimum.exists else Status.NO_FINITE_OPTIMUM
    return replace(trace, status=status)


def negligible_gap(cost: Objective, first_gap: float) -> float:
    """The J − J* under which a run has arrived, for any reader."""
    lowest = abs(cost.optimum.value)
    return max(1e-7 * min(first_gap, max(lowest, 1.0)), 1e-11 * lowest)


def above_limit(trace: Trace, step: int = 0) -> bool:
    """Whether α, at that step, is past a limit above which the method is proved unstable."""
    limit = stability_limit(trace.cost, trace.method, trace.settings)
    alpha = next(islice(trace.settings.alphas(), step, None))
    return limit is not None and limit.sharp and bool(alpha > limit.alpha)


def _running_away(trace: Trace, stuck: bool) -> bool:
    """Whether a run that stopped short of overflow was diverging all the same."""
    costs = trace.costs
    if stuck:  # Newton flew so far that the curvature vanished
        return bool(costs[-1] > costs[0] + 1e-9 * abs(costs[0]))
    if not trace.steps or costs[-1] <= costs[len(costs) // 2 - 1]:
        return False
    if above_limit(trace, trace.steps):
        return True
    if not costs[-1] - costs[0] > 1e6 * abs(costs[0]):
        return False
    # Growth that went on at this pace would overflow well within these steps.
    more, _ = _advance(trace.cost, trace.method, trace.thetas[0], trace.settings, 6 * trace.steps)
    return bool(more.diverged[0])


def sweep(
    cost: Objective,
    method: Optimiser,
    start: Floats,
    settings: Settings,
    alphas: Floats,
    steps: int,
) -> Sweep:
    """The same run for every α at once, advanced as one array."""
    starts = np.tile(start, (len(alphas), 1))
    with np.errstate(all="ignore"):
        return _advance(cost, method, starts, replace(settings, alpha=alphas[:, None]), steps)[0]


def _advance(
    cost: Objective, method: Optimiser, start: Floats, settings: Settings, steps: int
) -> tuple[Sweep, list[dict[str, Any]]]:
    thetas = [start.reshape(1, -1, cost.size)]
    costs = [cost.value(thetas[0])]
    ceiling = _BLOW_UP * (np.abs(costs[0]) + 1)
    has_arrived = _arrival_test(cost)
    runs = np.arange(thetas[0].shape[1])
    ends = np.zeros(len(runs), dtype=np.intp)
    converged, diverged = np.zeros((2, len(runs)), dtype=bool)
    terms: list[dict[str, Any]] = []

    updates = islice(method.steps(cost, start, settings), steps)
    # Steps are judged in bursts, since one call on many θ costs little more than on one.
    # Without α a step is dear and few are needed, so those bursts stay short.
    shortest = 8 if method.has_alpha else 1
    while not (converged | diverged).all() and (
        burst := list(islice(updates, min(shortest + len(terms) // 3, _LONGEST_BURST)))
    ):
        points = np.array([theta for theta, _ in burst]).reshape(len(burst), -1, cost.size)
        values = cost.value(points)
        lost = ~(np.isfinite(values) & np.isfinite(points).all(axis=-1))
        blown = lost | (values > ceiling)
        stops = blown | has_arrived(points, values)
        last = np.where(stops.any(axis=0), stops.argmax(axis=0), len(burst) - 1)
        running = ~(converged | diverged)
        ends[running] = (len(terms) + 1 + last - lost[last, runs])[running]
        diverged |= running & blown[last, runs]
        converged |= running & stops[last, runs] & ~diverged
        thetas.append(points)
        costs.append(values)
        if cost.size > _LARGEST_RECORDED_MATRIX:
            terms.extend({k: v for k, v in named.items() if np.ndim(v) < 2} for _, named in burst)
        else:
            terms.extend(named for _, named in burst)

    held = np.minimum(np.arange(ends.max() + 1)[:, None], ends)
    paths, heights = np.concatenate(thetas)[held, runs], np.concatenate(costs)[held, runs]
    return Sweep(paths, heights, ends, converged, diverged), terms


def _stacked(steps: list[dict[str, Any]]) -> dict[str, Any]:
    columns = {name: [step[name] for step in steps] for name in (steps[0] if steps else ())}
    if batches := columns.get("rows"):
        width = len(batches[0])
        columns["rows"] = [
            rows if len(rows) == width else np.append(rows, [-1] * (width - len(rows)))
            for rows in batches
        ]
    return {name: np.array(column) for name, column in columns.items()}


def _arrival_test(cost: Objective) -> Callable[[Floats, Floats], Flags]:
    """Whether each θ has converged.

    A small gradient proves nothing on badly scaled or separable data, so a `Cost` is judged
    against its exact optimum, in a measure that does not depend on the features' units.
    """
    if not isinstance(cost, Cost):
        return lambda thetas, _: np.abs(cost.gradient(thetas)).max(axis=-1) < 1e-7
    best = cost.optimum
    if not best.exists:
        return lambda _, values: np.zeros(values.shape, dtype=bool)
    if not cost.loss.curvature:
        slack = 1e-9 * best.value + 1e-14 * float(cost.value(np.zeros(cost.size)))
        return lambda _, values: values <= best.value + slack

    hessian, size = cost.hessian(best.theta), np.abs(best.theta)
    magnitude = float(size @ np.abs(hessian) @ size)
    # A perfect fit has J* = 0; then only the rounding of θ itself sets the tolerance.
    tolerance = (1e-14 * abs(best.value) + 1e-26 * magnitude) or 1e-16
    rounding = 1e-14 * math.sqrt(magnitude * abs(best.value))

    def has_arrived(thetas: Floats, values: Floats) -> Flags:
        error = thetas - best.theta
        near: Flags = ((error @ hessian) * error).sum(axis=-1) <= 2 * tolerance
        return near & (values <= best.value + 1e3 * tolerance + rounding)

    return has_arrived


def _checked_start(cost: Objective, start: ArrayLike) -> Floats:
    try:
        theta = np.array(start, dtype=float, ndmin=1)
    except (TypeError, ValueError):
        raise DataError("start_not_finite") from None
    if theta.ndim == 1 and len(theta) != cost.size:
        raise DataError("theta_size", expected=cost.size, found=len(theta))
    with np.errstate(all="ignore"):
        if theta.ndim > 1 or not (np.isfinite(theta).all() and np.isfinite(cost.value(theta))):
            raise DataError("start_not_finite")
    return theta


def _checked_settings(alpha: Any, decay: Any, batch: Any, beta: Any, seed: Any) -> Settings:
    return Settings(
        0.0 if alpha is None else checks.positive("alpha", alpha),
        checks.at_least_zero("decay", decay),
        checks.whole("batch", batch, least=1),
        checks.fraction("beta", beta),
        checks.whole("seed", seed),
    )

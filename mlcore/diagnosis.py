"""Why a run ended as it did. A cause is named only if it is proved, or a trial confirms it."""

from dataclasses import dataclass

import numpy as np

from mlcore.arrays import Floats
from mlcore.cost import Cost
from mlcore.losses import Labels
from mlcore.optimisers import Objective
from mlcore.outcomes import Cause, Status
from mlcore.run import Trace, above_limit, negligible_gap
from mlcore.trials import Budget, Ending, Trials, standardising
from mlcore.tuning import largest_curvature

_BADLY_SCALED = 100  # times the condition number that standardised features give
_NARROW = 50  # the ratio of a valley's curvatures
_LONG_RUN = 5_000


@dataclass(frozen=True)
class Diagnosis:
    cause: Cause
    better_alphas: tuple[float, ...] = ()  # those that were tried and ended closer, best first


@np.errstate(all="ignore")
def diagnose(trace: Trace, budget: Budget) -> Diagnosis:
    cause = evident_cause(trace)
    if cause and cause is not Cause.ALPHA_ABOVE_LIMIT:
        return Diagnosis(cause)
    trials = Trials(trace, budget)
    if not trace.method.has_alpha:
        return Diagnosis(_without_alpha(trials))
    cause, others = cause or _with_alpha(trials), trials.other_alphas
    better = [
        alpha
        for alpha, ending in others.items()
        if ending.beats(trials.ending, 1.5) and _stable_at_optimum(trace, alpha)
    ]
    return Diagnosis(cause, tuple(sorted(better, key=lambda alpha: others[alpha].late)))


def evident_cause(trace: Trace) -> Cause | None:
    """The cause, where mathematics gives it with no trial."""
    cost, gaps = trace.cost, trace.costs - trace.cost.optimum.value
    if trace.method.obstacle(cost):
        return Cause.NO_CURVATURE
    if trace.status is Status.CONVERGED:
        return Cause.MINIMUM if isinstance(cost, Cost) else _stationary_kind(cost, trace.thetas[-1])
    if trace.status is Status.NO_FINITE_OPTIMUM:
        return _why_no_optimum(cost)
    if trace.status is Status.SINGULAR_HESSIAN:
        return Cause.COLLINEAR if cost.optimum.redundant else None
    if trace.status is Status.DIVERGED:
        return Cause.ALPHA_ABOVE_LIMIT if above_limit(trace) else None
    if not trace.steps:
        return Cause.UNKNOWN
    arrived = gaps[-1 - len(gaps) // 20 :].max() <= negligible_gap(cost, gaps[0])
    return Cause.ARRIVED if arrived and not above_limit(trace) else None


def _with_alpha(trials: Trials) -> Cause:
    trace, now, start = trials.trace, trials.ending, trials.start
    smaller_cures = any(
        ending.closer(now, 2) and ending.closer(start)
        for alpha, ending in trials.other_alphas.items()
        if alpha < trace.alpha
    )
    if now.diverged:
        return Cause.ALPHA_TOO_LARGE if smaller_cures else Cause.UNKNOWN

    steps = max(5 * trace.steps, 1_500 if trace.method.stochastic else 500)
    sooner = later = trials.running_on(steps)
    bounces, rose = _bounces(trace), start.beats(now, 1)
    # With no noise to keep it going, a zigzag that seems to lead nowhere can settle much later.
    if (bounces or rose) and not trace.method.stochastic and 0 < later.last < np.inf:
        later = trials.running_on(steps := _LONG_RUN) if steps < _LONG_RUN else later
    if later.closer(now, 1e4) and later.closer(start, 1e4):
        return _why_slow(trials) or Cause.UNFINISHED
    if later.diverged and above_limit(trace):
        return Cause.ALPHA_ABOVE_LIMIT
    restless = bounces and 4 * later.late >= min(now.last, now.late)
    thrashes = restless and 20 * later.late > start.late and trace.alpha > 2 * trials.usual_alpha
    lost = later.diverged or (rose and later.late > 0)
    if smaller_cures and (lost or thrashes):
        return Cause.ALPHA_TOO_LARGE
    if restless and not later.diverged and trials.running_on(steps, 1 / 4).closer(later, 2):
        return _unrest(trace)
    if lost:
        return Cause.UNKNOWN
    steady = not sooner.closer(later, 1) and _stable_at_optimum(trace, trace.alpha)
    gains = steady and later.closer(now, 3) and sooner.closer(now, 1.25)
    return _why_slow(trials) or (Cause.UNFINISHED if gains else Cause.UNKNOWN)


def _why_slow(trials: Trials) -> Cause | None:
    trace, now = trials.trace, trials.ending
    if trials.start.closer(now) or now.closer(trials.start, 1e4):
        return None
    if trace.settings.decay * trace.steps > 5 and trials.without_decay().closer(now, 4):
        return Cause.DECAYED
    others = {a: end for a, end in trials.other_alphas.items() if _stable_at_optimum(trace, a)}
    if any(end.closer(now, 4) for alpha, end in others.items() if alpha > 3.5 * trace.alpha):
        return Cause.ALPHA_TOO_SMALL
    if _scaling_is_to_blame(trials, [now, *others.values()]):
        return Cause.BADLY_SCALED
    no_better = trials.other_alphas and not any(end.closer(now, 2) for end in others.values())
    return Cause.NARROW_VALLEY if no_better and _hemmed_in(trace) else None


def _bounces(trace: Trace) -> bool:
    late = trace.costs[len(trace.costs) // 2 - 1 :]
    return bool((np.diff(late) > 1e-12 * np.abs(late[1:])).any())


def _stable_at_optimum(trace: Trace, alpha: float) -> bool:
    """A long step can land well by luck, and yet never come to rest."""
    stability, cost = trace.method.stability, trace.cost
    steepest = largest_curvature(cost, cost.optimum.theta) if stability else 0.0
    return not stability or alpha * steepest < stability(trace.settings)


def _hemmed_in(trace: Trace) -> bool:
    """Whether J falls steadily along a flat floor, with α near what the steep sides allow."""
    if not trace.method.stability or _bounces(trace) or trace.settings.decay:
        return False
    curvatures = np.abs(np.linalg.eigvalsh(trace.cost.hessian(trace.thetas[-1])))
    allowed = trace.method.stability(trace.settings) / curvatures.max()
    return bool(curvatures.max() > _NARROW * curvatures.min() > 0 and trace.alpha > allowed / 6)


def _without_alpha(trials: Trials) -> Cause:
    trace, now = trials.trace, trials.ending
    if trace.status is Status.SINGULAR_HESSIAN:
        return Cause.BADLY_SCALED if _scaling_is_to_blame(trials, [now]) else Cause.FLAT
    if not now.diverged:
        later = trials.running_on(trace.steps + 200)
        if later.closer(now, 100) and later.closer(trials.start, 100):
            return Cause.UNFINISHED
    climbed = now.diverged or (np.diff(trace.costs) > 1e-9 * np.abs(trace.costs[:-1])).any()
    overshot = trace.method.needs_curvature and climbed and trials.damped().closer(now, 2)
    return Cause.OVERSHOOT if overshot else Cause.UNKNOWN


def _unrest(trace: Trace) -> Cause:
    """What keeps a run moving about the optimum, where a smaller α would rest closer."""
    if trace.method.stochastic:
        return Cause.NOISE
    kinked = isinstance(trace.cost, Cost) and not trace.cost.loss.curvature
    return Cause.KINK if kinked else Cause.HOVERING


def _scaling_is_to_blame(trials: Trials, tried: list[Ending]) -> bool:
    cost = trials.trace.cost
    if not isinstance(cost, Cost):
        return False
    X = cost.X[:: 1 + cost.m // 5_000]
    X = np.delete(X, cost.optimum.redundant, axis=1)
    gain = (np.linalg.cond(X) / np.linalg.cond(X @ standardising(X, cost.intercept))) ** 2
    if not gain > _BADLY_SCALED:
        return False
    scaled = trials.standardised()
    return scaled.closer(trials.ending, 4) and all(scaled.closer(end, 2) for end in tried)


def _why_no_optimum(cost: Objective) -> Cause:
    assert isinstance(cost, Cost)
    if cost.loss.labels is Labels.COUNTS:
        return Cause.ZERO_COUNTS
    return Cause.SEPARABLE if np.ptp(cost.y) else Cause.ONE_CLASS


def _stationary_kind(cost: Objective, theta: Floats) -> Cause:
    curvatures = np.linalg.eigvalsh(cost.hessian(theta))
    if curvatures[0] >= 0:
        return Cause.MINIMUM
    return Cause.MAXIMUM if curvatures[-1] < 0 else Cause.SADDLE

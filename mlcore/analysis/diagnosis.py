"""Why a run ended as it did. A cause is named only if it is proved, or a trial confirms it."""

from dataclasses import dataclass

import numpy as np

from mlcore.analysis.trials import Budget, Ending, Trials
from mlcore.base.arrays import Floats
from mlcore.base.outcomes import Cause, Status
from mlcore.loop import Path

_BADLY_SCALED = 100  # times the condition number that standardised features give
_NARROW = 50  # the ratio of a valley's curvatures
_LONG_RUN = 5_000


@dataclass(frozen=True)
class Diagnosis:
    cause: Cause
    better_alphas: tuple[float, ...] = ()  # those that were tried and ended closer, best first


@np.errstate(all="ignore")
def diagnose(path: Path, budget: Budget) -> Diagnosis:
    cause = evident_cause(path)
    if cause and cause is not Cause.ALPHA_ABOVE_LIMIT:
        return Diagnosis(cause)
    trials = Trials(path, budget)
    if not path.method.has_alpha:
        return Diagnosis(_without_alpha(trials))
    cause, others = cause or _with_alpha(trials), trials.other_alphas
    better = [
        alpha
        for alpha, ending in others.items()
        if ending.beats(trials.ending, 1.5) and _stable_at_optimum(path, alpha)
    ]
    return Diagnosis(cause, tuple(sorted(better, key=lambda alpha: others[alpha].late)))


def evident_cause(path: Path) -> Cause | None:
    """The cause, where mathematics gives it with no trial."""
    if path.method.obstacle(path.cost):
        return Cause.NO_CURVATURE
    match path.status:
        case Status.CONVERGED:
            return Cause.MINIMUM if path.cost.convex else _stationary_kind(path)
        case Status.NO_FINITE_OPTIMUM:
            return path.optimum.why_none
        case Status.SINGULAR_HESSIAN:
            return Cause.COLLINEAR if path.optimum.redundant else None
        case Status.DIVERGED:
            return Cause.ALPHA_ABOVE_LIMIT if path.above_limit(0) else None
    if not path.steps:
        return Cause.UNKNOWN
    gaps, known = path.gaps, path.cost.optimum is not None
    arrived = gaps[-1 - len(gaps) // 20 :].max() <= path.optimum.negligible(gaps[0])
    at_a_minimum = known or _stationary_kind(path) is Cause.MINIMUM
    return Cause.ARRIVED if arrived and at_a_minimum and not path.above_limit(0) else None


def _with_alpha(trials: Trials) -> Cause:
    path, now, start = trials.path, trials.ending, trials.start
    smaller_cures = any(
        ending.closer(now, 2) and ending.closer(start)
        for alpha, ending in trials.other_alphas.items()
        if alpha < path.alpha
    )
    if now.diverged:
        return Cause.ALPHA_TOO_LARGE if smaller_cures else Cause.UNKNOWN

    steps = max(5 * path.steps, 1_000 if path.method.stochastic else 500)
    sooner = later = trials.changing(steps=steps)
    bounces, rose = _bounces(path), start.beats(now)
    # With no noise to keep it going, a zigzag that seems to lead nowhere can settle much later.
    if (bounces or rose) and not path.method.stochastic and 0 < later.last < np.inf:
        later = trials.changing(steps=(steps := _LONG_RUN)) if steps < _LONG_RUN else later
    if later.closer(now, 1e4) and later.closer(start, 1e4):
        return _why_slow(trials) or Cause.UNFINISHED
    if later.diverged and path.above_limit(0):
        return Cause.ALPHA_ABOVE_LIMIT
    restless = bounces and _stirs(path) and 4 * later.late >= min(now.last, now.late)
    bold = path.alpha > 2 * trials.usual_alpha or not _stable_at_optimum(path, path.alpha)
    thrashes = restless and bold and 20 * later.late > start.late
    lost = later.diverged or (rose and later.late > 0)
    if smaller_cures and (lost or thrashes):
        return Cause.ALPHA_TOO_LARGE
    if (
        restless
        and not later.diverged
        and trials.changing(steps=steps, alpha=path.alpha / 4).closer(later, 2)
    ):
        return _unrest(path)
    if lost:
        return Cause.UNKNOWN
    steady = not sooner.closer(later, 1) and _stable_at_optimum(path, path.alpha)
    # A zigzag can end on a lucky step, which more steps would not improve on.
    gains = steady and later.closer(now, 3) and sooner.closer(now, 1.25) and sooner.late < now.last
    return _why_slow(trials) or (Cause.UNFINISHED if gains else Cause.UNKNOWN)


def _why_slow(trials: Trials) -> Cause | None:
    path, now = trials.path, trials.ending
    if trials.start.closer(now) or now.closer(trials.start, 1e4):
        return None
    if path.run.decay * path.steps > 5 and trials.changing(decay=0.0).closer(now, 4):
        return Cause.DECAYED
    others = {a: end for a, end in trials.other_alphas.items() if _stable_at_optimum(path, a)}
    if any(end.closer(now, 4) for alpha, end in others.items() if alpha > 3.5 * path.alpha):
        return Cause.ALPHA_TOO_SMALL
    if _scaling_is_to_blame(trials, [now, *others.values()]):
        return Cause.BADLY_SCALED
    no_better = trials.other_alphas and not any(end.closer(now, 2) for end in others.values())
    return Cause.NARROW_VALLEY if no_better and _hemmed_in(path) else None


def _bounces(path: Path) -> bool:
    late = path.costs[len(path.costs) // 2 - 1 :]
    on_a_level = np.ptp(late) == 0 and (path.thetas[-1] != path.thetas[-2]).any()
    return bool(on_a_level or (np.diff(late) > 1e-12 * np.abs(late[1:])).any())


def _stirs(path: Path) -> bool:
    """Whether its moves account for much of the gap, as they do around an optimum."""
    late = slice(len(path.costs) // 2, None)
    gaps, at_centre = path.gaps[late], path.cost.value(path.thetas[late].mean(axis=0))
    return bool(max(np.ptp(gaps), path.costs[late].mean() - at_centre) > gaps.mean() / 4)


def _stable_at_optimum(path: Path, alpha: float) -> bool:
    """A long step can land well by luck, and yet never come to rest."""
    stability = path.method.stability
    return not stability or alpha * _curvatures(path, path.optimum.theta).max() < stability(
        path.run
    )


def _curvatures(path: Path, theta: Floats) -> Floats:
    return np.asarray(np.abs(np.linalg.eigvalsh(path.cost.hessian(theta))))


def _hemmed_in(path: Path) -> bool:
    """Whether J falls steadily along a flat floor, with α near what the steep sides allow."""
    if not path.method.stability or _bounces(path) or path.run.decay or path.run.rule:
        return False
    curvatures = _curvatures(path, path.thetas[-1])
    allowed = path.method.stability(path.run) / curvatures.max()
    return bool(curvatures.max() > _NARROW * curvatures.min() > 0 and path.alpha > allowed / 6)


def _without_alpha(trials: Trials) -> Cause:
    path, now = trials.path, trials.ending
    if path.status is Status.SINGULAR_HESSIAN:
        return Cause.BADLY_SCALED if _scaling_is_to_blame(trials, [now]) else Cause.FLAT
    if not now.diverged:
        later = trials.changing(steps=path.steps + 200)
        if later.closer(now, 100) and later.closer(trials.start, 100):
            return Cause.UNFINISHED
    climbed = now.diverged or (np.diff(path.costs) > 1e-9 * np.abs(path.costs[:-1])).any()
    overshot = path.method.needs_curvature and climbed and trials.damped().closer(now, 2)
    return Cause.OVERSHOOT if overshot else Cause.UNKNOWN


def _unrest(path: Path) -> Cause:
    """What keeps a run moving about the optimum, where a smaller α would rest closer."""
    if path.method.stochastic:
        return Cause.NOISE
    return Cause.HOVERING if path.cost.smooth else Cause.KINK


def _scaling_is_to_blame(trials: Trials, tried: list[Ending]) -> bool:
    if not (data := trials.cost.examples) or trials.path.optimum.redundant:
        return False
    X = data.X[:: 1 + len(data.y) // 5_000]
    gain = (np.linalg.cond(X) / np.linalg.cond(X @ data.model.standardising(X))) ** 2
    scaled = trials.standardised() if gain > _BADLY_SCALED else Ending()
    return scaled.closer(trials.ending, 4) and all(scaled.closer(end, 2) for end in tried)


def _stationary_kind(path: Path) -> Cause:
    curvatures = np.linalg.eigvalsh(path.cost.hessian(path.thetas[-1]))
    if curvatures[0] >= 0:
        return Cause.MINIMUM
    return Cause.MAXIMUM if curvatures[-1] < 0 else Cause.SADDLE

"""Why a run ended as it did. A cause is named only if it is proved, or a trial confirms it."""

from dataclasses import dataclass

import numpy as np

from mlcore.analysis.trials import Budget, Ending, Trials
from mlcore.base.arrays import Floats
from mlcore.base.outcomes import Cause, Status
from mlcore.loop import Path
from mlcore.optimisers import RULES
from mlcore.optimisers.nearby import stationary_point
from mlcore.optimisers.stationary import kind_of, on_plateau

_BADLY_SCALED = 100  # times the condition number that standardised features give
_NARROW = 50  # the ratio of a valley's curvatures
_LONG_RUN = 5_000
_ALPHA_MAY_CURE = (Cause.ALPHA_ABOVE_LIMIT, Cause.OUT_OF_DOMAIN, Cause.UNBOUNDED, Cause.PLATEAU)
_NEAR = {
    Cause.MINIMUM: Cause.NEAR_MINIMUM,
    Cause.SADDLE: Cause.NEAR_SADDLE,
    Cause.MAXIMUM: Cause.NEAR_MAXIMUM,
    Cause.FLAT_POINT: Cause.NEAR_FLAT_POINT,
}


@dataclass(frozen=True)
class Diagnosis:
    cause: Cause
    better_alphas: tuple[float, ...] = ()  # those that were tried and ended closer, best first


@np.errstate(all="ignore")
def diagnose(path: Path, budget: Budget) -> Diagnosis:
    cause = evident_cause(path)
    if cause and not (cause in _ALPHA_MAY_CURE and path.method.has_alpha):
        return Diagnosis(cause)
    trials = Trials(path, budget)
    if not path.method.has_alpha:
        return Diagnosis(_without_alpha(trials))
    cause = cause or (_with_rule if path.run.rule else _with_alpha)(trials)
    others = trials.other_alphas
    better = [
        alpha
        for alpha, ending in others.items()
        if ending.beats(trials.ending, 1.5) and _stable_at_optimum(path, alpha)
    ]
    return Diagnosis(cause, tuple(sorted(better, key=lambda alpha: others[alpha].late)))


@np.errstate(all="ignore")
def evident_cause(path: Path) -> Cause | None:
    """The cause, where mathematics gives it with no trial."""
    if path.run.obstacle(path.cost):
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
        case Status.LEFT_DOMAIN:
            return Cause.OUT_OF_DOMAIN
        case Status.UNBOUNDED:
            return Cause.UNBOUNDED
        case Status.TOLERANCE_MET:
            return _where_it_stopped(path)
    if not path.steps:
        return Cause.UNKNOWN
    gaps = path.gaps
    late = gaps[-1 - len(gaps) // 20 :].max()
    arrived = late <= path.optimum.negligible(gaps[0]) and not path.above_limit(0)
    if path.cost.optimum:
        return Cause.ARRIVED if arrived else None
    near = _point_nearby(path)
    if near is Cause.NEAR_MINIMUM:
        return Cause.ARRIVED if arrived and late <= 1e-7 * gaps[0] else None
    settling = not path.run.stochastic and not _bounces(path)
    return (near if settling else None) or _lie_of_the_land(path)


def _where_it_stopped(path: Path) -> Cause:
    """A tolerance is met beside a minimum, but also by a saddle, or wherever steps are short."""
    best, gaps = path.optimum, path.gaps
    if path.cost.convex:
        before, after = np.linalg.norm(path.thetas[[0, -1]] - best.theta, axis=1)
        close = gaps[-1] <= best.negligible(gaps[0]) or (
            after < before / 10 and gaps[-1] < gaps[0] / 100
        )
        return best.why_none or (Cause.NEAR_MINIMUM if close else Cause.STOPPED_SHORT)
    short = Cause.STOPPED_SHORT if gaps[-1] > 1e-2 * gaps[0] else Cause.UNKNOWN
    return _point_nearby(path) or _lie_of_the_land(path) or short


def _point_nearby(path: Path) -> Cause | None:
    """The stationary point beside the last step: within a tenth of the way that it has come."""
    last, extent = path.thetas[-1], np.abs(path.thetas).max(axis=0)
    reach = 0.1 * float(np.linalg.norm(path.thetas[: 1 + path.costs.argmin()] - last, axis=1).max())
    point = stationary_point(path.cost, last, extent, reach)
    return None if point is None else _NEAR[kind_of(path.cost, point, extent)]


def _lie_of_the_land(path: Path) -> Cause | None:
    """What keeps a run from a minimum, where that is the function's doing."""
    best, last, gaps = path.optimum, path.thetas[-1], path.gaps
    if best.why_none:
        return best.why_none
    if on_plateau(path.cost, last):
        return Cause.PLATEAU
    # On a convex J, the slope times the distance left is at least the height left.
    promised = np.linalg.norm(path.cost.gradient(last)) * np.linalg.norm(last - best.theta)
    level = promised < 1e-2 * gaps[-1] and np.ptp(gaps[len(gaps) // 2 :]) < 1e-2 * gaps[-1]
    return Cause.PLATEAU if level and gaps[-1] > best.negligible(gaps[0]) else None


def _with_rule(trials: Trials) -> Cause:
    """A rule has no one α to blame, so its steps are set against constant ones."""
    path, now, start = trials.path, trials.ending, trials.start
    sizes = path.terms["alpha"] if path.steps else np.array([path.alpha])
    cures = [
        a for a, end in trials.other_alphas.items() if end.closer(now, 4) and end.closer(start)
    ]
    later = Ending() if now.diverged else trials.changing(steps=max(5 * path.steps, 500))
    if later.closer(now, 1e4) and later.closer(start, 1e4):
        return Cause.UNFINISHED
    if now.diverged or later.diverged or start.beats(now):
        return Cause.STEPS_TOO_LONG if cures and min(cures) < sizes.max() else Cause.UNKNOWN
    searches = path.run.rule in RULES.values()
    if not searches and any(a > 3.5 * sizes[-1] and _stable_at_optimum(path, a) for a in cures):
        return Cause.DECAYED if sizes[0] > 5 * sizes[-1] else Cause.STEPS_TOO_SHORT
    if searches and path.method.stability and not _bounces(path) and _is_narrow(path):
        return Cause.NARROW_VALLEY
    return Cause.UNFINISHED if later.closer(now, 3) else Cause.UNKNOWN


def _with_alpha(trials: Trials) -> Cause:
    path, now, start = trials.path, trials.ending, trials.start
    smaller_cures = any(
        ending.closer(now, 2) and ending.closer(start)
        for alpha, ending in trials.other_alphas.items()
        if alpha < path.alpha
    )
    if now.diverged:
        return Cause.ALPHA_TOO_LARGE if smaller_cures else Cause.UNKNOWN

    steps = max(5 * path.steps, 1_000 if path.run.stochastic else 500)
    sooner = later = trials.changing(steps=steps)
    bounces, rose = _bounces(path), start.beats(now)
    # With no noise to keep it going, a zigzag that seems to lead nowhere can settle much later.
    if (bounces or rose) and not path.run.stochastic and 0 < later.last < np.inf:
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
    return np.asarray(np.abs(np.linalg.eigvalsh(np.nan_to_num(path.cost.hessian(theta)))))


def _is_narrow(path: Path) -> bool:
    curvatures = _curvatures(path, path.thetas[-1])
    return bool(curvatures.max() > _NARROW * curvatures.min() > 0)


def _hemmed_in(path: Path) -> bool:
    """Whether J falls steadily along a flat floor, with α near what the steep sides allow."""
    if not path.method.stability or _bounces(path) or path.run.decay or path.run.rule:
        return False
    allowed = path.method.stability(path.run) / _curvatures(path, path.thetas[-1]).max()
    return bool(_is_narrow(path) and path.alpha > allowed / 6)


def _without_alpha(trials: Trials) -> Cause:
    path, now = trials.path, trials.ending
    if path.status is Status.SINGULAR_HESSIAN:
        return Cause.BADLY_SCALED if _scaling_is_to_blame(trials, [now]) else Cause.FLAT
    if not now.diverged:
        later = trials.changing(steps=path.steps + int(200 / _share_taken(path)))
        if later.closer(now, 100) and later.closer(trials.start, 100):
            return Cause.UNFINISHED
    if path.run.uses("factor") and path.run.factor > 1:
        return Cause.UNKNOWN  # it steps past its model's minimum, so the model is not to blame
    climbed = now.diverged or (np.diff(path.costs) > 1e-9 * np.abs(path.costs[:-1])).any()
    overshot = path.method.needs_curvature and climbed and trials.damped().closer(now, 2)
    return Cause.OVERSHOOT if overshot else Cause.UNKNOWN


def _share_taken(path: Path) -> float:
    return float(np.clip(path.run.factor, 0.05, 1)) if path.run.uses("factor") else 1.0


def _unrest(path: Path) -> Cause:
    """What keeps a run moving about the optimum, where a smaller α would rest closer."""
    if path.run.uses("gradient_noise"):
        return Cause.GRADIENT_NOISE
    if path.run.stochastic:
        return Cause.NOISE
    if path.cost.smooth:
        return Cause.HOVERING
    if path.cost.optimum:
        return Cause.KINK
    return Cause.CORNER if _gradient_jumps(path) else Cause.HOVERING


def _gradient_jumps(path: Path) -> bool:
    """Whether ∇J changes all at once within the sharpest of the last steps."""
    late = path.thetas[-10:]
    k = int(np.linalg.norm(np.diff(path.cost.gradient(late), axis=0), axis=1).argmax())
    ends, jumps = late[k : k + 2], []
    for _ in range(8):
        points = np.linspace(ends[0], ends[1], 9)
        changes = np.linalg.norm(np.diff(path.cost.gradient(points), axis=0), axis=1)
        k = int(changes.argmax())
        ends = points[k : k + 2]
        jumps.append(changes[k])
    return bool(jumps[-1] > jumps[0] / 10)


def _scaling_is_to_blame(trials: Trials, tried: list[Ending]) -> bool:
    if not (data := trials.cost.examples) or trials.path.optimum.redundant:
        return False
    X = data.X[:: 1 + len(data.y) // 5_000]
    gain = (np.linalg.cond(X) / np.linalg.cond(X @ data.model.standardising(X))) ** 2
    scaled = trials.standardised() if gain > _BADLY_SCALED else Ending()
    return scaled.closer(trials.ending, 4) and all(scaled.closer(end, 2) for end in tried)


def _stationary_kind(path: Path) -> Cause:
    if not path.cost.optimum:
        return kind_of(path.cost, path.thetas[-1], np.abs(path.thetas).max(axis=0))
    curvatures = np.linalg.eigvalsh(path.cost.hessian(path.thetas[-1]))
    if curvatures[0] >= 0:
        return Cause.MINIMUM
    return Cause.MAXIMUM if curvatures[-1] < 0 else Cause.SADDLE

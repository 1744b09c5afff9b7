"""The change to offer for a run that went badly. It is offered only once it has been run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from mlcore.analysis.diagnosis import Diagnosis
from mlcore.analysis.trials import Budget, Ending
from mlcore.base.outcomes import Cause, Status
from mlcore.lab import pinning
from mlcore.lab.experiment import KINDS
from mlcore.lab.kinds import Number, written
from mlcore.lab.lab import Lab
from mlcore.losses import LOSSES
from mlcore.plots.core.picture import Changes
from mlcore.run import Trace

_UNREST = (Cause.NOISE, Cause.GRADIENT_NOISE, Cause.HOVERING, Cause.KINK, Cause.CORNER)
_STEPS_TO_DECAY, _LONG_RUN = 500, 2_000
_CLEARLY = 1.25  # how many times closer a cure must end


@dataclass(frozen=True)
class Cure:
    label: str
    changes: Changes
    method: str | None = None  # the one that takes over, if any


def cure_for(lab: Lab, trace: Trace, found: Diagnosis, budget: Budget) -> Cure | None:
    """The first candidate that ends closer than this run, and than as many steps without it."""
    name, now = trace.method.name, Ending.of(trace)
    for cure in _candidates(lab, trace, found):
        cured = _applied(lab, cure)
        if not (run := _tried(lab, cured, cure.method or name, budget)):
            continue
        # With no known optimum, both runs are measured from the same point.
        best = run.cost.optimum or trace.optimum
        ending, steps = Ending.of(run, best), cured.experiment.steps
        if not ending.closer(Ending.after(run.costs[:1], best, False, False)):
            continue
        # With no optimum to reach, any run that reaches one does better.
        if run.cost.optimum and not trace.optimum.exists and run.status is Status.CONVERGED:
            return cure
        rivals = [now]
        if steps != lab.experiment.steps and set(cure.changes) != {"steps"}:
            longer = _tried(lab, lab.but(steps=steps), name, budget)
            rivals.append(Ending.of(longer, trace.optimum) if longer else Ending())
        if all(ending.beats(rival, _CLEARLY) for rival in rivals):
            return cure
    return None


def way_round(lab: Lab, method: str, budget: Budget) -> Cure | None:
    """For a method that does not apply: a change after which a run makes headway."""
    if lab.obstacle(method) == "no_examples":
        cure = _swap(lab, method, "momentum")
    elif lab.experiment.f:
        return None
    else:
        labels = LOSSES[lab.experiment.loss].labels
        smooth = next(n for n, loss in LOSSES.items() if loss.labels is labels and loss.curvature)
        cure = Cure(lab.t("cure.loss", loss=lab.t(f"loss.{smooth}.name")), {"loss": smooth})
    run = _tried(lab, _applied(lab, cure), cure.method or method, budget)
    return cure if run and Ending.of(run).closer(Ending.at_start(run)) else None


def _applied(lab: Lab, cure: Cure) -> Lab:
    return replace(lab, experiment=pinning.after(lab, cure.changes).experiment)


def _tried(lab: Lab, other: Lab, method: str, budget: Budget) -> Trace | None:
    before, after = lab.experiment, other.experiment
    refit = any(before[name] != after[name] for name in ("standardise", "loss", "l2", "delta"))
    affordable = budget.affords(lab.problem.walked, after.steps, refit=refit)
    return other.trace(method) if affordable and other.steps == after.steps else None


def _candidates(lab: Lab, trace: Trace, found: Diagnosis) -> Iterator[Cure]:
    """What the cause calls for, then whatever else might help."""
    t, e, name = lab.t, lab.experiment, trace.method.name
    no_rule = {"rule": None} if trace.run.rule else {}
    alphas = [
        Cure(t("cure.alpha", alpha=alpha), {f"alpha.{name}": written(alpha), **no_rule})
        for alpha in found.better_alphas[:2]
    ]
    can_standardise = lab.problem.has_data and not e.standardise
    standardise = [Cure(t("cure.standardise"), {"standardise": "1"})] * can_standardise
    if trace.status is Status.TOLERANCE_MET:
        return
    match found.cause:
        case Cause.MINIMUM | Cause.ARRIVED | Cause.ONE_CLASS | Cause.UNBOUNDED | Cause.RECEDING:
            return
        case Cause.ALPHA_ABOVE_LIMIT | Cause.ALPHA_TOO_LARGE | Cause.ALPHA_TOO_SMALL:
            yield from alphas
        case Cause.BADLY_SCALED:
            yield from standardise
        case Cause.NARROW_VALLEY if name == "gd" and "momentum" not in e.methods:
            methods = written((*e.methods, "momentum"))
            yield Cure(t("cure.momentum"), {"methods": methods}, "momentum")
        case cause if cause in _UNREST and not (trace.run.decay or no_rule):
            # α must last long enough to arrive, so it shrinks about six times over a longer run.
            for steps in dict.fromkeys([max(e.steps, _STEPS_TO_DECAY), max(e.steps, _LONG_RUN)]):
                decay = written(float(f"{5 / steps:.1g}"))
                yield Cure(t("cure.decay", count=steps), {"decay": decay, "steps": str(steps)})
        case Cause.DECAYED:
            yield Cure(t("cure.no_decay"), {"decay": None})
        case Cause.SEPARABLE | Cause.ZERO_COUNTS | Cause.COLLINEAR:
            yield from (Cure(t("cure.penalty"), {"l2": l2}) for l2 in ("1", "10") if not e.l2)
            return
        case Cause.OVERSHOOT | Cause.SADDLE | Cause.MAXIMUM | Cause.FLAT:
            if name == "newton":
                yield _swap(lab, name, "damped_newton")
            yield from (Cure(t("cure.delta", delta=d), {"delta": written(d)}) for d in _wider(lab))

    if trace.status is Status.MAX_STEPS and not lab.predicting:
        longer = dict.fromkeys(min(max(e.steps * times, 20), _LONG_RUN) for times in (5, 20))
        yield from (
            Cure(t("cure.steps", count=n), {"steps": str(n)}) for n in longer if n > e.steps
        )
    if trace.steps or trace.status is not Status.MAX_STEPS:
        yield from alphas
        yield from standardise if found.cause in (Cause.UNKNOWN, Cause.NARROW_VALLEY) else ()
        if not e.f and (lab.theta != lab.problem.start).any():
            yield Cure(t("cure.start"), {"theta0": None, "theta1": None})


def _swap(lab: Lab, old: str, new: str) -> Cure:
    methods = tuple(dict.fromkeys(new if name == old else name for name in lab.experiment.methods))
    label = lab.t("cure.method", method=lab.t(f"method.{new}.short"))
    if lab.page == "newton":  # there the method is not chosen from a list
        return Cure(label, {"damped": "1"}, new)
    return Cure(label, {"methods": written(methods), "focus": new}, new)


def _wider(lab: Lab) -> list[float]:
    """A δ that gives every example some curvature at the start, if the loss has a δ to raise."""
    if not (lab.problem.has_data and lab.data_problem.cost.loss.with_delta):
        return []
    cost, kind = lab.data_problem.cost, KINDS["delta"]
    farthest = max(float(abs(cost.y - cost.X @ lab.theta).max()), cost.delta * 1.01)
    assert isinstance(kind, Number)
    return [float(delta) for delta in kind.stops if delta >= farthest][:1]

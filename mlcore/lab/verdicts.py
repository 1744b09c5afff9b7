"""One sentence per method: how its run ended, why, and the change that would cure it.

What happened is said at once. Causes and cures take trial runs, so they follow the picture.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mlcore.analysis.diagnosis import Diagnosis, diagnose, evident_cause
from mlcore.analysis.trials import WORK_BUDGET, Budget
from mlcore.base.outcomes import Cause, Status
from mlcore.lab import kept
from mlcore.lab.cures import Cure, cure_for, way_round
from mlcore.lab.experiment import DEFAULT, MOST_RUNS, Experiment
from mlcore.lab.lab import Lab
from mlcore.lab.memory.cache import OwnData
from mlcore.optimisers.tuning import stability_limit
from mlcore.plots.core import markup
from mlcore.plots.core.markup import Html, tag
from mlcore.plots.core.palette import Style, method_style
from mlcore.plots.core.picture import Card
from mlcore.run import Trace
from mlcore.text import Translator

Verdict = tuple[str, Cure | None]
_OF_THE_VIEW = ("side", "solid", "clock", "focus", "plain_cost", "window")
_ONLY_LOCAL = {Cause.MINIMUM: "local_minimum", Cause.ARRIVED: "near_local_minimum"}
_OF_THE_OPPOSITE = {
    Cause.MINIMUM: "maximised",
    Cause.ARRIVED: "nearly_maximised",
    Cause.NEAR_MINIMUM: "nearly_maximised",
}
_NEEDS_NO_CURE = (Cause.MINIMUM, Cause.ARRIVED)


def verdict_card(
    lab: Lab, others: Mapping[str, Lab], looks: Mapping[str, tuple[str, Style]]
) -> Card:
    """`others` are the kept runs, which get a cause and no cure."""
    t, e = lab.t, lab.experiment

    def rows(verdict_of: Callable[[Lab, str, bool], Verdict]) -> Html:
        lines = []
        for name in e.methods:
            pressed = str(name == e.selected).lower()
            words, cure = verdict_of(lab, name, True)
            label = looks[name][0] if name in looks else ""
            lines.append(verdict_row(t, name, words, cure, label, aria_pressed=pressed))
        for key, other in others.items():
            words, _ = verdict_of(other, other.experiment.selected, False)
            lines.append(_kept_row(lab, key, words, *looks[key]))
        return markup.escaped(*lines)

    traces = [trace for each in (lab, *others.values()) for trace in each.traces]
    # With no known optimum, even an evident cause takes a search.
    known = lab.problem.optimum and not any(map(lab.obstacle, e.methods))
    if known and all(evident_cause(trace) in _NEEDS_NO_CURE for trace in traces):
        return Card(rows(_at_first_sight))
    return Card(rows(_at_first_sight), late=partial(rows, verdict))


def _kept_row(lab: Lab, key: str, words: str, label: str, style: Style) -> Html:
    name = markup.escaped(markup.glyph(style), label)
    looks = dict(style=f"--color: {style.color}", title=lab.t("typed.resume"))
    chip = markup.button(name, kept.resuming(lab, key), "dl-chip", **looks)
    remove = markup.button(lab.t("typed.remove"), {key: None})
    return tag("div", chip, tag("span", words, " ", remove), class_="dl-verdict", data_run=key)


def plain_card(t: Translator, traces: Sequence[Trace]) -> Card:
    """Verdicts with no cures, for runs that are not the experiment's."""

    def rows(cause_of: Callable[[Trace], Cause | None]) -> Html:
        said = ((trace.method.name, sentence(t, trace, cause_of(trace))) for trace in traces)
        return markup.escaped(*(verdict_row(t, name, words, None) for name, words in said))

    late = None if all(map(evident_cause, traces)) else partial(rows, lambda trace: trace.cause)
    return Card(rows(evident_cause), late=late)


def verdict(lab: Lab, method: str, with_cure: bool = True) -> Verdict:
    # What only changes the view is left out, so that such a change repeats no trial.
    e = replace(lab.experiment, **{name: DEFAULT[name] for name in _OF_THE_VIEW})
    return lab.remember(_by_trial, e, lab.owner, lab.page, method, with_cure)


def _by_trial(
    e: Experiment, own: OwnData | None, page: str, method: str, with_cure: bool
) -> Verdict:
    lab = Lab(e, own, page)
    # Causes and cures have a budget each, which a crowd of runs shares.
    share = WORK_BUDGET * 2 // (max(len(e.methods) + len(e.kept), 2) if with_cure else MOST_RUNS)
    if obstacle := lab.obstacle(method):
        return lab.t(f"cause.{obstacle}"), way_round(lab, method, Budget(share))
    trace = lab.trace(method)
    found = lab.remember(_diagnosis, trace, share)  # it outlives a change to another method
    cure = cure_for(lab, trace, found, Budget(share // 2)) if with_cure else None
    return sentence(lab.t, trace, found.cause), cure


def _diagnosis(trace: Trace, work: int) -> Diagnosis:
    return diagnose(trace, Budget(work))


def _at_first_sight(lab: Lab, method: str, with_cure: bool) -> Verdict:
    if obstacle := lab.obstacle(method):
        return lab.t(f"cause.{obstacle}"), None
    trace = lab.trace(method)
    return sentence(lab.t, trace, evident_cause(trace) if trace.cost.optimum else None), None


def sentence(t: Translator, trace: Trace, cause: Cause | None = None) -> str:
    """With no cause, it only says what happened."""
    if cause is Cause.NO_CURVATURE:
        return t("cause.no_curvature")
    if not trace.steps and trace.status is Status.MAX_STEPS:
        return t("status.not_started")
    ending = _ending(t, trace, cause)
    if cause is None:
        return t("status.alone", ending=ending)
    why = _convergence(trace) if cause is Cause.MINIMUM else str(cause)
    if not trace.proved_lowest:
        maximised = getattr(trace.cost, "maximise", False)
        why = (_OF_THE_OPPOSITE if maximised else _ONLY_LOCAL).get(cause, why)
    if why == "started_there":
        return t("cause.started_there")
    if cause is Cause.NOISE and trace.run.decay:
        why = "fading_noise"
    limit = stability_limit(trace.cost, trace.run)
    figures = _told_apart(t, trace.alpha, limit.alpha if limit else 0.0)
    form = "but" if why in ("saddle", "maximum", "with_alpha", "lucky_start") else "sentence"
    return t(
        f"status.{form}", ending=ending, why=t(f"cause.{why}", alpha=figures[0], limit=figures[1])
    )


def _ending(t: Translator, trace: Trace, cause: Cause | None) -> str:
    first, last = float(trace.costs[0]), float(trace.costs[-1])
    # A first step that overflowed is not kept, but it was taken.
    count = max(trace.steps, int(trace.status is Status.DIVERGED))
    steps = t("status.one_step") if count == 1 else t("status.steps", count=count)
    if not trace.cost.optimum:
        return _ending_with_no_optimum(t, trace, steps)
    gap = t.number(trace.gaps[-1], 2)
    if cause is Cause.ARRIVED:
        return t("status.arrived", steps=steps, gap=gap)
    if trace.status in (Status.MAX_STEPS, Status.NO_FINITE_OPTIMUM) and last > first:
        before, after = _told_apart(t, first, last)
        return t("status.rose", steps=steps, before=before, after=after)
    if trace.status is Status.SINGULAR_HESSIAN and not trace.steps:
        return t("status.singular_start")
    return t(f"status.{trace.status}", steps=steps, gap=gap)


def _ending_with_no_optimum(t: Translator, trace: Trace, steps: str) -> str:
    if trace.status is not Status.MAX_STEPS:
        at_once = trace.status is Status.SINGULAR_HESSIAN and not trace.steps
        return t("status.singular_start" if at_once else f"status.{trace.status}", steps=steps)
    slope = np.linalg.norm(trace.cost.gradient(trace.thetas[-1]))
    key = "status.root_stands" if trace.method.name == "tangents" else "status.stands"
    return t(key, cost=t.number(trace.costs[-1]), slope=t.number(float(slope), 2), steps=steps)


def _convergence(trace: Trace) -> str:
    """What can be said of a run that reached a minimum."""
    if trace.gaps[0] <= trace.optimum.negligible(1e-12):
        return "started_there"
    if trace.run.rule:
        return "with_rule"
    if trace.method.has_alpha:
        return "lucky_start" if trace.above_limit(-1) else "with_alpha"
    one_jump = trace.method.needs_curvature and trace.steps == 1
    return "exact_model" if one_jump and trace.cost.quadratic else "minimum"


def _told_apart(t: Translator, first: float, second: float) -> tuple[str, str]:
    """Two numbers, with the digits that it takes to see that they differ."""
    pairs = [(t.number(first, digits), t.number(second, digits)) for digits in range(3, 16)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])


def verdict_row(
    t: Translator, method: str, words: str, cure: Cure | None, called: str = "", **chip: str
) -> Html:
    """With `chip` attributes, the method's name is a button that selects it."""
    style = method_style(method)
    name = markup.escaped(markup.glyph(style), called or t(f"method.{method}.short"))
    looks = dict(style=f"--color: {style.color}", title=t(f"method.{method}.name"))
    label = (
        markup.button(name, {"focus": method}, "dl-chip", **looks, **chip)
        if chip
        else tag("span", name, class_="dl-chip", **looks)
    )
    said = tag("span", words, " ", markup.button(cure.label, cure.changes) if cure else "")
    return tag("div", label, said, class_="dl-verdict", data_method=method)

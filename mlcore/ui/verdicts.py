"""One sentence per method: how its run ended, why, and the change that would cure it."""

from mlcore.losses import LOSSES
from mlcore.outcomes import Cause, Status
from mlcore.plots import markup
from mlcore.plots.markup import Html, tag
from mlcore.plots.palette import method_style
from mlcore.plots.picture import Card, Changes
from mlcore.run import Trace
from mlcore.text import Translator
from mlcore.tuning import stability_limit
from mlcore.ui.experiment import KINDS, MOST_STEPS
from mlcore.ui.kinds import Number, written
from mlcore.ui.lab import Lab

Cure = tuple[str, Changes]  # its label, and what it changes
_STEPS_TO_DECAY = 500


def verdict_card(lab: Lab) -> Card:
    e, rows = lab.experiment, []
    for method in e.methods:
        pressed = str(method == e.selected).lower()
        rows.append(verdict_row(lab.t, method, *verdict(lab, method), aria_pressed=pressed))
    return Card(markup.escaped(*rows))


def verdict(lab: Lab, method: str) -> tuple[str, Cure | None]:
    t = lab.t
    if obstacle := lab.obstacle(method):
        return t(f"cause.{obstacle}"), _way_round(lab, method, obstacle)
    trace = lab.trace(method)
    return sentence(t, trace), _cure(lab, trace)


def sentence(t: Translator, trace: Trace) -> str:
    if not trace.steps and trace.status is Status.MAX_STEPS:
        return t("status.not_started")
    gap = max(float(trace.costs[-1]) - trace.cost.optimum.value, 0.0)
    steps = t("status.one_step") if trace.steps == 1 else t("status.steps", count=trace.steps)
    ending = t(f"status.{trace.status}", steps=steps, gap=t.number(gap, 2))
    cause, figures = str(trace.cause), {"alpha": t.number(trace.alpha, 3)}
    if trace.cause is Cause.MINIMUM and trace.method.has_alpha:
        cause = "suitable_alpha"
    elif trace.cause is Cause.MINIMUM and trace.method.needs_curvature and trace.steps == 1:
        cause = "exact_model"
    elif trace.cause is Cause.NOISE and trace.settings.decay:
        cause = "fading_noise"
    elif trace.cause is Cause.ALPHA_ABOVE_LIMIT:
        limit = stability_limit(trace.cost, trace.method, trace.settings)
        figures["limit"] = t.number(limit.alpha, 3) if limit else ""
    form = "but" if trace.cause in (Cause.SADDLE, Cause.MAXIMUM) else "sentence"
    return t(f"status.{form}", ending=ending, why=t(f"cause.{cause}", **figures))


def verdict_row(t: Translator, method: str, words: str, cure: Cure | None, **chip: str) -> Html:
    """With `chip` attributes, the method's name is a button that selects it."""
    style = method_style(method)
    name = markup.escaped(markup.glyph(style), t(f"method.{method}.short"))
    looks = dict(style=f"--color: {style.color}", title=t(f"method.{method}.name"))
    label = (
        markup.button(name, {"focus": method}, "dl-chip", **looks, **chip)
        if chip
        else tag("span", name, class_="dl-chip", **looks)
    )
    said = tag("span", words, " ", markup.button(*cure) if cure else "")
    return tag("div", label, said, class_="dl-verdict", data_method=method)


def _cure(lab: Lab, trace: Trace) -> Cure | None:
    t, e, name = lab.t, lab.experiment, trace.method.name
    match trace.cause:
        case Cause.ALPHA_ABOVE_LIMIT | Cause.ALPHA_TOO_LARGE | Cause.ALPHA_TOO_SMALL:
            alpha = lab.usual_alpha(name)
            if trace.cause is not Cause.ALPHA_TOO_SMALL and alpha >= trace.alpha:
                alpha = float(f"{trace.alpha / 4:.2g}")
            elif trace.cause is Cause.ALPHA_TOO_SMALL and alpha <= trace.alpha:
                return _more_steps(lab)
            return t("cure.alpha", alpha=alpha), {f"alpha.{name}": written(alpha)}
        case Cause.BADLY_SCALED if not e.standardise:
            return t("cure.standardise"), {"standardise": "1"}
        case Cause.NARROW_VALLEY if name == "gd" and "momentum" not in e.methods:
            return t("cure.momentum"), {"methods": written((*e.methods, "momentum"))}
        case Cause.NOISE | Cause.HOVERING | Cause.KINK if trace.method.has_alpha and not e.decay:
            # α must last long enough to arrive, so it shrinks about six times over a longer run.
            steps = min(max(e.steps, _STEPS_TO_DECAY), MOST_STEPS)
            decay = float(f"{5 / steps:.1g}")
            return t("cure.decay", count=steps), {"decay": written(decay), "steps": str(steps)}
        case Cause.DECAYED:
            return t("cure.no_decay"), {"decay": None}
        case Cause.SEPARABLE | Cause.ZERO_COUNTS | Cause.COLLINEAR if not e.l2:
            return t("cure.penalty"), {"l2": "1"}
        case Cause.OVERSHOOT | Cause.SADDLE | Cause.MAXIMUM if name == "newton":
            return _swap(lab, name, "damped_newton")
        case Cause.FLAT | Cause.OVERSHOOT if delta := _delta_covering_residuals(lab):
            return t("cure.delta", delta=delta), {"delta": written(delta)}
        case Cause.FLAT | Cause.SADDLE | Cause.MAXIMUM if (lab.theta != lab.problem.start).any():
            return t("cure.start"), {"theta0": None, "theta1": None}
    return _more_steps(lab) if trace.status is Status.MAX_STEPS else None


def _more_steps(lab: Lab) -> Cure | None:
    steps = min(max(lab.experiment.steps * 5, 20), MOST_STEPS)
    if steps == lab.experiment.steps or lab.predicting:
        return None
    return lab.t("cure.steps", count=steps), {"steps": str(steps)}


def _way_round(lab: Lab, method: str, obstacle: str) -> Cure:
    if obstacle == "no_examples":
        return _swap(lab, method, "momentum")
    labels = LOSSES[lab.experiment.loss].labels
    smooth = next(name for name, loss in LOSSES.items() if loss.labels is labels and loss.curvature)
    return lab.t("cure.loss", loss=lab.t(f"loss.{smooth}.name")), {"loss": smooth}


def _swap(lab: Lab, old: str, new: str) -> Cure:
    methods = tuple(dict.fromkeys(new if name == old else name for name in lab.experiment.methods))
    label = lab.t("cure.method", method=lab.t(f"method.{new}.short"))
    if lab.page == "newton":  # there the method is not chosen from a list
        return label, {"damped": "1"}
    return label, {"methods": written(methods), "focus": new}


def _delta_covering_residuals(lab: Lab) -> float | None:
    """A δ that gives every example some curvature at the start, if the loss has a δ to raise."""
    if not (lab.problem.has_data and lab.problem.data.loss.with_delta):
        return None
    cost, kind = lab.problem.data, KINDS["delta"]
    farthest = max(float(abs(cost.y - cost.X @ lab.theta).max()), cost.delta * 1.01)
    assert isinstance(kind, Number)
    return next((float(delta) for delta in kind.stops if delta >= farthest), None)

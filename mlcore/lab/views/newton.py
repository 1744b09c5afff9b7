"""The pictures of /newton."""

from dataclasses import replace

import numpy as np

from mlcore.analysis.trials import Ending
from mlcore.base.outcomes import Status
from mlcore.cost import Cost
from mlcore.lab.cures import Cure
from mlcore.lab.experiment import DEFAULT, KEPT_KEYS, OF_A_KEPT_RUN
from mlcore.lab.lab import Lab
from mlcore.lab.verdicts import sentence, verdict_row
from mlcore.likelihood import Coin
from mlcore.losses import LOGISTIC, LOSSES
from mlcore.plots.core.picture import Card, Picture
from mlcore.plots.panels.curve import curve_panel
from mlcore.plots.panels.inspector import inspector
from mlcore.plots.panels.timeline import timeline
from mlcore.plots.panels.typed import formula_card
from mlcore.plots.pictures.descent import descent_picture
from mlcore.plots.pictures.parabola import REACH, parabola_picture
from mlcore.roots import find_root
from mlcore.run import Trace, minimize

_MOST_STEPS, _MOST_TANGENTS = 12, 50
_STEPS_TO_MEASURE = 500


def method(lab: Lab) -> str:
    return "damped_newton" if lab.experiment.damped else "newton"


def coin_cost(lab: Lab) -> Cost:
    return lab.remember(Coin.as_cost, Coin(lab.experiment.heads, lab.experiment.throws))


def one_parameter(lab: Lab) -> tuple[Picture, Trace]:
    t, name = lab.t, method(lab)
    trace = minimize(coin_cost(lab), name, [lab.experiment.guess], steps=_MOST_STEPS)
    damped = minimize(trace.cost, "damped_newton", trace.thetas[0], steps=_MOST_STEPS)
    rescued = damped.status is Status.CONVERGED and not Ending.of(trace).last < 1e-9
    cure = Cure(t("newton.rescue"), {"damped": "1"}) if rescued else None
    verdict = Card(verdict_row(t, name, sentence(t, trace, trace.cause), cure))
    return parabola_picture(t, trace, verdict), trace


def diverging_start(cost: Cost) -> float | None:
    """The round start nearest the optimum from which undamped Newton diverges."""
    starts = np.arange(-REACH, REACH + 0.1, 0.5)
    for start in sorted(starts.tolist(), key=lambda start: abs(start - cost.optimum.theta[0])):
        if minimize(cost, "newton", [start], steps=_MOST_STEPS).status is Status.DIVERGED:
            return float(start)
    return None


def several_parameters(lab: Lab) -> Lab:
    """The experiment as the step inspector shows Newton on it."""
    return lab.but(
        methods=(method(lab),),
        side="step",
        solid=False,
        clock="updates",
        **dict.fromkeys(KEPT_KEYS),
    )


def root_view(lab: Lab) -> Picture:
    """Newton's tangents on a typed function of one variable."""
    t, e, lab = lab.t, lab.experiment, lab.but(maximise=False)
    f, start = lab.formula, float(lab.theta[0])
    assert f
    trace = find_root(f, start, min(e.steps, _MOST_TANGENTS), e["tol"] or None)
    (walk,), clock = timeline(t, [trace], trace.steps, opens_at=0)
    span, _ = lab.problem.window_around([trace.thetas[: 1 if trace.status.lost else None]])
    span, heights = (
        ((e.window[0], e.window[1]), (e.window[2], e.window[3])) if e.window else (span, None)
    )
    main = curve_panel(t, f, span, heights, [walk], walk, lab.theta, "f")
    beside = [formula_card(t, f, "f"), inspector(t, walk, None, None).card]
    picture = descent_picture(t, replace(main, window="window"), beside, clock, lab.theta)
    verdict = Card(verdict_row(t, "tangents", sentence(t, trace, trace.cause), None))
    return replace(picture, cards=[*picture.cards, verdict], footer_lines=1)


def logistic_lab(lab: Lab) -> Lab:
    """Newton solves least squares in one step, so measuring its order takes a logistic problem."""
    e, usable = lab.experiment, False
    if LOSSES[e.loss].noise is LOGISTIC.noise and lab.problem.has_data:
        usable = lab.data_problem.cost.optimum.exists
    if not usable:
        fresh = type(e)(lang=e.lang, seed=e.seed, data="classes", loss="logistic")
        lab = replace(lab, experiment=fresh)
    usual = {name: DEFAULT[name] for name in OF_A_KEPT_RUN}
    return lab.but(
        **usual, named=(), methods=("newton", "gd"), steps=_STEPS_TO_MEASURE, theta0=0.0, theta1=0.0
    )

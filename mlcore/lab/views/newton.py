"""The pictures of /newton."""

from dataclasses import replace

import numpy as np

from mlcore.analysis.trials import Ending
from mlcore.base.outcomes import Status
from mlcore.cost import Cost
from mlcore.lab.cures import Cure
from mlcore.lab.lab import Lab
from mlcore.lab.verdicts import sentence, verdict_row
from mlcore.likelihood import Coin
from mlcore.losses import LOGISTIC, LOSSES
from mlcore.plots.core.picture import Card, Picture
from mlcore.plots.pictures.parabola import REACH, parabola_picture
from mlcore.run import Trace, minimize

_MOST_STEPS = 12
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
    return lab.but(methods=(method(lab),), side="step", solid=False, clock="updates")


def logistic_lab(lab: Lab) -> Lab:
    """Newton solves least squares in one step, so measuring its order takes a logistic problem."""
    e, usable = lab.experiment, False
    if LOSSES[e.loss].noise is LOGISTIC.noise and lab.problem.has_data:
        usable = lab.problem.found.exists
    if not usable:
        fresh = type(e)(lang=e.lang, seed=e.seed, data="classes", loss="logistic")
        lab = replace(lab, experiment=fresh)
    return lab.but(
        methods=("newton", "gd"), steps=_STEPS_TO_MEASURE, decay=0.0, theta0=0.0, theta1=0.0
    )

"""The pictures of /likelihood, which always show the unpenalised sum."""

import numpy as np

from mlcore.analysis.problem import Problem
from mlcore.cost import Cost
from mlcore.fitting import Fit, fit
from mlcore.lab.lab import Lab
from mlcore.likelihood import Likelihood, likeliest_scale, peak_along
from mlcore.losses import Labels
from mlcore.noise import Noise
from mlcore.plots.core.picture import Picture
from mlcore.plots.panels.spaces import DataSpace, ParameterSpace
from mlcore.plots.panels.timeline import timeline
from mlcore.plots.pictures.likelihoods import Inference, against_cost, along_one, over_two

_MOST_DRAWN = 300
_SCALE_FACTORS = (0.25, 0.5, 0.7, 1.5, 2, 4)


def plain_sum(lab: Lab) -> Lab:
    e = lab.experiment
    if not (e.l2 or e.mean):
        return lab
    return lab.at(lab.theta).but(l2=0.0, mean=False, alphas={})


def walking_method(lab: Lab) -> str:
    method = lab.experiment.selected
    return "gd" if lab.obstacle(method) else method


def scale(lab: Lab, noise: Noise) -> float:
    return lab.experiment.sigma or likeliest_scale(lab.data_problem.cost, noise)


def scale_choices(lab: Lab, noise: Noise) -> list[float]:
    best = likeliest_scale(lab.data_problem.cost, noise)
    return [best, *(float(f"{best * factor:.2g}") for factor in _SCALE_FACTORS)]


def model_view(lab: Lab, noise: Noise) -> Picture:
    t, problem, theta = lab.t, lab.data_problem, lab.theta
    # Close up, since L is only visible near its peak. Two classes leave θ far less certain.
    share = 1.0 if problem.cost.loss.labels is Labels.BINARY else 0.3
    view = lab.remember(
        _inference,
        noise,
        scale(lab, noise),
        lab.data_space(_MOST_DRAWN, 0.15),
        lab.parameter_space(share),
        lab.remember(_fit, problem),
    )
    if lab.view == "contours":
        return over_two(t, view, theta)
    if lab.view == "versus":
        (walk,), clock = timeline(t, [lab.trace(walking_method(lab))], lab.steps, opens_at=0)
        return against_cost(t, view, walk, clock, theta)
    j = int(lab.experiment.along == "theta1")
    peak = lab.remember(peak_along, problem.cost, j, float(theta[1 - j]), problem.window[j])
    return along_one(t, view, theta, j, peak)


def _inference(
    noise: Noise, scale: float, data: DataSpace, space: ParameterSpace, fit: Fit
) -> Inference:
    return Inference(Likelihood(data.problem.cost, noise, scale), fit, data, space)


def _fit(problem: Problem[Cost]) -> Fit:
    cost = problem.cost
    return fit(np.ascontiguousarray(cost.examples.x), cost.y, cost.loss.name, delta=cost.delta)

"""For any other convex loss: Newton on the loss averaged over a window that narrows."""

from dataclasses import replace

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.fitting.newton import newton
from mlcore.fitting.problem import Point, Problem
from mlcore.losses import Labels, Loss

# Below this share of the scores' size, differences of values are mostly rounding.
_NARROWEST = 1e-8


def narrowing(problem: Problem, beta: Floats) -> Point:
    scores = problem.X @ beta
    widest = np.abs(problem.y - scores).max() if problem.loss.labels is Labels.REAL else 1.0
    best, lowest = beta, problem.value(beta, scores)
    for width in (widest or 1.0) * np.geomspace(1, _NARROWEST, 17):
        point = newton(replace(problem, loss=_averaged(problem.loss, width)), beta)
        beta, value = point.beta, problem.value(point.beta, point.scores)
        settled = point.converged or abs(value - lowest) <= 1e-6 * abs(lowest)
        if value < lowest:
            best, lowest = beta, value
    return Point(best, problem.X @ best, settled)


def _averaged(loss: Loss, width: float) -> Loss:
    """The derivatives of the loss's mean over z ± width are differences across that window."""
    return replace(
        loss,
        slope=lambda z, y: (loss.value(z + width, y) - loss.value(z - width, y)) / (2 * width),
        curvature=lambda z, y: (loss.slope(z + width, y) - loss.slope(z - width, y)) / (2 * width),
    )

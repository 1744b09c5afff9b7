"""Which method suits a loss, judged from its record, and where to start it."""

from dataclasses import replace

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.fitting.interior_point import Clipped, as_clipped, onto_kinks
from mlcore.fitting.narrowing import narrowing
from mlcore.fitting.newton import newton
from mlcore.fitting.problem import Point, Problem
from mlcore.fitting.warm_start import warm_start
from mlcore.fitting.working_set import working_set
from mlcore.losses import Labels

# A label this many typical distances from the median would swamp the others' digits.
_FAR_OUT = 1e4
# From this many cells on, a Hessian costs enough to be worth sparing.
_LARGE = 20_000


def descend(problem: Problem, intercept: bool, sides: Floats | None) -> Point:
    """`sides` is given when the optimum may not exist: see `falling_sides`."""
    loss = problem.loss
    if not problem.X.shape[1]:
        return Point(np.zeros(0), np.zeros_like(problem.y), converged=True)
    if not loss.quadratic and sides is None and (shape := as_clipped(loss, problem.y)):
        return _with_outliers_drawn_in(problem, shape) or _clipped(problem, shape)
    beta = _first_guess(problem, intercept)
    if not loss.curvature:
        return narrowing(problem, beta)
    point = newton(problem, beta, sides)
    if point.converged or sides is not None:
        return point
    return newton(problem, narrowing(problem, beta).beta)


def _first_guess(problem: Problem, intercept: bool) -> Floats:
    if problem.loss.labels is Labels.REAL:
        return problem.least_squares(problem.y)
    beta = np.zeros(len(problem.gram))
    if intercept and problem.loss.labels is Labels.COUNTS:
        beta[0] = np.log(problem.y.mean() or 1.0) / problem.X[0, 0]
    large = problem.X.size > _LARGE
    return warm_start(problem, beta) if large and problem.loss.curvature else beta


def _clipped(problem: Problem, shape: Clipped) -> Point:
    beta = problem.least_squares(problem.y)
    if not shape.softness:
        return onto_kinks(problem, working_set(problem, shape, beta))
    # Newton is faster, but only while enough rows stay on the curved part of the loss.
    if np.count_nonzero(problem.curvatures(problem.X @ beta)) >= 4 * len(beta):
        point = newton(problem, beta, max_steps=12)
        if point.converged:
            return point
    return newton(problem, working_set(problem, shape, beta).beta)


def _with_outliers_drawn_in(problem: Problem, shape: Clipped) -> Point | None:
    """Moving a label changes nothing while its slope stays clipped. None if that does not help."""
    y, slope = problem.y, problem.loss.slope
    centre = np.median(y)
    distances = np.abs(y - centre)
    limit = _FAR_OUT * np.median(distances[distances > 0]) if distances.any() else 0.0
    if distances.max() <= limit:
        return None
    point = _clipped(replace(problem, y=np.clip(y, centre - limit, centre + limit)), shape)
    nearer = np.clip(y, centre - limit / 2, centre + limit / 2)
    return point if (slope(point.scores, nearer) == slope(point.scores, y)).all() else None

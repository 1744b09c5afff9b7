"""Newton's method with a line search, run until only rounding is left."""

from dataclasses import dataclass, replace

import numpy as np

from mlcore.arrays import Floats
from mlcore.fitting.algebra import EPSILON, Cholesky, cholesky
from mlcore.fitting.line_search import line_search
from mlcore.fitting.problem import Problem
from mlcore.losses import Labels

_MAX_STEPS = 100
# Newton squares the error, so after a step this short there is none left.
_LAST_STEP = 1e-7
# From this many cells on, a Hessian costs enough to be worth sparing.
_LARGE = 30_000
_SAMPLE_ROWS_PER_COLUMN = 100


@dataclass(frozen=True, eq=False)
class Point:
    """Where a solver stopped."""

    beta: Floats
    converged: bool
    hessian: Cholesky | None = None
    proves_optimum: bool = False  # no direction lowers the cost for ever


def curvatures_at(problem: Problem, scores: Floats) -> Floats:
    assert problem.loss.curvature
    return np.maximum(problem.loss.curvature(scores, problem.y), 0)


def newton(problem: Problem, beta: Floats, sides: Floats | None = None) -> Point:
    """The optimum, from `beta`. Gives up once every score is on its side in `sides`."""
    X, y = problem.X, problem.y
    lengths = np.sqrt(problem.gram.diagonal())
    scores = X @ beta
    slopes = problem.loss.slope(scores, y)
    last_reach = np.inf
    for _ in range(_MAX_STEPS):
        problem.on_step()
        if sides is not None and (sides * scores).min() > 0:
            break
        gradient = problem.gradient(beta, slopes)
        curvatures = curvatures_at(problem, scores)
        hessian = problem.hessian(curvatures)
        step = -hessian.solve(gradient)
        shift = X @ step
        reach = np.abs(shift).max()
        if not reach < np.inf:
            break

        rounding = 4 * EPSILON * (lengths @ np.abs(beta))
        if reach <= _LAST_STEP * _bend(slopes, curvatures) + rounding:
            proved = sides is not None and _proves_optimum(
                hessian, slopes, curvatures * shift, sides
            )
            return Point(beta + step, True, hessian, proved)
        stalled = reach > last_reach / 2 or hessian.ridge
        if stalled and (np.abs(gradient) <= 1e-14 * lengths * np.sqrt(slopes @ slopes)).all():
            return Point(beta, True, hessian)  # the cost is flat here, as far as rounding shows
        last_reach = reach

        length, _, _ = line_search(problem, beta, scores, step, shift, -float(gradient @ step))
        beta = beta + length * step
        scores = X @ beta
        slopes = problem.loss.slope(scores, y)
        if length * reach <= rounding:
            return Point(beta, True, hessian)
    return Point(beta, False)


def _bend(slopes: Floats, curvatures: Floats) -> float:
    """The distance between scores over which the loss's slope changes: their natural unit."""
    total = curvatures.sum()
    return float(np.abs(slopes).sum() / total) if total else 0.0


def _proves_optimum(hessian: Cholesky, slopes: Floats, change: Floats, sides: Floats) -> bool:
    """Stiemke's lemma: no direction favours every row if weights of the right sign cancel them.

    By Newton's own equation, the weights `slopes + change` make the rows sum to 0.
    """
    keeps_sign = (np.abs(change) <= np.abs(slopes) / 2) | (sides == 0)
    return bool(keeps_sign.all()) and hessian.is_conditioned(1e10)


def first_guess(problem: Problem) -> Floats:
    if problem.loss.labels is Labels.REAL:
        return problem.least_squares(problem.y)
    return np.zeros(problem.X.shape[1])

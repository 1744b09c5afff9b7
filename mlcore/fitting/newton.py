"""Newton's method with a line search, run until only rounding is left."""

import math

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.fitting.algebra import EPSILON, Cholesky, norm
from mlcore.fitting.line_search import line_search
from mlcore.fitting.problem import Point, Problem

# Newton squares the error, so after a step this short there is next to none left.
_LAST_STEP = 1e-6
# A gradient this much smaller than its terms is their rounding.
_FLAT = 1e-14


def newton(
    problem: Problem, beta: Floats, sides: Floats | None = None, max_steps: int = 100
) -> Point:
    """The optimum, from `beta`. Gives up once every score has the sign given in `sides`."""
    lengths = np.sqrt(problem.gram.diagonal())
    scores = problem.X @ beta
    slopes = problem.loss.slope(scores, problem.y)
    last_reach = math.inf
    for _ in range(max_steps):
        problem.on_step()
        gradient = problem.gradient(beta, slopes)
        curvatures = problem.curvatures(scores)
        hessian = problem.hessian(curvatures)
        step = -hessian.solve(gradient)
        shift = problem.X @ step
        reach = float(np.abs(shift).max())
        if not reach < math.inf:
            return Point(beta, scores, converged=False)

        # Slope over curvature is a distance between scores: their unit, whatever the loss.
        pull = norm(slopes)
        unit = pull / (norm(curvatures) or math.inf)
        rounding = 4 * EPSILON * float(lengths @ np.abs(beta))
        if reach <= _LAST_STEP * unit + rounding:
            proved = sides is not None and _proves_optimum(
                hessian, slopes, curvatures * shift, sides
            )
            return Point(beta + step, scores + shift, True, hessian, proved)
        stalled = reach > last_reach / 2 or hessian.ridge
        if stalled and sides is not None and (sides * scores).min() > 0:
            return Point(beta, scores, converged=False)
        if stalled and (np.abs(gradient) <= _FLAT * pull * lengths).all():
            return Point(beta, scores, True, hessian)
        last_reach = reach

        descent = -float(gradient @ step)
        length, scores, slopes = line_search(problem, beta, scores, step, shift, descent)
        beta = beta + length * step
        if length * reach <= rounding:
            break
    # No headway. That is still the optimum if what is left to gain is lost in rounding.
    noise = _FLAT * pull + rounding * curvatures.max()
    flat = bool((np.abs(gradient) <= noise * lengths).all())
    negligible = abs(descent) <= 10 * _FLAT * abs(problem.value(beta, scores))
    return Point(beta, scores, flat or negligible, hessian)


def _proves_optimum(hessian: Cholesky, slopes: Floats, change: Floats, sides: Floats) -> bool:
    """Stiemke's lemma: no direction favours every row if weights of the right sign cancel them.

    By Newton's own equation, the weights `slopes + change` make the rows sum to 0.
    """
    keeps_sign = (np.abs(change) <= np.abs(slopes) / 2 + 1e-300) | (sides == 0)
    return bool(keeps_sign.all()) and hessian.is_conditioned(1e10)

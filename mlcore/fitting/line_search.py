"""How far to go along a direction, judged from slopes alone.

Near the optimum, rounding hides a fall in the cost long before it hides the slope.
"""

import math

from mlcore.base.arrays import Floats
from mlcore.fitting.problem import Problem

# A length will do once the slope along the line is down to this share of what it was.
_FLAT_ENOUGH = 0.1
_MAX_TRIALS = 400


def line_search(
    problem: Problem, beta: Floats, scores: Floats, step: Floats, shift: Floats, descent: float
) -> tuple[float, Floats, Floats]:
    """A length for `step`, with the scores and the loss's slopes there.

    A full step moves the scores by `shift`, and the cost's slope along it starts at −`descent`.
    """
    pull = problem.penalty @ step
    penalty_slope, penalty_curvature = float(beta @ pull), float(step @ pull)

    def probe(length: float) -> tuple[float, Floats, Floats]:
        moved = scores + (shift if length == 1 else length * shift)
        slopes = problem.loss.slope(moved, problem.y)
        return float(slopes @ shift) + penalty_slope + length * penalty_curvature, moved, slopes

    short, short_slope, long, long_slope = 0.0, -descent, math.inf, math.inf
    length = 1.0
    for _ in range(_MAX_TRIALS):
        slope, moved, slopes = probe(length)
        # Past the lowest point, the slope halfway tells whether the cost is still lower.
        if abs(slope) <= _FLAT_ENOUGH * descent and (
            slope <= 0 or slope + probe(length / 2)[0] <= 0
        ):
            return length, moved, slopes
        if slope < 0:
            short, short_slope = length, slope
        else:
            long, long_slope = length, slope if slope < math.inf else math.inf
        if long == math.inf:
            # Where the slope would reach 0 if it went on rising as it has.
            length *= min(max(descent / (descent + slope), 1.1), 4) if slope > -descent else 4
        elif long - short > 1e-12 * long:
            secant = short_slope / (short_slope - long_slope)
            length = short + (long - short) * min(max(secant, 0.1), 0.9)
        else:
            break
    return short, *probe(short)[1:]

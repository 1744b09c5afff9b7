"""Losses whose slope is clipped, such as absolute, hinge and Huber: an interior-point method.

With r = z − y, each of them is the highest u·r − ½ softness·u² for a slope u between two bounds.
The method moves β and the slopes together, and lets the slopes near their bounds only gradually
(Mehrotra's predictor and corrector). A step costs one Hessian, so time is linear in the rows.
"""

from dataclasses import dataclass

import numpy as np

from mlcore.arrays import Floats
from mlcore.fitting.algebra import EPSILON, weighted_gram
from mlcore.fitting.problem import Point, Problem
from mlcore.losses import Loss

_MAX_STEPS = 500
_GAP = 1e-13
# How much of the way to a bound one step may go.
_BOLD, _CAUTIOUS = 0.9995, 0.8
_SIGNS = np.array([[1.0], [-1.0]])
_PROBES = np.array([[sign * 10.0**power] for sign in (-1, 1) for power in (-9, -3, 0, 0.5, 3, 9)])


@dataclass(frozen=True, eq=False)
class Clipped:
    low: Floats
    high: Floats
    softness: float  # 0 for a kink


def as_clipped(loss: Loss, y: Floats) -> Clipped | None:
    """The loss's bounds and softness, if its slopes show that it has this form."""
    far = 1e100
    labels = y[[y.argmin(), y.argmax()]]
    low, high = loss.slope(labels - far, labels), loss.slope(labels + far, labels)
    if not ((-far / 2 < low) & (low <= 0) & (high >= 0) & (high < far / 2) & (low < high)).all():
        return None
    softness = float(1 / loss.curvature(labels, labels)[0]) if loss.curvature else 0.0
    scores = labels + _PROBES * np.maximum(1, 1e-6 * np.abs(labels))
    expected = np.clip((scores - labels) / softness, low, high)
    if not (np.abs(loss.slope(scores, labels) - expected) <= 1e-12 * (high - low)).all():
        return None
    return Clipped(loss.slope(y - far, y), loss.slope(y + far, y), softness)


def interior_point(problem: Problem, shape: Clipped, beta: Floats) -> Point:
    X, y = problem.X, problem.y
    residuals = X @ beta - y
    width = shape.high - shape.low
    resolution = EPSILON * np.abs(y).mean()
    # Row 0 is about each slope's upper bound and row 1 about its lower bound:
    # the room left before the bound, and the part of the residual that presses on it.
    room = np.array([width, width]) / 2
    # The gap must start as large as the cost, penalty included, or every step is blocked.
    floor = np.abs(residuals).mean() + beta @ problem.penalty @ beta / width.sum() + resolution
    pressure = np.maximum(_SIGNS * residuals, 0) + floor
    slopes = shape.low + room[1]
    rounding = resolution * width.mean()
    imbalance = 1.0  # the share that remains of the starting gradient
    gap, boldness = np.inf, _BOLD
    for _ in range(_MAX_STEPS):
        problem.on_step()
        gap, last_gap = float(np.vdot(room, pressure)), gap
        value = np.maximum(shape.low * residuals, shape.high * residuals).sum()
        value += beta @ problem.penalty @ beta / 2
        if value <= rounding or (gap <= _GAP * value + rounding and imbalance < 1e-9):
            return Point(beta, X @ beta, converged=True)
        if gap > last_gap and imbalance < 1e-9:  # bold steps can cycle
            boldness = _CAUTIOUS
        stiffness = pressure / room
        weights = 1 / (shape.softness + stiffness[0] + stiffness[1])
        hessian = problem.hessian(weights)
        excess = residuals - shape.softness * slopes

        # The predictor aims at no gap; the corrector, at what the predictor could reach.
        aim = np.zeros((2, 1))
        for predicting in (True, False):
            pull = excess - aim[0] + aim[1]
            step = -hessian.solve(problem.gradient(beta, slopes + weights * pull))
            shift = X @ step
            turn = weights * (shift + pull)
            room_change = -_SIGNS * turn
            pressure_change = aim - pressure - stiffness * room_change
            fastest = -min((room_change / room).min(), (pressure_change / pressure).min())
            length = boldness / max(fastest, boldness)
            if predicting:
                cross = room_change * pressure_change
                left = 1 - length + length**2 * cross.sum() / gap
                aim = (left**3 * gap / room.size - cross) / room
        if not np.isfinite(step).all():
            break
        beta = beta + length * step
        residuals += length * shift
        slopes += length * turn
        room += length * room_change
        pressure += length * pressure_change
        imbalance *= 1 - length
    return Point(beta, X @ beta, converged=False)


def onto_kinks(problem: Problem, point: Point) -> Point:
    """Put exactly on their kink the rows that are all but on it, unless that costs more."""
    X, residuals = problem.X, problem.y - point.scores
    near = (np.abs(residuals) <= 1e-6 * np.abs(residuals).mean()).astype(float)
    step = np.linalg.lstsq(weighted_gram(X, near), (near * residuals) @ X, rcond=1e-12)[0]
    beta = point.beta + step
    scores = X @ beta
    if problem.value(beta, scores) <= problem.value(point.beta, point.scores) * (1 + 4 * EPSILON):
        return Point(beta, scores, point.converged)
    return point

"""Losses whose slope is clipped, such as absolute, hinge and Huber: an interior-point method.

With r = z − y, each of them is the highest u·r − ½ softness·u² for a slope u between two bounds.
The method moves β and the slopes together, and lets the slopes near their bounds only gradually
(Mehrotra's predictor and corrector). A step costs one Hessian, so time is linear in the rows.
"""

from dataclasses import dataclass

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.fitting.algebra import EPSILON, cholesky, row_blocks, weighted_gram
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


class _Block:
    """The state of some rows. A step visits blocks in turn, so its temporaries stay small."""

    def __init__(
        self, problem: Problem, shape: Clipped, rows: slice, residuals: Floats, floor: float
    ) -> None:
        self.X, self.residuals, self.softness = problem.X[rows], residuals[rows], shape.softness
        self.low, self.high = shape.low[rows], shape.high[rows]
        # Row 0 is about each slope's upper bound and row 1 about its lower bound:
        # the room left before the bound, and the part of the residual that presses on it.
        self.room = np.array([self.high - self.low] * 2) / 2
        self.pressure = np.maximum(_SIGNS * self.residuals, 0) + floor
        self.slopes = self.low + self.room[1]

    def start_step(self) -> tuple[float, float]:
        """The block's share of the duality gap and of the cost."""
        stiffness = self.pressure / self.room
        self.weights = 1 / (self.softness + stiffness[0] + stiffness[1])
        self.aim = np.zeros((2, 1))  # the predictor aims at no gap
        value = np.maximum(self.low * self.residuals, self.high * self.residuals).sum()
        return float(np.vdot(self.room, self.pressure)), float(value)

    def gradient(self) -> Floats:
        pull = self.residuals - self.softness * self.slopes - self.aim[0] + self.aim[1]
        self.turn = self.weights * pull
        return np.asarray((self.slopes + self.turn) @ self.X)

    def follow(self, step: Floats, predicting: bool) -> float:
        """How fast this step of β uses up the scarcest room or pressure."""
        self.turn += self.weights * (self.X @ step)
        room_change = -_SIGNS * self.turn
        shares = room_change / self.room
        pressure_change = self.aim - self.pressure - self.pressure * shares
        # One array serves in turn for the predictor's second-order term, the aim and the change.
        self.aim = room_change * pressure_change if predicting else pressure_change
        return -float(min(shares.min(), (pressure_change / self.pressure).min()))

    def move(self, step: Floats, length: float) -> None:
        self.residuals += self.X @ (length * step)
        self.turn *= length
        self.slopes += self.turn
        self.room -= _SIGNS * self.turn
        self.pressure += length * self.aim


def interior_point(problem: Problem, shape: Clipped, beta: Floats) -> Point:
    X, y = problem.X, problem.y
    residuals = X @ beta - y
    width = (shape.high - shape.low).sum()
    resolution = EPSILON * np.abs(y).mean()
    # The gap must start as large as the cost, penalty included, or every step is blocked.
    floor = np.abs(residuals).mean() + beta @ problem.penalty @ beta / width + resolution
    blocks = [_Block(problem, shape, rows, residuals, floor) for rows in row_blocks(len(y), 2)]
    rounding = resolution * width / len(y)
    imbalance = 1.0  # the share that remains of the starting gradient
    gap, boldness = np.inf, _BOLD
    for _ in range(_MAX_STEPS):
        problem.on_step()
        last_gap, (gap, value) = gap, np.sum([block.start_step() for block in blocks], axis=0)
        value += beta @ problem.penalty @ beta / 2
        if value <= rounding or (gap <= _GAP * value + rounding and imbalance < 1e-9):
            return Point(beta, X @ beta, converged=True)
        if gap > last_gap and imbalance < 1e-9:  # bold steps can cycle
            boldness = _CAUTIOUS
        hessian = cholesky(sum((weighted_gram(b.X, b.weights) for b in blocks), problem.penalty))
        for predicting in (True, False):
            step = -hessian.solve(sum((b.gradient() for b in blocks), problem.penalty @ beta))
            length = boldness / max(boldness, *(b.follow(step, predicting) for b in blocks))
            if predicting:  # the corrector aims at what the predictor could reach
                left = 1 - length + length**2 * sum(block.aim.sum() for block in blocks) / gap
                for block in blocks:
                    block.aim = (left**3 * gap / (2 * len(y)) - block.aim) / block.room
        if not np.isfinite(step).all():
            break
        beta = beta + length * step
        for block in blocks:
            block.move(step, length)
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

"""A cost ready to be drawn: where to look, where to start, and what to run on."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from mlcore.analysis.plane import Plane
from mlcore.analysis.surface import condensed
from mlcore.base.arrays import Floats
from mlcore.base.outcomes import Optimum
from mlcore.loop import walk
from mlcore.losses import Labels
from mlcore.objective import Examples, Objective, Window
from mlcore.optimisers import OPTIMISERS, Run

T = TypeVar("T", bound=Objective)
T_co = TypeVar("T_co", bound=Objective, covariant=True)
# Up to this many rows, runs sum over all of them and scatter plots show all of them.
FULL_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Problem(Generic[T_co]):
    cost: T_co
    plane: Plane
    window: Window  # on the plane
    start: Floats  # a poor one, worth watching
    found: Optimum  # the cost's own optimum, or else the best that a run found

    @property
    def has_data(self) -> bool:
        """Whether the model can be drawn on its data."""
        return bool(self.cost.examples and self.cost.examples.model.is_a_curve)

    @property
    def reduced(self) -> bool:
        return self.cost.m > FULL_ROWS

    @cached_property
    def walked(self) -> T_co:
        """The cost that runs descend: condensed when the data is large."""
        return stand_in(self.cost) if self.reduced else self.cost

    @cached_property
    def sketch(self) -> T_co:
        """The cheapest stand-in, for surfaces and previews."""
        return condensed(self.walked)

    @property
    def optimum(self) -> Optimum:
        """That which runs are judged against."""
        return self.walked.optimum or self.found

    @property
    def optima(self) -> Floats:
        """The θ to mark as lowest, one per row. There may be none."""
        known = [self.found.theta] if self.cost.optimum and self.found.exists else []
        return np.array(self.cost.minima or known, dtype=float).reshape(-1, self.cost.size)

    @property
    def centre(self) -> Floats:
        """The optimum, or with none a point on the way to it."""
        return self.plane.theta(np.mean(self.window, axis=1))

    def beside_centre(self, offset: tuple[float, float]) -> Floats:
        """A round θ, `offset` half-windows from the centre."""
        middle, half = np.mean(self.window, axis=1), np.ptp(self.window, axis=1) / 2
        return self.plane.theta(snapped(middle + half * offset, half / 10))

    def window_holding(self, theta: Floats, share: float = 1.0) -> Window:
        """A `share` of the usual window, stretched only if θ lies well outside it."""
        middle, half = np.mean(self.window, axis=1), np.ptp(self.window, axis=1) / 2 * share
        point = self.plane.place(theta)
        away = np.abs(point - middle)
        if (away <= (2.2, 1.2) * half).all():
            return _window(middle - half, middle + half)
        low = np.minimum(middle - half, point - 0.1 * away)
        return _window(low, np.maximum(middle + half, point + 0.1 * away))


def problem_of(cost: T, start: Floats | None = None, found: Optimum | None = None) -> Problem[T]:
    """A cost that knows neither its window nor its examples needs a run's `start` and optimum."""
    best = cost.optimum or found
    assert best
    plane = Plane.through(best.theta)
    if cost.examples:
        return Problem(cost, plane, *_framing(cost.examples, best, plane), best)
    start = np.array(cost.start or start, dtype=float)
    middle = plane.place(best.theta)
    half = 1.2 * np.abs(plane.place(start) - middle).max() or 1.0
    return Problem(cost, plane, cost.window or _window(middle - half, middle + half), start, best)


def stand_in(cost: T) -> T:
    """A condensed cost to run on: binning shifts the optimum a little, so it gets its own."""
    best = cost.optimum
    small: Any = condensed(cost)
    if small is not cost and best and best.exists and not cost.quadratic:
        polish = walk(small, Run(OPTIMISERS["damped_newton"], start=tuple(best.theta), steps=6))
        small.optimum = replace(best, theta=polish.thetas[-1], value=float(polish.costs[-1]))
    return small  # type: ignore[no-any-return]


def _framing(data: Examples, best: Optimum, plane: Plane) -> tuple[Window, Floats]:
    centre, labels = best.theta, data.loss.labels
    score_size = float(np.sqrt(np.mean((data.X @ centre) ** 2)))
    if not best.exists and score_size > 6:  # θ runs off to infinity: show the way out
        centre, score_size = centre * 6 / score_size, 6.0

    # The window holds every θ whose scores differ from the optimum's by about `reach`.
    if labels is Labels.BINARY:
        reach = max(2.0, 1.15 * score_size)
    else:
        reach = 1.0 if labels is Labels.COUNTS else 1.2 * float(data.y.std()) or 1.0
    middle, half = plane.place(centre), reach * _reach_of_parameters(data.X @ plane.directions.T)

    if labels is Labels.BINARY:
        start = np.array([1.0, 0.0])  # from farther out, undamped Newton diverges
    else:
        offset = (0.6, -0.7) if labels is Labels.COUNTS else (-0.9, 0.08)
        start = snapped(middle + half * offset, half)
    return _window(middle - half, middle + half), plane.theta(start)


def snapped(point: Floats, span: Floats) -> Floats:
    """`point` with no more digits than a window of this size can show."""
    digits = 1 - np.floor(np.log10(span)).astype(int)
    return np.array([round(float(v), int(d)) + 0.0 for v, d in zip(point, digits, strict=True)])


def _reach_of_parameters(X: Floats) -> Floats:
    """How far each of two parameters moves, the other following, to change the scores by 1."""
    (a, b), (_, d) = np.linalg.qr(np.vstack([X, np.zeros(2)]), mode="r") / np.sqrt(len(X))
    a, d = abs(a) or 1.0, abs(d) if abs(d) > 1e-10 * abs(b) else abs(b) or 1.0
    return np.array([np.hypot(b, d) / (a * d), 1 / d])


def _window(low: Floats, high: Floats) -> Window:
    return (float(low[0]), float(high[0])), (float(low[1]), float(high[1]))

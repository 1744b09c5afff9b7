"""A cost ready to be drawn: where to look, where to start, and what to run on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from mlcore.analysis.framing import box_holding, minima_nearby, usual_start
from mlcore.analysis.plane import Plane
from mlcore.analysis.surface import condensed
from mlcore.base.arrays import Floats
from mlcore.base.outcomes import Optimum
from mlcore.loop import walk
from mlcore.losses import Labels
from mlcore.objective import Examples, Objective, Window
from mlcore.optimisers import OPTIMISERS, Run
from mlcore.optimisers.nearby import downhill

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

    @property
    def has_data(self) -> bool:
        """Whether the model can be drawn on its data."""
        return bool(self.cost.examples and self.cost.examples.model.is_a_curve)

    @property
    def reduced(self) -> bool:
        return self.cost.m > FULL_ROWS and self.cost.examples is not None

    @cached_property
    def walked(self) -> T_co:
        """The cost that runs descend: condensed when the data is large."""
        return stand_in(self.cost) if self.reduced else self.cost

    @cached_property
    def sketch(self) -> T_co:
        """The cheapest stand-in, for surfaces and previews."""
        return condensed(self.walked)

    @property
    def optimum(self) -> Optimum | None:
        """That which runs are judged against, if it is known."""
        return self.walked.optimum

    @property
    def optima(self) -> Floats:
        """The θ to mark as lowest, one per row. There may be none."""
        best = self.cost.optimum
        known = [best.theta] if best and best.exists else []
        return np.array(self.cost.minima or known, dtype=float).reshape(-1, self.cost.size)

    @property
    def centre(self) -> Floats:
        """The optimum, or with none a point on the way to it."""
        return self.plane.theta(np.mean(self.window, axis=1))

    def beside_centre(self, offset: tuple[float, float]) -> Floats:
        """A round θ, `offset` half-windows from the centre."""
        middle, half = np.mean(self.window, axis=1), np.ptp(self.window, axis=1) / 2
        return self.plane.theta(snapped(middle + half * offset, half / 10))

    def window_around(self, paths: Sequence[Floats]) -> Window:
        """The usual window, grown to hold these θ."""
        core = np.mean(self.window, axis=1) + np.outer([-1, 1], np.ptp(self.window, axis=1) / 2.8)
        return _window(*box_holding(core, [path @ self.plane.directions.T for path in paths]).T)

    def window_holding(self, theta: Floats, share: float = 1.0) -> Window:
        """A `share` of the usual window, stretched only if θ lies well outside it."""
        middle, half = np.mean(self.window, axis=1), np.ptp(self.window, axis=1) / 2 * share
        point = self.plane.place(theta)
        away = np.abs(point - middle)
        if (away <= (2.2, 1.2) * half).all():
            return _window(middle - half, middle + half)
        low = np.minimum(middle - half, point - 0.1 * away)
        return _window(low, np.maximum(middle + half, point + 0.1 * away))


def problem_of(cost: T) -> Problem[T]:
    # With one parameter there is a curve, and this plane is only its axis.
    best, axes = cost.optimum, (0, min(1, cost.size - 1))
    plane = Plane.through(best.theta if best else np.zeros(cost.size), *axes, cost.symbols)
    if cost.examples and best and cost.size > 1:
        return Problem(cost, plane, *_framing(cost.examples, best, plane))
    start = np.array(cost.start, dtype=float) if cost.start else usual_start(cost)
    if cost.window:
        return Problem(cost, plane, cost.window, start)
    lowest = minima_nearby(cost, start)
    if not len(lowest) and (found := best or downhill(cost, start)).exists:
        lowest = found.theta[None]
    box = box_holding(np.vstack([start, lowest])[:, axes], [])
    return Problem(cost, plane, _window(*box.T), start)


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

"""A two-parameter cost ready to be drawn: where to look, where to start, and what to run on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlcore.arrays import Floats
from mlcore.cost import Cost
from mlcore.landscapes import Landscape, Window
from mlcore.losses import Labels
from mlcore.optimisers import Objective
from mlcore.surface import condensed, stand_in

# Up to this many rows, runs sum over all of them and scatter plots show all of them.
FULL_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Problem:
    cost: Objective
    window: Window
    start: Floats  # a poor one, worth watching

    @property
    def data(self) -> Cost:
        """The cost, for views that need examples behind it."""
        assert isinstance(self.cost, Cost)
        return self.cost

    @property
    def has_data(self) -> bool:
        """Whether the model is a line over one feature, which can be drawn on the data."""
        return isinstance(self.cost, Cost) and self.cost.intercept

    @property
    def reduced(self) -> bool:
        return isinstance(self.cost, Cost) and self.cost.m > FULL_ROWS

    @cached_property
    def walked(self) -> Objective:
        """The cost that runs descend: condensed when the data is large."""
        return stand_in(self.data) if self.reduced else self.cost

    @cached_property
    def sketch(self) -> Objective:
        """The cheapest stand-in, for surfaces and previews."""
        return condensed(self.walked)

    @property
    def optima(self) -> Floats:
        """The points to mark as lowest, one per row. There may be none."""
        if isinstance(self.cost, Landscape):
            return np.array(self.cost.minima, dtype=float)
        best = self.cost.optimum
        return best.theta[None] if best.exists else np.empty((0, 2))

    @property
    def centre(self) -> Floats:
        """The optimum, or with none a point on the way to it."""
        return np.asarray(np.mean(self.window, axis=1))

    def beside_centre(self, offset: tuple[float, float]) -> Floats:
        """A round point, `offset` half-windows from the centre."""
        half = np.ptp(self.window, axis=1) / 2
        return snapped(self.centre + half * offset, half / 10)

    def window_holding(self, point: Floats, share: float = 1.0) -> Window:
        """A `share` of the usual window, stretched only if `point` lies well outside it."""
        half = np.ptp(self.window, axis=1) / 2 * share
        if (np.abs(point - self.centre) <= (2.2, 1.2) * half).all():
            return _window(self.centre - half, self.centre + half)
        low = np.minimum(self.centre - half, point - 0.1 * np.abs(point - self.centre))
        high = np.maximum(self.centre + half, point + 0.1 * np.abs(point - self.centre))
        return _window(low, high)


def problem_of(cost: Objective) -> Problem:
    if isinstance(cost, Landscape):
        return Problem(cost, cost.window, np.array(cost.start, dtype=float))
    centre, labels = cost.optimum.theta, cost.loss.labels
    score_size = float(np.sqrt(np.mean((cost.X @ centre) ** 2)))
    if not cost.optimum.exists and score_size > 6:  # θ runs off to infinity: show the way out
        centre, score_size = centre * 6 / score_size, 6.0

    # The window holds every θ whose scores differ from the optimum's by about `reach`.
    if labels is Labels.BINARY:
        reach = max(2.0, 1.15 * score_size)
    else:
        reach = 1.0 if labels is Labels.COUNTS else 1.2 * float(cost.y.std()) or 1.0
    half = reach * _reach_of_parameters(cost.X)

    if labels is Labels.BINARY:
        start = np.array([1.0, 0.0])  # from farther out, undamped Newton diverges
    else:
        offset = (0.6, -0.7) if labels is Labels.COUNTS else (-0.9, 0.08)
        start = snapped(centre + half * offset, half)
    return Problem(cost, _window(centre - half, centre + half), start)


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

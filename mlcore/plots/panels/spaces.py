"""The two spaces that every page puts side by side: that of the data and that of θ."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlcore.analysis.problem import FULL_ROWS, Problem
from mlcore.analysis.surface import surface
from mlcore.base.arrays import Floats, Indices
from mlcore.comparison import sampled_rows
from mlcore.cost import Cost
from mlcore.losses import Labels, Loss
from mlcore.noise import BERNOULLI
from mlcore.objective import Objective, Window
from mlcore.plots.core import figures, palette
from mlcore.plots.core.live import THETA, Coordinates, Live, live
from mlcore.plots.core.picture import Figure, Grip, Handle, Mark, Panel
from mlcore.text import Translator

_MOST_STRETCH = 5  # beyond this ratio of sides, equal scales would leave only a sliver


@dataclass(frozen=True)
class Names:
    """Plain text, possibly the user's own."""

    x: str = "x"
    y: str = "y"
    positive: str | None = None  # the class drawn at 1


@dataclass(frozen=True, eq=False)
class DataSpace:
    problem: Problem[Cost]
    names: Names
    most_rows: int = FULL_ROWS
    headroom: float = 0.08  # as shares of the range of y
    legroom: float = 0.0  # more room below, to drag a point into

    @cached_property
    def rows(self) -> Indices:
        return sampled_rows(self.problem.cost.m, self.most_rows)

    @cached_property
    def x(self) -> Floats:
        return self.problem.cost.examples.x.take(self.rows)

    @cached_property
    def labels(self) -> Floats:
        """The shown examples' y, as the engine codes it."""
        return self.problem.cost.y[self.rows]

    @property
    def y(self) -> Floats:
        return drawn(self.problem.cost.loss, self.labels)

    @cached_property
    def x_range(self) -> figures.Range:
        return figures.padded(self.x, 0.05)

    @cached_property
    def y_range(self) -> figures.Range:
        loss = self.problem.cost.loss
        if loss.labels is not Labels.BINARY:
            low, high = figures.padded(self.y, self.headroom)
            low -= self.legroom * (high - low)
            return max(low, -0.05 * high) if loss.labels is Labels.COUNTS else low, high
        return (-0.12, 1.12) if loss.noise is BERNOULLI else (-2.2, 2.2)

    @cached_property
    def figure(self) -> Figure:
        ticks: dict[str, Any] = {}
        title, loss = self.names.y, self.problem.cost.loss
        if loss.labels is Labels.BINARY:
            ticks["tickvals"] = drawn(loss, np.array([-1.0, 0, 1])).tolist()
            title = f"{title} (1 = {self.names.positive})" if self.names.positive else title
        x, y = figures.axis(self.names.x, self.x_range), figures.axis(title, self.y_range, **ticks)
        return figures.figure(x, y)

    def scores(self, theta: Any, x: Floats | None = None) -> Any:
        """z at each x, by default at the examples shown. θ is an array or a `Live`."""
        return self.problem.cost.model.scores(theta, self.x if x is None else x)

    def prediction(self, theta: Coordinates, x: Floats) -> Live:
        """h_θ at each x."""
        scores: Live = self.scores(live(theta), x)
        return scores if self._link is None else scores.through(*self._link)

    def fit(self, theta: Coordinates, **style: Any) -> Mark:
        """The model's curve across the plot."""
        x = np.linspace(*self.x_range, 2 if self._link is None else 80)
        return Mark("path", x, self.prediction(theta, x), **style)

    def grip(self, end: int, label: str, only: int | None = None) -> Grip:
        """A knob on the model's curve, near its left or right `end`.

        It turns the model about the other knob, or changes `only` one coordinate of θ.
        """
        places = np.interp([0.18, 0.82], [0, 1], self.x_range)
        model, here = self.problem.cost.model, places[end]
        rows = model.design(places)
        # The change of θ that adds 1 to the score here, and nothing at the other knob.
        per_score = np.linalg.inv(rows)[:, end]
        if only is not None:
            per_score = np.eye(model.size)[only] / (rows[end, only] or 1)
        z, predict = rows[end] @ self.problem.centre, model.link
        rise = max(float(np.diff(predict(np.clip(z, -30, 30) + np.array([-0.5, 0.5])))[0]), 0.15)
        gain = [(0.0, float(part) / rise) for part in per_score]
        height = self.prediction(THETA, np.array([here]))
        return Grip("theta", here, height, label, gain=gain, testid=f"line{end}")

    def panel(self, t: Translator, title: str, marks: Sequence[Mark], **more: Any) -> Panel:
        """The examples, under `marks`. The title says so if they are only a sample."""
        m = self.problem.cost.m
        if len(self.x) < m:
            title = t("panel.sample", title=title, shown=len(self.x), m=m)
        return Panel("data", title, self.figure, [dots(self.x, self.y), *marks], **more)

    @cached_property
    def _link(self) -> tuple[Floats, Floats] | None:
        """h sampled against z, or None when h is z itself."""
        ends = self.scores(self.problem.centre, np.array(self.x_range))
        low, high = np.clip(np.sort(ends), -600, 600)
        knots = np.union1d(np.linspace(-10, 10, 161), np.linspace(low - 4, high + 4, 100))
        predictions = self.problem.cost.model.link(knots)
        return None if np.array_equal(predictions, knots) else (knots, predictions)


@dataclass(frozen=True, eq=False)
class ParameterSpace:
    problem: Problem[Objective]
    window: Window

    @property
    def honest_angles(self) -> bool:
        """Whether both axes have the same scale."""
        width, height = np.ptp(self.window, axis=1)
        return bool(1 / _MOST_STRETCH <= width / height <= _MOST_STRETCH)

    @cached_property
    def honest_if_standardised(self) -> bool:
        """Whether there is an x to standardise, which gives θ₀ and θ₁ the same reach."""
        data = self.problem.cost.examples
        spread = data.x.std() if data else 0
        return bool(data and spread and not np.allclose([data.x.mean(), spread], [0, 1]))

    @cached_property
    def lowest(self) -> float:
        """J*, or if that is not known, about the lowest J in the window."""
        if best := self.problem.optimum:
            return best.value
        xs, ys = (np.linspace(low, high, 31) for low, high in self.window)
        costs = surface(self.problem.sketch, self.problem.plane, xs, ys)
        known = costs[np.abs(costs) < 1e300]
        return float(np.quantile(known, 0.001)) if len(known) else 0.0

    @property
    def reach(self) -> Floats:
        """Half the size of what may show. With equal scales, a view grows to its panel's shape."""
        half: Floats = np.ptp(self.window, axis=1) / 2
        return np.maximum(half * 1.1, half[::-1] * (2.1, 1.35)) if self.honest_angles else half

    @cached_property
    def contour(self) -> Figure:
        xs, ys, gaps = self._grid(self.reach, (81, 69))
        equal = {"scaleanchor": "x"} if self.honest_angles else {}
        x, y = self.axes(zeroline=False, showgrid=False)
        return figures.figure(x, y | equal, [figures.contour(xs, ys, _shades(gaps))])

    @cached_property
    def heights(self) -> tuple[Floats, Floats, Floats]:
        """J on a grid over the window, as `Live.over` takes it."""
        xs, ys, gaps = self._grid(np.ptp(self.window, axis=1) / 2, (45, 45))
        return xs, ys, gaps + self.lowest

    @cached_property
    def relief(self) -> Figure:
        xs, ys, heights = self.heights
        gaps = np.maximum(heights - self.lowest, 0)
        start_gap = float(self.problem.sketch.value(self.problem.start)) - self.lowest
        top = (
            float(min(_defined(gaps).max(), max(4 * np.median(_defined(gaps)), 1.3 * start_gap)))
            or 1.0
        )
        z = figures.axis("J", (self.lowest - 0.02 * top, self.lowest + top))
        capped = self.lowest + np.minimum(gaps, 20 * top)
        return figures.relief([*self.axes(), z], xs, ys, capped, _shades(gaps))

    def titled(self, t: Translator, key: str) -> str:
        """Says so when runs descend pooled rows. The squared loss is condensed exactly."""
        cost = self.problem.walked
        if not cost.optimum:
            return t(key.replace("panel.", "panel.function_"))
        if cost.summed and cost.summed.weights is not None:
            return t("panel.pooled", title=t(key), m=cost.m, groups=len(cost.summed.y))
        return t(key)

    def xy(self, theta: Live) -> tuple[Live, Live]:
        place = self.problem.plane.place(theta)
        return place.column(0), place.column(1)

    def height(self, theta: Live) -> Live:
        """J, read off the grid of `heights`."""
        place: Live = self.problem.plane.place(theta)
        return place.over(*self.heights)

    def grip(self, label: str, **options: Any) -> Grip:
        gain = self.problem.plane.directions.T.tolist()
        return Grip("theta", *self.xy(THETA), label, gain=gain, anywhere=True, **options)

    def optimum_mark(self, label: str) -> Mark:
        x, y = self.problem.plane.place(self.problem.optima).T
        return Mark("points", x, y, z=self.lowest, symbol="star", size=6, label=label)

    def axes(self, **extra: Any) -> tuple[figures.Axis, ...]:
        each = zip(self.problem.plane.names, self.window, strict=True)
        return tuple(figures.axis(name, span, **extra) for name, span in each)

    def _grid(self, reach: Floats, counts: tuple[int, int]) -> tuple[Floats, Floats, Floats]:
        middle = np.mean(self.window, axis=1)
        xs, ys = (np.linspace(-r, r, n) + c for c, r, n in zip(middle, reach, counts, strict=True))
        gaps = surface(self.problem.sketch, self.problem.plane, xs, ys) - self.lowest
        # Outside a function's domain nothing is drawn. A cost only lacks a value by overflow.
        blank = 1e300 if self.problem.optimum else np.nan
        return xs, ys, np.clip(np.nan_to_num(gaps, nan=blank), 0, 1e300)


def drawn(loss: Loss, labels: Floats) -> Floats:
    """Labels at the height where they are drawn: 0 and 1 beside a probability."""
    return (labels + 1) / 2 if loss.noise is BERNOULLI else labels


def dots(x: Floats, y: Floats) -> Mark:
    """Examples. They are a mark because a Plotly trace of many points is slow to change."""
    return Mark("points", x, y, color=palette.DOTS, size=1.8 if len(x) > 300 else 3.3, opacity=0.7)


def theta_handle(theta: Floats, live: bool = False) -> Handle:
    return Handle([f"theta{j}" for j in range(len(theta))], theta.tolist(), live=live)


def _defined(gaps: Floats) -> Floats:
    return known if len(known := gaps[gaps >= 0]) else np.ones(1)


def _shades(gaps: Floats) -> Floats:
    """Heights from 0 to about 1 that space the contours evenly, from a bowl to an exponential."""
    typical, high = np.quantile(_defined(gaps), [0.5, 0.97])
    typical = typical or high or 1.0
    with np.errstate(over="ignore"):
        top = np.arcsinh(np.sqrt(min(max(high / typical, 1), 1e3)))
        return np.asarray(np.arcsinh(np.sqrt(gaps / typical)) / top)

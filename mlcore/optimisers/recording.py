"""Keeping the steps of a run, and seeing where it has converged or blown up.

Steps are judged in bursts, since one call on many θ costs little more than a call on one.
"""

import math
from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property
from typing import Any, Self

import numpy as np

from mlcore.base.arrays import Flags, Floats
from mlcore.base.outcomes import BLOW_UP
from mlcore.objective import Objective
from mlcore.optimisers import Run
from mlcore.optimisers.stationary import at_rest, may_rest

STOPS = ("gradient", "step", "cost")
_LONGEST_BURST = 32
_LONGEST_CHEAP_BURST = 512  # of a function with few or no examples
_LARGEST_RECORDED_MATRIX = 20
_NO_TERMS: dict[str, Any] = {}  # for runs side by side, whose terms nobody reads
# Called after each burst, by runs that should let other work go first.
between_bursts: ContextVar[Callable[[], None]] = ContextVar("between_bursts", default=lambda: None)


class Recorder:
    """Several runs side by side. Run r stops at row `ends[r]`, and stays there."""

    thetas: Floats  # (steps + 1, runs, n), once finished
    costs: Floats  # (steps + 1, runs)

    def __init__(self, cost: Objective, start: Floats, run: Run) -> None:
        self._cost, self._run = cost, run
        # Not a bound method: that cycle would keep every step until the next collection.
        self._has_arrived = _arrival_test(cost) if cost.optimum else None
        self._points = [start.reshape(1, -1, cost.size)]
        self._values = [cost.value(self._points[0])]
        self._ceiling = BLOW_UP * (np.abs(self._values[0]) + 1)
        self._runs = np.arange(self._points[0].shape[1])
        self._burst: list[Floats] = []
        self._terms: list[dict[str, Any]] = []
        # Where a step is dear few are needed, so bursts stay short.
        self._shortest = self._length = 8 if run.method.has_alpha else 1
        cheap = not cost.optimum and cost.reads < 1_000
        self._longest = _LONGEST_CHEAP_BURST if cheap else _LONGEST_BURST
        self._extent = np.abs(self._points[0][0])
        self.ends = np.zeros(len(self._runs), dtype=np.intp)
        self.converged, self.diverged = np.zeros((2, len(self._runs)), dtype=bool)
        if run.tol is not None and run.stop == "gradient":
            self.converged |= self._within_tolerance(self._points[0], self._values[0])[0]
        self.ended = bool(self.converged.all())

    @property
    def next_theta(self) -> Floats | None:
        """Of a single run that was cut short by a step that is not finite: where that step went."""
        kept = np.abs(self.costs[-1, 0]) <= self._ceiling[0, 0]
        return (
            np.concatenate(self._points)[self.ends[0] + 1, 0] if self.diverged[0] and kept else None
        )

    def add(self, theta: Floats, terms: dict[str, Any]) -> None:
        if self._cost.size > _LARGEST_RECORDED_MATRIX:
            terms = {name: term for name, term in terms.items() if np.ndim(term) < 2}
        self._burst.append(theta)
        self._terms.append(terms if len(self._runs) == 1 else _NO_TERMS)
        if len(self._burst) == self._length:
            self._judge_burst()

    def finished(self) -> Self:
        if self._burst:
            self._judge_burst()
        held = np.minimum(np.arange(self.ends.max() + 1)[:, None], self.ends), self._runs
        self.thetas, self.costs = (
            np.concatenate(self._points)[held],
            np.concatenate(self._values)[held],
        )
        return self

    @cached_property
    def terms(self) -> dict[str, Any]:
        """Of a single run, one row per step."""
        steps = self._terms[: self.ends[0]]
        columns = {name: [step[name] for step in steps] for name in (steps[0] if steps else ())}
        if batches := columns.get("rows"):
            width = len(batches[0])
            columns["rows"] = [
                rows if len(rows) == width else np.append(rows, [-1] * (width - len(rows)))
                for rows in batches
            ]
        return {name: np.array(column) for name, column in columns.items()}

    def _judge_burst(self) -> None:
        points, runs = (
            np.array(self._burst).reshape(len(self._burst), -1, self._cost.size),
            self._runs,
        )
        values = self._cost.value(points)
        lost = ~(np.isfinite(values) & np.isfinite(points).all(axis=-1))
        blown = lost | (np.abs(values) > self._ceiling)
        arrived = self._has_arrived or self._has_come_to_rest
        is_there = arrived if self._run.tol is None else self._within_tolerance
        stops = blown | is_there(points, values)
        last = np.where(stops.any(axis=0), stops.argmax(axis=0), len(points) - 1)
        running, before = ~(self.converged | self.diverged), len(self._terms) - len(points)
        self.ends[running] = (before + 1 + last - lost[last, runs])[running]
        self.diverged |= running & blown[last, runs]
        self.converged |= running & stops[last, runs] & ~self.diverged
        self.ended = bool((self.converged | self.diverged).all())
        between_bursts.get()()
        self._points.append(points)
        self._values.append(values)
        self._burst, self._length = [], min(self._shortest + len(self._terms) // 3, self._longest)

    def _within_tolerance(self, points: Floats, values: Floats) -> Flags:
        if self._run.stop == "gradient":
            vectors = self._cost.gradient(points)
        elif self._run.stop == "step":
            vectors = np.diff(points, axis=0, prepend=self._points[-1][-1:])
        else:
            vectors = np.diff(values, axis=0, prepend=self._values[-1][-1:])[..., None]
        return np.asarray(np.hypot.reduce(vectors, axis=-1, initial=0) <= (self._run.tol or 0.0))

    def _has_come_to_rest(self, points: Floats, values: Floats) -> Flags:
        """Each θ is only looked at once the burst's last one suggests that it is worth it."""
        self._extent = np.fmax(self._extent, np.abs(points).max(axis=0))
        # One point is much quicker to evaluate as a vector than as a table of one row.
        alone = 0 if len(self._runs) == 1 else ~(self.converged | self.diverged)
        if not may_rest(self._cost, points[-1][alone], self._extent[alone]):
            return np.zeros(values.shape, dtype=bool)
        return at_rest(self._cost, points, self._extent)


def _arrival_test(cost: Objective) -> Callable[[Floats, Floats], Flags]:
    """Whether each θ has converged.

    A small gradient proves nothing on badly scaled or separable data, so a convex cost is judged
    against its exact optimum, in a measure that does not depend on the features' units.
    """
    best = cost.optimum
    if not (cost.convex and best):
        return lambda thetas, _: np.abs(cost.gradient(thetas)).max(axis=-1) < 1e-7
    if not best.exists:
        return lambda _, values: np.zeros(values.shape, dtype=bool)
    lowest, theta = best.value, best.theta
    if not cost.smooth:
        slack = 1e-9 * lowest + 1e-14 * float(cost.value(np.zeros(cost.size)))
        return lambda _, values: values <= lowest + slack

    hessian = cost.hessian(theta)
    magnitude = float(np.abs(theta) @ np.abs(hessian) @ np.abs(theta))
    # A perfect fit has J* = 0; then only the rounding of θ itself sets the tolerance.
    tolerance = (1e-14 * abs(lowest) + 1e-26 * magnitude) or 1e-16
    rounding = 1e-14 * math.sqrt(magnitude * abs(lowest))

    def has_arrived(thetas: Floats, values: Floats) -> Flags:
        error = thetas - theta
        near: Flags = ((error @ hessian) * error).sum(axis=-1) <= 2 * tolerance
        return near & (values <= lowest + 1e3 * tolerance + rounding)

    return has_arrived

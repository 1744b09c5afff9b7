"""Runs as live arrays: where each method stands at the clock's tick, and on the α ladder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlcore.base.arrays import Floats, Indices
from mlcore.optimisers.recording import Recorder
from mlcore.plots.core import figures
from mlcore.plots.core.live import CLOCK, SLIDER, Live, late, live, moving
from mlcore.plots.core.palette import Style, method_style
from mlcore.plots.core.picture import Clock, Late, Mark, Panel, Slot
from mlcore.run import Trace
from mlcore.text import Translator

_DECADES_SHOWN = 12


@dataclass(frozen=True, eq=False)
class Walk:
    trace: Trace
    label: str
    style: Style
    step: Live  # fractional while the player glides between two steps
    times: Floats  # the clock's reading at each step that the run could take
    ladder: str | None = None  # the late array that previews other values of α

    @cached_property
    def thetas(self) -> Live:
        return self._per_step("thetas", self.trace.thetas)

    @cached_property
    def gaps(self) -> Live:
        """J − J*."""
        return self._per_step("gaps", self.trace.gaps)

    @cached_property
    def costs(self) -> Live:
        if not self.ladder:
            return live(self.trace.costs)
        # The ladder holds gaps, which keep more digits. With no known optimum, they are from 0.
        lowest = self.trace.cost.optimum.value if self.trace.cost.optimum else 0.0
        return moving("slider", late(f"{self.ladder} gaps").at(SLIDER) + lowest, self.trace.costs)

    @cached_property
    def readings(self) -> Live:
        """Of the clock."""
        return self._per_step("readings", self.times[: self.trace.steps + 1])

    def _per_step(self, name: str, exact: Floats) -> Live:
        if not self.ladder:
            return live(exact)
        return moving("slider", late(f"{self.ladder} {name}").at(SLIDER), exact)

    @cached_property
    def row(self) -> Live:
        if not self.ladder:
            return self.step
        return moving("slider", late(f"{self.ladder} rows").at(self.step, smooth=True), self.step)

    @property
    def theta(self) -> Live:
        return self.thetas.at(self.row, smooth=True)

    def path(self, x: Live, y: Live, z: Live | None = None, size: float = 0) -> Mark:
        width = 1.5 if self.trace.run.stochastic else 2.2
        line = Mark("path", x, y, z=z, upto=self.row, width=width, size=size, label=self.label)
        return replace(line, color=self.style.color, symbol=self.style.symbol)


def timeline(
    t: Translator,
    traces: Sequence[Trace],
    steps: int,
    by_examples: bool = False,
    opens_at: int | None = None,
) -> tuple[list[Walk], Clock]:
    """The runs on one clock. Counting examples, it ticks whenever some method takes a step."""
    if not any(trace.method.has_alpha for trace in traces):
        steps = max([trace.steps for trace in traces] + [1])
    times = [_times(trace, steps, by_examples) for trace in traces]
    ticks = np.unique(np.concatenate([[0.0], *times])) if by_examples else np.arange(steps + 1.0)
    walks = []
    for trace, own in zip(traces, times, strict=True):
        step = CLOCK
        if by_examples:  # no gliding: a batch method stays put until it has read everything
            step = live(np.searchsorted(own, ticks, side="right") - 1).at(CLOCK)
        name = trace.method.name
        walks.append(Walk(trace, t(f"method.{name}.short"), method_style(name), step, own))
    caption = t("clock.examples" if by_examples else "clock.updates", count="{}")
    reading = Slot(live(ticks).at(CLOCK) if by_examples else CLOCK, form="whole")
    return walks, Clock(len(ticks) - 1, caption, reading, opens_at)


def convergence_panel(
    t: Translator, walks: Sequence[Walk], first_gap: float, by_examples: bool, exists: bool = True
) -> Panel:
    """J − J* on a log scale. Its axes depend on no run, so they hold still when one diverges."""
    top = 10 ** np.ceil(np.log10(first_gap or 1.0) + 0.7)
    floor = top / 10**_DECADES_SHOWN
    x, when = time_axis(t, walks, by_examples)
    # A log axis would send a 0 infinitely far, so these sampled curves stop it near the edge.
    resting = np.array([0, floor / 30, floor]), np.array([floor / 30, floor / 30, floor])
    marks = [walk.path(when(walk), walk.gaps.through(*resting)) for walk in walks]
    y = figures.axis("J − J*" if exists else "J − inf J", (floor, top), log=True)
    return Panel("side", t("panel.convergence"), figures.figure(x, y), marks)


def time_axis(
    t: Translator, walks: Sequence[Walk], by_examples: bool
) -> tuple[figures.Axis, Callable[[Walk], Live]]:
    """The clock's axis, and where each step of a run falls on it."""
    last = max([walk.times[-1] for walk in walks] + [1.0])
    if not by_examples:
        return figures.axis(t("axis.updates"), (0, last)), lambda walk: walk.readings
    from_edge = np.array([0.0, 1, 2]), np.array([0.7, 1, 2])
    x = figures.axis(t("axis.examples"), (0.7, last), log=True)
    return x, lambda walk: walk.readings.through(*from_edge)


def ladder_arrays(name: str, runs: Recorder, lowest: float | None, times: Floats) -> Late:
    kept = _kept_steps(len(runs.costs) - 1)
    costs = runs.costs[kept].T
    arrays = {
        "thetas": runs.thetas[kept].swapaxes(0, 1),
        "gaps": costs if lowest is None else np.maximum(costs - lowest, 0),
        "readings": times[np.minimum(kept, runs.ends[:, None])],
        "rows": np.interp(np.arange(len(runs.costs)), kept, np.arange(len(kept))),
    }
    return Late({f"{name} {part}": array for part, array in arrays.items()})


def _kept_steps(steps: int) -> Indices:
    """The first steps, then a few. An odd stride keeps both sides of a zigzag."""
    stride = max(1, (steps - 40) // 80) | 1
    return np.union1d(np.arange(min(steps, 40)), [*range(40, steps, stride), steps])


def _times(trace: Trace, steps: int, by_examples: bool) -> Floats:
    updates = np.arange((steps if trace.method.has_alpha or not by_examples else trace.steps) + 1.0)
    return trace.examples_after(updates) if by_examples else updates

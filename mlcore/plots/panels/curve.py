"""A function of one variable, with the steps on its curve."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.objective import Objective
from mlcore.plots.core import figures, palette
from mlcore.plots.core.live import THETA, live, moving
from mlcore.plots.core.picture import Grip, Mark, Panel
from mlcore.plots.panels.timeline import Walk
from mlcore.text import Translator

_SAMPLES = 601


@np.errstate(all="ignore")
def curve_panel(
    t: Translator,
    cost: Objective,
    span: figures.Range,
    heights: figures.Range | None,
    walks: Sequence[Walk],
    selected: Walk | None,
    start: Floats,
    name: str = "J",
) -> Panel:
    xs = np.linspace(*span, _SAMPLES)
    ys = cost.value(xs[:, None])
    heights = heights or _heights(ys, [walk.trace.costs[0] for walk in walks], name != "J")
    marks = [Mark("path", xs, _broken_at_poles(ys, heights), width=2.5, gaps=True)]
    for walk in walks:
        if walk.trace.cost is not cost:  # it holds other constants, so it has a curve of its own
            own = _broken_at_poles(walk.trace.cost.value(xs[:, None]), heights)
            marks.append(Mark("path", xs, own, color=walk.style.color, width=1, gaps=True))
    if selected:
        marks.append(_local_model(t, selected, xs))
    marks += [walk.path(walk.thetas.column(0), walk.costs, size=3) for walk in walks]
    x, known = THETA.column(0), np.isfinite(ys)
    riding = x.through(xs, np.clip(np.where(known, ys, heights[1]), *heights))
    y = moving("theta", riding, cost.value(start))
    grip = Grip.cursor("theta", x, y, t("grip.start"), caption=t("mark.start"))
    figure = figures.figure(figures.axis(cost.symbols[0], span), figures.axis(name, heights))
    return Panel("cost", t("panel.curve", name=name), figure, marks, [grip], zoomable=True)


def _local_model(t: Translator, walk: Walk, xs: Floats) -> Mark:
    """At the step shown: the tangent, or for a method that uses curvature, the parabola."""
    trace, curved = walk.trace, walk.trace.method.needs_curvature
    bends = trace.cost.hessian(trace.thetas)[:, 0, 0] * curved
    now = live(np.column_stack([trace.costs, trace.gradients[:, 0], bends])).at(walk.step)
    whole = curved or trace.method.name == "tangents"
    offsets = np.ptp(xs) * (
        np.sinh(np.linspace(-3, 3, 61)) / 10 if whole else np.array([-1, 1]) / 7
    )
    x = live(trace.thetas[:, 0]).at(walk.step) + offsets
    y = now @ np.array([np.ones_like(offsets), offsets, offsets**2 / 2])
    label = t("newton.log_model" if curved else "newton.slope_model")
    line = Mark("path", x, y, color=palette.MUTED, width=1.5, dash=(6, 4), label=label)
    return replace(line, when=moving("slider", 0, 1), gaps=True)


def _heights(ys: Floats, starts: Sequence[float], with_zero: bool) -> figures.Range:
    """Room for the starts and the valleys. Steep ends and poles would flatten the rest."""
    known = ys[np.abs(ys) < 1e300]
    if not len(known):
        return figures.padded([*starts, 0.0])
    low, lower, upper, high = np.quantile(known, [0, 0.1, 0.75, 1])
    reach = 1.2 * (upper - lower)
    return figures.padded(
        [max(low, lower - reach), min(high, upper + reach), *starts, *[0] * with_zero]
    )


def _broken_at_poles(ys: Floats, heights: figures.Range) -> Floats:
    """No line is drawn from far above the plot to far below it."""
    low, high = heights
    side = (ys > high).astype(int) - (ys < low)
    leaps = np.append(side[1:] * side[:-1] < 0, False)
    bounded = np.clip(ys, low - 50 * (high - low), high + 50 * (high - low))
    return np.where(leaps | ~np.isfinite(ys), np.nan, bounded)

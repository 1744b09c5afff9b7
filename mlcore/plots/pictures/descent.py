"""The picture of a descent: paths on the cost, fits on the data, and a side panel."""

from collections.abc import Sequence

from mlcore.base.arrays import Floats
from mlcore.plots.core.live import THETA, moving
from mlcore.plots.core.picture import Clock, Mark, Panel, Picture
from mlcore.plots.panels.inspector import Side
from mlcore.plots.panels.spaces import DataSpace, ParameterSpace, theta_handle
from mlcore.plots.panels.timeline import Walk
from mlcore.text import Translator


def descent_picture(
    t: Translator,
    space: ParameterSpace,
    data: DataSpace | None,
    walks: Sequence[Walk],
    clock: Clock,
    start: Floats,
    side: Side,
    solid: bool = False,
) -> Picture:
    marks = [] if solid else list(side.on_parameters)
    for walk in walks:
        dots = 0 if walk.trace.method.stochastic else 2.4
        costs = walk.gaps + space.lowest if solid else None
        marks.append(walk.path(*space.xy(walk.thetas), costs, dots))
    marks.append(space.optimum_mark(t("mark.optimum")))
    panels, heights = [_cost_panel(t, space, marks, start, solid)], {}
    if data:
        fits = [
            data.fit(walk.theta, color=walk.style.color, dash=walk.style.dash, label=walk.label)
            for walk in walks
        ]
        panels.append(data.panel(t, t("panel.fits"), [*fits, *side.on_data]))
        heights["data"] = "minmax(35%, 1fr)"
    if side.panel:
        panels.append(side.panel)
        heights["side"] = "1fr"
    if side.card and side.card.area:
        heights[side.card.area] = "minmax(0, auto)"
    return Picture(
        t,
        panels,
        areas=[f"cost {area}" for area in heights] or ["cost cost"],
        columns="11fr 9fr",
        rows=" ".join(heights.values()) or "1fr",
        cards=[side.card] if side.card else [],
        clock=clock,
        handles={"theta": theta_handle(start, live=True)},
    )


def _cost_panel(
    t: Translator, space: ParameterSpace, marks: Sequence[Mark], start: Floats, solid: bool
) -> Panel:
    z = moving("theta", space.height(THETA), space.problem.walked.value(start)) if solid else None
    grip = space.grip(t("grip.start"), z=z, caption=t("mark.start"))
    figure, title = (space.relief, "panel.relief") if solid else (space.contour, "panel.contour")
    return Panel("cost", space.titled(t, title), figure, marks, [grip], zoomable=True)

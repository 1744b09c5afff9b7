"""The picture of a descent: paths on the cost, fits on the data, and a side panel."""

from collections.abc import Sequence

from mlcore.base.arrays import Floats
from mlcore.plots.core.live import from_input, moving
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
    panels = [_parameter_panel(t, space, walks, start, solid, side.on_parameters)]
    if data:
        panels.append(_data_panel(t, data, walks, side.on_data))
    if side.panel:
        panels.append(side.panel)
    heights = {"data": "minmax(35%, 1fr)"} if data else {}
    if side.panel:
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


def _parameter_panel(
    t: Translator,
    space: ParameterSpace,
    walks: Sequence[Walk],
    start: Floats,
    solid: bool,
    extra: Sequence[Mark],
) -> Panel:
    marks = [] if solid else list(extra)
    for walk in walks:
        dots = 0 if walk.trace.method.stochastic else 2.4
        marks.append(
            walk.path(*space.xy(walk.thetas), walk.gaps + space.lowest if solid else None, dots)
        )
    marks.append(space.optimum_mark(t("mark.optimum")))
    theta, height = from_input("theta"), None
    if solid:
        exact = space.problem.walked.value(start)
        height = moving("theta", space.problem.plane.place(theta).over(*space.heights), exact)
    grip = space.grip(theta, t("grip.start"), z=height, caption=t("mark.start"))
    figure = space.relief if solid else space.contour
    title = space.titled(t, "panel.relief" if solid else "panel.contour")
    return Panel("cost", title, figure, marks, [grip], zoomable=True)


def _data_panel(
    t: Translator, data: DataSpace, walks: Sequence[Walk], extra: Sequence[Mark]
) -> Panel:
    fits = [
        data.fit(walk.theta, color=walk.style.color, dash=walk.style.dash, label=walk.label)
        for walk in walks
    ]
    return data.panel(t, t("panel.fits"), [*fits, *extra])

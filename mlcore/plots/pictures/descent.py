"""The picture of a descent: paths on the cost, fits on the data, and a side panel."""

from collections.abc import Sequence

from mlcore.base.arrays import Floats
from mlcore.plots.core.live import THETA, moving
from mlcore.plots.core.picture import Card, Clock, Mark, Panel, Picture
from mlcore.plots.panels.spaces import DataSpace, ParameterSpace, theta_handle
from mlcore.plots.panels.timeline import Walk
from mlcore.text import Translator


def descent_picture(
    t: Translator, main: Panel, beside: Sequence[Panel | Card | None], clock: Clock, start: Floats
) -> Picture:
    """What is `beside` the main panel is stacked, in that order."""
    panels = [part for part in beside if isinstance(part, Panel)]
    heights = {part.area: "minmax(0, auto)" for part in beside if part}
    heights |= {
        panel.area: "minmax(35%, 1fr)" if panel.area == "data" else "1fr" for panel in panels
    }
    areas, columns = [f"cost {area}" for area in heights] or ["cost cost"], "11fr 9fr"
    if "formula" in heights and len(panels) == 2:  # it leaves no height for two plots in a stack
        left, right = (panel.area for panel in panels)
        del heights[right]
        heights[left], columns = "1fr", "9fr 6fr 6fr"
        areas = [f"cost {area} {right if area == left else area}" for area in heights]
    return Picture(
        t,
        [main, *panels],
        areas=areas,
        columns=columns,
        rows=" ".join(heights.values()) or "1fr",
        cards=[part for part in beside if isinstance(part, Card)],
        clock=clock,
        handles={"theta": theta_handle(start, live=True)},
    )


def surface_panel(
    t: Translator,
    space: ParameterSpace,
    walks: Sequence[Walk],
    start: Floats,
    extra: Sequence[Mark] = (),
    solid: bool = False,
) -> Panel:
    marks = [] if solid else list(extra)
    for walk in walks:
        dots = 0 if walk.trace.run.stochastic else 2.4
        marks.append(walk.path(*space.xy(walk.thetas), walk.costs if solid else None, dots))
    marks.append(space.optimum_mark(t("mark.optimum")))
    z = moving("theta", space.height(THETA), space.problem.walked.value(start)) if solid else None
    grip = space.grip(t("grip.start"), z=z, caption=t("mark.start"))
    figure, title = (space.relief, "panel.relief") if solid else (space.contour, "panel.contour")
    return Panel("cost", space.titled(t, title), figure, marks, [grip], zoomable=True)


def fits_panel(
    t: Translator, data: DataSpace, walks: Sequence[Walk], extra: Sequence[Mark] = ()
) -> Panel:
    fits = [
        data.fit(walk.theta, color=walk.style.color, dash=walk.style.dash, label=walk.label)
        for walk in walks
    ]
    return data.panel(t, t("panel.fits"), [*fits, *extra])

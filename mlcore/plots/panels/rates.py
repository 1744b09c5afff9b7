"""The learning-rate view: steps to converge against α, with its zones."""

import numpy as np

from mlcore.analysis.ladder import GAP_DIVIDED_BY, Survey
from mlcore.base.arrays import Floats
from mlcore.plots.core import figures, palette
from mlcore.plots.core.live import SLIDER, live
from mlcore.plots.core.picture import Mark, Panel
from mlcore.plots.panels.timeline import Walk
from mlcore.text import Translator

_ZONES = {
    "crawling": (palette.MUTED, True),
    "oscillating": (palette.GOLD, False),
    "diverging": (palette.RED, True),
}


def rate_panel(t: Translator, walk: Walk, alphas: Floats, found: Survey, most_steps: int) -> Panel:
    edges = np.concatenate([alphas[:1] / 1.1, np.sqrt(alphas[1:] * alphas[:-1]), alphas[-1:] * 1.1])
    top = 4.0 * most_steps
    marks = []
    for name, (color, on_top) in _ZONES.items():
        inside = np.array([False, *(zone == name for zone in found.zones), False])
        left, right = edges[np.flatnonzero(np.diff(inside))].reshape(-1, 2).T
        if len(left):
            widest, height = (right / left).argmax(), top / 1.9 if on_top else 1.6
            middle, label = np.sqrt(left * right)[widest], t(f"zone.{name}")
            floor, ceiling = np.full_like(left, 0.1), np.full_like(left, 2 * top)
            marks.append(Mark("bars", left, floor, right, ceiling, color=color, opacity=0.13))
            marks.append(Mark("text", middle, height, color=color, label=label, centred=True))
    color, needed = walk.style.color, found.steps_needed
    here = live(alphas).at(SLIDER)
    marks += [
        Mark.guide(here, (0.1, 2 * top), color, dash=(3, 3)),
        Mark("path", alphas, needed, gaps=True, color=color),
        Mark("points", alphas, needed, gaps=True, color=color, size=2),
        Mark("points", here, live(needed).at(SLIDER), gaps=True, color=color, size=5),
    ]
    if np.isnan(needed).all():
        middle, label = np.sqrt(edges[0] * edges[-1]), t("zone.none", most=most_steps)
        marks.append(Mark("text", middle, np.sqrt(top), label=label, centred=True))
    x = figures.axis("α", (edges[0], edges[-1]), log=True)
    y = figures.axis(t("axis.updates"), (0.8, top), log=True)
    title = t("panel.rate", method=walk.label, factor=GAP_DIVIDED_BY)
    return Panel("side", title, figures.figure(x, y), marks)

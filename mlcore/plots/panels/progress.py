"""J, ‖∇J‖ and each coordinate against the step: what can be plotted with no optimum in hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.plots.core import figures
from mlcore.plots.core.live import live, moving
from mlcore.plots.core.palette import MUTED, nth_style
from mlcore.plots.core.picture import Panel
from mlcore.plots.panels.timeline import Walk, time_axis
from mlcore.text import Translator

_DECADES_SHOWN = 10


def cost_panel(t: Translator, walks: Sequence[Walk], area: str, by_examples: bool = False) -> Panel:
    x, when = time_axis(t, walks, by_examples)
    marks = [walk.path(when(walk), walk.costs) for walk in walks]
    y = figures.axis("J", held_range([walk.trace.costs for walk in walks]))
    return Panel(area, t("panel.cost"), figures.figure(x, y), marks)


def slope_panel(t: Translator, walks: Sequence[Walk]) -> Panel:
    x, _ = time_axis(t, walks, False)
    with np.errstate(all="ignore"):
        norms = [np.linalg.norm(walk.trace.gradients, axis=1) for walk in walks]
    first = max([each[0] for each in norms if np.isfinite(each[0])], default=1.0)
    top = 10 ** np.ceil(np.log10(np.clip(first or 1.0, 1e-200, 1e200)) + 0.7)
    floor, marks = top / 10**_DECADES_SHOWN, []
    for walk, norm in zip(walks, norms, strict=True):
        path = walk.path(live(np.arange(len(norm))), live(np.clip(norm, floor / 30, 1e300)))
        # The ladder of α holds no gradients, so its run stands back while α is dragged.
        exact = moving("slider", 0, 1) if walk.ladder else None
        marks.append(replace(path, upto=walk.step, when=exact, gaps=True))
    y = figures.axis("‖∇J‖", (floor, top), log=True)
    return Panel("side", t("panel.slope"), figures.figure(x, y), marks)


def coordinates_panel(t: Translator, walks: Sequence[Walk], selected: Walk | None) -> Panel:
    """The selected run's coordinates, each in its colour, over those of the others."""
    x, when = time_axis(t, walks, False)
    marks = []
    for walk in sorted(walks, key=lambda walk: walk is selected):
        for j, name in enumerate(walk.trace.cost.symbols):
            path = walk.path(when(walk), walk.thetas.column(j))
            if walk is selected:
                style = nth_style(j)
                marks.append(replace(path, color=style.color, symbol=style.symbol, label=name))
            else:
                marks.append(replace(path, width=1, opacity=0.3, label=None, color=MUTED))
    y = figures.axis("θ", held_range([walk.trace.thetas for walk in walks]))
    title = t("panel.coordinates", method=selected.label) if selected else ""
    return Panel("cost", title, figures.figure(x, y), marks)


def held_range(series: Sequence[Floats]) -> figures.Range:
    """One that shows every start, and the rest of each series unless that runs away."""
    if not series:
        return 0.0, 1.0
    early = np.concatenate([np.ravel(each[0]) for each in series])
    tame = [each for each in series if np.abs(each).max() < 1e3 * (np.abs(early).max() + 1)]
    return figures.padded(np.concatenate([early, *map(np.ravel, tame or [early * 3, early * 0])]))

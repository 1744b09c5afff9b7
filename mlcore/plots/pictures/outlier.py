"""One point dragged away, and what it does to the fit under each loss."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.model import symbol
from mlcore.plots.core import figures, markup, palette
from mlcore.plots.core.live import from_input, live
from mlcore.plots.core.markup import tag
from mlcore.plots.core.picture import Card, Grip, Handle, Mark, Panel, Picture
from mlcore.plots.panels.spaces import DataSpace, ParameterSpace
from mlcore.text import Translator


def outlier(
    t: Translator,
    data: DataSpace,
    point: tuple[float, float, int],
    before: Mapping[str, Floats],
    after: Mapping[str, Floats],
) -> Picture:
    """`data` is as it was. `before` and `after` give θ for each loss."""
    moved, xs, ys = from_input("point"), live(data.x), live(data.y)
    x, y, row = (moved.column(j) for j in range(3))
    home = xs.at(row), ys.at(row)
    fits = [
        Mark("segments", *home, x, y, color=palette.MUTED, width=1, dash=(3, 3)),
        Mark("points", *home, color=palette.PAPER, size=4),
        Mark("points", *home, color=palette.MUTED, symbol="ring", size=3.5, width=1),
    ]
    shifts, rows = [], []
    for name, theta in after.items():
        style, label = palette.loss_style(name), t(f"loss.{name}.name")
        fits.append(data.fit(theta, color=style.color, dash=style.dash, width=2.5, label=label))
        was, now = data.problem.plane.place(np.array([before[name], theta]))
        shifts.append(Mark("segments", *was, *now, color=style.color, dash=style.dash))
        shifts.append(Mark.markers(style, *now, size=5.5, label=label))
        numbers = [t.number(n, 3) for n in (theta[0], before[name][1], theta[1])]
        rows.append([markup.legend(style, label), *numbers])
    grip = Grip("point", x, y, t("grip.point"), anywhere=True, among=(xs, ys), testid="point")
    grip = replace(grip, caption=t("losses.drag_me"))
    across, up = ParameterSpace(data.problem, data.problem.window).axes()
    header = [t("setting.loss"), symbol(0), t("losses.slope_before"), t("losses.slope_now")]
    words = markup.escaped(markup.table(header, rows), tag("p", t("losses.about_outlier")))
    return Picture(
        t,
        [
            data.panel(t, t("losses.drag_a_point"), fits, grips=[grip]),
            Panel("theta", t("losses.optima_move"), figures.figure(across, up), shifts),
        ],
        areas=["data theta", "data table"],
        columns="3fr 2fr",
        rows="minmax(40%, 1fr) minmax(0, auto)",
        cards=[Card(words, area="table")],
        handles={"point": Handle(("point_x", "point_y", "point"), point, live=True)},
    )

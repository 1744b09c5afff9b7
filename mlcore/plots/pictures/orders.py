"""Correct digits per step, and the order of convergence that they reveal."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlcore.analysis.convergence import measured_order, relative_errors
from mlcore.plots.core import figures, markup, palette
from mlcore.plots.core.live import CLOCK, live
from mlcore.plots.core.markup import Slots, tag
from mlcore.plots.core.palette import method_style
from mlcore.plots.core.picture import Clock, Mark, Panel, Picture, Slot
from mlcore.run import Trace
from mlcore.text import Translator

_STEPS_SHOWN = 30
_MOST_DIGITS = 16


def orders_picture(t: Translator, traces: Sequence[Trace]) -> Picture:
    slots, by_step, rows = Slots(), [], []
    by_error = [
        Mark(
            "segments",
            0,
            0,
            9,
            9 * q,
            color=palette.MUTED,
            width=1,
            dash=(4, 3),
            label=t("newton.slope", q=q),
        )
        for q in (1, 2)
    ]
    for trace in traces:
        style, name = method_style(trace.method.name), t(f"method.{trace.method.name}.short")
        digits = -np.log10(relative_errors(trace))
        dots = Mark(
            "points",
            digits[:-1],
            digits[1:],
            color=style.color,
            symbol=style.symbol,
            size=3.5,
            label=name,
        )
        by_error.append(dots)
        by_step.append(replace(dots, kind="path", x=np.arange(len(digits)), y=digits, upto=CLOCK))
        order = t.fixed(q, 2) if np.isfinite(q := measured_order(trace)) else t("newton.no_order")
        rows.append(
            [tag("b", markup.glyph(style), name), slots.text(live(digits).at(CLOCK), 3), order]
        )
    digits_axis = figures.axis(t("newton.digits"), (-1, _MOST_DIGITS + 0.5))
    steps_axis = figures.axis(t("axis.updates"), (0, _STEPS_SHOWN))
    before = figures.axis(t("newton.digits_before"), (-1, 9))
    after = figures.axis(t("newton.digits_after"), (-1, _MOST_DIGITS + 0.5))
    table = markup.table([t("setting.focus"), t("newton.digits"), t("newton.measured_order")], rows)
    return Picture(
        t,
        [
            Panel(
                "digits", t("newton.digits_title"), figures.figure(steps_axis, digits_axis), by_step
            ),
            Panel("order", t("newton.order_title"), figures.figure(before, after), by_error),
        ],
        areas=["digits order", "digits numbers"],
        columns="11fr 9fr",
        rows="minmax(40%, 1fr) minmax(0, auto)",
        cards=[slots.card(table, tag("p", t("newton.about_order")), area="numbers")],
        clock=Clock(_STEPS_SHOWN, t("clock.updates", count="{}"), Slot(CLOCK, form="whole")),
    )

"""Correct digits per step, and the order of convergence that they reveal."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlcore.analysis.convergence import measured_order, relative_errors
from mlcore.plots.core import figures, markup, palette
from mlcore.plots.core.live import CLOCK, live
from mlcore.plots.core.markup import Slots, tag
from mlcore.plots.core.picture import Clock, Mark, Panel, Picture
from mlcore.run import Trace
from mlcore.text import Translator

_STEPS_SHOWN = 30
_DIGITS_SHOWN = (-1, 16.5)


def orders_picture(t: Translator, traces: Sequence[Trace]) -> Picture:
    slots, by_step, by_error, rows = Slots(), [], [], []
    for q in (1, 2):
        slope = Mark("segments", 0, 0, 9, 9 * q, color=palette.MUTED, width=1, dash=(4, 3))
        by_error.append(replace(slope, label=t("newton.slope", q=q)))
    for trace in traces:
        method, order = trace.method.name, measured_order(trace)
        style, name = palette.method_style(method), t(f"method.{method}.short")
        digits = -np.log10(relative_errors(trace))
        dots = Mark.markers(style, digits[:-1], digits[1:], size=3.5, label=name)
        by_error.append(dots)
        by_step.append(replace(dots, kind="path", x=np.arange(len(digits)), y=digits, upto=CLOCK))
        measured = t.fixed(order, 2) if np.isfinite(order) else t("newton.no_order")
        rows.append([markup.legend(style, name), slots.text(live(digits).at(CLOCK), 3), measured])
    steps = figures.axis(t("axis.updates"), (0, _STEPS_SHOWN))
    correct = figures.axis(t("newton.digits"), _DIGITS_SHOWN)
    before = figures.axis(t("newton.digits_before"), (-1, 9))
    after = figures.axis(t("newton.digits_after"), _DIGITS_SHOWN)
    table = markup.table([t("setting.focus"), t("newton.digits"), t("newton.measured_order")], rows)
    return Picture(
        t,
        [
            Panel("digits", t("newton.digits_title"), figures.figure(steps, correct), by_step),
            Panel("order", t("newton.order_title"), figures.figure(before, after), by_error),
        ],
        areas=["digits order", "digits numbers"],
        columns="11fr 9fr",
        rows="minmax(40%, 1fr) minmax(0, auto)",
        cards=[slots.card(table, tag("p", t("newton.about_order")), area="numbers")],
        clock=Clock.of_updates(t, _STEPS_SHOWN),
    )

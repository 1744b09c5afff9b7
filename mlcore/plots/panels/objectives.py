"""L, ℓ and J side by side: one objective written three ways, under one shared cursor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.plots.core import figures, palette
from mlcore.plots.core.live import Live, moving
from mlcore.plots.core.markup import Html, Slots, filled, note, tag
from mlcore.plots.core.picture import Grip, Mark, Panel
from mlcore.text import Translator

COLORS = {"likelihood": palette.PURPLE, "log": palette.GREEN, "cost": palette.ORANGE}
_DROPS = np.linspace(-30, 0, 301)
_LARGEST_LOG = 1e10  # beyond it, a float no longer holds the digits of its exponential


@dataclass(frozen=True)
class Magnified:
    """L in units of the power of ten just below its peak, since L itself may underflow."""

    log_peak: float

    @property
    def log_unit(self) -> float:
        if abs(self.log_peak) > _LARGEST_LOG:
            return self.log_peak
        power = np.floor(self.log_peak / np.log(10))
        return float(power * np.log(10)) if abs(power) > 3 else 0.0

    @property
    def top(self) -> float:
        return float(np.exp(self.log_peak - self.log_unit))

    def of(self, log: Floats) -> Floats:
        return np.asarray(self.top * np.exp(np.minimum(log - self.log_peak, 0)))

    def live(self, log: Live) -> Live:
        # Flat at both ends, since a curve is read beyond them along its last piece.
        knots = np.concatenate([[-200, -100], _DROPS, [1]])
        shares = np.concatenate([[0, 0], np.exp(_DROPS), [1]])
        return (log - self.log_peak).through(knots, self.top * shares)

    def axis(self, t: Translator) -> figures.Axis:
        title = "L"
        if abs(self.log_peak) > _LARGEST_LOG:
            title = "L / max L"
        elif self.log_unit:
            title = f"L ({t.from_log(self.log_unit, 1).removeprefix('1')})"
        return figures.axis(title, (-0.04 * self.top, 1.1 * self.top))


def three_curves(
    t: Translator,
    parameter: str,
    knots: Floats,
    costs: Floats,
    peak: float | None,
    to_log: Callable[[Floats], Floats],
    cursor: Grip,
    cost_at_cursor: Live,
    log_at_cursor: Live,
) -> Sequence[Panel]:
    """The three against one parameter. The `cursor` rides each, and a star marks any `peak`."""
    logs, best = to_log(costs), int(costs.argmin())
    magnified = Magnified(float(logs[best]))
    # A cost that explodes on one side would flatten the rest, so the lower end sets the range.
    ceiling = min(costs.max(), costs[best] + 2.5 * (np.quantile(costs, 0.9) - costs[best]))
    shown = np.array([costs[best], ceiling])
    curves = {
        "likelihood": (magnified.of(logs), magnified.live(log_at_cursor), magnified.axis(t)),
        "log": (logs, log_at_cursor, figures.axis("ℓ", figures.padded(to_log(shown)))),
        "cost": (costs, cost_at_cursor, figures.axis("J", figures.padded(shown))),
    }
    panels = []
    for name, (heights, here, y) in curves.items():
        marks = [
            Mark.guide(cursor.x, y["range"], palette.INK, opacity=0.5),
            Mark("path", knots, heights, color=COLORS[name], width=2.5),
        ]
        if peak is not None:
            top = np.interp(peak, knots, heights)
            star = Mark("points", peak, top, symbol="star", size=6, label=t.number(peak))
            marks = [Mark.guide(peak, y["range"], dash=(4, 3)), *marks, star]
        figure = figures.figure(figures.axis(parameter, (knots[0], knots[-1])), y)
        title = t(f"likelihood.{name}_title")
        panels.append(Panel(name, title, figure, marks, [replace(cursor, y=here)]))
    return panels


def naive_product(t: Translator, slots: Slots, handle: str, product: float) -> Html:
    """What floats make of L as its definition reads. Only Python works that out, so it waits."""
    if np.isnan(product):
        return note(t("likelihood.naive_lost"))
    known = slots.when(moving(handle, 0, 1), slots.text(product))
    number = tag("span", known, tag("span", class_="dl-waiting"), class_="dl-either")
    return note(filled(t("likelihood.naive"), product=number))

"""Losses compared on one plot, with a probe that reads them all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np
from scipy.special import expit, logit

from mlcore.base.arrays import Floats
from mlcore.losses import LOSSES, Labels, Loss
from mlcore.plots.core import digits, figures, markup, palette
from mlcore.plots.core.live import Live, from_input, moving
from mlcore.plots.core.markup import Slots, filled, tag
from mlcore.plots.core.palette import Style, loss_style
from mlcore.plots.core.picture import Card, Grip, Handle, Mark, Panel, Picture
from mlcore.text import Translator

Function = Callable[[Floats], Floats]

_PROBE = from_input("probe").column(0)


@dataclass(frozen=True)
class Against:
    """A horizontal axis for losses."""

    symbol: str
    span: figures.Range
    probe: float
    usual: Labels  # the losses that are shown unless others are chosen
    accepts: Callable[[Loss], bool]
    heights: figures.Range = (-0.3, 5)

    @property
    def derivative(self) -> str:
        return f"dL/d{self.symbol}" if len(self.symbol) == 1 else f"dL/d({self.symbol})"


AGAINST = {
    "residual": Against("r", (-4, 4), 1.5, Labels.REAL, lambda loss: loss.labels is Labels.REAL),
    "margin": Against(
        "yz", (-3, 3), -0.5, Labels.BINARY, lambda loss: loss.labels != Labels.COUNTS, (-0.25, 4)
    ),
    "probability": Against("φ", (0.001, 0.999), 0.8, Labels.BINARY, attrgetter("on_probability")),
    "score": Against("z", (-3, 3), 1.0, Labels.COUNTS, lambda loss: True),
}


@dataclass(frozen=True)
class _Curve:
    label: str
    style: Style
    value: Function
    slope: Function  # along the horizontal axis
    formula: str
    loss: Loss | None = None


def usual_axis(loss: Loss) -> str:
    if loss.on_probability:
        return "probability"
    return next(name for name, axis in AGAINST.items() if axis.usual is loss.labels)


def comparable(against: str) -> list[str]:
    return [name for name, loss in LOSSES.items() if AGAINST[against].accepts(loss)]


def loss_curves(
    t: Translator, against: str, losses: Sequence[Loss], probe: float | None, slopes: bool
) -> Picture:
    axis = AGAINST[against]
    at = float(np.clip(axis.probe if probe is None else probe, *axis.span))
    curves = [curve for loss in losses for curve in _curves(t, against, loss)]
    curves += _references(t, against, losses, slopes)
    # Two knots a hair apart on each side of a kink keep a jump in the slope vertical.
    kinks = [kink + side for kink in (-1, 0, 1) for side in (-1e-9, 1e-9)]
    knots = np.union1d(np.linspace(*axis.span, 401), np.clip(kinks, *axis.span))

    def read(function: Function) -> Live:
        return moving("probe", _PROBE.through(knots, function(knots)), function(np.array(at)))

    def panel(area: str, title: str, y: figures.Axis, functions: list[Function]) -> Panel:
        marks = [Mark.guide(_PROBE, y["range"])]
        for curve, function in zip(curves, functions, strict=True):
            label = curve.label if area == "value" else None
            marks.append(Mark.curve(curve.style, knots, function(knots), width=2.5, label=label))
            marks.append(Mark.markers(curve.style, _PROBE, read(function), size=5))
        x = figures.axis(t(f"against.{against}"), axis.span)
        grip = Grip.cursor("probe", _PROBE, y["range"][0], t("losses.probe"), testid="probe")
        return Panel(area, title, figures.figure(x, y), marks, [grip])

    y = figures.axis("L", axis.heights)
    panels = [panel("value", t("losses.one_example"), y, [c.value for c in curves])]
    if slopes:
        steepest = 12 if against == "probability" else 3.2
        y = figures.axis(axis.derivative, (-steepest, steepest))
        panels.append(panel("slope", t("losses.derivative"), y, [c.slope for c in curves]))
    return Picture(
        t,
        panels,
        areas=[f"{panel.area} table" for panel in panels],
        columns="11fr 9fr",
        rows="3fr 2fr" if slopes else "1fr",
        cards=[_table(t, against, curves, read)],
        handles={"probe": Handle(("probe", None), (at, 0), axis.span[:1], axis.span[1:])},
    )


def _curves(t: Translator, against: str, loss: Loss) -> list[_Curve]:
    if against == "probability":
        return [_on_probability(loss, 1, palette.BLUE), _on_probability(loss, 0, palette.ORANGE)]
    # Dotted, cross-entropy lets the logistic loss show through from underneath.
    style = replace(loss_style(loss.name), dash=(3, 7) if loss.on_probability else ())
    # With y = 0 the residual is −z; with y = 1 the margin is z.
    sign, y = (-1, np.array(0.0)) if against == "residual" else (1, np.array(1.0))
    value, slope = (lambda u: loss.value(sign * u, y)), (lambda u: sign * loss.slope(sign * u, y))
    return [_Curve(t(f"loss.{loss.name}.name"), style, value, slope, loss.formula, loss)]


def _on_probability(loss: Loss, label: int, color: str) -> _Curve:
    y = np.array(2.0 * label - 1)
    return _Curve(
        f"y = {label}",
        replace(loss_style(loss.name), color=color, dash=() if label else (6, 4)),
        value=lambda phi: loss.value(logit(phi), y),
        slope=lambda phi: loss.slope(logit(phi), y) / (phi * (1 - phi)),
        loss=loss,
        formula=r"-\log\phi" if label else r"-\log(1 - \phi)",
    )


def _references(t: Translator, against: str, losses: Sequence[Loss], slopes: bool) -> list[_Curve]:
    grey = Style(palette.MUTED, "circle", "┄", (2, 3))
    if against == "margin":
        wrong, formula = (lambda u: np.where(u <= 0, 1.0, 0.0)), r"1_{yz \le 0}"
        return [_Curve(t("losses.zero_one"), grey, wrong, np.zeros_like, formula)]
    if against == "residual" and slopes and any(loss.quadratic for loss in losses):
        return [_Curve(t("losses.no_half"), grey, np.square, lambda r: 2 * r, "(y - z)^2")]
    return []


def _table(
    t: Translator, against: str, curves: Sequence[_Curve], read: Callable[[Function], Live]
) -> Card:
    slots, symbol = Slots(), AGAINST[against].symbol
    rows = [
        [
            markup.escaped(markup.legend(curve.style, curve.label), _use(t, curve.loss)),
            markup.math(curve.formula),
            slots.text(read(curve.value)),
            slots.text(read(curve.slope)),
        ]
        for curve in curves
    ]
    header = [t("losses.loss_labels_model"), t("losses.formula"), "L", AGAINST[against].derivative]
    numbers = {"at": slots.text(_PROBE, digits.ALL)}
    if against == "margin":
        numbers["phi"] = slots.text(read(expit), 6)
        numbers["loss"] = slots.text(read(lambda u: -np.log(expit(u))))
    elif against == "probability":
        numbers["z"] = slots.text(read(logit))
    return slots.card(
        tag("p", tag("b", filled(t("losses.at", symbol=symbol), **numbers))),
        markup.table(header, rows, class_="dl-fixed"),
        tag("p", filled(t(f"losses.about_{against}"), **numbers)),
        area="table",
    )


def _use(t: Translator, loss: Loss | None) -> str:
    if not loss:
        return ""
    labels = t("labels.zero_one" if loss.on_probability else f"labels.{loss.labels}")
    return tag("div", tag("small", labels, " · ", t(f"loss.{loss.name}.model")))

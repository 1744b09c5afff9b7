"""The likelihood of a model: along one parameter, over two, and against the cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isclose

import numpy as np

from mlcore.analysis.surface import surface
from mlcore.base.arrays import Floats
from mlcore.fitting import Fit
from mlcore.likelihood import Likelihood, fits_perfectly, likeliest_scale
from mlcore.losses import LOGISTIC, Loss
from mlcore.model import symbol
from mlcore.plots.core import digits, figures, markup, palette
from mlcore.plots.core.live import THETA, Coordinates, Live, live, moving
from mlcore.plots.core.markup import Html, Slots, tag
from mlcore.plots.core.picture import Card, Clock, Figure, Form, Grip, Mark, Panel, Picture, Target
from mlcore.plots.panels.densities import density_marks
from mlcore.plots.panels.objectives import COLORS, Magnified, naive_product, three_curves
from mlcore.plots.panels.pointwise import live_cost
from mlcore.plots.panels.spaces import DataSpace, ParameterSpace, theta_handle
from mlcore.plots.panels.timeline import Walk
from mlcore.text import Translator

_AREAS = ["data data numbers", "likelihood log cost"]


@dataclass(frozen=True, eq=False)
class Inference:
    """A likelihood with its fit, and the parts of its pictures that do not depend on θ."""

    likelihood: Likelihood
    fit: Fit
    data: DataSpace
    space: ParameterSpace

    @cached_property
    def likeliest(self) -> float | None:
        """The likeliest σ or b, if the law has one and the data leave it above 0."""
        cost, noise = self.likelihood.cost, self.likelihood.noise
        exists = noise.scale_symbol and not fits_perfectly(cost, noise)
        return likeliest_scale(cost, noise) if exists else None

    @property
    def scale_known(self) -> bool:
        """Whether the scale was given. The errors and the region then both take it as true."""
        return self.likeliest is None or not isclose(self.likelihood.scale, self.likeliest)

    @cached_property
    def errors(self) -> Floats | None:
        if self.fit.stderr is None or not np.isfinite(self.fit.stderr).all():
            return None
        given = self.likelihood.known_scale_errors() if self.scale_known else None
        return self.fit.stderr if given is None else given

    @cached_property
    def region(self) -> Floats | None:
        if self.errors is None:
            return None
        return self.likelihood.region(self.space.problem.sketch, scale_known=self.scale_known)

    @cached_property
    def peak(self) -> Figure:
        """L's contours, on a grid of their own: with many examples they fit in one cell of J's."""
        space, problem, cost = self.space, self.space.problem, self.likelihood.cost
        middle, reach = np.mean(space.window, axis=1), space.reach
        if self.region is not None:
            middle, reach = self.region.mean(axis=0), np.ptp(self.region, axis=0) * 0.7
        elif cost.optimum.exists:
            middle = problem.plane.place(cost.optimum.theta)
            reach = reach * min(1, 5 / np.sqrt(cost.m))
        xs, ys = np.linspace(middle - reach, middle + reach, 51).T
        costs = np.nan_to_num(surface(problem.sketch, problem.plane, xs, ys), nan=np.inf)
        heights = 1 - np.exp((costs.min() - costs) / self.likelihood.unit)
        layout = {**space.contour["layout"], "plot_bgcolor": palette.HILL}
        return {"data": [figures.contour(xs, ys, heights * 1.02, levels=8)], "layout": layout}


def along_one(t: Translator, view: Inference, at: Floats, j: int, peak: float | None) -> Picture:
    """θⱼ moves and the other parameter stays where it is. `peak` is then the best θⱼ."""
    likelihood, problem = view.likelihood, view.space.problem
    half, best = np.ptp(problem.window[j]) / 5, problem.centre[j] if peak is None else peak
    knots = np.linspace(min(best - half, at[j] - half / 8), max(best + half, at[j] + half / 8), 121)
    for zoom in (1 / 12, 1 / 300):  # more knots round the peak, which narrows as m grows
        knots = np.union1d(knots, best + half * zoom * np.linspace(-1, 1, 41))
    thetas = np.where(np.arange(len(at)) == j, np.append(knots, best)[:, None], at)
    with np.errstate(over="ignore"):
        sampled = np.minimum(problem.walked.value(thetas), 1e200)
        # L would magnify the small offset of pooled rows, so the top is set by all of them.
        offset = min(float(likelihood.cost.value(thetas[-1])), 1e200) - sampled[-1]
    costs, cursor = sampled[:-1] + offset, THETA.column(j)
    cost = moving("theta", cursor.through(knots, costs), likelihood.cost.value(at))
    gain = [(float(k == j), 0) for k in range(len(at))]
    grip = Grip("theta", cursor, 0, t("grip.theta"), gain=gain, anywhere=True, testid="cursor")
    name, log = symbol(j), _log(likelihood, cost)
    curves = three_curves(t, name, knots, costs, peak, likelihood.log_from_cost, grip, cost, log)
    names = dict(name=symbol(1 - j), value=t.number(at[1 - j], digits.THETA), moved=name)
    held = t("likelihood.held_no_peak" if peak is None else "likelihood.held", **names)
    on_line = [view.data.grip(1, t("grip.line"), only=j)]
    return _picture(t, view, at, cost, curves, on_line, held)


def over_two(t: Translator, view: Inference, at: Floats) -> Picture:
    marks = [view.space.optimum_mark("")]
    if view.region is not None:
        edge, label = view.space.problem.plane.place(view.region).T, t("likelihood.region")
        marks.insert(0, Mark("path", *edge, color=palette.RED, width=1.5, dash=(5, 3), label=label))
    grip = view.space.grip(t("grip.theta"), testid="cursor")
    backdrops = {"likelihood": view.peak, "log": view.space.contour, "cost": view.space.contour}
    panels = [
        Panel(name, t(f"likelihood.{name}_title"), figure, marks, [grip])
        for name, figure in backdrops.items()
    ]
    on_line = [view.data.grip(end, t("grip.line")) for end in (0, 1)]
    return _picture(t, view, at, live_cost(view.data, view.space, at), panels, on_line)


def against_cost(t: Translator, view: Inference, walk: Walk, clock: Clock, at: Floats) -> Picture:
    likelihood, space, lowest = view.likelihood, view.space, view.space.lowest
    costs = live(walk.trace.costs)
    magnified = Magnified(float(likelihood.log_from_cost(lowest)))
    widest = max(1.15 * (float(walk.trace.costs[0]) - lowest), 2 * likelihood.unit)
    # L is as good as 0 a few units above J*, so its curve needs most of its points there.
    near = np.linspace(0, min(widest, 8 * likelihood.unit), 80)
    along, panels = lowest + np.union1d(near, np.linspace(0, widest, 20)), []
    for name in ("likelihood", "log"):
        curve, path = likelihood.log_from_cost(along), _log(likelihood, costs)
        y = figures.axis("ℓ", figures.padded(curve))
        if name == "likelihood":
            curve, path, y = magnified.of(curve), magnified.live(path), magnified.axis(t)
        style, now = walk.style, (costs.at(walk.row), path.at(walk.row))
        marks = [
            Mark("path", along, curve, color=COLORS[name], width=2.5),
            Mark("points", costs, path, color=style.color, size=2.5, opacity=0.6),
            Mark.markers(style, *now, size=7, label=walk.label),
        ]
        figure = figures.figure(figures.axis("J", figures.padded(along, 0.04)), y)
        panels.append(Panel(name, t(f"likelihood.{name}_against_cost"), figure, marks))
    route = [walk.path(*space.xy(walk.thetas), size=2.4), space.optimum_mark("")]
    grip = space.grip(t("grip.start"), caption=t("mark.start"))
    panels.append(Panel("cost", space.titled(t, "panel.contour"), space.contour, route, [grip]))
    slots = Slots()
    relation = _relation(likelihood, slots, costs.at(walk.row), walk.trace.costs, walk.row)
    return Picture(
        t,
        panels,
        areas=["likelihood log cost", "likelihood log numbers"],
        columns="1fr 1fr 1.15fr",
        rows="minmax(40%, 1fr) minmax(0, auto)",
        cards=[slots.card(relation, tag("p", t("likelihood.monotone")), area="numbers")],
        clock=clock,
        handles={"theta": theta_handle(at, live=True)},
    )


def no_law(t: Translator, loss: Loss) -> Picture:
    """Why a margin loss may be no likelihood: its two would-be probabilities do not add up to 1."""
    z, marks = np.linspace(-4, 4, 161), []
    for each in (LOGISTIC, loss):
        total = np.exp(-each.value(z, np.ones(1))) + np.exp(-each.value(z, -np.ones(1)))
        style, name = palette.loss_style(each.name), t(f"loss.{each.name}.name")
        marks.append(Mark.curve(style, z, total, width=2.5, label=name))
    x, y = figures.axis("z", (-4, 4)), figures.axis("exp(−L(z, +1)) + exp(−L(z, −1))", (0, 1.5))
    panel = Panel("sum", t("likelihood.no_law_title"), figures.figure(x, y), marks)
    card = Card(tag("p", t("likelihood.no_law", loss=t(f"loss.{loss.name}.name"))), area="numbers")
    return Picture(t, [panel], ["sum numbers"], columns="2fr 1fr", cards=[card])


def _picture(
    t: Translator,
    view: Inference,
    at: Floats,
    cost: Live,
    panels: Sequence[Panel],
    grips: Sequence[Grip],
    note: str = "",
) -> Picture:
    data, slots = view.data, Slots()
    marks = density_marks(view.likelihood, data, at)
    title = t(f"likelihood.on_data_{data.problem.cost.loss.labels}")
    on_data = data.panel(t, title, marks, grips=grips, target=Target("example", data.y, data.x))
    resting = np.atleast_1d(view.likelihood.cost.value(at))
    card = slots.card(
        _relation(view.likelihood, slots, cost, resting),
        naive_product(t, slots, "theta", view.likelihood.naive_product(at)),
        _maximum(t, view, note),
        area="numbers",
    )
    handles = {"theta": theta_handle(at)}
    return Picture(t, [on_data, *panels], _AREAS, "1fr 1fr 1fr", "1fr 1fr", [card], handles=handles)


def _log(likelihood: Likelihood, cost: Live) -> Live:
    return cost * (-1 / likelihood.unit) - likelihood.constant


def _relation(
    likelihood: Likelihood, slots: Slots, cost: Live, exact: Floats, row: Coordinates = 0
) -> Html:
    """ℓ from J, in symbols and with the current constants, then L from ℓ.

    At rest, `cost` is that `row` of `exact`.
    """
    minus_log = -likelihood.log_from_cost(exact)
    constants = dict(unit=np.array(likelihood.unit), constant=np.array(likelihood.constant))
    known = dict(constants, J=exact, result=minus_log)
    # Four digits of L take four decimals of ℓ.
    least = np.clip(np.floor(np.log10(np.abs(minus_log) + 1)) + 5, 5, 15)
    counts = digits.needed(["result = J / unit + constant"], known, {"result": least})
    if not likelihood.constant and not likelihood.noise.scale_symbol:
        counts["J"] = least

    def shown(name: str, value: Coordinates, form: Form = "factor") -> str:
        return slots.latex(value, live(counts[name], rough=True).at(row), form)

    log, numbers = _log(likelihood, cost), shown("J", cost)
    if likelihood.noise.scale_symbol:
        numbers += f" / {shown('unit', likelihood.unit)}"
    if likelihood.constant:
        numbers += f" + {shown('constant', likelihood.constant)}"
    worked = likelihood.constant or likelihood.noise.scale_symbol
    result = [f"= {shown('result', log * -1, 'number')}"] if worked else []
    return markup.escaped(
        markup.line(rf"-\ell = {likelihood.noise.relation}", f"= {numbers}", *result),
        markup.line(rf"L = e^{{\ell}} = {slots.latex(log, form='exp')}"),
    )


def _maximum(t: Translator, view: Inference, note: str) -> Html:
    fit, errors, scale = view.fit, view.errors, view.likelihood.noise.scale_symbol
    if fit.status == "no_finite_optimum":
        key = "no_maximum_counts" if fit.positive_label is None else "no_maximum"
        return markup.escaped(tag("p", t(f"likelihood.{key}"), class_="dl-alarm"), tag("p", note))
    if errors is None:
        key, values = "maximum_alone", [t.number(value) for value in fit.theta]
    else:
        with_scale = "maximum_known" if view.scale_known else "maximum_estimated"
        key = with_scale if scale else "maximum"
        values = [_with_error(t, *pair) for pair in zip(fit.theta, errors, strict=True)]
    said = t(f"likelihood.{key}", a=values[0], b=values[1], scale=view.likelihood.scale)
    exact = {f"theta{j}": repr(value) for j, value in enumerate(fit.theta.tolist())}
    buttons = [markup.button(t("likelihood.go"), exact)]
    if view.scale_known and view.likeliest:
        label = t("likelihood.likeliest", symbol=scale, scale=view.likeliest)
        buttons.append(markup.button(label, {"sigma": None}))
    return markup.escaped(tag("p", said), tag("p", note, *buttons))


def _with_error(t: Translator, value: float, error: float) -> str:
    """Both to the decimal place of the error's second digit."""
    if not 1e-5 < error < 100:
        return f"{t.number(value)} ± {t.number(error, 2)}"
    decimals = 1 - int(np.floor(np.log10(error)))
    return f"{t.fixed(value, decimals)} ± {t.fixed(error, decimals)}"

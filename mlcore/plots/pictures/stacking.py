"""From loss to cost: a line moved by hand, each example's loss, and their stack."""

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.losses import Labels
from mlcore.plots.core import digits, figures, markup, palette
from mlcore.plots.core.live import POINTED, THETA, Live, live
from mlcore.plots.core.markup import Html, Slots, filled, tag
from mlcore.plots.core.picture import Card, Mark, Panel, Picture, Slot, Target
from mlcore.plots.panels.pointwise import example_losses, live_cost, penalty
from mlcore.plots.panels.spaces import DataSpace, ParameterSpace, theta_handle
from mlcore.text import Translator

_MODEL, _LOSS, _BEST = palette.BLUE, palette.ORANGE, palette.GREEN


def stacking(
    t: Translator, data: DataSpace, space: ParameterSpace, at: Floats, best: bool
) -> Picture:
    losses, cost = example_losses(data, at), live_cost(data, space, at)
    best = best and data.problem.cost.optimum.exists
    star = [space.optimum_mark(t("mark.optimum"))] if best else []
    grip = space.grip(t("grip.theta"), testid="theta")
    return Picture(
        t,
        [
            _data_panel(t, data, losses, best),
            _curve_panel(t, data, losses),
            _stack_panel(t, data, losses, cost, at, best),
            Panel("theta", t("losses.same_line"), space.contour, star, [grip]),
        ],
        areas=["data curve stack", "data theta stack"],
        columns="10fr 6fr 4fr",
        rows="1fr 1fr",
        cards=[_sum_card(t, data, losses, cost, at)],
        footer_lines=2.8,
        handles={"theta": theta_handle(at)},
    )


def _data_panel(t: Translator, data: DataSpace, losses: Live, best: bool) -> Panel:
    x, y, h = live(data.x), live(data.y), data.prediction(THETA, data.x)
    loss = data.problem.cost.loss
    if loss.labels is Labels.BINARY and not loss.noise:
        h = y - losses * data.y  # a score beyond the margin is no error, so the stroke is the loss
    lit = x.at(POINTED), y.at(POINTED)
    marks = [
        Mark("segments", x, y, x, h, color=_LOSS, width=1.5, opacity=0.75),
        data.fit(THETA, color=_MODEL, width=3),
        Mark("segments", *lit, lit[0], h.at(POINTED), width=3),
        Mark("points", *lit, size=6),
    ]
    if best:
        optimum = data.problem.cost.optimum.theta
        marks.append(data.fit(optimum, color=_BEST, dash=(8, 5), label=t("losses.best_fit")))
    grips = [data.grip(place, t("grip.line")) for place in (0, 1)]
    target = Target("example", y, x)
    return data.panel(t, t("losses.move_the_line"), marks, grips=grips, target=target)


def _position(data: DataSpace) -> tuple[str, Live]:
    """What the loss is a function of, and its value for each example."""
    z, labels = data.scores(THETA), data.problem.cost.loss.labels
    if labels is Labels.BINARY:
        return "margin", z * data.labels
    predictions = z if labels is Labels.REAL else data.prediction(THETA, data.x)
    return "residual", data.labels - predictions


def _curve_panel(t: Translator, data: DataSpace, losses: Live) -> Panel:
    loss, (against, position) = data.problem.cost.loss, _position(data)
    reach = 5.0 if against == "margin" else float(np.ptp(data.y_range)) / 2.5
    along = np.linspace(-reach, reach, 121)
    marks, heights, counts = [], losses, loss.labels is Labels.COUNTS
    if counts:  # each count has its own curve, so none is drawn
        heights, span = losses - _least_losses(data), (-0.04 * reach, reach)
    else:
        z, y = (along, np.ones(1)) if against == "margin" else (-along, np.zeros(1))
        curve = loss.value(z, y)
        marks.append(Mark("path", along, curve, color=palette.MUTED, width=1.5))
        span = figures.padded(curve, 0.05)
    marks += [
        Mark("points", position, heights, color=_LOSS, size=3.5, opacity=0.8, at_edge=True),
        Mark("points", position.at(POINTED), heights.at(POINTED), size=6),
    ]
    across, up = ("losses.count_residual", "L − min L") if counts else (f"against.{against}", "L")
    figure = figures.figure(figures.axis(t(across), (-reach, reach)), figures.axis(up, span))
    target = Target("example", heights, position)
    return Panel("curve", t("losses.each_loss"), figure, marks, target=target)


def _least_losses(data: DataSpace) -> Floats:
    """A count's loss can be negative, so blocks are measured from each example's best."""
    loss = data.problem.cost.loss
    if loss.labels is not Labels.COUNTS:
        return np.zeros_like(data.labels)
    return loss.value(np.log(np.maximum(data.labels, 1e-12)), data.labels)


def _stack_panel(
    t: Translator, data: DataSpace, losses: Live, total: Live, at: Floats, best: bool
) -> Panel:
    cost, least = data.problem.cost, _least_losses(data)
    # Each drawn example stands for m / shown of them.
    weight = (1 if cost.mean else cost.m) / len(data.x)
    base = weight * float(least.sum())
    blocks = (losses - least) * weight
    tops = blocks.accumulated() + base
    bottoms = tops - blocks
    bottom, top = bottoms.at(POINTED), tops.at(POINTED)
    marks = [
        Mark("bars", 0.1, bottoms, 0.55, tops, color=_LOSS, opacity=0.8),
        Mark("bars", 0.04, bottom, 0.61, top, when=POINTED + 1),
        Mark("segments", 0.04, total, 0.61, total, color=_MODEL, width=3),
        Mark("text", 0.55, total, color=_MODEL, label="J = {}", slots=[Slot(total)]),
    ]
    if cost.l2:
        summit = tops.at(len(data.x))
        extra = penalty(data) * (1 / cost.m if cost.mean else 1)
        marks.insert(1, Mark("bars", 0.1, summit, 0.55, summit + extra, color=palette.MUTED))
    if best:
        lowest = cost.optimum.value
        marks.append(Mark("segments", 0, lowest, 1, lowest, color=_BEST, dash=(5, 4)))
        marks.append(Mark("text", 0.6, lowest, color=_BEST, label=f"J* = {t.number(lowest)}"))
    # Powers of three, so that the axis stays put over most moves.
    room = 3 ** np.ceil(np.log(1.25 * (float(cost.value(at)) - base) + 1e-12) / np.log(3))
    x = figures.axis("", (0, 1.15), visible=False)
    figure = figures.figure(x, figures.axis("J", (base, base + room)))
    target = Target("example", tops - blocks * 0.5)
    return Panel("stack", t("losses.stack"), figure, marks, target=target)


def _sum_card(t: Translator, data: DataSpace, losses: Live, total: Live, at: Floats) -> Card:
    slots, cost = Slots(), data.problem.cost
    sum_ = rf"\sum_{{i=1}}^{{{cost.m}}} L^{{(i)}}"
    if cost.l2:
        sum_ = rf"{sum_} + \tfrac{{\lambda}}{{2}} {cost.model.squares_formula}"
    if cost.mean:
        sum_ = rf"\tfrac1m ({sum_})"
    theta = [slots.latex(THETA.column(j), digits.THETA, "factor") for j in range(cost.size)]
    formulas = markup.line(
        rf"z = {cost.model.score_formula(theta)} \qquad",
        rf"L = {cost.loss.formula} \qquad",
        rf"J = {sum_} = {slots.latex(total, 5)}",
    )
    pointed = slots.when(POINTED + 1, _pointed(t, data, losses, total, at, slots))
    hint = t("losses.point_hint") if cost.optimum.exists else t("losses.no_best")
    either = tag("div", pointed, tag("div", hint, class_="dl-muted"), class_="dl-either")
    return slots.card(formulas, either)


def _pointed(
    t: Translator, data: DataSpace, losses: Live, total: Live, at: Floats, slots: Slots
) -> Html:
    """One example: what its loss is worked out from, that loss, and its share of J."""
    cost, y = data.problem.cost, data.labels
    z = data.scores(at)
    against, position = _position(data)
    if cost.loss.labels is Labels.COUNTS:  # a count's loss does not follow from its residual
        against, position, exact, rule = "score", data.scores(THETA), z, "L(at, y)"
    elif against == "margin":
        exact, rule = z * y, "L(at, 1)"
    else:
        exact, rule = y - z, "L(0, at)"
    known = dict(at=exact, y=y, loss=cost.loss.value(z, y))
    counts = digits.needed([f"loss = {rule}"], known, L=cost.loss.value)
    loss = losses.at(POINTED)
    numbers = dict(i=slots.text(live(data.rows + 1).at(POINTED), form="whole"))
    if against == "score":
        numbers["y"] = slots.text(live(y).at(POINTED), digits.ALL)
    numbers["at"] = slots.text(position.at(POINTED), live(counts["at"], rough=True).at(POINTED))
    numbers |= dict(loss=slots.text(loss), cost=slots.text(total))
    if cost.mean:
        numbers["share"] = slots.text(loss * (1 / cost.m))
    ending = t("losses.share_of_mean", m=cost.m) if cost.mean else t("losses.share_of_sum")
    return filled(t(f"losses.pointed_{against}", ending=ending), **numbers)

"""The likelihood of a coin: k heads in m throws."""

import numpy as np

from mlcore.likelihood import Coin
from mlcore.plots.core import digits, figures, markup, palette
from mlcore.plots.core.live import Live, from_input, moving
from mlcore.plots.core.markup import Slots, tag
from mlcore.plots.core.picture import Card, Grip, Handle, Mark, Panel, Picture, Slot
from mlcore.plots.panels.objectives import naive_product, three_curves
from mlcore.text import Translator

_EDGE = 0.001
_MOST_BARS = 100


def coin_picture(t: Translator, coin: Coin, at: float, with_area: bool = True) -> Picture:
    phi, best = from_input("phi").column(0), coin.heads / coin.throws
    near = best + np.linspace(-3, 3, 61) / np.sqrt(coin.throws)
    # ℓ falls to −∞ at an end, unless its peak is there.
    ends = min(_EDGE, best / 2), max(1 - _EDGE, (1 + best) / 2)
    knots = np.unique(np.clip([*np.linspace(0, 1, 301), *near, best], *ends))
    costs = coin.cost(knots)
    cost = moving("phi", phi.through(knots, costs), coin.cost(np.array(at)))
    cursor = Grip.cursor("phi", phi, 0, t("grip.phi"), testid="cursor")
    curves = three_curves(t, "φ", knots, costs, best, np.negative, cursor, cost, cost * -1)
    return Picture(
        t,
        [*curves, _throws_panel(t, coin, phi)],
        areas=["throws throws numbers", "likelihood log cost"],
        columns="1fr 1fr 1fr",
        rows="1fr 1fr",
        cards=[_numbers(t, coin, phi, cost, at, with_area)],
        handles={"phi": Handle(("phi", None), (at, 0), (_EDGE,), (1 - _EDGE,))},
    )


def _throws_panel(t: Translator, coin: Coin, phi: Live) -> Panel:
    # Beyond a hundred, the bars merge into two blocks.
    gap, heads, throws = 0.1 * (coin.throws <= _MOST_BARS), coin.heads, coin.throws
    marks = []
    sides = (
        (0, heads, phi, palette.BLUE, "heads"),
        (heads, throws, 1 - phi, palette.GOLD, "tails"),
    )
    for first, last, chance, color, name in sides:
        edges = np.arange(first, last + 1.0) if gap else np.array([first, last])
        if first < last:
            left, right = edges[:-1] + 0.5 + gap, edges[1:] + 0.5 - gap
            marks.append(Mark("bars", left, 0, right, chance, color=color, opacity=0.75))
            label, slots = t(f"coin.{name}", p="{}"), [Slot(chance, digits.ALL)]
            marks.append(Mark("text", left[0], chance, color=color, label=label, slots=slots))
    x = figures.axis(t("coin.throw"), (0.4, throws + 0.6), showgrid=False, tickformat="d")
    if throws < 7:
        x["dtick"] = 1
    return Panel("throws", t("coin.factors"), figures.figure(x, figures.axis("p", (0, 1.2))), marks)


def _numbers(t: Translator, coin: Coin, phi: Live, cost: Live, at: float, with_area: bool) -> Card:
    slots, heads, tails = Slots(), coin.heads, coin.throws - coin.heads
    chances = [slots.latex(chance, digits.ALL) for chance in (phi, 1 - phi)]
    product = rf"{{{chances[0]}}}^{{{heads}}} \times {{{chances[1]}}}^{{{tails}}}"
    notes = [
        t("coin.best", k=heads, m=coin.throws, phi=heads / coin.throws),
        t("coin.area", area=t.exp(coin.log_area, 3)),
    ]
    likelihood, log = slots.latex(cost * -1, form="exp"), slots.latex(cost * -1)
    return slots.card(
        markup.line(r"L = \phi^k (1 - \phi)^{m-k}", f"= {product}", f"= {likelihood}"),
        markup.line(rf"\ell = \log L = {log} \qquad", rf"J = -\ell = {slots.latex(cost)}"),
        tag("p", " ".join(notes[: 1 + with_area])),
        naive_product(t, slots, "phi", at**heads * (1 - at) ** tails),
        area="numbers",
    )

"""Newton on one parameter: ℓ with its local parabola, above ℓ′ with its tangent."""

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.plots.core import digits, figures, markup
from mlcore.plots.core.live import CLOCK, Live, from_input, live
from mlcore.plots.core.markup import Slots, tag
from mlcore.plots.core.palette import method_style
from mlcore.plots.core.picture import Card, Clock, Form, Grip, Handle, Mark, Panel, Picture
from mlcore.run import Trace
from mlcore.text import Translator

REACH = 7.0
_FAR = 1e6
_RATIO = r"\frac{\text{ℓ′}(\theta)}{\text{ℓ″}(\theta)}"


def parabola_picture(t: Translator, trace: Trace, verdict: Card) -> Picture:
    cost, color = trace.cost, method_style(trace.method.name).color
    # The iterates are knots too, so that the current point is exact, in the plot or beyond it.
    grid = np.union1d(np.linspace(-REACH, REACH, 141), np.clip(trace.thetas, -_FAR, _FAR))
    # The lesson climbs ℓ = −J, so every derivative changes sign and the step does not.
    logs, slopes = -cost.value(grid[:, None]), -cost.gradient(grid[:, None])[:, 0]
    thetas, heights = trace.thetas[:, 0], -trace.costs
    first, second = -cost.gradient(trace.thetas)[:, 0], -cost.hessian(trace.thetas)[:, 0, 0]
    theta, height, slope, bend = (_now(values) for values in (thetas, heights, first, second))
    offsets = np.sinh(np.linspace(-3.6, 3.6, 81))
    with np.errstate(all="ignore"):
        aims = np.clip(np.nan_to_num(thetas - first / second), -_FAR, _FAR)
        summits = heights + first * (aims - thetas) / 2
    aim, guess = _now(aims), from_input("guess").column(0)
    gliding = live(np.clip(thetas, -_FAR, _FAR)).at(CLOCK, smooth=True)

    def panel(
        area: str, curve: Floats, values: Floats, model: Live, aim_height: Live, name: str
    ) -> Panel:
        span, label = figures.padded(curve[np.abs(grid) <= REACH], 0.22), t(f"newton.{area}_model")
        marks = [
            Mark("path", grid, curve, width=2.5, label=name),
            Mark("points", thetas, values, color=color, size=3, opacity=0.5, at_edge=True),
            Mark("path", theta + offsets, model, color=color, dash=(7, 4), label=label),
            Mark.guide(aim, span, color, dash=(2, 3)),
            Mark("points", aim, aim_height, color=color, symbol="ring", size=5),
            Mark("points", gliding, gliding.through(grid, curve), color=color, size=6),
        ]
        if trace.optimum.exists:
            best = trace.optimum.theta[0]
            marks.append(Mark("points", best, np.interp(best, grid, curve), symbol="star", size=5))
        grip = Grip.cursor("guess", guess, span[0], t("grip.start"), caption=t("mark.start"))
        figure = figures.figure(figures.axis("θ", (-REACH, REACH)), figures.axis(name, span))
        return Panel(area, t(f"newton.{area}_title"), figure, marks, [grip])

    tangent = slope + bend * offsets
    parabola = height + slope * offsets + bend * (offsets**2 / 2)
    return Picture(
        t,
        [
            panel("log", logs, heights, parabola, _now(summits), "ℓ"),
            panel("slope", slopes, first, tangent, live(0), "ℓ′"),
        ],
        areas=["log numbers", "slope numbers"],
        columns="3fr 2fr",
        rows="1fr 1fr",
        cards=[_numbers(t, trace, first, second), verdict],
        footer_lines=1,
        clock=Clock.of_updates(t, max(trace.steps, 1), opens_at=0),
        handles={"guess": Handle(("guess", None), (thetas[0], 0), (-REACH,), (REACH,), live=True)},
    )


def _now(values: Floats) -> Live:
    return live(values).at(CLOCK)


def _numbers(t: Translator, trace: Trace, first: Floats, second: Floats) -> Card:
    slots, thetas, steps = Slots(), trace.thetas[:, 0], trace.steps
    lines = []
    if steps:  # at the end of the run, its last step stays on show
        damped = "length" in trace.terms
        numbers = dict(theta=thetas[:-1], slope=first[:-1], bend=second[:-1])
        numbers["length"] = trace.terms["length"] if damped else np.ones(steps)
        numbers["after"] = digits.without_dust(thetas[1:], thetas[:-1])
        counts = digits.needed(["after = theta - length * slope / bend"], numbers)
        forms: dict[str, Form] = {"length": "factor"}
        theta, slope, bend, length, after = (
            slots.latex(_now(values), _now(counts[name]), forms.get(name, "number"))
            for name, values in numbers.items()
        )
        length = rf"{length} \times" if damped else ""
        rule = r"\theta \leftarrow \theta - " + "t" * damped + _RATIO
        worked = rf"= {theta} - {length} \frac{{{slope}}}{{{bend}}}"
        lines.append(markup.line(rule, worked, f"= {after}"))
    rows = [
        [str(k), t.number(thetas[k], 8), t.number(-trace.costs[k], 6), t.number(first[k], 3)]
        for k in range(steps + 1)
    ]
    table = markup.table([t("axis.updates"), "θ", "ℓ", "ℓ′"], rows)
    return slots.card(tag("p", t("newton.one_model")), *lines, table, area="numbers")

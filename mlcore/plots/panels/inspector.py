"""The step inspector: the rule with this step's numbers in it, and its geometry."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import numpy as np

from mlcore.base.arrays import Flags, Floats
from mlcore.plots.core import digits, markup, rules
from mlcore.plots.core.live import Coordinates, Live, live, moving
from mlcore.plots.core.markup import Html, Slots, filled, note, tag
from mlcore.plots.core.picture import Card, Mark, Panel
from mlcore.plots.panels.spaces import DataSpace, ParameterSpace, drawn
from mlcore.plots.panels.timeline import Walk
from mlcore.run import Trace
from mlcore.text import Translator

_MOST_PARAMETERS = 6
_LMS = ("correction = alpha * residual * x", "theta = theta + correction")
_PENALISED_LMS = ("correction = alpha * (residual * x - shrink)", _LMS[1])


@dataclass(frozen=True)
class Side:
    """What stands beside the two spaces, with anything it draws on them."""

    panel: Panel | None = None
    card: Card | None = None
    on_parameters: Sequence[Mark] = ()
    on_data: Sequence[Mark] = ()


@dataclass(frozen=True)
class Explanation:
    """A run's rule, and for each step the value of every name in it. `next` is the new θ."""

    rule: tuple[str, ...]
    numbers: dict[str, Floats]

    @cached_property
    def digits(self) -> dict[str, Floats]:
        """For each name, how many digits each step needs if it is to be redone by hand."""
        lines = [line.replace("theta =", "next =") for line in self.rule]
        lines += ["residual = y - h"] * ("h" in self.numbers)
        seen = digits.to_tell_apart(self.numbers["theta"], self.numbers["next"])
        return digits.needed(lines, self.numbers, {"theta": seen, "next": seen})


def explain(trace: Trace) -> Explanation:
    before, data = trace.thetas[:-1], trace.cost.examples
    after = digits.without_dust(trace.thetas[1:], before)
    numbers = {**trace.terms, "theta": before, "next": after}
    if "hessian" in numbers and "step" in numbers:
        step = numbers["step"]
        numbers["step"] = digits.without_dust(step, np.abs(step).max(axis=1, keepdims=True) / 1e3)
    if "example_gradient" not in numbers or not data or trace.run.uses("gradient_noise"):
        return Explanation(trace.run.update, numbers)
    # One example's gradient is its residual times its x, which is how the lesson writes LMS.
    rows = numbers["rows"][:, 0]
    x, y = data.X[rows], data.y[rows]
    z = data.model.own_scores(before, x)
    residual, h = -data.loss.slope(z, y), data.model.link(z)
    shrink = data.penalty * before / len(data.y)
    correction = numbers["alpha"][:, None] * (residual[:, None] * x - shrink)
    numbers |= {"x": x, "residual": residual, "shrink": shrink, "correction": correction}
    y = drawn(data.loss, y)
    if np.allclose(residual, y - h):
        numbers |= {"y": y, "h": h}
    return Explanation(_PENALISED_LMS if data.penalty.any() else _LMS, numbers)


def inspector(
    t: Translator, walk: Walk, space: ParameterSpace | None, data: DataSpace | None
) -> Side:
    trace, slots = walk.trace, Slots()
    name = markup.legend(walk.style, t(f"method.{trace.method.name}.name"))
    if not trace.steps:
        return Side(card=slots.card(tag("p", name), t("inspector.no_step"), area="side"))
    if trace.cost.size > _MOST_PARAMETERS:
        why = t("typed.no_inspector", most=_MOST_PARAMETERS)
        return Side(card=slots.card(tag("p", name), why, area="side"))
    with np.errstate(all="ignore"):
        view = _Step(t, walk, explain(trace), slots, space)
        remark, on_parameters, on_data = Html(), list[Mark](), list[Mark]()
        if data and "rows" in trace.terms:
            remark, on_data = view.examples(data)
        elif space and {"hessian", "step"} <= trace.terms.keys():
            remark, on_parameters = view.quadratic_model()
        elif space and "gradient" in trace.terms and not trace.run.stochastic:
            remark, on_parameters = view.directions()
    index = view.now(np.arange(float(trace.steps)))
    counts = dict(a=slots.text(index, form="whole"), b=slots.text(index + 1, form="whole"))
    heading = tag("p", name, " · ", filled(t("inspector.step"), **counts))
    card = slots.card(heading, *view.rule_lines(), remark, area="side")
    return Side(card=card, on_parameters=on_parameters, on_data=on_data)


def reading(walk: Walk, alpha: Live | None) -> Card:
    """One line for when the inspector is shut: the rule, and where the method stands."""
    slots, rule, pieces = Slots(), walk.trace.run.update, []
    if walk.trace.method.has_alpha and "/" not in rule[-1]:  # a fraction would not fit the line
        pieces.append(rules.in_symbols(rule[-1]))
    now = walk.thetas.at(walk.row)
    if alpha:
        pieces.append(_alpha_now(walk, alpha, slots))
    elif walk.trace.run.rule and walk.trace.steps:
        used = live(walk.trace.terms["alpha"]).at(walk.step)
        pieces.append(rf"\alpha_k = {slots.latex(used)}")
    if (size := walk.trace.cost.size) <= 4:
        theta = r" ;\, ".join(slots.latex(now.column(j)) for j in range(size))
        pieces.append(rf"\theta = ({theta})" if size > 1 else rf"\theta = {theta}")
    pieces.append(f"J = {slots.latex(walk.costs.at(walk.row))}")
    name = markup.legend(walk.style, walk.label)
    strip = tag("div", name, *map(markup.math, pieces), class_="dl-line dl-strip")
    return replace(slots.card(strip, area="reading"), follows_slider=True)


def _alpha_now(walk: Walk, alpha: Live, slots: Slots) -> str:
    """The α of the update that leaves the step shown."""
    decay, times = walk.trace.run.decay, walk.times
    if not decay or len(times) < 2:
        return rf"\alpha = {slots.latex(alpha, digits.ALL)}"
    share = walk.readings.at(walk.row).through(times, 1 / (1 + decay * np.arange(len(times))))
    return rf"\alpha_k = {slots.latex(alpha * share)}"


@dataclass(frozen=True)
class _Step:
    """The update that leaves the step shown; past the end of the run, its last one."""

    t: Translator
    walk: Walk
    explanation: Explanation
    slots: Slots
    space: ParameterSpace | None  # None where θ is not drawn on a plane

    def now(self, per_step: Floats | Flags) -> Live:
        return live(per_step).at(self.walk.step)

    def rule_lines(self) -> list[Html]:
        lines = []
        for rule in self.explanation.rule:
            target, expression = rules.parse(rule)
            numbers = rules.latex(expression, self._number, times=r"\times")
            result = self._number("next" if target == "theta" else target)
            lines.append(markup.line(rules.in_symbols(rule), f"= {numbers}", f"= {result}"))
        return lines

    def _number(self, name: str) -> str:
        values, count = self.explanation.numbers[name], self._digits(name)
        if values[0].size == 1:
            return self.slots.latex(self.now(values.reshape(-1)), count, "factor")
        flat = self.now(values.reshape(len(values), -1))
        cells = [self.slots.latex(flat.column(j), count) for j in range(values[0].size)]
        return markup.matrix(np.reshape(cells, (values.shape[1], -1)).tolist())

    def _digits(self, name: str) -> Coordinates:
        counts = self.explanation.digits.get(name)
        return digits.USUAL if counts is None else live(counts, rough=True).at(self.walk.step)

    def _marks(self, *marks: Mark, when: Coordinates = 1) -> list[Mark]:
        """They describe the exact run, so they step aside while α is being dragged."""
        return [replace(mark, when=moving("slider", 0, when)) for mark in marks]

    def examples(self, data: DataSpace) -> tuple[Html, list[Mark]]:
        cost, numbers, color = data.problem.cost, self.explanation.numbers, self.walk.style.color
        rows = self.walk.trace.terms["rows"][:, :50]
        xs = np.where(rows >= 0, cost.examples.x[rows], np.nan)
        model = cost.model
        fitted = model.link(model.own_scores(numbers["theta"][:, None], model.design(xs)))
        x, y, h = self.now(xs), self.now(drawn(cost.loss, cost.y[rows])), self.now(fitted)
        marks = self._marks(
            Mark("segments", x, y, x, h, color=color, width=3, gaps=True),
            Mark("points", x, y, color=color, symbol="ring", size=7, width=2.5, gaps=True),
        )
        if "residual" not in numbers:
            return note(self.t("inspector.batch")), marks
        shown = {"i": self.slots.text(self.now(rows[:, 0] + 1), form="whole")}
        for name, part in dict(x=x, y=y, h=h).items():
            shown[name] = self.slots.text(part, self._digits(name))
        shown["r"] = self.slots.text(self.now(numbers["residual"]), self._digits("residual"))
        key = "inspector.residual" if "h" in numbers else "inspector.slope"
        return note(filled(self.t(key), **shown)), marks

    def directions(self) -> tuple[Html, list[Mark]]:
        t, numbers, space = self.t, self.explanation.numbers, self.space
        assert space
        optima = space.problem.optima
        if not space.honest_angles:
            cure = markup.button(t("cure.standardise"), {"standardise": "1"})
            return note(t("inspector.distorted"), cure if space.honest_if_standardised else ""), []
        theta = numbers["theta"]
        down = -numbers["gradient"] / np.linalg.norm(numbers["gradient"], axis=1, keepdims=True)
        tangent = down[:, ::-1] * (1, -1) * np.ptp(space.window, axis=1).min() / 9
        arrow, color = partial(Mark, "arrow", *self._xy(theta), length=70), self.walk.style.color
        sloping = self.now(np.isfinite(down).all(axis=1))
        marks = self._marks(
            Mark("segments", *self._xy(theta - tangent), *self._xy(theta + tangent), width=1),
            arrow(*self._xy(theta + down), color=color, width=3, label="−∇J"),
            when=sloping,
        )
        said: list[str] = [
            self.slots.when(1 - sloping, t("inspector.flat")),
            self.slots.when(sloping, t("inspector.perpendicular")),
        ]
        if len(optima):
            goal = optima[np.linalg.norm(optima - self.walk.trace.thetas[-1], axis=1).argmin()]
            way = (goal - theta) / np.linalg.norm(goal - theta, axis=1, keepdims=True)
            degrees = np.degrees(np.arccos(np.clip((way * down).sum(axis=1), -1, 1)))
            aim, defined = self._xy(theta + way), self.now(np.isfinite(degrees))
            marks += self._marks(arrow(*aim, dash=(4, 3), label=t("mark.towards")), when=defined)
            angle = filled(t("inspector.angle"), angle=self.slots.text(self.now(degrees), digits=3))
            said += [" ", self.slots.when(defined, angle)]
        return note(*said), marks

    def quadratic_model(self) -> tuple[Html, list[Mark]]:
        numbers, color = self.explanation.numbers, self.walk.style.color
        step, label = numbers["step"], self.t("mark.centre")
        centre = self._xy(numbers["theta"] - step)
        axes = _level_set_axes(numbers["hessian"], step)
        x, y = (self.now(axes[:, j]) @ _level_sets() + centre[j] for j in range(2))
        marks = self._marks(
            Mark("path", x, y, color=color, width=1.3, dash=(5, 3), gaps=True),
            Mark("points", *centre, color=color, symbol="ring", size=9, label=label),
        )
        return note(self.t("inspector.model")), marks

    def _xy(self, points: Floats) -> tuple[Live, Live]:
        assert self.space
        return self.space.xy(self.now(points))


@cache
def _level_sets() -> Floats:
    """Rows cos, sin, cosh, sinh: halves of ellipses or branches of hyperbolas, three sizes each."""
    turn, run = np.linspace(0, np.pi, 40), np.linspace(-3, 3, 40)
    half = np.array([np.cos(turn), np.sin(turn), np.cosh(run), np.sinh(run)])
    gap = np.full((4, 1), np.nan)
    return np.hstack([np.hstack([half * size / 3, gap]) for size in (3, -3, 2, -2, 1, -1)])


def _level_set_axes(hessians: Floats, offsets: Floats) -> Floats:
    """Per step, the 2×4 map from `_level_sets()` to the model's level set through θ."""
    curvatures, directions = np.linalg.eigh(hessians)
    level = np.einsum("ki,kij,kj->k", offsets, hessians, offsets)[:, None]
    axes = directions * np.sqrt(np.abs(level / curvatures))[:, None, :]
    closed = (curvatures.prod(axis=1) > 0)[:, None, None]
    # A hyperbola opens along the direction whose curvature has the level's sign.
    opening = np.where((level > 0)[:, None], axes[..., ::-1], axes)
    return np.concatenate([axes * closed, opening * ~closed], axis=-1)

"""A typed formula as it was understood, and the model that a typed loss holds."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.plots.core import figures, markup
from mlcore.plots.core.live import Live, live, moving
from mlcore.plots.core.markup import tag
from mlcore.plots.core.picture import Card, Mark, Panel
from mlcore.plots.panels.spaces import Names, dots
from mlcore.plots.panels.timeline import Walk
from mlcore.text import Translator

if TYPE_CHECKING:
    from mlcore.function import Function

_LONGEST_FORMULA, _LONGEST_DERIVATIVE = 6_000, 170  # characters of LaTeX
_MOST_SAMPLES = 120_000


def formula_card(t: Translator, f: "Function", name: str = "J") -> Card:
    """Derivatives are left to the text below the picture when they are long."""
    body, gradient, hessian = (f.latex(order, t.lang == "fr") for order in range(3))
    name = "L" if f.m else "f" if f.maximise else name
    first, second = (
        (f"{name}'", f"{name}''") if f.size == 1 else (rf"\nabla {name}", rf"\nabla^2 {name}")
    )
    pieces = [f"{name} = {body}"] if len(body) < _LONGEST_FORMULA else []
    total = (r"\tfrac1m " * f.mean + rf"\sum_{{i=1}}^{{{f.m}}} L^{{(i)}}") if f.m else "f"
    pieces += [f"J = {'-' * f.maximise}{total}"] * bool(f.m or f.maximise)
    short = [(first, gradient), (second, hessian)] if f.size <= 2 else []
    pieces += [f"{s} = {text}" for s, text in short if len(text) < _LONGEST_DERIVATIVE and not f.m]
    held = [f"{name} = {t.number(value)}" for name, value in f.constants.items()]
    listed = [t("typed.parameters", names=list(f.variables))]
    listed += [t("typed.columns", names=list(f.columns))] * bool(f.columns)
    listed += [t("typed.held", names=held)] * bool(held)
    line = tag("div", *map(markup.math, pieces), class_="dl-line dl-spaced")
    return Card(
        markup.escaped(line, markup.note(" · ".join(listed))), area="formula", follows_slider=True
    )


def model_panel(
    t: Translator, f: "Function", data: Mapping[str, Floats], names: Names, walks: Sequence[Walk]
) -> Panel | None:
    """None unless the loss shows a prediction of y from x alone."""
    told = f.prediction
    if not told or (told.kind, told.target) != ("value", "y") or set(told.inputs) - {"x"}:
        return None
    x, y = data["x"], data["y"]
    span = figures.padded(x, 0.08)
    marks = [dots(x, y), *(_model(walk, span) for walk in walks)]
    figure = figures.figure(
        figures.axis(names.x, span), figures.axis(names.y, figures.padded(y, 0.2))
    )
    return Panel("data", t("panel.models"), figure, marks)


def _model(walk: Walk, span: figures.Range) -> Mark:
    thetas, (steps, size) = walk.trace.thetas, walk.trace.thetas.shape
    told = walk.trace.cost.prediction  # type: ignore[attr-defined]

    def sampled(theta: Floats, xs: Floats) -> Floats:
        found = told(theta, *[xs] * len(told.inputs))
        return np.asarray(np.broadcast_to(found, (len(theta), len(xs))))

    xs = np.linspace(*span, 80)
    base, *moved = sampled(np.eye(size + 1, size, -1), xs)
    probes = np.vstack([thetas[[0, -1]], np.linspace(-2.3, 1.7, size)])
    with np.errstate(all="ignore"):
        slopes = np.array(moved) - base
        affine = np.allclose(probes @ slopes + base, sampled(probes, xs), rtol=1e-9)
    if affine and np.isfinite(slopes).all():  # then it follows θ anywhere, a dragged α included
        return Mark.curve(walk.style, xs, walk.theta @ slopes + base, label=walk.label)
    xs = np.linspace(*span, min(max(_MOST_SAMPLES // steps, 12), 80))
    heights: Live = live(sampled(thetas, xs), rough=True).at(walk.step)
    exact = moving("slider", 0, 1) if walk.ladder else None
    return Mark.curve(walk.style, xs, heights, label=walk.label, when=exact, gaps=True)

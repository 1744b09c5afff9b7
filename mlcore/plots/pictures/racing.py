"""The race's three measures, and the lesson's table beside what was measured."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mlcore.analysis.race import MOST_STEPS, RACERS, Heat, Result, crossover
from mlcore.base.arrays import Floats
from mlcore.plots.core import figures, markup, palette
from mlcore.plots.core.markup import tag
from mlcore.plots.core.picture import Card, Mark, Panel, Picture
from mlcore.text import Translator

_MEASURES = {"steps": (1, 3e4), "operations": (1e4, 1e10), "seconds": (1e-4, 10)}


def race_picture(
    t: Translator,
    places: Sequence[float],
    heats: Sequence[Heat],
    by_size: bool,
    orders: Mapping[str, float],
) -> Picture:
    """`heats` has one entry per place, or none before the race is run."""
    title = t("race.by_size" if by_size else "race.by_condition")
    x = figures.axis(title, (places[0] / 1.25, places[-1] * 1.25), log=True, tickvals=list(places))
    panels, findings = [], [_winners(t, heats[-1], by_size)] if heats else []
    for measure, usual in _MEASURES.items():
        efforts = {name: _series(heats, name, measure) for name in RACERS}
        known = np.concatenate([usual, *efforts.values()])
        span = float(np.nanmin(known)) / 1.5, float(np.nanmax(known)) * 1.5
        marks = []
        for name in RACERS if heats else ():
            marks += _line(t, name, places, efforts[name], span[1])
        if heats and by_size and measure != "steps":
            n = crossover(places, efforts["newton"], efforts["gd"])
            if np.isfinite(n):
                findings.append(t(f"race.{measure}_cross", n=round(n)))
                label = t("race.crossing", n=round(n))
                marks.append(Mark.guide(n, span, dash=(4, 3)))
                marks.append(Mark("text", n, span[0], color=palette.MUTED, label=label))
        y = figures.axis(t(f"race.{measure}_unit"), span, log=True)
        panels.append(Panel(measure, t(f"race.{measure}"), figures.figure(x, y), marks))
    if any(np.isnan(result.steps) for heat in heats for result in heat.results.values()):
        findings.append(t("race.budget", gd=MOST_STEPS["gd"], sgd=MOST_STEPS["sgd"]))
    summary = " ".join(findings) if heats else t("race.not_run")
    card = Card(markup.escaped(tag("p", tag("b", summary)), _table(t, heats, orders)), area="table")
    areas = [" ".join(_MEASURES), "table table table"]
    return Picture(t, panels, areas, "1fr 1fr 1fr", "minmax(45%, 1fr) minmax(0, auto)", [card])


def _series(heats: Sequence[Heat], method: str, measure: str) -> Floats:
    return np.array([getattr(heat.results[method], measure) for heat in heats], dtype=float)


def _line(
    t: Translator, method: str, places: Sequence[float], efforts: Floats, top: float
) -> list[Mark]:
    style, name = palette.method_style(method), t(f"method.{method}.short")
    ring = replace(style, symbol="ring")
    missed, label = np.array(places)[np.isnan(efforts)], t("race.not_reached", method=name)
    return [
        Mark.curve(style, places, efforts, gaps=True, label=name),
        Mark.markers(style, places, efforts, gaps=True, size=4),
        Mark.markers(ring, missed, top / 1.3, size=3.5, width=1.5, label=label),
    ]


def _winners(t: Translator, last: Heat, by_size: bool) -> str:
    """Who does best at the far end of the plots."""
    place = t("race.at_size", n=last.n) if by_size else t("race.at_condition", value=last.condition)
    if not (finishers := [name for name in RACERS if np.isfinite(last.results[name].steps)]):
        return t("race.no_winner", place=place)
    cheapest = min(finishers, key=lambda name: last.results[name].operations)
    quickest = min(finishers, key=lambda name: last.results[name].seconds)
    names = dict(cheapest=t(f"method.{cheapest}.short"), quickest=t(f"method.{quickest}.short"))
    key = "race.one_winner" if cheapest == quickest else "race.two_winners"
    return t(key, place=place, **names)


def _table(t: Translator, heats: Sequence[Heat], orders: Mapping[str, float]) -> str:
    def cell(row: str, method: str) -> str:
        measured = _measured(t, row, method, heats[-1].results[method]) if heats else ""
        if row == "convergence" and np.isfinite(orders.get(method, np.nan)):
            measured = t("race.measured_order", q=t.fixed(orders[method], 2))
        claim = t(f"race.claim.{row}.{method}")
        return markup.escaped(claim, " · " if measured else "", tag("b", measured))

    methods, last = ("newton", "gd", "sgd"), heats[-1] if heats else None
    place = t("race.place", n=last.n, condition=last.condition) if last else t("race.claims")
    rows = [
        [t(f"race.claim.{row}.name"), *(cell(row, method) for method in methods)]
        for row in ("order", "step", "convergence", "tuning")
    ]
    header = [place, *(t(f"method.{name}.short") for name in methods)]
    return markup.table(header, rows, class_="dl-words")


def _measured(t: Translator, row: str, method: str, result: Result) -> str:
    if row == "tuning":
        tuned = t("race.measured_alpha", alpha=t.number(result.alpha, 2))
        return tuned if result.alpha else t("race.measured_no_alpha")
    if np.isnan(result.steps):
        return t("race.missed") if row == "order" else ""
    if row == "order":
        key = "race.measured_within" if method == "sgd" else "race.measured_steps"
        return t("race.measured_one" if result.steps == 1 else key, steps=int(result.steps))
    operations, ms = result.operations / result.steps, 1000 * result.seconds / result.steps
    each = t("race.measured_step", operations=t.number(operations, 2), ms=t.number(ms, 2))
    return each if row == "step" else ""

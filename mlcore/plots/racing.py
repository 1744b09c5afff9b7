"""The race's three measures, and the lesson's table beside what was measured."""

from collections.abc import Mapping, Sequence

import numpy as np

from mlcore.arrays import Floats
from mlcore.plots import figures, markup, palette
from mlcore.plots.markup import tag
from mlcore.plots.palette import method_style
from mlcore.plots.picture import Card, Mark, Panel, Picture
from mlcore.race import MOST_STEPS, RACERS, Heat, crossover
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
    x = figures.axis(
        t("race.by_size" if by_size else "race.by_condition"),
        (places[0] / 1.25, places[-1] * 1.25),
        log=True,
        tickvals=list(places),
    )
    panels, findings = [], []
    for measure, usual in _MEASURES.items():
        efforts = {name: _series(heats, name, measure) for name in RACERS}
        known = np.concatenate([usual, *efforts.values()])
        span = float(np.nanmin(known)) / 1.5, float(np.nanmax(known)) * 1.5
        marks = (
            [mark for name in RACERS for mark in _line(t, name, places, efforts[name], span[1])]
            if heats
            else []
        )
        if heats and by_size and measure != "steps":
            n = crossover(places, efforts["newton"], efforts["gd"])
            findings.append(_finding(t, measure, n, efforts))
            if np.isfinite(n):
                label = t("race.crossing", n=round(n))
                marks.append(
                    Mark(
                        "segments",
                        n,
                        span[0],
                        n,
                        span[1],
                        color=palette.MUTED,
                        width=1,
                        dash=(4, 3),
                    )
                )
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
    style, name = method_style(method), t(f"method.{method}.short")
    missed = np.array(places)[np.isnan(efforts)]
    return [
        Mark("path", places, efforts, color=style.color, dash=style.dash, label=name),
        Mark("points", places, efforts, color=style.color, symbol=style.symbol, size=4),
        Mark(
            "points",
            missed,
            top / 1.3,
            color=style.color,
            symbol="ring",
            size=3.5,
            width=1.5,
            label=t("race.not_reached", method=name),
        ),
    ]


def _finding(t: Translator, measure: str, n: float, efforts: Mapping[str, Floats]) -> str:
    if np.isfinite(n):
        return t(f"race.{measure}_cross", n=round(n))
    cheaper = "gd" if efforts["gd"][-1] < efforts["newton"][-1] else "newton"
    return t(f"race.{measure}_no_cross", method=t(f"method.{cheaper}.short"))


def _table(t: Translator, heats: Sequence[Heat], orders: Mapping[str, float]) -> str:
    def cell(row: str, method: str) -> str:
        measured = ""
        if row == "convergence":
            measured = t("race.measured_order", q=t.fixed(orders[method], 2))
        elif heats:
            last = heats[-1]
            result = last.results[method]
            figures_ = dict(
                steps=t.number(result.steps),
                operations=t.number(result.operations / result.steps, 2),
                ms=t.number(1000 * result.seconds / result.steps, 2),
                alpha=t.number(result.alpha, 2),
            )
            kind = {"order": "steps", "tuning": "tuning" if result.alpha else "no_alpha"}.get(
                row, row
            )
            measured = t(f"race.measured_{kind}", **figures_)
        return markup.escaped(
            t(f"race.claim.{row}.{method}"), " · " if measured else "", tag("b", measured)
        )

    methods = ("newton", "gd")
    place = (
        t("race.place", n=heats[-1].n, condition=heats[-1].condition) if heats else t("race.claims")
    )
    rows = [
        [t(f"race.claim.{row}.name"), *(cell(row, method) for method in methods)]
        for row in ("order", "step", "convergence", "tuning")
    ]
    return markup.table(
        [place, *(t(f"method.{name}.name") for name in methods)], rows, class_="dl-words"
    )

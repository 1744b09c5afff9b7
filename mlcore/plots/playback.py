"""`show`: runs played in a notebook, or saved as a page."""

import html
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mlcore.analysis.problem import Problem, problem_of
from mlcore.base.errors import DataError
from mlcore.objective import Objective, as_objective
from mlcore.plots.core.offline import to_html
from mlcore.plots.core.palette import nth_style
from mlcore.plots.core.picture import Picture
from mlcore.plots.panels.inspector import Side
from mlcore.plots.panels.spaces import DataSpace, Names, ParameterSpace
from mlcore.plots.panels.timeline import Walk, convergence_panel, timeline
from mlcore.plots.pictures.descent import descent_picture
from mlcore.run import Trace
from mlcore.text import LANGUAGES, Translator


@dataclass(frozen=True)
class Playback:
    """A notebook displays this; `save` writes it as a page."""

    picture: Picture

    def save(self, path: str | Path) -> None:
        Path(path).write_text(to_html(self.picture), encoding="utf-8")

    def _repr_html_(self) -> str:
        page = html.escape(to_html(self.picture))
        style = "width: 100%; height: 560px; border: 0"
        return f'<iframe title="Descent Lab" style="{style}" srcdoc="{page}"></iframe>'


def show(cost: Objective, traces: Trace | Iterable[Trace], lang: str = "en") -> Playback:
    """Play runs on their cost. With other than two parameters, only J − J* can be shown."""
    t, runs = Translator(lang), list(traces) if isinstance(traces, Iterable) else [traces]
    if lang not in LANGUAGES:
        raise DataError("unknown_language", name=lang, known=LANGUAGES)
    cost = as_objective(cost)
    if not runs or not all(isinstance(run, Trace) and run.cost == cost for run in runs):
        raise DataError("not_its_traces")
    walks, clock = timeline(t, runs, max(max(run.steps for run in runs), 1))
    if len({walk.label for walk in walks}) < len(walks):
        walks = [_told_apart(t, walk, rank) for rank, walk in enumerate(walks)]
    best = min((run.optimum for run in runs), key=lambda optimum: optimum.value)
    panel = convergence_panel(t, walks, max(run.gaps[0] for run in runs), False, best.exists)
    if not cost.optimum:
        panel = replace(panel, title=t("panel.convergence_nearby"))
    if cost.size != 2:
        return Playback(Picture(t, [panel], ["side"], clock=clock))
    start = runs[0].thetas[0]
    problem: Problem[Any] = problem_of(cost, start, best)
    space = ParameterSpace(problem, problem.window_holding(start))
    data = DataSpace(problem, Names()) if problem.has_data else None
    return Playback(descent_picture(t, space, data, walks, clock, start, Side(panel)))


def _told_apart(t: Translator, walk: Walk, rank: int) -> Walk:
    """For when one method was run several times."""
    alpha = f", α = {t.number(walk.trace.alpha, 3)}" if walk.trace.method.has_alpha else ""
    return replace(walk, label=f"{rank + 1}. {walk.label}{alpha}", style=nth_style(rank))

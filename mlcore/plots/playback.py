"""`show`: runs played in a notebook, or saved as a page."""

import html
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcore.analysis.framing import in_view
from mlcore.analysis.problem import Problem, problem_of
from mlcore.base.errors import DataError
from mlcore.objective import Objective, as_objective
from mlcore.plots.core.offline import to_html
from mlcore.plots.core.palette import nth_style
from mlcore.plots.core.picture import Picture
from mlcore.plots.panels.curve import curve_panel
from mlcore.plots.panels.progress import coordinates_panel, cost_panel, slope_panel
from mlcore.plots.panels.spaces import DataSpace, Names, ParameterSpace
from mlcore.plots.panels.timeline import Walk, convergence_panel, timeline
from mlcore.plots.pictures.descent import descent_picture, fits_panel, surface_panel
from mlcore.run import Trace, trace_through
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


def show(cost: Objective, traces: Trace | ArrayLike | Iterable[Any], lang: str = "en") -> Playback:
    """Play runs on their cost. An array with one θ per row plays like a trace."""
    t, cost = Translator(lang), as_objective(cost)
    if lang not in LANGUAGES:
        raise DataError("unknown_language", name=lang, known=LANGUAGES)
    runs = _as_traces(cost, traces)
    walks, clock = timeline(t, runs, max(max(run.steps for run in runs), 1))
    if len({walk.label for walk in walks}) < len(walks):
        walks = [_told_apart(t, walk, rank) for rank, walk in enumerate(walks)]
    if best := cost.optimum:
        beside = [convergence_panel(t, walks, max(run.gaps[0] for run in runs), False, best.exists)]
    else:
        beside = [cost_panel(t, walks, "progress"), slope_panel(t, walks)]
    start = runs[0].thetas[0]
    if cost.size > 2:
        return Playback(
            descent_picture(t, coordinates_panel(t, walks, walks[0]), beside, clock, start)
        )
    problem: Problem[Any] = problem_of(cost)
    framed = cost.size == 2 and best
    window = problem.window_holding(start) if framed else problem.window_around(in_view(runs))
    if cost.size == 1:
        main = curve_panel(t, cost, window[0], None, walks, walks[0], start)
    else:
        main = surface_panel(t, ParameterSpace(problem, window), walks, start)
    if problem.has_data:
        beside.insert(0, fits_panel(t, DataSpace(problem, Names()), walks))
    return Playback(descent_picture(t, main, beside, clock, start))


def _as_traces(cost: Objective, given: Any) -> list[Trace]:
    parts = list(given) if isinstance(given, Iterable) else [given]
    if parts and all(_is_one_theta(cost, part) for part in parts):
        parts = [parts]
    runs = [part if isinstance(part, Trace) else trace_through(cost, part) for part in parts]
    if not runs or any(run.cost != cost for run in runs):
        raise DataError("not_its_traces")
    return runs


def _is_one_theta(cost: Objective, part: Any) -> bool:
    try:
        return np.array(part, dtype=float, ndmin=1).shape == (cost.size,)
    except (TypeError, ValueError):
        return False


def _told_apart(t: Translator, walk: Walk, rank: int) -> Walk:
    """For when one method was run several times."""
    alpha = f", α = {t.number(walk.trace.alpha, 3)}" if walk.trace.method.has_alpha else ""
    return replace(walk, label=f"{rank + 1}. {walk.label}{alpha}", style=nth_style(rank))

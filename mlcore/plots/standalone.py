"""The player outside Streamlit: one HTML file that needs no network, and the notebook's view."""

import base64
import html
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from mlcore.errors import DataError
from mlcore.objective import Objective, as_objective
from mlcore.plots.descent import Side, descent_picture
from mlcore.plots.markup import escaped, tag
from mlcore.plots.palette import nth_style
from mlcore.plots.picture import Picture
from mlcore.plots.spaces import DataSpace, Names, ParameterSpace
from mlcore.plots.walks import Walk, convergence_panel, timeline
from mlcore.problem import Problem, problem_of
from mlcore.run import Trace
from mlcore.text import LANGUAGES, Translator

PLAYER_FOLDER = Path(__file__).parent / "player"
PLOTLY_FOLDER = Path(str(files("plotly") / "package_data"))

_PAGE = """<!doctype html>
<html lang="{lang}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{
  margin: 12px 20px;
  background: light-dark(#fff, #14181f);
  color: light-dark(#1d2733, #e8ecf1);
  font-family: system-ui, sans-serif;
}}
h1 {{ margin: 0 0 4px; font-size: 1.2rem; }}
main > p {{ margin: 0 0 6px; }}
{css}
</style>
<script>{plotly}</script>
<script type="importmap">{modules}</script>
</head>
<body>
<main>{heading}</main>
<script type="application/json" id="picture">{picture}</script>
<script type="module">
import {{ Player }} from "player/player.js";
const picture = JSON.parse(document.getElementById("picture").textContent);
new Player(document.querySelector("main"), picture);
</script>
</body>
</html>
"""


def to_html(picture: Picture, title: str = "", paragraphs: Sequence[str] = ()) -> str:
    """A whole page. Its slider and its knobs stay put: other values would need the engine."""
    said = [tag("p", words) for words in (*paragraphs, picture.caveat) if words]
    heading = escaped(tag("h1", title) if title else "", *said)
    return _PAGE.format(
        lang=picture.t.lang,
        title=html.escape(title or "Descent Lab"),
        heading=heading,
        css=(PLAYER_FOLDER / "player.css").read_text(encoding="utf-8"),
        plotly=(PLOTLY_FOLDER / "plotly.min.js").read_text(encoding="utf-8"),
        modules=json.dumps({"imports": _modules()}),
        # Escaped, so that no column name can close the script element.
        picture=picture.settled().to_json().replace("<", r"\u003c"),
    )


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


def _modules() -> dict[str, str]:
    """The player's modules as data URLs, under names that an import map resolves."""
    modules = {}
    for path in sorted(PLAYER_FOLDER.glob("*.js")):
        source = re.sub(r'from "\./', 'from "player/', path.read_text(encoding="utf-8"))
        encoded = base64.b64encode(source.encode()).decode()
        modules[f"player/{path.name}"] = f"data:text/javascript;base64,{encoded}"
    return modules

"""The player outside Streamlit: one HTML file that needs no network."""

import base64
import html
import json
import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from mlcore.plots.core.markup import escaped, tag
from mlcore.plots.core.picture import Picture

PLAYER_FOLDER = Path(__file__).parents[1] / "player"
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


def _modules() -> dict[str, str]:
    """The player's modules as data URLs, under names that an import map resolves."""
    modules = {}
    for path in sorted(PLAYER_FOLDER.glob("*.js")):
        source = re.sub(r'from "\./', 'from "player/', path.read_text(encoding="utf-8"))
        encoded = base64.b64encode(source.encode()).decode()
        modules[f"player/{path.name}"] = f"data:text/javascript;base64,{encoded}"
    return modules

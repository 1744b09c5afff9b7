"""Plotly backdrops, as plain dictionaries: `go.Figure` would spend longer checking than we do."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcore.base.arrays import Floats
from mlcore.plots.core import palette
from mlcore.plots.core.live import packed
from mlcore.plots.core.picture import Figure

Range = tuple[float, float]
Axis = dict[str, Any]


def axis(title: str, span: Range, log: bool = False, **extra: Any) -> Axis:
    """`title` is plain text: Plotly would otherwise read a column name as markup."""
    low, high = map(float, np.log10(span) if log else span)
    text = html.escape(title, quote=False).replace("$", "&#36;")
    return {
        "title": {"text": text, "standoff": 6},
        "type": "log" if log else "linear",
        "range": [low, high],
        "gridcolor": palette.GRID,
        "zerolinecolor": palette.RULE,
        "exponentformat": "power",
        "minexponent": 4,
        "nticks": 7,
        **({"dtick": max(1, int((high - low) / 4))} if log and high - low > 1.5 else {}),
        **extra,
    }


def figure(x: Axis, y: Axis, traces: Sequence[dict[str, Any]] = ()) -> Figure:
    margin = {"l": 56, "r": 8, "t": 6, "b": 38}
    return {"data": list(traces), "layout": _layout(xaxis=x, yaxis=y, margin=margin)}


def contour(xs: Floats, ys: Floats, heights: Floats, levels: int = 16) -> dict[str, Any]:
    """Evenly spaced levels of `heights` between 0, the darkest, and 1."""
    return {
        "type": "contour",
        **dict(x0=xs[0], dx=xs[1] - xs[0], y0=ys[0], dy=ys[1] - ys[0]),
        "z": _grid(np.clip(heights, -1, 2)),
        "zmin": 0,
        "zmax": 1,
        "contours": {"start": 0.6 / levels, "end": 1, "size": 1 / levels},
        "colorscale": [[0, palette.VALLEY], [1, palette.HILL]],
        "line": {"color": palette.CONTOUR, "width": 0.5, "smoothing": 0},
        "showscale": False,
    }


def relief(axes: Sequence[Axis], xs: Floats, ys: Floats, heights: Floats, shades: Floats) -> Figure:
    """A surface in three dimensions."""
    trace = {
        "type": "surface",
        "x": xs.tolist(),
        "y": ys.tolist(),
        "z": _grid(heights),
        "surfacecolor": _grid(shades),
        "colorscale": [[0, palette.CONTOUR], [0.35, palette.VALLEY], [1, palette.HILL]],
        "lighting": {"ambient": 0.85, "diffuse": 0.25, "specular": 0},
        "contours": {"x": _mesh(xs), "y": _mesh(ys), "z": {"highlight": False}},
        "showscale": False,
        "hoverinfo": "skip",
    }
    scene = {
        **{f"{name}axis": _solid_axis(flat) for name, flat in zip("xyz", axes, strict=True)},
        "aspectmode": "manual",
        "aspectratio": {"x": 1.25, "y": 1.25, "z": 0.7},
        "camera": {"eye": {"x": 0.75, "y": -1.45, "z": 1.05}, "center": {"z": -0.22}},
        "hovermode": False,
    }
    return {"data": [trace], "layout": _layout(scene=scene, margin=dict.fromkeys("lrtb", 0))}


def padded(values: ArrayLike, share: float = 0.08) -> Range:
    """The range of `values` with a margin, and never empty."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    margin = share * (high - low) or 0.5 * abs(high) or 1.0
    return low - margin, high + margin


def _solid_axis(flat: Axis) -> Axis:
    kept = {key: flat[key] for key in ("range", "exponentformat")}
    plain = {"gridcolor": palette.RULE, "nticks": 5, "zeroline": False, "showspikes": False}
    return {**kept, **plain, "title": {"text": flat["title"]["text"]}}


def _mesh(values: Floats) -> dict[str, Any]:
    spacing = dict(start=values[0], end=values[-1], size=(values[-1] - values[0]) / 14)
    return {"show": True, "color": palette.CONTOUR, "width": 1, "highlight": False, **spacing}


def _grid(heights: Floats) -> dict[str, Any]:
    return {**packed(heights, rough=True), "shape": "{},{}".format(*heights.shape)}


def _layout(**parts: Any) -> dict[str, Any]:
    clear = "rgba(0,0,0,0)"
    return {
        **parts,
        "paper_bgcolor": clear,
        "plot_bgcolor": clear,
        "font": {"color": palette.MUTED},
        "showlegend": False,
    }

"""The default picture of /descent the plain way: `st.plotly_chart` with animation frames.

It uses the same engine, builds its figure once per change, and its frames carry only what moves.
"""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from plotly.subplots import make_subplots

from mlcore.analysis.surface import surface
from mlcore.lab.experiment import DEFAULT
from mlcore.lab.lab import Lab

st.set_page_config(layout="wide")
seed = st.number_input("Seed", 0, step=1)
alpha = st.text_input("α of GD", "0.01")
lab = Lab(DEFAULT).but(seed=seed, alphas={"gd": float(alpha)})
cost, traces = lab.data_problem.cost, lab.traces
ends = np.array([cost.X[:, 1].min(), cost.X[:, 1].max()])


def moving_parts(step: int) -> list[dict[str, Any]]:
    parts = []
    for trace in traces:
        thetas, gaps = trace.thetas[: step + 1], trace.costs[: step + 1] - cost.optimum.value
        parts += [
            dict(type="scatter", x=thetas[:, 0], y=thetas[:, 1]),
            dict(type="scatter", x=ends, y=thetas[-1, 0] + thetas[-1, 1] * ends),
            dict(type="scatter", y=gaps),
        ]
    return parts


figure = make_subplots(2, 2, specs=[[{"rowspan": 2}, {}], [None, {}]])
xs, ys = (np.linspace(*span, 75) for span in lab.problem.window)
heights = np.sqrt(np.maximum(surface(cost, lab.problem.plane, xs, ys) - cost.optimum.value, 0))
figure.add_trace(go.Contour(x=xs, y=ys, z=heights, showscale=False), 1, 1)
figure.add_trace(go.Scatter(x=cost.X[:, 1], y=cost.y, mode="markers"), 1, 2)
last = moving_parts(DEFAULT.steps)
figure.add_traces(last, rows=[1, 1, 2] * len(traces), cols=[1, 2, 2] * len(traces))
animated = list(range(2, 2 + len(last)))
steps = range(DEFAULT.steps + 1)
figure.frames = [dict(data=moving_parts(k), traces=animated, name=str(k)) for k in steps]
figure.update_layout(
    title=f"seed {seed}, α {alpha}",
    height=500,
    showlegend=False,
    yaxis3_type="log",
    updatemenus=[dict(type="buttons", buttons=[dict(label="Play", method="animate", args=[None])])],
    sliders=[dict(steps=[dict(label=str(k), method="animate", args=[[str(k)]]) for k in steps])],
)
st.plotly_chart(figure, key="picture")

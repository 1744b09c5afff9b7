"""/descent: the methods cross the cost surface."""

import inspect

import streamlit as st

from mlcore.lab import exports
from mlcore.lab.exports import Export
from mlcore.lab.lab import Lab
from mlcore.lab.views.descent import descent_view
from mlcore.run import Trace
from mlcore.ui import controls, player, prose, shell


def choose(lab: Lab) -> None:
    has_data = lab.problem.has_data
    controls.data_control(lab, surfaces=True)
    if has_data:
        controls.control(lab, "loss")
    controls.control(lab, "methods")
    controls.control(lab, "side", inline=True)
    controls.control(lab, "solid")
    controls.more(
        lab,
        *controls.data_settings(lab),
        *controls.cost_settings(lab),
        *controls.run_settings(lab),
        *(["clock"] if has_data else []),
        alphas=[trace.method.name for trace in lab.traces if trace.method.has_alpha],
    )


def show(lab: Lab) -> Export:
    picture = descent_view(lab)
    player.play(picture)
    with prose.theory(lab, "descent"):
        if not lab.obstacle(lab.experiment.selected):
            show_details(lab, lab.trace(lab.experiment.selected))
    return exports.export_of(lab, picture)


def show_details(lab: Lab, trace: Trace) -> None:
    t = lab.t
    title = t("inspector.details", method=t(f"method.{trace.method.name}.short"))
    box = st.expander(title, key="details", on_change="rerun")
    if box.open:
        header = [t("axis.updates"), t("axis.examples"), "θ₀", "θ₁", "J"]
        rows = ([t.number(n, 7) for n in row] for row in exports.step_rows(trace))
        box.html(prose.table(header, rows, title))
        box.code(inspect.getsource(trace.method.steps))


shell.page(show, choose)

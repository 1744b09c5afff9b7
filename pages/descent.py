"""/descent: the methods cross the cost surface."""

import inspect

import streamlit as st

from mlcore.lab import exports
from mlcore.lab.experiment import DEFAULT
from mlcore.lab.exports import Export
from mlcore.lab.lab import Lab
from mlcore.lab.step_tables import step_rows
from mlcore.lab.views.descent import descent_view, sides
from mlcore.optimisers import OPTIMISERS
from mlcore.run import Trace
from mlcore.ui import controls, player, prose, settings, shell, state, typing_in

_MOST_ROWS = 2_001  # on the page; the exports have them all
_LONGEST_TYPESET = 20_000


def choose(lab: Lab) -> None:
    e = lab.experiment
    typing_in.problem_controls(lab)
    controls.control(
        lab, "methods", sorted(OPTIMISERS, key=lambda name: name not in DEFAULT.methods)
    )
    offered = sides(lab)
    controls.control(lab, "side", offered, e.side if e.side in offered else offered[0], inline=True)
    if lab.problem.cost.size == 2:
        controls.control(lab, "solid")
    # It stays off a newcomer's first screen, where it is among the settings of the runs.
    roomy = controls.scene_controls(lab) is None and not state.visit().settings_open
    in_sight = bool(e.f or e.kept) and roomy
    if in_sight:
        typing_in.keep_button(lab)
    settings.panel(
        lab,
        problem=[*settings.of_the_data(lab), *settings.of_the_cost(lab)],
        runs=[*[typing_in.keep_button] * (not in_sight), *settings.of_the_runs(lab)],
        view=settings.of_the_view(lab),
    )


def show(lab: Lab) -> Export:
    picture = descent_view(lab)
    player.play(picture)
    with prose.theory(lab, "descent"):
        if lab.formula:
            show_derivatives(lab)
        if not lab.obstacle(lab.experiment.selected):
            show_details(lab, lab.trace(lab.experiment.selected))
    return exports.export_of(lab, picture)


def show_derivatives(lab: Lab) -> None:
    t, box = lab.t, st.expander(lab.t("typed.derivatives"), key="derivatives", on_change="rerun")
    if box.open and (f := lab.formula):
        name = "L" if f.m else "f" if f.maximise else "J"
        for order, sign in ((1, r"\nabla"), (2, r"\nabla^2")):
            text = f.latex(order, t.lang == "fr")
            if len(text) < _LONGEST_TYPESET:
                box.latex(f"{sign} {name} = {text}")
            else:
                box.caption(t("typed.too_long_to_show"))


def show_details(lab: Lab, trace: Trace) -> None:
    t = lab.t
    title = t("inspector.details", method=t(f"method.{trace.method.name}.short"))
    box = st.expander(title, key="details", on_change="rerun")
    if box.open:
        symbols = trace.cost.symbols
        header = [t("axis.updates"), t("axis.examples"), *symbols, "J"]
        header += [f"∂J/∂{name}" for name in symbols]
        rows = [[t.number(n, 7) for n in row] for row in step_rows(trace)[:_MOST_ROWS]]
        if not trace.cost.m:
            header, *rows = ([row[0], *row[2:]] for row in (header, *rows))
        box.html(prose.table(header, rows, title))
        box.code(inspect.getsource(trace.method.steps))


shell.page(show, choose)

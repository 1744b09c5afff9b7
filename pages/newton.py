"""/newton: how Newton steps, how fast it converges, and when that stops paying."""

import streamlit as st

from mlcore import race
from mlcore.convergence import measured_order
from mlcore.plots.orders import orders_picture
from mlcore.plots.racing import race_picture
from mlcore.ui import controls, exports, racetrack, shell, stage, state, words
from mlcore.ui.exports import Run
from mlcore.ui.kinds import written
from mlcore.ui.lab import Lab
from mlcore.ui.views import newton as views
from mlcore.ui.views.descent import descent_view


def show_one(lab: Lab) -> Run:
    t, e = lab.t, lab.experiment
    with controls.toolbar():
        controls.view_control(lab)
        controls.control(lab, "damped")
        if (start := lab.remember(views.diverging_start, views.coin_cost(lab))) is not None:
            changes = {"guess": written(start), "damped": "0"}
            st.button(t("newton.bad_start"), on_click=state.change, args=(changes,))
        controls.more(lab, "throws", "heads", heads=dict(most=e.throws))
    picture, trace = views.one_parameter(lab)
    stage.play(picture)
    made = f"cost = Coin({exports.arguments(heads=e.heads, throws=e.throws)}).as_cost()"
    return Run(picture, [trace], ["from mlcore.likelihood import Coin", "", made])


def show_several(lab: Lab) -> Run:
    with controls.toolbar():
        controls.view_control(lab)
        controls.data_control(lab, surfaces=True)
        if lab.problem.has_data:
            controls.control(lab, "loss")
        controls.control(lab, "damped")
        controls.more(lab, *controls.data_settings(lab), *controls.cost_settings(lab))
    inspected = views.several_parameters(lab)
    picture = descent_view(inspected)
    stage.play(picture)
    return exports.run_of(inspected, picture)


def show_convergence(lab: Lab) -> Run:
    measured = views.logistic_lab(lab)
    with controls.toolbar():
        controls.view_control(lab)
        name = lab.t(f"data.{measured.experiment.data}.name")
        words.aside(lab.t("newton.measured_on", data=name))
        controls.more(lab, "seed")
    picture = orders_picture(lab.t, measured.traces)
    stage.play(picture)
    return exports.run_of(measured, picture)


def show_race(lab: Lab) -> None:
    t, by_size = lab.t, lab.experiment.race_by == "size"
    with controls.toolbar():
        controls.view_control(lab)
        controls.control(lab, "race_by")
        if by_size:
            controls.control(lab, "race_condition")
        controls.control(lab, "race_digits")
        asked = st.button(t("race.run"), key="run-race", type="primary")
    with st.container():
        if asked:
            racetrack.run(lab)
    orders = {trace.method.name: measured_order(trace) for trace in views.logistic_lab(lab).traces}
    places = race.SIZES if by_size else race.CONDITIONS
    stage.play(race_picture(t, places, racetrack.results(lab), by_size, orders))


def show(lab: Lab) -> Run | None:
    parts = {"one": show_one, "several": show_several, "convergence": show_convergence}
    run = parts.get(lab.view or "", show_race)(lab)
    words.theory(lab, "race" if lab.view == "race" else "newton")
    return run


shell.page(show)

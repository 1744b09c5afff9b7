"""/newton: how Newton steps, how fast it converges, and when that stops paying."""

import streamlit as st

from mlcore.analysis import race
from mlcore.analysis.convergence import measured_order
from mlcore.lab import exports
from mlcore.lab.exports import Export
from mlcore.lab.kinds import written
from mlcore.lab.lab import Lab
from mlcore.lab.views import newton as views
from mlcore.lab.views.descent import descent_view
from mlcore.plots.pictures.orders import orders_picture
from mlcore.plots.pictures.racing import race_picture
from mlcore.ui import controls, player, prose, race_runner, settings, shell, typing_in


def choose(lab: Lab) -> None:
    t, e = lab.t, lab.experiment
    controls.view_control(lab)
    if lab.view == "one":
        controls.control(lab, "damped")
        if (start := lab.remember(views.diverging_start, views.coin_cost(lab))) is not None:
            changes = {"guess": written(start), "damped": "0"}
            st.button(t("newton.bad_start"), on_click=player.change_and_replay, args=(changes,))
        settings.panel(lab, problem=["throws", settings.setting("heads", most=e.throws)])
    elif lab.view == "several":
        choose_problem(lab)
    elif lab.view == "convergence":
        settings.panel(lab, problem=["seed"])
        name = t(f"data.{views.logistic_lab(lab).experiment.data}.name")
        prose.aside(t("newton.measured_on", data=name))
    else:
        controls.control(lab, "race_by")
        if e.race_by == "size":
            controls.control(lab, "race_condition")
        controls.control(lab, "race_digits")
        st.button(
            t("race.run"), key="run-race", type="primary", on_click=race_runner.start, args=(lab,)
        )


def choose_problem(lab: Lab) -> None:
    e = lab.experiment
    typing_in.problem_controls(lab)
    if lab.problem.cost.size == 1:
        controls.control(lab, "root")
    if not solves(lab):
        controls.control(lab, "damped")
    factor, stop = not (solves(lab) or e.damped), bool(e["tol"]) and not solves(lab)
    settings.panel(
        lab,
        problem=[*settings.of_the_data(lab), *settings.of_the_cost(lab)],
        runs=[typing_in.start_boxes, *["factor"] * factor, "tol", *["stop"] * stop],
        view=[typing_in.window_box] * (lab.problem.cost.size <= 2),
    )


def solves(lab: Lab) -> bool:
    return lab.experiment.root and lab.problem.cost.size == 1


def show(lab: Lab) -> Export | None:
    parts = {"one": show_one, "several": show_several, "convergence": show_convergence}
    run = parts.get(lab.view or "", show_race)(lab)
    prose.theory(lab, "race" if lab.view == "race" else "newton")
    return run


def show_one(lab: Lab) -> Export:
    picture, trace = views.one_parameter(lab)
    player.play(picture)
    coin = exports.arguments(heads=lab.experiment.heads, throws=lab.experiment.throws)
    code = ["from mlcore.likelihood import Coin", "", f"cost = Coin({coin}).as_cost()"]
    return Export(picture, [trace], code)


def show_several(lab: Lab) -> Export | None:
    if solves(lab):
        player.play(views.root_view(lab))
        return None
    inspected = views.several_parameters(lab)
    picture = descent_view(inspected)
    player.play(picture)
    return exports.export_of(inspected, picture)


def show_convergence(lab: Lab) -> Export:
    measured = views.logistic_lab(lab)
    picture = orders_picture(lab.t, measured.traces)
    player.play(picture)
    return exports.export_of(measured, picture)


def show_race(lab: Lab) -> None:
    by_size = lab.experiment.race_by == "size"
    with st.container():
        heats = race_runner.results(lab)
    orders = {trace.method.name: measured_order(trace) for trace in views.logistic_lab(lab).traces}
    places = race.SIZES if by_size else race.CONDITIONS
    player.play(race_picture(lab.t, places, heats, by_size, orders))


shell.page(show, choose)

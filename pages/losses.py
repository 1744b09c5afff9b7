"""/losses: what one example costs, and how the losses add up to J."""

import streamlit as st

from mlcore.lab.lab import Lab
from mlcore.lab.views.losses import comparison, cost_view, curves_view, outlier_view
from mlcore.losses import LOSSES, Labels
from mlcore.plots.pictures.loss_curves import comparable
from mlcore.ui import controls, player, prose, settings, shell, state, typing_in


def choose(lab: Lab) -> None:
    controls.view_control(lab)
    if lab.view == "curves":
        against, names = comparison(lab)
        controls.control(lab, "against", value=against)
        controls.control(lab, "compare", comparable(against), names)
        controls.control(lab, "slope")
        if any(LOSSES[name].with_delta for name in names):
            settings.panel(lab, problem=["delta"])
    elif lab.view == "cost":
        controls.data_control(lab)
        controls.control(lab, "loss")
        controls.control(lab, "best")
        problem = [*settings.of_the_data(lab), *settings.of_the_cost(lab), typing_in.start_boxes]
        settings.panel(lab, problem=problem)
    else:
        controls.data_control(lab)
        settings.panel(lab, problem=[*settings.of_the_data(lab), "delta"])
        moved = lab.experiment.point is not None
        back = dict.fromkeys(("point", "point_x", "point_y"))
        st.button(lab.t("losses.put_back"), on_click=state.change, args=(back,), disabled=not moved)


def show(lab: Lab) -> None:
    if lab.view == "curves":
        player.play(curves_view(lab))
    elif lab.view == "cost":
        player.play(cost_view(lab))
    elif lab.dataset.labels is Labels.BINARY:
        prose.notice(lab.t("losses.needs_numbers"))
        st.button(lab.t("data.line.name"), on_click=state.change, args=({"data": "line"},))
    else:
        player.play(outlier_view(lab))
    prose.theory(lab, "losses")


shell.page(show, choose)

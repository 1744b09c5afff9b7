"""/losses: what one example costs, and how the losses add up to J."""

import streamlit as st

import mlcore.ui.shell as shell  # first: see its docstring
from mlcore.losses import LOSSES, Labels
from mlcore.plots.loss_curves import comparable
from mlcore.ui import controls, stage, state, words
from mlcore.ui.lab import Lab
from mlcore.ui.views.losses import comparison, cost_view, curves_view, outlier_view


def choose(lab: Lab) -> None:
    controls.view_control(lab)
    if lab.view == "curves":
        against, names = comparison(lab)
        controls.control(lab, "against", value=against)
        controls.control(lab, "compare", comparable(against), names)
        controls.control(lab, "slope")
        if any(LOSSES[name].with_delta for name in names):
            controls.more(lab, "delta")
    elif lab.view == "cost":
        controls.data_control(lab)
        controls.control(lab, "loss")
        controls.control(lab, "best")
        controls.more(lab, *controls.data_settings(lab), *controls.cost_settings(lab))
    else:
        controls.data_control(lab)
        controls.more(lab, *controls.data_settings(lab), "delta")
        moved = lab.experiment.point is not None
        back = dict.fromkeys(("point", "point_x", "point_y"))
        st.button(lab.t("losses.put_back"), on_click=state.change, args=(back,), disabled=not moved)


def show(lab: Lab) -> None:
    if lab.view == "curves":
        stage.play(curves_view(lab))
    elif lab.view == "cost":
        stage.play(cost_view(lab))
    elif lab.dataset.labels is Labels.BINARY:
        words.notice(lab.t("losses.needs_numbers"))
        st.button(lab.t("data.line.name"), on_click=state.change, args=({"data": "line"},))
    else:
        stage.play(outlier_view(lab))
    words.theory(lab, "losses")


shell.page(show, choose)

"""Making the model on /data the experiment of the other pages."""

import streamlit as st

from mlcore.ui import state
from mlcore.ui.experiment import OWN, suits
from mlcore.ui.lab import Lab
from mlcore.ui.memory import OwnData
from mlcore.ui.routes import script
from mlcore.ui.words import notice


def adopt(data: OwnData, loss: str) -> None:
    """Make a visitor's own columns the experiment's data."""
    current = state.visit()
    if current.own and current.own.code == data.code and current.experiment.data == OWN:
        current.own = data
        state.change({"loss": loss})
    elif current.own or current.experiment.data != OWN:
        state.change({"data": None})  # θ and α belonged to other data
        current.own = data
        state.change({"data": OWN, "loss": loss})
    else:  # a link was waiting for this file, with settings made for it
        current.own, wanted = data, current.experiment.loss
        state.change({"data": OWN, "loss": wanted if suits(wanted, data.dataset.labels) else loss})


def ask_for_the_file(lab: Lab) -> None:
    notice(lab.t("shell.needs_file"))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(script("data"), label=lab.t("shell.load_file"))
        st.button(lab.t("shell.use_builtin"), on_click=state.change, args=({"data": None},))

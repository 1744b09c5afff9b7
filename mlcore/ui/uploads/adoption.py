"""The model on /data is the experiment of the other pages, and its settings end with its file."""

import streamlit as st

from mlcore.base.errors import DataError
from mlcore.lab.experiment import DEFAULT, OWN, Experiment
from mlcore.lab.kinds import written
from mlcore.lab.lab import Lab
from mlcore.lab.memory import cache, working_memory
from mlcore.lab.own.carrying import carried
from mlcore.lab.own.upload import Model, Upload
from mlcore.plots.core.picture import Changes
from mlcore.ui import state
from mlcore.ui.prose import notice
from mlcore.ui.routes import script
from mlcore.ui.server import capacity

# Settings in the units of one feature and one target, and those chosen with one file in mind.
_OF_THE_COLUMNS = ("theta0", "theta1", "sigma", "point", "point_x", "point_y")
_OF_THE_FILE = (*_OF_THE_COLUMNS, "loss", "l2", "delta", "mean", "standardise", "decay")


def begin_file(upload: Upload, before: Upload | None) -> None:
    """`before` is the table that it replaces."""
    assert upload.model
    e = state.visit().experiment
    if before and upload.is_the_table_of(before):
        upload.carried, upload.link_settings = before.carried, before.link_settings
        _reset_columns_settings()
    else:
        # Nothing tells whether a link was made for this file, so its settings are only offered.
        if e.data == OWN and not before:
            asked = _settings_of(e)
            upload.link_settings = {} if asked == {"loss": upload.model.loss} else asked
        state.change({"data": None, **dict.fromkeys(_OF_THE_FILE)})
    state.change({"data": OWN, "loss": upload.model.loss})


def end_file() -> None:
    drop_columns()
    if state.visit().experiment.data == OWN:
        state.change({"data": None, **dict.fromkeys(_OF_THE_FILE)})


def choose(upload: Upload, model: Model) -> None:
    upload.model = model
    drop_columns()
    state.change({"data": OWN, "loss": model.loss})


def resume(upload: Upload) -> None:
    """On /data: take up what the other pages changed on this data, and not on other data."""
    assert upload.model
    e = state.visit().experiment
    if e.data != OWN:
        kept = {"loss": upload.model.loss, **upload.cost_settings}
        state.change({"data": OWN, **dict.fromkeys(_OF_THE_FILE), **kept})
    else:
        upload.cost_settings = {"l2": written(e.l2), "delta": written(e.delta)}
        if e.loss != upload.model.loss:
            choose(upload, upload.adjusted(upload.model, loss=e.loss))


def take_columns(upload: Upload) -> None:
    """Give the other pages the model's target and one feature, if it has one and they lack it."""
    visit, t = state.visit(), state.lab().t
    if visit.own or not (upload.reading and upload.model):
        return
    needed = working_memory.to_prepare(len(upload.reading.table), upload.parameters(upload.model))
    with capacity.job(needed):
        found = carried(t, upload, upload.model)
    if found:
        own, upload.carried = found
        capacity.keep(visit, upload, own)
        columns = upload.model.target, upload.model.chosen_class, upload.carried
        if upload.columns_taken not in (None, columns):
            _reset_columns_settings()
        upload.columns_taken = columns


def drop_columns() -> None:
    visit = state.visit()
    if visit.own:
        cache.RESULTS.forget(visit.own)
        capacity.keep(visit, visit.upload)


def ask_for_the_file(lab: Lab) -> None:
    """In place of a page whose data is a visitor's own, when there is none to draw."""
    visit = state.visit()
    if visit.upload and visit.upload.reading:
        try:
            take_columns(visit.upload)  # the visitor may have left /data before it was done
        except DataError as error:
            notice(error.message(lab.t), "error")
        if visit.own:
            st.rerun()
        notice(why_nothing_is_taken(lab, visit.upload))
        label = lab.t("own.choose_model")
    else:
        st.session_state["page_awaiting_file"] = lab.page
        notice(lab.t("own.needs_file"))
        label = lab.t("own.load_file")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(script("data"), label=label)
        st.button(lab.t("own.use_builtin"), on_click=end_file)


def why_nothing_is_taken(lab: Lab, upload: Upload) -> str:
    fractions = upload.model and upload.has_fractions(upload.model)
    return lab.t("own.needs_whole_target" if fractions else "own.needs_feature")


def offer_link_settings(lab: Lab, upload: Upload) -> None:
    if not (upload.link_settings and upload.model):
        return
    t, asked = lab.t, upload.link_settings
    with st.container(horizontal=True, vertical_alignment="center", key="link-settings"):
        listed = [f"{key} = {text}" for key, text in asked.items()]
        notice(t("own.link_settings", settings=listed))
        accepted = st.button(t("own.use_settings"), key="use-settings")
        st.button(t("own.ignore_settings"), on_click=setattr, args=(upload, "link_settings", {}))
    if accepted:
        choose(upload, upload.adjusted(upload.model, loss=str(asked["loss"])))
        take_columns(upload)
        state.change(asked)
        upload.link_settings = {}
        st.switch_page(script(st.session_state.pop("page_awaiting_file", "data")))


def _settings_of(e: Experiment) -> Changes:
    asked = {key: e[key] for key in _OF_THE_FILE if e[key] != DEFAULT[key]}
    asked = {"loss": e.loss, **asked, **{f"alpha.{name}": a for name, a in e.alphas.items()}}
    return {key: written(value) for key, value in asked.items()}


def _reset_columns_settings() -> None:
    alphas = [f"alpha.{method}" for method in state.visit().experiment.alphas]
    state.change(dict.fromkeys([*_OF_THE_COLUMNS, *alphas]))

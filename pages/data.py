"""/data: read a table, fit a model to it, and take it to the other pages."""

from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import streamlit as st

import mlcore.ui.shell as shell  # first: see its docstring
from mlcore.data.limits import APP_LIMITS
from mlcore.errors import DataError
from mlcore.losses import LOSSES
from mlcore.ui import adoption, controls, loading, stage, state, storeroom, words
from mlcore.ui.exports import Run
from mlcore.ui.lab import Lab
from mlcore.ui.routes import script
from mlcore.ui.upload import Model, Upload
from mlcore.ui.views import own
from mlcore.ui.views.own import Analysis

DESTINATIONS = {"losses": "cost", "descent": None, "likelihood": "data", "newton": "several"}


def show(lab: Lab) -> Run | None:
    t, run = lab.t, None
    loading.sources(t)
    upload = state.visit().upload
    if not upload:
        st.container(key="theory").markdown(t("theory.own"))
        return None
    if not upload.reading:
        return None
    loading.summary(t, upload.name, upload.reading)
    with st.container(gap="xsmall"):
        if upload.model:
            try:
                run = show_model(lab, upload, upload.model)
            except DataError as error:
                words.notice(error.message(t), "error")
    loading.preview(t, upload, upload.reading)
    return run


def show_model(lab: Lab, upload: Upload, model: Model) -> Run:
    with controls.toolbar():
        choose_model(lab, upload, model)
        delta = ["delta"] if LOSSES[model.loss].with_delta else []
        controls.more(lab, "l2", *delta, "methods", *controls.run_settings(lab))
    with st.container():
        analysis = analysed(lab, upload, model)
    run = own.comparison(lab.experiment, upload, model, analysis)
    stage.play(run.picture)
    offer_other_pages(lab, upload, model, analysis)
    return run


def choose_model(lab: Lab, upload: Upload, model: Model) -> None:
    assert upload.reading
    t, columns = lab.t, [column.name for column in upload.reading.columns]

    def adjust(name: str, value: Any) -> None:
        if upload.model and value is not None:
            changes = {name: tuple(value) if name == "features" else value}
            upload.model = upload.adjusted(upload.model, **changes)

    def bound(name: str, value: Any) -> dict[str, Any]:
        return controls.bound(f"model-{name}-{t.lang}", value, partial(adjust, name))

    st.selectbox(t("own.target"), columns, width=200, **bound("target", model.target))
    others = [name for name in columns if name != model.target]
    features = bound("features", list(model.features))
    st.multiselect(t("own.features"), others, placeholder=t("setting.choose"), **features)
    names = {name: t(f"loss.{name}.name") for name in LOSSES}
    st.selectbox(
        t("setting.loss"),
        names,
        format_func=names.__getitem__,
        width=160,
        **bound("loss", model.loss),
    )
    if len(model.classes) > 1:
        label = t("own.positive" if len(model.classes) == 2 else "own.one_against_rest")
        st.selectbox(label, model.classes, width=190, **bound("positive", model.positive))


def analysed(lab: Lab, upload: Upload, model: Model) -> Analysis:
    assert upload.reading
    asked = model, lab.experiment.l2, lab.experiment.delta
    if not upload.fitted or upload.fitted[0] != asked:
        with turn_to_fit(lab, upload):
            upload.fitted = asked, own.analyse(upload, *asked)
    analysis: Analysis = upload.fitted[1]
    return analysis


def turn_to_fit(lab: Lab, upload: Upload) -> AbstractContextManager[None]:
    assert upload.reading
    rows = len(upload.reading.table)
    size = APP_LIMITS.parameters * rows  # its indicator columns are not counted yet
    return storeroom.turn(size, lab.t("own.fitting", rows=rows))


def offer_other_pages(lab: Lab, upload: Upload, model: Model, analysis: Analysis) -> None:
    t, terms = lab.t, own.portable_terms(analysis)
    if not terms:
        words.aside(t("own.nothing_to_carry"))
        return
    column = upload.carried if upload.carried in terms else next(iter(terms))
    with st.container(horizontal=True, vertical_alignment="center", key="carry"):
        st.html(t("own.carry"), width="content")
        binding = controls.bound("carried", column, partial(setattr, upload, "carried"))
        st.selectbox(t("own.carry"), terms, label_visibility="collapsed", width=220, **binding)
        for page, view in DESTINATIONS.items():
            if st.button(f"{t(f'page.{page}.name')} →", key=f"to-{page}"):
                with st.container(), turn_to_fit(lab, upload):
                    data = own.carried(t, upload, model, terms[column])
                adoption.adopt(data, model.loss)
                state.change({"view": view})
                st.switch_page(script(page))


shell.page(show)

"""/data: read a table, fit a model to it, and take it to the other pages."""

from functools import partial
from typing import Any

import streamlit as st

from mlcore.base.errors import DataError
from mlcore.data.design import Term
from mlcore.lab.experiment import OWN
from mlcore.lab.exports import Export
from mlcore.lab.lab import Lab
from mlcore.lab.memory import cache, working_memory
from mlcore.lab.own import carrying
from mlcore.lab.own.upload import Model, Upload
from mlcore.lab.views import own
from mlcore.lab.views.own import Analysis
from mlcore.losses import LOSSES
from mlcore.plots.core.abbreviations import abbreviated
from mlcore.ui import controls, player, prose, settings, shell, state
from mlcore.ui.routes import script
from mlcore.ui.server import capacity
from mlcore.ui.uploads import adoption, loading, preview

DESTINATIONS = {"losses": "cost", "descent": None, "likelihood": "data", "newton": "several"}
CONTROL_CHARACTERS = 24  # about what a menu shows of a name


def show(lab: Lab) -> Export | None:
    t, run = lab.t, None
    loading.sources(t)
    upload = state.visit().upload
    if not upload:
        if state.visit().experiment.data == OWN:
            prose.notice(t("own.needs_file"))
        st.container(key="theory").markdown(t("theory.own"))
        return None
    if not upload.reading:
        return None
    preview.summary(t, upload.name, upload.reading)
    adoption.resume(upload)
    with st.container(gap="xsmall"):
        try:
            run = show_model(state.lab(), upload)
        except DataError as error:
            prose.notice(error.message(t), "error")
    preview.show(t, upload, upload.reading)
    return run


def show_model(lab: Lab, upload: Upload) -> Export:
    model = upload.model
    assert model
    with st.container():
        adoption.offer_link_settings(lab, upload)
    with controls.toolbar():
        choose_model(lab, upload, model)
        delta = ["delta"] if LOSSES[model.loss].with_delta else []
        settings.panel(lab, problem=["l2", *delta], runs=["methods", *settings.of_the_methods(lab)])
    with st.container():
        analysis = analysed(lab, upload, model)
        adoption.take_columns(upload)
    run = own.comparison(lab.experiment, upload, model, analysis)
    player.play(run.picture)
    offer_other_pages(lab, upload, analysis)
    return run


def choose_model(lab: Lab, upload: Upload, model: Model) -> None:
    assert upload.reading
    t, columns = lab.t, [column.name for column in upload.reading.columns]

    def adjust(name: str, value: Any) -> None:
        if upload.model and value is not None:
            changes = {name: tuple(value) if name == "features" else value}
            adoption.choose(upload, upload.adjusted(upload.model, **changes))

    def bound(name: str, value: Any) -> dict[str, Any]:
        return controls.bound(f"model-{name}-{t.lang}", value, partial(adjust, name))

    short = abbreviated(columns, CONTROL_CHARACTERS).__getitem__
    target, features = bound("target", model.target), bound("features", list(model.features))
    st.selectbox(t("own.target"), columns, format_func=short, width=240, **target)
    others = [name for name in columns if name != model.target]
    hint = t("setting.choose")
    st.multiselect(t("own.features"), others, format_func=short, placeholder=hint, **features)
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
        classes = abbreviated(map(str, model.classes), CONTROL_CHARACTERS)
        positive = bound("positive", model.positive)
        st.selectbox(
            label, model.classes, format_func=lambda each: classes[str(each)], width=220, **positive
        )


def analysed(lab: Lab, upload: Upload, model: Model) -> Analysis:
    assert upload.reading
    asked = model, lab.experiment.l2, lab.experiment.delta
    if not upload.fitted or upload.fitted[0] != asked:
        rows, upload.fitted = len(upload.reading.table), None
        cache.RESULTS.forget(upload)
        needed = working_memory.to_fit(rows, upload.parameters(model), model.loss)
        with capacity.job(needed, lab.t("own.fitting", rows=rows)):
            upload.fitted = asked, own.analyse(upload, *asked)
            try:
                capacity.keep(state.visit(), upload, state.visit().own)
            except DataError:
                upload.fitted = None
                raise
    analysis: Analysis = upload.fitted[1]
    return analysis


def offer_other_pages(lab: Lab, upload: Upload, analysis: Analysis) -> None:
    t, terms = lab.t, {term.name: term for term in carrying.portable(analysis.fitted.terms)}
    if not (upload.model and upload.carried and state.visit().own):
        prose.aside(adoption.why_nothing_is_taken(lab, upload))
        return
    terms.setdefault(upload.carried.name, upload.carried)  # alone, it has more rows and labels
    shown = abbreviated(terms, CONTROL_CHARACTERS)

    def carry(term: Term) -> None:
        if upload.model:
            upload.carried = term
            adoption.choose(upload, upload.model)

    with st.container(horizontal=True, vertical_alignment="center", key="carry"):
        st.html(t("own.carry"), width="content")
        st.selectbox(
            t("own.carry"),
            terms,
            format_func=shown.__getitem__,
            label_visibility="collapsed",
            width=260,
            **controls.bound(f"carried-{t.lang}", upload.carried.name, lambda n: carry(terms[n])),
        )
        for page, view in DESTINATIONS.items():
            if st.button(f"{t(f'page.{page}.name')} →", key=f"to-{page}"):
                state.change({"view": view})
                st.switch_page(script(page))


shell.page(show)

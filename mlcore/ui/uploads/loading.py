"""The ways to bring a table in: a file, pasted text, or the example."""

import json

import plotly.data
import streamlit as st

from mlcore.base.errors import DataError
from mlcore.data.limits import MAX_BYTES, MEGABYTE
from mlcore.lab.own.upload import Upload
from mlcore.text import Translator
from mlcore.ui import prose, state
from mlcore.ui.server import arrivals
from mlcore.ui.uploads import intake, overrides

# Pasted text travels with every rerun, where nothing can count it. So it has a limit of its own,
# and leaves the box once it is taken unless it is short enough to be edited there.
MOST_PASTED, _MOST_LEFT_IN_THE_BOX = 500_000, 20_000


def sources(t: Translator) -> None:
    """A table that cannot be read leaves the last one in place."""
    visit = state.visit()
    row = st.container(horizontal=True, vertical_alignment="center", key="sources")
    # Streamlit words its uploader in English only, so the stylesheet shows these instead.
    too_large = DataError("file_too_large", limit=MAX_BYTES // MEGABYTE).message(t)
    quoted = json.dumps(too_large, ensure_ascii=False)
    st.html(f"<style>.st-key-sources {{ --too-large: {quoted} }}</style>")
    with row:
        st.file_uploader(
            t("own.upload"), key=_key("file"), on_change=_take_file, label_visibility="collapsed"
        )
        with st.popover(t("own.paste")), st.form("paste", border=False, width=420):
            st.text_area(t("own.paste_here"), key=_key("pasted"), height=200)
            st.form_submit_button(t("own.read"), on_click=_take_pasted)
    with st.container():
        if asked := st.session_state.get("to_read"):
            _read(t, asked)
        if visit.upload:
            _show_failure(t, visit.upload)
    with row:
        if visit.upload:
            overrides.sheet_control(t, visit.upload.attempt or visit.upload)
            st.button(t("own.forget"), key="forget", on_click=_forget)
        else:
            credit = t("data.tips.credit")
            st.button(t("own.example"), key="example", help=credit, on_click=_take_example)


def _show_failure(t: Translator, upload: Upload) -> None:
    failed = upload.attempt or upload
    if not failed.failure:
        return
    kept = t("own.kept") if upload.attempt else ""
    prose.notice(f"{failed.failure.message(t)} {kept}", "error")
    prose.aside(t("own.unread", name=failed.name))
    row = overrides.controls(t, failed)
    if upload.attempt:
        row.button(t("own.give_up"), key="give-up", on_click=intake.give_up)


def _read(t: Translator, asked: Upload) -> None:
    try:
        intake.take(asked, t("own.reading"))
    except DataError as error:
        before = state.visit().upload
        kept = t("own.kept") if before and before.reading else ""
        prose.notice(f"{error.message(t)} {kept}", "error")
    except Exception:
        del st.session_state["to_read"]
        raise
    # Not in a `finally`: if a newer rerun interrupts this one, it must still find the file.
    del st.session_state["to_read"]


def _key(widget: str) -> str:
    return f"{widget}-{st.session_state.get(f'{widget}_emptied', 0)}"


def _empty(widget: str) -> None:
    """By a fresh key, which also ends what was typed in the browser and never sent."""
    st.session_state[f"{widget}_emptied"] = st.session_state.get(f"{widget}_emptied", 0) + 1


def _take_file() -> None:
    if file := st.session_state.get(_key("file")):
        asked = Upload(file.name, file.getvalue())
        outcome = arrivals.collect(file.file_id)
        if isinstance(outcome, DataError):
            asked.failure = outcome
        else:
            asked.claim = outcome
        st.session_state["to_read"] = asked
        _empty("file")


def _take_pasted() -> None:
    text = st.session_state.get(_key("pasted"), "")
    asked = Upload("pasted.txt", text)
    if len(text) > MOST_PASTED:
        asked = Upload(asked.name, "", failure=DataError("paste_too_long", limit=MOST_PASTED))
    if len(text) > _MOST_LEFT_IN_THE_BOX:
        _empty("pasted")
    st.session_state["to_read"] = asked


def _take_example() -> None:
    table = plotly.data.tips()[["total_bill", "size", "day", "smoker", "tip"]]
    st.session_state["to_read"] = Upload("tips.csv", table.to_csv(index=False))


def _forget() -> None:
    intake.forget()
    _empty("pasted")

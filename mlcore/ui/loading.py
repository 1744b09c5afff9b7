"""Getting a table in: the upload, pasted text, what was understood, and the overrides."""

import json
from dataclasses import replace
from functools import partial
from typing import Any

import plotly.data
import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mlcore.data.cells import excerpt
from mlcore.data.limits import MAX_BYTES, MEGABYTE, check_bytes
from mlcore.data.reader import Reading, read_content
from mlcore.errors import DataError
from mlcore.plots.markup import tag
from mlcore.text import Translator
from mlcore.ui import controls, reclaim, state, storeroom, words
from mlcore.ui.experiment import OWN
from mlcore.ui.upload import Upload

_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "spaces", "|": "bar"}
_DECIMALS = {".": "point", ",": "comma"}
_DATE_ORDERS = {True: "day_first", False: "month_first"}
_HEADER_LINES = 20
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _CELL_LENGTH = 8, 60, 40


def sources(t: Translator) -> None:
    """The ways to bring a table in. A table that cannot be read leaves the last one in place."""
    visit = state.visit()
    row = st.container(horizontal=True, vertical_alignment="center", key="sources")
    # Streamlit words its uploader in English only, so the stylesheet shows these instead.
    too_large = DataError("file_too_large", limit=MAX_BYTES // MEGABYTE).message(t)
    quoted = json.dumps(too_large, ensure_ascii=False)
    st.html(f"<style>.st-key-sources {{ --too-large: {quoted} }}</style>")
    with row:
        # A fresh key empties the widget once its file has been taken.
        key = f"file-{st.session_state.get('files_taken', 0)}"
        st.file_uploader(
            t("own.upload"),
            key=key,
            on_change=_take_file,
            args=(key,),
            label_visibility="collapsed",
        )
        with st.popover(t("own.paste")), st.form("paste", border=False, width=420):
            st.text_area(t("own.paste_here"), key="pasted", height=200)
            st.form_submit_button(t("own.read"), on_click=_take_pasted)
    with st.container():
        if asked := st.session_state.get("to_read"):
            _read(t, asked)
        if visit.upload:
            _show_failure(t, visit.upload)
    if visit.upload:
        row.button(t("own.forget"), key="forget", on_click=_forget)
    else:
        row.button(
            t("own.example"), key="example", help=t("data.tips.credit"), on_click=_take_example
        )


def summary(t: Translator, name: str, reading: Reading) -> None:
    link = tag("a", t("own.see_preview"), href="#preview", style="color: inherit")
    words.aside(_facts(t, name, reading), " · ", link)


def _facts(t: Translator, name: str, reading: Reading) -> str:
    rows, columns = reading.table.shape
    facts = [t("own.size", name=name, rows=rows, columns=columns)]
    if reading.sheet is not None:
        facts.append(t("own.on_sheet", name=reading.sheet))
    if reading.separator in _SEPARATORS:
        facts.append(t("own.separated", name=t(f"own.mark.{_SEPARATORS[reading.separator]}")))
    if reading.decimal:
        facts.append(t(f"own.decimal_{_DECIMALS[reading.decimal]}"))
    facts.append(
        t("own.no_header")
        if reading.header is None
        else t("own.header_at", line=reading.header + 1)
    )
    counts = {
        "title": len(reading.title_lines),
        "footer": len(reading.footer_lines),
        "empty": reading.empty_lines,
        "short": reading.short_lines,
    }
    facts += [t(f"own.{kind}_lines", count=count) for kind, count in counts.items() if count]
    return " · ".join(facts)


def preview(t: Translator, upload: Upload, reading: Reading) -> None:
    st.html(tag("h2", t("own.preview"), id="preview", style="font-size: 1.1rem; padding: 0"))
    if not upload.attempt:
        _overrides(t, upload)
    st.html(_first_rows(t, reading))


def _show_failure(t: Translator, upload: Upload) -> None:
    failed = upload.attempt or upload
    if not failed.failure:
        return
    kept = t("own.kept") if upload.attempt else ""
    words.notice(f"{failed.failure.message(t)} {kept}", "error")
    words.aside(t("own.unread", name=failed.name))
    row = _overrides(t, failed)
    if upload.attempt:
        row.button(
            t("own.give_up"), key="give-up", on_click=setattr, args=(upload, "attempt", None)
        )


def _overrides(t: Translator, upload: Upload) -> DeltaGenerator:
    def override(name: str, choices: dict[Any, str]) -> None:
        options = ["auto", *choices]
        position = options.index(upload.options.get(name, "auto"))
        binding = controls.bound(
            f"read-{name}-{t.lang}", position, partial(_override, name, options)
        )
        labels = [t("own.automatic"), *choices.values()]
        st.selectbox(
            t(f"own.{name}"),
            range(len(options)),
            format_func=labels.__getitem__,
            width=190,
            **binding,
        )

    row = st.container(horizontal=True, vertical_alignment="bottom", key="overrides")
    with row:
        if upload.sheets:
            override("sheet", {name: name for name in upload.sheets})
        else:
            override(
                "separator", {mark: t(f"own.mark.{name}") for mark, name in _SEPARATORS.items()}
            )
        override("decimal", {mark: t(f"own.mark.{name}") for mark, name in _DECIMALS.items()})
        lines = {line: t("own.line", line=line + 1) for line in range(_HEADER_LINES)}
        override("header", {None: t("own.no_header"), **lines})
        override(
            "day_first", {order: t(f"own.order.{name}") for order, name in _DATE_ORDERS.items()}
        )
    return row


def _first_rows(t: Translator, reading: Reading) -> str:
    columns = reading.columns[:_PREVIEW_COLUMNS]
    kinds = [
        t("own.kind.doubt" if column.doubt else f"own.kind.{column.kind}")
        + (t("own.missing", count=column.missing) if column.missing else "")
        for column in columns
    ]
    corner = reading.table.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS]
    cells = corner.astype(object).where(corner.notna(), "—").itertuples(index=False)
    rows = ([_cell(t, value)[:_CELL_LENGTH] for value in row] for row in cells)
    return words.table(
        [excerpt(column.name) for column in columns], [kinds, *rows], t("own.preview")
    )


def _cell(t: Translator, value: object) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value:.12g}".replace(".", "," if t.lang == "fr" else ".")
    return str(value).removesuffix(" 00:00:00")


def _read(t: Translator, asked: Upload) -> None:
    try:
        check_bytes(len(asked.content))
        storeroom.check_room(state.visit(), len(asked.content))
        with storeroom.turn(asked.weight, t("own.reading")):
            _replace_upload(asked)
    except DataError as error:
        before = state.visit().upload
        kept = t("own.kept") if before and before.reading else ""
        words.notice(f"{error.message(t)} {kept}", "error")
    except Exception:
        del st.session_state["to_read"]
        raise
    # Not in a `finally`: if a newer rerun interrupts this one, it must still find the file.
    del st.session_state["to_read"]


def _replace_upload(asked: Upload) -> None:
    visit = state.visit()
    before = visit.upload if visit.upload and visit.upload.reading else None
    if before:
        before.attempt = None
        if min(before.weight, asked.weight) > storeroom.LARGE:
            # Two large tables would not fit. The old one is read again if it has to stay.
            before.reading = None
            reclaim.tidy()
    try:
        _try_reading(asked)
        if asked.reading:
            if before and before.content is asked.content:
                asked.model, asked.carried = before.model, before.carried
            asked.model = asked.first_model(asked.model)
            storeroom.keep(visit, asked)
            _leave_old_data()
            return
    finally:
        if before and before is visit.upload and not before.reading:
            asked.reading = None
            _try_reading(before)
    storeroom.keep(visit, replace(before, attempt=asked) if before else asked)


def _try_reading(upload: Upload) -> None:
    try:
        upload.reading = read_content(upload.content, **upload.options)
    except DataError as error:
        # A copy, since the original's traceback holds on to the reader's working memory.
        upload.failure = DataError(error.code, **error.details)


def _leave_old_data() -> None:
    visit = state.visit()
    if visit.own and visit.experiment.data == OWN:
        state.change({"data": None})
    visit.own = None


def _take_file(key: str) -> None:
    file, context = st.session_state[key], get_script_run_ctx()
    if file is None:
        return
    st.session_state["to_read"] = Upload(file.name, file.getvalue())
    st.session_state["files_taken"] = st.session_state.get("files_taken", 0) + 1
    # Streamlit would keep every file until the session ends, outside our budget.
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


def _take_pasted() -> None:
    st.session_state["to_read"] = Upload("pasted.txt", st.session_state["pasted"])


def _take_example() -> None:
    table = plotly.data.tips()[["total_bill", "size", "day", "smoker", "tip"]]
    st.session_state["to_read"] = Upload("tips.csv", table.to_csv(index=False))


def _override(name: str, options: list[Any], position: int) -> None:
    if held := state.visit().upload:
        upload = held.attempt or held
        chosen = {**upload.options, name: options[position]}
        if not position:
            del chosen[name]
        st.session_state["to_read"] = Upload(upload.name, upload.content, chosen)


def _forget() -> None:
    _leave_old_data()
    state.visit().upload = None

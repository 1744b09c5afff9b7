"""The controls that overrule the reader. Each asks for the same content to be read again."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlcore.data.limits import MAX_BYTES
from mlcore.lab.own.upload import Upload
from mlcore.text import Translator
from mlcore.ui import state
from mlcore.ui.controls import bound

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "spaces", "|": "bar"}
DECIMALS = {".": "point", ",": "comma"}
_DATE_ORDERS = {True: "day_first", False: "month_first"}
_HEADER_LINES = 20
_AUTOMATIC, _WIDTH = "auto", 150


def sheet_control(t: Translator, upload: Upload) -> None:
    if len(upload.sheets) > 1:
        st.selectbox(
            t("own.sheet"),
            upload.sheets,
            format_func=lambda name: t("own.sheet_named", name=name),
            placeholder=t("own.sheet"),
            label_visibility="collapsed",
            width=230,
            **bound(f"read-sheet-{t.lang}", upload.sheet, _open_sheet),
        )


def controls(t: Translator, upload: Upload) -> DeltaGenerator:
    row = st.container(horizontal=True, vertical_alignment="bottom", key="overrides")
    with row:
        if not upload.sheets:
            _choice(t, upload, "separator", _named(t, "mark", SEPARATORS))
        _choice(t, upload, "decimal", _named(t, "mark", DECIMALS))
        _choice(t, upload, "day_first", _named(t, "order", _DATE_ORDERS))
        lines = {line: t("own.line", line=line + 1) for line in range(_HEADER_LINES)}
        _choice(t, upload, "header", {None: t("own.no_header"), **lines})
        _line_box(t, upload, "first_row")
        _line_box(t, upload, "last_row")
        _lines_to_keep(t, upload)
    return row


def _named(t: Translator, family: str, names: dict[Any, str]) -> dict[Any, str]:
    return {value: t(f"own.{family}.{name}") for value, name in names.items()}


def _bound(t: Translator, name: str, shown: Any, value_of: Callable[[Any], Any]) -> dict[str, Any]:
    return bound(f"read-{name}-{t.lang}", shown, lambda chosen: _override(name, value_of(chosen)))


def _choice(t: Translator, upload: Upload, name: str, choices: dict[Any, str]) -> None:
    values, labels = [_AUTOMATIC, *choices], [t("own.automatic"), *choices.values()]
    position = values.index(upload.options.get(name, _AUTOMATIC))
    st.selectbox(
        t(f"own.{name}"),
        range(len(values)),
        format_func=labels.__getitem__,
        width=_WIDTH,
        **_bound(t, name, position, values.__getitem__),
    )


def _line_box(t: Translator, upload: Upload, name: str) -> None:
    """The reader counts lines from 0, and people from 1."""
    asked, hint = upload.options.get(name), t("own.automatic")
    if upload.reading:
        hint = t("own.automatic_line", line=getattr(upload.reading, name) + 1)
    shown = None if asked is None else asked + 1
    binding = _bound(t, name, shown, lambda line: _AUTOMATIC if line is None else line - 1)
    st.number_input(
        t(f"own.{name}"), 1, MAX_BYTES, None, 1, placeholder=hint, width=_WIDTH + 40, **binding
    )


def _lines_to_keep(t: Translator, upload: Upload) -> None:
    kept, reading = list(upload.options.get("keep", ())), upload.reading
    # Those above and below the data come back by moving its first or last line.
    span = range(reading.first_row, reading.last_row) if reading else range(0)
    among = [each.line for each in reading.left_out if each.line in span] if reading else []
    if kept or among:
        st.multiselect(
            t("own.keep"),
            sorted({*kept, *among}),
            format_func=lambda line: t("own.line", line=line + 1),
            placeholder=t("setting.choose"),
            width=220,
            **_bound(t, "keep", kept, lambda lines: tuple(lines) or _AUTOMATIC),
        )


def _override(name: str, value: Any) -> None:
    if upload := _latest():
        options = {**upload.options, name: value}
        if value == _AUTOMATIC:
            del options[name]
        st.session_state["to_read"] = upload.read_with(options)


def _open_sheet(sheet: str | None) -> None:
    if sheet is not None and (upload := _latest()):
        upload.by_sheet[upload.sheet] = upload.options
        options = {**upload.by_sheet.get(sheet, {}), "sheet": sheet}
        st.session_state["to_read"] = upload.read_with(options)


def _latest() -> Upload | None:
    held = state.visit().upload
    return held and (held.attempt or held)

"""What was understood of a table: in one line, and row by row."""

import streamlit as st

from mlcore.data.cells import excerpt
from mlcore.data.reader import Reading
from mlcore.lab.own.upload import Upload
from mlcore.plots.core.markup import tag
from mlcore.text import Translator
from mlcore.ui import prose
from mlcore.ui.uploads import overrides
from mlcore.ui.uploads.overrides import DECIMALS, SEPARATORS

_FIRST_ROWS, _LAST_ROWS, _MOST_COLUMNS = 3, 4, 60


def summary(t: Translator, name: str, reading: Reading) -> None:
    link = tag("a", t("own.see_preview"), href="#preview", style="color: inherit")
    prose.aside(_facts(t, name, reading), " · ", link, " · ", t("own.until_reload"))


def show(t: Translator, upload: Upload, reading: Reading) -> None:
    _heading(t("own.preview"), id="preview")
    if not upload.attempt:
        overrides.controls(t, upload)
    st.html(_both_ends(t, upload, reading))
    if len(reading.columns) > _MOST_COLUMNS:
        prose.aside(t("own.first_columns", shown=_MOST_COLUMNS, count=len(reading.columns)))
    if reading.left_out:
        _heading(t("own.lines_left_out", count=reading.left_out_count))
        st.html(_left_out(t, reading))
        if reading.left_out_count > len(reading.left_out):
            prose.aside(t("own.some_left_out", shown=len(reading.left_out)))


def _heading(text: str, **attributes: str) -> None:
    style = "font-size: 1.1rem; padding: 0; scroll-margin-top: 4.5rem"  # clear of the menu
    st.html(tag("h2", text, style=style, **attributes))


def _facts(t: Translator, name: str, reading: Reading) -> str:
    rows, columns = reading.table.shape
    facts = [t("own.size", name=name, rows=rows, columns=columns)]
    if reading.sheet is not None:
        facts.append(t("own.on_sheet", name=reading.sheet))
    if reading.separator in SEPARATORS:
        facts.append(t("own.separated", name=t(f"own.mark.{SEPARATORS[reading.separator]}")))
    if reading.decimal:
        facts.append(t(f"own.decimal_{DECIMALS[reading.decimal]}"))
    if reading.header is None:
        facts.append(t("own.no_header"))
    else:
        facts.append(t("own.header_at", line=reading.header + 1))
    if reading.row_names is not None:
        facts.append(t("own.row_names_taken", first=excerpt(str(reading.table.index[0]))))
    counts = {
        "lines_left_out_fact": reading.left_out_count,
        "empty_lines": reading.empty_lines,
        "short_lines": reading.short_lines,
    }
    facts += [t(f"own.{kind}", count=count) for kind, count in counts.items() if count]
    return " · ".join(facts)


def _both_ends(t: Translator, upload: Upload, reading: Reading) -> str:
    columns, count = reading.columns[:_MOST_COLUMNS], len(reading.table)
    named = reading.row_names is not None
    header = [t("own.line_heading"), *[str(reading.row_names)] * named]
    header += [tag("span", upload.short_names[each.name], title=each.name) for each in columns]
    kinds = ["", *[t("own.kind.row_names")] * named]
    kinds += [
        t("own.kind.doubt" if column.doubt else f"own.kind.{column.kind}")
        + (t("own.missing", count=column.missing) if column.missing else "")
        for column in columns
    ]
    shown = list(range(min(count, _FIRST_ROWS)))
    shown += range(max(len(shown), count - _LAST_ROWS), count)
    part = reading.table.iloc[shown, :_MOST_COLUMNS]
    cells = part.astype(object).where(part.notna(), "—").itertuples(index=named)
    rows = [
        [t.show(reading.lines[row] + 1), *(_cell(t, value) for value in values)]
        for row, values in zip(shown, cells, strict=True)
    ]
    if count > len(shown):
        rows.insert(_FIRST_ROWS, ["⋮"] * len(header))
    return prose.table(header, [kinds, *rows], t("own.preview"))


def _left_out(t: Translator, reading: Reading) -> str:
    header = [t("own.line_heading"), t("own.reason"), t("own.content")]
    rows = ([t.show(n.line + 1), t(f"left_out.{n.reason}"), n.text] for n in reading.left_out)
    return prose.table(header, rows, t("own.lines_left_out", count=reading.left_out_count))


def _cell(t: Translator, value: object) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value:.12g}".replace(".", "," if t.lang == "fr" else ".")
    return excerpt(str(value).removesuffix(" 00:00:00"))

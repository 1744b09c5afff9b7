"""From a user's file to a table, with an account of how it was understood."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pandas as pd

from mlcore.data.body import cut_out
from mlcore.data.cells import (
    MISSING_MARKS,
    Cells,
    Doubt,
    Kind,
    Meaning,
    blanked,
    for_each,
    release_memory,
)
from mlcore.data.columns import interpret
from mlcore.data.conventions import belies, date_order, decimal_mark
from mlcore.data.dates import DAY_FIRST, MONTH_FIRST
from mlcore.data.delimited import NO_SEPARATOR, read_text
from mlcore.data.layout import Header, find_layout
from mlcore.data.limits import MAX_BYTES, check_bytes, check_table_size
from mlcore.data.numerals import DECIMAL_MARKS
from mlcore.data.workbooks import is_workbook, read_sheet
from mlcore.errors import DataError


@dataclass(frozen=True)
class ColumnReport:
    name: str
    kind: Kind
    missing: int
    doubt: Doubt | None  # such a column stays text, and using it raises `doubt.error(name)`


@dataclass(frozen=True, eq=False)
class Reading:
    """A table and how it was understood. Lines are counted from 0, as `header` is."""

    table: pd.DataFrame
    columns: tuple[ColumnReport, ...]
    sheets: tuple[str, ...]  # empty for text
    sheet: str | None
    separator: str | None  # None for a workbook or a single column; " " for any run of blanks
    decimal: str | None  # None if no column shows it, or if columns disagree
    day_first: bool | None  # likewise
    header: int | None
    title_lines: tuple[int, ...]
    footer_lines: tuple[int, ...]
    empty_lines: int
    short_lines: int  # rows that stop early, completed with missing values
    row_names: bool  # the first column named or numbered the rows, and became the index


def read_table(
    source: str | os.PathLike[str] | IO[bytes],
    *,
    sheet: str | int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: Header = "auto",
    day_first: bool | None = None,
) -> pd.DataFrame:
    """The table in a CSV, TSV, space-separated, xlsx, xls or ods file.

    `header` is the line of column names, from 0, or None if there is none. `decimal` and
    `day_first` settle the columns that could be read in two ways. The lines that are not data are
    counted in the table's `attrs`.
    """
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise DataError("file_unreadable", name=os.fspath(source)) from error
    else:
        content = source.read(MAX_BYTES + 1)
    return read_content(
        content,
        sheet=sheet,
        separator=separator,
        decimal=decimal,
        header=header,
        day_first=day_first,
    ).table


def read_content(
    content: bytes | str,
    *,
    sheet: str | int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: Header = "auto",
    day_first: bool | None = None,
) -> Reading:
    """`read_table` for the bytes of an upload or for pasted text, with what was understood."""
    _check_options(separator, decimal, header)
    check_bytes(len(content))
    try:
        return _read(content, sheet, separator, decimal, header, day_first)
    finally:
        release_memory()


def _read(
    content: bytes | str,
    sheet: str | int | None,
    separator: str | None,
    decimal: str | None,
    header: Header,
    day_first: bool | None,
) -> Reading:
    sheets: tuple[str, ...] = ()
    sheet_name = None
    if is_workbook(content):
        grid, sheets, sheet_name = read_sheet(content, sheet)
    else:
        grid = read_text(content, separator, decimal)
    layout = find_layout(grid, header)
    body = cut_out(grid, layout)
    check_table_size(len(layout.body), len(body.columns))

    meanings = for_each(interpret, list(body.columns.values()), len(layout.body))
    mark = decimal or decimal_mark(meanings, None if sheets else grid.separator)
    order = date_order(meanings)
    if day_first is not None:
        order = DAY_FIRST if day_first else MONTH_FIRST
    values, reports = {}, []
    for (name, cells), meaning in zip(body.columns.items(), meanings, strict=True):
        convention = order if meaning.kind is Kind.DATE else mark
        if not decimal and belies(meaning, mark):
            convention = None
        values[name], doubt = _settle(cells, meaning, convention)
        reports.append(ColumnReport(name, meaning.kind, int(pd.isna(values[name]).sum()), doubt))

    table = pd.DataFrame(values, index=body.row_names, copy=False)
    table.attrs = {
        "title_lines": len(layout.title),
        "footer_lines": len(layout.footer),
        "empty_lines": len(grid.lengths) - len(grid.filled_lines()),
        "short_lines": body.short_lines,
    }
    return Reading(
        table,
        tuple(reports),
        sheets,
        sheet_name,
        separator=None if sheets or grid.separator == NO_SEPARATOR else grid.separator,
        decimal=mark,
        day_first=None if order is None else order == DAY_FIRST,
        header=layout.header,
        title_lines=tuple(layout.title.tolist()),
        footer_lines=tuple(layout.footer.tolist()),
        empty_lines=table.attrs["empty_lines"],
        short_lines=body.short_lines,
        row_names=body.row_names is not None,
    )


def table_bytes(table: pd.DataFrame) -> int:
    """The memory that a table from this reader holds. It visits no cell."""
    return int(table.memory_usage().sum())


def _check_options(separator: str | None, decimal: str | None, header: Header) -> None:
    if separator is not None and not (
        len(separator) == 1 and separator.isascii() and separator not in '"\r\n\0'
    ):
        raise DataError("bad_separator", value=separator)
    if decimal not in (None, *DECIMAL_MARKS):
        raise DataError("bad_decimal", value=decimal)
    if header not in ("auto", None) and not (type(header) is int and header >= 0):
        raise DataError("not_whole", name="header", least=0, value=header)


def _settle(cells: Cells, meaning: Meaning, convention: str | None) -> tuple[Any, Doubt | None]:
    """A column's values, or its text if it is text or remains in doubt."""
    if convention in meaning.readings:
        return meaning.readings[convention], None
    if len(meaning.readings) == 1:
        return next(iter(meaning.readings.values())), None
    return pd.array(blanked(cells, MISSING_MARKS), dtype="str"), meaning.doubt

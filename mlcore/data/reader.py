"""From a user's file to a table, with an account of how it was understood."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypedDict, Unpack

import numpy as np
import pandas as pd

from mlcore.arrays import Indices
from mlcore.data.body import Body, ColumnReport, read_body
from mlcore.data.cells import release_memory
from mlcore.data.delimited import NO_SEPARATOR, read_text
from mlcore.data.grid import Grid, Line
from mlcore.data.layout import Header, find_layout
from mlcore.data.limits import MAX_BYTES, check_bytes
from mlcore.data.numerals import DECIMAL_MARKS
from mlcore.data.summaries import find_summaries
from mlcore.data.workbooks import is_workbook, read_sheet
from mlcore.errors import DataError

_LISTED, _LONGEST_TEXT = 100, 200


@dataclass(frozen=True)
class LeftOut:
    line: int
    reason: str  # its sentence is the catalogue's `left_out.<reason>`
    text: str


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
    lines: Indices  # the line of each row of the table
    first_row: int
    last_row: int
    left_out: tuple[LeftOut, ...]  # the first and the last hundred
    left_out_count: int
    title_lines: tuple[int, ...]
    footer_lines: tuple[int, ...]
    empty_lines: int
    short_lines: int  # rows that stop early, completed with missing values
    row_names: str | None  # the column that named or numbered the rows, and became the index


class Options(TypedDict, total=False):
    """What overrules the reader. Lines are counted from 0, empty ones included."""

    sheet: str | int | None
    separator: str | None
    decimal: str | None  # with `day_first`, settles the columns that could be read in two ways
    day_first: bool | None
    header: Header  # the line of column names, or None if there is none
    first_row: int | None
    last_row: int | None
    keep: Collection[int]  # lines that are data, whatever they look like


def read_table(
    source: str | os.PathLike[str] | IO[bytes], **options: Unpack[Options]
) -> pd.DataFrame:
    """The table in a text file or a workbook. Its `attrs` count the lines that are not data."""
    if not isinstance(source, str | os.PathLike):
        return read_content(source.read(MAX_BYTES + 1), **options).table
    try:
        with Path(source).open("rb") as file:
            return read_table(file, **options)
    except OSError as error:
        raise DataError("file_unreadable", name=os.fspath(source)) from error


def read_content(content: bytes | str, **options: Unpack[Options]) -> Reading:
    """`read_table` for the bytes of an upload or for pasted text, with what was understood."""
    _check_options(options)
    check_bytes(len(content))
    try:
        if is_workbook(content):
            return _read(options, *read_sheet(content, options.get("sheet")))
        return _read(options, read_text(content, options.get("separator"), options.get("decimal")))
    finally:
        release_memory()


def _read(
    options: Options, grid: Grid, sheets: tuple[str, ...] = (), sheet: str | None = None
) -> Reading:
    first, last = options.get("first_row"), options.get("last_row")
    layout = find_layout(grid, options.get("header", "auto"), first, last)
    others = grid.filled[grid.filled != layout.header]
    chosen = others[(others >= (first or 0)) & (others <= (np.inf if last is None else last))]
    kept = chosen[np.isin(chosen, list(options.get("keep", ())))]
    separator = None if sheets else grid.separator

    def read_rows(lines: Indices) -> Body:
        lines = np.union1d(lines, kept) if kept.size else lines
        return read_body(
            grid, layout.names, lines, separator, options.get("decimal"), options.get("day_first")
        )

    body = read_rows(layout.body)
    found = find_summaries(body.table, body.lines, first is None, last is None)
    if found.size:
        body = read_rows(np.setdiff1d(body.lines, found))
    reasons = layout.reasons | dict.fromkeys(found.tolist(), "summary")
    out = others[np.isin(others, body.lines, invert=True, kind="table")]
    start, end = int(body.lines[0]), int(body.lines[-1])

    def left_out(line: Line) -> LeftOut:
        reason = "note" if line.number > end else "title"
        if line.number not in chosen and line.number > (layout.header or -1):
            reason = "outside"
        text = line.text(separator or " | ")[:_LONGEST_TEXT]
        return LeftOut(line.number, reasons.get(line.number, reason), text)

    body.table.attrs = {
        "title_lines": int(np.sum(out < start)),
        "footer_lines": int(np.sum(out > end)),
        "empty_lines": len(grid.lengths) - len(grid.filled),
        "short_lines": body.short_lines,
        "inner_lines": int(np.sum((out > start) & (out < end))),
    }
    return Reading(
        body.table,
        body.columns,
        sheets,
        sheet,
        separator=None if separator == NO_SEPARATOR else separator,
        decimal=body.decimal,
        day_first=body.day_first,
        header=layout.header,
        lines=body.lines,
        first_row=start,
        last_row=end,
        left_out=tuple(map(left_out, grid.lines(np.union1d(out[:_LISTED], out[-_LISTED:])))),
        left_out_count=len(out),
        title_lines=tuple(out[out < start][:_LISTED].tolist()),
        footer_lines=tuple(out[out > end][:_LISTED].tolist()),
        empty_lines=body.table.attrs["empty_lines"],
        short_lines=body.short_lines,
        row_names=body.row_names,
    )


def table_bytes(table: pd.DataFrame) -> int:
    """The memory that a table from this reader holds. It visits no cell."""
    return int(table.memory_usage().sum())


def _check_options(options: Options) -> None:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    separator = options.get("separator")
    if separator is not None and not (
        len(separator) == 1 and separator.isascii() and separator not in '"\r\n\0'
    ):
        raise DataError("bad_separator", value=separator)
    if options.get("decimal") not in (None, *DECIMAL_MARKS):
        raise DataError("bad_decimal", value=options["decimal"])
    for name in ("header", "first_row", "last_row"):
        line = options.get(name)
        whole = type(line) is int and line >= 0
        if not (whole or line is None or (name, line) == ("header", "auto")):
            raise DataError("not_whole", name=name, least=0, value=line)

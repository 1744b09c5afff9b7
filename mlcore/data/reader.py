"""From a user's file to a table, with an account of how it was understood."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Unpack

import numpy as np
import pandas as pd

from mlcore.base.errors import DataError
from mlcore.data.arrow import release_memory
from mlcore.data.body import Body, read_body
from mlcore.data.delimited import NO_SEPARATOR, read_text
from mlcore.data.grid import Grid, Line
from mlcore.data.layout import find_layout
from mlcore.data.limits import MAX_BYTES, check_bytes
from mlcore.data.options import Options, check_options
from mlcore.data.summaries import find_summaries
from mlcore.data.workbooks import is_workbook, read_sheet

_LISTED, _LONGEST_TEXT = 100, 200


@dataclass(frozen=True)
class LeftOut:
    line: int
    reason: str  # its sentence is the catalogue's `left_out.<reason>`
    text: str


@dataclass(frozen=True, eq=False)
class Reading(Body):
    """A table and how it was understood. Lines are counted from 0, as `header` is."""

    sheets: tuple[str, ...]  # empty for text
    sheet: str | None
    separator: str | None  # None for a workbook or a single column; " " for any run of blanks
    header: int | None
    first_row: int
    last_row: int
    left_out: tuple[LeftOut, ...]  # the first and the last hundred
    left_out_count: int
    empty_lines: int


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
    check_options(options)
    check_bytes(len(content))
    try:
        if is_workbook(content):
            return _read(read_sheet(content, options.get("sheet")), options)
        return _read(read_text(content, options.get("separator"), options.get("decimal")), options)
    finally:
        release_memory()


def _read(grid: Grid, options: Options) -> Reading:
    layout = find_layout(grid, options)
    first, last = options.get("first_row"), options.get("last_row")
    chosen = range(first or 0, len(grid.lengths) if last is None else last + 1)
    keep = [line for line in options.get("keep", ()) if line in chosen and line != layout.header]
    body = read_body(grid, layout.names, layout.body, options)
    found = find_summaries(body.table, body.lines, first is None, last is None)
    if found.size or keep:
        del body  # so that the table is not held twice
        lines = np.union1d(np.setdiff1d(layout.body, found), np.intersect1d(grid.filled, keep))
        body = read_body(grid, layout.names, lines.astype(int), options)
    reasons = layout.reasons | dict.fromkeys(found.tolist(), "summary")
    unread = np.ones(len(grid.lengths), dtype=bool)
    unread[body.lines] = False
    out = grid.filled[unread[grid.filled] & (grid.filled != layout.header)]
    start, end = int(body.lines[0]), int(body.lines[-1])

    def left_out(line: Line) -> LeftOut:
        reason = "note" if line.number > end else "title"
        if line.number not in chosen and line.number > (layout.header or -1):
            reason = "outside"
        text = line.text(grid.separator or " | ")[:_LONGEST_TEXT]
        return LeftOut(line.number, reasons.get(line.number, reason), text)

    body.table.attrs = {
        "title_lines": int(np.sum(out < start)),
        "footer_lines": int(np.sum(out > end)),
        "empty_lines": len(grid.lengths) - len(grid.filled),
        "short_lines": body.short_lines,
        "inner_lines": int(np.sum((out > start) & (out < end))),
    }
    return Reading(
        **vars(body),
        sheets=grid.sheets,
        sheet=grid.sheet,
        separator=grid.separator.strip(NO_SEPARATOR) or None,
        header=layout.header,
        first_row=start,
        last_row=end,
        left_out=tuple(map(left_out, grid.lines(np.union1d(out[:_LISTED], out[-_LISTED:])))),
        left_out_count=len(out),
        empty_lines=body.table.attrs["empty_lines"],
    )


def table_bytes(table: pd.DataFrame) -> int:
    """The memory that a table from this reader holds. It visits no cell."""
    return int(table.memory_usage().sum())

"""A file cut into cells, before anything is known of its header or its numbers."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from mlcore.arrays import Indices
from mlcore.data.cells import Cells, flags, matching, trimmed
from mlcore.data.limits import MEGABYTE, check_table_size
from mlcore.errors import DataError

# Lines above and below the table, and a trailing separator or row names, are not part of it.
_SPARE_LINES, _SPARE_COLUMNS = 200, 2
_BATCH = 20_000


@dataclass(frozen=True, eq=False)
class Grid:
    columns: list[Cells]  # trimmed, with one cell per line of the file
    lengths: NDArray[np.int32]  # how many cells each line had before it was padded
    separator: str
    ends_with_newline: bool

    def rows(self, lines: Indices) -> list[list[str]]:
        columns = [column.take(lines).fill_null("").to_pylist() for column in self.columns]
        return [list(row) for row in zip(*columns, strict=True)]

    def filled_lines(self) -> Indices:
        empty = np.ones(len(self.lengths), dtype=bool)
        for column in self.columns:
            empty &= flags(column.is_null())
            if not empty.any():
                break
        return np.flatnonzero(~empty)


def single_spaced(data: bytes) -> bytes:
    """Runs of spaces and tabs as one space, and none at either end of a line."""
    data = data.replace(b"\t", b" ")
    while b"  " in data:
        data = data.replace(b"  ", b" ")
    return data.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")


def split(data: bytes, separator: str, width: int) -> Grid:
    """Cut UTF-8 text whose lines end in \\n, and mostly have `width` cells."""
    mark = separator.encode()
    if separator == " ":
        data = single_spaced(data)
    lines = data.count(b"\n")
    _check_size(lines, width)
    if b'"' in data:
        while separator != " " and mark + b' "' in data:
            data = data.replace(mark + b' "', mark + b'"')
        _check_quotes(data, separator)
    try:
        table, lengths = _parse(data, separator, width, lines)
    except (pa.ArrowInvalid, csv.Error):
        raise DataError("line_too_long") from None
    chunked, columns = table.columns, []
    del table
    while chunked:  # one at a time, so that the file is never held twice
        columns.append(trimmed(chunked.pop(0).combine_chunks()))
    return Grid(columns, lengths, separator, data.endswith(b"\n"))


def _check_size(lines: int, width: int) -> None:
    """A quick refusal, before any cell is stored. The exact count is checked later."""
    check_table_size(max(0, lines - _SPARE_LINES), max(0, width - _SPARE_COLUMNS))


def _check_quotes(data: bytes, separator: str) -> None:
    """Left alone, an unclosed quote would silently swallow the lines after it."""
    mark = re.escape(separator)
    cell = f'(?:"(?:[^"]|"")*" *|"[^"\n]*"[^"{mark}\n][^{mark}\n]*|[^"{mark}\n][^{mark}\n]*|)'
    if matching(pa.array([data], pa.binary()), f"(?:{cell}[{mark}\n])*{cell}")[0]:
        return
    sound = pc.extract_regex(pa.array([data], pa.binary()), '^(?P<start>(?:[^"]|"[^"\n]*")*)')
    raise DataError("unclosed_quote", line=sound[0]["start"].as_py().count(b"\n") + 1)


def _parse(data: bytes, separator: str, width: int, lines: int) -> tuple[Any, NDArray[np.int32]]:
    """Arrow reads the lines of the usual width; the others are padded and put back in place."""
    numbers: list[int] = []
    texts: list[str] = []

    def set_aside(row: Any) -> str:
        numbers.append(row.number - 1)
        texts.append(row.text)
        return "skip"

    names = [str(j) for j in range(width)]
    table = pyarrow.csv.read_csv(
        pa.py_buffer(data),
        # Arrow numbers the lines only when it reads on one thread.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=4 * MEGABYTE),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=b'"' in data,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    lengths = np.full(len(table) + len(numbers), width, dtype=np.int32)
    if not numbers:
        return table, lengths

    tables = [table]
    for first in range(0, len(texts), _BATCH):
        batch = slice(first, first + _BATCH)
        rows = list(csv.reader(io.StringIO("\n".join(texts[batch])), delimiter=separator))
        lengths[numbers[batch]] = [len(row) for row in rows]
        _check_size(lines, max(map(len, rows)))
        cells = enumerate(zip_longest(*rows))
        tables.append(pa.table({str(j): pa.array(column, pa.string()) for j, column in cells}))
    is_aside = np.zeros(len(lengths), dtype=bool)
    is_aside[numbers] = True
    order = np.empty(len(lengths), dtype=np.intp)
    order[~is_aside], order[is_aside] = np.arange(len(table)), np.arange(len(table), len(lengths))
    return pa.concat_tables(tables, promote_options="default").take(order), lengths

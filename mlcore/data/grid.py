"""A file cut into cells, before anything is known of its header or its numbers."""

import csv
import io
import re
import unicodedata
from array import array
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from mlcore.base.arrays import Indices
from mlcore.base.errors import DataError
from mlcore.data.arrow import Cells, flags, for_each, matching, trimmed
from mlcore.data.limits import MEGABYTE, check_table_size

# Lines above and below the table, and a trailing separator or row names, are not part of it.
_SPARE_LINES, _SPARE_COLUMNS = 200, 2
_BLOCK = MEGABYTE  # bytes that Arrow reads at once, and so the longest line
_BATCH = 2_000
_COMMENT = re.compile(r"```.*|#+(?:\s.*)?", re.DOTALL)


class Line:
    def __init__(self, number: int, length: int, *cells: str) -> None:
        self.number, self.length, self.cells = number, length, list(cells)
        self.filled = sum(map(bool, cells))
        self.extent = max((j for j, cell in enumerate(cells, 1) if cell), default=0)
        self.first = next(filter(None, cells), "")
        self.is_comment = _COMMENT.fullmatch(cells[0]) is not None

    def text(self, separator: str) -> str:
        return separator.join(self.cells[: self.extent])


@dataclass(frozen=True, eq=False)
class Grid:
    columns: list[Cells]  # trimmed, with one cell per line of the file
    lengths: NDArray[np.int32]  # how many cells each line had before it was padded
    separator: str  # empty for a workbook
    ends_with_newline: bool
    has_quotes: bool
    sheets: tuple[str, ...] = ()  # of the workbook
    sheet: str | None = None

    def lines(self, numbers: Indices) -> list[Line]:
        columns = [column.take(numbers).fill_null("").to_pylist() for column in self.columns]
        return list(map(Line, numbers.tolist(), self.lengths[numbers].tolist(), *columns))

    @cached_property
    def filled(self) -> Indices:
        return np.flatnonzero(flags(reduce(pc.or_, map(pc.is_valid, self.columns))))


def with_newlines(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def single_spaced(data: bytes) -> bytes:
    """Runs of spaces and tabs as one space, and none at either end of a line."""
    data = with_newlines(data).replace(b"\t", b" ")
    while b"  " in data:
        data = data.replace(b"  ", b" ")
    return data.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")


def split(data: bytes, separator: str, width: int) -> Grid:
    """Cut UTF-8 text whose lines mostly have `width` cells."""
    ends = (np.frombuffer(data, np.uint8) == end for end in b"\r\n" if end in data)
    lines = int(max(map(np.count_nonzero, ends), default=0))  # faster than `data.count`
    _check_size(lines, width)
    if b"\xef" in data:  # how full-width digits start in UTF-8
        data = re.sub(rb"(?:\xef\xbc[\x85\x8b\x8d-\x9a])+", _half_width, data)
    if separator == " ":
        data = single_spaced(data)
    if b'"' in data:
        data = _with_sound_quotes(data, separator)
    try:
        table, lengths = _parse(data, separator, width, lines)
    except (pa.ArrowInvalid, csv.Error):
        raise DataError("line_too_long") from None
    chunked = dict(enumerate(table.columns))
    del table  # each column is let go as it is joined, so that the file is not held twice
    columns = for_each(lambda j: trimmed(chunked.pop(j).combine_chunks()), list(chunked), lines)
    return Grid(columns, lengths, separator, data.endswith((b"\n", b"\r")), b'"' in data)


def _half_width(found: re.Match[bytes]) -> bytes:
    return unicodedata.normalize("NFKC", found[0].decode()).encode()


def _check_size(lines: int, width: int) -> None:
    """A quick refusal, before any cell is stored. The exact count is checked later."""
    check_table_size(max(0, lines - _SPARE_LINES), max(0, width - _SPARE_COLUMNS))


def _with_sound_quotes(data: bytes, separator: str) -> bytes:
    """Left alone, an unclosed quote would silently swallow the lines after it."""
    size = min(len(data), data.rfind(b'"') + 2)  # often only the header has any
    # The text as a single Arrow value, not copied, for Arrow's linear-time regular expressions.
    offsets = pa.py_buffer(np.array([0, size], np.int32))
    text = pa.Array.from_buffers(pa.binary(), 1, [None, offsets, pa.py_buffer(data)])
    end = re.escape(separator) + r"\r\n"
    # Arrow takes a quote for an opening one only if it comes straight after the separator.
    if pc.match_substring_regex(text, padded := f'(^|[{end}]) +"').true_count:
        text = pc.replace_substring_regex(text, padded, r'\1"')
        data = b"".join([text[0].as_buffer(), memoryview(data)[size:]])
    unquoted = f'[^"{end}][^{end}]*'
    cell = rf'(?:"(?:[^"]|"")*" *|"(?:[^"\r\n]|"")*"{unquoted}|{unquoted}|)'
    if not matching(text, f"(?:{cell}[{end}])*{cell}")[0]:
        sound = pc.extract_regex(text, r'^(?P<start>(?:[^"]|"[^"\r\n]*")*)')[0]["start"].as_py()
        raise DataError("unclosed_quote", line=with_newlines(sound).count(b"\n") + 1)
    return data


def _read_csv(data: bytes, separator: str, width: int, other_width: Any = None) -> Any:
    names = [str(j) for j in range(width)]
    block = _BLOCK * (1 + width // 150)  # each block costs memory for each column
    return pyarrow.csv.read_csv(
        pa.py_buffer(data),
        # Arrow tells `other_width` the number of a line only when it reads on one thread.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=not other_width, block_size=block),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=b'"' in data,
            ignore_empty_lines=False,
            invalid_row_handler=other_width,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )


def _parse(data: bytes, separator: str, width: int, lines: int) -> tuple[Any, NDArray[np.int32]]:
    """Arrow reads the lines of the usual width; the others are padded and put back in place."""
    with suppress(pa.ArrowInvalid):
        table = _read_csv(data, separator, width)
        return table, np.full(len(table), width, dtype=np.int32)

    numbers, aside = array("i"), io.BytesIO()

    def set_aside(row: Any) -> str:
        numbers.append(row.number - 1)
        aside.write(row.text.encode() + b"\n")
        return "skip"

    table = _read_csv(data, separator, width, set_aside)
    lengths = np.full(len(table) + len(numbers), width, dtype=np.int32)
    aside.seek(0)
    reader = csv.reader(io.TextIOWrapper(aside, "utf-8", newline=""), delimiter=separator)
    tables = [table]
    for first in range(0, len(numbers), _BATCH):
        rows = list(islice(reader, _BATCH))
        lengths[numbers[first : first + _BATCH]] = [len(row) for row in rows]
        _check_size(lines, max(map(len, rows)))
        cells = enumerate(zip_longest(*rows))
        tables.append(pa.table({str(j): pa.array(column, pa.string()) for j, column in cells}))
    places = np.append(np.delete(np.arange(len(lengths)), numbers), numbers)
    return pa.concat_tables(tables, promote_options="default").take(places.argsort()), lengths

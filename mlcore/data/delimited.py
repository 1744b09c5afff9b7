"""Text files: what separates their cells."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from bs4 import UnicodeDammit

from mlcore.data.columns import is_value
from mlcore.data.dates import is_date
from mlcore.data.grid import Grid, single_spaced, split
from mlcore.errors import DataError

SEPARATORS = ("\t", ";", "|", ",", " ")
NO_SEPARATOR = "\x1f"  # a file with one column is split on a character that it cannot contain

_SAMPLE_BYTES, _SAMPLE_LINES, _SAMPLE_CELLS = 131_072, 100, 20
_EXCEL_HINT = re.compile(rb'"?sep=([\t;|,: ])"?[;,]*\n')
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_OTHER_FORMAT = re.compile(
    rb'\s*(?:%PDF|\{\\rtf|<(?:\?xml|!doctype|html|table)|[\[{\s]*\{\s*")', re.I
)


@dataclass(frozen=True)
class _Trial:
    """How the first lines look when cut at one separator."""

    separator: str
    width: int  # the commonest number of cells
    regular: float  # the share of lines that have it
    values: float  # the share of the text that falls into numbers and dates


def read_text(content: bytes | str, separator: str | None, decimal: str | None) -> Grid:
    data = _clean(content)
    if hint := _EXCEL_HINT.match(data):
        separator = separator or hint[1].decode()
        data = data[hint.end() - 1 :]  # its line end stays, so that lines keep their numbers
    head = data[: data.rfind(b"\n", 0, _SAMPLE_BYTES) + 1] if len(data) > _SAMPLE_BYTES else data
    if not head.strip():
        raise DataError("line_too_long" if data.strip() else "empty_file")
    trial = _try(head, separator) if separator else _find_separator(head, decimal)
    return split(data, trial.separator, trial.width)


def _clean(content: bytes | str) -> bytes:
    """UTF-8, with \\n as the only line end."""
    if isinstance(content, bytes):
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
        content = decoded.unicode_markup or ""
    data = content.removeprefix("\ufeff").encode(errors="replace")
    head = data[:_SAMPLE_BYTES]
    if len(_CONTROL.findall(head)) > len(head) / 50 or _OTHER_FORMAT.match(head[:200]):
        raise DataError("not_a_table")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    for padding in (b"\x00", b"\x1a", NO_SEPARATOR.encode()):  # left by old exports
        data = data.replace(padding, b"")
    return data


def _rows(head: bytes, separator: str) -> list[list[str]]:
    text = (single_spaced(head) if separator == " " else head).decode()
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return list(islice((row for row in rows if "".join(row).strip()), _SAMPLE_LINES))


def _try(head: bytes, separator: str) -> _Trial:
    rows = _rows(head, separator)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return _Trial(separator, 1, 0.0, 0.0)
    width = max(widths, key=lambda width: (widths[width], width))
    cells = [cell.strip() for row in rows for cell in row[:_SAMPLE_CELLS]]
    values = sum(len(cell) for cell in cells if is_value(cell)) / max(1, sum(map(len, cells)))
    return _Trial(separator, width, widths[width] / len(rows), values)


def _find_separator(head: bytes, decimal: str | None) -> _Trial:
    """The separator that gives the most regular lines and the most numbers.

    `csv.Sniffer` looks at regularity alone, so decimal commas and runs of spaces mislead it.
    """
    one_column = _Trial(NO_SEPARATOR, 1, 0.0, 0.0)
    *marks, spaces = (_try(head, separator) for separator in SEPARATORS)
    best = max(marks, key=lambda trial: trial.regular + trial.values)
    if best.regular < 0.25:
        best = one_column
    # Spaces also occur inside labels, so they must do clearly better.
    gain = spaces.values - best.values
    needed = 0.0 if spaces.regular > best.regular else 0.3
    if (spaces.regular >= best.regular and gain > needed) or spaces.regular - best.regular == 1:
        best = spaces
    if best.separator in ", " and _is_one_column(head, best, decimal):
        return one_column
    return best


def _is_one_column(head: bytes, trial: _Trial, decimal: str | None) -> bool:
    """Whether the lines are single values such as 1,5 or 3 mai 2026, which `trial` would break."""
    lines = [row[0].strip() for row in _rows(head, NO_SEPARATOR)]
    whole = [is_value(line) for line in lines]
    if 2 * sum(whole) < len(lines):
        return False
    first = whole.index(True)
    widths = [line.count(trial.separator) + 1 for line in lines]
    # Two columns of whole numbers look the same, but their header has two names.
    if first:
        return widths[first - 1] != trial.width
    return 1 in widths or decimal == trial.separator or is_date(lines[0])

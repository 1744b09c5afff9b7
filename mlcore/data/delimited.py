"""Text files: what separates their cells."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from bs4 import UnicodeDammit

from mlcore.base.errors import DataError
from mlcore.data.cells import QUOTED_NA
from mlcore.data.columns import is_value
from mlcore.data.dates import is_date
from mlcore.data.grid import Grid, single_spaced, split, with_newlines
from mlcore.data.limits import check_table_size

SEPARATORS = ("\t", ";", "|", ",", " ")
NO_SEPARATOR = "\x1f"  # a file with one column is split on a character that it cannot contain

_SAMPLE_BYTES, _SAMPLE_LINES, _SAMPLE_CELLS = 131_072, 100, 20
_LEAST_REGULAR = 0.25
_BLANK = b" \t\r\n;,"
_EXCEL_HINT = re.compile(rb'"?sep=([\t;|,: ])"?[;,]*(?=[\r\n])')
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SENTENCE = re.compile(r"(?:\b[^\W\d]+[,.:;!?]? ){4}")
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
        data = data[hint.end() :]  # its line end stays, so that lines keep their numbers
    head = with_newlines(data[:_SAMPLE_BYTES])
    if len(data) > _SAMPLE_BYTES:
        if b"\n" not in head:
            check_table_size(1, max(head.count(mark.encode()) for mark in SEPARATORS))
        head = head[: head.rfind(b"\n") + 1]
    if not head.strip(_BLANK):
        raise DataError("line_too_long" if data.strip(_BLANK) else "empty_file")
    trial = _try(head, separator) if separator else _find_separator(head, decimal)
    if not separator and _is_prose(head, trial):
        raise DataError("prose")
    # R quotes its labels and not its missing values. Where all is quoted, quotes tell nothing.
    quoted = b'"' in head and data.find(b'"NA"', 0, data.rfind(b'"') + 1) >= 0
    if quoted and re.search(rb"\w", re.sub(rb'"[^"]*("|$)', b"", head)):
        data = re.sub(rb'"NA"(?!")', f'"{QUOTED_NA}"'.encode(), data)
    return split(data, trial.separator, trial.width)


def _is_prose(head: bytes, trial: _Trial) -> bool:
    """Mostly sentences, which no separator cuts into even rows or into numbers."""
    lines = [row[0][:200] for row in _rows(head, NO_SEPARATOR)]
    could_be_chance = len(lines) <= 3 and (trial.separator == " " or b", " in head)
    even = trial.regular > 0.9 and not could_be_chance
    numeric = trial.values > (0.2 if trial.separator == " " else 0.01)
    sentences = sum(len(line) for line in lines if _SENTENCE.search(line))
    wordy = 2 * sentences > sum(map(len, lines))
    return wordy and not (even or numeric or is_value(lines[-1]))


def _clean(content: bytes | str) -> bytes:
    """The text in UTF-8, which is what Arrow reads."""
    if isinstance(content, bytes):
        text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
        already = text.original_encoding == "utf-8" and not text.contains_replacement_characters
        data = text.markup if already else (text.unicode_markup or "").encode(errors="replace")
    else:
        data = content.removeprefix("\ufeff").encode(errors="replace")
    head = data[:_SAMPLE_BYTES]
    if len(_CONTROL.findall(head)) > len(head) / 50 or _OTHER_FORMAT.match(head[:200]):
        raise DataError("not_a_table")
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
    if best.regular < _LEAST_REGULAR:
        best = one_column
    # Spaces also occur inside labels, so they must do clearly better.
    gain = spaces.values - best.values
    needed = 0.0 if spaces.regular > best.regular else 0.3
    as_regular = spaces.regular >= max(best.regular, _LEAST_REGULAR)
    # In `0,56 160` the comma is decimal: files cut by commas do not group digits by spaces.
    decimal_commas = best.separator == "," and spaces.values == 1 and decimal != "."
    clearly = gain > needed or (decimal_commas and not _is_one_column(head, best, decimal))
    if (as_regular and clearly) or spaces.regular - best.regular == 1:
        best = spaces
    return one_column if best.separator in ", " and _is_one_column(head, best, decimal) else best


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
        return widths[first - 1] != trial.width or 2 * widths[first:].count(1) > len(lines) - first
    return 1 in widths or decimal == trial.separator or is_date(lines[0])

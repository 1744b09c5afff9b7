"""Where the table is in a grid: the largest block whose columns keep their types."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, dropwhile, pairwise, takewhile
from statistics import median_high

import numpy as np
import pyarrow.compute as pc

from mlcore.base.arrays import Indices
from mlcore.base.errors import DataError
from mlcore.data.arrow import flags
from mlcore.data.cells import unaccented
from mlcore.data.columns import is_value, is_word
from mlcore.data.dates import is_date
from mlcore.data.grid import Grid, Line
from mlcore.data.numerals import UNIT
from mlcore.data.options import Options

_TOP_LINES, _BOTTOM_LINES, _MOST_BLOCKS = 60, 30, 30
_UNITS = re.compile(rf"{UNIT}|\(.*\)|\[.*\]|:?[-=]+:?")
LEGEND = re.compile(
    r"(?i)(?:unit[eé]?s?|bar[eè]me|coef(?:f|ficient)?s?|pond[eé]ration|weighting|not[eé]e?s? sur|"
    r"(?:marks? |marked )?out of|points possibles?|max(?:imum)?\.? (?:point|mark|score)s?)"
    r"(?:(?<=sur| of) \d+)?\.?(?: ?\(.*\))?[ :]*"
)
_YEAR = re.compile(r"(?:1[89]|2[01])\d\d")
_NOTE = re.compile(r"(?:sources?|notes?|champ|lecture|nb)\s*:|[*©]")


@dataclass(frozen=True, eq=False)
class Layout:
    """Lines are counted from 0."""

    header: int | None
    names: list[str]
    body: Indices
    reasons: dict[int, str]  # for the lines left out between the header and the last row


class _Shape:
    """What a row of data looks like, judging by the first lines."""

    def __init__(self, lines: list[Line]) -> None:
        lines = [line for line in lines if not line.is_comment] or lines
        several = [line for line in lines if line.filled > 1]
        rows = several if 4 * len(several) > len(lines) else lines
        self.filled = median_high(line.filled for line in rows)
        self.extent = median_high(line.extent for line in rows)
        self.length = median_high(line.length for line in rows)
        self.valued = []  # the columns of numbers or dates
        for j, cells in enumerate(zip(*(line.cells for line in rows), strict=True)):
            values = sum(map(is_value, cells))
            if values >= max(1, (values + sum(map(is_word, cells))) // 2):
                self.valued.append(j)
        self.strays = Counter(word for row in rows for word in set(self.words(row)))
        dated = [is_date(row.cells[0]) or bool(_YEAR.fullmatch(row.cells[0])) for row in rows]
        self.is_series = 2 * sum(dated) >= len(rows)

    def words(self, line: Line) -> list[str]:
        """Words where the data has numbers or dates."""
        return [line.cells[j] for j in self.valued if is_word(line.cells[j])]

    def values(self, line: Line) -> list[str]:
        return [line.cells[j] for j in self.valued if is_value(line.cells[j])]

    def is_narrow(self, line: Line) -> bool:
        return line.filled == 1 < self.filled or 2 * line.filled < self.filled

    def is_data(self, line: Line) -> bool:
        other = line.is_comment or LEGEND.fullmatch(line.cells[0]) or self.words(line)
        return bool(self.values(line)) and not other

    def is_description(self, line: Line) -> bool:
        """Units or metadata, and not a row with a stray word, which must raise a doubt."""
        label, words = line.cells[0], self.words(line)
        if any(self.strays[word] > 1 for word in words):
            return False
        if LEGEND.fullmatch(label) or (self.is_series and is_word(label) and label[0].isalpha()):
            return True
        unlike_a_row = len(set(words)) > 1 or not label or all(map(_UNITS.fullmatch, words))
        return bool(words) and not self.values(line) and unlike_a_row

    def is_title(self, line: Line) -> bool:
        few_words = self.is_narrow(line) and not self.is_data(line) and is_word(line.first)
        return few_words or line.is_comment

    def is_note(self, line: Line, after_gap: bool) -> bool:
        words, values, narrow = self.words(line), self.values(line), self.is_narrow(line)
        if self.valued and not self.is_data(line) and _NOTE.match(unaccented(line.text(" "))):
            return True
        if line.is_comment:
            return not values or line.length != self.length
        if line.length != self.length and len(words) > 1 + len(values):
            return True  # a sentence, cut at its commas or spaces
        if words and not values and len(line.first.split()) > 3:
            return True
        if after_gap and (narrow or words) and (line.filled <= 2 or not values):
            return is_word(line.first)
        stops_early = line.length < self.length and " " in line.first
        return narrow and not values and (bool(words) or stops_early)


def find_layout(grid: Grid, options: Options) -> Layout:
    header = options.get("header", "auto")
    first, last = options.get("first_row"), options.get("last_row")
    lines = grid.filled
    if not lines.size:
        raise DataError("empty_file")
    if isinstance(header, int):
        if header not in lines:
            raise DataError("no_such_header", line=header + 1)
        lines = lines[lines >= header]
    lines = lines if last is None else lines[lines <= last]
    rest = lines if first is None else lines[lines >= first]
    if not rest.size or (first is not None and header == rest[0]):
        raise DataError("no_rows_between")
    if last is None:
        tables = np.split(rest, list(_new_tables(grid, rest)))
        free = header == "auto" and first is None and len(tables) > 1
        rest = max(tables, key=lambda table: _size(grid, table)) if free else tables[0]
    before = lines[lines < (first or 0)]
    top = grid.lines(rest[:_TOP_LINES])
    shape = _Shape(top)
    top = grid.lines(np.union1d(before[:_TOP_LINES], before[-_TOP_LINES:])) + top
    heading = _find_header(top, shape, first) if header == "auto" else None
    heading = top[0] if isinstance(header, int) else heading

    below = [line for line in top if not heading or line.number > heading.number]
    lead = list(takewhile(lambda line: not shape.is_data(line), below))
    is_lead = shape.is_description if heading else shape.is_title
    if heading and not shape.valued:  # no line looks like data
        lead = list(takewhile(is_lead, lead))
    while lead and not (is_lead(lead[-1]) and (first is None or lead[-1].number < first)):
        lead.pop()
    above = max((line.number for line in [heading, *lead] if line), default=-1)
    rest = rest[rest.searchsorted(above, "right") :]
    if last is None:
        rest = rest[: len(rest) - _footer_length(grid, rest, shape)]
    if not rest.size:
        raise DataError("header_only")
    if heading is None:
        return Layout(None, [], rest, {})
    names, joined = _names(grid, heading, rest[0])
    repeats = _repeats(grid, heading, rest[1:-1], shape)
    reasons = {line.number: "description" for line in lead} | dict.fromkeys(joined, "names")
    reasons |= dict.fromkeys(repeats.tolist(), "repeated_header")
    body = np.setdiff1d(rest, repeats) if repeats.size else rest
    return Layout(heading.number, names, body, reasons)


def _new_tables(grid: Grid, lines: Indices) -> Iterator[int]:
    """The places where a gap is followed by names not seen before, above a row with values."""
    seen = [line.cells for line in grid.lines(lines[:3])]
    gaps = (np.flatnonzero(np.diff(lines) > 1) + 1).tolist()
    for start in gaps if len(gaps) <= _MOST_BLOCKS else ():
        block = grid.lines(lines[start : start + 3])
        for names, row in pairwise(dropwhile(lambda line: line.filled == 1, block)):
            words = set(filter(is_word, names.cells))
            if len(words) == names.filled >= row.filled and any(map(is_value, row.cells)):
                if names.cells not in seen and row.number == names.number + 1:
                    yield start
                seen.append(names.cells)
            break


def _size(grid: Grid, table: Indices) -> float:
    """About how many numbers and dates these lines hold."""
    lines = grid.lines(table[:10])
    return len(table) * sum(is_value(cell) for line in lines for cell in line.cells) / len(lines)


def _find_header(top: list[Line], shape: _Shape, first: int | None) -> Line | None:
    """Of the lines above the first full row of data, the one most like a row of names."""
    candidates = []
    block = 0  # an empty line usually sets the title apart
    for index, line in enumerate(top):
        below = top[index + 1 :]
        block += index > 0 and line.number > top[index - 1].number + 1
        numbered = _names_are_numbers(line, top[:index], below, shape)
        words = len(shape.valued if numbered else shape.words(line))
        full = not words and shape.is_data(line) and line.filled >= shape.filled
        block += full
        if full if first is None else line.number >= first:
            break
        if not _is_wide(line, below, shape):
            continue
        if not shape.valued and not line.is_comment:
            return line  # all is text, so nothing tells names from labels
        fit = min(0, line.filled - shape.filled) - abs(line.extent - shape.extent)
        no_numbers = not any(map(is_value, line.cells))
        # The earliest wins a tie, so that a stray word does not make the first row the header.
        candidates.append((not line.is_comment, words, fit, no_numbers, block, -index))
    # A header that starts with # loses to any other, but not to a row of data with a stray word.
    most = max((words for _, words, *_ in candidates), default=0)
    serious = [rank for rank in candidates if 2 * rank[1] > most]
    return top[-max(serious)[-1]] if serious else None


def _is_wide(line: Line, below: list[Line], shape: _Shape) -> bool:
    """Whether a line has enough cells to be a header rather than a title."""
    if line.is_comment:
        return shape.length in (line.length, line.length - (line.cells[0] == "#"))
    if line.filled > 1 or shape.filled == 1:
        return 2 * line.filled >= shape.filled
    # One name over two columns is what R and pandas write when the first holds row names.
    numbered = [row.cells[0] for row in below[:2]] == ["1", "2"] and line.length == 1
    return shape.filled == 2 and (not line.cells[0] or (numbered and " " not in line.first))


def _names_are_numbers(line: Line, above: list[Line], below: list[Line], shape: _Shape) -> bool:
    """Whether a line is years in order, or 1, 2, 3…, above rows that are something else."""
    if line.extent > 2 and line.cells[: line.extent] == ["", *map(str, range(line.extent - 1))]:
        return True  # as pandas writes a table made from an array
    names, data = shape.values(line), [cell for row in below[:10] for cell in shape.values(row)]
    in_order = sorted(set(names)) in (names, names[::-1]) or not line.cells[0]
    years = in_order and all(map(_YEAR.fullmatch, names))
    if years and len(names) > 1:
        return 4 * sum(bool(_YEAR.fullmatch(cell)) for cell in data) < len(data)
    labelled = not is_value(line.cells[0])
    decimals = 2 * sum("." in cell or "," in cell for cell in data) > len(data)
    if years or not below or any(row.filled >= len(names) for row in above[-1:]):
        return bool(names) and years and decimals and is_word(line.cells[0])
    # The shorter the count, the more readily a row of data makes it by chance.
    evidence = len(names) + 2 * labelled + (labelled and decimals)
    counts = _counts_up(names) and names[0] in ("0", "1")
    return counts and evidence >= 5 and not _counts_up(shape.values(below[0]))


def _counts_up(cells: list[str]) -> bool:
    whole = all(cell.isdecimal() and len(cell) < 5 for cell in cells)
    return whole and {int(b) - int(a) for a, b in pairwise(cells)} == {1}


def _names(grid: Grid, header: Line, first_row: int) -> tuple[list[str], list[int]]:
    """The names, and the neighbouring line that completes them if some are blank or repeated."""
    names = header.cells[: header.length]
    if names[0] == "#" and grid.separator == " ":  # as numpy.savetxt writes them
        return names[1:], []
    neighbours = np.array([header.number - 1, header.number + 1])
    for other in grid.lines(neighbours[(neighbours >= 0) & (neighbours < first_row)]):
        upper, lower = (other, header) if other.number < header.number else (header, other)
        groups: Iterator[str] = accumulate(["", *upper.cells[1:]], lambda left, cell: cell or left)
        parts = zip(groups, upper.cells, lower.cells, strict=True)
        joined = [f"{group} {name}".strip() if name else own for group, own, name in parts]
        alike = any(other.cells[1:]) and other.length == header.length
        if alike and len({*joined[1:], ""}) > len({*names[1:], ""}):
            return joined[: header.length], [other.number]
    return [names[0].removeprefix("# "), *names[1:]], []


def _repeats(grid: Grid, header: Line, lines: Indices, shape: _Shape) -> Indices:
    """The lines that give the names again, as on each page of a listing."""
    named = [j for j in shape.valued if is_word(header.cells[j])][:2]
    for j in named:
        lines = lines[flags(pc.equal(grid.columns[j], header.cells[j]))[lines]]
    return lines if named else lines[:0]


def _footer_length(grid: Grid, rest: Indices, shape: _Shape) -> int:
    """How many of the last lines are notes. The first line is always data."""
    length = 0
    double_spaced = len(rest) > 2 and (np.diff(rest[:3]) > 1).all()
    for count, line in enumerate(reversed(grid.lines(rest[1:][-_BOTTOM_LINES:])), 1):
        if shape.is_note(line, line.number > rest[-count - 1] + 1 and not double_spaced):
            length = count
        elif shape.values(line) or line.filled > 1 or not shape.valued:
            break
    return length

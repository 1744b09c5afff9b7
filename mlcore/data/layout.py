"""Where the table is in a grid: title, header, data and footer."""

import re
from dataclasses import dataclass
from itertools import takewhile
from statistics import median_high
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pyarrow.compute as pc

from mlcore.arrays import Indices
from mlcore.data.cells import GAP_MARKS, flags, unaccented
from mlcore.data.columns import interpret, is_value
from mlcore.data.grid import Grid
from mlcore.data.numerals import UNIT
from mlcore.errors import DataError

Header: TypeAlias = int | Literal["auto"] | None

_TOP_LINES, _BOTTOM_LINES = 60, 30
_UNITS = re.compile(rf"{UNIT}|\(.*\)|\[.*\]|:?[-=]+:?")
_YEAR = re.compile(r"(?:1[89]|2[01])\d\d")
_COMMENT = re.compile(r"```.*|#+(?:\s.*)?", re.DOTALL)
_NOTE = re.compile(r"(?:sources?|notes?|champ|lecture|nb)\s*:|[*©]")
_SUMMARY = re.compile(r"(?:grand )?(?:total|totaux|somme|sum|moyenne|mean|average|ensemble)s?\b")


@dataclass(frozen=True, eq=False)
class Layout:
    """Lines are counted from 0."""

    header: int | None
    names: list[str]
    body: Indices
    title: Indices  # everything above the data but the header, a row of units included
    footer: Indices


@dataclass(frozen=True)
class _Line:
    number: int
    cells: list[str]
    length: int

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def extent(self) -> int:
        return max(j for j, cell in enumerate(self.cells, 1) if cell)

    @property
    def first(self) -> str:
        return next(filter(None, self.cells))

    @property
    def is_comment(self) -> bool:
        return _COMMENT.fullmatch(self.cells[0]) is not None


def _is_word(cell: str) -> bool:
    return bool(cell) and cell not in GAP_MARKS and not is_value(cell)


class _Shape:
    """What a row of data looks like, judging by the first lines."""

    def __init__(self, lines: list[_Line]) -> None:
        lines = [line for line in lines if not line.is_comment] or lines
        several = [line for line in lines if line.filled > 1]
        rows = several if 4 * len(several) > len(lines) else lines
        self.filled = median_high(line.filled for line in rows)
        self.extent = median_high(line.extent for line in rows)
        self.length = median_high(line.length for line in rows)
        self.valued = []  # the columns of numbers or dates
        for j, cells in enumerate(zip(*(line.cells for line in rows), strict=True)):
            present = [cell for cell in cells if cell and cell not in GAP_MARKS]
            if sum(map(is_value, present)) >= max(1, len(present) // 2):
                self.valued.append(j)

    def words(self, line: _Line) -> int:
        """Words where the data has numbers or dates."""
        return sum(_is_word(line.cells[j]) for j in self.valued)

    def values(self, line: _Line) -> int:
        return sum(is_value(line.cells[j]) for j in self.valued)

    def is_narrow(self, line: _Line) -> bool:
        return line.filled == 1 < self.filled or 2 * line.filled < self.filled

    def is_data(self, line: _Line) -> bool:
        return self.values(line) > 0 and not self.words(line) and not line.is_comment


def find_layout(grid: Grid, header: Header) -> Layout:
    filled = grid.filled_lines()
    if not filled.size:
        raise DataError("empty_file")
    if isinstance(header, int) and header not in filled:
        raise DataError("no_such_header", line=header + 1)
    top = _lines(grid, filled[filled >= (header if isinstance(header, int) else 0)][:_TOP_LINES])
    shape = _Shape(top)
    names = _find_header(top, shape) if header == "auto" else None if header is None else top[0]

    below = [line for line in top if not names or line.number > names.number]
    skipped = list(takewhile(lambda line: (_is_units if names else _is_title)(line, shape), below))
    rest = filled[filled > max((line.number for line in [names, *skipped] if line), default=-1)]
    body = rest[: len(rest) - _footer_length(grid, rest, shape)]
    if not body.size:
        raise DataError("header_only")
    title = filled[filled < body[0]]
    if names is None:
        return Layout(None, [], body, title, rest[len(body) :])
    return Layout(
        names.number, _names(names, grid), body, title[title != names.number], rest[len(body) :]
    )


def _lines(grid: Grid, numbers: Indices) -> list[_Line]:
    rows = zip(numbers.tolist(), grid.rows(numbers), strict=True)
    return [_Line(number, cells, int(grid.lengths[number])) for number, cells in rows]


class _Rank(NamedTuple):
    """How much a line looks like a header. The first field that differs decides."""

    not_a_comment: bool
    words: int
    fit: int  # 0 if it spans the same columns as the data, otherwise less
    no_numbers: bool
    block: int  # an empty line usually sets the title apart
    earliness: int  # so that a stray word in the first row of data does not make it the header


def _find_header(top: list[_Line], shape: _Shape) -> _Line | None:
    """Of the lines above the first full row of data, the one most like a row of names."""
    candidates = {}
    block = 0
    for index, line in enumerate(top):
        below = top[index + 1 :]
        block += index > 0 and line.number > top[index - 1].number + 1
        words = shape.words(line)
        if _names_are_numbers(line, below, shape):
            words = len(shape.valued)
        elif shape.is_data(line) and line.filled >= shape.filled:
            break
        if not _is_wide(line, below, shape):
            continue
        if not shape.valued and not line.is_comment:
            return line  # all is text, so nothing tells names from labels
        if words:
            fit = min(0, line.filled - shape.filled) - abs(line.extent - shape.extent)
            no_numbers = not any(map(is_value, line.cells))
            candidates[_Rank(not line.is_comment, words, fit, no_numbers, block, -index)] = line
    # A header that starts with # loses to any other, but not to a row of data with a stray word.
    serious = [rank for rank in candidates if all(2 * rank.words > r.words for r in candidates)]
    return candidates[max(serious)] if serious else None


def _is_wide(line: _Line, below: list[_Line], shape: _Shape) -> bool:
    """Whether a line has enough cells to be a header rather than a title."""
    if line.is_comment:
        return shape.length in (line.length, line.length - (line.cells[0] == "#"))
    if line.filled > 1 or shape.filled == 1:
        return 2 * line.filled >= shape.filled
    # One name over two columns is what R and pandas write when the first holds row names.
    numbered = [row.cells[0] for row in below[:2]] == ["1", "2"] and line.length == 1
    return shape.filled == 2 and (not line.cells[0] or (numbered and " " not in line.first))


def _names_are_numbers(line: _Line, below: list[_Line], shape: _Shape) -> bool:
    """Whether a line is years in order, or 1, 2, 3…, above rows that are plainly something else."""

    def figures(row: _Line) -> list[str]:
        return [row.cells[j] for j in shape.valued if is_value(row.cells[j])]

    if line.extent > 2 and line.cells[: line.extent] == ["", *map(str, range(line.extent - 1))]:
        return True  # as pandas writes a table made from an array
    names, data = figures(line), [cell for row in below[:10] for cell in figures(row)]
    years = all(map(_YEAR.fullmatch, names)) and sorted(set(names)) in (names, names[::-1])
    if years and len(names) > 1:
        return 4 * sum(bool(_YEAR.fullmatch(cell)) for cell in data) < len(data)
    counted = len(names) > 2 and names == [str(n + 1) for n in range(len(names))]
    decimals = 2 * sum("." in cell or "," in cell for cell in data) > len(data)
    return bool(names) and (years or counted) and decimals and _is_word(line.cells[0])


def _names(header: _Line, grid: Grid) -> list[str]:
    names = header.cells[: header.length]
    if names[0] == "#" and grid.separator == " ":  # as numpy.savetxt writes them
        return names[1:]
    return [names[0].removeprefix("# "), *names[1:]]


def _is_units(line: _Line, shape: _Shape) -> bool:
    cells = filter(None, line.cells)
    return shape.words(line) > 0 and not shape.values(line) and all(map(_UNITS.fullmatch, cells))


def _is_title(line: _Line, shape: _Shape) -> bool:
    narrow = shape.is_narrow(line)
    return line.is_comment or (narrow and not shape.is_data(line) and _is_word(line.first))


def _footer_length(grid: Grid, rest: Indices, shape: _Shape) -> int:
    """How many of the last lines are notes or totals. The first line is always data."""
    bottom = _lines(grid, rest[1:][-_BOTTOM_LINES:])
    length = 0
    double_spaced = len(rest) > 2 and (np.diff(rest[:3]) > 1).all()
    for count, line in enumerate(reversed(bottom), 1):
        after_gap = line.number > rest[-count - 1] + 1 and not double_spaced
        if _is_note(line, shape, after_gap) or _is_summary(grid, line, rest, shape):
            length = count
        elif shape.values(line) or line.filled > 1 or not shape.valued:
            break
    return length


def _is_note(line: _Line, shape: _Shape, after_gap: bool) -> bool:
    start = unaccented(" ".join(line.cells[:2]))
    if not shape.is_data(line) and _NOTE.match(start) and shape.valued:
        return True
    if line.is_comment:
        return not shape.values(line) or line.length != shape.length
    if line.length != shape.length and shape.words(line) > 1 + shape.values(line):
        return True  # a sentence, cut at its commas or spaces
    if shape.words(line) and not shape.values(line) and len(line.first.split()) > 3:
        return True
    narrow = shape.is_narrow(line)
    if after_gap and (narrow or shape.words(line)) and (line.filled <= 2 or not shape.values(line)):
        return _is_word(line.first)
    if not narrow or shape.values(line):
        return False
    return shape.words(line) > 0 or (line.length < shape.length and " " in line.first)


def _is_summary(grid: Grid, line: _Line, rest: Indices, shape: _Shape) -> bool:
    """A row of totals or means. Its figures must bear it out: Total is also a company."""
    if not _SUMMARY.match(unaccented(line.first)):
        return False
    place = line.cells.index(line.first)
    labels = grid.columns[place].take(rest)
    if pc.equal(labels, line.first).true_count > 1:
        return False
    if place in shape.valued:
        return True
    summaries = flags(pc.match_substring_regex(labels, f"^{_SUMMARY.pattern}", ignore_case=True))
    checks = []  # for each column of numbers: the figure, and whether it is right
    for j in shape.valued[:_BOTTOM_LINES]:
        for values in interpret(grid.columns[j].take(rest)).readings.values():
            figure, data = values[rest == line.number][0], values[~summaries & np.isfinite(values)]
            if values.dtype.kind != "M" and len(data) > 1 and np.isfinite(figure):
                with np.errstate(all="ignore"):
                    expected = data.mean() if _is_mean(line.first) else data.sum()
                    checks.append((figure, np.isclose(figure, expected, rtol=0.01)))
    # A column of zeros proves nothing unless the other columns agree.
    return any(right for figure, right in checks if figure) or {ok for _, ok in checks} == {True}


def _is_mean(label: str) -> bool:
    return unaccented(label).startswith(("moyenne", "mean", "average"))

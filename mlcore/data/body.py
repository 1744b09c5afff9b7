"""The named columns of a grid, once its layout is known."""

from dataclasses import dataclass
from itertools import count, pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from mlcore.base.arrays import Indices
from mlcore.base.errors import DataError
from mlcore.data.arrow import Cells, blanked, flags, for_each, matching
from mlcore.data.cells import MISSING_MARKS, QUOTED_NA, Doubt, Kind, Meaning, unaccented
from mlcore.data.columns import interpret
from mlcore.data.conventions import settle
from mlcore.data.dates import as_serial_dates
from mlcore.data.grid import Grid
from mlcore.data.limits import check_table_size
from mlcore.data.options import Options

_ZERO_WIDTH = str.maketrans("", "", "\u200b\u2060\ufeff")


@dataclass(frozen=True)
class ColumnReport:
    name: str
    kind: Kind
    missing: int
    doubt: Doubt | None  # such a column stays text, and using it raises `doubt.error(name)`


@dataclass(frozen=True, eq=False)
class Body:
    table: pd.DataFrame
    columns: tuple[ColumnReport, ...]
    lines: Indices  # the line of each row of the table
    decimal: str | None  # None if no column shows it, or if columns disagree
    day_first: bool | None  # likewise
    row_names: str | None  # the column that named or numbered the rows, and became the index
    short_lines: int  # rows that stop early, completed with missing values


def read_body(grid: Grid, header: list[str], lines: Indices, options: Options) -> Body:
    names = list(header)
    unbroken = lines[-1] - lines[0] + 1 == len(lines)
    columns = [c[lines[0] : lines[-1] + 1] if unbroken else c.take(lines) for c in grid.columns]
    used = [column.null_count < len(column) for column in columns]
    lengths = grid.lengths[lines]
    usual = int(np.bincount(lengths).argmax())

    # R leaves the column of row names out of the header, or gives it an empty name.
    one_short = 0 < len(names) == usual - 1 and used[usual - 1] and _all_differ(columns[0])
    if one_short and grid.separator == "," and not grid.has_quotes:
        digits = [matching(column[:100].drop_null(), "-?[0-9]+").all() for column in columns]
        points = any(matching(column[:100], r"-?[0-9]*\.[0-9]+").any() for column in columns)
        if any(map(all, pairwise(digits[:usual]))) and not points:
            raise DataError("bare_decimal_commas", line=int(lines[lengths.argmax()]) + 1)
    if one_short:
        names.insert(0, "")
    _check_lengths(grid, lines, columns, len(names) or usual, usual)
    row_names = None
    if names and not names[0] and any(used[1:]):
        row_names = _row_names(columns[0], certain=one_short)
        used[0] &= row_names is None
    names += [""] * (len(columns) - len(names))
    kept = [j for j, name in enumerate(names) if name or used[j]]
    check_table_size(len(lines), len(kept))
    names, columns = _unique([names[j] for j in kept]), [columns[j] for j in kept]
    meanings = list(map(as_serial_dates, names, for_each(interpret, columns, len(lines))))
    meanings, decimal, day_first = settle(meanings, grid.separator, options)
    values, reports = {}, []
    for name, cells, meaning in zip(names, columns, meanings, strict=True):
        values[name] = column = _stored(cells, meaning)
        reports.append(ColumnReport(name, meaning.kind, int(pd.isna(column).sum()), meaning.doubt))
    table = pd.DataFrame(values, index=row_names, copy=False)
    named = max((j for j, name in enumerate(header, 1) if name), default=len(header) or usual)
    short = int(np.count_nonzero(lengths < named))
    index_name = None if row_names is None else "V1"
    return Body(table, tuple(reports), lines, decimal, day_first, index_name, short)


def _stored(cells: Cells, meaning: Meaning) -> Any:
    """A label that spells NA makes a Categorical, the one type in which it is not missing."""
    if meaning.values is not None:
        return meaning.values
    text = pd.Series(pd.array(blanked(cells, MISSING_MARKS), dtype="str"))
    if meaning.doubt or not (text == QUOTED_NA).any():
        return text.array
    labels = text.replace(QUOTED_NA, "NA")
    return pd.Categorical(labels, sorted(labels.dropna().unique(), key=unaccented))


def _check_lengths(grid: Grid, lines: Indices, cells: list[Cells], width: int, usual: int) -> None:
    """Refuses lines whose cells may be in the wrong columns."""
    lengths = grid.lengths[lines]
    short = lengths < min(width, usual) if len(lines) > 2 else lengths < min(width, lengths[0])
    at_the_end = lines[-1] == len(grid.lengths) - 1 and not grid.ends_with_newline
    if at_the_end and short[-1] and short.sum() == 1:
        raise DataError("truncated_file", line=int(lines[-1]) + 1)
    # Between spaces an empty cell leaves no trace, so a short line cannot be completed.
    uneven = lengths != width if grid.separator == " " else np.zeros(len(lines), dtype=bool)
    for column in cells[width:]:
        uneven |= flags(column.is_valid())
    if uneven.any():
        line = int(lines[uneven.argmax()])
        raise DataError("uneven_line", line=line + 1, found=int(grid.lengths[line]), expected=width)


def _all_differ(cells: Cells) -> bool:
    return bool(pc.count_distinct(cells).as_py() == len(cells))


def _row_names(cells: Cells, certain: bool) -> "pd.Index[Any] | None":
    """An unnamed first column as an index, unless it holds data such as years or dates."""
    meaning = interpret(cells)
    numbers = meaning.values if meaning.kind is Kind.NUMBER and not meaning.convention else None
    if numbers is not None and numbers[0] in (0, 1) and (numbers[1:] == numbers[:-1] + 1).all():
        return pd.RangeIndex(len(cells))
    if certain or (meaning.kind is Kind.TEXT and _all_differ(cells)):
        return pd.Index(pd.array(cells, dtype="str"))
    return None


def _unique(names: list[str]) -> list[str]:
    """V1, V2… for columns with no name and x, x.1, x.2… for a repeated one, as in R."""
    visible = (" ".join(name.translate(_ZERO_WIDTH).split()) for name in names)
    names = [name or f"V{j}" for j, name in enumerate(visible, 1)]
    taken = set(names)
    for j, name in enumerate(names):
        if name in names[:j]:
            names[j] = next(new for n in count(1) if (new := f"{name}.{n}") not in taken)
            taken.add(names[j])
    return names

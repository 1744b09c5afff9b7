"""A column of text cells, held by Arrow: missing marks, comparison, and what it may mean."""

import unicodedata
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mlcore.arrays import Flags
from mlcore.errors import DataError

Cells: TypeAlias = pa.Array  # of strings; a null is an empty cell

_SPREADSHEET_ERRORS = "#N/A #DIV/0! #VALUE! #VALEUR! #REF! #NAME? #NOM? #NUM! #NOMBRE! #NULL! #NUL!"
MISSING_MARKS = frozenset(
    f"NA N/A n/a NaN nan NAN NaT <NA> NULL null ? . {_SPREADSHEET_ERRORS}".split()
)
# These could be labels ("-" against "+"), so they are missing only among numbers or dates.
_GAPS = "- -- – — .. ... … na n.a. nd n.d. n/d nc n.c. none null missing manquant"
GAP_MARKS = MISSING_MARKS | {
    spelling for mark in _GAPS.split() for spelling in (mark, mark.upper(), mark.capitalize())
}

_SAMPLE_SIZE = 101
_LONGEST_QUOTE = 60


class Kind(StrEnum):
    NUMBER = "number"
    DATE = "date"
    TEXT = "text"


@dataclass(frozen=True)
class Doubt:
    """Why a column cannot be used as it stands, with the cell that shows it."""

    code: str
    cell: str
    row: int  # among the data rows, from 1

    def error(self, column: str) -> DataError:
        return DataError(self.code, column=column, cell=excerpt(self.cell), row=self.row)


@dataclass(frozen=True, eq=False)
class Meaning:
    """What a column of text holds.

    `readings` has the values under each convention that fits every cell: a decimal mark, an order
    of day and month, or "" when the convention makes no difference. Two readings are a doubt.
    """

    kind: Kind
    readings: dict[str, NDArray[Any]] = field(default_factory=dict)
    doubt: Doubt | None = None


def doubt_at(code: str, cells: Cells, suspects: Flags) -> Doubt:
    row = int(suspects.argmax())
    return Doubt(code, cells[row].as_py(), row + 1)


def excerpt(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def flags(mask: pa.Array) -> Flags:
    return np.asarray(mask.fill_null(False).to_numpy(zero_copy_only=False), dtype=bool)


def matching(cells: Cells, pattern: str) -> Flags:
    return flags(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def blanked(cells: Cells, marks: frozenset[str]) -> Cells:
    """`cells` with each of `marks` made empty."""
    found = pc.is_in(cells, pa.array(list(marks), cells.type))
    return pc.if_else(found, None, cells) if found.true_count else cells


def trimmed(cells: Cells) -> Cells:
    cells = pc.utf8_trim_whitespace(cells)
    empty = pc.equal(pc.binary_length(cells), 0)
    return pc.if_else(empty, None, cells) if empty.true_count else cells


def sample(cells: Cells) -> list[str]:
    """A few cells from all along the column. None may be empty."""
    rows = np.linspace(0, len(cells) - 1, min(len(cells), _SAMPLE_SIZE)).astype(int)
    return list(cells.take(rows).to_pylist())


def folded(label: str) -> str:
    """The same for two labels that differ by case, spacing or the way an accent is stored."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().replace("’", "'").split())


def unaccented(label: str) -> str:
    letters = unicodedata.normalize("NFKD", folded(label))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))

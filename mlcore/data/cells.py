"""What a column may hold: missing marks, kinds, doubts, and how labels compare."""

import unicodedata
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.base.arrays import Flags
from mlcore.base.errors import DataError

_SPREADSHEET_ERRORS = "#N/A #DIV/0! #VALUE! #VALEUR! #REF! #NAME? #NOM? #NUM! #NOMBRE! #NULL! #NUL!"
MISSING_MARKS = frozenset(
    f"NA N/A n/a NaN nan NAN NaT <NA> NULL null ? . {_SPREADSHEET_ERRORS}".split()
)
# These could be labels ("-" against "+"), so they are missing only among numbers or dates.
_GAPS = "- -- – — .. ... … : na n.a. nd n.d. n/d nc n.c. nsp none null missing manquant"
QUOTED_NA = "NA\u2060"  # a label, where the file writes its missing values without quotes
_CASES = (str, str.upper, str.capitalize)
GAP_MARKS = MISSING_MARKS | {QUOTED_NA} | {case(mark) for mark in _GAPS.split() for case in _CASES}
# Missing among numbers too, but still words to the layout: a column may be named Absent.
_ABSENCES = (
    "abs,abs.,absent,absente,abi,abj,disp,disp.,dispensé,dispensée,exc,exc.,excusé,excusée,"
    "excused,exempt,défaillant,défaillante,non noté,non rendu"
)
ABSENCES = frozenset(case(mark) for mark in _ABSENCES.split(",") for case in _CASES)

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
    """What a column of text holds. A convention is a decimal mark, or an order of day and month."""

    kind: Kind
    values: NDArray[Any] | None = None  # None for text, and for a column in doubt
    convention: str = ""  # the one that the cells show, if any
    doubt: Doubt | None = None
    readings: dict[str, NDArray[Any]] = field(default_factory=dict)  # if two conventions fit


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: NDArray[Any]  # numbers, datetimes, or for text an index into `levels`, −1 if missing
    levels: tuple[str, ...] = ()

    def usable(self) -> Flags:
        """Neither missing nor infinite."""
        return self.values >= 0 if self.kind is Kind.TEXT else np.isfinite(self.values)


def excerpt(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def folded(label: str) -> str:
    """The same for labels that differ by case, spacing, a final stop or how accents are stored."""
    words = unicodedata.normalize("NFKC", label).casefold().replace("’", "'").split()
    return " ".join(words).removesuffix(".")


def unaccented(label: str) -> str:
    letters = unicodedata.normalize("NFKD", folded(label))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))

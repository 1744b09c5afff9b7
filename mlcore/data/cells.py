"""A column of text cells, held by Arrow: missing marks, comparison, and what it may mean."""

import unicodedata
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeAlias, TypeVar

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
_GAPS = "- -- – — .. ... … : na n.a. nd n.d. n/d nc n.c. none null missing manquant"
QUOTED_NA = "NA\u2060"  # a label, where the file writes its missing values without quotes
GAP_MARKS = (
    MISSING_MARKS
    | {QUOTED_NA}
    | {case(mark) for mark in _GAPS.split() for case in (str, str.upper, str.capitalize)}
)

_Result = TypeVar("_Result")

_THREADS = 2  # each more would add its working memory to the peak
_WORTH_THREADS = 50_000  # rows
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


def characters(cells: Cells) -> NDArray[np.uint8]:
    """The bytes of all the cells end to end, as Arrow stores them: a column searched at once."""
    _, offsets, data = cells.buffers()
    starts = np.frombuffer(offsets, np.int64 if cells.type == pa.large_string() else np.int32)
    return np.frombuffer(data or b"", np.uint8)[
        starts[cells.offset] : starts[cells.offset + len(cells)]
    ]


def trimmed(cells: Cells) -> Cells:
    # As signed bytes, blanks and all that is not ASCII come at or below the space.
    if characters(cells).view(np.int8).min(initial=127) <= ord(" "):
        cells = pc.utf8_trim_whitespace(cells)
    empty = pc.equal(pc.binary_length(cells), pa.scalar(0, pa.int32()))
    return pc.if_else(empty, None, cells) if empty.true_count else cells


def sample(cells: Cells) -> list[str]:
    """A few of the cells that are not empty, from all along the column."""
    count = len(cells) - cells.null_count
    rows = np.linspace(0, count - 1, min(count, _SAMPLE_SIZE)).astype(int)
    if cells.null_count:
        rows = np.flatnonzero(flags(cells.is_valid()))[rows]
    return list(cells.take(rows).to_pylist())


def for_each(work: Callable[[Any], _Result], columns: Sequence[Any], rows: int) -> list[_Result]:
    """`work` on each column; long ones side by side, since Arrow and NumPy release the GIL."""
    if rows < _WORTH_THREADS:
        return [work(column) for column in columns]

    def work_and_tidy(column: Any) -> _Result:
        result = work(column)
        release_memory()
        return result

    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(work_and_tidy, columns))


def release_memory() -> None:
    """Arrow would keep what it has freed, about 200 MB after a large file, from NumPy's use."""
    pa.default_memory_pool().release_unused()


def folded(label: str) -> str:
    """The same for labels that differ by case, spacing, a final stop or how accents are stored."""
    words = unicodedata.normalize("NFKC", label).casefold().replace("’", "'").split()
    return " ".join(words).removesuffix(".")


def unaccented(label: str) -> str:
    letters = unicodedata.normalize("NFKD", folded(label))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))

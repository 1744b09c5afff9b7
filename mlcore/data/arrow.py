"""Work on a whole column of text cells, held by Arrow."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mlcore.base.arrays import Flags
from mlcore.data.cells import Doubt, Kind, Meaning

Cells: TypeAlias = pa.Array  # of strings; a null is an empty cell
_Result = TypeVar("_Result")

_THREADS = 2  # each more would add its working memory to the peak
_WORTH_THREADS = 50_000  # rows
_SAMPLE_SIZE = 101


def doubt_at(code: str, cells: Cells, suspects: Flags) -> Doubt:
    row = int(suspects.argmax())
    return Doubt(code, cells[row].as_py(), row + 1)


def weigh(kind: Kind, cells: Cells, readings: dict[str, NDArray[Any]]) -> Meaning:
    """Given the values under each convention that fits: two that disagree are a doubt."""
    (convention, values), *others = readings.items()
    if others and (differ := flags(cells.is_valid()) & (values != others[0][1])).any():
        return Meaning(kind, doubt=doubt_at(f"ambiguous_{kind}", cells, differ), readings=readings)
    return Meaning(kind, values, "" if others else convention)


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


def release_memory() -> None:
    """Arrow would keep what it has freed, about 200 MB after a large file, from NumPy's use."""
    pa.default_memory_pool().release_unused()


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

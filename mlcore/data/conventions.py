"""Settling a column that reads in two ways by what the rest of the file shows."""

from typing import Any

import numpy as np
import pandas as pd

from mlcore.data.arrow import Cells, blanked
from mlcore.data.cells import MISSING_MARKS, QUOTED_NA, Doubt, Kind, Meaning, unaccented
from mlcore.data.dates import DAY_FIRST, MONTH_FIRST
from mlcore.data.options import Options


def settle(
    columns: list[Cells], meanings: list[Meaning], separator: str, options: Options
) -> tuple[list[tuple[Any, Doubt | None]], str | None, bool | None]:
    """Each column's values and doubt, then the decimal mark and whether the day comes first."""
    decimal, day_first = options.get("decimal"), options.get("day_first")
    mark = decimal or _decimal_mark(meanings, separator)
    order = _only(_shown(meanings, Kind.DATE))
    if day_first is not None:
        order = DAY_FIRST if day_first else MONTH_FIRST
    settled: list[tuple[Any, Doubt | None]] = []
    for cells, meaning in zip(columns, meanings, strict=True):
        readings, convention = meaning.readings, order if meaning.kind is Kind.DATE else mark
        if len(readings) == 1:
            settled.append((next(iter(readings.values())), None))
        elif convention and convention in readings and (decimal or not _belies(meaning, mark)):
            settled.append((readings[convention], None))
        else:
            settled.append((_as_text(cells, meaning), meaning.doubt))
    return settled, mark, None if order is None else order == DAY_FIRST


def _as_text(cells: Cells, meaning: Meaning) -> Any:
    """A label that spells NA makes a Categorical, the one type in which it is not missing."""
    text = pd.Series(pd.array(blanked(cells, MISSING_MARKS), dtype="str"))
    if meaning.doubt or not (text == QUOTED_NA).any():
        return text.array
    labels = text.replace(QUOTED_NA, "NA")
    return pd.Categorical(labels, sorted(labels.dropna().unique(), key=unaccented))


def _decimal_mark(meanings: list[Meaning], separator: str) -> str | None:
    """The mark of the columns that leave no doubt."""
    shown = _shown(meanings, Kind.NUMBER)
    undecided = [m.doubt.cell for m in meanings if m.doubt and m.readings and m.kind is Kind.NUMBER]
    with_commas = any("," in cell for cell in undecided)
    if not separator and with_commas:
        shown.discard(".")  # a workbook's own numbers say nothing of how its text is written
    if undecided and not shown and not with_commas and separator != ";":
        return "."  # 1.234 means 1234 only where decimal commas are in use
    return _only(shown)


def _belies(meaning: Meaning, mark: str | None) -> bool:
    """Whether a column such as 2133, 2,050, 2,302, 1,899 speaks against a decimal `mark`."""
    if meaning.kind is not Kind.NUMBER or len(meaning.readings) < 2 or mark is None:
        return False
    sizes = np.abs(meaning.readings[mark])
    largest = np.abs(list(meaning.readings.values())).max(axis=0)
    shrunk, unmarked = np.count_nonzero(sizes < largest), sizes[sizes == largest]
    hundreds = np.count_nonzero(unmarked >= 100)
    return bool(shrunk and hundreds and (shrunk >= 3 or 2 * hundreds >= len(unmarked)))


def _shown(meanings: list[Meaning], kind: Kind) -> set[str]:
    certain = (meaning for meaning in meanings if meaning.kind is kind and not meaning.doubt)
    return {convention for meaning in certain for convention in meaning.readings if convention}


def _only(conventions: set[str]) -> str | None:
    return next(iter(conventions)) if len(conventions) == 1 else None

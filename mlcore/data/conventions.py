"""Settling a column that reads in two ways by what the rest of the file shows."""

import numpy as np

from mlcore.data.cells import Kind, Meaning
from mlcore.data.dates import DAY_FIRST, MONTH_FIRST
from mlcore.data.options import Options


def settle(
    meanings: list[Meaning], separator: str, options: Options
) -> tuple[list[Meaning], str | None, bool | None]:
    """The same columns with fewer doubts, the decimal mark, and whether the day comes first."""
    decimal, day_first = options.get("decimal"), options.get("day_first")
    mark = decimal or _decimal_mark(meanings, separator)
    orders = {meaning.convention for meaning in meanings} & {DAY_FIRST, MONTH_FIRST}
    if day_first is None and len(orders) == 1:
        day_first = DAY_FIRST in orders

    def settled(meaning: Meaning) -> Meaning:
        if meaning.kind is Kind.DATE and meaning.readings and day_first is not None:
            return Meaning(Kind.DATE, meaning.readings[DAY_FIRST if day_first else MONTH_FIRST])
        if mark in meaning.readings and (decimal or not _belies(meaning, mark)):
            return Meaning(Kind.NUMBER, meaning.readings[mark])
        return meaning

    return list(map(settled, meanings)), mark or None, day_first


def _decimal_mark(meanings: list[Meaning], separator: str) -> str:
    """The mark of the columns that leave no doubt, if they agree."""
    shown = {meaning.convention for meaning in meanings} & {".", ","}
    undecided = [each.doubt.cell for each in meanings if each.doubt and "." in each.readings]
    with_commas = any("," in cell for cell in undecided)
    if not separator and with_commas:
        shown.discard(".")  # a workbook's own numbers say nothing of how its text is written
    if undecided and not shown and not with_commas and separator != ";":
        return "."  # 1.234 means 1234 only where decimal commas are in use
    return shown.pop() if len(shown) == 1 else ""


def _belies(meaning: Meaning, mark: str) -> bool:
    """Whether a column such as 2133, 2,050, 2,302, 1,899 speaks against a decimal `mark`."""
    sizes = np.abs(meaning.readings[mark])
    largest = np.abs(list(meaning.readings.values())).max(axis=0)
    shrunk, unmarked = np.count_nonzero(sizes < largest), sizes[sizes == largest]
    hundreds = np.count_nonzero(unmarked >= 100)
    return bool(shrunk and hundreds and (shrunk >= 3 or 2 * hundreds >= len(unmarked)))

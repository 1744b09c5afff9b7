"""Settling a column that reads in two ways by what the rest of the file shows."""

import numpy as np

from mlcore.data.cells import Kind, Meaning


def date_order(meanings: list[Meaning]) -> str | None:
    return _only(_shown(meanings, Kind.DATE))


def decimal_mark(meanings: list[Meaning], separator: str | None) -> str | None:
    """The mark of the columns that leave no doubt. `separator` is None for a workbook."""
    shown = _shown(meanings, Kind.NUMBER)
    undecided = [m.doubt.cell for m in meanings if m.doubt and m.readings and m.kind is Kind.NUMBER]
    with_commas = any("," in cell for cell in undecided)
    if separator is None and with_commas:
        shown.discard(".")  # a workbook's own numbers say nothing of how its text is written
    if undecided and not shown and not with_commas and separator != ";":
        return "."  # 1.234 means 1234 only where decimal commas are in use
    return _only(shown)


def belies(meaning: Meaning, mark: str | None) -> bool:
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

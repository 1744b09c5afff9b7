"""From the user's columns to the numbers a cost is made of."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlcore.base.arrays import Flags, Floats
from mlcore.base.errors import DataError
from mlcore.data.cells import Column, Kind
from mlcore.data.inputs import Features, Target, as_table, check_order, columns_of, target_column
from mlcore.data.limits import MAX_INDICATOR_CELLS, ModelLimits
from mlcore.data.targets import code_target, suggest_loss, target_classes
from mlcore.losses import Labels

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Design", "Features", "Target", "Term", "prepare", "suggest_loss", "target_classes"]

# Numbers written at once. X is stored by rows, so filling whole columns would miss the cache.
_BLOCK = 131_072


@dataclass(frozen=True)
class Term:
    """Where one column of X comes from."""

    source: str | None  # the user's column; None for the intercept
    kind: Kind = Kind.NUMBER
    level: object = None  # text: the column is 1 at this level and 0 elsewhere
    reference: object = None  # text: the level that has no column of its own
    origin: "pd.Timestamp | None" = None  # dates: the column is the days elapsed since then

    @property
    def name(self) -> str:
        if self.source is None:
            return "intercept"
        return f"{self.source} = {self.level}" if self.kind is Kind.TEXT else self.source


@dataclass(frozen=True, eq=False)
class Design:
    X: Floats  # (m, p), the column of ones first when there is an intercept; never the caller's
    y: Floats  # ±1 for binary labels
    names: tuple[str, ...]  # one per column of X; "intercept" for the ones
    rows_left_out: int = 0
    positive_label: object = None
    negative_label: object = None  # None when several classes stand against the positive one
    classes: tuple[object, ...] = ()
    terms: tuple[Term, ...] = ()  # one per column of X
    target_name: str = "y"
    kept: Flags | None = None  # which of the user's rows are used; None if all are


def prepare(
    X: Features,
    y: Target,
    labels: Labels,
    *,
    intercept: bool = True,
    positive: object = None,
    limits: ModelLimits | None = None,
    fractions: bool = False,
) -> Design:
    """The design matrix and coded target of the rows that have no missing value.

    With `fractions`, a binary target may hold proportions, and counts may be rates.
    """
    target = target_column(y)
    table = np.empty((len(target.values), 0)) if X is None else as_table(X, "x")
    if len(table) != len(target.values):
        raise DataError("length_mismatch", features=len(table), target=len(target.values))
    check_order(X, y)
    if not len(table):
        raise DataError("no_rows")
    if not intercept and not table.shape[1]:
        raise DataError("no_parameters")

    kept = None
    if isinstance(table, np.ndarray) and _all_finite(table) and _is_complete(target):
        terms = [Term(None)] * intercept + [Term(f"x{j + 1}") for j in range(table.shape[1])]
        matrix = _allocate(len(table), terms, limits)
        matrix[:, int(intercept) :] = table
    else:
        columns = columns_of(table)
        kept = _complete_rows([*columns, target])
        matrix, terms = _encode(columns, kept, len(table), intercept, limits)
    coded = code_target(target, slice(None) if kept is None else kept, labels, positive, fractions)
    return Design(
        matrix,
        coded.y,
        names=tuple(term.name for term in terms),
        rows_left_out=len(table) - len(matrix),
        positive_label=coded.positive,
        negative_label=coded.negative,
        classes=coded.classes,
        terms=tuple(terms),
        target_name=target.name,
        kept=kept,
    )


def _all_finite(values: NDArray[Any]) -> bool:
    return values.dtype.kind in "biuf" and bool(np.isfinite(values).all())


def _is_complete(column: Column) -> bool:
    return _all_finite(column.values) if column.kind is Kind.NUMBER else not column.missing().any()


def _complete_rows(columns: list[Column]) -> Flags | None:
    """The rows with no missing value, or None if that is all of them."""
    incomplete = [column for column in columns if not _is_complete(column)]
    if not incomplete:
        return None
    kept = np.ones(len(columns[0].values), dtype=bool)
    for column in incomplete:
        if column.kind is Kind.NUMBER and (infinite := np.isinf(column.values)).any():
            raise DataError("infinite_value", column=column.name, row=int(infinite.argmax()) + 1)
        kept &= ~column.missing()
    if not kept.any():
        emptiest = max(incomplete, key=lambda column: np.count_nonzero(column.missing()))
        raise DataError("no_complete_rows", column=emptiest.name)
    return kept


def _encode(
    columns: list[Column],
    kept: Flags | None,
    length: int,
    intercept: bool,
    limits: ModelLimits | None,
) -> tuple[Floats, list[Term]]:
    rows = slice(None) if kept is None else kept
    terms = [Term(None)] * intercept
    # Each source is its values and, for text, the codes that get an indicator.
    sources: list[tuple[NDArray[Any], NDArray[Any] | None]] = []
    has_baseline = intercept
    for column in columns:
        if column.kind is Kind.TEXT:
            codes = np.flatnonzero(np.bincount(column.values[rows]))
            reference = None
            # With no intercept the first text column keeps all its levels, as in R. A lone level
            # keeps its constant column too, so that the fit can name it as redundant.
            if has_baseline and len(codes) > 1:
                reference, codes = column.levels[codes[0]], codes[1:]
            has_baseline = True
            terms += [Term(column.name, Kind.TEXT, column.levels[c], reference) for c in codes]
            sources.append((column.values, codes))
        elif column.kind is Kind.DATE:
            import pandas as pd

            origin = column.values[rows].min()
            terms.append(Term(column.name, Kind.DATE, origin=pd.Timestamp(origin)))
            sources.append(((column.values - origin) / np.timedelta64(1, "D"), None))
        else:
            terms.append(Term(column.name))
            sources.append((column.values, None))

    used = None if kept is None else np.flatnonzero(kept)
    matrix = _allocate(length if used is None else len(used), terms, limits)
    height = max(1024, _BLOCK // len(terms))
    for first in range(0, len(matrix), height):
        block, j = slice(first, first + height), int(intercept)
        taken = block if used is None else used[block]
        for values, indicated in sources:
            part = values[taken, None] if indicated is None else values[taken, None] == indicated
            matrix[block, j : j + part.shape[1]] = part
            j += part.shape[1]
    return matrix, terms


def _allocate(rows: int, terms: list[Term], limits: ModelLimits | None) -> Floats:
    """Room for X with its column of ones, once it is known to be within the limits."""
    if limits:
        limits.check(rows, len(terms))
    indicators = [term.source for term in terms if term.kind is Kind.TEXT]
    if rows * len(indicators) > MAX_INDICATOR_CELLS:
        widest = max(dict.fromkeys(indicators), key=indicators.count)
        raise DataError("too_many_indicators", column=widest, limit=MAX_INDICATOR_CELLS)
    matrix = np.empty((rows, len(terms)))
    if terms[0].source is None:
        matrix[:, 0] = 1.0
    return matrix

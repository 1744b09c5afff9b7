"""From the user's columns to the numbers a cost is made of."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from mlcore.base.arrays import Flags, Floats
from mlcore.base.errors import DataError
from mlcore.data.cells import Column, Kind
from mlcore.data.inputs import Features, Target, as_table, check_order, columns_of
from mlcore.data.limits import MAX_INDICATOR_CELLS, ModelLimits
from mlcore.data.targets import (
    CodedTarget,
    code_target,
    suggest_loss,
    target_classes,
    target_column,
)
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


@dataclass(frozen=True, eq=False, kw_only=True)
class Design(CodedTarget):
    X: Floats  # (m, p), the column of ones first when there is an intercept; never the caller's
    terms: tuple[Term, ...]  # one per column of X
    names: tuple[str, ...]  # of the terms
    target_name: str
    kept: Flags  # which of the user's rows are used
    rows_left_out: int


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
    target = target_column(y, positive)
    table = np.empty((len(target.values), 0)) if X is None else as_table(X, "x")
    if len(table) != len(target.values):
        raise DataError("length_mismatch", features=len(table), target=len(target.values))
    check_order(X, y)
    if not len(table):
        raise DataError("no_rows")
    if not intercept and not table.shape[1]:
        raise DataError("no_parameters")

    kept = target.usable()
    numbers = isinstance(table, np.ndarray) and table.dtype.kind in "biuf"
    if numbers and kept.all() and np.isfinite(table).all():
        terms = [Term(None)] * intercept + [Term(f"x{j + 1}") for j in range(table.shape[1])]
        matrix = _allocate(len(table), terms, limits)
        matrix[:, int(intercept) :] = table
    else:
        columns = columns_of(table)
        kept = _complete_rows([*columns, target])
        matrix, terms = _encode(columns, kept, intercept, limits)
    target = replace(target, values=target.values[kept])  # a copy, which may become y
    return Design(
        **vars(code_target(target, labels, positive, fractions)),
        X=matrix,
        terms=tuple(terms),
        names=tuple(term.name for term in terms),
        target_name=target.name,
        kept=kept,
        rows_left_out=len(table) - len(matrix),
    )


def _complete_rows(columns: list[Column]) -> Flags:
    kept = np.ones(len(columns[0].values), dtype=bool)
    for column in columns:
        kept &= (usable := column.usable())
        if not usable.all() and (infinite := np.isinf(column.values)).any():
            raise DataError("infinite_value", column=column.name, row=int(infinite.argmax()) + 1)
    if not kept.any():
        emptiest = min(columns, key=lambda column: np.count_nonzero(column.usable()))
        raise DataError("no_complete_rows", column=emptiest.name)
    return kept


def _encode(
    columns: list[Column], kept: Flags, intercept: bool, limits: ModelLimits | None
) -> tuple[Floats, list[Term]]:
    terms = [Term(None)] * intercept
    sources = []  # each column's values and, for text, the codes that get an indicator
    has_baseline = intercept
    for column in columns:
        values, codes, reference = column.values, None, None
        if column.kind is Kind.TEXT:
            codes = np.flatnonzero(np.bincount(values[kept]))
            # With no intercept the first text column keeps all its levels, as in R. A lone level
            # keeps its constant column too, so that the fit can name it as redundant.
            if has_baseline and len(codes) > 1:
                reference, codes = column.levels[codes[0]], codes[1:]
            has_baseline = True
            terms += [Term(column.name, Kind.TEXT, column.levels[c], reference) for c in codes]
        elif column.kind is Kind.DATE:
            import pandas as pd

            origin = values[kept].min()
            values = (values - origin) / np.timedelta64(1, "D")
            terms.append(Term(column.name, Kind.DATE, origin=pd.Timestamp(origin)))
        else:
            terms.append(Term(column.name))
        sources.append((values, codes))

    used = np.flatnonzero(kept)
    matrix = _allocate(len(used), terms, limits)
    height = max(1024, _BLOCK // len(terms))
    for first in range(0, len(matrix), height):
        block, j = slice(first, first + height), int(intercept)
        taken = block if len(used) == len(kept) else used[block]  # a slice copies nothing
        for values, codes in sources:
            part = values[taken, None] if codes is None else values[taken, None] == codes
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

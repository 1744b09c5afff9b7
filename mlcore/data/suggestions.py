"""The target and the feature to open a table on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlcore.data.body import ColumnReport
from mlcore.data.cells import Kind
from mlcore.data.reader import Reading

_ROWS_JUDGED = 1_000
_MOST_CLASSES = 5


@dataclass(frozen=True)
class _Candidate:
    name: str
    kind: Kind
    distinct: int
    identifies_rows: bool

    @property
    def faults_as_target(self) -> tuple[bool, ...]:
        # Numbers in doubt are not passed over: their message is what the user needs to see.
        classes = self.kind is Kind.TEXT and self.distinct <= _MOST_CLASSES
        return not (self.kind is Kind.NUMBER or classes), self.distinct < 2, not self.distinct

    @property
    def faults_as_feature(self) -> tuple[bool, ...]:
        return self.identifies_rows, self.kind is Kind.TEXT


def suggest_columns(reading: Reading) -> tuple[str, tuple[str, ...]]:
    """The last column that suits a target, and the first other, if any, that suits a feature."""
    columns = [_candidate(column, reading.table[column.name]) for column in reading.columns]
    target = min(reversed(columns), key=lambda column: column.faults_as_target)
    others = [column for column in columns if column is not target and column.distinct > 1]
    others.sort(key=lambda column: column.faults_as_feature)
    return target.name, tuple(column.name for column in others[:1])


def _candidate(column: ColumnReport, values: "pd.Series[Any]") -> _Candidate:
    judged = values.iloc[:: len(values) // _ROWS_JUDGED + 1]
    distinct = judged.nunique()
    if column.kind is Kind.TEXT:
        identifies_rows = 2 * distinct > len(judged)
    else:
        top = values.iloc[:_ROWS_JUDGED]
        identifies_rows = np.array_equal(top, np.arange(1, len(top) + 1))
    return _Candidate(column.name, column.kind, distinct, identifies_rows)

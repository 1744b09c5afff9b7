"""The target and the feature to open a table on."""

import numpy as np

from mlcore.data.body import ColumnReport
from mlcore.data.cells import Kind
from mlcore.data.reader import Reading

_ROWS_JUDGED = 1_000
_MOST_CLASSES = 5


def suggest_columns(reading: Reading) -> tuple[str, tuple[str, ...]]:
    """The last column that suits a target, and the first other, if any, that suits a feature."""
    judged = reading.table.iloc[:: len(reading.table) // _ROWS_JUDGED + 1]
    distinct = judged.nunique().to_dict()
    sparse = {each.name: 2 * each.missing > len(reading.table) for each in reading.columns}

    def faults_as_target(column: ColumnReport) -> tuple[bool, ...]:
        # Numbers in doubt are not passed over: their message is what the user needs to see.
        count = distinct[column.name]
        classes = column.kind is Kind.TEXT and count <= _MOST_CLASSES
        return not (column.kind is Kind.NUMBER or classes), count < 2, sparse[column.name]

    def faults_as_feature(column: ColumnReport) -> tuple[bool, ...]:
        """Whether it identifies the rows, is mostly missing, or is text."""
        if column.kind is Kind.TEXT:
            return 2 * distinct[column.name] > len(judged), sparse[column.name], True
        top = reading.table[column.name].iloc[:_ROWS_JUDGED]
        return np.array_equal(top, np.arange(1, len(top) + 1)), sparse[column.name], False

    target = min(reversed(reading.columns), key=faults_as_target)
    others = [each for each in reading.columns if each is not target and distinct[each.name] > 1]
    return target.name, (min(others, key=faults_as_feature).name,) if others else ()

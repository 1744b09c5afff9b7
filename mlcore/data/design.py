"""From the user's columns to the numbers a cost is made of."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlcore.arrays import Floats
from mlcore.losses import Labels

Features: TypeAlias = ArrayLike | pd.DataFrame
Target: TypeAlias = ArrayLike


@dataclass(frozen=True, eq=False)
class Design:
    X: Floats  # (m, p), the column of ones first when there is an intercept
    y: Floats  # ±1 for binary labels
    names: tuple[str, ...]  # one per column of X; "intercept" for the ones
    rows_left_out: int = 0
    positive_label: object = None


def prepare(
    X: Features, y: Target, labels: Labels, *, intercept: bool = True, positive: object = None
) -> Design:
    target = np.asarray(y, dtype=float)
    columns = np.asarray(X, dtype=float).reshape(len(target), -1)
    names = tuple(f"x{j + 1}" for j in range(columns.shape[1]))
    if intercept:
        columns, names = np.column_stack([np.ones(len(target)), columns]), ("intercept", *names)
    if labels is Labels.BINARY:
        target = np.where(target > 0, 1.0, -1.0)
    return Design(columns, target, names)

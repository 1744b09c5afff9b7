"""The shapes in which X and y may come: lists, arrays and pandas objects."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mlcore.data.columns import Column, as_column
from mlcore.errors import DataError

Features: TypeAlias = ArrayLike | pd.DataFrame | None
Target: TypeAlias = ArrayLike | pd.DataFrame


def target_column(y: Target) -> Column:
    if isinstance(y, pd.Series):
        return as_column(y, "y" if y.name is None else str(y.name))
    table = as_table(y, "y")
    if table.shape[1] != 1:
        raise DataError("target_shape", found=table.shape[1])
    if isinstance(table, np.ndarray):
        return as_column(table[:, 0], "y")
    return columns_of(table)[0]


def as_table(values: Features, role: str) -> pd.DataFrame | NDArray[Any]:
    """Two-dimensional, and not copied. A flat sequence is one column."""
    if isinstance(values, pd.DataFrame):
        return values
    if isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        name = getattr(values, "name", None)
        return pd.Series(values, copy=False).to_frame(role if name is None else name)
    try:
        if isinstance(values, Mapping):
            return pd.DataFrame(values)
        array = np.asarray(values)
    except ValueError:
        raise DataError("ragged", name=role) from None
    if array.dtype.kind in "US":
        array = np.asarray(values, dtype=object)  # or numbers beside text would become text
    if isinstance(values, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(values), np.nan, array)
    if array.ndim not in (1, 2):
        raise DataError("not_rows", name=role)
    return array[:, None] if array.ndim == 1 else array


def columns_of(table: pd.DataFrame | NDArray[Any]) -> list[Column]:
    if isinstance(table, pd.DataFrame):
        return [as_column(values, str(name)) for name, values in table.items()]
    return [as_column(values, f"x{j}") for j, values in enumerate(table.T, 1)]

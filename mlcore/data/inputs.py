"""The shapes in which X and y may come: lists, arrays and pandas objects.

pandas and Arrow are slow to import, so plain numbers go through without them.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlcore.base.errors import DataError
from mlcore.data.cells import Column, Kind

if TYPE_CHECKING:
    import pandas as pd

Features: TypeAlias = "ArrayLike | pd.DataFrame | None"
Target: TypeAlias = "ArrayLike | pd.DataFrame"


def single_column(y: Target) -> Column:
    table = as_table(y, "y")
    if table.shape[1] != 1:
        raise DataError("target_shape", found=table.shape[1])
    return _column(table[:, 0], "y") if isinstance(table, np.ndarray) else columns_of(table)[0]


def check_order(X: Features, y: Target) -> None:
    """Rows are matched by position, which pandas users do not expect of the same labels."""
    left, right = (cast(Any, each).index if hasattr(each, "iloc") else None for each in (X, y))
    if left is None or right is None or left.equals(right):
        return
    if left.isin(right).all() and right.isin(left).all():
        row = int(np.argmax(left.to_numpy() != right.to_numpy()))
        features, target = ([*map(str, index[row : row + 4]), "…"] for index in (left, right))
        raise DataError("index_order", features=features, target=target)


def as_table(values: Features, role: str) -> "pd.DataFrame | NDArray[Any]":
    """Two-dimensional, and not copied. A flat sequence is one column."""
    try:
        if not isinstance(values, Sequence | np.ndarray):
            import pandas as pd

            if isinstance(values, pd.DataFrame | Mapping):
                return pd.DataFrame(values, copy=False)
            if isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
                name = getattr(values, "name", None)
                return pd.Series(values, copy=False).to_frame(role if name is None else name)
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


def columns_of(table: "pd.DataFrame | NDArray[Any]") -> list[Column]:
    if not isinstance(table, np.ndarray):
        return [_column(values, str(name)) for name, values in table.items()]
    return [_column(values, f"x{j}") for j, values in enumerate(table.T, 1)]


def _column(values: "pd.Series[Any] | NDArray[Any]", name: str) -> Column:
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf":
        return Column(name, Kind.NUMBER, np.asarray(values))
    from mlcore.data.columns import from_series

    return from_series(values, name)

"""Descent Lab's engine: losses, costs, optimisers and exact fits, on NumPy and SciPy."""

from importlib import import_module
from typing import TYPE_CHECKING

from mlcore.base.errors import DataError
from mlcore.base.outcomes import Status
from mlcore.cost import Cost
from mlcore.fitting import Fit, fit
from mlcore.roots import find_root
from mlcore.run import Trace, minimize

if TYPE_CHECKING:
    from mlcore.data.reader import read_table
    from mlcore.function import Function

__all__ = [
    "Cost",
    "DataError",
    "Fit",
    "Function",
    "Status",
    "Trace",
    "find_root",
    "fit",
    "minimize",
    "read_table",
]
# The reader loads pandas and Arrow, and formulas load SymPy, so each waits until it is asked for.
_LATE = {"read_table": "mlcore.data.reader", "Function": "mlcore.function"}


def __getattr__(name: str) -> object:
    if name not in _LATE:
        raise AttributeError(f"module 'mlcore' has no attribute {name!r}")
    return getattr(import_module(_LATE[name]), name)

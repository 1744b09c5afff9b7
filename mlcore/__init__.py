"""Descent Lab's engine: losses, costs, optimisers and exact fits, on NumPy and SciPy."""

from typing import TYPE_CHECKING

from mlcore.base.errors import DataError
from mlcore.base.outcomes import Status
from mlcore.cost import Cost
from mlcore.fitting import Fit, fit
from mlcore.run import Trace, minimize

if TYPE_CHECKING:
    from mlcore.data.reader import read_table

__all__ = ["Cost", "DataError", "Fit", "Status", "Trace", "fit", "minimize", "read_table"]


def __getattr__(name: str) -> object:
    """The reader loads pandas, Arrow and Beautiful Soup, so it waits until it is asked for."""
    if name != "read_table":
        raise AttributeError(f"module 'mlcore' has no attribute {name!r}")
    from mlcore.data.reader import read_table

    return read_table

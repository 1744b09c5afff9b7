"""Descent Lab's engine: losses, costs, optimisers and exact fits, on NumPy and SciPy."""

from mlcore.cost import Cost
from mlcore.data.reader import read_table
from mlcore.errors import DataError
from mlcore.fitting import Fit, fit
from mlcore.outcomes import Status
from mlcore.run import Trace, minimize

__all__ = ["Cost", "DataError", "Fit", "Status", "Trace", "fit", "minimize", "read_table"]

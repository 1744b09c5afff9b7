"""The optimisers. Importing this package registers them, in the order the app lists them."""

from mlcore.optimisers import descent, newton, accelerated  # noqa: I001
from mlcore.optimisers.registry import (
    OPTIMISERS,
    Objective,
    Optimiser,
    Scales,
    Settings,
    Steps,
    find_optimiser,
    optimiser,
)

__all__ = [
    "OPTIMISERS",
    "Objective",
    "Optimiser",
    "Scales",
    "Settings",
    "Steps",
    "accelerated",
    "descent",
    "find_optimiser",
    "newton",
    "optimiser",
]

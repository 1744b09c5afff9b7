"""The methods. Importing this package registers them, in the order the app lists them."""

from mlcore.optimisers import descent, newton, accelerated  # noqa: F401, I001
from mlcore.optimisers.registry import OPTIMISERS, Optimiser, Run, Scales, find_optimiser, optimiser
from mlcore.optimisers.step_sizes import RULES, Rule, Step, backtracking, exact

__all__ = ["OPTIMISERS", "Optimiser", "Run", "Scales", "find_optimiser", "optimiser"]
__all__ += ["RULES", "Rule", "Step", "backtracking", "exact"]

"""How fast a run closes in on the optimum."""

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.base.outcomes import Status
from mlcore.loop import Path

_ROUNDING = 1e-14
_PAIRS_USED = 3


def relative_errors(trace: Path) -> Floats:
    """‖θ − θ*‖ / ‖θ*‖ at each step. Minus its log₁₀ is the number of correct digits."""
    best = trace.optimum.theta
    errors = np.linalg.norm(trace.thetas - best, axis=1) / (np.linalg.norm(best) or 1.0)
    return np.asarray(np.maximum(errors, 1e-16))


def measured_order(trace: Path) -> float:
    """The q of eₖ₊₁ ≈ C eₖ^q, fitted on the last steps. NaN if the run cannot tell."""
    errors = relative_errors(trace)
    logs = np.log(errors[errors > _ROUNDING][-_PAIRS_USED - 1 :])
    closing_in = trace.status in (Status.CONVERGED, Status.MAX_STEPS)
    if not closing_in or len(logs) < 3 or (np.diff(logs) >= 0).any():
        return float("nan")
    return float(np.polyfit(logs[:-1] - logs[0], logs[1:], 1)[0])

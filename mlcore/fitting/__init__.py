"""The exact fit: the lowest point of a cost, and what statistics can say about it."""

from mlcore.fitting.inference import Fit, NoStderr, fit, fit_design
from mlcore.fitting.problem import Task
from mlcore.fitting.solver import solve, working_bytes

__all__ = ["Fit", "NoStderr", "Task", "fit", "fit_design", "solve", "working_bytes"]

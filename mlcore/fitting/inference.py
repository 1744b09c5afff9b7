"""`fit`: the optimum with its likelihood, standard errors and confidence intervals."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy.special import stdtrit

from mlcore.base.arrays import Floats
from mlcore.base.errors import DataError
from mlcore.base.outcomes import Status
from mlcore.data.design import Design, Features, Target, prepare
from mlcore.fitting.problem import Task
from mlcore.fitting.solver import Solution, solve_task
from mlcore.losses import Labels, checked_loss
from mlcore.model import Model
from mlcore.noise import Noise


class NoStderr(StrEnum):
    """Why a fit has no standard errors. The sentence is `fit.no_stderr.<value>`."""

    NO_LIKELIHOOD = "no_likelihood"
    PROPORTIONS = "proportions"
    RATES = "rates"
    NO_CURVATURE = "no_curvature"
    PENALISED = "penalised"
    NO_FINITE_OPTIMUM = "no_finite_optimum"
    NOT_CONVERGED = "not_converged"
    NO_SPARE_ROWS = "no_spare_rows"


@dataclass(frozen=True, eq=False)
class Fit:
    """One entry per name in `theta` and `stderr`; a dropped column has 0 and NaN.

    With `NO_FINITE_OPTIMUM`, `cost` and `log_likelihood` are the limits that θ is heading for.
    """

    theta: Floats
    names: tuple[str, ...]
    status: Status
    cost: float
    log_likelihood: float | None  # never includes the penalty
    stderr: Floats | None
    covariance: Floats | None
    why_no_stderr: NoStderr | None
    degrees_of_freedom: float  # of Student's law; infinite when no noise level is estimated
    rows_used: int
    rows_left_out: int
    dropped: tuple[str, ...]
    positive_label: object

    def intervals(self, level: float = 0.95) -> Floats | None:
        """A row (low, high) per parameter: Student's interval for least squares, else Wald's."""
        if not 0 <= level < 1:
            raise DataError("not_fraction", name="level", value=level)
        if self.stderr is None:
            return None
        reach = float(stdtrit(self.degrees_of_freedom, (1 + level) / 2)) * self.stderr
        return np.column_stack([self.theta - reach, self.theta + reach])


def fit(
    X: Features,
    y: Target,
    loss: str = "squared",
    intercept: bool = True,
    l2: float = 0.0,
    mean: bool = False,
    delta: float = 1.0,
    positive: object = None,
) -> Fit:
    """The exact minimiser of `Cost(X, y, ...)`. Rows with a missing value are left out."""
    record = checked_loss(loss, l2, delta)
    design = prepare(
        X,
        y,
        record.labels,
        intercept=intercept,
        positive=positive,
        fractions=record.takes_fractions,
    )
    return fit_design(design, loss, l2, mean, delta)


@np.errstate(over="ignore")  # a variance can be out of range where its root is not
def fit_design(
    design: Design,
    loss: str = "squared",
    l2: float = 0.0,
    mean: bool = False,
    delta: float = 1.0,
    progress: Callable[[int], object] | None = None,
) -> Fit:
    """`fit` on a design prepared for this loss's labels. `progress` gets the step count."""
    m, size = design.X.shape
    intercept = design.terms[0].source is None
    if m < size and not l2:
        raise DataError("too_few_rows", rows=m, parameters=size)
    steps = itertools.count(1)
    task = Task(
        design.X,
        design.y,
        checked_loss(loss, l2, delta),
        intercept,
        Model(size, intercept).penalty(l2),
        on_step=lambda: progress and progress(next(steps)),
    )
    found = solve_task(task)
    noise = None if _has_fractions(task) else task.loss.noise
    spare_rows = m - size + len(found.redundant) if noise and noise.scale_symbol else math.inf
    obstacle = _obstacle(task, found, spare_rows)
    stderr = covariance = None
    if obstacle is None and noise and found.spread is not None:
        # −ℓ = J / unit + constant, and the noise level is estimated from the spare rows.
        unit = noise.unit(noise.likeliest_scale(found.losses, m - size + len(found.redundant)))
        spread = math.sqrt(unit) * found.spread
        spread[list(found.redundant)] = np.nan
        stderr, covariance = np.hypot.reduce(spread, axis=1, initial=0), spread @ spread.T
    return Fit(
        theta=found.theta,
        names=design.names,
        status=found.status,
        cost=found.value(task.penalty) / (m if mean else 1),
        log_likelihood=_log_likelihood(noise, found.losses, design.y) if noise else None,
        stderr=stderr,
        covariance=covariance,
        why_no_stderr=obstacle,
        degrees_of_freedom=spare_rows,
        rows_used=m,
        rows_left_out=design.rows_left_out,
        dropped=tuple(design.names[j] for j in found.redundant),
        positive_label=design.positive_label,
    )


def _has_fractions(task: Task) -> bool:
    if task.loss.labels is Labels.BINARY:
        return bool((np.abs(task.y) < 1).any())
    return task.loss.labels is Labels.COUNTS and bool((task.y != np.rint(task.y)).any())


def _obstacle(task: Task, found: Solution, spare_rows: float) -> NoStderr | None:
    fractions = NoStderr.RATES if task.loss.labels is Labels.COUNTS else NoStderr.PROPORTIONS
    obstacles = {
        NoStderr.NO_FINITE_OPTIMUM: found.status is Status.NO_FINITE_OPTIMUM,
        NoStderr.NO_LIKELIHOOD: task.loss.noise is None,
        fractions: _has_fractions(task),
        NoStderr.NO_CURVATURE: task.loss.curvature is None,
        NoStderr.PENALISED: task.penalty.any(),
        NoStderr.NOT_CONVERGED: found.status is not Status.CONVERGED,
        NoStderr.NO_SPARE_ROWS: spare_rows <= 0,
    }
    return next((reason for reason, applies in obstacles.items() if applies), None)


def _log_likelihood(noise: Noise, losses: float, y: Floats) -> float:
    scale = noise.likeliest_scale(losses, len(y))
    if not noise.unit(scale):
        return math.inf  # a perfect fit: the density is a spike
    return -(losses / noise.unit(scale) + noise.constant(y, scale))

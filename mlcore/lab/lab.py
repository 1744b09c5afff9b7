"""An experiment worked out: its problem, its θ and its runs, each when a page first asks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from mlcore.analysis.problem import Problem, problem_of
from mlcore.base.arrays import Floats
from mlcore.cost import Cost
from mlcore.course.scenes import scene_title
from mlcore.data.builtin import Dataset
from mlcore.lab import problems
from mlcore.lab.experiment import ALPHA, OWN, VIEWS, Experiment, theta_key
from mlcore.lab.memory import cache
from mlcore.lab.memory.cache import OwnData
from mlcore.landscapes import LANDSCAPES
from mlcore.objective import Objective
from mlcore.optimisers import Run
from mlcore.optimisers.tuning import default_alpha
from mlcore.plots.panels.spaces import DataSpace, ParameterSpace
from mlcore.run import Trace, trace_of
from mlcore.text import Translator

if TYPE_CHECKING:
    from mlcore.function import Function

T = TypeVar("T")
_MOST_STEPS_IN_ALL, _MOST_WORK = 40_000, 100_000_000  # of a page's runs; in examples read

# Until θ is moved, these views open nearer the optimum than a descent's poor start, where every
# probability would be 0.
OPENING: dict[str | None, tuple[float, float]] = {
    "cost": (0.3, -0.4),
    "data": (0.0, -0.09),
    "contours": (0.2, -0.22),
    "versus": (0.2, -0.22),
}


@dataclass(frozen=True, eq=False)
class Lab:
    experiment: Experiment
    own: OwnData | None = None
    page: str = "descent"

    @cached_property
    def t(self) -> Translator:
        return Translator(self.experiment.lang)

    @property
    def private(self) -> bool:
        return self.experiment.data == OWN

    @property
    def owner(self) -> OwnData | None:
        """The visitor's own data, if the experiment is on it."""
        return self.own if self.private else None

    @property
    def has_problem(self) -> bool:
        return self.page not in ("data", "exercises")

    @property
    def shows_runs(self) -> bool:
        return self.has_problem and self.view in (None, "several", "versus")

    @property
    def view(self) -> str | None:
        views = VIEWS.get(self.page, (None,))
        usual = "several" if self.page == "newton" and self.experiment.f else views[0]
        return self.experiment.view if self.experiment.view in views else usual

    @property
    def title(self) -> str:
        scene = self.experiment.scene
        return scene_title(self.t, scene) if scene else self.t(f"page.{self.page}.title")

    @property
    def predicting(self) -> bool:
        """Whether a scene's question is on show, which the picture should not answer."""
        return bool(self.experiment.scene) and not self.experiment.reveal

    def but(self, **changes: Any) -> "Lab":
        return replace(self, experiment=self.experiment.but(**changes))

    def at(self, theta: Floats | None) -> "Lab":
        values = [None] * self.problem.cost.size if theta is None else theta.tolist()
        return self.but(**{theta_key(j): value for j, value in enumerate(values)})

    def remember(self, function: Callable[..., T], *arguments: object) -> T:
        return cache.remember(self.owner, function, *arguments)

    @property
    def dataset(self) -> Dataset:
        return problems.dataset(self.experiment, self.owner)

    @cached_property
    def data_problem(self) -> Problem[Cost]:
        """For the views that need examples."""
        return problems.data_problem(self.experiment, self.owner)

    @cached_property
    def problem(self) -> Problem[Objective]:
        e = self.experiment
        if e.f:
            return problems.formula_problem(e, self.owner)
        if e.data in LANDSCAPES:
            return self.remember(problem_of, self.remember(LANDSCAPES[e.data], e.condition))
        return self.data_problem

    @property
    def formula(self) -> "Function | None":
        e = self.experiment
        return problems.formula_problem(e, self.owner).cost if e.f else None

    @cached_property
    def hindrance(self) -> str | None:
        """The catalogue key of what keeps a formula from being run, if anything does."""
        if not (f := self.formula):
            return None
        if f.reads > problems.MOST_READS:
            return "typed.too_heavy"
        defined = np.isfinite([f.value(self.theta), *f.gradient(self.theta)]).all()
        return None if defined else "typed.undefined_start"

    @cached_property
    def steps(self) -> int:
        """Those that were asked for, within the work and the memory that a page may take."""
        e, cost = self.experiment, self.problem.walked
        # On a few rows, a long formula costs more in Python than in arithmetic.
        each = 1_000 + cost.reads * (30 if e.f and cost.m < 30 else 1)
        searches = e["rule"] and not hasattr(e["rule"], "first")
        held = _MOST_STEPS_IN_ALL * 2 // max(cost.size if e.f else 2, 2)
        in_all = min(held, _MOST_WORK // (each * (20 if searches else 1)))
        return min(e.steps, in_all // (len(e.runs) + len(e.kept)))

    @cached_property
    def theta(self) -> Floats:
        """Where θ stands: the start of every run."""
        offset = OPENING.get(self.view)
        usual = self.problem.beside_centre(offset) if offset else self.problem.start
        theta = np.where(np.isnan(self._asked_theta), usual, self._asked_theta)
        if self.experiment.f:  # outside its domain, the page says so
            return theta
        with np.errstate(all="ignore"):
            return theta if abs(self.problem.walked.value(theta)) < 1e150 else usual

    @property
    def theta_refused(self) -> bool:
        """Whether the θ that was asked for makes the cost overflow."""
        return bool((np.abs(self._asked_theta - self.theta) > 0).any())

    @property
    def _asked_theta(self) -> Floats:
        keys = map(theta_key, range(self.problem.cost.size))
        return np.array([self.experiment[key] for key in keys], dtype=float)

    def parameter_space(self, share: float = 1.0) -> ParameterSpace:
        window = self.problem.window_holding(self.theta, share)
        return self.remember(ParameterSpace, self.problem, window)

    def data_space(self, *looks: float) -> DataSpace:
        names = problems.axis_names(self.t, self.experiment, self.owner)
        return self.remember(DataSpace, self.data_problem, names, *looks)

    def usual_alpha(self, method: str) -> float | None:
        # From the usual start, so that α does not change while the start is dragged.
        asked, start = self._asked_run(method), tuple(self.problem.start)
        run = Run(asked.method, start=start, batch=asked.batch, batched=asked.batched)
        alpha = self.remember(default_alpha, self.problem.walked, run)
        return alpha and min(max(alpha, ALPHA.low), ALPHA.high)  # which a link can hold

    def obstacle(self, method: str) -> str | None:
        return self._asked_run(method).obstacle(self.problem.cost)

    def run(self, method: str) -> Run:
        """The experiment's run of that method, with nothing left to a default."""
        run, start = self._asked_run(method), tuple(self.theta.tolist())
        run = replace(run, start=start, seed=self.experiment.seed, steps=self.steps)
        # A rule finds its own first α, and a method with no α keeps its own rule.
        if run.rule and run.method.has_alpha:
            return replace(run, alpha=None, decay=0.0)
        return replace(run, alpha=run.alpha or self.usual_alpha(method), rule=None)

    def _asked_run(self, method: str) -> Run:
        run = self.experiment.run(method)
        return replace(run, tol=run.tol or None, batched=run.batched and self.problem.cost.m > 0)

    @property
    def runs(self) -> list[Run]:
        return [self.run(name) for name in self.experiment.methods if not self.obstacle(name)]

    def trace(self, method: str) -> Trace:
        return self.remember(trace_of, self.problem.walked, self.run(method))

    @property
    def traces(self) -> list[Trace]:
        return [self.trace(name) for name in self.experiment.methods if not self.obstacle(name)]

"""An experiment worked out: its problem, its θ and its runs, each when a page first asks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from mlcore.analysis.problem import Problem, problem_of
from mlcore.base.arrays import Floats
from mlcore.cost import Cost
from mlcore.course.scenes import scene_title
from mlcore.data.builtin import Dataset
from mlcore.lab import problems
from mlcore.lab.experiment import OWN, VIEWS, Experiment
from mlcore.lab.memory import cache
from mlcore.lab.memory.cache import OwnData
from mlcore.landscapes import LANDSCAPES
from mlcore.objective import Objective
from mlcore.optimisers import OPTIMISERS, Run
from mlcore.optimisers.tuning import default_alpha
from mlcore.plots.panels.spaces import THETA_KEYS, DataSpace, ParameterSpace
from mlcore.run import Trace, trace_of
from mlcore.text import Translator

T = TypeVar("T")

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
    def view(self) -> str | None:
        views = VIEWS.get(self.page, (None,))
        return self.experiment.view if self.experiment.view in views else views[0]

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
        values = [None] * len(THETA_KEYS) if theta is None else theta.tolist()
        return self.but(**dict(zip(THETA_KEYS, values, strict=True)))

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
        if e.data in LANDSCAPES:
            return self.remember(problem_of, self.remember(LANDSCAPES[e.data], e.condition))
        return self.data_problem

    @cached_property
    def theta(self) -> Floats:
        """Where θ stands: the start of every run."""
        offset = OPENING.get(self.view)
        usual = self.problem.beside_centre(offset) if offset else self.problem.start
        theta = np.where(np.isnan(self._asked_theta), usual, self._asked_theta)
        with np.errstate(all="ignore"):
            return theta if abs(self.problem.walked.value(theta)) < 1e150 else usual

    @property
    def theta_refused(self) -> bool:
        """Whether the θ that was asked for makes the cost overflow."""
        return bool((np.abs(self._asked_theta - self.theta) > 0).any())

    @property
    def _asked_theta(self) -> Floats:
        return np.array([self.experiment[key] for key in THETA_KEYS], dtype=float)

    def parameter_space(self, share: float = 1.0) -> ParameterSpace:
        window = self.problem.window_holding(self.theta, share)
        return self.remember(ParameterSpace, self.problem, window)

    def data_space(self, *looks: float) -> DataSpace:
        names = problems.axis_names(self.t, self.experiment, self.owner)
        return self.remember(DataSpace, self.data_problem, names, *looks)

    def usual_alpha(self, method: str) -> float | None:
        # From the usual start, so that α does not change while the start is dragged.
        start, batch = tuple(self.problem.start), self.experiment["batch"]
        run = Run(OPTIMISERS[method], start=start, batch=batch)
        return self.remember(default_alpha, self.problem.walked, run)

    def obstacle(self, method: str) -> str | None:
        return OPTIMISERS[method].obstacle(self.problem.cost)

    def run(self, method: str) -> Run:
        """The experiment's run of that method, with nothing left to a default."""
        run, start = self.experiment.run(method), tuple(self.theta.tolist())
        alpha = run.alpha or self.usual_alpha(method)
        return replace(run, alpha=alpha, start=start, seed=self.experiment.seed)

    @property
    def runs(self) -> list[Run]:
        return [self.run(name) for name in self.experiment.methods if not self.obstacle(name)]

    def trace(self, method: str) -> Trace:
        return self.remember(trace_of, self.problem.walked, self.run(method))

    @property
    def traces(self) -> list[Trace]:
        return [self.trace(name) for name in self.experiment.methods if not self.obstacle(name)]

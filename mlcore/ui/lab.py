"""An experiment worked out: its data, cost and runs, each computed when a page first asks."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np

from mlcore.arrays import Floats
from mlcore.cost import Cost
from mlcore.data.builtin import SOURCES, Dataset, Recipe
from mlcore.landscapes import LANDSCAPES
from mlcore.losses import LOSSES, Labels
from mlcore.optimisers import OPTIMISERS, Settings
from mlcore.plots.picture import Changes
from mlcore.plots.spaces import DataSpace, Names, ParameterSpace
from mlcore.problem import FULL_ROWS, Problem, problem_of
from mlcore.run import Trace, minimize
from mlcore.text import Translator
from mlcore.tuning import Limit, default_alpha, stability_limit
from mlcore.ui import memory
from mlcore.ui.experiment import OWN, VIEWS, Experiment, Outcome, changed
from mlcore.ui.memory import OwnData
from mlcore.ui.routes import PAGES_WITH_NO_PROBLEM

T = TypeVar("T")
Point: TypeAlias = tuple[float, float]


# Until θ is moved, these views open nearer the optimum than a descent's poor start, where every
# probability would be 0.
_OPENING: dict[str | None, Point] = {
    "cost": (0.3, -0.4),
    "data": (0.0, -0.09),
    "contours": (0.2, -0.22),
    "versus": (0.2, -0.22),
}
_NO_THETA = ("curves", "outlier", "coin", "one", "convergence", "race")  # views
_OF_THE_COST = {"loss", "l2", "delta", "mean"}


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
    def view(self) -> str | None:
        views = VIEWS.get(self.page, (None,))
        return self.experiment.view if self.experiment.view in views else views[0]

    @property
    def predicting(self) -> bool:
        """Whether a scene's question is on show, which the picture should not answer."""
        return bool(self.experiment.scene) and not self.experiment.reveal

    def but(self, **changes: Any) -> "Lab":
        return replace(self, experiment=replace(self.experiment, **changes))

    def after(self, changes: Changes) -> Outcome:
        """What a control, a gesture or a cure leads to. θ moves only if it is asked to."""
        outcome = changed(self.experiment, changes, self.own.dataset.labels if self.own else None)
        then = replace(self, experiment=outcome.experiment)
        if changes.keys() <= _OF_THE_COST and self._shares_parameters_with(then):
            return replace(outcome, experiment=then._at(self.theta))
        if changes.keys() == {"view"}:
            return replace(outcome, experiment=then.with_line_of(self))
        return outcome

    def with_line_of(self, other: "Lab") -> Experiment:
        """From one view of a single model to another, it is the same model."""
        both_show_one = self.view in _OPENING and other.view in _OPENING
        same = both_show_one and self._shares_parameters_with(other)
        return self._at(other.theta) if same else self.experiment

    def _at(self, theta: Floats) -> Experiment:
        return replace(self.experiment, theta0=float(theta[0]), theta1=float(theta[1]))

    def _shares_parameters_with(self, other: "Lab") -> bool:
        mine, theirs = self.experiment, other.experiment
        drawn = self.page not in PAGES_WITH_NO_PROBLEM and bool(self.own or not self.private)
        same_scores = LOSSES[mine.loss].labels is LOSSES[theirs.loss].labels
        return drawn and same_scores and mine.data == theirs.data and self.view not in _NO_THETA

    @property
    def _owner(self) -> OwnData | None:
        return self.own if self.private else None

    def remember(self, function: Callable[..., T], *arguments: Hashable) -> T:
        return memory.remember(self._owner, function, *arguments)

    @cached_property
    def dataset(self) -> Dataset:
        e = self.experiment
        if self.private:
            assert self.own, "the shell asks for the file before a page asks for data"
            return self.own.dataset
        source = SOURCES[e.data]
        return self.remember(source.load, e.recipe if source.settings else Recipe())

    @property
    def moved_row(self) -> int | None:
        """The example that was dragged away. In large data, one point is not worth a copy."""
        e, data = self.experiment, self.dataset
        if e.point is None or None in (e.point_x, e.point_y) or data.labels is Labels.BINARY:
            return None
        return e.point if e.point < len(data.x) <= FULL_ROWS else None

    @cached_property
    def problem(self) -> Problem:
        e = self.experiment
        if e.data in LANDSCAPES:
            return self.remember(_landscape_problem, e.data, e.condition)
        moved = None if self.moved_row is None else (e.point, e.point_x, e.point_y)
        rows, cost = (self.dataset, e.standardise, moved), (e.loss, e.l2, e.mean, e.delta)
        return self.remember(_data_problem, *rows, *cost)

    @property
    def names(self) -> Names:
        t, data = self.t, self.experiment.data
        if self.own and self.private:
            names = self.own.names
        elif t.has(f"data.{data}.x"):
            names = Names(t(f"data.{data}.x"), t(f"data.{data}.y"))
        else:
            names = Names()
        if self.experiment.standardise:
            return replace(names, x=t("axis.standardised", name=names.x))
        return names

    @cached_property
    def theta(self) -> Floats:
        """Where θ stands: the start of every run."""
        asked, offset = (self.experiment.theta0, self.experiment.theta1), _OPENING.get(self.view)
        usual = self.problem.beside_centre(offset) if offset else self.problem.start
        theta = np.array([usual[j] if asked[j] is None else asked[j] for j in range(2)])
        with np.errstate(all="ignore"):
            return theta if abs(self.problem.walked.value(theta)) < 1e150 else usual

    @property
    def theta_refused(self) -> bool:
        """Whether the θ that was asked for makes the cost overflow."""
        asked = (self.experiment.theta0, self.experiment.theta1)
        return any(asked[j] not in (None, self.theta[j]) for j in range(2))

    @property
    def parameter_space(self) -> ParameterSpace:
        return self.remember(ParameterSpace, self.problem, self.problem.window_holding(self.theta))

    @property
    def data_space(self) -> DataSpace:
        return self.remember(DataSpace, self.problem, self.names)

    def usual_alpha(self, method: str) -> float:
        return self.remember(_usual_alpha, self.problem, method, self.experiment.batch)

    def alpha(self, method: str) -> float:
        return dict(self.experiment.alphas).get(method) or self.usual_alpha(method)

    def limit(self, method: str) -> Limit | None:
        settings = Settings(beta=self.experiment.beta)
        return self.remember(stability_limit, self.problem.cost, OPTIMISERS[method], settings)

    def obstacle(self, method: str) -> str | None:
        return OPTIMISERS[method].obstacle(self.problem.cost)

    def trace(self, method: str) -> Trace:
        e = self.experiment
        settings = replace(e.settings, alpha=self.alpha(method))
        return self.remember(_trace, self.problem, method, tuple(self.theta), settings, e.steps)

    @property
    def traces(self) -> list[Trace]:
        return [self.trace(name) for name in self.experiment.methods if not self.obstacle(name)]

    @property
    def _has_public_defaults(self) -> bool:
        """Those computed from a visitor's own data stay out of links."""
        return not self.private and self.page not in PAGES_WITH_NO_PROBLEM

    @property
    def unpinned(self) -> Experiment:
        """The experiment without a θ or an α that only repeats its default.

        A reloaded link spells them out, and they must still follow the cost as they did before.
        """
        e = self.experiment
        if not self._has_public_defaults:
            return e
        chosen = tuple(
            (method, alpha)
            for method, alpha in e.alphas
            if self.obstacle(method) or alpha != self.usual_alpha(method)
        )
        unmoved = self.but(theta0=None, theta1=None)
        at_default = not self.theta_refused and (unmoved.theta == self.theta).all()
        return replace(unmoved.experiment if at_default else e, alphas=chosen)

    @property
    def pinned(self) -> Experiment:
        """The experiment with its computed defaults spelt out, so that a link outlives them."""
        e = replace(self.experiment, view=self.view)
        if not self._has_public_defaults:
            return e
        tuned = [m for m in e.methods if OPTIMISERS[m].has_alpha and not self.obstacle(m)]
        alphas = {**{method: self.alpha(method) for method in tuned}, **dict(e.alphas)}
        return replace(self._at(self.theta), view=e.view, alphas=tuple(sorted(alphas.items())))


def _landscape_problem(name: str, condition: float) -> Problem:
    return problem_of(LANDSCAPES[name](condition))


def _data_problem(
    data: Dataset,
    standardise: bool,
    moved: tuple[int, float, float] | None,
    loss: str,
    l2: float,
    mean: bool,
    delta: float,
) -> Problem:
    x, y = data.x, data.y
    if standardise:
        x = (x - x.mean()) / (x.std() or 1.0)
    if moved:
        x, y = x.copy(), y.copy()
        x[moved[0]], y[moved[0]] = moved[1:]
        if LOSSES[loss].labels is Labels.COUNTS:
            y[moved[0]] = max(round(moved[2]), 0)
    return problem_of(Cost(x, y, loss, l2=l2, mean=mean, delta=delta))


def _usual_alpha(problem: Problem, method: str, batch: int) -> float:
    # From the usual start, so that α does not change while the start is dragged.
    return default_alpha(problem.walked, OPTIMISERS[method], problem.start, Settings(batch=batch))


def _trace(problem: Problem, method: str, start: Point, settings: Settings, steps: int) -> Trace:
    alpha = float(settings.alpha) or None
    options = settings.seed, settings.decay, settings.batch, settings.beta
    return minimize(problem.walked, method, start, alpha, steps, *options)

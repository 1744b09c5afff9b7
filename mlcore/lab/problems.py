"""From an experiment's data and cost settings to the problem that its pages draw."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from mlcore.analysis.plane import Plane
from mlcore.analysis.problem import FULL_ROWS, Problem, problem_of
from mlcore.base.arrays import Floats
from mlcore.cost import Cost
from mlcore.data.builtin import SOURCES, Dataset, Recipe
from mlcore.lab import formulas
from mlcore.lab.changes import labels_of
from mlcore.lab.experiment import TYPED, Experiment
from mlcore.lab.memory import cache
from mlcore.lab.memory.cache import OwnData
from mlcore.losses import LOSSES, Labels
from mlcore.plots.panels.spaces import Names
from mlcore.text import Translator

if TYPE_CHECKING:
    from mlcore.function import Function

MOST_READS = 20_000  # for one value of a typed formula, since its surface takes thousands


def dataset(e: Experiment, own: OwnData | None) -> Dataset:
    if own:
        return own.dataset
    if e.data == TYPED:
        return cache.remember(None, _typed_points, e.x, e.y, labels_of(e.y, LOSSES[e.loss].labels))
    source = SOURCES[e.data]
    return cache.remember(None, source.load, e.recipe if source.settings else Recipe())


def moved_row(e: Experiment, data: Dataset) -> int | None:
    """The example that was dragged away. In large data, one point is not worth a copy."""
    if e.point is None or None in (e.point_x, e.point_y) or data.labels is Labels.BINARY:
        return None
    return e.point if e.point < len(data.x) <= FULL_ROWS else None


def data_problem(e: Experiment, own: OwnData | None) -> Problem[Cost]:
    data = dataset(e, own)
    moved = None if moved_row(e, data) is None else (e.point, e.point_x, e.point_y)
    return cache.remember(own, _built, data, e.standardise, moved, e.loss, e.l2, e.mean, e.delta)


@dataclass(frozen=True)
class Table:
    """The columns that a typed loss reads."""

    data: Dataset
    x2: tuple[float, ...] | None
    standardise: bool

    @property
    def columns(self) -> dict[str, Floats]:
        x = _standardised(self.data.x) if self.standardise else self.data.x
        return {"x": x, **({"x2": np.array(self.x2)} if self.x2 else {}), "y": self.data.y}


def table(e: Experiment, own: OwnData | None) -> Table:
    return Table(dataset(e, own), e.x2 if "x2" in e.columns else None, e.standardise)


def formula_problem(e: Experiment, own: OwnData | None) -> "Problem[Function]":
    rows = table(e, own) if e.columns else None
    mean = e.mean and bool(rows)
    return cache.remember(own, _of_formula, e.f, rows, e.constants, mean, e.maximise)


def axis_names(t: Translator, e: Experiment, own: OwnData | None) -> Names:
    key = f"data.{e.data}"
    names = (
        own.names if own else Names(t(f"{key}.x"), t(f"{key}.y")) if t.has(f"{key}.x") else Names()
    )
    return replace(names, x=t("axis.standardised", name=names.x)) if e.standardise else names


def _built(
    data: Dataset,
    standardise: bool,
    moved: tuple[int, float, float] | None,
    loss: str,
    l2: float,
    mean: bool,
    delta: float,
) -> Problem[Cost]:
    x, y = data.x, data.y
    if standardise:
        x = _standardised(x)
    if moved:
        x, y = x.copy(), y.copy()
        x[moved[0]], y[moved[0]] = moved[1:]
        if LOSSES[loss].labels is Labels.COUNTS:
            y[moved[0]] = max(round(moved[2]), 0)
    return problem_of(Cost(x, y, loss, l2=l2, mean=mean, delta=delta))


def _of_formula(
    text: str, rows: Table | None, constants: formulas.Constants, mean: bool, maximise: bool
) -> "Problem[Function]":
    cost = formulas.function(text, rows.columns if rows else None, constants, mean, maximise)
    if cost.reads > MOST_READS:  # nothing is looked for, since it will not be drawn
        origin = np.zeros(cost.size)
        return Problem(cost, Plane.through(origin, 0, 0), ((-1, 1), (-1, 1)), origin)
    return problem_of(cost)


def _typed_points(x: tuple[float, ...], y: tuple[float, ...], labels: Labels) -> Dataset:
    return Dataset(np.array(x), np.array(y), labels)


def _standardised(x: Floats) -> Floats:
    return np.asarray((x - x.mean()) / (x.std() or 1.0))

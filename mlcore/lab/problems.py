"""From an experiment's data and cost settings to the problem that its pages draw."""

from dataclasses import replace

from mlcore.analysis.problem import FULL_ROWS, Problem, problem_of
from mlcore.cost import Cost
from mlcore.data.builtin import SOURCES, Dataset, Recipe
from mlcore.lab.experiment import Experiment
from mlcore.lab.memory import cache
from mlcore.lab.memory.cache import OwnData
from mlcore.losses import LOSSES, Labels
from mlcore.plots.panels.spaces import Names
from mlcore.text import Translator


def dataset(e: Experiment, own: OwnData | None) -> Dataset:
    if own:
        return own.dataset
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
        x = (x - x.mean()) / (x.std() or 1.0)
    if moved:
        x, y = x.copy(), y.copy()
        x[moved[0]], y[moved[0]] = moved[1:]
        if LOSSES[loss].labels is Labels.COUNTS:
            y[moved[0]] = max(round(moved[2]), 0)
    return problem_of(Cost(x, y, loss, l2=l2, mean=mean, delta=delta))

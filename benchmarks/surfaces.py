"""A 150×150 cost surface at 100,000 rows, against the plain double loop."""

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, duration, side_by_side
from mlcore.analysis.plane import Plane
from mlcore.analysis.problem import problem_of
from mlcore.analysis.surface import surface
from mlcore.base.arrays import Floats
from mlcore.cost import Cost
from mlcore.data.builtin import SOURCES, Recipe
from mlcore.losses import LOSSES

_SIDE, _ROWS = 150, 100_000


def measure() -> list[Row]:
    with threadpool_limits(1):
        return [_measure(loss) for loss in LOSSES]


def _measure(loss: str) -> Row:
    source = next(each for each in SOURCES.values() if each.labels is LOSSES[loss].labels)
    x, y = source.make(Recipe(m=_ROWS, outliers=10, seed=11))
    cost = Cost(x, y, loss)
    xs, ys = (np.linspace(low, high, _SIDE) for low, high in problem_of(cost).window)
    exact: list[Floats] = []

    def loop() -> None:
        exact.append(np.array([[cost.loss.value(a + b * x, cost.y).sum() for a in xs] for b in ys]))

    plane = Plane.through(np.zeros(2))
    ours = surface(cost, plane, xs, ys)
    seconds = side_by_side({"ours": lambda: surface(cost, plane, xs, ys), "loop": loop}, rounds=1)
    error = float(np.abs(ours - exact[0]).max() / np.ptp(exact[0]))
    ratio = seconds["loop"] / seconds["ours"]
    return Row(
        f"Surface, {loss}",
        duration(seconds["ours"]),
        f"double loop {duration(seconds['loop'])}",
        f"{ratio:.0f}× faster, error {error:.0e}",
        "100×, 1e-3",
        ratio >= 100 and error <= 1e-3,
    )

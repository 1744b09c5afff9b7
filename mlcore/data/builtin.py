"""The built-in data sets: seeded generators, and real sets that ship with Plotly."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from mlcore.base.arrays import Floats
from mlcore.base.seeds import random_stream
from mlcore.losses import Labels


@dataclass(frozen=True, eq=False)
class Dataset:
    """One feature and one target. Binary labels are 0 and 1."""

    x: Floats
    y: Floats
    labels: Labels


@dataclass(frozen=True)
class Recipe:
    """What a generator can be asked for."""

    m: int = 40
    noise: float = 0.6
    outliers: int = 0
    overlap: float = 0.4
    scale: float = 1.0
    seed: int = 0

    def random(self, stream: int) -> np.random.RandomState:
        # With one stream per purpose, raising m adds examples and leaves the earlier ones in place.
        return random_stream(self.seed, stream)

    def positions(self) -> Floats:
        # Off-centre on purpose: it tilts and stretches the cost's contours.
        return self.random(0).uniform(-0.5, 2.5, self.m)


@dataclass(frozen=True)
class Source:
    labels: Labels
    make: Callable[[Recipe], tuple[Floats, Floats]]
    settings: tuple[str, ...] = ()  # the fields of `Recipe` that it reads

    def load(self, recipe: Recipe) -> Dataset:
        return Dataset(*self.make(recipe), self.labels)


def _line(recipe: Recipe) -> tuple[Floats, Floats]:
    x = recipe.positions()
    y = 1 + 1.5 * x + recipe.noise * recipe.random(1).standard_normal(recipe.m)
    y[: recipe.outliers] += recipe.random(2).uniform(6, 10, recipe.m)[: recipe.outliers]
    return recipe.scale * x, y


def _classes(recipe: Recipe) -> tuple[Floats, Floats]:
    x = recipe.positions()
    y = x + recipe.overlap * recipe.random(1).logistic(size=recipe.m) > 1
    y[: recipe.outliers] ^= True
    return recipe.scale * x, y.astype(float)


def _counts(recipe: Recipe) -> tuple[Floats, Floats]:
    x = recipe.positions()
    y = recipe.random(1).poisson(np.exp(0.5 + 0.7 * x))
    y[: recipe.outliers] += 15
    return recipe.scale * x, y.astype(float)


@cache
def _plotly_table(name: str) -> pd.DataFrame:
    import plotly.data  # here, so that `import mlcore` does not load Plotly

    table: pd.DataFrame = getattr(plotly.data, name)()
    return table


def _real(name: str, labels: Labels, x: str, y: str, rows: str | None = None) -> Source:
    def make(_: Recipe) -> tuple[Floats, Floats]:
        table = _plotly_table(name).query(rows) if rows else _plotly_table(name)
        return table[x].to_numpy(float), np.asarray(table.eval(y), dtype=float)

    return Source(labels, make)


_DRAWN = ("m", "outliers", "scale", "seed")

SOURCES: dict[str, Source] = {
    "line": Source(Labels.REAL, _line, ("noise", *_DRAWN)),
    "classes": Source(Labels.BINARY, _classes, ("overlap", *_DRAWN)),
    "counts": Source(Labels.COUNTS, _counts, _DRAWN),
    "tips": _real("tips", Labels.REAL, "total_bill", "tip"),
    "gapminder": _real("gapminder", Labels.REAL, "gdpPercap", "lifeExp"),
    "iris": _real(
        "iris", Labels.BINARY, "petal_width", "species == 'virginica'", "species != 'setosa'"
    ),
    "setosa": _real("iris", Labels.BINARY, "petal_length", "species == 'setosa'"),
    "party": _real("tips", Labels.COUNTS, "total_bill", "size"),
}

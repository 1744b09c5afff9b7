"""Values that follow the player's inputs with no trip to the server.

A `Live` reads like a NumPy array, but only allows what the browser does: indexing by an input,
affine maps, and passing through a curve or a grid that Python has sampled.
"""

import base64
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mlcore.base.arrays import Floats

Coordinates: TypeAlias = "Live | ArrayLike"

_FLOAT32_MAX = 1e37


@dataclass(frozen=True, eq=False)
class Live:
    op: str
    args: tuple["Live", ...] = ()
    name: str | None = None
    smooth: bool | None = None
    array: dict[str, Any] | None = None

    __array_ufunc__ = None  # so that `array - live` comes here instead of looping in NumPy

    def __add__(self, other: Coordinates) -> "Live":
        return Live("add", (self, live(other)))

    def __mul__(self, factor: Coordinates) -> "Live":
        return Live("scale", (self, live(factor)))

    def __sub__(self, other: Coordinates) -> "Live":
        return self + (other * -1 if isinstance(other, Live) else np.negative(other))

    def __rsub__(self, other: ArrayLike) -> "Live":
        return self * -1 + other

    def __matmul__(self, matrix: ArrayLike) -> "Live":
        return Live("product", (self, live(matrix)))

    __radd__ = __add__
    __rmul__ = __mul__

    def at(self, index: Coordinates, smooth: bool = False) -> "Live":
        """One row; the last if `index` is past the end. `smooth` glides between two rows."""
        return Live("pick", (self, live(index)), smooth=smooth)

    def column(self, index: int) -> "Live":
        """`[..., index]`."""
        return Live("column", (self, live(index)))

    def accumulated(self) -> "Live":
        return Live("accumulate", (self,))

    def through(self, knots: Floats, samples: Floats, rows: ArrayLike = 0) -> "Live":
        """Read a sampled curve at each value. With several curves, `rows` says whose is which."""
        return Live("curve", (self, live(knots), live(samples), live(rows)))

    def over(self, xs: Floats, ys: Floats, heights: Floats) -> "Live":
        """Read a sampled grid, one row per y, at each (x, y)."""
        return Live("grid", (self, live(xs), live(ys), live(heights, rough=True)))


CLOCK = Live("input", name="clock")
SLIDER = Live("input", name="slider")
THETA = Live("input", name="theta")
POINTED = Live("input", name="example")


def live(values: Coordinates, rough: bool = False) -> Live:
    return values if isinstance(values, Live) else Live("array", array=packed(values, rough))


def from_input(name: str) -> Live:
    """A handle's position, or the index of what a pointer is on (NaN when on nothing)."""
    return Live("input", name=name)


def late(name: str) -> Live:
    """An array that is sent after the picture."""
    return Live("late", name=name)


def moving(name: str, during: Coordinates, at_rest: Coordinates) -> Live:
    """A preview while the input `name` is away from where Python put it, else the exact value."""
    return Live("moving", (live(during), live(at_rest)), name=name)


def packed(values: ArrayLike, rough: bool = False) -> dict[str, Any]:
    """An array in Plotly's binary form. `rough` halves its size, keeping seven digits."""
    array = np.asarray(values, dtype="<f8")
    if rough:
        array = np.clip(array, -_FLOAT32_MAX, _FLOAT32_MAX).astype("<f4")
    text = base64.b64encode(array.tobytes()).decode()
    return {"dtype": "f4" if rough else "f8", "bdata": text, "shape": list(array.shape)}

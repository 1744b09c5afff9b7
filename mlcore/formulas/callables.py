"""A function written in Python, one θ at a time, with finite differences for what it lacks."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from mlcore.base.arrays import Floats
from mlcore.base.errors import DataError
from mlcore.base.seeds import random_stream

Code = Callable[[Floats], Any]
_PARTS = ("function", "gradient", "hessian")
_STEPS = (1e-4, 1e-3)  # relative, for a first and for a second derivative
_POINTS_CHECKED = 6


class Callables:
    def __init__(self, variables: Sequence[str], *given: Code | None) -> None:
        """`given` is the function, then its gradient and its Hessian or None."""
        self.variables, self._given = variables, given
        for order, code in enumerate(given):
            if code is not None and not callable(code):
                raise DataError("not_callable", name=_PARTS[order])
        with np.errstate(all="ignore"):
            for order in (1, 2):
                if given[order]:
                    self._check(order)

    def at(self, order: int, theta: Floats) -> Floats:
        """The derivative of that order at each θ, flattened along a last axis."""
        size = len(self.variables)
        results = [self._one(order, point) for point in theta.reshape(-1, size)]
        return np.array(results).reshape(*theta.shape[:-1], size**order)

    def _one(self, order: int, theta: Floats) -> Floats:
        shape, code = (len(theta),) * order, self._given[order]
        if not np.isfinite(theta).all():
            return np.full(shape, np.nan)
        if code is None:
            found = self._differences(order, theta, _STEPS[order - 1])
            return (found + found.T) / 2
        try:
            result = code(theta.copy())
        except OverflowError:
            return np.full(shape, np.float64(1e308) * 10)  # so NumPy sees the overflow too
        except (ZeroDivisionError, ValueError) as error:
            # `math` raises outside its domain. Any other ValueError is a mistake to be seen.
            if isinstance(error, ValueError) and not str(error).startswith(
                ("math ", "expected a ")
            ):
                raise
            return np.full(shape, np.nan)
        numbers = np.asarray(result)
        if numbers.dtype.kind not in "biufc" or numbers.size != len(theta) ** order:
            raise DataError("callable_shape", name=_PARTS[order], expected=len(theta) ** order)
        return np.where(numbers.imag == 0, numbers.real, np.nan).reshape(shape)

    def _differences(self, order: int, theta: Floats, step: float) -> Floats:
        """Five-point differences of the derivative before, closer in near the domain's edge."""
        rows = []
        for unit, size in zip(np.eye(len(theta)), np.maximum(np.abs(theta), 0.1), strict=True):
            for h in step * size * np.array([1, 1e-3, 1e-6]):
                a, b, c, d = (self._one(order - 1, theta + n * h * unit) for n in (-2, -1, 1, 2))
                if np.isfinite(row := (8 * (c - b) - (d - a)) / (12 * h)).all():
                    break
            rows.append(row)
        return np.array(rows)

    def _check(self, order: int) -> None:
        for theta in self._points():
            given = self._one(order, theta)
            coarse, fine = (self._differences(order, theta, step) for step in (1e-4, 1e-5))
            rounding = 1e-8 * np.abs(self._one(order - 1, theta)).max()
            doubt = 10 * np.abs(coarse - fine) + 1e-5 * np.abs(coarse) + rounding
            wrong = np.argwhere(np.isfinite(doubt) & ~(np.abs(given - coarse) <= doubt))
            if len(wrong):
                place = tuple(wrong[0])
                raise DataError(
                    f"wrong_{_PARTS[order]}",
                    name=[self.variables[j] for j in place],
                    at=theta.tolist(),
                    given=float(given[place]),
                    expected=float(coarse[place]),
                )

    def _points(self) -> Iterator[Floats]:
        """Unremarkable points where the function is defined, near 0 if there are any."""
        random, found = random_stream(0), 0
        for scale in np.repeat([1, 0.1, 10, 100, 0.01, 1e4], 12):
            theta = scale * random.uniform(0.2, 1.5, len(self.variables)).round(3)
            signs = random.choice([-1, 1], len(theta))
            for point in theta, signs * theta, -signs * theta:
                if np.isfinite(self._one(0, point)):
                    found += 1
                    yield point
            if found >= _POINTS_CHECKED:
                return

"""Gradients with chance in them: of a few examples, or with noise added."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlcore.base.arrays import Floats, Indices
from mlcore.base.seeds import random_stream
from mlcore.objective import Objective

ORDERS = ("shuffle", "cyclic", "random")
_NOISE = 1  # its stream, so that adding noise leaves the batches as they were


def batches(m: int, size: int, seed: int, order: str) -> Iterator[Indices]:
    """m examples per epoch: reshuffled, in their own order, or drawn with replacement."""
    random = random_stream(seed)
    while True:
        if order == "random":
            epoch = random.randint(m, size=m)
        else:
            epoch = random.permutation(m) if order == "shuffle" else np.arange(m)
        for first in range(0, m, size):
            yield epoch[first : first + size]


class Sampled:
    """Takes a cost's place before a method, which need not know. `drawn` is the last draw."""

    def __init__(
        self, cost: Objective, rows: Iterator[Indices] | None, noise: float, seed: int
    ) -> None:
        self.cost, self.m, self._rows, self._noise = cost, cost.m, rows, noise
        self._random = random_stream(seed, _NOISE)
        self.drawn: dict[str, Any] = {}

    def gradient(self, theta: Floats) -> Floats:
        if self._rows is None:
            return self._noisy(self.cost.gradient(theta))
        self.drawn["rows"] = next(self._rows)
        return self.batch_gradient(theta, self.drawn["rows"])

    def batch_gradient(self, theta: Floats, rows: Indices) -> Floats:
        return self._noisy(self.cost.batch_gradient(theta, rows))

    def _noisy(self, gradient: Floats) -> Floats:
        if not self._noise:
            return gradient
        self.drawn["noise"] = noise = self._noise * self._random.standard_normal(self.cost.size)
        return gradient + noise

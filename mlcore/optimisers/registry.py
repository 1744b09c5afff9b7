"""What an optimiser is: a generator of steps, and a record of what it needs."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from mlcore.arrays import Floats
from mlcore.cost import Cost
from mlcore.errors import DataError
from mlcore.landscapes import Landscape

Objective: TypeAlias = Cost | Landscape
# Each step is the new θ with the named terms of its update. Steps end only if none can be taken.
Steps: TypeAlias = Iterator[tuple[Floats, dict[str, Any]]]


@dataclass(frozen=True)
class Settings:
    alpha: float | Floats = 0.0  # a column of values advances one θ per value
    decay: float = 0.0
    batch: int = 10
    beta: float = 0.9
    seed: int = 0

    def alphas(self) -> Iterator[float | Floats]:
        """α at each step k = 0, 1, …: α / (1 + decay·k)."""
        if not self.decay:
            return itertools.repeat(self.alpha)
        return (self.alpha / (1 + self.decay * k) for k in itertools.count())


@dataclass(frozen=True)
class Scales:
    """The sizes that a default α is worked out from."""

    curvature: float  # the largest one of what a step differentiates: the cost, or one batch
    distance: float  # from the start to the optimum


@dataclass(frozen=True)
class Optimiser:
    name: str
    steps: Callable[[Any, Floats, Settings], Steps]
    # The update as Python assignments over the yielded terms; the step inspector typesets it.
    rule: tuple[str, ...]
    default_alpha: Callable[[Scales], float] | None = None  # None: the method has no α
    # On a quadratic, the method is stable exactly when α λ_max is below this.
    stability: Callable[[Settings], float] | None = None
    examples_per_step: Callable[[Settings], int] | None = None  # None: all of them
    needs_curvature: bool = False
    settings: tuple[str, ...] = ()  # those it reads, besides α and its decay

    @property
    def has_alpha(self) -> bool:
        return self.default_alpha is not None

    @property
    def stochastic(self) -> bool:
        return self.examples_per_step is not None

    def obstacle(self, cost: Objective) -> str | None:
        """Why the method makes no sense on this cost, if it does not."""
        if not isinstance(cost, Cost):
            return "no_examples" if self.stochastic else None
        return "no_curvature" if self.needs_curvature and not cost.loss.curvature else None


OPTIMISERS: dict[str, Optimiser] = {}


def optimiser(*rule: str, **declared: Any) -> Callable[[Callable[..., Steps]], Optimiser]:
    """Register a generator under its own name, with the other fields of `Optimiser`."""

    def register(steps: Callable[..., Steps]) -> Optimiser:
        OPTIMISERS[steps.__name__] = Optimiser(steps.__name__, steps, rule, **declared)
        return OPTIMISERS[steps.__name__]

    return register


def find_optimiser(name: str) -> Optimiser:
    if name not in list(OPTIMISERS):
        raise DataError("unknown_method", name=name, known=list(OPTIMISERS))
    return OPTIMISERS[name]

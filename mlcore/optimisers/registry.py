"""What a method is, and what a run of one is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from mlcore.base.arrays import Floats
from mlcore.base.errors import DataError
from mlcore.objective import Objective
from mlcore.optimisers.sampling import Sampled, batches
from mlcore.optimisers.step_sizes import Rule, Step

# Each step is the new θ with the named terms of its update. Steps end only if none can be taken.
Steps: TypeAlias = Iterator[tuple[Floats, dict[str, Any]]]


@dataclass(frozen=True)
class Scales:
    """The sizes that a default α is worked out from."""

    curvature: float  # the largest one of what a step differentiates: the cost, or one batch
    distance: float  # from the start to the optimum


@dataclass(frozen=True, eq=False, repr=False)
class Optimiser:
    name: str
    steps: "Callable[[Objective, Floats, Run], Steps]"
    # The update as Python assignments over the yielded terms; the step inspector typesets it.
    update: tuple[str, ...]
    default_alpha: Callable[[Scales], float] | None = None  # None: its α is 1, and not to be tuned
    default_rule: Rule | None = None
    # On a quadratic, the method is stable exactly when α λ_max is below this.
    stability: "Callable[[Run], float] | None" = None
    examples_per_step: "Callable[[Run], int] | None" = None  # None: all of them
    needs_curvature: bool = False
    settings: tuple[str, ...] = ()  # the fields of a run that only some methods read
    extras: tuple[str, ...] = ()  # likewise, for those that are off by default

    def __repr__(self) -> str:
        return self.name

    @property
    def has_alpha(self) -> bool:
        return self.default_alpha is not None

    @property
    def stochastic(self) -> bool:
        return self.examples_per_step is not None

    def obstacle(self, cost: Objective) -> str | None:
        """Why the method makes no sense on this cost, if it does not."""
        if self.stochastic and not cost.m:
            return "no_examples"
        return "no_curvature" if self.needs_curvature and cost.straight else None


@dataclass(frozen=True)
class Run:
    """Everything that decides a path, but the cost. What is None is left to its default."""

    method: Optimiser
    alpha: float | None = None
    rule: Rule | None = None
    start: tuple[float, ...] | None = None
    steps: int = 100
    decay: float = 0.0
    batch: int = 10
    beta: float = 0.9
    seed: int = 0
    tol: float | None = None
    stop: str = "gradient"  # what `tol` bounds
    order: str = "shuffle"
    factor: float = 1.0  # of Newton's step
    batched: bool = False  # a method with a memory then steps on `batch` examples
    gradient_noise: float = 0.0  # the standard deviation added to each coordinate

    def uses(self, extra: str) -> bool:
        """Whether that setting is on, and is one that the method reads."""
        return extra in self.method.extras and getattr(self, extra) != getattr(Run, extra)

    @property
    def draws_examples(self) -> bool:
        return self.method.stochastic or self.uses("batched")

    @property
    def stochastic(self) -> bool:
        return self.draws_examples or self.uses("gradient_noise")

    @property
    def rescaled(self) -> bool:
        """Whether Newton's step is not taken whole."""
        return self.uses("factor") or ("factor" in self.method.extras and self.rule is not None)

    @property
    def update(self) -> tuple[str, ...]:
        """The method's update, as this run applies it."""
        *lines, last = self.method.update
        return (*lines, last.replace(" - ", " - length * ") if self.rescaled else last)

    def obstacle(self, cost: Objective) -> str | None:
        return "no_examples" if self.draws_examples and not cost.m else self.method.obstacle(cost)

    def updates(self, cost: Objective, theta: Floats) -> Steps:
        """The method's steps, on the gradients that this run gives it."""
        batched, noise = self.uses("batched"), self.gradient_noise * self.uses("gradient_noise")
        if not (batched or noise):
            return self.method.steps(cost, theta, self)
        rows = batches(cost.m, self.batch, self.seed, self.order) if batched else None
        sampled: Any = Sampled(cost, rows, noise, self.seed)
        steps = self.method.steps(sampled, theta, self)
        return ((point, terms | sampled.drawn) for point, terms in steps)

    def step_size(
        self,
        k: int,
        cost: Objective,
        theta: Floats,
        direction: Floats,
        gradient: Floats | None = None,
    ) -> Any:
        """How far to go at step k: α / (1 + decay·k), or what the rule makes of that."""
        alpha = self.alpha
        if alpha is None:
            alpha = self.factor if "factor" in self.method.extras else 1.0
        if self.decay and self.method.has_alpha:
            alpha = alpha / (1 + self.decay * k)
        rule = self.rule or self.method.default_rule
        if not rule:
            return alpha
        seen: Any = cost
        if isinstance(seen, Sampled):  # a rule looks at J itself, and draws nothing
            cost, gradient = seen.cost, None
        return rule(Step(alpha, k, cost, theta, direction, gradient))

    def examples_per_step(self, cost: Objective) -> int:
        if self.uses("batched"):
            return min(self.batch, cost.m)
        each = self.method.examples_per_step
        return min(each(self), cost.m) if each else max(cost.m, 1)


OPTIMISERS: dict[str, Optimiser] = {}


def optimiser(*update: str, **declared: Any) -> Callable[[Callable[..., Steps]], Optimiser]:
    """Register a generator under its own name, with the other fields of `Optimiser`."""

    def register(steps: Callable[..., Steps]) -> Optimiser:
        OPTIMISERS[steps.__name__] = Optimiser(steps.__name__, steps, update, **declared)
        return OPTIMISERS[steps.__name__]

    return register


def find_optimiser(name: str) -> Optimiser:
    if name not in list(OPTIMISERS):
        raise DataError("unknown_method", name=name, known=list(OPTIMISERS))
    return OPTIMISERS[name]

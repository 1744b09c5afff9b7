"""The experiment: everything the pages show, in one frozen record. A link or a scene is no more.

Each setting is declared once, here. Its name is its key in a link, and its kind both checks a
link's value and makes its control. Links leave defaults out, so a default must never change.
"""

import re
from dataclasses import dataclass, field, fields, replace
from itertools import chain
from typing import Any, TypeVar

from mlcore.base.seeds import MOST_SEED
from mlcore.course.scenes import SCENES
from mlcore.data.builtin import SOURCES, Recipe
from mlcore.lab.kinds import (
    COORDINATE,
    Choice,
    Choices,
    Flag,
    Kind,
    Number,
    Text,
    among,
    numbers,
    pairs,
    stops,
)
from mlcore.landscapes import LANDSCAPES
from mlcore.losses import LOSSES
from mlcore.optimisers import OPTIMISERS, Rule, Run
from mlcore.optimisers.recording import STOPS
from mlcore.optimisers.sampling import ORDERS
from mlcore.run import rule_named
from mlcore.text import LANGUAGES

T = TypeVar("T")

OWN = "own"  # the visitor's own data
ALPHA = Number(1e-30, 1e12)
MOST_STEPS = 20_000
FUNCTION = "function"  # a typed function, with no data
TYPED = "typed"  # typed points
MOST_POINTS = 200
MOST_RUNS = 8  # on one picture, once some are kept
KEPT_KEYS = tuple(f"run{n}" for n in range(1, MOST_RUNS))
# θ beyond its first two coordinates, and the constants of a formula.
_OPEN_KEYS = re.compile(r"theta([2-9]|[12]\d)|const\.[^\s:]{1,24}")
# A page shows its first view unless the experiment names another of its own.
VIEWS = {
    "losses": ("cost", "curves", "outlier"),
    "likelihood": ("data", "coin", "contours", "versus"),
    "newton": ("one", "several", "convergence", "race"),
}


def _rule(text: str) -> Rule:
    rule = rule_named(text, link=True)
    getattr(rule, "first", float)(MOST_STEPS)  # a formula in k must hold at every step
    return rule


def _window(text: str) -> tuple[float, ...]:
    left, right, bottom, top = ends = numbers(4).read(text)
    if not (right - left > 1e-9 * abs(left) and top - bottom > 1e-9 * abs(top)):
        raise ValueError(text)
    return tuple(ends)


# The fields of `Run` that one key of a link sets for all of them.
_OF_EVERY_RUN: dict[str, Kind] = {
    "steps": stops(
        0, 1, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, MOST_STEPS, whole=True
    ),
    "decay": stops(0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1),
    "batch": stops(1, 2, 5, 10, 20, 50, 100, 200, whole=True),
    "beta": stops(0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99),
    "rule": Text(_rule),
    "tol": stops(0, 1e-10, 1e-8, 1e-6, 1e-5, 1e-4, 0.001, 0.01, 0.1, 1, 1000),
    "stop": among(*STOPS, label="stop.{}"),
    "order": among(*ORDERS, label="order.{}"),
    "factor": stops(0.01, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2),
    "batched": Flag(),
    "gradient_noise": stops(0, 0.01, 0.1, 0.3, 1, 3, 10, 100),
}
OF_A_KEPT_RUN = tuple(name for name in _OF_EVERY_RUN if name != "steps")


def _is_named(key: str) -> bool:
    return key in KEPT_KEYS or bool(_OPEN_KEYS.fullmatch(key))


def _setting(default: T, kind: Kind) -> T:
    return field(default=default, metadata={"kind": kind})


@dataclass(frozen=True)
class Experiment:
    lang: str = _setting("en", among(*LANGUAGES))

    # The data
    data: str = _setting(
        "line", Choice(lambda: [*SOURCES, *LANDSCAPES, OWN, TYPED, FUNCTION], "data.{}.name")
    )
    m: int = _setting(40, stops(3, 5, 10, 20, 40, 100, 200, 500, 1000, 2000, whole=True))
    noise: float = _setting(0.6, stops(0, 0.1, 0.3, 0.6, 1, 1.5, 2, 3))
    overlap: float = _setting(0.4, stops(0, 0.1, 0.2, 0.4, 0.7, 1, 2))
    outliers: int = _setting(0, stops(0, 1, 2, 3, 5, 10, whole=True))
    scale: float = _setting(1.0, stops(0.001, 0.01, 0.1, 0.3, 1, 3, 10, 100, 1000))
    condition: float = _setting(10.0, stops(1, 2, 5, 10, 20, 50, 100, 1000))
    seed: int = _setting(0, Number(0, MOST_SEED, whole=True))
    standardise: bool = _setting(False, Flag())
    point: int | None = _setting(None, Number(0, 1_000_000, whole=True))
    point_x: float | None = _setting(None, COORDINATE)
    point_y: float | None = _setting(None, COORDINATE)
    x: tuple[float, ...] = _setting((0.0, 1.0, 2.0, 3.0, 4.0), numbers(MOST_POINTS))
    x2: tuple[float, ...] | None = _setting(None, numbers(MOST_POINTS))
    y: tuple[float, ...] = _setting((1.2, 1.9, 3.2, 3.8, 5.1), numbers(MOST_POINTS))

    # The cost, and where θ stands
    f: str | None = _setting(None, Text(str))
    maximise: bool = _setting(False, Flag())
    loss: str = _setting("squared", Choice(lambda: LOSSES, "loss.{}.name"))
    delta: float = _setting(1.0, stops(0.01, 0.1, 0.25, 0.5, 1, 2, 5, 10, 100, 1000))
    l2: float = _setting(0.0, stops(0, 0.01, 0.1, 0.3, 1, 3, 10, 30, 100, 1000))
    mean: bool = _setting(False, Flag())
    theta0: float | None = _setting(None, COORDINATE)
    theta1: float | None = _setting(None, COORDINATE)
    named: tuple[tuple[str, Any], ...] = ()  # open keys and kept runs, in order

    # The runs
    runs: tuple[Run, ...] = tuple(Run(OPTIMISERS[name]) for name in ("gd", "sgd", "newton"))
    set_aside: tuple[Run, ...] = ()  # those that are not shown, but whose α was chosen
    focus: str | None = _setting(None, Choice(lambda: OPTIMISERS, "method.{}.short"))

    # /descent
    solid: bool = _setting(False, Flag())
    side: str = _setting("convergence", among("convergence", "step", "rate", label="side.{}"))
    plain_cost: bool = _setting(False, Flag())
    window: tuple[float, ...] | None = _setting(None, Text(_window))
    clock: str = _setting("updates", among("updates", "examples", label="clock.by_{}"))

    # /losses, /likelihood and /newton
    view: str | None = _setting(None, among(*chain(*VIEWS.values()), label="view.{}"))
    against: str | None = _setting(
        None, among("residual", "margin", "probability", "score", label="against.{}")
    )
    compare: tuple[str, ...] | None = _setting(None, Choices(lambda: LOSSES, "loss.{}.name"))
    slope: bool = _setting(False, Flag())
    probe: float | None = _setting(None, Number(-1000, 1000))
    best: bool = _setting(False, Flag())
    sigma: float | None = _setting(None, Number(1e-12, 1e15))
    along: str = _setting("theta1", among("theta0", "theta1", label="along.{}"))
    throws: int = _setting(10, stops(1, 2, 5, 10, 20, 50, 100, 200, 500, 1100, 5000, whole=True))
    heads: int = _setting(7, Number(0, 5000, whole=True))
    heads_share: float | None = _setting(None, Number(0, 1))  # that `heads` only comes near
    phi: float = _setting(0.4, Number(0.001, 0.999))
    guess: float = _setting(-1.2, Number(-50, 50))
    damped: bool = _setting(False, Flag())
    root: bool = _setting(False, Flag())
    race_condition: float = _setting(10.0, stops(1, 3, 10, 30, 100))
    race_digits: int = _setting(8, stops(1, 2, 4, 6, 8, 10, whole=True))
    race_by: str = _setting("size", among("size", "condition", label="race.by_{}"))

    # The lesson
    scene: str | None = _setting(None, Choice(lambda: SCENES))
    reveal: bool = _setting(False, Flag())
    present: bool = _setting(False, Flag())

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.m, self.noise, self.outliers, self.overlap, self.scale, self.seed)

    def __getitem__(self, name: str) -> Any:
        """A setting, by its key in a link."""
        if _is_named(name):
            return dict(self.named).get(name)
        return getattr(self.runs[0] if name in _OF_EVERY_RUN else self, name)

    def but(self, **values: Any) -> "Experiment":
        """With other settings. `methods`, `alphas` and those of every run rebuild the runs."""
        names, alphas = values.pop("methods", self.methods), values.pop("alphas", self.alphas)
        shared = {name: values.pop(name, self[name]) for name in _OF_EVERY_RUN}
        aside = sorted(alphas.keys() - names)
        runs = [Run(OPTIMISERS[name], alphas.get(name), **shared) for name in (*names, *aside)]
        shown, others = tuple(runs[: len(names)]), tuple(runs[len(names) :])
        named = dict(values.pop("named", self.named))
        named |= {key: values.pop(key) for key in list(values) if _is_named(key)}
        listed = tuple(sorted((key, value) for key, value in named.items() if value is not None))
        return replace(self, runs=shown, set_aside=others, named=listed, **values)

    def run(self, method: str) -> Run:
        """That of a method, whether it is shown or not."""
        return replace(self.runs[0], method=OPTIMISERS[method], alpha=self.alphas.get(method))

    @property
    def methods(self) -> tuple[str, ...]:
        return tuple(run.method.name for run in self.runs)

    @property
    def alphas(self) -> dict[str, float]:
        """Those that were chosen. In a link, alpha.gd=0.1."""
        return {run.method.name: run.alpha for run in (*self.runs, *self.set_aside) if run.alpha}

    @property
    def kept(self) -> dict[str, str]:
        return {key: text for key, text in self.named if key in KEPT_KEYS}

    @property
    def constants(self) -> tuple[tuple[str, float], ...]:
        return tuple((key[6:], value) for key, value in self.named if key.startswith("const."))

    @property
    def columns(self) -> tuple[str, ...]:
        """The names that a formula reads from the data."""
        if self.data in (FUNCTION, *LANDSCAPES):
            return ()
        return ("x", "x2", "y") if self.data == TYPED and self.x2 else ("x", "y")

    @property
    def steps(self) -> int:
        return self.runs[0].steps

    @property
    def selected(self) -> str:
        """The method that the α slider and the step inspector act on."""
        return self.focus if self.focus and self.focus in self.methods else self.methods[0]


KINDS: dict[str, Kind] = {f.name: f.metadata["kind"] for f in fields(Experiment) if f.metadata}
KINDS |= {"methods": Choices(lambda: OPTIMISERS, "method.{}.short"), **_OF_EVERY_RUN}
DEFAULT = Experiment()


def theta_key(j: int) -> str:
    return f"theta{j}"


def kind_of(key: str) -> Kind:
    """Raises KeyError for a key that no link has."""
    if key in KEPT_KEYS:
        return Text(_kept_run)
    if _OPEN_KEYS.fullmatch(key):
        return COORDINATE
    name, _, method = key.partition(".")
    return ALPHA if name == "alpha" and OPTIMISERS[method].has_alpha else KINDS[key]


def _kept_run(text: str) -> str:
    for key, value in pairs(text).items():
        if key not in (*OF_A_KEPT_RUN, "methods") and not key.startswith(
            ("alpha.", "theta", "const.")
        ):
            raise ValueError(key)
        kind_of(key).read(value)
    return " ".join(text.split())

"""The experiment: everything the pages show, in one frozen record. A link or a scene is no more.

Each setting is declared once, here. Its name is its key in a link, and its kind both checks a
link's value and makes its control. Links leave defaults out, so a default must never change.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from itertools import chain
from typing import Any, TypeVar

from mlcore.base.seeds import MOST_SEED
from mlcore.course.scenes import SCENES
from mlcore.data.builtin import SOURCES, Recipe
from mlcore.lab.kinds import Choice, Choices, Flag, Kind, Number, among, stops
from mlcore.landscapes import LANDSCAPES
from mlcore.losses import LOSSES, Labels
from mlcore.optimisers import OPTIMISERS, Run
from mlcore.plots.core.picture import Changes
from mlcore.text import LANGUAGES

T = TypeVar("T")

OWN = "own"  # the visitor's own data
ALPHA = Number(1e-30, 1e12)
MOST_STEPS = 2_000
_COORDINATE = Number(-1e15, 1e15)
# A page shows its first view unless the experiment names another of its own.
VIEWS = {
    "losses": ("cost", "curves", "outlier"),
    "likelihood": ("data", "coin", "contours", "versus"),
    "newton": ("one", "several", "convergence", "race"),
}


# The fields of `Run` that one key of a link sets for all of them.
_OF_EVERY_RUN = {
    "steps": stops(0, 1, 5, 10, 20, 50, 100, 200, 500, 1000, MOST_STEPS, whole=True),
    "decay": stops(0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1),
    "batch": stops(1, 2, 5, 10, 20, 50, 100, 200, whole=True),
    "beta": stops(0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99),
}


def _setting(default: T, kind: Kind) -> T:
    return field(default=default, metadata={"kind": kind})


@dataclass(frozen=True)
class Experiment:
    lang: str = _setting("en", among(*LANGUAGES))

    # The data
    data: str = _setting("line", Choice(lambda: [*SOURCES, *LANDSCAPES, OWN], "data.{}.name"))
    m: int = _setting(40, stops(3, 5, 10, 20, 40, 100, 200, 500, 1000, 2000, whole=True))
    noise: float = _setting(0.6, stops(0, 0.1, 0.3, 0.6, 1, 1.5, 2, 3))
    overlap: float = _setting(0.4, stops(0, 0.1, 0.2, 0.4, 0.7, 1, 2))
    outliers: int = _setting(0, stops(0, 1, 2, 3, 5, 10, whole=True))
    scale: float = _setting(1.0, stops(0.001, 0.01, 0.1, 0.3, 1, 3, 10, 100, 1000))
    condition: float = _setting(10.0, stops(1, 2, 5, 10, 20, 50, 100, 1000))
    seed: int = _setting(0, Number(0, MOST_SEED, whole=True))
    standardise: bool = _setting(False, Flag())
    point: int | None = _setting(None, Number(0, 1_000_000, whole=True))
    point_x: float | None = _setting(None, _COORDINATE)
    point_y: float | None = _setting(None, _COORDINATE)

    # The cost, and where θ stands
    loss: str = _setting("squared", Choice(lambda: LOSSES, "loss.{}.name"))
    delta: float = _setting(1.0, stops(0.01, 0.1, 0.25, 0.5, 1, 2, 5, 10, 100, 1000))
    l2: float = _setting(0.0, stops(0, 0.01, 0.1, 0.3, 1, 3, 10, 30, 100, 1000))
    mean: bool = _setting(False, Flag())
    theta0: float | None = _setting(None, _COORDINATE)
    theta1: float | None = _setting(None, _COORDINATE)

    # The runs
    runs: tuple[Run, ...] = tuple(Run(OPTIMISERS[name]) for name in ("gd", "sgd", "newton"))
    set_aside: tuple[Run, ...] = ()  # those that are not shown, but whose α was chosen
    focus: str | None = _setting(None, Choice(lambda: OPTIMISERS, "method.{}.short"))

    # /descent
    solid: bool = _setting(False, Flag())
    side: str = _setting("convergence", among("convergence", "step", "rate", label="side.{}"))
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
        return getattr(self.runs[0] if name in _OF_EVERY_RUN else self, name)

    def but(self, **values: Any) -> "Experiment":
        """With other settings. `methods`, `alphas` and those of every run rebuild the runs."""
        names, alphas = values.pop("methods", self.methods), values.pop("alphas", self.alphas)
        shared = {name: values.pop(name, self[name]) for name in _OF_EVERY_RUN}
        aside = sorted(alphas.keys() - names)
        runs = [Run(OPTIMISERS[name], alphas.get(name), **shared) for name in (*names, *aside)]
        shown, others = tuple(runs[: len(names)]), tuple(runs[len(names) :])
        return replace(self, runs=shown, set_aside=others, **values)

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
    def steps(self) -> int:
        return self.runs[0].steps

    @property
    def selected(self) -> str:
        """The method that the α slider and the step inspector act on."""
        return self.focus if self.focus and self.focus in self.methods else self.methods[0]


KINDS: dict[str, Kind] = {f.name: f.metadata["kind"] for f in fields(Experiment) if f.metadata}
KINDS |= {"methods": Choices(lambda: OPTIMISERS, "method.{}.short"), **_OF_EVERY_RUN}
DEFAULT = Experiment()

# A change on the left makes the values on the right meaningless, so they go back to their defaults.
_THETA, _POINT = ("theta0", "theta1", "sigma"), ("point", "point_x", "point_y")
_SCENE = ("scene", "reveal")
_OUTDATES = {
    "data": ("alphas", *_THETA, *_POINT, *_SCENE),
    "scale": ("alphas", *_THETA, *_POINT),
    "standardise": ("alphas", *_THETA, *_POINT),
    "loss": ("alphas", "sigma", "against", "compare", "probe", *_SCENE),
    "m": ("alphas",),
    "mean": ("alphas",),
    "condition": ("alphas",),
    "seed": _POINT,
    "against": ("compare", "probe"),
    "scene": ("reveal",),
}


@dataclass(frozen=True)
class Outcome:
    experiment: Experiment
    refused: tuple[str, ...] = ()  # keys that are unknown, or whose value is not allowed
    followed: str | None = None  # "data" or "loss", if it had to change to suit the other


def changed(before: Experiment, changes: Changes, own: Labels | None = None) -> Outcome:
    """Apply a link's, a control's or a gesture's changes. `own` describes the visitor's data."""
    values: dict[str, Any] = {}
    alphas: dict[str, float | None] = {}
    refused = []
    for key, text in changes.items():
        name, _, method = key.partition(".")
        try:
            if name == "alpha" and method in OPTIMISERS and OPTIMISERS[method].has_alpha:
                alphas[method] = None if text is None else ALPHA.read(text)
            else:
                kind = KINDS[key]
                values[key] = DEFAULT[key] if text is None else kind.read(text)
        except (KeyError, ValueError):
            refused.append(key)

    followed = _match_data_and_loss(before, values, own)
    if "throws" in values and "heads" not in values:
        share = before.heads / before.throws if before.heads_share is None else before.heads_share
        values["heads"] = heads = round(share * values["throws"])
        values["heads_share"] = None if heads / values["throws"] == share else share
    elif "heads" in values:
        values.setdefault("heads_share", None)
    outdated = {
        name: DEFAULT[name]
        for key, value in values.items()
        if value != before[key]
        for name in _OUTDATES.get(key, ())
    }
    after = before.but(**{**outdated, **values})
    if LOSSES[after.loss].labels is not LOSSES[before.loss].labels:
        after = replace(after, **{name: values.get(name, DEFAULT[name]) for name in _THETA})
    if after.heads > after.throws:
        refused.append("heads")
        after = replace(after, heads=after.throws)
    chosen = {method: alpha for method, alpha in (after.alphas | alphas).items() if alpha}
    return Outcome(after.but(alphas=chosen), tuple(refused), followed)


def out_of_scene(now: Experiment, before: Experiment | None, keeping: Changes) -> Experiment:
    """A scene's settings end with it, but for the changes that ended it and what they act on."""
    kept = {"lang", "present", *(["view"] if keeping else [])}
    if keeping.keys() - set(_SCENE):
        kept |= {*keeping.keys() & KINDS.keys(), "data", "loss", "standardise", *_THETA, *_POINT}
        kept |= {field.name for field in fields(Recipe)}
        before = (before or DEFAULT).but(alphas={})
    return (before or DEFAULT).but(**{name: now[name] for name in kept})


def suits(loss: str, labels: Labels) -> bool:
    wanted = LOSSES[loss].labels
    return wanted is labels or (wanted is Labels.REAL and labels is Labels.COUNTS)


def _match_data_and_loss(
    before: Experiment, values: dict[str, Any], own: Labels | None
) -> str | None:
    data, loss = values.get("data", before.data), values.get("loss", before.loss)
    labels = SOURCES[data].labels if data in SOURCES else own if data == OWN else None
    if labels is None:
        return None
    chose_data_alone = data != before.data and "loss" not in values
    if suits(loss, labels) and not (chose_data_alone and LOSSES[loss].labels is not labels):
        return None
    if "loss" in values and "data" not in values:
        values["data"] = _first(SOURCES, LOSSES[loss].labels)
        return "data"
    values["loss"] = _first(LOSSES, labels)
    return None if chose_data_alone else "loss"


def _first(registry: Mapping[str, Any], labels: Labels) -> str:
    return next(name for name, entry in registry.items() if entry.labels is labels)

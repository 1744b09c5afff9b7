"""Applying changes to an experiment. Links, controls, gestures and cures all come through here."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from mlcore.base.errors import DataError
from mlcore.data.builtin import SOURCES, Recipe
from mlcore.lab import formulas
from mlcore.lab.experiment import ALPHA, DEFAULT, FUNCTION, KINDS, OWN, TYPED, Experiment, kind_of
from mlcore.landscapes import LANDSCAPES
from mlcore.losses import LOSSES, Labels
from mlcore.plots.core.picture import Changes

# A change on the left makes the values on the right meaningless, so they go back to their defaults.
_THETA = ("theta0", "theta1", "sigma", "named", "window")
_POINT = ("point", "point_x", "point_y")
_SCENE = ("scene", "reveal")
_OUTDATES = {
    "data": ("alphas", "f", "maximise", "root", *_THETA, *_POINT, *_SCENE),
    "scale": ("alphas", *_THETA, *_POINT),
    "standardise": ("alphas", *_THETA, *_POINT),
    "loss": ("alphas", "sigma", "against", "compare", "probe", *_SCENE),
    "f": _SCENE,
    "m": ("alphas",),
    "x": _POINT,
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
    mistake: tuple[str, DataError] | None = None  # a formula that could not be used, and why
    pluses_restored: bool = False  # in a formula, from the spaces that an address makes of them


def changed(before: Experiment, changes: Changes, own: Labels | None = None) -> Outcome:
    """Apply a link's, a control's or a gesture's changes. `own` describes the visitor's data."""
    values: dict[str, Any] = {}
    alphas: dict[str, float | None] = {}
    refused = []
    for key, text in _spelt_out(before, changes).items():
        try:
            kind = kind_of(key)
            if key.startswith("alpha."):
                alphas[key.removeprefix("alpha.")] = None if text is None else ALPHA.read(text)
            else:
                values[key] = DEFAULT[key] if text is None else kind.read(text)
        except (KeyError, ValueError):
            refused.append(key)
    points = {name: values.get(name, before[name]) for name in ("x", "x2", "y")}
    if len({len(column) for column in points.values() if column}) > 1:
        refused += [name for name in points if values.pop(name, None)]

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
        after = after.but(**{name: DEFAULT[name] for name in _THETA} | values)
    if after.heads > after.throws:
        refused.append("heads")
        after = replace(after, heads=after.throws)
    chosen = {method: alpha for method, alpha in (after.alphas | alphas).items() if alpha}
    outcome = Outcome(after.but(alphas=chosen), tuple(refused), followed)
    same = all(
        getattr(after, name) == getattr(before, name) for name in ("f", "columns", "constants")
    )
    return outcome if same else _with_formula_checked(before, outcome)


def _spelt_out(before: Experiment, changes: Changes) -> Changes:
    """A choice in a menu can stand for several keys."""
    data, loss = changes.get("data"), changes.get("loss")
    if data in formulas.PRESETS or (data == FUNCTION and not changes.get("f", before.f)):
        preset = formulas.PRESETS.get(data or "", formulas.PRESETS["two_minima"])
        afresh = dict.fromkeys([*(key for key, _ in before.named), "window", "maximise"])
        return {"methods": "gd", **afresh, **preset, **changes, "data": FUNCTION, "f": preset["f"]}
    if loss == TYPED or (loss and before.f and "f" not in changes and "data" not in changes):
        afresh = dict.fromkeys([*(key for key, _ in before.named), "theta0", "theta1", "window"])
        afresh |= dict.fromkeys(f"alpha.{method}" for method in before.alphas)
        typed = {"loss": before.loss, "f": formulas.USUAL_LOSS} if loss == TYPED else {"f": None}
        return {**afresh, **changes, **typed}
    return {**changes, "data": FUNCTION} if changes.get("f") and data in LANDSCAPES else changes


def _with_formula_checked(before: Experiment, outcome: Outcome) -> Outcome:
    """It is kept as a link writes it. One that cannot be used leaves the problem as it was."""
    e = outcome.experiment
    if e.f is None:
        return outcome
    try:
        function = formulas.outline(e.f, e.columns, e.constants, link=True)
    except DataError as error:
        as_it_was = {name: before[name] for name in ("f", "data", "x", "x2", "y", *_THETA)}
        return replace(
            outcome, experiment=e.but(**as_it_was), mistake=(e.f, error.with_traceback(None))
        )
    stale = {f"const.{name}": None for name, _ in e.constants if name not in function.constants}
    restored = bool(function.formula and function.formula.spaces_were_pluses)
    return replace(outcome, experiment=e.but(f=function.text, **stale), pluses_restored=restored)


def out_of_scene(now: Experiment, before: Experiment | None, keeping: Changes) -> Experiment:
    """A scene's settings end with it, but for the changes that ended it and what they act on."""
    kept = {"lang", "present", *(["view"] if keeping else [])}
    if keeping.keys() - set(_SCENE):
        kept |= {
            *keeping.keys() & KINDS.keys(),
            "data",
            "loss",
            "f",
            "standardise",
            *_THETA,
            *_POINT,
        }
        kept |= {field.name for field in fields(Recipe)}
        before = (before or DEFAULT).but(alphas={})
    return (before or DEFAULT).but(**{name: now[name] for name in kept})


def labels_of(y: tuple[float, ...], wanted: Labels) -> Labels:
    """Typed targets are what the loss wants, if they can be."""
    fits = {
        Labels.BINARY: len(set(y)) == 2 or set(y) <= {0, 1},
        Labels.COUNTS: all(value >= 0 and value == int(value) for value in y),
    }
    return wanted if fits.get(wanted) else Labels.REAL


def suits(loss: str, labels: Labels) -> bool:
    wanted = LOSSES[loss].labels
    return wanted is labels or (wanted is Labels.REAL and labels is Labels.COUNTS)


def _match_data_and_loss(
    before: Experiment, values: dict[str, Any], own: Labels | None
) -> str | None:
    data, loss = values.get("data", before.data), values.get("loss", before.loss)
    labels = SOURCES[data].labels if data in SOURCES else own if data == OWN else None
    if data == TYPED:
        labels = labels_of(values.get("y", before.y), LOSSES[loss].labels)
    if labels is None or values.get("f"):
        return None
    chose_data_alone = data != before.data and "loss" not in values
    if suits(loss, labels) and not (chose_data_alone and LOSSES[loss].labels is not labels):
        return None
    if "loss" in values and "data" not in values and data != TYPED:
        values["data"] = _first(SOURCES, LOSSES[loss].labels)
        return "data"
    values["loss"] = _first(LOSSES, labels)
    return None if chose_data_alone else "loss"


def _first(registry: Mapping[str, Any], labels: Labels) -> str:
    return next(name for name, entry in registry.items() if entry.labels is labels)

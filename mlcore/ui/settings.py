"""The panel of settings beside the picture. It is made only while it is open."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import streamlit as st

from mlcore.data.builtin import SOURCES
from mlcore.lab.lab import Lab
from mlcore.losses import LOSSES
from mlcore.plots.core.markup import tag
from mlcore.ui import controls, state, typing_in

# A setting's name, or what makes a control of another kind.
Item: TypeAlias = str | Callable[[Lab], None]


def panel(lab: Lab, **groups: Sequence[Item]) -> None:
    """Each group is `problem`, `runs` or `view`. A presented scene shows its own settings alone."""
    if controls.scene_controls(lab) is not None:
        for item in dict.fromkeys(item for items in groups.values() for item in items):
            if isinstance(item, str | partial):
                _make(lab, item)
        return
    visit = state.visit()
    st.button(
        lab.t("setting.more"),
        "more",
        on_click=setattr,
        args=(visit, "settings_open", not visit.settings_open),
        type="primary" if visit.settings_open else "secondary",
    )
    if not visit.settings_open:
        return
    made: set[Item] = set()
    with st.container(key="settings", gap="xsmall"):
        for name, items in groups.items():
            if fresh := [item for item in dict.fromkeys(items) if item not in made]:
                st.html(tag("h2", lab.t(f"group.{name}")))
            for item in fresh:
                _make(lab, item)
            made.update(fresh)


def setting(name: str, **overrides: Any) -> Item:
    return partial(controls.control, name=name, **overrides)


def of_the_data(lab: Lab) -> list[Item]:
    e = lab.experiment
    if not e.columns:
        return ["condition"] if e.data == "bowl" else []
    drawn = SOURCES[e.data].settings if e.data in SOURCES else ()
    return [typing_in.points_box, *drawn, "standardise"]


def of_the_cost(lab: Lab) -> list[Item]:
    e = lab.experiment
    if e.f:
        return [typing_in.constants, "maximise", *["mean"] * bool(e.columns)]
    return ["mean", "l2", *["delta"] * bool(LOSSES[e.loss].with_delta)] if e.columns else []


def of_the_methods(lab: Lab, decay: bool = True) -> list[Item]:
    methods = [run.method for run in lab.experiment.runs]
    decays = decay and any(method.has_alpha for method in methods)
    return ["steps", *["decay"] * decays, *(name for method in methods for name in method.settings)]


def of_the_runs(lab: Lab) -> list[Item]:
    e, has_examples = lab.experiment, bool(lab.problem.cost.m)
    methods = [run.method for run in e.runs if not lab.obstacle(run.method.name)]
    extras = {name for method in methods for name in method.extras}
    batches = has_examples and "batched" in extras
    batched = batches and e["batched"]
    noisy = "gradient_noise" in extras and (not has_examples or e["gradient_noise"] > 0)
    applies: dict[Item, bool] = {
        typing_in.rule_box: any(method.has_alpha for method in methods),
        _alpha_boxes: not lab.hindrance,
        "factor": "factor" in extras,
        "batched": batches,
        "batch": batched,
        "order": batched or any(method.stochastic for method in methods),
        "gradient_noise": noisy,
        "seed": batched or (noisy and e["gradient_noise"] > 0),
        "tol": True,
        "stop": bool(e["tol"]),
    }
    usual = of_the_methods(lab, decay=not e["rule"])
    return [typing_in.start_boxes, *usual, *(item for item in applies if applies[item])]


def of_the_view(lab: Lab) -> list[Item]:
    problem = lab.problem
    applies: dict[Item, bool] = {
        "plain_cost": bool(problem.optimum or problem.cost.m),
        "clock": problem.has_data,
        typing_in.window_box: problem.cost.size <= 2,
    }
    return [item for item in applies if applies[item]]


def _alpha_boxes(lab: Lab) -> None:
    for run in lab.runs:
        if run.alpha:
            label = lab.t("setting.alpha", method=lab.t(f"method.{run.method.name}.short"))
            controls.number_box(lab, f"alpha.{run.method.name}", run.alpha, label)


def _make(lab: Lab, item: Item) -> None:
    if isinstance(item, str):
        controls.control(lab, item)
    else:
        item(lab)

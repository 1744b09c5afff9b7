"""A control for any setting, made from its kind. It shows the experiment and asks for changes."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlcore.data.builtin import SOURCES
from mlcore.landscapes import LANDSCAPES
from mlcore.losses import LOSSES
from mlcore.optimisers import OPTIMISERS
from mlcore.ui import state
from mlcore.ui.experiment import KINDS, OWN, VIEWS
from mlcore.ui.kinds import Choice, Choices, Flag, written
from mlcore.ui.lab import Lab
from mlcore.ui.scenes import SCENES

_WIDTHS = {"data": 210, "loss": 160}


def toolbar() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom", key="toolbar")


def control(
    lab: Lab,
    name: str,
    options: Sequence[Any] | None = None,
    value: Any = None,
    label: str | None = None,
    show: Callable[[Any], str] | None = None,
    inline: bool = False,
    most: int | None = None,
) -> None:
    """`options`, `value`, `label`, `show` and `most` override what the setting declares.

    An `inline` choice lays its options side by side, with no label.
    """
    t, kind, only = lab.t, KINDS[name], _scene_controls(lab)
    if only is not None and name not in (*only, "lang"):
        return
    value = getattr(lab.experiment, name) if value is None else value
    shared = _bound(lab, name, list(value) if isinstance(kind, Choices) else value)
    label = label or t(f"setting.{name}")
    if isinstance(kind, Flag):
        st.toggle(label, **shared)
    elif isinstance(kind, Choice):
        names = list(options or kind.options())
        shared["format_func"] = show or (lambda option: t(kind.label.format(option)))
        if isinstance(kind, Choices):
            st.multiselect(
                label, names, placeholder=t("setting.choose"), select_all=False, **shared
            )
        elif inline:
            hidden: dict[str, Any] = dict(label_visibility="collapsed", required=True, size="large")
            st.segmented_control(label, names, **hidden, **shared)
        else:
            st.selectbox(
                label,
                names,
                filter_mode=None,
                width=_WIDTHS.get(name, 200) if show is None else 230,
                **shared,
            )
    elif options or kind.stops:
        values = sorted({*(options or kind.stops), value})
        st.select_slider(
            label, values, format_func=show or t.show, width=_WIDTHS.get(name, 200), **shared
        )
    else:
        st.number_input(label, int(kind.low), most or int(kind.high), step=1, width=200, **shared)


def view_control(lab: Lab) -> None:
    # The coin is the simplest case, so it is listed first although a page does not open on it.
    views = sorted(VIEWS[lab.page], key=lambda view: view != "coin")
    control(lab, "view", views, lab.view, inline=True)


def data_control(lab: Lab, surfaces: bool = False) -> None:
    own = [OWN] if lab.own or lab.private else []
    control(lab, "data", [*own, *SOURCES, *(LANDSCAPES if surfaces else ())])


def alpha_box(lab: Lab, method: str) -> None:
    """For an exact α. Text, since a number box would refuse the other decimal mark."""
    text = written(lab.alpha(method))
    shown = text.replace(".", ",") if lab.t.lang == "fr" else text
    label = lab.t("setting.alpha", method=lab.t(f"method.{method}.short"))
    st.text_input(label, max_chars=24, width=200, **_bound(lab, f"alpha.{method}", shown))


def more(lab: Lab, *names: str, alphas: Sequence[str] = (), **overrides: Any) -> None:
    """The settings that are out of sight, made only while it is open.

    `overrides` gives, by name, more arguments for a control.
    """
    box: AbstractContextManager[object] = nullcontext()
    if _scene_controls(lab) is None:
        popover = st.popover(lab.t("setting.more"), key="more", on_change="rerun")
        if not popover.open:
            return
        box = popover.container(
            horizontal=True, gap="medium", vertical_alignment="bottom", width=450, key="settings"
        )
    with box:
        for name in dict.fromkeys(names):
            control(lab, name, **overrides.get(name, {}))
        for method in alphas if _scene_controls(lab) is None else ():
            alpha_box(lab, method)


def data_settings(lab: Lab) -> tuple[str, ...]:
    data = lab.experiment.data
    if data in LANDSCAPES:
        return ("condition",) if data == "bowl" else ()
    return (*(SOURCES[data].settings if data in SOURCES else ()), "standardise")


def cost_settings(lab: Lab) -> tuple[str, ...]:
    if lab.experiment.data in LANDSCAPES:
        return ()
    return ("mean", "l2", *(["delta"] if LOSSES[lab.experiment.loss].with_delta else []))


def run_settings(lab: Lab) -> tuple[str, ...]:
    methods = [OPTIMISERS[name] for name in lab.experiment.methods]
    decay = ["decay"] if any(method.has_alpha for method in methods) else []
    return ("steps", *decay, *(name for method in methods for name in method.settings))


def _scene_controls(lab: Lab) -> tuple[str, ...] | None:
    """While a scene is presented, its own controls are the only ones."""
    e = lab.experiment
    return SCENES[e.scene].controls if e.present and e.scene else None


def bound(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and reports its new one, holding no state."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def _bound(lab: Lab, name: str, value: Any) -> dict[str, Any]:
    # Widgets remember their options by label, so each language has its own.
    return bound(f"{name}-{lab.t.lang}", value, partial(_ask, name))


def _ask(name: str, value: Any) -> None:
    if value != []:  # the last method or loss cannot be removed
        text = written(tuple(value) if isinstance(value, list) else value)
        state.change({name: None if value in (None, "") else text})

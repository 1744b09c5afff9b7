"""A control for any setting, made from its kind. It shows the experiment and asks for changes."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlcore.course.scenes import SCENES
from mlcore.data.builtin import SOURCES
from mlcore.lab.experiment import FUNCTION, OWN, TYPED, VIEWS, kind_of
from mlcore.lab.formulas import PRESETS
from mlcore.lab.kinds import Choice, Choices, Flag, Number, typed, written
from mlcore.lab.lab import Lab
from mlcore.landscapes import LANDSCAPES
from mlcore.losses import LOSSES
from mlcore.ui import state

_WIDTHS = {"data": 210, "loss": 160}
_DIAL_WIDTH = 230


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
    usual: float | None = None,
) -> None:
    """`options`, `value`, `label`, `show` and `most` override what the setting declares.

    Choosing the `usual` value of a computed setting lets it be computed again.
    An `inline` choice lays its options side by side, with no label.
    """
    t, kind, only = lab.t, kind_of(name), scene_controls(lab)
    if only is not None and name not in (*only, "lang"):
        return
    value = lab.experiment[name] if value is None else value
    value = 0 if value is None and isinstance(kind, Number) else value
    shared = _bound(lab, name, list(value) if isinstance(kind, Choices) else value, usual)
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
    elif isinstance(kind, Number) and (options or kind.stops):
        values = sorted({*(options or kind.stops), value})
        with _dial(name):
            st.select_slider(label, values, format_func=show or t.show, **shared)
            hint = t("control.typed", name=label)
            number_box(lab, name, value, label, hint, width=62, label_visibility="collapsed")
    elif isinstance(kind, Number):
        st.number_input(label, int(kind.low), most or int(kind.high), step=1, width=200, **shared)


def view_control(lab: Lab) -> None:
    # The coin is the simplest case, so it is listed first although a page does not open on it.
    views = sorted(VIEWS[lab.page], key=lambda view: view != "coin")
    control(lab, "view", views, lab.view, inline=True)


def data_control(lab: Lab, surfaces: bool = False) -> None:
    own = [OWN] if lab.own or lab.private else []
    typed_in, functions = ([FUNCTION], [*PRESETS, *LANDSCAPES]) if surfaces else ([], [])
    control(lab, "data", [*own, *typed_in, TYPED, *SOURCES, *functions])


def loss_control(lab: Lab) -> None:
    """With a typed loss among its choices."""
    control(lab, "loss", [*LOSSES, TYPED], TYPED if lab.experiment.f else None)


def _dial(name: str) -> DeltaGenerator:
    """Room for a slider, and beside it the box where any value can be typed."""
    layout: dict[str, Any] = dict(horizontal=True, vertical_alignment="bottom", gap="xsmall")
    return st.container(width=_DIAL_WIDTH, key=f"dial-{name}", **layout)


def number_box(
    lab: Lab, name: str, value: float, called: str, label: str = "", **looks: Any
) -> None:
    """Text, since a number box would refuse the other decimal mark."""
    t, kind = lab.t, kind_of(name)
    assert isinstance(kind, Number)

    def hear(text: str) -> None:
        state.change({name: typed(text, t.lang) or None})
        visit = state.visit()
        if visit.last and visit.last.refused:
            bounds = dict(name=called, low=kind.low, high=kind.high)
            visit.last = None
            visit.complaint = t("control.whole" if kind.whole else "control.number", **bounds)

    shown = written(float(f"{value:.10g}")).replace(".", "," if t.lang == "fr" else ".")
    st.text_input(
        label or called, max_chars=24, **looks, **bound(f"typed-{name}-{t.lang}", shown, hear)
    )


def scene_controls(lab: Lab) -> tuple[str, ...] | None:
    """While a scene is presented, its own controls are the only ones."""
    e = lab.experiment
    return SCENES[e.scene].controls if e.present and e.scene else None


def bound(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and reports its new one, holding no state."""
    visit = state.visit()
    # The browser forgets its widgets on a page change, Back or a reconnection, and the session
    # does not. Only a control just used shows that they are still there.
    in_place = visit.acted and visit.shown_page == visit.page
    if not in_place or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def report() -> None:
        state.visit().acted = True
        on_change(st.session_state[key])

    return {"key": key, "on_change": report}


def _bound(lab: Lab, name: str, value: Any, usual: float | None) -> dict[str, Any]:
    def ask(chosen: Any) -> None:
        if chosen != []:  # the last method or loss cannot be removed
            text = written(tuple(chosen) if isinstance(chosen, list) else chosen)
            state.change({name: None if chosen in (None, usual) else text})

    # Widgets remember their options by label, so each language has its own.
    return bound(f"{name}-{lab.t.lang}", value, ask)

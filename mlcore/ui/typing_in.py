"""The boxes where a formula, a step-size rule, points or a start are typed."""

from collections.abc import Callable

import streamlit as st

from mlcore.base.errors import DataError, FormulaError
from mlcore.lab import entries, kept
from mlcore.lab.experiment import TYPED, theta_key
from mlcore.lab.lab import Lab
from mlcore.plots.core.markup import tag
from mlcore.plots.core.picture import Changes
from mlcore.ui import controls, state

_CONSTANT_STOPS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50)


def problem_controls(lab: Lab) -> None:
    """The data and its loss, or the formula that takes their place."""
    e = lab.experiment
    controls.data_control(lab, surfaces=True)
    if e.columns:
        controls.loss_control(lab)
    if e.f or not e.columns:
        _formula_box(lab)


def _formula_box(lab: Lab) -> None:
    label = lab.t("typed.loss" if lab.problem.cost.m else "typed.function")
    _entry(
        lab, "f", st.text_input, label, entries.formula_text(lab), entries.formula, max_chars=1000
    )


def rule_box(lab: Lab) -> None:
    t, rule = lab.t, entries.rule_text(lab)
    kinds = ["constant", "exact", "backtracking", "schedule"]
    kind = rule if rule in kinds else "schedule" if rule else "constant"

    def choose(chosen: str) -> None:
        state.change(
            {"rule": {"constant": None, "schedule": entries.schedule(lab)}.get(chosen, chosen)}
        )

    names = {name: t(f"rule.{name}") for name in kinds}
    shown = controls.bound(f"rule-{t.lang}", kind, choose)
    st.selectbox(t("setting.rule"), kinds, format_func=names.__getitem__, filter_mode=None, **shown)
    if kind == "schedule":
        _entry(lab, "rule", st.text_input, t("typed.schedule"), rule, entries.rule, max_chars=200)


def points_box(lab: Lab) -> None:
    if lab.experiment.data == TYPED:
        text, label = entries.points_text(lab), lab.t("typed.points")
        _entry(
            lab, "points", st.text_area, label, text, entries.points, height=150, max_chars=20_000
        )
        st.html(tag("p", lab.t("typed.points_travel"), class_="dl-aside"))


def window_box(lab: Lab) -> None:
    t, text = lab.t, entries.window_text(lab)
    hint = dict(placeholder=t("typed.window_hint"), max_chars=100)
    _entry(lab, "window", st.text_input, t("setting.window"), text, entries.window, **hint)


def start_boxes(lab: Lab) -> None:
    names = lab.problem.cost.symbols
    with st.container(horizontal=True, gap="xsmall"):
        for j, (name, value) in enumerate(zip(names, lab.theta.tolist(), strict=True)):
            called = _literal(name)
            label = lab.t("typed.start", name=called) if lab.page in ("descent", "newton") else ""
            controls.number_box(lab, theta_key(j), value, called, label, width=115)


def constants(lab: Lab) -> None:
    t, held = lab.t, dict(lab.experiment.constants)
    names = [*lab.problem.cost.symbols, *held]
    if len(names) > 1:
        shown = controls.bound(
            f"held-{t.lang}", list(held), lambda now: _apply("f", entries.holding, now)
        )
        st.multiselect(
            t("typed.hold"),
            sorted(names),
            placeholder=t("setting.choose"),
            select_all=False,
            **shown,
        )
    for name in held:
        controls.control(lab, f"const.{name}", _CONSTANT_STOPS, label=_literal(name))


def keep_button(lab: Lab) -> None:
    changes = None if lab.hindrance else kept.keeping(lab)
    st.button(
        lab.t("typed.keep"), "keep", on_click=state.change, args=(changes,), disabled=not changes
    )


def report_mistake(lab: Lab) -> None:
    """With the faulty part marked. The picture stays that of the last good entry."""
    if not (mistake := state.visit().mistake):
        return
    _, text, error = mistake
    quoted = ""
    if isinstance(error, FormulaError):
        before, faulty, after = (
            text[: error.start],
            text[error.start : error.end],
            text[error.end :],
        )
        quoted = tag("code", before[-60:], tag("mark", faulty[:120] or "…"), after[:60])
    st.html(
        tag("p", quoted, " ", error.message(lab.t), class_="dl-notice dl-warning", role="alert")
    )


def _entry(
    lab: Lab,
    name: str,
    widget: Callable[..., object],
    label: str,
    text: str,
    read: Callable[[Lab, str], Changes],
    **looks: object,
) -> None:
    """A mistaken entry stays in its box, to be mended."""
    mistake = state.visit().mistake
    shown = mistake[1] if mistake and mistake[0] == name else text
    key = f"entry-{name}-{lab.t.lang}"
    widget(label, **looks, **controls.bound(key, shown, lambda typed: _apply(name, read, typed)))


def _apply(name: str, read: Callable[..., Changes], typed: object) -> None:
    try:
        state.change(read(state.lab(), typed))
    except DataError as error:
        text = typed if isinstance(typed, str) else entries.formula_text(state.lab())
        state.visit().mistake = name, text, error.with_traceback(None)


def _literal(name: str) -> str:
    """Labels are Markdown."""
    return "".join(f"\\{char}" if char in "_[]*{}\\`" else char for char in name)

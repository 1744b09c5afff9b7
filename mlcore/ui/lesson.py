"""Walking through the scenes: the question, the answer, Previous and Next."""

import streamlit as st

from mlcore.course.scenes import SCENES
from mlcore.lab.lab import Lab
from mlcore.plots.core.markup import tag
from mlcore.ui import state


def banner(lab: Lab) -> None:
    t, e = lab.t, lab.experiment
    if not e.scene:
        return
    place, part = list(SCENES).index(e.scene), "answer" if e.reveal else "question"
    with st.container(horizontal=True, vertical_alignment="center", key="scene"):
        words = tag("b", t(f"lesson.{part}")), " ", t(f"scene.{e.scene}.{part}")
        st.html(tag("p", *words, role="status", data_scene=e.scene, data_part=part))
        st.button(t("lesson.previous"), "previous", on_click=_go, args=(-1,), disabled=not place)
        if not e.reveal:
            st.button(t("lesson.reveal"), "reveal", on_click=click, args=(1,), type="primary")
        last = place == len(SCENES) - 1
        st.button(t("lesson.next"), "next", on_click=_go, args=(1,), disabled=last)
        if not e.present:
            st.button(
                t("lesson.close"),
                "close",
                on_click=state.change,
                args=({"scene": None},),
                type="tertiary",
            )


def click(way: int) -> None:
    """One press of a clicker: from question to answer to the next question, or back."""
    e = state.visit().experiment
    if not e.scene:
        if way > 0:
            state.open_scene(next(iter(SCENES)))
    elif e.reveal == (way < 0):
        state.open_scene(e.scene, reveal=way > 0)
    else:
        _go(way, reveal=way < 0)


def toggle_presenting() -> None:
    visit = state.visit()
    state.change({"present": "0" if visit.experiment.present else "1"})
    if visit.experiment.present and visit.page == "home":
        click(1)


def _go(way: int, reveal: bool = False) -> None:
    names = list(SCENES)
    place = names.index(state.visit().experiment.scene or names[0]) + way
    if 0 <= place < len(names):
        state.open_scene(names[place], reveal)

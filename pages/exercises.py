"""/exercises: six small problems, drawn from the link's seed. Nothing is stored."""

import secrets
from functools import partial
from typing import Any

import streamlit as st

from mlcore.course.exercises import KINDS, draw
from mlcore.lab.lab import Lab
from mlcore.ui import controls, prose, shell, state


def choose(lab: Lab) -> None:
    controls.control(lab, "seed", label=lab.t("exercise.seed"))
    st.button(lab.t("exercise.another"), key="another", on_click=draw_another_sheet)
    prose.aside(lab.t("exercise.how"))


def show(lab: Lab) -> None:
    with st.container(horizontal=True, key="sheet"):
        for number, kind in enumerate(KINDS, start=1):
            with st.container(border=True, gap="xsmall", key=f"exercise-{kind}"):
                show_exercise(lab, number, kind)


def draw_another_sheet() -> None:
    state.change({"seed": str(secrets.randbelow(1_000_000))})


def kept(key: str, blank: str | bool) -> dict[str, Any]:
    """A widget whose value outlives a visit to another page."""
    answers = state.visit().answers
    return controls.bound(key, answers.get(key, blank), partial(answers.__setitem__, key))


def show_exercise(lab: Lab, number: int, kind: str) -> None:
    t, seed = lab.t, lab.experiment.seed
    exercise = lab.remember(draw, kind, seed)
    numbers = {**exercise.numbers, "answer": exercise.answer}
    # LaTeX would put a space after a bare decimal comma.
    typeset = {
        name: t.number(value).replace(",", "{,}").replace("−", "-")
        for name, value in numbers.items()
    }
    factors = {
        f"{name}_": f"({text})" if text[0] == "-" else text for name, text in typeset.items()
    }
    st.markdown(
        f"**{number}. {t(f'exercise.{kind}.name')}** {t(f'exercise.{kind}.task', **typeset)}"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        answer = st.text_input(
            t("exercise.answer", number=number),
            **kept(f"answer-{kind}-{seed}", ""),
            max_chars=40,
            placeholder=t("exercise.placeholder"),
            label_visibility="collapsed",
        )
        solved = st.toggle(t("exercise.solution"), **kept(f"solution-{kind}-{seed}", False))
    if answer.strip():
        verdict = exercise.judge(answer)
        prose.notice(
            t(f"exercise.verdict.{verdict}"), "success" if verdict == "right" else "warning"
        )
    if solved:
        st.markdown(t(f"exercise.{kind}.solution", **typeset, **factors))


shell.page(show, choose)

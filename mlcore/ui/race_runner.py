"""Running the race on request, and keeping a visitor's results."""

import threading

import streamlit as st

from mlcore.analysis import race
from mlcore.analysis.race import Heat
from mlcore.lab.lab import Lab
from mlcore.ui.prose import notice

# Two races at once would slow the other visitors, and spoil each other's timings.
_TRACK = threading.Lock()
_WAIT_SECONDS = 20

Course = tuple[int, float, int, int]  # the arguments of one heat


def courses(lab: Lab) -> list[Course]:
    e = lab.experiment
    if e.race_by == "size":
        return [(n, e.race_condition, e.race_digits, e.seed) for n in race.SIZES]
    n = race.SIZE_WHILE_CONDITION_VARIES
    return [(n, float(condition), e.race_digits, e.seed) for condition in race.CONDITIONS]


def start(lab: Lab) -> None:
    st.session_state["race"] = courses(lab), []


def results(lab: Lab) -> list[Heat]:
    """This very race's heats, if it was started. A rerun that interrupts it carries it on."""
    asked, heats = st.session_state.get("race", ([], []))
    if asked != courses(lab):
        return []
    if len(heats) < len(asked) and not _finish(lab, asked, heats):
        del st.session_state["race"]
        return []
    return list(heats)


def _finish(lab: Lab, asked: list[Course], heats: list[Heat]) -> bool:
    t = lab.t
    bar = st.progress(len(heats) / len(asked), t("race.waiting"))
    for course in asked[len(heats) :]:
        if not _TRACK.acquire(timeout=_WAIT_SECONDS):
            notice(t("race.busy"), "warning")
            break
        try:
            # An interrupted run may have finished this heat while we waited.
            if len(heats) == asked.index(course):
                words = t("race.progress", n=course[0], condition=course[1])
                bar.progress(len(heats) / len(asked), words)
                heats.append(race.heat(*course))
        finally:
            _TRACK.release()
    bar.empty()
    return len(heats) == len(asked)

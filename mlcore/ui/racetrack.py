"""Running the race on request, and keeping a visitor's results."""

import threading

import streamlit as st

from mlcore import race
from mlcore.race import Heat
from mlcore.ui.lab import Lab
from mlcore.ui.words import notice

# Two races at once would slow the other visitors, and spoil each other's timings.
_TRACK = threading.Lock()
_WAIT_SECONDS = 20


def courses(lab: Lab) -> list[tuple[int, float, int, int]]:
    """The arguments of each heat."""
    e = lab.experiment
    if e.race_by == "size":
        return [(n, e.race_condition, e.race_digits, e.seed) for n in race.SIZES]
    n = race.SIZE_WHILE_CONDITION_VARIES
    return [(n, float(condition), e.race_digits, e.seed) for condition in race.CONDITIONS]


def results(lab: Lab) -> list[Heat]:
    """Those of this very race, or none."""
    asked, heats = st.session_state.get("race", ([], []))
    return list(heats) if asked == courses(lab) else []


def run(lab: Lab) -> None:
    t, asked, heats = lab.t, courses(lab), []
    bar = st.progress(0.0, t("race.waiting"))
    for done, course in enumerate(asked):
        if not _TRACK.acquire(timeout=_WAIT_SECONDS):
            bar.empty()
            notice(t("race.busy"), "warning")
            return
        try:
            bar.progress(done / len(asked), t("race.progress", n=course[0], condition=course[1]))
            heats.append(race.heat(*course))
        finally:
            _TRACK.release()
    bar.empty()
    st.session_state["race"] = asked, heats

"""One visitor's experiment, and the ways in which it changes."""

import time
from dataclasses import dataclass, field, replace

import streamlit as st

from mlcore.base.errors import DataError
from mlcore.lab import links, pinning
from mlcore.lab.changes import Outcome, out_of_scene
from mlcore.lab.experiment import Experiment
from mlcore.lab.kinds import written
from mlcore.lab.lab import Lab
from mlcore.lab.memory.cache import OwnData
from mlcore.lab.own.upload import Upload
from mlcore.losses import Labels
from mlcore.plots.core.picture import Changes
from mlcore.text import LANGUAGES


@dataclass(eq=False)
class Visit:
    experiment: Experiment
    upload: Upload | None = None
    own: OwnData | None = None  # the part of the upload that was taken to the other pages
    page: str = "home"
    shown_page: str | None = None  # that of the latest rerun that reached its end
    before_scene: Experiment | None = None  # what the end of the scene goes back to
    answers: dict[str, str | bool] = field(default_factory=dict)  # to exercises, by widget
    complaint: str = ""  # about a typed value, until the next change
    mistake: tuple[str, str, DataError] | None = None  # a box, its entry, and what is wrong
    settings_open: bool = False
    last: Outcome | None = None  # the latest change, for what it refused or had to follow
    query: dict[str, str] = field(default_factory=dict)  # as last read or written
    acted: bool = False  # a control changed the experiment since the address was last written
    dragging: bool = False
    answered: int | None = None  # the player's latest request
    seen: float = 0.0  # when the latest rerun began

    @property
    def own_labels(self) -> Labels | None:
        return self.own.dataset.labels if self.own else None


def visit() -> Visit:
    if "visit" not in st.session_state:
        spoken = (st.context.locale or "")[:2].lower()
        st.session_state["visit"] = Visit(Experiment(lang=spoken if spoken in LANGUAGES else "en"))
    current: Visit = st.session_state["visit"]
    return current


def lab() -> Lab:
    return Lab(visit().experiment, visit().own, visit().page)


def change(changes: Changes, final: bool = True) -> None:
    """The one way that controls, gestures and cures alter the experiment."""
    current = visit()
    outcome = pinning.after(lab(), changes)
    after = outcome.experiment
    if current.experiment.scene and not after.scene:
        after = out_of_scene(after, current.before_scene, changes)
    current.experiment, current.acted, current.dragging = after, True, not final
    if final:  # a notice that vanished during a drag would move the picture under the pointer
        _report(outcome)


def enter(outcome: Outcome) -> None:
    """Replace the whole experiment, as a link or a scene does."""
    current = visit()
    if not current.experiment.scene:
        current.before_scene = current.experiment
    current.experiment, current.dragging = outcome.experiment, False
    _report(outcome)


def _report(outcome: Outcome | None) -> None:
    current = visit()
    current.last, current.complaint = outcome, ""
    current.mistake = ("f", *outcome.mistake) if outcome and outcome.mistake else None


def open_scene(name: str, reveal: bool = False) -> None:
    current = visit()
    query = {
        "scene": name,
        "reveal": written(reveal),
        "present": written(current.experiment.present),
    }
    enter(links.from_query(query, current.experiment.lang))
    current.acted = True


def arrive_at(page: str) -> None:
    """Choosing a page in the menu keeps the experiment, but ends a scene."""
    current = visit()
    if page != current.page and not st.query_params:
        if current.experiment.scene:
            current.experiment = out_of_scene(current.experiment, current.before_scene, {})
        else:
            current.experiment = pinning.with_line_of(lab(), replace(lab(), page=page))
        current.dragging = current.settings_open = False
        _report(None)
    current.page, current.seen = page, time.monotonic()

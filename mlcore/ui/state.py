"""One visitor's experiment, kept in step with the address bar."""

import time
from dataclasses import dataclass, field, replace

import streamlit as st

from mlcore.losses import Labels
from mlcore.plots.picture import Changes
from mlcore.text import LANGUAGES
from mlcore.ui import links
from mlcore.ui.experiment import Experiment, Outcome, changed
from mlcore.ui.kinds import written
from mlcore.ui.lab import Lab
from mlcore.ui.memory import OwnData
from mlcore.ui.scenes import SCENES
from mlcore.ui.upload import Upload


@dataclass(eq=False)
class Visit:
    experiment: Experiment
    upload: Upload | None = None
    own: OwnData | None = None  # the part of the upload that was taken to the other pages
    page: str = "home"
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
    outcome = changed(current.experiment, changes, current.own_labels)
    current.experiment, current.acted, current.dragging = outcome.experiment, True, not final
    if final:  # a notice that vanished during a drag would move the picture under the pointer
        current.last = outcome


def open_scene(name: str, reveal: bool = False) -> None:
    current = visit()
    query = {
        "scene": name,
        "reveal": written(reveal),
        "present": written(current.experiment.present),
    }
    current.last = links.from_query(query, current.experiment.lang)
    current.experiment, current.acted, current.dragging = current.last.experiment, True, False


def read_address() -> None:
    """Follow a link or the Back button. The menu brings no query, and so changes nothing."""
    current, query = visit(), st.query_params.to_dict()
    # After a control, the query that came with it may be older than the experiment.
    if query and query != current.query and not current.acted:
        current.last = links.from_query(query, current.experiment.lang, current.own_labels)
        current.experiment, current.query, current.dragging = current.last.experiment, query, False


def arrive_at(page: str) -> None:
    """Choosing a page in the menu keeps the experiment, but leaves the scene."""
    current, scene = visit(), SCENES.get(visit().experiment.scene or "")
    by_menu = page != current.page and not st.query_params
    # Changing page leaves one address behind with the old page and the new scene. Following that
    # scene from there would turn the Back button round.
    left_behind = scene and scene.page != page and "v" in st.query_params and not current.acted
    if by_menu or left_behind:
        current.experiment = replace(current.experiment, scene=None, reveal=False)
        current.last, current.dragging = None, False
    current.page, current.seen = page, time.monotonic()


def write_address() -> None:
    """Each write adds a Back entry, so a drag writes once, on release."""
    current = visit()
    if current.dragging:
        return
    current.experiment = lab().unpinned
    current.query, current.acted = links.to_query(lab().pinned), False
    if current.query != st.query_params.to_dict():
        st.query_params.from_dict(current.query)

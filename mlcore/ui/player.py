"""Mounting the player on a page, and hearing its gestures."""

import json
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from mlcore.plots.core.offline import PLAYER_FOLDER, PLOTLY_FOLDER
from mlcore.plots.core.picture import Changes, Picture
from mlcore.ui import state
from mlcore.ui.server import capacity

_PRESENTING_SCALE = 1.35

_LOADER = (PLAYER_FOLDER / "loader.js").read_text(encoding="utf-8")
_awaiting = ContextVar[Picture | None]("awaiting", default=None)


def play(picture: Picture) -> None:
    visit, e = state.visit(), state.visit().experiment
    private = state.lab().private or visit.page == "data"
    picture = replace(picture, private=private)
    body = picture.to_json(_PRESENTING_SCALE if e.present else 1)
    # The clock keeps its place through changes of control, but not into another scene or view.
    episode = f"{e.scene} {e.reveal} {state.lab().view}"
    replays = st.session_state.get("replays", 0)
    about = json.dumps({"answered": visit.answered or 0, "episode": episode, "replays": replays})
    message = f'{about[:-1]},"picture":{body}}}'
    _component("showPicture")(data=message.encode(), key="player", on_request_change=_hear)
    _awaiting.set(None if visit.dragging else picture)


def send_late() -> None:
    """The arrays that the picture left for later. Call it when the rest of the page is sent."""
    if (picture := _awaiting.get()) and picture.late:
        _component("receiveLate")(data=picture.late().json.encode(), key="late")


def send_late_cards() -> None:
    """Last of all, and in the server's spare time."""
    picture = _awaiting.get()
    _awaiting.set(None)
    if picture and any(card.late for card in picture.cards):
        with capacity.afterwards():
            markup = picture.late_cards_json()
        _component("receiveCards")(data=markup.encode(), key="late-cards")


def change_and_replay(changes: Changes) -> None:
    """For a button whose point is to watch the new run from its first step."""
    state.change(changes)
    st.session_state["replays"] = st.session_state.get("replays", 0) + 1


def listen_to_clicker(on_click: Callable[[int], None]) -> None:
    """`on_click` gets 1 for forward and −1 for back."""

    def hear() -> None:
        if click := st.session_state.get("clicker", {}).get("click"):
            on_click(int(click["way"]))

    _component("listenToClicker")(key="clicker", on_click_change=hear)


def _hear() -> None:
    request = st.session_state.get("player", {}).get("request")
    if request:
        state.visit().answered = int(request["id"])
        state.change(request["changes"], final=bool(request["final"]))


@st.cache_resource(show_spinner=False)
def _component(entry: str) -> Any:
    # Declaring a folder as a component is how Streamlit serves its files without a copy.
    declare_component("player", path=PLAYER_FOLDER)
    declare_component("plotly", path=PLOTLY_FOLDER)
    call = f"export default async (component) => (await window.descentLab).{entry}(component);"
    return st.components.v2.component(entry, js=f"{_LOADER}\n{call}", isolate_styles=False)

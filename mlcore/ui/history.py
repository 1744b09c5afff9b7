"""Keeping the address bar and the visitor's experiment in step."""

from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from mlcore.lab import links
from mlcore.lab.pinning import pinned, unpinned
from mlcore.ui import state


def read() -> None:
    """Follow a link or the Back button. The menu brings no query, and so changes nothing."""
    current, query = state.visit(), st.query_params.to_dict()
    # After a control, the query that came with it may be older than the experiment.
    if query and query != current.query and not current.acted:
        state.enter(links.from_query(query, current.experiment.lang, current.own_labels))
        current.query = query


def write() -> None:
    """Each action adds a Back entry, so a drag writes once, on release."""
    current, opening = state.visit(), ""
    if not current.dragging:
        current.experiment = unpinned(state.lab())
        query = links.to_query(pinned(state.lab()))
        if current.shown_page is None:
            opening = urlencode(query)  # written from Python, it would be a second entry
        else:
            current.query = query
            if query != st.query_params.to_dict():
                st.query_params.from_dict(query)
    current.shown_page, current.acted = current.page, current.dragging
    _component()(data={"query": opening}, key="history", on_reconnected_change=lambda: None)


@st.cache_resource(show_spinner=False)
def _component() -> Any:
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    return st.components.v2.component("history", js=script, isolate_styles=False)

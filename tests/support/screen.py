import json
from pathlib import Path
from urllib.parse import parse_qsl

import streamlit as st
from streamlit.testing.v1 import AppTest

APP = Path(__file__).parents[2] / "app.py"


class Screen:
    """A page run in this process, with no browser."""

    def __init__(self, link):
        page, _, query = link.partition("?")
        st.cache_resource.clear()  # each AppTest has a fresh runtime to register the player with
        self.app = AppTest.from_file(APP, default_timeout=60)
        self.app.query_params.update(parse_qsl(query))
        self.app.switch_page(f"pages/{page}.py").run()
        assert not self.app.exception
        assert "dl-crash" not in self.html, link

    @property
    def html(self):
        return "".join(each.proto.body for each in self.app.get("html"))

    @property
    def picture(self):
        """As it stands once its late cards are in."""
        sent = [json.loads(each.proto.bytes or "{}") for each in self.app.get("bidi_component")]
        picture = next((each["picture"] for each in sent if "episode" in each), None)
        for late in (each["markup"] for each in sent if "markup" in each):
            for card, html in zip(picture["cards"], late, strict=True):
                card.update({"html": html, "late": False} if card["late"] else {})
        return picture

    @property
    def labels(self):
        return {mark.get("label") for panel in self.picture["panels"] for mark in panel["marks"]}

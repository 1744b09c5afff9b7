import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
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
        players = self.app.get("bidi_component")
        return json.loads(players[0].proto.bytes)["picture"] if players else None

    @property
    def labels(self):
        return {mark.get("label") for panel in self.picture["panels"] for mark in panel["marks"]}


@pytest.fixture(scope="session")
def screen():
    return Screen

"""A page with one late card, whose markup is held back until a file named after the seed exists."""

import os
import time
from pathlib import Path

import streamlit as st

from mlcore.plots.core.markup import button, escaped, tag
from mlcore.plots.core.picture import Card, Picture
from mlcore.ui import player, state

seed = state.visit().experiment.seed
next_seed = button("Next", {"seed": str(seed + 1)})


def slow():
    while not (Path(os.environ["GATES"]) / str(seed)).exists():
        time.sleep(0.02)
    return escaped(tag("p", f"late {seed}"), next_seed)


card = Card(escaped(tag("p", f"early {seed}"), next_seed), late=slow)
player.play(Picture(state.lab().t, [], ["side"], cards=[card]))
st.button("Rerun")
player.send_late_cards()

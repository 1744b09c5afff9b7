"""/: a map of the lesson, around a descent."""

import streamlit as st

import mlcore.ui.shell as shell  # first: see its docstring
from mlcore.ui import exports, stage, words
from mlcore.ui.exports import Export
from mlcore.ui.lab import Lab
from mlcore.ui.routes import script
from mlcore.ui.scenes import SCENES
from mlcore.ui.views.descent import descent_view


def show(lab: Lab) -> Export:
    t = lab.t
    left, right = st.columns([5, 2], gap="medium")
    with left:
        words.aside(t("home.lead"))
        picture = descent_view(lab.but(side="convergence"), verdicts=False)
        stage.play(picture)
        words.theory(lab)
    with right.container(key="map"):
        words.aside(t("home.map"))
        chapter = None
        for number, (name, scene) in enumerate(SCENES.items(), start=1):
            if scene.page != chapter:
                chapter = scene.page
                with st.container(key=f"chapter-{chapter}"):
                    st.page_link(script(chapter), label=t(f"home.{chapter}"))
            label = t("home.scene", number=number, belief=t(f"scene.{name}.belief"))
            st.page_link(script(chapter), label=label, query_params={"scene": name, "lang": t.lang})
    return exports.export_of(lab, picture)


shell.page(show)

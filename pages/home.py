"""/: a map of the lesson, around a descent."""

import streamlit as st

from mlcore.course.scenes import SCENES
from mlcore.lab import exports
from mlcore.lab.exports import Export
from mlcore.lab.lab import Lab
from mlcore.lab.views.descent import descent_view
from mlcore.ui import player, prose, shell
from mlcore.ui.routes import script


def show(lab: Lab) -> Export:
    t = lab.t
    left, right = st.columns([5, 2], gap="medium")
    with left:
        prose.aside(t("home.lead"))
        picture = descent_view(lab.but(side="convergence"), verdicts=False)
        player.play(picture)
        prose.theory(lab)
    with right.container(key="map"):
        prose.aside(t("home.map"))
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

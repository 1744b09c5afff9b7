"""Putting words on the page. Markdown would interpret a user's text, so none goes through it."""

from collections.abc import Iterable, Sequence
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mlcore.lab.lab import Lab
from mlcore.plots.core import markup
from mlcore.plots.core.markup import tag


def notice(text: str, kind: Literal["info", "success", "warning", "error"] = "info") -> None:
    role = "status" if kind in ("info", "success") else "alert"
    st.html(tag("p", text, class_=f"dl-notice dl-{kind}", role=role))


def aside(*text: str) -> None:
    st.html(tag("p", *text, class_="dl-aside"))


def theory(lab: Lab, *keys: str) -> DeltaGenerator:
    """Below the picture: the data's credit, then our own Markdown. More may go in the box."""
    t, credit = lab.t, f"data.{lab.experiment.data}.credit"
    box = st.container(key="theory")
    with box:
        if t.has(credit):
            aside(t(credit))
        if keys:
            st.markdown("\n\n".join(t(f"theory.{key}") for key in keys), anchors=False)
    return box


def table(header: Sequence[str], rows: Iterable[Sequence[str]], name: str) -> str:
    """Markup for a table that scrolls, by keyboard too."""
    cells = markup.table(header, rows, class_="dl-table")
    return tag("div", cells, class_="dl-scroll", tabindex="0", role="region", aria_label=name)

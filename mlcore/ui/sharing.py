"""The Share menu: the link, its QR code, and the exports of a run."""

import ipaddress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from mlcore.lab import exports, links
from mlcore.lab.exports import Export
from mlcore.lab.lab import Lab
from mlcore.lab.pinning import pinned
from mlcore.plots.core.markup import tag
from mlcore.ui.prose import aside, notice
from mlcore.ui.server import downloads

_CLOUD_FRAME = "/~/+"  # Community Cloud's inner path, which would not wake a sleeping app
_LONGEST_TO_SCAN = 1_200  # characters; a denser code cannot be read across a room


def menu(lab: Lab, run: Export | None) -> None:
    t = lab.t
    popover = st.popover(t("share.share"), key="share", on_change="rerun")
    if popover.open:
        with popover.container(width=440):
            if link := _link(lab):
                st.code(link, language=None, wrap_lines=True)
                _caveats(lab)
                if len(link) > _LONGEST_TO_SCAN:
                    aside(t("typed.too_long_to_scan"))
                else:
                    st.button(t("share.qr"), key="qr", on_click=_make_way_for_the_code)
            else:
                _ask_for_the_address(lab.page)
            if run and run.traces:
                _downloads(lab, run)
    if st.session_state.pop("show_qr", False):
        st.dialog(t("share.qr"), width="medium")(_qr_code)(lab)


def _link(lab: Lab) -> str:
    """Empty until the browser has said where this page is."""
    address = st.session_state.get(f"address-of-{lab.page}")
    return f"{address}?{urlencode(links.to_query(pinned(lab)))}" if address else ""


def _ask_for_the_address(page: str) -> None:
    key = f"ask-address-{page}"

    def hear() -> None:
        if address := st.session_state.get(key, {}).get("address"):
            st.session_state[f"address-of-{page}"] = address.replace(_CLOUD_FRAME, "", 1)

    _address_component()(key=key, on_address_change=hear)


@st.cache_resource(show_spinner=False)
def _address_component() -> Any:
    source = (Path(__file__).parent / "address.js").read_text(encoding="utf-8")
    return st.components.v2.component("tellAddress", js=source)


def _caveats(lab: Lab) -> None:
    if is_local(_link(lab)):
        notice(lab.t("share.local"), "warning")
    if lab.private:
        formula = lab.t("typed.private_formula") if lab.experiment.f else ""
        aside(lab.t("share.private_link"), " ", formula)


def _make_way_for_the_code() -> None:
    st.session_state.update(share=False, show_qr=True)


def _qr_code(lab: Lab) -> None:
    image = segno.make(_link(lab), error="l").svg_data_uri(scale=8, light="white", omitsize=True)
    st.html(tag("img", src=image, alt=lab.t("share.qr"), class_="dl-qr"))
    _caveats(lab)


def is_local(link: str) -> bool:
    host = urlsplit(link).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def _downloads(lab: Lab, run: Export) -> None:
    if run.private:
        notice(lab.t("share.private_export"), "warning")
    with st.container(horizontal=True):
        for kind, file in exports.files(lab, run).items():
            downloads.button(lab.t, file.label, file.make, file.name, file.mime, f"save-{kind}")
    aside(lab.t("share.png"))

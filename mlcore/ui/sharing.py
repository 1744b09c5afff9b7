"""The Share menu: the link, its QR code, and the exports of a run."""

import ipaddress
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from mlcore.plots.markup import tag
from mlcore.plots.standalone import to_html
from mlcore.ui import exports, links
from mlcore.ui.exports import Run
from mlcore.ui.lab import Lab
from mlcore.ui.words import aside, notice


def menu(lab: Lab, run: Run | None) -> None:
    t, address = lab.t, st.context.url or ""
    if lab.page == "home" and not urlsplit(address).path:
        address += "/"
    link = f"{address}?{urlencode(links.to_query(lab.pinned))}"
    st.code(link, language=None, wrap_lines=True)
    if is_local(link):
        notice(t("share.local"), "warning")
    if lab.private:
        aside(t("share.private_link"))
    if st.toggle(t("share.qr"), key="qr"):
        image = segno.make(link, error="l").svg_data_uri(scale=8, light="white", omitsize=True)
        st.html(tag("img", src=image, alt=t("share.qr"), class_="dl-qr"))
    if run and run.traces:
        _downloads(lab, run)


def is_local(link: str) -> bool:
    host = urlsplit(link).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def _downloads(lab: Lab, run: Run) -> None:
    t = lab.t
    note = t("share.private_export") if run.private else ""
    title = t(f"page.{lab.page}.title")
    # Each file is made only when its button is pressed.
    files = {
        "html": ("text/html", lambda: to_html(run.picture, title, note)),
        "csv": ("text/csv", lambda: exports.steps_csv(t, run.traces)),
        "py": ("text/x-python", lambda: exports.script(t, run)),
    }
    if note:
        notice(note, "warning")
    stem = t("share.private_name") if run.private else "descent-lab"
    with st.container(horizontal=True):
        for kind, (mime, make) in files.items():
            name = f"{stem}.{kind}"
            st.download_button(
                t(f"share.{kind}"), make, name, mime, f"save-{kind}", on_click="ignore"
            )
    aside(t("share.png"))

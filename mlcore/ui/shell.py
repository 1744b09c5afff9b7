"""What surrounds every page: navigation, language, the address bar, the scene, and errors."""

import logging
import traceback
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path

import streamlit as st
from threadpoolctl import threadpool_limits

from mlcore.base.errors import DataError
from mlcore.course.scenes import SCENES
from mlcore.lab import links
from mlcore.lab.exports import Export
from mlcore.lab.lab import Lab
from mlcore.lab.pinning import pinned
from mlcore.plots.core.markup import tag
from mlcore.text import LANGUAGES, Translator
from mlcore.ui import controls, history, lesson, player, sharing, state, typing_in
from mlcore.ui.prose import notice
from mlcore.ui.routes import PAGES, PAGES_NEEDING_EXAMPLES, script
from mlcore.ui.server import capacity
from mlcore.ui.uploads import adoption

_STYLE, _PRESENTING_STYLE = (
    (Path(__file__).parent / name).read_text(encoding="utf-8")
    for name in ("shell.css", "presenting.css")
)
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" fill="none" stroke-width="3">'
    '<path d="M3 4q13 44 26 0" stroke="#1f5f8b"/><circle cx="11" cy="14" r="4.5" fill="#e06c1a"/>'
    "</svg>"
)
_running = ContextVar("running", default=False)

# Visitors already run side by side; more threads per product would only fight over the cores.
threadpool_limits(1)


def run() -> None:
    history.read()
    t, e = state.lab().t, state.visit().experiment
    st.set_page_config(page_icon=_ICON, layout="wide")
    pages = [
        st.Page(script(name), title=t(f"page.{name}.name"), url_path=name, default=name == "home")
        for name in PAGES
    ]
    chosen = st.navigation(pages, position="hidden" if e.present else "top")
    state.arrive_at(chosen.url_path or "home")
    e = state.visit().experiment
    if e.scene and (page := SCENES[e.scene].page) != state.visit().page:
        there = replace(state.lab(), page=page)
        st.switch_page(script(page), query_params=links.to_query(pinned(there)))
    st.html(f"<style>{_STYLE}{_PRESENTING_STYLE if e.present else ''}</style>")
    token = _running.set(True)
    try:
        with capacity.page_run():
            chosen.run()
            if not capacity.may_queue():
                player.send_late_cards()
        player.send_late_cards()
    except Exception as error:
        _report_failure(t, error)
    finally:
        _running.reset(token)


def page(show: Callable[[Lab], Export | None], choose: Callable[[Lab], None] | None = None) -> None:
    """Frame a page. `choose` makes its controls; `show` draws it and returns any run to export."""
    if not _running.get():
        run()  # on a cold server, a deep link runs its page without app.py
        return
    visit = state.visit()
    left_behind = _leave_what_cannot_be_shown(visit.page)
    lab, exported = state.lab(), None
    missing = lab.has_problem and lab.private and not lab.own

    # What stands above the picture is filled in after it, while the browser is already drawing.
    heading = st.container(horizontal=True, vertical_alignment="center", key="heading")
    notices = st.container(key="notices")
    toolbar = controls.toolbar() if choose and not missing else None
    try:
        if missing:
            adoption.ask_for_the_file(lab)
        elif lab.shows_runs and lab.hindrance:
            notice(lab.t(lab.hindrance), "warning")
        else:
            exported = show(lab)
    except Exception as error:
        _report_failure(lab.t, error)  # the controls still follow, as the way out
    if choose and toolbar:
        with toolbar:
            choose(lab)
    with notices:
        lesson.banner(lab)
        if left_behind:
            notice(lab.t(left_behind))
        typing_in.report_mistake(lab)
        _report_last_change(lab, check_theta=lab.has_problem and not missing)
    with heading:
        _heading(lab, exported)
    if lab.experiment.present and (lab.experiment.scene or lab.page == "home"):
        player.listen_to_clicker(lesson.click)
    history.write()
    player.send_late()


def _leave_what_cannot_be_shown(page: str) -> str | None:
    """The key of the notice that says so."""
    e = state.visit().experiment
    if page not in PAGES_NEEDING_EXAMPLES or (e.columns and not e.f):
        return None
    state.change({"loss": e.loss} if e.columns else {"data": "line"})
    return "typed.left_formula" if e.f else "shell.left_surface"


def _heading(lab: Lab, exported: Export | None) -> None:
    t = lab.t
    st.html(tag("h1", lab.title), width="stretch")
    label = t("lesson.leave" if lab.experiment.present else "lesson.present")
    st.button(label, "present", on_click=lesson.toggle_presenting)
    sharing.menu(lab, exported)
    controls.control(lab, "lang", LANGUAGES, show=str.upper, inline=True)


def _report_failure(t: Translator, error: Exception) -> None:
    if isinstance(error, DataError):
        notice(error.message(t), "error")
        return
    # The message could quote a visitor's data, so only the type and the place are logged.
    place = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger(__name__).error("%s\n%s", type(error).__name__, place)
    st.html(tag("p", t("shell.crash"), class_="dl-notice dl-error dl-crash", role="alert"))


def _report_last_change(lab: Lab, check_theta: bool) -> None:
    t, e, last = lab.t, lab.experiment, state.visit().last
    refused = list(last.refused if last else ())
    if check_theta and lab.theta_refused:
        refused += ["theta0", "theta1"]
    if refused:
        notice(t("shell.refused", keys=[key[:24] for key in refused[:6]]), "warning")
    if check_theta and lab.shows_runs and not lab.hindrance and lab.steps < e.steps:
        notice(t("typed.fewer_steps", steps=lab.steps))
    if last and last.pluses_restored:
        notice(t("formula.spaces_were_pluses"))
    if complaint := state.visit().complaint:
        notice(complaint, "warning")
    if last and last.followed:
        names = dict(data=t(f"data.{e.data}.name"), loss=t(f"loss.{e.loss}.name"))
        notice(t(f"shell.{last.followed}_followed", **names))

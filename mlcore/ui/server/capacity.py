"""What a visitor's reruns claim of the budget: to draw a page, to do a job, to keep a table."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mlcore.base.errors import DataError
from mlcore.data.limits import MEGABYTE
from mlcore.lab import spare_time
from mlcore.lab.memory import cache, working_memory
from mlcore.lab.memory.budget import DATA, PAGES, Claim
from mlcore.lab.memory.cache import OwnData
from mlcore.lab.memory.weighing import weigh
from mlcore.lab.own.upload import Upload
from mlcore.ui import allocators, state
from mlcore.ui.server import downloads
from mlcore.ui.state import Visit

LARGE = 8 * MEGABYTE  # a job that needs more shows its progress, and is cleared up after
_GONE_AFTER_SECONDS = 120
_MOST_STEPS_IN_A_QUEUE = 200


@dataclass(frozen=True)
class _Holding:
    session: str
    claim: Claim


_holdings: WeakKeyDictionary[Visit, _Holding] = WeakKeyDictionary()
_page: ContextVar[ExitStack | None] = ContextVar("page", default=None)


@contextmanager
def page_run() -> Iterator[None]:
    """Around the drawing of any page. It waits for room, or raises a `DataError`."""
    lab = state.lab()
    with ExitStack() as claims:
        claims.callback(allocators.trim_now_and_then)
        if lab.own and lab.private and lab.page != "data":
            needed = working_memory.to_fit(len(lab.own.dataset.y), 2, lab.experiment.loss)
            claims.enter_context(job(needed if needed > LARGE else 0))
        page = claims.enter_context(ExitStack())
        claims.callback(_page.reset, _page.set(page))
        claims.enter_context(cache.weighed_afterwards())
        _claim_page(page)
        yield
        downloads.withdraw_unshown()


def may_queue() -> bool:
    """A page that waits for spare time holds its runs uncounted, so long runs do not wait."""
    return state.visit().experiment.steps <= _MOST_STEPS_IN_A_QUEUE


@contextmanager
def afterwards() -> Iterator[None]:
    """Around slow work for a page that is already drawn. Within its claim, it starts at once."""
    turn = nullcontext() if _page.get() else spare_time.turn(_stop_if_superseded)
    with turn, cache.weighed_afterwards():
        yield


@contextmanager
def job(size: int, doing: str | None = None) -> Iterator[None]:
    """Around work on a table that needs `size` bytes. It waits for room, or raises likewise."""
    page, large = _page.get(), size > LARGE
    if page:
        page.close()  # a queue of jobs must not keep others from drawing
    with ExitStack() as stack:
        if page:
            stack.callback(_claim_page, page)
        if large and doing:
            stack.enter_context(st.spinner(doing, show_time=True))
        if large:
            release_departed()
        if size:
            _check_it_could_ever_fit(size)
            stack.enter_context(DATA.working(size, _stop_if_superseded))
            cache.RESULTS.trim()
        if large and doing:
            allocators.give_back()
            stack.callback(allocators.give_back)
        yield


def keep(visit: Visit, upload: Upload | None, own: OwnData | None = None) -> None:
    """Make these all that the visitor holds, or count them again. Refused if there is no room."""
    release_departed()
    if visit not in _holdings:
        context = get_script_run_ctx()
        claim = DATA.open_account()
        _holdings[visit] = _Holding(context.session_id if context else "", claim)
    size = (upload.size if upload else 0) + (weigh(own.dataset).total if own else 0)
    DATA.resize(_holdings[visit].claim, size)
    visit.upload, visit.own = upload, own
    cache.RESULTS.trim()


def held_by(session: str) -> int:
    return sum(held.claim.size for held in _holdings.copy().values() if held.session == session)


def release_departed() -> None:
    # Streamlit drops a closed session only when some other session closes later.
    for visit, held in _holdings.copy().items():
        idle = time.monotonic() - visit.seen > _GONE_AFTER_SECONDS
        if idle and visit.upload and not runtime.get_instance().is_active_session(held.session):
            visit.upload = visit.own = None
            DATA.release(held.claim)


def _check_it_could_ever_fit(size: int) -> None:
    holding = _holdings.get(state.visit())
    needed = size + (holding.claim.size if holding else 0)
    if needed > DATA.size():
        raise DataError("too_heavy", needed=needed // MEGABYTE + 1, limit=DATA.size() // MEGABYTE)


def _claim_page(page: ExitStack) -> None:
    # Past this, runs are fewer as they get longer, so a page needs no more.
    needed = working_memory.to_draw(min(state.visit().experiment.steps, 4_000))
    page.enter_context(PAGES.working(needed, _stop_if_superseded))
    page.enter_context(spare_time.drawing())


def _stop_if_superseded() -> None:
    state.visit()  # Streamlit stops a rerun that a newer one replaces when it reads its state

"""The memory that all visitors' uploads share. It keeps count, and never holds the data itself."""

import gc
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mlcore.data.limits import MEGABYTE
from mlcore.errors import DataError
from mlcore.ui import reclaim, state
from mlcore.ui.state import Visit
from mlcore.ui.upload import Upload

BUDGET = int(os.environ.get("MLCORE_UPLOAD_BUDGET_MB", "300")) * MEGABYTE
LARGE = MEGABYTE  # work on more than this takes turns, and shows its progress
_GONE_AFTER_SECONDS = 120
_WAIT_SECONDS = 90

_sessions: WeakKeyDictionary[Visit, str] = WeakKeyDictionary()
_ledger = threading.RLock()
_workbench = threading.Lock()


def check_room(visit: Visit, size: int) -> None:
    """Refuse `size` bytes for this visitor, in place of what they hold, unless they fit."""
    with _ledger:
        _release_departed()
        if size > _room_for(visit):
            gc.collect()  # ended sessions may still be waiting in reference cycles
        if size > _room_for(visit):
            raise DataError("server_full", limit=BUDGET // MEGABYTE)


def keep(visit: Visit, upload: Upload) -> None:
    context = get_script_run_ctx()
    with _ledger:
        check_room(visit, upload.size)
        _sessions[visit] = context.session_id if context else ""
        visit.upload = upload


@contextmanager
def turn(size: int, doing: str) -> Iterator[None]:
    """Reading or fitting needs several times the data's size, so large jobs go one at a time."""
    if size <= LARGE:
        yield
        return
    with st.spinner(doing, show_time=True):
        if not _workbench.acquire(timeout=_WAIT_SECONDS):
            raise DataError("server_busy")
        try:
            reclaim.forget_results(state.visit().own)
            reclaim.tidy()
            yield
        finally:
            _workbench.release()


def _room_for(visit: Visit) -> int:
    others = (other.upload for other in list(_sessions) if other is not visit)
    return BUDGET - sum(upload.size for upload in others if upload)


def _release_departed() -> None:
    # Streamlit drops a closed session only when some other session closes later.
    for visit, session in list(_sessions.items()):
        idle = time.monotonic() - visit.seen > _GONE_AFTER_SECONDS
        if idle and not runtime.get_instance().is_active_session(session):
            visit.upload = visit.own = None
            del _sessions[visit]

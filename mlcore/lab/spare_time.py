"""Trial runs use the time that drawing pages leaves, so that no picture waits for a verdict."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mlcore.optimisers.recording import between_bursts

_LONGEST_PAUSE_SECONDS = 0.1  # on a server that is never idle, trials still move on
_GLANCE_SECONDS = 0.25

_lull = threading.Condition()
_drawing: set[int] = set()  # threads
_trying = threading.Lock()


@contextmanager
def drawing() -> Iterator[None]:
    _drawing.add(threading.get_ident())
    try:
        yield
    finally:
        with _lull:
            _drawing.discard(threading.get_ident())
            _lull.notify_all()


@contextmanager
def turn(while_waiting: Callable[[], None]) -> Iterator[None]:
    """One visitor's trials at a time. `while_waiting` may raise, to leave the queue."""
    while not _trying.acquire(timeout=_GLANCE_SECONDS):
        while_waiting()
    token = between_bursts.set(give_way)
    try:
        while_waiting()
        yield
    finally:
        between_bursts.reset(token)
        _trying.release()


def give_way() -> None:
    """Let the pages that others are drawing finish."""
    time.sleep(1e-5)  # frees the interpreter, for a request that has yet to reach its page
    with _lull:
        _lull.wait_for(lambda: _drawing <= {threading.get_ident()}, _LONGEST_PAUSE_SECONDS)

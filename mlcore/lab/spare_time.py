"""Trial runs use the time that drawing pages leaves, so that no picture waits for a verdict."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LONGEST_PAUSE_SECONDS = 0.5  # on a server that is never idle, trials still move on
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
    try:
        while_waiting()
        yield
    finally:
        _trying.release()


def give_way() -> None:
    """Between two trials, let the pages that others are drawing finish."""
    with _lull:
        _lull.wait_for(lambda: _drawing <= {threading.get_ident()}, _LONGEST_PAUSE_SECONDS)

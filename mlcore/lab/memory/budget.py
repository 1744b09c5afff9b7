"""The server's memory, shared out in bytes. It keeps count, and never holds the data itself.

The idle server and a hundred sessions take about 240 MB. These pools bring that to about 600.
"""

import gc
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from weakref import WeakSet

from mlcore.base.errors import DataError
from mlcore.data.limits import MEGABYTE

PATIENCE_SECONDS = 90
GLANCE_SECONDS = 0.1
_USUAL_UPLOADS_MB = 180
_LEFT_FOR_WORK = 120 * MEGABYTE  # of the data's pool, which uploads can never fill


@dataclass(eq=False)
class Claim:
    """So many bytes of a pool, until it is released or nothing refers to it any more."""

    size: int
    lasting: bool  # waiting for it to end would be in vain


class Pool:
    def __init__(self, size: Callable[[], int]) -> None:
        self.size = size
        self._claims: WeakSet[Claim] = WeakSet()
        self._changed = threading.Condition()

    @property
    def free(self) -> int:
        with self._changed:
            return self.size() - sum(claim.size for claim in self._claims)

    @property
    def kept(self) -> int:
        with self._changed:
            return sum(claim.size for claim in self._claims if claim.lasting)

    def open_account(self, size: int = 0, lasting: bool = True) -> Claim:
        """A claim that is granted unchecked: by default an empty, lasting one, to be resized."""
        with self._changed:
            claim = Claim(size, lasting)
            self._claims.add(claim)
            return claim

    def take(self, size: int, lasting: bool = False) -> Claim | None:
        """A claim, or None while other work is in the way. Refused if it can never fit."""
        with self._changed:
            self._check(size, uploads_limit() if lasting else self.size())
            return self.open_account(size, lasting) if size <= self.free else None

    def wait_for(
        self, size: int, lasting: bool = False, meanwhile: Callable[[], object] = lambda: None
    ) -> Claim:
        """`meanwhile` is called between tries, and may raise to give up."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            with self._changed:
                if claim := self.take(size, lasting):
                    return claim
                self._changed.wait(GLANCE_SECONDS)
            if time.monotonic() > deadline:
                raise DataError("server_busy")
            meanwhile()

    def resize(self, claim: Claim, size: int) -> None:
        """For bytes that a job has made and that will outlast it."""
        with self._changed:
            if size > claim.size:
                self._check(size - claim.size, uploads_limit())
            claim.size = size
            self._changed.notify_all()

    def release(self, claim: Claim) -> None:
        self.resize(claim, 0)

    @contextmanager
    def working(self, size: int, meanwhile: Callable[[], object] = lambda: None) -> Iterator[Claim]:
        claim = self.wait_for(size, meanwhile=meanwhile)
        try:
            yield claim
        finally:
            self.release(claim)

    def _check(self, size: int, limit: int) -> None:
        if self.kept + size > limit:
            gc.collect()  # ended sessions may still be waiting in reference cycles
        if self.kept + size > limit:
            raise DataError("server_full", limit=uploads_limit() // MEGABYTE)


def uploads_limit() -> int:
    # Read each time: Streamlit copies its secrets to the environment after this is imported.
    return int(os.environ.get("MLCORE_UPLOAD_BUDGET_MB", str(_USUAL_UPLOADS_MB))) * MEGABYTE


# Uploads, the work on them, and downloads. Kept results live in whatever is free.
DATA = Pool(lambda: max(uploads_limit(), _USUAL_UPLOADS_MB * MEGABYTE) + _LEFT_FOR_WORK)
# Pages being drawn. It is apart, so that work on a large table holds up no lesson.
PAGES = Pool(lambda: 40 * MEGABYTE)

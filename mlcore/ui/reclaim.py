"""Getting memory back from work on a large table."""

import ctypes
import gc
import platform
from collections.abc import Callable, Hashable
from typing import Any

import pyarrow as pa

from mlcore.data.cells import release_memory
from mlcore.data.limits import MEGABYTE
from mlcore.ui.memory import OwnData, new_memory

_PROBLEMS_PER_VIEW = 2
_RESULTS = 24
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h


class LatestProblems:
    """A memory of problems. Their results go with them, since each would keep its rows alive."""

    def __init__(self) -> None:
        self.forget()

    def __call__(self, make: Callable[..., Any], *arguments: Hashable) -> Any:
        if arguments not in self._problems:
            if len(self._problems) == _PROBLEMS_PER_VIEW:
                self.forget()
            tidy()
            self._problems[arguments] = make(*arguments)
        return self._problems[arguments]

    def result(self, function: Callable[..., Any], *arguments: Hashable) -> Any:
        return self._results(function, *arguments)

    def forget(self) -> None:
        self._problems: dict[Hashable, Any] = {}
        self._results = new_memory(_RESULTS)


def forget_results(own: OwnData | None) -> None:
    """Drop what the other pages can compute again."""
    if own and isinstance(own.problems, LatestProblems):
        own.problems.forget()


def tidy() -> None:
    """Give back what earlier work left in reference cycles and in the allocators."""
    gc.collect()
    pa.set_memory_pool(pa.system_memory_pool())  # its own keeps 50 MB in its reading threads
    release_memory()
    if platform.libc_ver()[0] == "glibc":
        # Left alone, malloc keeps freed columns for the thread of the rerun that made them.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 4 * MEGABYTE)
        libc.mallopt(_M_TRIM_THRESHOLD, 8 * MEGABYTE)

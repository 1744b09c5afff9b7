"""Making the allocators give back what is freed, without which counting bytes bounds nothing."""

import ctypes
import gc
import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

from mlcore.data.limits import MEGABYTE

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from malloc.h
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_MAPPED_FROM, _MAPPED_FROM_WHILE_READING = MEGABYTE, 2**15
_BETWEEN_TRIMS_SECONDS = 0.2

_trimmed = 0.0
_readers: list[None] = []


def configure() -> None:
    """Once, before the server starts its threads."""
    pa.set_memory_pool(pa.system_memory_pool())  # its own keeps 50 MB in its reading threads
    if _GLIBC:
        # Each rerun has a thread, and what it frees in an arena of its own serves no other.
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        # Left alone, these two rise until whole columns are carved out of the heap.
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _MAPPED_FROM)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 8 * MEGABYTE)


@contextmanager
def reading() -> Iterator[None]:
    """Arrow's buffers would stretch the heap by 300 MB. Mapped one by one, they leave no holes."""
    _readers.append(None)
    if _GLIBC:
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _MAPPED_FROM_WHILE_READING)
    try:
        yield
    finally:
        _readers.pop()
        if _GLIBC and not _readers:
            _GLIBC.mallopt(_M_MMAP_THRESHOLD, _MAPPED_FROM)


def give_back() -> None:
    """Around large work: what was left in reference cycles, and in holes of the heap."""
    gc.collect()
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def trim_now_and_then() -> None:
    """What is freed in the middle of the heap stays resident until it is asked for."""
    global _trimmed
    if _GLIBC and time.monotonic() - _trimmed > _BETWEEN_TRIMS_SECONDS:
        _trimmed = time.monotonic()
        _GLIBC.malloc_trim(0)

"""Getting memory back from work on a large table."""

import ctypes
import gc
import platform

import pyarrow as pa

from mlcore.data.cells import release_memory
from mlcore.data.limits import MEGABYTE

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h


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

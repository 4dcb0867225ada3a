"""Keeps a process that parses pages on many threads from holding on to the memory that it has freed."""

import ctypes
import platform

# The numbers of glibc's parameters, from malloc.h.
_TRIM_THRESHOLD = -1
_MMAP_THRESHOLD = -3
_ARENA_MAX = -8


def limit_allocator() -> None:
    """Call it before the threads start.

    glibc would keep freed memory apart for each thread, and keep the holes that the texts of large pages leave.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_ARENA_MAX, 1)
        mallopt(_MMAP_THRESHOLD, 1_000_000)
        mallopt(_TRIM_THRESHOLD, 16_000_000)

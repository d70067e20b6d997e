"""What this computer offers the core."""

import os
import sys
from contextlib import suppress

from bspforge import _core
from bspforge._base.errors import NO_THREAD, BspforgeError

MAX_THREADS = 256


def use_avx2() -> bool:
    return _core.has_avx2() and os.environ.get("BSPFORGE_PORTABLE", "0") in ("", "0")


def core_name() -> str:
    return "avx2" if use_avx2() else "portable"


def usable_cores() -> int:
    count = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(count or 1, MAX_THREADS)


def start_pool(threads: int | None) -> tuple[_core.Pool, int]:
    """Start the core's thread pool, and return it with its number of threads.

    If the system refuses that many, the pool has one thread. The results are the same.
    """
    for count in (threads or usable_cores(), 1):
        with suppress(RuntimeError):
            return _core.Pool(count), count
    raise BspforgeError(NO_THREAD)

"""What this computer offers the core."""

import os
import sys

from bspforge import _core
from bspforge._build.options import MAX_THREADS


def use_avx2() -> bool:
    return _core.has_avx2() and os.environ.get("BSPFORGE_PORTABLE", "0") in ("", "0")


def core_name() -> str:
    return "avx2" if use_avx2() else "portable"


def usable_cores() -> int:
    count = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(count or 1, MAX_THREADS)

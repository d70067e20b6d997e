"""Checking Doom's maps or an OZONE world."""

import os
import time
from collections.abc import Callable

from bspforge._base.check_report import CheckReport, MapCheck
from bspforge._base.errors import BspforgeError, printable
from bspforge._base.findings import Notice
from bspforge._base.outputs import PAGE, Outputs
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.pipeline import check_maps
from bspforge._levels.sources import OZONE, identify

_WORLD_OPTIONS = "html", "threads"


def _check_world(
    path: str, options: CheckOptions, outputs: Outputs
) -> tuple[tuple[MapCheck, ...], list[Notice]]:
    from bspforge._ozone.check.pipeline import check_world  # noqa: PLC0415 - numpy: 100 ms

    defaults = vars(CheckOptions())
    for name, value in vars(options).items():
        if value and value != defaults[name] and name not in _WORLD_OPTIONS:
            flag = name.replace("_", "-").replace("views", "view")
            raise BspforgeError(f"{printable(path)}: --{flag} is only for Doom's maps")
    checked, page = check_world(path, with_page=options.html is not None)
    return (checked,), outputs.write({os.fspath(options.html): page} if options.html else {})


def check(
    source: str | os.PathLike[str],
    options: CheckOptions | None = None,
    *,
    progress: Callable[[float], object] | None = None,
) -> CheckReport:
    """Check a file's maps against the engine's limits, and find their faults.

    Args:
        source: A WAD, a PK3 or an OZONE world.
        options: None means the defaults.
        progress: Called now and then, on the calling thread, with the share done from 0 to 1.
            An exception from it cancels the check.

    Raises:
        BspforgeError: The file or a map cannot be read, or the page cannot be written.
    """
    started, path = time.perf_counter(), os.fspath(source)
    options = options or CheckOptions()
    with Outputs(path, options.compat) as outputs:
        if options.html is not None:
            outputs.claim(os.fspath(options.html), PAGE)
        if identify([path]).game == OZONE:
            maps, notices = _check_world(path, options, outputs)
        else:
            maps, notices = check_maps(path, options, outputs, progress)
    if progress:
        progress(1.0)
    return CheckReport(
        source=path,
        passed=all(checked.passed for checked in maps),
        maps=maps,
        seconds=time.perf_counter() - started,
        notices=tuple(notices),
    )

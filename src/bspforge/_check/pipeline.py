"""A whole check: read the file, examine its maps, write the page."""

import os
import time
from collections.abc import Callable
from contextlib import closing

from bspforge import _core
from bspforge._archive import files
from bspforge._build.in_memory import patch_in_memory
from bspforge._build.machine import usable_cores
from bspforge._build.options import BuildOptions
from bspforge._check.examination import Examination
from bspforge._check.options import CheckOptions
from bspforge._check.report import CheckReport, MapCheck
from bspforge._check.subject import Subject
from bspforge._doom.maps import load_maps
from bspforge._errors import BspforgeError, located, printable
from bspforge._notice import Notice
from bspforge._ozone.kind import is_world

_POLL_SECONDS = 0.05  # Python sees Ctrl-C only between waits


def _check_target(source: str, target: str | os.PathLike[str] | None) -> None:
    if target is not None:
        with located(printable(path := os.fspath(target))):
            files.check_writable(path)
            if files.same_file(path, source):
                raise BspforgeError("this would replace the file that is checked")


def _suggest(source: str, target: str, examined: list[Examination]) -> Notice:
    from bspforge._check.suggest import HEADING, suggestion

    with located(printable(source)):
        text, count = suggestion(source, [examination.subject for examination in examined])
    with located(printable(target)):
        old = files.read_file(target, 2**31)[0] if os.path.exists(target) else b""
        if old and not old.startswith(HEADING.encode()):
            raise BspforgeError("this file is no earlier suggestion, so it is not replaced")
        files.replace_file(target, [text.encode()])
    return Notice(kind="suggested", message=f"Wrote {printable(target)}; edits: {count:,}")


def _check_maps(
    path: str, options: CheckOptions, progress: Callable[[float], object] | None
) -> tuple[tuple[MapCheck, ...], list[Notice]]:
    entries = load_maps(path, options.maps)
    notices: list[Notice] = []
    if options.compat is not None:
        homes, rebuild = [(path, entry) for entry in entries], BuildOptions(threads=options.threads)
        notices = patch_in_memory(options.compat, homes, rebuild, complete=options.maps is None)
    examined: list[Examination] = []
    with closing(_core.Pool(options.threads or usable_cores())) as pool:
        for done, entry in enumerate(entries):
            with located(printable(path)), located(entry.place):
                examined.append(Examination(Subject(entry, options.game, pool), options))
            sweep = examined[-1].sweep
            while sweep and not sweep.task.wait(_POLL_SECONDS):
                if progress:
                    progress((done + sweep.task.progress()) / len(entries))
        maps = tuple(examination.result() for examination in examined)
        if options.suggest is not None:
            notices.append(_suggest(path, os.fspath(options.suggest), examined))
        if options.html is not None:
            from bspforge._check.page.document import write_page
            from bspforge._check.page.packing import pack_map

            write_page(
                os.fspath(options.html),
                path,
                "page.html",
                checks=maps,
                places=[entry.place for entry in entries],
                maps=list(map(pack_map, examined, maps)),
            )
    return maps, notices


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
    _check_target(path, options.html)
    _check_target(path, options.suggest)
    notices: list[Notice] = []
    if is_world(path):
        from bspforge._check.world.pipeline import check_world

        maps: tuple[MapCheck, ...] = (check_world(path, options),)
    else:
        maps, notices = _check_maps(path, options, progress)
    if progress:
        progress(1.0)
    return CheckReport(
        source=path,
        passed=all(checked.passed for checked in maps),
        maps=maps,
        seconds=time.perf_counter() - started,
        notices=tuple(notices),
    )

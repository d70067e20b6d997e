"""A whole check: read the file, examine its maps, write the page."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import closing

from bspforge._base.check_report import CheckReport, MapCheck
from bspforge._base.errors import located, printable
from bspforge._base.findings import Notice
from bspforge._base.machine import start_pool
from bspforge._base.outputs import PAGE, Kind, Outputs
from bspforge._doom.build.in_memory import patch_in_memory
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.check.examination import Examination
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.subject import Subject
from bspforge._doom.map.entries import load_maps
from bspforge._ozone.kind import is_world

_POLL_SECONDS = 0.05  # Python sees Ctrl-C only between waits


_Contents = dict[str, Iterable[bytes]]
_Outcome = tuple[tuple[MapCheck, ...], list[Notice], _Contents]


def _claim(outputs: Outputs, options: CheckOptions) -> None:
    if options.html is not None:
        outputs.claim(os.fspath(options.html), PAGE)
    if options.suggest is not None:
        from bspforge._doom.check.suggest import HEADING

        outputs.claim(os.fspath(options.suggest), Kind("earlier suggestion", HEADING.encode()))


def _check_world(path: str, options: CheckOptions) -> _Outcome:
    from bspforge._ozone.check.pipeline import check_world

    checked, page = check_world(path, options)
    return (checked,), [], {os.fspath(options.html): page} if options.html and page else {}


def _check_maps(
    path: str, options: CheckOptions, progress: Callable[[float], object] | None
) -> _Outcome:
    entries = load_maps(path, options.maps)
    notices: list[Notice] = []
    if options.compat is not None:
        homes, rebuild = [(path, entry) for entry in entries], BuildOptions(threads=options.threads)
        notices = patch_in_memory(options.compat, homes, rebuild, complete=options.maps is None)
    examined: list[Examination] = []
    contents: _Contents = {}
    with closing(start_pool(options.threads)[0]) as pool:
        for done, entry in enumerate(entries):
            with located(printable(path)), located(entry.place):
                examined.append(Examination(Subject(entry, options.game, pool), options))
            sweep = examined[-1].sweep
            while sweep and not sweep.task.wait(_POLL_SECONDS):
                if progress:
                    progress((done + sweep.task.progress()) / len(entries))
        maps = tuple(examination.result() for examination in examined)
        if options.suggest is not None:
            from bspforge._doom.check.suggest import suggestion

            with located(printable(path)):
                text, count = suggestion(path, [examination.subject for examination in examined])
            contents[target := os.fspath(options.suggest)] = [text.encode()]
            message = f"Wrote {printable(target)}; edits: {count:,}"
            notices.append(Notice(kind="suggested", message=message))
        if options.html is not None:
            from bspforge._doom.check.page.document import encode_page
            from bspforge._doom.check.page.packing import pack_map

            contents[os.fspath(options.html)] = encode_page(
                path,
                "page.html",
                checks=maps,
                places=[entry.place for entry in entries],
                maps=list(map(pack_map, examined, maps)),
            )
    return maps, notices, contents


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
        _claim(outputs, options)
        maps, notices, contents = (
            _check_world(path, options) if is_world(path) else _check_maps(path, options, progress)
        )
        notices += outputs.write(contents)
    if progress:
        progress(1.0)
    return CheckReport(
        source=path,
        passed=all(checked.passed for checked in maps),
        maps=maps,
        seconds=time.perf_counter() - started,
        notices=tuple(notices),
    )

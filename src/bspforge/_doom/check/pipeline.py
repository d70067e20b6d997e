"""A check of Doom's maps: read the file, examine each map, write the page."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing

from bspforge._base.check_report import MapCheck
from bspforge._base.errors import located, printable
from bspforge._base.findings import Notice
from bspforge._base.machine import start_pool
from bspforge._base.outputs import Kind, Outputs
from bspforge._doom.build.in_memory import patch_in_memory
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.check.examination import Examination
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.subject import Subject
from bspforge._doom.map.entries import load_maps

_POLL_SECONDS = 0.05  # Python sees Ctrl-C only between waits


def check_maps(
    path: str, options: CheckOptions, outputs: Outputs, progress: Callable[[float], object] | None
) -> tuple[tuple[MapCheck, ...], list[Notice]]:
    """The caller has claimed the page's file in `outputs`."""
    if options.suggest is not None:
        from bspforge._doom.check.suggest import HEADING

        outputs.claim(os.fspath(options.suggest), Kind("earlier suggestion", HEADING.encode()))
    entries = load_maps(path, options.maps)
    notices: list[Notice] = []
    if options.compat is not None:
        homes, rebuild = [(path, entry) for entry in entries], BuildOptions(threads=options.threads)
        notices = patch_in_memory(options.compat, homes, rebuild, complete=options.maps is None)
    examined: list[Examination] = []
    contents: dict[str, Iterable[bytes]] = {}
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
            from bspforge._doom.check.page.packing import pack_map
            from bspforge._web.pages import render_report

            contents[os.fspath(options.html)] = render_report(
                "_doom/check/page",
                path,
                checks=maps,
                places=[entry.place for entry in entries],
                maps=list(map(pack_map, examined, maps)),
            )
    return maps, notices + outputs.write(contents)

"""A check of Doom's maps: read the file, examine each map, write the page."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing

from bspforge import _core
from bspforge._base.check_report import MapCheck
from bspforge._base.errors import located, printable
from bspforge._base.findings import Notice
from bspforge._base.machine import start_pool
from bspforge._base.outputs import Kind, Outputs
from bspforge._doom.build.in_memory import patch_in_memory
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.check.examination import Examination, examine
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.project.files import Project, open_project
from bspforge._doom.check.subject import read_subject
from bspforge._doom.map.entries import MapEntry, load_maps

_SUGGESTION_HEADING = "// Suggested by bspforge"


def _examine_all(
    entries: list[MapEntry],
    options: CheckOptions,
    project: Project,
    pool: _core.Pool,
    progress: Callable[[float], object] | None,
) -> list[Examination]:
    examined: list[Examination] = []

    def report(share: float) -> None:
        if progress:
            progress((len(examined) + share) / len(entries))

    for entry in entries:
        with entry.located():
            subject = read_subject(entry, pool, options, project)
            examined.append(examine(subject, options, report))
    return examined


def check_maps(
    path: str, options: CheckOptions, outputs: Outputs, progress: Callable[[float], object] | None
) -> tuple[tuple[MapCheck, ...], list[Notice]]:
    """The caller has claimed the page's file in `outputs`."""
    if options.suggest is not None:
        kind = Kind("earlier suggestion", _SUGGESTION_HEADING.encode())
        outputs.claim(os.fspath(options.suggest), kind)
    entries = load_maps(path, options.maps)
    notices: list[Notice] = []
    if options.compat is not None:
        rebuild = BuildOptions(threads=options.threads)
        notices = patch_in_memory(options.compat, entries, rebuild, complete=options.maps is None)
    contents: dict[str, Iterable[bytes]] = {}
    with open_project(path, options) as project, closing(start_pool(options.threads)[0]) as pool:
        examined = _examine_all(entries, options, project, pool, progress)
        notices += project.notices
        if options.suggest is not None:
            from bspforge._doom.check.suggest import suggestion  # noqa: PLC0415 - lark: 40 ms

            with located(printable(path)):
                subjects = [examination.subject for examination in examined]
                text, count = suggestion(_SUGGESTION_HEADING, path, subjects)
            contents[target := os.fspath(options.suggest)] = [text.encode()]
            message = f"Wrote {printable(target)}; edits: {count:,}"
            notices.append(Notice(kind="suggested", message=message))
        if options.html is not None:
            from bspforge._doom.check.page.packing import render  # noqa: PLC0415 - jinja2: 30 ms

            contents[os.fspath(options.html)] = render(path, examined)
    return tuple(examination.result for examination in examined), notices + outputs.write(contents)

"""A check of Doom's maps: read the files, examine each map, write the page."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial

from bspforge import _core
from bspforge._base.check_report import MapCheck
from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.findings import Notice
from bspforge._base.machine import start_pool
from bspforge._base.outputs import Kind, Outputs
from bspforge._base.record import changed
from bspforge._doom.build.in_memory import patch_in_memory
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.check.examination import Examination, Progress, start_examining
from bspforge._doom.check.fingerprint import fingerprints
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.project.files import Project, open_project
from bspforge._doom.check.subject import read_subject
from bspforge._doom.map.entries import MapEntry, load_maps, open_maps

_SUGGESTION_HEADING = "// Suggested by bspforge"


# From a map's file, its result and a function for its fingerprints, to the result with its verdict.
Verdict = Callable[[str, MapCheck, Callable[[], tuple[str, str]]], MapCheck]
# From a map that was swept to its result with fixes. The last function is called now and then.
Fixer = Callable[[Examination, CheckOptions, Callable[[], object]], MapCheck]


def _chosen_maps(paths: Sequence[str], names: Sequence[str] | None) -> list[list[MapEntry]]:
    """For each file. Of several files, only one need have a map that is named."""
    if len(paths) == 1 or names is None:
        return [load_maps(path, names) for path in paths]
    wanted = {name.upper() for name in names}
    found = [[e for e in open_maps(path, names).maps if e.name.upper() in wanted] for path in paths]
    if missing := wanted.difference(entry.name.upper() for maps in found for entry in maps):
        raise BspforgeError(f"none of the files has a map {printable(', '.join(sorted(missing)))}")
    return found


def examine_maps(
    entries: Sequence[MapEntry],
    options: CheckOptions,
    project: Project,
    pool: _core.Pool,
    progress: Progress,
    *,
    verdict: Verdict = lambda _path, result, _hashes: result,
    fixer: Fixer | None,
    sweeps: bool = True,
) -> Iterator[Examination]:
    """Each map is started before the last is waited for, so that the core's threads have work."""

    def start(entry: MapEntry) -> Callable[[Progress], Examination]:
        with entry.located():
            return start_examining(
                read_subject(entry, pool, options, project), options, sweeps=sweeps
            )

    started = map(start, entries)
    following = next(started, None)
    for entry in entries:
        finish, following = following, next(started, None)
        assert finish
        with entry.located():
            found = finish(progress)
        hashes = partial(fingerprints, found.subject, found.result)
        found = changed(found, result=verdict(entry.path, found.result, hashes))
        if fixer:
            with entry.located():
                found = changed(found, result=fixer(found, options, lambda: progress(1)))
        yield found


def check_maps(
    paths: Sequence[str],
    options: CheckOptions,
    outputs: Outputs,
    verdict: Verdict,
    fixer: Fixer | None,
    progress: Callable[[float], object] | None,
) -> tuple[list[MapCheck], list[Notice]]:
    """The caller has claimed the page's file in `outputs`. `--suggest` takes one path."""
    if options.suggest is not None:
        kind = Kind("earlier suggestion", _SUGGESTION_HEADING.encode())
        outputs.claim(os.fspath(options.suggest), kind)
    files = _chosen_maps(paths, options.maps)
    entries = [entry for maps in files for entry in maps]
    notices: list[Notice] = []
    if options.compat is not None:
        rebuild = BuildOptions(threads=options.threads)
        notices = patch_in_memory(options.compat, entries, rebuild, complete=options.maps is None)
    examined: list[Examination] = []

    def report(share: float) -> None:
        if progress:
            progress((len(examined) + share) / len(entries))

    contents: dict[str, Iterable[bytes]] = {}
    with closing(start_pool(options.threads)[0]) as pool:
        for path, maps in zip(paths, files, strict=True):
            with open_project(path, options) as project:
                for each in examine_maps(
                    maps, options, project, pool, report, verdict=verdict, fixer=fixer
                ):
                    # The heat holds every state of the map, so it is only kept for the page.
                    examined += [changed(each, heat=None) if options.html is None else each]
                notices += [notice for notice in project.notices if notice not in notices]
                if options.suggest is not None:
                    target = os.fspath(options.suggest)
                    contents[target], notice = _suggestion(path, target, examined)
                    notices.append(notice)
        if options.html is not None:
            from bspforge._doom.check.page.packing import page_of  # noqa: PLC0415 - jinja2: 30 ms

            contents[os.fspath(options.html)] = page_of(paths, examined, options)
    return [examination.result for examination in examined], notices + outputs.write(contents)


def _suggestion(path: str, target: str, examined: list[Examination]) -> tuple[list[bytes], Notice]:
    from bspforge._doom.check.suggest import suggestion  # noqa: PLC0415 - lark: 40 ms

    with located(printable(path)):
        text, count = suggestion(_SUGGESTION_HEADING, path, [each.subject for each in examined])
    message = f"Wrote {printable(target)}; edits: {count:,}"
    return [text.encode()], Notice(kind="suggested", message=message)

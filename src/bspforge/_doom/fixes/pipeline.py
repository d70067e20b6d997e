"""A whole run of `fix`: read the file, mend each map, write the result."""

import os
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial

from bspforge import _core
from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import same_file
from bspforge._base.findings import Notice
from bspforge._base.machine import start_pool
from bspforge._base.outputs import Outputs
from bspforge._doom.bsp.tree_lumps import find_tree
from bspforge._doom.build.in_memory import build_in_memory
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.output import claim_output, encode_output
from bspforge._doom.build.selection import select_maps
from bspforge._doom.check.project.files import Project, open_project
from bspforge._doom.check.subject import read_subject
from bspforge._doom.fixes.mending import mend
from bspforge._doom.fixes.options import FixOptions, check_options
from bspforge._doom.fixes.rebuilds import swept
from bspforge._doom.fixes.report import FixedMap, FixReport
from bspforge._doom.map.entries import MapEntry, open_maps
from bspforge._doom.map.formats import HEXEN


def _fix_map(
    entry: MapEntry,
    options: FixOptions,
    project: Project,
    pool: _core.Pool,
    meanwhile: Callable[[], object],
) -> FixedMap | None:
    """Revises the entry. None if vanilla cannot draw the map."""
    checking = check_options(options)
    steps: tuple[str, ...] = ()
    if not entry.format.is_text and not find_tree(entry.contents()):
        build_in_memory(entry, BuildOptions(threads=options.threads))
        steps = ("Build the map, which has no nodes.",)
    if not (start := swept(read_subject(entry, pool, checking, project), checking, meanwhile)):
        return None
    if not (before := start.heat.found.overflowing):
        return FixedMap(name=entry.name, before=0, after=0, steps=steps, changes=())
    mended = mend(start, checking, options.allow, meanwhile)
    entry.revise(mended.entry.revised)
    return FixedMap(
        name=entry.name,
        before=before,
        after=mended.found.overflowing,
        steps=steps + mended.sentences,
        changes=mended.changes,
    )


def _unswept(entry: MapEntry) -> Notice:
    text = f"{entry.name}: vanilla cannot read its format or its nodes, so it is left as it is"
    text += "; if it is for Hexen itself, give --game hexen" * (entry.format is HEXEN)
    return Notice(kind="map-skipped", message=text)


def fix(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str],
    options: FixOptions | None = None,
    *,
    progress: Callable[[float], object] | None = None,
) -> FixReport:
    """Edit and rebuild the maps whose views overflow vanilla's renderer.

    Args:
        source: The WAD or PK3 to read. It is never changed.
        output: The file to write, whole or not at all.
        options: None means the defaults: only edits that no player could see.
        progress: Called now and then, on the calling thread, with the share done from 0 to 1.
            An exception from it cancels the run.

    Raises:
        BspforgeError: The input is at fault, or a file cannot be read or written.
    """
    started, options = time.perf_counter(), options or FixOptions()
    source, output, report = os.fspath(source), os.fspath(output), progress or (lambda _: None)
    storing = BuildOptions(maps=options.maps, dry_run=options.dry_run)
    maps: list[FixedMap] = []
    with Outputs(source) as outputs:
        file = open_maps(source, storing.maps)
        if same_file(source, output) and not options.dry_run:
            raise BspforgeError(
                f"{printable(output)}: fix never works in place; name another output"
            )
        claim_output(outputs, file, output, storing)
        selection = select_maps(file, storing, only_patched=False)
        notices = selection.notices.copy()
        with (
            closing(start_pool(options.threads)[0]) as pool,
            open_project(source, check_options(options)) as project,
        ):
            outputs.check()  # against the project's files, too
            for i, entry in enumerate(selection.maps):
                meanwhile = partial(report, i / len(selection.maps))
                with entry.located():
                    fixed = _fix_map(entry, options, project, pool, meanwhile)
                maps += filter(None, [fixed])
                notices += [] if fixed else [_unswept(entry)]
        with located(printable(output)):
            changes = {entry: entry.revised for entry in file.maps if entry.revised}
            chunks, _ = encode_output(file, changes, storing)
        notices += outputs.write({} if options.dry_run else {output: chunks})
    report(1.0)
    return FixReport(
        source=source,
        output=None if options.dry_run else output,
        maps=tuple(maps),
        notices=tuple(notices),
        seconds=time.perf_counter() - started,
    )

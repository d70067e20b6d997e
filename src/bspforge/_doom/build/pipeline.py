"""A whole build: read the sources, build their maps, write the result."""

import os
import time
from collections.abc import Sequence
from contextlib import closing

from bspforge._base.errors import located, printable
from bspforge._base.findings import Notice
from bspforge._base.machine import core_name, start_pool
from bspforge._base.outputs import Outputs
from bspforge._base.record import changed
from bspforge._doom.build import run
from bspforge._doom.build.option_files import read_option_files
from bspforge._doom.build.options import BuildOptions, searches
from bspforge._doom.build.output import claim_output, encode_output
from bspforge._doom.build.report import BuildReport
from bspforge._doom.build.run import OnBest, Progress, Watchers
from bspforge._doom.build.selection import Selection, gl_notices, idle_flag_notices, select_maps
from bspforge._doom.build.side_files import claim_side_files, side_files
from bspforge._doom.build.storage import Storage
from bspforge._doom.map.entries import MapFile, open_maps

Path = str | os.PathLike[str]


def build(
    source: Path | Sequence[Path],
    output: Path | None = None,
    options: BuildOptions | None = None,
    *,
    progress: Progress | None = None,
    best_so_far: OnBest | None = None,
) -> BuildReport:
    """Build the nodes, blockmap and reject of the maps in a WAD or PK3.

    Args:
        source: The WAD or PK3 to read; or several WADs to merge, where a later map replaces an
            earlier one.
        output: The file to write, whole or not at all. None replaces the source.
        options: None means the defaults.
        progress: Called now and then, on the calling thread, with the share done from 0 to 1.
            An exception from it cancels the build.
        best_so_far: Called likewise during the search of effort "best".
            KeyboardInterrupt ends that search and keeps its result.

    Raises:
        BspforgeError: The input is at fault or over a limit, or a file cannot be read or written.
        ValueError: Merging, extracting or patching was asked for without an output.
    """
    return run_build(source, output, options or BuildOptions(), progress, best_so_far)


def patch(
    source: Path,
    compat: Path,
    output: Path,
    options: BuildOptions | None = None,
    *,
    progress: Progress | None = None,
) -> BuildReport:
    """Apply one of Helion's Compatibility files, and rebuild the maps that it changes.

    The arguments are as for `build`.

    Raises:
        BspforgeError: As for `build`; or the file is at fault, or is not for this archive.
    """
    options = changed(options or BuildOptions(), compat=compat)
    return run_build(source, output, options, progress, None, only_patched=True)


def run_build(
    source: Path | Sequence[Path],
    output: Path | None,
    options: BuildOptions,
    progress: Progress | None,
    best_so_far: OnBest | None,
    *,
    storage: Storage | None = None,
    only_patched: bool = False,
) -> BuildReport:
    started = time.perf_counter()
    paths = [
        os.fspath(path) for path in ([source] if isinstance(source, str | os.PathLike) else source)
    ]
    check_usage(paths, output, options)
    output = paths[0] if output is None else os.fspath(output)

    with Outputs(*paths, options.compat) as outputs:
        file = _open_sources(paths, options)
        claim_output(outputs, file, output, options)
        selection = select_maps(file, options, only_patched=only_patched)
        watchers = Watchers(progress=progress, best_so_far=best_so_far)
        return build_and_write(
            file, selection, outputs, output, options, storage or Storage(), watchers, started
        )


def _open_sources(paths: Sequence[str], options: BuildOptions) -> MapFile:
    files = [open_maps(path, options.maps) for path in paths]
    if len(files) == 1:
        return files[0]
    from bspforge._doom.map.combine import merge_files  # noqa: PLC0415 - seldom needed

    return merge_files(files)


def build_and_write(
    file: MapFile,
    selection: Selection,
    outputs: Outputs,
    output: str,
    options: BuildOptions,
    storage: Storage,
    watchers: Watchers,
    started: float,
) -> BuildReport:
    """Build the selected maps and write `output`, which the caller has claimed.

    Lumps that entries have revised in memory are written too. Afterwards the entries have the
    built lumps.
    """
    option_files, read_notices = read_option_files(file, options)
    if options.from_ is not None:
        from bspforge._doom.build.start_tree import read_start_maps  # noqa: PLC0415 - seldom needed

        with outputs.unguarded():
            option_files = changed(option_files, start_maps=read_start_maps(options.from_, output))
    notices = [*selection.notices, *gl_notices(selection, options), *read_notices]
    notices += idle_flag_notices(options)

    pool, threads = start_pool(run.thread_count(options))
    with closing(pool):
        jobs = run.start_maps(selection, options, option_files, storage, pool)
        claim_side_files(outputs, output, options, jobs)
        search_notices: list[Notice] = []
        if searches(options):
            end = options.time and started + options.time
            maps, search_notices = run.search_and_finish_maps(jobs, threads, end, started, watchers)
        else:
            maps = run.finish_maps(jobs, watchers.progress)
    if watchers.progress:
        watchers.progress(1.0)

    changes = {entry: entry.revised for entry in file.maps if entry.revised}
    changes |= {built.entry: {**built.entry.revised, **built.lumps} for built in maps}
    contents = side_files(output, options, maps)
    with located(printable(output)):
        chunks, output_notices = encode_output(file, changes, options)
    output_notices += outputs.write(contents if options.dry_run else contents | {output: chunks})
    for built in maps:
        built.entry.revise(built.lumps)
    return BuildReport(
        source=file.paths[0],
        output=None if options.dry_run else output,
        maps=tuple(built.report for built in maps),
        notices=(*notices, *search_notices, *output_notices),
        core=core_name(),
        threads=threads,
        seconds=time.perf_counter() - started,
    )


def check_usage(paths: Sequence[str], output: Path | None, options: BuildOptions) -> None:
    if not paths:
        raise ValueError("there is no WAD to read")
    if output is None and not options.dry_run and (len(paths) > 1 or options.extract):
        raise ValueError("merging and extracting need an output file")
    if output is None and not options.dry_run and options.compat is not None:
        raise ValueError("patching needs an output file: a second run in place would patch twice")

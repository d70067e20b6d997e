"""A whole build: read the sources, build their maps, write the result."""

import os
import time
from collections.abc import Sequence

from bspforge._base.errors import located, printable
from bspforge._base.machine import core_name
from bspforge._base.outputs import Outputs
from bspforge._base.record import changed
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.output import claim_output, encode_output
from bspforge._doom.build.report import BuildReport
from bspforge._doom.build.run import OnBest, Progress, Run
from bspforge._doom.build.side_files import SideFiles
from bspforge._doom.build.sources import Sources
from bspforge._doom.build.storage import Storage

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
        sources = Sources(paths, options.maps)
        claim_output(outputs, sources, output, options)
        side_files = SideFiles(outputs, output, options)
        settings, notices = sources.settings() if options.extract else ([], [])
        run = Run(
            sources,
            options,
            started,
            progress,
            best_so_far,
            storage=storage or Storage(),
            only_patched=only_patched,
            before_waiting=side_files.claim_for,
        )
        contents = side_files.contents(run)
        with located(printable(output)):
            chunks = encode_output(sources, run.changes(), options, settings)
        notices += outputs.write(contents if options.dry_run else contents | {output: chunks})

    return BuildReport(
        source=paths[0],
        output=None if options.dry_run else output,
        maps=tuple(run.reports),
        notices=(*run.notices, *notices),
        core=core_name(),
        threads=run.threads,
        seconds=time.perf_counter() - started,
    )


def check_usage(paths: Sequence[str], output: Path | None, options: BuildOptions) -> None:
    if not paths:
        raise ValueError("there is no WAD to read")
    if output is None and not options.dry_run and (len(paths) > 1 or options.extract):
        raise ValueError("merging and extracting need an output file")
    if output is None and not options.dry_run and options.compat is not None:
        raise ValueError("patching needs an output file: a second run in place would patch twice")

"""A whole build: read a WAD, build its maps side by side, write it."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing

from bspforge import _core
from bspforge._archive import files
from bspforge._archive.wad import MAX_BYTES, Wad, decode_wad, encode_wad
from bspforge._build.machine import core_name, usable_cores
from bspforge._build.map_build import MapBuild
from bspforge._build.options import BuildOptions
from bspforge._build.report import BuildReport, MapReport, Notice
from bspforge._doom.maps import MapEntry, find_maps, replace_lumps, select_maps
from bspforge._errors import BspforgeError, located, printable

Progress = Callable[[float], object]

_POLL_SECONDS = 0.05  # Python sees Ctrl-C only between waits
_UNBUILT_FORMATS = {"udmf": "UDMF", "doom64": "Doom 64"}


def _buildable(maps: list[MapEntry], named: bool) -> tuple[list[MapEntry], list[Notice]]:
    usable = [entry for entry in maps if entry.format not in _UNBUILT_FORMATS]
    notices = []
    for entry in maps:
        if other := _UNBUILT_FORMATS.get(entry.format):
            text = f"{entry.name}: only Doom and Hexen formats are built, and this is {other}"
            if named or not usable:
                raise BspforgeError(text)
            notices.append(Notice(kind="map-skipped", message=f"{text}; it is left as it is"))
        elif entry.followed_by.startswith("GL_"):
            text = f"{entry.name}: the GL nodes after it are kept, and may no longer match"
            notices.append(Notice(kind="gl-nodes", message=text))
    return usable, notices


def _in_order(builds: list[MapBuild], progress: Progress | None) -> Iterator[MapBuild]:
    """Yield each build once it has ended."""
    total = sum(build.weight for build in builds) or 1
    for build in builds:
        while not build.job.wait(_POLL_SECONDS):
            if progress:
                progress(sum(other.weight * other.job.progress() for other in builds) / total)
        yield build
    if progress:
        progress(1.0)


def _build_maps(
    wad: Wad, maps: list[MapEntry], options: BuildOptions, threads: int, progress: Progress | None
) -> tuple[Wad, list[MapReport]]:
    builds, changes, reports = [], [], []
    with closing(_core.Pool(threads)) as pool:
        for entry in maps:
            with located(entry.name):
                builds.append(MapBuild(entry, options, pool))
        for build in _in_order(builds, progress):
            with located(build.entry.name):
                lumps, report = build.finish()
            changes.append((build.entry, lumps))
            reports.append(report)
    return Wad(wad.kind, replace_lumps(wad.lumps, changes)), reports


def build(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    options: BuildOptions | None = None,
    *,
    progress: Progress | None = None,
) -> BuildReport:
    """Build the nodes, blockmap and reject of a WAD's maps.

    Args:
        source: The WAD to read.
        output: The WAD to write, whole or not at all. None replaces the source.
        options: None means the defaults.
        progress: Called now and then, on the calling thread, with the share done from 0 to 1.
            An exception from it cancels the build.

    Raises:
        BspforgeError: The input is at fault or over a limit, or a file cannot be read or written.
    """
    started = time.perf_counter()
    options = options or BuildOptions()
    source = os.fspath(source)
    output = source if output is None else os.fspath(output)
    threads = options.threads or usable_cores()

    with located(printable(source)):
        data, stamp = files.read_file(source, MAX_BYTES)
        wad = decode_wad(data)
        maps = select_maps(find_maps(wad.lumps), options.maps)
        maps, notices = _buildable(maps, named=options.maps is not None)
    if not options.dry_run:
        with located(printable(output)):
            files.check_writable(output)
    with located(printable(source)):
        wad, reports = _build_maps(wad, maps, options, threads, progress)
        chunks = encode_wad(wad)
    if not options.dry_run:
        with located(printable(output)):
            files.replace_file(output, chunks, stamp if files.same_file(source, output) else None)

    return BuildReport(
        source=source,
        output=None if options.dry_run else output,
        maps=tuple(reports),
        notices=tuple(notices),
        core=core_name(),
        threads=threads,
        seconds=time.perf_counter() - started,
    )

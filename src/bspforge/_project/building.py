"""Building a project's maps together, each with its own flags and from its own old tree."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing

from bspforge import _core
from bspforge._base.findings import Notice
from bspforge._base.machine import start_pool
from bspforge._base.record import Record, changed
from bspforge._base.wad import Lump
from bspforge._doom.build import run
from bspforge._doom.build.map_job import MapJob
from bspforge._doom.build.option_files import read_option_files
from bspforge._doom.build.options import BuildOptions, searches
from bspforge._doom.build.output import rebuilt_wad
from bspforge._doom.build.selection import idle_flag_notices, select_maps
from bspforge._doom.build.storage import Storage
from bspforge._doom.map.entries import MapEntry, MapFile, find_maps, open_maps
from bspforge._project.map_sources import MapSource


class Order(Record):
    """A map to build. `own` is its slot's old build, and `spare` are those that no map has now."""

    source: MapSource
    options: BuildOptions
    own: list[Lump] | None
    spare: Sequence[list[Lump]]


def _start_maps(order: Order, name: str) -> list[MapEntry] | None:
    """A build takes the one of its own name, and failing that the one that fits best."""
    if order.options.nodes == "keep":
        return None
    found = []
    for lumps in filter(None, [*order.spare, order.own]):
        found.append(entry := find_maps(lumps)[0])
        entry.name = name if lumps is order.own else ""
    if order.options.from_ is not None and not order.own:
        found += open_maps(str(order.options.from_)).maps
    return found or None


def _start(order: Order, file: MapFile, pool: _core.Pool, notices: list[Notice]) -> list[MapJob]:
    name = file.maps[0].name
    starts = _start_maps(order, name)
    options = changed(
        order.options, maps=[name], nodes="improve" if starts else order.options.nodes
    )
    selection = select_maps(file, options, only_patched=False)
    option_files, read_notices = read_option_files(file, options)
    notices += *selection.notices, *read_notices, *idle_flag_notices(options)
    return run.start_maps(
        selection, options, changed(option_files, start_maps=starts), Storage(), pool
    )


def build_maps(
    orders: Sequence[Order], watchers: run.Watchers, notices: list[Notice]
) -> Iterator[tuple[list[Lump], list[Notice]]]:
    """Each map's lumps and warnings. Those about no one map are added to `notices`."""
    started, files = time.perf_counter(), [order.source.alone() for order in orders]
    own: list[list[Notice]] = [[] for _ in orders]
    pool, threads = start_pool(min(run.thread_count(order.options) for order in orders))
    with closing(pool):
        jobs = [
            job
            for each in zip(orders, files, own, strict=True)
            for job in _start(*each[:2], pool, each[2])
        ]
        if any(searches(job.options) for job in jobs):
            seconds = max(job.options.time or 0 for job in jobs)
            end = started + seconds if seconds else None
            maps, interruptions = run.search_and_finish_maps(jobs, threads, end, started, watchers)
            notices += interruptions
        else:
            maps = run.finish_maps(jobs, watchers.progress)
    built = {each.entry: each for each in maps}
    for order, file, warnings in zip(orders, files, own, strict=True):
        (entry,) = file.maps
        if entry in built:
            entry.revise(built[entry].lumps)
            is_asked_for = order.options.nodes == "improve"
            warnings += (
                n for n in built[entry].report.notices if is_asked_for or n.kind != "no-start-tree"
            )
        yield rebuilt_wad(file.wads[0], {entry: entry.revised}).lumps, warnings

"""Building maps side by side: Python prepares or finishes one while the core builds others."""

import time
from collections.abc import Callable, Sequence

from bspforge import _core
from bspforge._base.findings import Notice
from bspforge._base.machine import usable_cores
from bspforge._base.record import Record
from bspforge._doom.build.built_map import BuiltMap, finish_map
from bspforge._doom.build.map_job import MapJob, start_map, unbuildable_as_error
from bspforge._doom.build.option_files import OptionFiles
from bspforge._doom.build.options import BuildOptions, searches
from bspforge._doom.build.report import BestSoFar
from bspforge._doom.build.selection import Selection
from bspforge._doom.build.storage import Storage
from bspforge._doom.build.tree_build import first_tree

Progress = Callable[[float], object]
OnBest = Callable[[BestSoFar], object]

_MOST_SEARCH_THREADS = 16  # each may hold a table of 40 MB


class Watchers(Record):
    """The caller's callbacks; see `bspforge.build`."""

    progress: Progress | None = None
    best_so_far: OnBest | None = None


def thread_count(options: BuildOptions) -> int:
    threads = options.threads or usable_cores()
    return min(threads, _MOST_SEARCH_THREADS) if searches(options) else threads


def start_maps(
    selection: Selection,
    options: BuildOptions,
    files: OptionFiles,
    storage: Storage,
    pool: _core.Pool,
) -> list[MapJob]:
    jobs = []
    for entry, edits in selection.maps.items():
        with entry.located(), unbuildable_as_error():
            jobs.append(start_map(entry, options, files, storage, pool))
        jobs[-1].prepared.applied |= edits
    return jobs


def finish_maps(jobs: Sequence[MapJob], progress: Progress | None) -> list[BuiltMap]:
    """Wait for each map's first tree, and finish the map with it."""

    def show() -> None:
        if progress:
            done = sum(job.linedef_count * job.job.progress() for job in jobs)
            progress(done / (sum(job.linedef_count for job in jobs) or 1))

    built = []
    for job in jobs:
        with job.entry.located(), unbuildable_as_error():
            built.append(finish_map(job, first_tree(job, show)))
    return built


def search_and_finish_maps(
    jobs: Sequence[MapJob], threads: int, end: float | None, started: float, watchers: Watchers
) -> tuple[list[BuiltMap], list[Notice]]:
    """Search for better trees, and finish each map with its best.

    `end` and `started` are on the clock of `time.perf_counter`.
    """
    from bspforge._doom.build.search import search_trees  # noqa: PLC0415 - seldom needed

    def show(done: float = 0.0, best: BestSoFar | None = None) -> None:
        if best and watchers.best_so_far:
            watchers.best_so_far(best)
        if watchers.progress:
            watchers.progress(done)

    trees = []
    for job in jobs:
        with job.entry.located(), unbuildable_as_error():
            trees.append(first_tree(job, show))
    # Emitting and writing the result takes less than half of what the first build did.
    deadline = None if end is None else end - (time.perf_counter() - started) / 2
    trees, notices = search_trees(jobs, trees, threads, deadline, show)
    built = []
    for job, tree in zip(jobs, trees, strict=True):
        with job.entry.located(), unbuildable_as_error():
            built.append(finish_map(job, tree))
    return built, notices

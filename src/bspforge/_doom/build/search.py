"""Sharing a search's rounds out among a WAD's maps."""

import time
from collections.abc import Callable, Sequence

from bspforge._base.findings import Notice
from bspforge._base.record import changed
from bspforge._base.tasks import wait_for
from bspforge._doom.build import job_spec
from bspforge._doom.build.best_search import BestSearch
from bspforge._doom.build.map_job import MapJob, unbuildable_as_error
from bspforge._doom.build.options import searches
from bspforge._doom.build.overflow_search import OverflowSearch
from bspforge._doom.build.report import BestSoFar
from bspforge._doom.build.tree_build import BestTree, better_tree

Watcher = Callable[[float, BestSoFar], object]  # the float is the share done, from 0 to 1
_MapSearch = BestSearch | OverflowSearch

_POLL_SECONDS = 0.005


class _Scheduler:
    """Keeps one round running for each thread, of the maps that promise most."""

    def __init__(self, maps: Sequence[_MapSearch], threads: int) -> None:
        self._maps, self._threads = maps, threads
        self._started: dict[_MapSearch, float] = {}
        self.seconds = dict.fromkeys(maps, 0.0)

    def _collect(self) -> None:
        for search, since in list(self._started.items()):
            if search.has_ended(_POLL_SECONDS / len(self._started)):
                del self._started[search]
                self.seconds[search] += time.perf_counter() - since
                search.end_round()

    def _fill(self) -> None:
        waiting = [m for m in self._maps if not m.rounds.are_over and m not in self._started]
        waiting.sort(key=lambda search: search.priority(), reverse=True)
        for search in waiting[: self._threads - len(self._started)]:
            self._started[search] = time.perf_counter()  # first, as Ctrl-C may come in between
            search.start_round()

    def _share_done(self, began: float, deadline: float | None) -> float:
        if deadline is not None:
            return min((time.perf_counter() - began) / (deadline - began), 1)
        done = sum(m.job.linedef_count * m.share_done for m in self._maps)
        return done / sum(m.job.linedef_count for m in self._maps)

    def _best(self) -> BestSoFar:
        stats = [search.stats for search in self._maps]
        counts = [m.overflowing for m in self._maps if m.overflowing is not None]
        return BestSoFar(
            splits=sum(each.splits for each in stats),
            subsectors=sum(each.subsectors for each in stats),
            mean_depth=sum(each.visits / each.traffic for each in stats) / len(stats),
            overflowing=sum(counts) if counts else None,
        )

    def run(self, deadline: float | None, watch: Watcher) -> None:
        began = shown = time.perf_counter()
        while deadline is None or time.perf_counter() < deadline:
            self._fill()
            if not self._started:
                return
            self._collect()
            if time.perf_counter() >= shown:
                shown = time.perf_counter() + 0.1
                watch(self._share_done(began, deadline), self._best())

    def stop(self) -> None:
        for search in self._maps:
            search.halt()
        while self._started:
            self._collect()


def search_trees(
    jobs: Sequence[MapJob],
    trees: Sequence[BestTree],
    threads: int,
    deadline: float | None,
    watch: Watcher,
) -> tuple[list[BestTree], list[Notice]]:
    """Improve the trees until every map is done or the deadline has passed.

    The deadline is on the clock of `time.perf_counter`.
    """
    maps = {
        i: (OverflowSearch if job.options.goal == "vanilla" else BestSearch)(job, trees[i])
        for i, job in enumerate(jobs)
        if searches(job.options)
    }
    scheduler, notices = _Scheduler(list(maps.values()), threads), []
    try:
        scheduler.run(deadline, watch)
    except KeyboardInterrupt:
        text = "the search was interrupted; these are the best trees so far"
        notices.append(Notice(kind="search-interrupted", message=text))
    scheduler.stop()

    emitting = {
        i: refiner.emit(m.job.pool, job_spec.node_output(m.job.node_format, m.job.options))
        for i, m in maps.items()
        if (refiner := m.result())
    }
    best = list(trees)
    for i, emitted in emitting.items():
        with jobs[i].entry.located(), unbuildable_as_error():
            tree = better_tree(jobs[i], trees[i], wait_for(emitted), maps[i].goal)
        best[i] = changed(tree, seconds=tree.seconds + scheduler.seconds[maps[i]])
    return best, notices

"""Sharing a search's rounds out among a WAD's maps."""

import time
from collections.abc import Callable, Sequence

from bspforge import _core
from bspforge._doom.build.best_search import Deepening
from bspforge._doom.build.map_build import MapBuild
from bspforge._doom.build.options import searches
from bspforge._doom.build.overflow_search import Relief
from bspforge._doom.build.report import BestSoFar

Watcher = Callable[[float, BestSoFar], object]  # first, the share done
_MapSearch = Deepening | Relief

_POLL_SECONDS = 0.005


def _search_of(build: MapBuild, pool: _core.Pool) -> _MapSearch:
    options = build.tree.options
    return (Relief if options.goal == "vanilla" else Deepening)(build, options, pool)


class Search:
    def __init__(self, builds: Sequence[MapBuild], pool: _core.Pool, threads: int) -> None:
        self._maps = [_search_of(b, pool) for b in builds if searches(b.tree.options)]
        self._threads = threads
        self._started: dict[_MapSearch, float] = {}
        self._spent = dict.fromkeys(self._maps, 0.0)

    def _collect(self, seconds: float) -> None:
        for search, since in list(self._started.items()):
            if search.has_ended(seconds / len(self._started)):
                del self._started[search]
                self._spent[search] += time.perf_counter() - since
                search.take_stock()

    def _fill(self) -> None:
        waiting = [
            search
            for search in self._maps
            if not search.rounds.are_over and search not in self._started
        ]
        waiting.sort(key=lambda search: search.promise(), reverse=True)
        for search in waiting[: self._threads - len(self._started)]:
            self._started[search] = time.perf_counter()  # first, as Ctrl-C may come in between
            search.start()

    def _share_done(self, began: float, deadline: float | None) -> float:
        if deadline is not None:
            return min((time.perf_counter() - began) / (deadline - began), 1)
        done = sum(m.build.weight * m.share_done for m in self._maps)
        return done / sum(m.build.weight for m in self._maps)

    def _best(self) -> BestSoFar:
        shapes = [search.shape for search in self._maps]
        counts = [m.overflowing for m in self._maps if m.overflowing is not None]
        return BestSoFar(
            splits=sum(shape.splits for shape in shapes),
            subsectors=sum(shape.subsectors for shape in shapes),
            mean_depth=sum(shape.visits / shape.traffic for shape in shapes) / len(shapes),
            overflowing=sum(counts) if counts else None,
        )

    def run(self, deadline: float | None, watch: Watcher) -> None:
        """Until the deadline, on `time.perf_counter`'s clock, or until every map is done."""
        began = shown = time.perf_counter()
        while deadline is None or time.perf_counter() < deadline:
            self._fill()
            if not self._started:
                return
            self._collect(_POLL_SECONDS)
            if time.perf_counter() >= shown:
                shown = time.perf_counter() + 0.1
                watch(self._share_done(began, deadline), self._best())

    def finish(self) -> None:
        """Stop, and have each map grow the best tree found."""
        for search in self._maps:
            search.halt()
        while self._started:
            self._collect(_POLL_SECONDS)
        for search in self._maps:
            search.hand_over(self._spent[search])

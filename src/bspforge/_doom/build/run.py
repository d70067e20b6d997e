"""Building a WAD's maps side by side."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from bspforge import _core
from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.findings import Notice
from bspforge._base.machine import start_pool, usable_cores
from bspforge._doom.build.format_policy import why_unbuilt
from bspforge._doom.build.map_build import MapBuild
from bspforge._doom.build.options import BuildOptions, searches
from bspforge._doom.build.report import BestSoFar, MapReport
from bspforge._doom.build.sources import Sidecars, Sources
from bspforge._doom.build.storage import Storage
from bspforge._doom.map.entries import Change, MapEntry

Progress = Callable[[float], object]
OnBest = Callable[[BestSoFar], object]

_POLL_SECONDS = 0.05  # Python sees Ctrl-C only between waits
_MOST_SEARCH_THREADS = 16  # each may hold a table of 40 MB


def _buildable(maps: list[MapEntry], options: BuildOptions) -> tuple[list[MapEntry], list[Notice]]:
    usable = [entry for entry in maps if not why_unbuilt(entry, options)]
    notices = []
    for entry in maps:
        if reason := why_unbuilt(entry, options):
            if options.maps is not None or not usable:
                raise BspforgeError(f"{entry.name}: {reason}")
            text = f"{entry.name}: {reason}; it is left as it is"
            notices.append(Notice(kind="map-skipped", message=text))
    return usable, notices


def _idle_flags(options: BuildOptions) -> Iterator[Notice]:
    for flag, stage in (("rej", "reject"), ("merge_lines", "blockmap")):
        if getattr(options, flag) not in (False, "none") and getattr(options, stage) == "keep":
            text = f"--{flag.replace('_', '-')} has no effect while the {stage} is kept"
            yield Notice(kind="option-ignored", message=text)


def _container_notices(
    sources: Sources, maps: list[MapEntry], options: BuildOptions
) -> Iterator[Notice]:
    for text in sources.file.skipped:
        yield Notice(kind="map-skipped", message=f"{text}; it is left as it is")
    for entry in maps:
        if entry.gl_lumps and options.nodes == "build":
            text = f"{entry.name}: its GL lumps are removed, as they belong to the old nodes"
            yield Notice(kind="gl-nodes", message=text)


class Run:
    """Builds the chosen maps when it is made."""

    def __init__(
        self,
        sources: Sources,
        options: BuildOptions,
        started: float,
        progress: Progress | None,
        best_so_far: OnBest | None,
        *,
        storage: Storage,
        only_patched: bool,
        before_waiting: Callable[[Sequence[MapBuild]], object],
    ) -> None:
        self._sources, self._options, self._progress = sources, options, progress
        self.threads = options.threads or usable_cores()
        if searches(options):
            self.threads = min(self.threads, _MOST_SEARCH_THREADS)
        self.builds: list[MapBuild] = []
        self.lumps: list[dict[str, bytes | None]] = []
        self.reports: list[MapReport] = []
        self.notices: list[Notice] = []
        with located(printable("+".join(sources.paths))):
            maps = sources.file.select(options.maps)
            if (
                options.nodes == options.blockmap == options.reject == "keep"
                and not options.pack_sidedefs
            ):
                return
            maps, self.notices = _buildable(maps, options)
        patched = self._patch(maps, only_patched) if options.compat is not None else {}
        maps = [entry for entry in maps if entry in patched or not only_patched]
        sidecars = Sidecars(sources, options)
        self.notices += _container_notices(sources, maps, options)
        self.notices += [*sidecars.notices, *_idle_flags(options)]
        pool, self.threads = start_pool(self.threads)
        with closing(pool):
            for entry in maps:
                with self._working_on(entry):
                    self.builds.append(MapBuild(entry, options, sidecars, storage, pool))
                self.builds[-1].prepared.applied |= patched.get(entry, {})
            before_waiting(self.builds)
            searching = searches(options)
            for build in self.builds:
                with self._working_on(build.entry):
                    self._await(build, shown=not searching)
                    if not searching:
                        self._collect(build)
            if searching:
                self._search(pool, started, best_so_far)
                for build in self.builds:
                    with self._working_on(build.entry):
                        self._collect(build)
        if progress:
            progress(1.0)

    def _patch(self, maps: list[MapEntry], must_match: bool) -> dict[MapEntry, dict[str, int]]:
        from bspforge._doom.helion.apply import apply_compat

        patching = apply_compat(
            self._options.compat or "", maps, complete=self._options.maps is None
        )
        if must_match and patching.mismatch:
            raise BspforgeError(patching.mismatch)
        self.notices += patching.notices
        return patching.counts

    @contextmanager
    def _working_on(self, entry: MapEntry) -> Iterator[None]:
        with located(printable(self._sources.path_of(entry))), located(entry.place):
            try:
                yield
            except _core.UnbuildableError as error:
                raise BspforgeError(str(error)) from None

    def _await(self, build: MapBuild, *, shown: bool) -> None:
        while not build.wait(_POLL_SECONDS):
            if self._progress:
                done = sum(other.weight * other.job.progress() for other in self.builds)
                self._progress(shown * done / (sum(other.weight for other in self.builds) or 1))

    def _search(self, pool: _core.Pool, started: float, best_so_far: OnBest | None) -> None:
        from bspforge._doom.build.search import Search

        def watch(done: float, best: BestSoFar) -> None:
            if best_so_far:
                best_so_far(best)
            if self._progress:
                self._progress(done)

        search = Search(self.builds, pool, self.threads)
        deadline = None
        if self._options.time is not None:
            # Growing and writing the result takes less than half of what the first build did.
            deadline = started + self._options.time - (time.perf_counter() - started) / 2
        try:
            search.run(deadline, watch)
        except KeyboardInterrupt:
            text = "the search was interrupted; these are the best trees so far"
            self.notices.append(Notice(kind="search-interrupted", message=text))
        search.finish()

    def _collect(self, build: MapBuild) -> None:
        lumps, report = build.finish()
        self.lumps.append(lumps)
        self.reports.append(report)

    def changes(self) -> dict[MapEntry, Change]:
        pairs = zip(self.builds, self.lumps, strict=True)
        return {build.entry: {**build.entry.revised, **lumps} for build, lumps in pairs}

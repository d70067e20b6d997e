"""`--goal vanilla`: one map's rounds of search for a tree whose views overflow least."""

from bspforge import _core
from bspforge._base.machine import use_avx2
from bspforge._doom.bsp.render_limits import in_order, make_surfaces, step_for
from bspforge._doom.build import weights
from bspforge._doom.build.map_job import MapJob
from bspforge._doom.build.rounds import FIXED_ROUNDS, Rounds, first_seed
from bspforge._doom.build.tree_build import BestTree
from bspforge._doom.games.engines import game_of

# The size of the subtrees that a round searches, and the goal by which it ranks partitions: few
# splits save drawsegs, and few subsectors visplanes. Sizes alternate so that no partition is fixed.
_ROUNDS = ((2000, "segs"), (150, "balanced"), (600, "balanced"), (60, "segs"), (1000, "balanced"))
_SNAPSHOTS, _WORK_PER_EDGE = 128, 1000
_PATIENCE = 6
_STEP = 64


class OverflowSearch:
    goal = "vanilla"

    def __init__(self, job: MapJob, first: BestTree) -> None:
        self.job, options, level = job, job.options, job.prepared.level
        self._seed = first_seed(first)
        game = game_of(options.game, hexen=level.has_args)
        limits = {**game.limits, **(options.limits or {})}
        surfaces = make_surfaces(level, job.core_map, game, limits, everywhere=False)
        self._search = _core.make_overflow_search(
            surfaces,
            first.tree,
            first.rival,
            options.seg_angles == "seg",
            step_for(level, _STEP),
            in_order(limits),
        )
        self._round: _core.OverflowTask | None = None
        self.stats = self._search.refiner().stats()
        self.rounds = Rounds(options.time, _PATIENCE)
        self._views: _core.OverflowStats | None = None  # after the last round

    @property
    def overflowing(self) -> int:
        return self._views.overflowing if self._views else 0

    @property
    def share_done(self) -> float:
        return self.rounds.count / FIXED_ROUNDS

    def priority(self) -> tuple[int, float]:
        """Every map has a round; after that, those that overflow have most of the time."""
        return -min(self.rounds.count, 1), -self.rounds.count * (1 if self.overflowing else 8)

    def start_round(self) -> None:
        seed = self._seed + self.rounds.count
        size, goal = _ROUNDS[seed % len(_ROUNDS)]
        self._round = self._search.start(
            self.job.pool,
            weights.strategy(self.job.options, goal, attempt=seed % 3),
            part_edges=size,
            snapshots=_SNAPSHOTS,
            width=self.job.options.width,
            work_per_edge=_WORK_PER_EDGE,
            seed=seed,
            avx2=use_avx2(),
        )

    def halt(self) -> None:
        self._search.halt()

    def has_ended(self, seconds: float) -> bool:
        return self._round is None or self._round.wait(seconds)

    def end_round(self) -> None:
        if self._round is None:
            return
        score = self._views.score if self._views else 0
        self._views = self._round.result()
        self.rounds.add(has_gained=self._views.score != score)
        self.stats = self._search.refiner().stats()

    def result(self) -> _core.Refiner:
        """The best tree found. The map gets a warning if some views still overflow."""
        if self._views and self.overflowing:
            planes, segs, *_ = self._views.peaks
            text = (
                f"some views still overflow, with up to {planes:,} visplanes and {segs:,} drawsegs"
            )
            self.job.prepared.warn_map("views-overflow", f"{text}; `bspforge check` shows where")
        return self._search.refiner()

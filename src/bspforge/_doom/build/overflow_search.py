"""`--goal vanilla`: one map's rounds of search for a tree whose views overflow least."""

from bspforge import _core
from bspforge._base.machine import use_avx2
from bspforge._doom.bsp.render_limits import in_order, make_surfaces, step_for
from bspforge._doom.build import weights
from bspforge._doom.build.map_build import MapBuild
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.rounds import FIXED_ROUNDS, Rounds
from bspforge._doom.games.engines import game_of

# The size of the subtrees that a round searches, and the goal by which it ranks partitions: few
# splits save drawsegs, and few subsectors visplanes. Sizes alternate so that no partition is fixed.
_ROUNDS = ((2000, "segs"), (150, "balanced"), (600, "balanced"), (60, "segs"), (1000, "balanced"))
_GLIMPSES, _WORK_PER_EDGE = 128, 1000
_PATIENCE = 6
_STEP = 64


class Relief:
    def __init__(self, build: MapBuild, options: BuildOptions, pool: _core.Pool) -> None:
        self.build, self._options, self._pool = build, options, pool
        level, first = build.prepared.level, build.tree.refiner()
        game = game_of(options.game, hexen=level.has_args)
        limits = {**game.limits, **(options.limits or {})}
        surfaces = make_surfaces(level, build.prepared.core_map(), game, limits, everywhere=False)
        self._reliever = _core.make_overflow_search(
            surfaces, first, options.seg_angles == "seg", step_for(level, _STEP), in_order(limits)
        )
        self._round: _core.OverflowTask | None = None
        self.shape = first.stats()
        self.rounds = Rounds(options.time, _PATIENCE)
        self._standing: _core.OverflowStats | None = None  # after the last round

    @property
    def overflowing(self) -> int:
        return self._standing.overflowing if self._standing else 0

    @property
    def share_done(self) -> float:
        return self.rounds.count / FIXED_ROUNDS

    def promise(self) -> tuple[int, float]:
        """Every map has a round; after that, those that overflow have most of the time."""
        return -min(self.rounds.count, 1), -self.rounds.count * (1 if self.overflowing else 8)

    def start(self) -> None:
        size, goal = _ROUNDS[self.rounds.count % len(_ROUNDS)]
        self._round = self._reliever.start(
            self._pool,
            weights.strategy(self._options, goal, attempt=self.rounds.count % 3),
            part_edges=size,
            snapshots=_GLIMPSES,
            width=self._options.width,
            work_per_edge=_WORK_PER_EDGE,
            seed=self.rounds.count,
            avx2=use_avx2(),
        )

    def halt(self) -> None:
        self._reliever.halt()

    def has_ended(self, seconds: float) -> bool:
        return self._round is None or self._round.wait(seconds)

    def take_stock(self) -> None:
        if self._round is None:
            return
        strain = self._standing.score if self._standing else 0
        self._standing = self._round.result()
        self.rounds.add(has_gained=self._standing.score != strain)
        self.shape = self._reliever.refiner().stats()

    def hand_over(self, seconds: float) -> None:
        if self._standing and self.overflowing:
            planes, segs, *_ = self._standing.peaks
            text = (
                f"some views still overflow, with up to {planes:,} visplanes and {segs:,} drawsegs"
            )
            self.build.prepared.note("views-overflow", f"{text}; `bspforge check` shows where")
        self.build.tree.regrow(self._reliever.refiner(), "vanilla", seconds)

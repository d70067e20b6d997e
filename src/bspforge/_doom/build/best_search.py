"""`--effort best`: one map's rounds of deeper search."""

from bspforge import _core
from bspforge._base.machine import use_avx2
from bspforge._doom.build import weights
from bspforge._doom.build.map_build import MapBuild
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.rounds import FIXED_ROUNDS, Rounds

# The size of the subtrees that a round searches, and its work for each edge. Sizes alternate so
# that no partition stays out of reach. After these, the last four repeat with twice the work.
_ROUNDS = ((4000, 700), (300, 1500), (1000, 3000), (150, 3000), (2500, 6000), (500, 6000))
_MOST_DOUBLINGS = 6
_PATIENCE = 8
_SMALL_MAP = 700  # linedefs, up to which a tree without splits is looked for


def _round_size(number: int) -> tuple[int, int]:
    if number < len(_ROUNDS):
        return _ROUNDS[number]
    doublings, place = divmod(number - 2, len(_ROUNDS) - 2)
    size, work = _ROUNDS[2 + place]
    return size, work << min(doublings, _MOST_DOUBLINGS)


class Deepening:
    overflowing = None

    def __init__(self, build: MapBuild, options: BuildOptions, pool: _core.Pool) -> None:
        self.build, self._options, self._pool = build, build.tree.options, pool
        self._goal = "segs" if build.tree.thrifty else options.goal
        self._refiner = self._running = build.tree.refiner()
        self.shape = self._first = self._refiner.stats()
        self.rounds = Rounds(options.time, _PATIENCE)
        self._gain = 0.0  # for each unit of work, lately
        # Whether to look for a tree without splits, and later whether to keep to such trees.
        self._split_free = self._goal in ("balanced", "segs") and build.weight <= _SMALL_MAP

    def _score(self, shape: _core.TreeStats) -> float:
        return weights.score(
            self._goal, shape.splits, shape.subsectors, shape.visits / shape.traffic
        )

    def _work(self) -> int:
        return _round_size(self.rounds.count)[1] * self._options.width // 8

    @property
    def share_done(self) -> float:
        works = [work for _, work in _ROUNDS[:FIXED_ROUNDS]]
        return sum(works[: self.rounds.count]) / sum(works)

    def promise(self) -> tuple[int, float]:
        """Every map has its first rounds; after that, time goes where it has lately gained most."""
        return -min(self.rounds.count, 2), (self._gain + 1e-3) / self._work()

    def start(self) -> None:
        trying_split_free = self._split_free and self.rounds.count == 0
        if trying_split_free:
            self._running = self.build.tree.refiner()
        strategy = weights.strategy(
            self._options, self._goal, attempt=self.rounds.count % 3, split_free=self._split_free
        )
        pairs = weights.GOALS[self._goal].pairs
        breadth = _core.SearchBreadth(
            self._options.width, pairs=6 * pairs, greedy_pairs=2 * pairs // 3
        )
        size = _round_size(self.rounds.count)[0]
        work = _core.Round(
            strategy, breadth, size, self._work(), self.rounds.count, trying_split_free
        )
        self._running.start(self._pool, work, use_avx2())

    def halt(self) -> None:
        self._running.halt()

    def has_ended(self, seconds: float) -> bool:
        return self._running.wait(seconds)

    def take_stock(self) -> None:
        shape = self._running.stats()
        if self._running is not self._refiner:
            self._split_free = shape.splits == 0 and self._score(shape) <= self._score(self._first)
            if not self._split_free:
                self._running = self._refiner
                return
            self._refiner = self._running
        gain = max(self._score(self.shape) - self._score(shape), 0)
        if self._goal != "depth":  # depth is a mean already
            gain /= self.build.weight
        self._gain = self._gain / 3 + 1000 * gain
        self.rounds.add(has_gained=bool(gain))
        self.shape = shape

    def hand_over(self, seconds: float) -> None:
        if self._score(self.shape) <= self._score(self._first):
            self.build.tree.regrow(self._refiner, self._goal, seconds)

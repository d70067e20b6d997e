"""`--effort best`: one map's rounds of deeper search."""

from bspforge import _core
from bspforge._base.machine import use_avx2
from bspforge._doom.build import weights
from bspforge._doom.build.map_job import MapJob
from bspforge._doom.build.rounds import FIXED_ROUNDS, Rounds, first_seed
from bspforge._doom.build.tree_build import BestTree

# The size of the subtrees that a round searches, and its work for each edge. Sizes alternate so
# that no partition stays out of reach. After these, the last four repeat with twice the work.
_ROUNDS = ((4000, 700), (300, 1500), (1000, 3000), (150, 3000), (2500, 6000), (500, 6000))
_MOST_DOUBLINGS = 6
_PATIENCE = 8
# Under the goal "segs", every other round tries all pairs of vertices, which takes the cube of a
# subtree's size: on a map of up to so many linedefs whole, and otherwise on parts of this size.
_EVERY_PAIR_MAP, _EVERY_PAIR_PART, _EVERY_PAIR_COST = 1000, 400, 40
_SMALL_MAP = 700  # linedefs, up to which a tree without splits is looked for


def _round_size(number: int) -> tuple[int, int]:
    if number < len(_ROUNDS):
        return _ROUNDS[number]
    doublings, place = divmod(number - 2, len(_ROUNDS) - 2)
    size, work = _ROUNDS[2 + place]
    return size, work << min(doublings, _MOST_DOUBLINGS)


class BestSearch:
    overflowing = None

    def __init__(self, job: MapJob, first: BestTree) -> None:
        self.job, self._first_tree = job, first.tree
        self.goal = "segs" if first.for_fewest_segs else job.options.goal
        self._refiner = self._running = _core.make_refiner(job.core_map, first.tree)
        self.stats = self._first = self._refiner.stats()
        self.rounds = Rounds(job.options.time, _PATIENCE)
        self._seed = first_seed(first)
        self._gain = 0.0  # for each unit of work, lately
        # Whether to look for a tree without splits, and later whether to keep to such trees.
        self._split_free = self.goal in ("balanced", "segs") and job.linedef_count <= _SMALL_MAP

    def _score(self, stats: _core.TreeStats) -> float:
        return weights.score(
            self.goal, stats.splits, stats.subsectors, stats.visits / stats.traffic
        )

    def _work(self) -> int:
        return _round_size(self.rounds.count)[1] * self.job.options.width // 8

    @property
    def share_done(self) -> float:
        works = [work for _, work in _ROUNDS[:FIXED_ROUNDS]]
        return sum(works[: self.rounds.count]) / sum(works)

    def priority(self) -> tuple[int, float]:
        """Every map has its first rounds; after that, time goes where it has lately gained most."""
        return -min(self.rounds.count, 2), (self._gain + 1e-3) / self._work()

    def start_round(self) -> None:
        trying_split_free = self._split_free and self.rounds.count == 0
        seed = self._seed + self.rounds.count
        if trying_split_free:
            self._running = _core.make_refiner(self.job.core_map, self._first_tree)
        options, size, work = self.job.options, _round_size(self.rounds.count)[0], self._work()
        if self.goal == "segs" and self.rounds.count % 2 and not self._split_free:
            goal, work = "every pair", work // _EVERY_PAIR_COST
            is_small = self.job.linedef_count <= _EVERY_PAIR_MAP
            size = _EVERY_PAIR_MAP if is_small else _EVERY_PAIR_PART
            pairs = weights.GOALS[goal].pairs
            breadth = _core.SearchBreadth(options.width, pairs, pairs, takes_free_cuts=True)
        else:
            goal, pairs = self.goal, weights.GOALS[self.goal].pairs
            breadth = _core.SearchBreadth(
                options.width, pairs=6 * pairs, greedy_pairs=2 * pairs // 3
            )
        strategy = weights.strategy(options, goal, attempt=seed % 3, split_free=self._split_free)
        spec = _core.Round(strategy, breadth, size, work, seed, trying_split_free)
        self._running.start(self.job.pool, spec, use_avx2())

    def halt(self) -> None:
        self._running.halt()

    def has_ended(self, seconds: float) -> bool:
        return self._running.wait(seconds)

    def end_round(self) -> None:
        stats = self._running.stats()
        if self._running is not self._refiner:
            self._split_free = stats.splits == 0 and self._score(stats) <= self._score(self._first)
            if not self._split_free:
                self._running = self._refiner
                return
            self._refiner = self._running
        gain = max(self._score(self.stats) - self._score(stats), 0)
        if self.goal != "depth":  # depth is a mean already
            gain /= self.job.linedef_count
        self._gain = self._gain / 3 + 1000 * gain
        self.rounds.add(has_gained=bool(gain))
        self.stats = stats

    def result(self) -> _core.Refiner | None:
        """The tree that the search found; None if the first tree is better."""
        return self._refiner if self._score(self.stats) <= self._score(self._first) else None

"""What each goal asks of the search. core/nodes/ranker.hpp and search.hpp explain the weights."""

from bspforge import _core
from bspforge._base.record import Record
from bspforge._doom.build.options import BuildOptions


class Weights(Record):
    balance: float
    level: float = 0
    peel: float
    along: float
    detour: float
    split: int
    subsector: int
    visit: int
    pairs: int  # lines through two vertices tried at a node


# Tuned on freedoom1.wad.
GOALS = {
    "balanced": Weights(
        balance=0.42, peel=2, along=0.15, detour=0.9, split=400, subsector=1000, visit=4, pairs=48
    ),
    "segs": Weights(
        balance=0.3, peel=1.5, along=0.02, detour=0, split=1000, subsector=10, visit=0, pairs=128
    ),
    "subsectors": Weights(
        balance=0.3, peel=2, along=0.3, detour=2, split=50, subsector=1000, visit=0, pairs=16
    ),
    "depth": Weights(
        balance=0.2,
        level=0.3,
        peel=0,
        along=0.1,
        detour=0.5,
        split=200,
        subsector=20,
        visit=1000,
        pairs=48,
    ),
}
GOALS["vanilla"] = GOALS["balanced"]  # for its first tree
USUAL_DEPTH, THRIFTY_DEPTH = 48, 200
_FORBIDDING = 10**9


def strategy(
    options: BuildOptions,
    goal: str,
    *,
    attempt: int = 0,
    deep: int = USUAL_DEPTH,
    split_free: bool = False,
) -> _core.Strategy:
    w = GOALS[goal]
    # Later attempts weigh balance ever less and ever more, in turn.
    step = 1 + 0.15 * ((attempt + 1) // 2)
    balance = w.balance / step if attempt % 2 else w.balance * step
    fast = options.effort == "fast"
    rough, crumb = (0, 0) if options.ignore_rounding else (w.split // 5, 2 * w.split)
    return _core.Strategy(
        _core.PartitionWeights(
            96 if fast else 256, balance, w.level, w.peel, w.along, w.detour, deep
        ),
        _core.TreeCosts(_FORBIDDING if split_free else w.split, w.subsector, rough, crumb, w.visit),
        lookahead_edges=0 if fast else options.lookahead,
        lookahead_width=4,
        lookahead_pairs=w.pairs,
    )


def score(goal: str, splits: int, subsectors: int, depth: float) -> float:
    """The measure by which a search never ends worse than it began."""
    scores = {"balanced": splits + 2 * subsectors, "segs": splits, "subsectors": subsectors}
    return scores.get(goal, depth)

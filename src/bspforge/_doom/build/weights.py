"""What each goal asks of the search. core/nodes/ranker.hpp and search.hpp explain the weights."""

from bspforge import _core
from bspforge._base.record import Record
from bspforge._doom.build.options import BuildOptions


class Weights(Record):
    """The fields of the core's PartitionWeights and TreeCosts that depend on the goal."""

    balance: float
    depth: float = 0
    imbalance_bonus: float
    collinear_bonus: float
    off_linedef_penalty: float
    split: int
    subsector: int
    visit: int = 0
    pairs: int  # sets how many lines through two vertices are tried at a node


# Tuned on freedoom1.wad.
GOALS = {
    "balanced": Weights(
        balance=0.42,
        imbalance_bonus=2,
        collinear_bonus=0.15,
        off_linedef_penalty=0.9,
        split=400,
        subsector=1000,
        visit=4,
        pairs=48,
    ),
    "segs": Weights(
        balance=0.3,
        imbalance_bonus=1.5,
        collinear_bonus=0.02,
        off_linedef_penalty=0,
        split=1000,
        subsector=10,
        pairs=128,
    ),
    "subsectors": Weights(
        balance=0.3,
        imbalance_bonus=2,
        collinear_bonus=0.3,
        off_linedef_penalty=2,
        split=50,
        subsector=1000,
        pairs=16,
    ),
    "depth": Weights(
        balance=0.2,
        depth=0.3,
        imbalance_bonus=0,
        collinear_bonus=0.1,
        off_linedef_penalty=0.5,
        split=200,
        subsector=20,
        visit=1000,
        pairs=48,
    ),
}
# For the rounds of a search for the fewest segs that try every pair of vertices.
GOALS["every pair"] = Weights(
    balance=0.01,
    imbalance_bonus=0,
    collinear_bonus=0.001,
    off_linedef_penalty=0,
    split=1000,
    subsector=1,
    pairs=1 << 20,
)
GOALS["vanilla"] = GOALS["balanced"]  # this goal's search starts from a balanced tree
USUAL_DEPTH, GREAT_DEPTH = 48, 200  # in a deeper tree, balance gets more and more weight
_PROHIBITIVE_COST = 10**9


def strategy(
    options: BuildOptions,
    goal: str,
    *,
    attempt: int = 0,
    depth: int = USUAL_DEPTH,
    split_free: bool = False,
) -> _core.Strategy:
    w = GOALS[goal]
    # Later attempts weigh balance ever less and ever more, in turn.
    step = 1 + 0.15 * ((attempt + 1) // 2)
    fast, rounds = options.effort == "fast", not options.ignore_rounding
    return _core.Strategy(
        _core.PartitionWeights(
            candidates=96 if fast else 256,
            balance=w.balance / step if attempt % 2 else w.balance * step,
            depth=w.depth,
            imbalance_bonus=w.imbalance_bonus,
            collinear_bonus=w.collinear_bonus,
            off_linedef_penalty=w.off_linedef_penalty,
            soft_depth_limit=depth,
        ),
        _core.TreeCosts(
            split=_PROHIBITIVE_COST if split_free else w.split,
            subsector=w.subsector,
            fractional_split=w.split // 5 * rounds,
            tiny_split=2 * w.split * rounds,
            visit=w.visit,
        ),
        lookahead_edges=0 if fast else options.lookahead,
        lookahead_width=5,
        lookahead_pairs=w.pairs // 2,
    )


def score(goal: str, splits: int, subsectors: int, depth: float) -> float:
    """How bad a tree is under a goal. A search keeps its result only if this is no higher."""
    scores = {"balanced": splits + 2 * subsectors, "segs": splits, "subsectors": subsectors}
    return scores.get(goal, depth)

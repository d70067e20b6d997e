"""From options to what the core is told. core/nodes/chooser.hpp and search.hpp explain the weights."""

from collections.abc import Sequence

from bspforge import _core
from bspforge._build.options import BuildOptions

# Tuned on freedoom1.wad: balance, peel and along; then the price of a split, a subsector and a visit.
_GOALS = {
    "balanced": ((0.35, 2.0, 0.1), (100, 100, 2)),
    "segs": ((0.2, 1.5, 0.02), (100, 5, 0)),
    "subsectors": ((0.25, 2.0, 0.25), (20, 100, 0)),
    "depth": ((1.2, 0.0, 0.1), (100, 100, 25)),
}
_USUAL_DEPTH, _THRIFTY_DEPTH = 48, 200


def _strategy(options: BuildOptions, goal: str, attempt: int, deep: int) -> _core.Strategy:
    (balance, peel, along), (split, subsector, visit) = _GOALS[goal]
    # Later tries weigh balance ever less and ever more, in turn.
    step = 1 + 0.15 * ((attempt + 1) // 2)
    balance = balance / step if attempt % 2 else balance * step
    fast = options.effort == "fast"
    rough, crumb = (0, 0) if options.ignore_rounding else (split // 10, 2 * split)
    return _core.Strategy(
        _core.Taste(96 if fast else 256, balance, peel, along, deep),
        _core.Prices(split, subsector, rough, crumb, visit),
        pilot_edges=0 if fast else options.lookahead,
        pilot_width=4,
    )


def strategies(options: BuildOptions, *, thrifty: bool = False) -> list[_core.Strategy]:
    """`thrifty` gives up depth for segs, for a map that would not fit otherwise."""
    if options.nodes == "keep":
        return []
    goal, deep = ("segs", _THRIFTY_DEPTH) if thrifty else (options.goal, _USUAL_DEPTH)
    return [_strategy(options, goal, attempt, deep) for attempt in range(options.tries)]


def _shifts(options: BuildOptions) -> tuple[Sequence[int], Sequence[int]]:
    match options.blockmap_origin:
        case "auto":
            return range(0, 1 if options.effort == "fast" else 64, 8), range(128)
        case "coarse":
            return range(0, 49, 8), range(0, 49, 8)
        case "all":
            return range(128), range(128)
        case (west, south):
            return [west], [south]


def blockmap_recipe(options: BuildOptions) -> _core.BlockmapRecipe | None:
    if options.blockmap == "keep":
        return None
    return _core.BlockmapRecipe(
        _core.Shifts(*_shifts(options)),
        zero_first=options.blockmap_zero == "first",
        zero_last=options.blockmap_zero == "last",
        share_equal=options.blockmap_sharing != "none",
        share_subsets=options.blockmap_sharing == "subsets",
    )

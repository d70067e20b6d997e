"""From options to what the core is told."""

from collections.abc import Sequence

from bspforge import _core
from bspforge._build import weights
from bspforge._build.options import BuildOptions


def strategies(options: BuildOptions, *, thrifty: bool = False) -> list[_core.Strategy]:
    """`thrifty` gives up depth for segs, for a map that would not fit otherwise."""
    if options.nodes == "keep":
        return []
    goal, deep = ("segs", weights.THRIFTY_DEPTH) if thrifty else (options.goal, weights.USUAL_DEPTH)
    return [weights.strategy(options, goal, attempt=i, deep=deep) for i in range(options.tries)]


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

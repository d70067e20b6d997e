"""From options to what the core is told."""

from collections.abc import Sequence

from bspforge import _core
from bspforge._doom.build import weights
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.games.limits import VANILLA_RECORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bspforge._doom.build.options import Origin


def strategies(options: BuildOptions, *, thrifty: bool = False) -> list[_core.Strategy]:
    """`thrifty` gives up depth for segs, for a map that would not fit otherwise."""
    if options.nodes == "keep":
        return []
    goal, deep = ("segs", weights.THRIFTY_DEPTH) if thrifty else (options.goal, weights.USUAL_DEPTH)
    return [weights.strategy(options, goal, attempt=i, deep=deep) for i in range(options.tries)]


def _shifts(origin: "Origin", *, fast: bool = False) -> tuple[Sequence[int], Sequence[int]]:
    match origin:
        case "auto":
            return range(0, 1 if fast else 64, 8), range(128)
        case "coarse":
            return range(0, 49, 8), range(0, 49, 8)
        case "all":
            return range(128), range(128)
        case (west, south):
            return [west], [south]


def blockmap_recipe(options: BuildOptions) -> _core.BlockmapSpec | None:
    if options.blockmap == "keep":
        return None
    origin = options.blockmap_origin
    return _core.BlockmapSpec(
        _core.Shifts(*_shifts(origin, fast=options.effort == "fast")),
        zero_first=options.blockmap_zero == "first",
        zero_last=options.blockmap_zero == "last",
        share_equal=options.blockmap_sharing != "none",
        share_subsets=options.blockmap_sharing == "subsets",
        fallback_shifts=_core.Shifts(*_shifts("all" if origin == "auto" else origin)),
        offset_limit=2**31 if options.big_blockmap else VANILLA_RECORDS,
    )

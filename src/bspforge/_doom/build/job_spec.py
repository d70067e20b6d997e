"""Translating build options into the parts of the core's JobSpec."""

from collections.abc import Sequence

from bspforge import _core
from bspforge._doom.bsp.node_formats import NodeFormat
from bspforge._doom.build import weights
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.games.limits import VANILLA_RECORDS


def strategies(options: BuildOptions, *, fewest_segs: bool = False) -> list[_core.Strategy]:
    """One strategy for each try. `fewest_segs` accepts a deep tree so that a large map fits."""
    if options.nodes == "keep":
        return []
    goal, depth = (
        ("segs", weights.GREAT_DEPTH) if fewest_segs else (options.goal, weights.USUAL_DEPTH)
    )
    return [weights.strategy(options, goal, attempt=i, depth=depth) for i in range(options.tries)]


def node_output(form: NodeFormat, options: BuildOptions) -> _core.NodeOutput:
    return _core.NodeOutput(form.extended, form.closed, options.seg_angles == "seg")


def _shifts(
    origin: str | tuple[int, int], *, fast: bool = False
) -> tuple[Sequence[int], Sequence[int]]:
    match origin:
        case "auto":
            return [0] if fast else [], range(128)  # given no west shift, the core finds one
        case "coarse":
            return range(0, 49, 8), range(0, 49, 8)
        case (int(west), int(south)):
            return [west], [south]
    return range(128), range(128)


def blockmap_spec(options: BuildOptions) -> _core.BlockmapSpec | None:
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

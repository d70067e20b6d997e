"""One map's tree: from the first one found to the lumps of the one that is kept."""

import struct
from collections.abc import Mapping

from bspforge import _core
from bspforge._base.files import Buffer
from bspforge._base.findings import warning
from bspforge._base.machine import use_avx2
from bspforge._base.record import changed
from bspforge._doom.bsp.node_formats import SEG, VANILLA
from bspforge._doom.bsp.tree import count_splits
from bspforge._doom.bsp.tree_lumps import encode_tree
from bspforge._doom.build import recipe
from bspforge._doom.build.effects.tags import SEG_SPECIALS
from bspforge._doom.build.format_policy import FormatPolicy
from bspforge._doom.build.geometry_pass import effects_apply
from bspforge._doom.build.old_sectors import old_sectors
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.storage import Storage
from bspforge._doom.build.weights import score
from bspforge._doom.games.limits import VANILLA_RECORDS
from bspforge._doom.map.prepared import PreparedMap
from bspforge._doom.map.table import Table


class TreeBuild:
    """Attributes:
    options: The build's, as they apply to this map's format.
    map: As the core has it.
    thrifty: Depth was given up for segs, to fit vanilla's limit.
    seconds: Spent after the first tree.
    """

    def __init__(
        self, prepared: PreparedMap, options: BuildOptions, storage: Storage, pool: _core.Pool
    ) -> None:
        self._prepared, self._pool = prepared, pool
        self._policy = FormatPolicy(
            prepared, options.format, storage, nodes=options.nodes == "build"
        )
        if self._policy.format.extended:
            options = changed(options, ignore_rounding=True)
        if options.goal == "vanilla" and self._policy.format is not VANILLA:
            prepared.note("option-ignored", "--goal vanilla needs nodes in vanilla's format")
            time = options.time if options.effort == "best" else None
            options = changed(options, goal="balanced", game=None, limits=None, time=time)
        self.options = options
        self.map = prepared.core_map()
        self.thrifty = False
        self.seconds = 0.0
        self._found: list[_core.JobResult] = []
        self._regrown: tuple[_core.Job, str] | None = None

    def finish(self) -> _core.NodeOutput:
        return self._policy.finish(self.options.seg_angles)

    def take(self, tree: _core.JobResult) -> _core.Job | None:
        """Note a finished tree, and start a second try if it is too big and need not be."""
        self._found.append(tree)
        if self.thrifty or self._policy.format is not VANILLA or not self._policy.overflow(tree):
            return None
        if tree.seg_count - count_splits(Table("", SEG, tree.segs)) > VANILLA_RECORDS:
            return None
        self.thrifty = True
        strategies = recipe.strategies(self.options, thrifty=True)
        wanted = _core.JobSpec(strategies, self.finish(), None, None, None)
        return self._pool.start(self.map, wanted, use_avx2())

    def refiner(self) -> _core.Refiner:
        """One that starts from the last tree."""
        return _core.make_refiner(self.map, self._found[-1])

    def regrow(self, refiner: _core.Refiner, goal: str, seconds: float) -> None:
        self._regrown = refiner.emit(self._pool, self.finish()), goal
        self.seconds += seconds

    def _best(self) -> _core.JobResult:
        """Rounding and hidden sides change the counts a little, so they are compared once more."""
        if not self._regrown:
            return self._found[-1]
        job, goal = self._regrown
        trees = job.result(), self._found[-1]
        fitting = [tree for tree in trees if not self._policy.overflow(tree)] or trees
        return min(fitting, key=lambda tree: score(goal, tree.seg_count, tree.subsector_count, 0))

    def _final(self) -> _core.JobResult:
        tree = self._best()
        self.seconds += sum(later.nodes_seconds for later in self._found[1:])
        if not self._policy.settle(tree):
            source = self._found[0] if self.thrifty else tree  # thrift has bought nothing
            refiner = _core.make_refiner(self.map, source)
            return refiner.emit(self._pool, self.finish()).result()
        if self.thrifty:
            self._prepared.note(
                "deep-tree", "only a tree built for the fewest segs fits vanilla's limit"
            )
        return tree

    def _with_old_sectors(
        self, tree: _core.JobResult, old: Mapping[str, Buffer]
    ) -> _core.JobResult:
        if not (pins := old_sectors(tree.undecided_things, self._prepared.level, old)):
            return tree
        pinned = _core.pin_things(self.map, tree, self._policy.format.closed, pins)
        return tree if self._policy.overflow(pinned) else pinned

    def lumps(self, old: Mapping[str, Buffer]) -> dict[str, bytes]:
        tree, level = self._with_old_sectors(self._final(), old), self._prepared.level
        cut = {sector: (x, y) for sector, x, y in struct.iter_unpack("3i", tree.cut_guards)}
        for sector, at in cut.items():
            text = f"a polyobject in sector {sector} rests across a line, so its subsector is cut"
            self._prepared.faults.append(warning("polyobject-cut", text, at))
        form, segs = self._policy.format, tree.segs
        if effects_apply(self._prepared, self.options) and not SEG_SPECIALS.isdisjoint(
            level.linedefs.column("special")
        ):
            from bspforge._doom.build.effects.seg_effects import apply_seg_effects

            own_angles = self.options.seg_angles == "seg"
            segs = apply_seg_effects(self._prepared, form, segs, tree.subsectors, own_angles)
        lumps = encode_tree(form, level.vertices, tree.vertices, segs, tree.subsectors, tree.nodes)
        return {"ZNODES": lumps["SSECTORS"]} if level.format.is_text else lumps

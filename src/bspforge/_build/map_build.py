"""One map's way through the core."""

from bspforge import _core
from bspforge._archive.files import Buffer
from bspforge._build import recipe
from bspforge._build.figures import measure
from bspforge._build.geometry_pass import effects_apply, run_geometry_pass
from bspforge._build.machine import use_avx2
from bspforge._build.mistakes import geometry_mistakes, note_sidedef_mistakes
from bspforge._build.options import BuildOptions
from bspforge._build.reject_policy import RejectPolicy
from bspforge._build.report import MapReport
from bspforge._build.sources import Sidecars
from bspforge._build.weights import score
from bspforge._doom import vanilla
from bspforge._doom.level import Level
from bspforge._doom.maps import BUILT_LUMPS, MapEntry
from bspforge._edit.draft import Draft
from bspforge._edit.effects import SEG_SPECIALS
from bspforge._errors import BspforgeError
from bspforge._notice import abridged


class MapBuild:
    """Starts when it is made; `finish` collects the result."""

    def __init__(
        self, entry: MapEntry, options: BuildOptions, sidecars: Sidecars, pool: _core.Pool
    ) -> None:
        self.entry, self._options, self._pool = entry, options, pool
        self._own_angles = options.seg_angles == "seg"
        self.draft = draft = Draft(Level(entry))
        self.weight = len(draft.level.linedefs)
        if options.mix_sectors:
            draft.mixable = bytearray([True]) * len(draft.mixable)
        if zen := sidecars.zen_for(entry):
            zen.apply(draft)
        run_geometry_pass(draft, options, pool)
        note_sidedef_mistakes(draft)
        self.reject = RejectPolicy(entry, draft, options, sidecars.rej)
        self.thrifty = False
        self.job = self._start()
        self._regrown: tuple[_core.Job, str] | None = None
        self._search_seconds = 0.0

    def _start(self) -> _core.Job:
        wanted = _core.Recipe(
            recipe.strategies(self._options, thrifty=self.thrifty),
            own_angles=self._own_angles,
            blockmap=recipe.blockmap_recipe(self._options),
            reject=self.reject.sight_rules(),
            distance=self.reject.rmb.distance if self.reject.rmb else None,
        )
        return self._pool.start(self.draft.core_map(), wanted, use_avx2())

    def _result(self) -> _core.Built:
        try:
            return self.job.result()
        except _core.UnbuildableError as error:
            raise BspforgeError(str(error)) from None

    def wait(self, seconds: float) -> bool:
        """Whether it has ended. A tree with too many segs gets a second try."""
        if not self.job.wait(seconds):
            return False
        if self.thrifty or self._result().seg_count <= vanilla.MAX_RECORDS:
            return True
        self.draft.note("deep-tree", "only a tree built for the fewest segs fits vanilla's limit")
        self.thrifty = True
        self.job = self._start()
        return False

    def refiner(self) -> _core.Refiner:
        """One that starts from the finished tree."""
        return _core.make_refiner(self.draft.core_map(), self._result())

    def regrow(self, refiner: _core.Refiner, goal: str, seconds: float) -> None:
        self._regrown = self._pool.regrow(refiner, self._own_angles), goal
        self._search_seconds = seconds

    def _best_tree(self, first: _core.Built) -> _core.Built:
        """Rounding and hidden sides change the counts a little, so they are compared once more."""
        if not self._regrown:
            return first
        job, goal = self._regrown
        trees = job.result(), first
        fitting = [tree for tree in trees if tree.seg_count <= vanilla.MAX_RECORDS] or trees
        return min(fitting, key=lambda tree: score(goal, tree.seg_count, tree.subsector_count, 0))

    def _tree_lumps(self, built: _core.Built) -> dict[str, bytes]:
        level = self.draft.level
        lumps = vanilla.encode_tree(
            level.vertices.data, built.vertices, built.segs, built.subsectors, built.nodes
        )
        if effects_apply(self.draft, self._options) and not SEG_SPECIALS.isdisjoint(
            level.linedefs.column("special")
        ):
            from bspforge._edit.seg_effects import apply_seg_effects

            lumps["SEGS"] = apply_seg_effects(
                self.draft, lumps["SEGS"], lumps["SSECTORS"], self._own_angles
            )
        return lumps

    def _new_lumps(self, built: _core.Built) -> dict[str, bytes]:
        # Engines count on every lump being there, even where a stage is off.
        lumps = {name: b"" for name in BUILT_LUMPS if name not in self.entry.lumps}
        lumps |= self.draft.level.edited_lumps()
        for stage, name in (("nodes", "SEGS"), ("blockmap", "BLOCKMAP")):
            if getattr(self._options, stage) == "keep" and not self.entry.data(name):
                self.draft.note("lump-missing", f"{name} is empty and was not to be built")
        if self._options.nodes == "build":
            lumps |= self._tree_lumps(self._best_tree(built))
        if self._options.blockmap == "build":
            lumps["BLOCKMAP"], readers = vanilla.encode_blockmap(
                built.blockmap, big=self._options.big_blockmap
            )
            if readers:
                self.draft.note("big-blockmap", f"BLOCKMAP is too big for vanilla; it {readers}")
        if (reject := self.reject.lump(built)) is not None:
            lumps["REJECT"] = reject
        return lumps

    def finish(self) -> tuple[dict[str, bytes], MapReport]:
        """The new lumps, and the report on them."""
        built = self._result()
        lumps = self._new_lumps(built)
        old: dict[str, Buffer] = {name: lump.data for name, lump in self.entry.lumps.items()}
        return lumps, MapReport(
            name=self.entry.name,
            format=self.entry.format,
            old=measure(old, self.draft.level),
            new=measure({**old, **lumps}, self.draft.level),
            reject=self.reject.outcome,
            seconds={
                "nodes": built.nodes_seconds + self._search_seconds,
                "blockmap": built.blockmap_seconds,
                "reject": built.reject_seconds,
            },
            notices=tuple(abridged([*geometry_mistakes(built, self.draft), *self.draft.notices])),
            effects=self.draft.applied,
        )

"""One map's way through the core."""

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._base.files import Buffer
from bspforge._base.findings import abridged
from bspforge._base.machine import use_avx2
from bspforge._base.record import changed
from bspforge._doom.bsp.blockmap import encode_blockmap
from bspforge._doom.bsp.node_formats import VANILLA
from bspforge._doom.bsp.tree_lumps import find_tree, read_tree
from bspforge._doom.build import recipe
from bspforge._doom.build.figures import measure
from bspforge._doom.build.format_policy import wanted_format
from bspforge._doom.build.geometry_pass import run_geometry_pass
from bspforge._doom.build.mistakes import read_mistakes, sidedef_mistakes
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.reject_policy import RejectPolicy
from bspforge._doom.build.report import MapReport
from bspforge._doom.build.sources import Sidecars
from bspforge._doom.build.storage import Storage
from bspforge._doom.build.tree_build import TreeBuild
from bspforge._doom.map.entries import BUILT_LUMPS, MapEntry
from bspforge._doom.map.model import Map
from bspforge._doom.map.prepared import PreparedMap


class MapBuild:
    """Starts when it is made; `finish` collects the result."""

    def __init__(
        self,
        entry: MapEntry,
        options: BuildOptions,
        sidecars: Sidecars | None,
        storage: Storage,
        pool: _core.Pool,
    ) -> None:
        options = changed(options, format=wanted_format(entry.format, options))
        self._empties_blockmap = storage.empties_blockmap()
        if self._empties_blockmap:
            options = changed(options, blockmap="keep")
        self.entry, self._options, self._pool = entry, options, pool
        self.prepared = prepared = PreparedMap(Map(entry))
        self.weight = len(prepared.level.linedefs)
        if options.mix_sectors:
            prepared.mixable = bytearray([True]) * len(prepared.mixable)
        if sidecars and (zen := sidecars.zen_for(entry)):
            zen.apply(prepared)
        run_geometry_pass(prepared, options, pool)
        prepared.faults += sidedef_mistakes(prepared)
        self.reject = RejectPolicy(
            entry,
            prepared,
            options,
            sidecars.rej if sidecars else None,
            empty=storage.empties_reject(entry),
        )
        self.tree = TreeBuild(prepared, options, storage, pool)
        wanted = _core.JobSpec(
            recipe.strategies(self.tree.options),
            self.tree.finish(),
            blockmap=None if entry.format.is_text else recipe.blockmap_recipe(options),
            reject=self.reject.sight_rules(),
            distance=self.reject.rmb.distance if self.reject.rmb else None,
        )
        self.job = self._running = pool.start(self.tree.map, wanted, use_avx2())

    def wait(self, seconds: float) -> bool:
        """Whether it has ended. A tree with too many segs gets a second try."""
        if not self._running.wait(seconds):
            return False
        if not (again := self.tree.take(self._running.result())):
            return True
        self._running = again
        return False

    def _blockmap(self, rows: bytes, lumps: dict[str, Buffer]) -> bytes:
        """`lumps` has the new nodes and the old blockmap."""
        lump, readers = (
            encode_blockmap(rows, len(self.prepared.level.linedefs)) if rows else (b"", "")
        )
        if lump and not readers:
            return lump
        from bspforge._doom.build.large_blockmap import LargeBlockmap

        large = LargeBlockmap(self.prepared, self._options, self._pool, lumps.get("BLOCKMAP", b""))
        found = find_tree(lumps)
        vanilla_nodes = not found or found[0] is VANILLA
        return large.choose(lump, readers, self.tree.finish(), vanilla_nodes=vanilla_nodes)

    def _check_kept_tree(self, old: dict[str, Buffer]) -> None:
        try:
            kept = read_tree(old).format
        except BspforgeError as error:
            self.prepared.note("lump-missing", f"the nodes are kept, but {error}")
            return
        if self._options.format not in ("auto", kept.name):
            self.prepared.note("node-format", f"the kept nodes are in {kept.title} format")

    def _new_lumps(self, built: _core.JobResult, old: dict[str, Buffer]) -> dict[str, bytes | None]:
        options, is_text = self._options, self.entry.format.is_text
        lumps: dict[str, bytes | None] = {}
        if not is_text:  # engines count on every lump being there, even where a stage is off
            lumps |= {name: b"" for name in BUILT_LUMPS if name not in old}
            lumps |= self.prepared.level.edited_lumps()
        if options.nodes == "build":
            lumps |= self.tree.lumps(old)
        else:
            self._check_kept_tree(old)
        if self._empties_blockmap:
            lumps["BLOCKMAP"] = None if is_text else b""
        elif options.blockmap == "build":
            so_far = old | {name: data or b"" for name, data in lumps.items()}
            lumps["BLOCKMAP"] = None if is_text else self._blockmap(built.blockmap, so_far)
        elif not is_text and not old.get("BLOCKMAP"):
            self.prepared.note("lump-missing", "BLOCKMAP is empty and was not to be built")
        return lumps | self.reject.change(built)

    def finish(self) -> tuple[dict[str, bytes | None], MapReport]:
        """The lumps that change, with None for those that go, and the report on them."""
        built = self.job.result()
        old = self.entry.contents()
        lumps = self._new_lumps(built, old)
        new = old | {name: data or b"" for name, data in lumps.items()}
        return lumps, MapReport(
            name=self.entry.name,
            format=self.entry.format.name,
            old=measure(old, self.prepared.level),
            new=measure(new, self.prepared.level),
            reject=self.reject.outcome,
            seconds={
                "nodes": built.nodes_seconds + self.tree.seconds,
                "blockmap": built.blockmap_seconds,
                "reject": built.reject_seconds,
            },
            notices=tuple(
                abridged(
                    [
                        f.notice()
                        for f in (
                            *read_mistakes(built.faults, self.prepared),
                            *self.prepared.faults,
                        )
                    ]
                )
            ),
            effects=self.prepared.applied,
        )

"""Which format a map's tree is stored in."""

import re
from collections.abc import Sequence

from bspforge import _core
from bspforge._base.errors import BspforgeError, located
from bspforge._doom.bsp.node_formats import FORMATS, VANILLA, NodeFormat
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.storage import Storage
from bspforge._doom.games.limits import UNSIGNED_RECORDS, VANILLA_RECORDS
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.formats import DOOM64, MapFormat
from bspforge._doom.map.model import Map
from bspforge._doom.map.prepared import PreparedMap


def wanted_format(map_format: MapFormat, options: BuildOptions) -> str:
    return options.udmf_format if map_format.is_text and options.udmf_format else options.format


def _why_empty(entry: MapEntry) -> str | None:
    """Editors and projects keep such maps as placeholders."""
    text = entry.data("TEXTMAP")
    if all(re.search(word, text) for word in (b"linedef", b"sidedef")):
        return None  # a large text is not worth reading twice
    with located(entry.place):
        level = Map(entry, checked=False)
    for table in level.linedefs, level.vertices, level.sidedefs, level.sectors:
        if not len(table):
            return f"it has no {table.layout.record}"
    return None


def why_unbuilt(entry: MapEntry, options: BuildOptions) -> str | None:
    wanted = wanted_format(entry.format, options)
    if entry.format is DOOM64:
        return "Doom 64's maps are not built"
    if entry.format.is_text and wanted != "auto" and not FORMATS[wanted].closed:
        return (
            f"a UDMF map needs GL nodes, as --format=auto gives, not {FORMATS[wanted].title} format"
        )
    return entry.why_incomplete() or _why_empty(entry)


def _past(limit: int, holder: str, **counts: int) -> str | None:
    over = (f"{count:,} {name}" for name, count in counts.items() if count > limit)
    return next((f"it needs {what}, but {holder} {limit:,}" for what in over), None)


def _past_vanilla(**counts: int) -> str | None:
    return _past(VANILLA_RECORDS, "vanilla's formats hold", **counts)


class FormatPolicy:
    """`format` is the first that the map's own records allow, until `settle` has seen the tree."""

    def __init__(
        self, prepared: PreparedMap, wanted: str, storage: Storage, *, nodes: bool
    ) -> None:
        self._prepared, self._level, self._wanted = prepared, prepared.level, wanted
        first, *self._others = storage.binary_formats
        self.format = FORMATS[first if wanted == "auto" else wanted]
        if wanted == "auto" and self._level.format.is_text:
            self.format = self._first_fitting(storage.udmf_formats)
        elif nodes or wanted == "vanilla":
            self._leave(self._misfit(self.format, vertices=nodes))

    def _misfit(self, form: NodeFormat, *, vertices: bool = True) -> str | None:
        level = self._level
        if form is VANILLA:
            return _past_vanilla(
                sectors=len(level.sectors),
                linedefs=len(level.linedefs),
                sidedefs=len(level.sidedefs),
                vertices=len(level.vertices) * vertices,
            )
        if level.is_fractional and not form.has_fractional_partitions:
            return f"its vertices are fractional, so it needs XGL3 or ZGL3, not {form.title}"
        return _past(form.miniseg, f"{form.title} format holds", linedefs=len(level.linedefs))

    def _first_fitting(self, names: Sequence[str]) -> NodeFormat:
        return next(FORMATS[name] for name in names if not self._misfit(FORMATS[name]))

    def _leave(self, reason: str | None) -> None:
        if not reason:
            return
        if self._wanted != "auto":
            raise BspforgeError(f"{reason}; --format=auto picks one that fits")
        self.format = form = self._first_fitting(self._others)
        text = f"{reason}, so its nodes are in {form.title} format, which {form.readers} read"
        self._prepared.note("node-format", text)

    def overflow(self, tree: _core.JobResult) -> str | None:
        """Why the tree does not fit. There are no more subsectors or nodes than segs."""
        if self.format is VANILLA:
            vertices = len(self._level.vertices) + tree.added_vertex_count
            return _past_vanilla(segs=tree.seg_count, vertices=vertices)
        if self.format.extended:
            return None
        longest = max(memoryview(tree.subsectors).cast("I")[::2])
        return _past(UNSIGNED_RECORDS, "a subsector holds", segs=longest)

    def settle(self, tree: _core.JobResult) -> bool:
        """Whether the tree fits; if not, `format` is now one that will."""
        reason = self.overflow(tree)
        self._leave(reason)
        return not reason

    def finish(self, seg_angles: str) -> _core.NodeOutput:
        return _core.NodeOutput(self.format.extended, self.format.closed, seg_angles == "seg")

"""Which format a map's tree is stored in."""

import re
from collections.abc import Sequence

from bspforge import _core
from bspforge._base.errors import BspforgeError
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
    """Which kind of record the map lacks, if any. Editors keep such maps as placeholders."""
    if (
        (text := entry.data("TEXTMAP"))
        and re.search(b"linedef", text)
        and re.search(b"sidedef", text)
    ):
        return None  # a large text is not worth reading twice
    with entry.located():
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


def _why_over_limit(limit: int, holder: str, **counts: int) -> str | None:
    over = (f"{count:,} {name}" for name, count in counts.items() if count > limit)
    return next((f"it needs {what}, but {holder} {limit:,}" for what in over), None)


def _why_over_vanilla_limit(**counts: int) -> str | None:
    return _why_over_limit(VANILLA_RECORDS, "vanilla's formats hold", **counts)


def _why_ruled_out(level: Map, form: NodeFormat, *, vertices: bool = True) -> str | None:
    """Why the map's own records rule a node format out; None if they do not."""
    if form is VANILLA:
        return _why_over_vanilla_limit(
            sectors=len(level.sectors),
            linedefs=len(level.linedefs),
            sidedefs=len(level.sidedefs),
            vertices=len(level.vertices) * vertices,
        )
    if level.is_fractional and not form.has_fractional_partitions:
        return f"its vertices are fractional, so it needs XGL3 or ZGL3, not {form.title}"
    return _why_over_limit(form.miniseg, f"{form.title} format holds", linedefs=len(level.linedefs))


def _first_fitting(level: Map, names: Sequence[str]) -> NodeFormat:
    return next(FORMATS[name] for name in names if not _why_ruled_out(level, FORMATS[name]))


def wider_format(prepared: PreparedMap, wanted: str, storage: Storage, reason: str) -> NodeFormat:
    """The next format that fits, with a warning. `reason` says why the first one did not."""
    if wanted != "auto":
        raise BspforgeError(f"{reason}; --format=auto picks one that fits")
    form = _first_fitting(prepared.level, storage.binary_formats[1:])
    text = f"{reason}, so its nodes are in {form.title} format, which {form.readers} read"
    prepared.warn_map("node-format", text)
    return form


def first_format(prepared: PreparedMap, options: BuildOptions, storage: Storage) -> NodeFormat:
    """The first node format that the map's records allow. The tree may still outgrow it."""
    level, wanted, nodes = prepared.level, options.format, options.nodes != "keep"
    if wanted == "auto" and level.format.is_text:
        return _first_fitting(level, storage.udmf_formats)
    form = FORMATS[storage.binary_formats[0] if wanted == "auto" else wanted]
    if (nodes or wanted == "vanilla") and (reason := _why_ruled_out(level, form, vertices=nodes)):
        return wider_format(prepared, wanted, storage, reason)
    return form


def why_too_large(tree: _core.JobResult, level: Map, form: NodeFormat) -> str | None:
    """Why the tree does not fit the format, if so. Subsectors and nodes never outnumber segs."""
    if form is VANILLA:
        vertices = len(level.vertices) + tree.added_vertex_count
        return _why_over_vanilla_limit(segs=tree.seg_count, vertices=vertices)
    if form.extended:
        return None
    longest = max(memoryview(tree.subsectors).cast("I")[::2])
    return _why_over_limit(UNSIGNED_RECORDS, "a subsector holds", segs=longest)

"""Whether an edit has outdated a map's nodes, blockmap or reject, and how to store new ones."""

from bspforge._base.errors import BspforgeError
from bspforge._doom.bsp.node_formats import VANILLA
from bspforge._doom.bsp.tree_lumps import find_tree
from bspforge._doom.build.effects.sight import mark_doubtful_walls
from bspforge._doom.build.effects.tags import SEG_SPECIALS
from bspforge._doom.build.geometry_pass import apply_map_effects, guard_polyobjects
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.build.storage import Storage
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import TWO_SIDED, Map
from bspforge._doom.map.polyobjects import is_polyobject_thing
from bspforge._doom.map.portals import has_linked_portals
from bspforge._doom.map.prepared import PreparedMap
from bspforge._doom.map.table import Layout, Table
from bspforge._doom.scripting.omissions import FieldName, outdates_omissions

_OUTLINE = {"linedef": ("start", "end", "front", "back"), "sidedef": ("sector",)}
_NAME_FIELDS = ("upper", "lower", "middle", "floor_flat", "ceiling_flat")
_UNREAD_BY_BUILDS = {("sector", "light"), ("sidedef", "x"), ("sidedef", "y")}
# Edits to these alone do not make a save build a map that has no nodes.
_COSMETIC_FIELDS = _UNREAD_BY_BUILDS | {("thing", "angle")}


class KeptFormats(Storage):
    """Makes the format "auto" try a map's old node format first."""

    def for_map(self, entry: MapEntry) -> Storage:
        storage, found = Storage(), find_tree(entry.contents())
        if found and (old := found[0]) is not VANILLA:
            storage.binary_formats = old.name, *storage.binary_formats[1:]
            if old.closed:
                storage.udmf_formats = old.name, *storage.udmf_formats
        return storage


def may_change_build_input(table: Table, index: int, field: str, value: int | bytes) -> bool:
    """A quick test, before a value is stored, that spares most edits the cost of `build_input`."""
    match table.layout.record, field:
        case "linedef", "flags":
            return bool((table.get(index, field) ^ int(value)) & TWO_SIDED)
        case "sidedef", "lower" if isinstance(value, bytes):
            return b"BSPNOSEG" in (table.get_bytes(index, field).upper(), value)
        case "thing", _:
            becomes_one = field == "type" and is_polyobject_thing(int(value))
            return becomes_one or is_polyobject_thing(table.get(index, "type"))
        case ("vertex" | "linedef", _) | ("sidedef", "sector") | ("sector", "tag"):
            return True
    return False


def build_input(entry: MapEntry, options: BuildOptions) -> list[object] | None:
    """All that a plain build reads of a map, for comparing; None if the map cannot be read."""
    try:
        prepared = PreparedMap(level := Map(entry))
        apply_map_effects(prepared, options)
    except BspforgeError:
        return None
    guard_polyobjects(prepared)
    mark_doubtful_walls(prepared)
    actions = enumerate(zip(level.linedefs.column("special"), level.tags(), strict=True))
    return [
        *(
            level.tables[kind].column(field)
            for kind, fields in _OUTLINE.items()
            for field in fields
        ),
        bytes(level.vertices.data),
        len(level.sectors),
        prepared.traits,
        prepared.polyobjects,
        has_linked_portals(level),
        [(i, action) for i, action in actions if level.has_effects and action[0] in SEG_SPECIALS],
    ]


def has_new_build_input(old: MapEntry, new: MapEntry, options: BuildOptions) -> bool:
    before = build_input(old, options)
    return before is None or before != build_input(new, options)


def _values(level: Map, kind: str, field: str) -> object:
    table = level.tables[kind]
    if level.format.is_text and field in _NAME_FIELDS:  # the table has only a name's number
        return table.texts(field)
    return table.repacked(Layout(kind, **{field: table.layout.fields[field][1]}))


def _edited_fields(old: Map, new: Map) -> set[FieldName]:
    return {
        (kind, field)
        for kind, table in new.tables.items()
        if new.format.is_text or table.data != old.tables[kind].data
        for field in table.layout.fields
        if _values(old, kind, field) != _values(new, kind, field)
    }


def needs_build(old: MapEntry, new: MapEntry, options: BuildOptions) -> bool:
    """Whether the edits that turned `old` into `new` call for a build. In doubt they do."""
    try:
        before, after = Map(old), Map(new)
    except BspforgeError:
        return True
    edited = _edited_fields(before, after)
    if edited - _COSMETIC_FIELDS and not find_tree(old.contents()):
        return True
    if edited - _UNREAD_BY_BUILDS and has_new_build_input(old, new, options):
        return True
    try:
        return outdates_omissions(old, before, after, edited, options.game)
    except BspforgeError:  # the old nodes or blockmap are missing or damaged
        return bool(edited - _COSMETIC_FIELDS)

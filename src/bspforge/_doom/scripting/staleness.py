"""Whether an edit has outdated a map's nodes, blockmap or reject."""

from array import array

from bspforge._base.errors import BspforgeError
from bspforge._doom.bsp.tree_lumps import read_tree
from bspforge._doom.build.effects.sight import mark_doubtful_walls
from bspforge._doom.build.effects.tags import SEG_SPECIALS
from bspforge._doom.build.geometry_pass import apply_map_effects, guard_polyobjects
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map
from bspforge._doom.map.portals import has_linked_portals
from bspforge._doom.map.prepared import PreparedMap
from bspforge._doom.map.table import Layout

_OUTLINE = {"linedef": ("start", "end", "front", "back"), "sidedef": ("sector",)}
# Nothing that is built depends on these.
_LOOKS = {"sector": {"light"}, "sidedef": {"x", "y"}, "thing": {"angle"}}


def _build_input(entry: MapEntry, options: BuildOptions) -> list[object]:
    """All that a plain build reads of a map."""
    prepared = PreparedMap(level := Map(entry))
    apply_map_effects(prepared, options)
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


def _differs_beyond_looks(old: Map, new: Map) -> bool:
    for kind, table in new.tables.items():
        if table.data == (before := old.tables[kind]).data:
            continue
        for field in table.layout.fields.keys() - _LOOKS.get(kind, ()):
            one = Layout(kind, **{field: table.layout.fields[field][1]})
            if table.repacked(one) != before.repacked(one):
                return True
    return False


def _leaves_lines_out(entry: MapEntry, level: Map) -> bool:
    """A builder may omit what cannot be seen or touched, as long as heights and specials stay."""
    tree = read_tree(entry.contents())
    drawn = set(zip(tree.seg_linedefs, tree.wide_segs.column("back"), strict=True))
    for back, side in enumerate(("front", "back")):
        sidedefs = enumerate(level.linedefs.column(side))
        if any(n != level.no_sidedef and (i, back) not in drawn for i, n in sidedefs):
            return True
    if not (blockmap := entry.data("BLOCKMAP")):
        return False
    words = array("H", bytes(blockmap[: len(blockmap) & ~1]))
    lists = words[4 + words[2] * words[3] :] if len(words) > 4 else ()
    return not set(lists).issuperset(range(len(level.linedefs)))


def needs_build(old: MapEntry, new: MapEntry, options: BuildOptions) -> bool:
    """`new` is `old` after edits. In doubt it does."""
    try:
        before = Map(old)
        if not _differs_beyond_looks(before, Map(new)):
            return False
        return _leaves_lines_out(old, before) or _build_input(old, options) != _build_input(
            new, options
        )
    except BspforgeError:  # it had no nodes, or one of the two is at fault
        return True

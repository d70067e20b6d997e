"""Whether an edit brings into play a side or a line that the map's last builder left out.

A builder may give no segs to a side that shows nothing, and leave a line that stops nothing out of
the blockmap. `old` and `new` are the map before and after edits that kept its outline.
"""

from collections.abc import Collection

from bspforge._doom.bsp.blockmap import BLOCK, Blockmap, read_blockmap
from bspforge._doom.bsp.tree_lumps import read_tree
from bspforge._doom.games.engines import game_of
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map
from bspforge._doom.map.movers import has_unknown_movers, movable_sectors
from bspforge._doom.map.prepared import PreparedMap
from bspforge._doom.map.reach import reachable_sectors

FieldName = tuple[str, str]  # the kind of record, and one of its table's fields
_Side = tuple[int, int]  # a linedef, and 0 for its front or 1 for its back

_SIDES = "front", "back"
_HEIGHTS_AND_ACTIONS = {("sector", field) for field in ("floor", "ceiling", "special", "tag")}
_TEXTURES = "upper", "lower", "middle"


def _sides_without_segs(entry: MapEntry, level: Map) -> set[_Side]:
    """A linedef without length is not counted, since no edit here can make it visible."""
    tree = read_tree(entry.contents())
    sides = {
        (i, back)
        for back, side in enumerate(_SIDES)
        for i, sidedef in enumerate(level.linedefs.column(side))
        if sidedef != level.no_sidedef
    }
    sides.difference_update(zip(tree.seg_linedefs, tree.wide_segs.column("back"), strict=True))
    return {
        (i, back)
        for i, back in sides
        if len({level.exact_position(level.linedefs.get(i, end)) for end in ("start", "end")}) > 1
    }


def _sector_values(level: Map, field: str) -> list[object]:
    return [*level.sectors.column(field)] if field == "light" else [*level.sectors.texts(field)]


def _new_borders(old: Map, new: Map, edited: Collection[FieldName]) -> set[_Side]:
    """The sides between two sectors that had the same light or flat, and now differ in it."""
    found: set[_Side] = set()
    for field in "light", "floor_flat", "ceiling_flat":
        if ("sector", field) not in edited:
            continue
        was, now = _sector_values(old, field), _sector_values(new, field)
        if len(set(zip(was, now, strict=True))) == len(set(was)):
            continue  # all sectors that were alike still are
        floors, ceilings = map(new.sectors.column, ("floor", "ceiling"))
        for i, (a, b) in enumerate(zip(*map(new.sectors_on, _SIDES), strict=True)):
            if a is not None and b is not None and was[a] == was[b] and now[a] != now[b]:
                # Nobody looks out of a shut sector.
                found.update((i, back) for back, n in enumerate((a, b)) if floors[n] < ceilings[n])
    return found


def _is_retextured(old: Map, new: Map, sides: Collection[_Side]) -> bool:
    pairs = {tuple(each.linedefs.get(i, _SIDES[back]) for each in (old, new)) for i, back in sides}
    return any(
        old.sidedefs.get_bytes(was, field).upper() != new.sidedefs.get_bytes(now, field).upper()
        for was, now in pairs
        for field in _TEXTURES
    )


def _puts_a_thing_off_the_grid(old: Map, new: Map, blockmap: Blockmap) -> bool:
    was, now = (set(zip(*map(each.things.column, "xy"), strict=True)) for each in (old, new))
    left, bottom = blockmap.origin
    return not all(
        0 <= x - left < blockmap.columns * BLOCK and 0 <= y - bottom < blockmap.rows * BLOCK
        for x, y in now - was
    )


def _moves_or_reaches_more(old: Map, new: Map, game: str | None) -> bool:
    """Things tell which game it is and where players arrive, and flats how far stairs spread."""
    if has_unknown_movers(new) > has_unknown_movers(old):
        return True
    rules, core_map = game_of(game, hexen=new.has_args), PreparedMap(new).core_map()
    return bool(
        movable_sectors(new) - movable_sectors(old)
        or reachable_sectors(new, rules, core_map) - reachable_sectors(old, rules, core_map)
    )


def outdates_omissions(
    entry: MapEntry, old: Map, new: Map, edited: Collection[FieldName], game: str | None
) -> bool:
    """`entry` has the old lumps. Raises BspforgeError if its nodes or blockmap cannot be read."""
    kinds = {kind for kind, _ in edited}
    changes_actions = "linedef" in kinds or not _HEIGHTS_AND_ACTIONS.isdisjoint(edited)
    changes_play = "thing" in kinds or ("sector", "floor_flat") in edited
    changes_textures = any(("sidedef", field) in edited for field in _TEXTURES)
    borders = _new_borders(old, new, edited)
    if not (changes_actions or changes_play or changes_textures or borders):
        return False
    unseen = _sides_without_segs(entry, old)
    if unseen & borders or _is_retextured(old, new, unseen):
        return True
    if not (changes_actions or changes_play):
        return False
    blockmap = read_blockmap(lump) if (lump := entry.data("BLOCKMAP")) else None
    if blockmap and not blockmap.listed_linedefs().issuperset(range(len(old.linedefs))):
        if _puts_a_thing_off_the_grid(old, new, blockmap):
            return True
    elif not unseen:
        return False
    return changes_actions or _moves_or_reaches_more(old, new, game)

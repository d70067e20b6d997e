"""What lets sight pass, in some engine, although the map as drawn shows a wall."""

from bspforge._doom.map.model import Map

# Linked portals in Doom's format. 270 takes its special from ExtraData, so it may be one, or a
# polyobject.
_DOOM_PORTALS = frozenset({270, 358, 359, 360, 361, 376, 377, 491})

# Otherwise an argument tells linked portals from those that are only drawn: its place and values.
_HEXEN_PORTALS = {
    57: (1, {6}),  # Sector_SetPortal
    156: (2, {3, 4}),  # Line_SetPortal
    300: (1, {5}),  # Portal_Define
    301: (0, {0}),  # Line_QuickPortal
}


def has_linked_portals(level: Map) -> bool:
    """Then REJECT can hide nothing safely, and GZDoom discards it.

    Eternity reads it between things on one side of the portals, though sight may go out through one
    and back through another; and again from the point where sight leaves a portal, which may lie in
    the void and so count as any sector.
    """
    kinds = level.linedefs.column("special")
    if not level.has_hexen_specials:
        return not _DOOM_PORTALS.isdisjoint(kinds)
    if _HEXEN_PORTALS.keys().isdisjoint(kinds):
        return False
    portals = ((i, *_HEXEN_PORTALS[kind]) for i, kind in enumerate(kinds) if kind in _HEXEN_PORTALS)
    return any(level.arguments(i)[place] in linked for i, place, linked in portals)

"""What lets sight pass, in some engine, although the map as drawn shows a wall."""

from bspforge._doom.games.specials import line_specials
from bspforge._doom.map.model import Map


def has_linked_portals(level: Map) -> bool:
    """Whether the map has linked portals. If so, no REJECT is safe, and GZDoom discards it.

    Eternity reads it between things on one side of the portals, though sight may go out through one
    and back through another; and again from the point where sight leaves a portal, which may lie in
    the void and so count as any sector.
    """
    kinds = level.linedefs.values("special")
    if not level.has_hexen_specials:
        # A special that Eternity takes from ExtraData may be a portal, or a polyobject.
        return not line_specials("others", "portal", "extra data").keys().isdisjoint(kinds)
    portals = line_specials("zdoom", "portal")
    if portals.keys().isdisjoint(kinds):
        return False
    specials = enumerate(level.linedefs.column("special"))
    found = ((i, portals[kind]) for i, kind in specials if kind in portals)
    return any(level.arguments(i)[each.args.index("type")] in each.linked for i, each in found)

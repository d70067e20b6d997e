"""Which fields of which sectors a fix may touch at all."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._doom.bsp.blockmap import read_blockmap
from bspforge._doom.check.actions import actions
from bspforge._doom.check.states.play import State
from bspforge._doom.check.subject import Subject
from bspforge._doom.fixes.edits import FLATS, HEIGHTS, Look
from bspforge._doom.fixes.wall_parts import WallParts
from bspforge._doom.games.sector_specials import sector_special
from bspforge._doom.map.doors import open_heights, shut_heights
from bspforge._doom.map.movers import has_unknown_movers, movable_sectors
from bspforge._doom.map.polyobjects import is_polyobject_thing


def _with_neighbours(subject: Subject, sectors: set[int]) -> set[int]:
    return sectors.union(*(subject.borders[sector] for sector in sectors))


def _of_lines(subject: Subject, lines: Iterable[int]) -> set[int]:
    return set(subject.sectors[list(lines)].ravel().tolist())


def _acting(subject: Subject) -> set[int]:
    """Those with a tag, and those that a line's special copies from."""
    return {i for i, tag in enumerate(subject.level.sectors.column("tag")) if tag} | {
        action.front
        for action in actions(subject)
        if (special := action.special)
        and (special.copies or special.to == "front floor" or special.action == "transfer")
    }


def _reads_flats(subject: Subject) -> bool:
    """Whether a mover may spread by its neighbours' flats, or copy one."""
    return any(
        not special or special.from_neighbour or special.action in ("stairs", "donut", "script")
        for special in (action.special for action in actions(subject))
    )


def _moving(subject: Subject, states: Iterable[State]) -> set[int]:
    """Those that the sweep moves."""
    pairs = zip(shut_heights(subject.level), open_heights(subject.level), strict=True)
    doors = {i for i, (shut, opened) in enumerate(pairs) if shut != opened}
    return doors.union(*(state.changes.keys() | state.doors.keys() for state in states))


def _changing_lights(subject: Subject) -> set[int]:
    """They take a level from their neighbours."""
    table = subject.level.sectors
    tags = {a.tag for a in actions(subject) if a.special and a.special.action == "light"} - {0}
    return {
        i
        for i, (tag, number) in enumerate(
            zip(table.column("tag"), table.column("special"), strict=True)
        )
        if tag in tags or ((special := sector_special(subject.ports[0], number)) and special.light)
    }


def _left_out_lines(subject: Subject) -> Iterator[int]:
    """A builder gave them no segs or no blocks, which is only right at the present heights."""
    is_border = subject.sectors[:, 0] != subject.sectors[:, 1]
    yield from np.flatnonzero(subject.undrawn.any(1) & is_border).tolist()
    with suppress(BspforgeError):
        listed = read_blockmap(subject.entry.data("BLOCKMAP")).listed_linedefs()
        yield from set(np.flatnonzero(is_border).tolist()) - listed


def things_in(subject: Subject) -> Iterator[tuple[int, bool]]:
    """Each thing's sector, and whether the ceiling there matters to it."""
    xs, ys, kinds = map(subject.level.things.column, ("x", "y", "type"))
    sectors = _core.sectors_at(subject.drawn_map, list(zip(xs, ys, strict=True)))
    for kind, sector in zip(kinds, sectors, strict=True):
        known = subject.thing_types.get(kind)
        yield sector, not known or known.hanging or known.patched or is_polyobject_thing(kind)


def fixed_sectors(
    subject: Subject, states: Iterable[State], walls: WallParts
) -> dict[str, set[int]]:
    """For each field of a Look, the sectors in which it must stay as it is."""
    level = subject.level
    moving = _moving(subject, states)
    everywhere = _acting(subject) | moving | walls.tricks
    fixed = {field: everywhere.copy() for field in Look._fields}
    fixed["light"] |= _with_neighbours(subject, _changing_lights(subject))
    movers = set(range(len(level.sectors))) if has_unknown_movers(level) else movable_sectors(level)
    for field in (*HEIGHTS, *FLATS):
        fixed[field] |= movers
    for field in FLATS if _reads_flats(subject) else ():
        fixed[field] |= _with_neighbours(subject, movers)
    switches = np.flatnonzero(level.linedefs.column("special")).tolist()
    for field in HEIGHTS:
        fixed[field] |= _with_neighbours(subject, movers | moving)  # they go to these heights
        fixed[field] |= _of_lines(subject, [*switches, *walls.grilles, *_left_out_lines(subject)])
    for sector, needs_ceiling in things_in(subject):
        if needs_ceiling:
            fixed["ceiling"].add(sector)
        if needs_ceiling or sector not in subject.reached:  # it may be grabbed from below
            fixed["floor"].add(sector)
    return fixed

"""Which sectors can move. When in doubt, a sector can."""

from collections import defaultdict
from collections.abc import Iterator

from bspforge._doom.games import specials
from bspforge._doom.games.engines import may_be_heretic
from bspforge._doom.games.sector_specials import is_timed_door
from bspforge._doom.games.specials import DOOM_FORMAT_PORTS, SECTOR_ACTIONS, line_specials
from bspforge._doom.games.things import thing_types
from bspforge._doom.map.model import Map

_SPREADING = "stairs", "donut"  # they move sectors that have no tag


class _Sectors:
    def __init__(self, level: Map) -> None:
        self.flats = level.sectors.texts("floor_flat")
        self.tagged: dict[int, list[int]] = defaultdict(list)
        for sector, tag in enumerate(level.sectors.column("tag")):
            self.tagged[tag].append(sector)
        self.behind: dict[int, set[int]] = defaultdict(set)
        self.beside: dict[int, set[int]] = defaultdict(set)
        for front, back in zip(level.sectors_on("front"), level.sectors_on("back"), strict=True):
            if front is not None and back is not None:
                self.behind[front].add(back)
                self.beside[front].add(back)
                self.beside[back].add(front)

    def stairs(self, first: int, any_flat: bool, repainted: set[int]) -> Iterator[int]:
        """Yield the steps from `first`. Stairs spread from front to back over one flat."""
        any_flat = any_flat or first in repainted
        reached, pending = {first}, [first]
        while pending:
            yield (step := pending.pop())
            for sector in self.behind[step] - reached:
                if any_flat or sector in repainted or self.flats[sector] == self.flats[first]:
                    reached.add(sector)
                    pending.append(sector)


def sloped_sectors(level: Map) -> set[int]:
    """The sectors on either side of a line that makes a slope. They have no single height."""
    slopes = line_specials("zdoom" if level.has_hexen_specials else "others", "slope").keys()
    kinds = level.linedefs.column("special")
    if slopes.isdisjoint(kinds):
        return set()
    sides = zip(kinds, level.sectors_on("front"), level.sectors_on("back"), strict=True)
    return {i for kind, *pair in sides if kind in slopes for i in pair if i is not None}


def _may_move_anything(number: int, first_argument: int) -> bool:
    """Whether a special in Hexen's format may move sectors that have no tag."""
    special = specials.line_special("zdoom", number)
    if special is None:
        return not first_argument
    if special.action in (*_SPREADING, "script"):  # a script may be a library's
        return True
    # Tag 0 finds every untagged sector, but for a door it means the one behind the line.
    return (
        not first_argument and special.tag == "sector" and special.action not in ("door", "light")
    )


def has_unknown_movers(level: Map) -> bool:
    """Whether some engine may move or slope sectors that `movable_sectors` does not list."""
    if not thing_types("zdoom", "slope", "stack").keys().isdisjoint(level.thing_types()):
        return True
    kinds = level.linedefs.column("special")
    if not level.has_args:
        return any(map(specials.is_port_specific, set(kinds)))
    actions = {
        (kind, table.record(i)[table.layout.fields["args"][0]])
        for table in (level.linedefs, level.things)
        for i, kind in enumerate(table.column("special"))
        if kind
    }
    return any(_may_move_anything(kind, first) for kind, first in actions)


def _movable_by_arguments(level: Map) -> set[int] | None:
    """In Hexen's format, the untagged sectors that a line may move; None if all may move."""
    kinds, backs = level.linedefs.column("special"), level.sectors_on("back")
    if level.has_scripts or not line_specials("zdoom", *_SPREADING).keys().isdisjoint(kinds):
        return None
    return {i for kind, i in zip(kinds, backs, strict=True) if kind and i is not None}


def _moving_specials(level: Map, sectors: _Sectors) -> list[tuple[int, list[int]]] | None:
    """Each special that moves sectors, with the sectors it starts from; None if all may move."""
    found: list[tuple[int, list[int]]] = []
    lines = zip(
        level.linedefs.column("special"), level.tags(), level.sectors_on("back"), strict=True
    )
    for kind, tag, back in {line for line in lines if line[0]}:
        moves = [each for each in specials.line_meanings(kind) if each.action in SECTOR_ACTIONS]
        unknown = specials.is_port_specific(kind)
        if back is not None and specials.is_manual(kind):
            found.append((kind, [back]))
        if tag and (moves or unknown):
            found.append((kind, sectors.tagged[tag]))
        elif unknown or any(each.tag == "sector" for each in moves):
            return None  # tag 0 finds every untagged sector
    return found


def _movable_by_tags(level: Map) -> set[int] | None:
    """In Doom's format, the sectors that a line may move; None if all may move."""
    sectors = _Sectors(level)
    if (actions := _moving_specials(level, sectors)) is None:
        return None
    # Two of Heretic's stairs are doors in Doom, so it counts only if it can be the game.
    heretic = may_be_heretic(level.thing_types())
    ports = tuple(port for port in DOOM_FORMAT_PORTS if heretic or port != "heretic")
    movable: set[int] = set()
    repainted: set[int] = set()  # their flat may change before the stairs are built
    climbs: set[tuple[int, bool]] = set()
    for kind, starts in actions:
        meanings = specials.line_meanings(kind, ports)
        movable.update(starts)
        if any(each.action == "donut" for each in meanings):
            movable.update(*(sectors.beside[start] for start in starts))
        if stairs := [each for each in meanings if each.action == "stairs"]:
            climbs.update((start, each.any_flat) for each in stairs for start in starts)
        else:
            repainted.update(starts)
    climbed: dict[tuple[bytes, bool], set[int]] = defaultdict(set)
    for start, any_flat in sorted(climbs):
        steps = climbed[sectors.flats[start], any_flat or start in repainted]
        if start not in steps:
            steps.update(sectors.stairs(start, any_flat, repainted))
    return movable.union(*climbed.values())


def tagged_or_timed_sectors(level: Map) -> set[int]:
    """The sectors that have a tag, and the doors that move by themselves."""
    kinds = level.sectors.column("special")
    timed = {n for n in set(kinds) if is_timed_door(n, hexen=level.has_hexen_specials)}
    sectors = zip(level.sectors.column("tag"), kinds, strict=True)
    return {i for i, (tag, kind) in enumerate(sectors) if tag or kind in timed}


def movable_sectors(level: Map) -> set[int]:
    everything = set(range(len(level.sectors)))
    if level.format.is_text:  # it has more ways to name and shape a sector than are read
        return everything
    moved = _movable_by_arguments(level) if level.has_args else _movable_by_tags(level)
    if moved is None:
        return everything
    return moved | tagged_or_timed_sectors(level) | sloped_sectors(level)

"""Which sectors can move. When in doubt, a sector can."""

from collections import defaultdict
from collections.abc import Iterator

from bspforge._doom.games import specials
from bspforge._doom.map.model import Map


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
        """Stairs spread from front to back, over the flat of their first step."""
        any_flat = any_flat or first in repainted
        reached, pending = {first}, [first]
        while pending:
            yield (step := pending.pop())
            for sector in self.behind[step] - reached:
                if any_flat or sector in repainted or self.flats[sector] == self.flats[first]:
                    reached.add(sector)
                    pending.append(sector)


def sloped_sectors(level: Map) -> set[int]:
    """Those on either side of a line that makes a slope. Such a sector has no one height."""
    slopes = specials.HEXEN_SLOPES if level.has_hexen_specials else specials.SLOPES
    kinds = level.linedefs.column("special")
    if slopes.isdisjoint(kinds):
        return set()
    sides = zip(kinds, level.sectors_on("front"), level.sectors_on("back"), strict=True)
    return {i for kind, *pair in sides if kind in slopes for i in pair if i is not None}


def has_unknown_movers(level: Map) -> bool:
    """Whether some engine may move or slope sectors that `movable_sectors` does not list."""
    if not specials.SHAPING_THINGS.isdisjoint(level.thing_types()):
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
    anywhere = specials.HEXEN_SPREADING | specials.HEXEN_SCRIPT_STARTERS  # scripts of a library
    return any(
        kind in anywhere or not (tag or kind in specials.HEXEN_NEEDS_NO_TAG)
        for kind, tag in actions
    )


def movable_sectors(level: Map) -> set[int]:
    everything = set(range(len(level.sectors)))
    if level.format.is_text:  # it has more ways to name and shape a sector than are read
        return everything
    kinds, backs = level.linedefs.column("special"), level.sectors_on("back")
    movable = {i for i, tag in enumerate(level.sectors.column("tag")) if tag}
    movable |= sloped_sectors(level)
    if level.has_args:
        sector_kinds = enumerate(level.sectors.column("special"))
        movable |= {i for i, kind in sector_kinds if kind & 0xFF in specials.HEXEN_TIMED_DOORS}
        if level.has_scripts or specials.HEXEN_SPREADING.intersection(kinds):
            return everything
        return movable | {i for kind, i in zip(kinds, backs, strict=True) if kind and i is not None}

    sectors = _Sectors(level)
    actions: list[tuple[int, list[int]]] = []  # a special, and the sectors that it starts from
    for kind, tag, back in set(zip(kinds, level.tags(), backs, strict=True)):
        if kind == 0 or kind in specials.HARMLESS:
            continue
        if specials.is_manual(kind) and back is not None:
            actions.append((kind, [back]))
        if tag:
            actions.append((kind, sectors.tagged[tag]))
        elif not specials.is_manual(kind) or kind in specials.STRIFE_ONLY:
            return everything

    stairs = specials.STAIRS.union(specials.GENERALISED_STAIRS)
    if specials.may_be_heretic(level.thing_types()):
        stairs |= specials.HERETIC_STAIRS
    repainted = {sector for kind, starts in actions if kind not in stairs for sector in starts}
    climbs: set[tuple[int, bool]] = set()
    for kind, starts in actions:
        movable.update(starts)
        if kind in specials.DONUTS:
            movable.update(*(sectors.beside[start] for start in starts))
        if kind in stairs:
            any_flat = kind in specials.GENERALISED_STAIRS and kind & specials.IGNORES_FLATS != 0
            climbs.update((start, any_flat) for start in starts)
    climbed: dict[tuple[bytes, bool], set[int]] = defaultdict(set)
    for start, any_flat in sorted(climbs):
        steps = climbed[sectors.flats[start], any_flat or start in repainted]
        if start not in steps:
            steps.update(sectors.stairs(start, any_flat, repainted))
    timed = (
        i
        for i, kind in enumerate(level.sectors.column("special"))
        if kind & 31 in specials.TIMED_DOORS
    )
    return movable.union(timed, *climbed.values())

"""Merging linedefs in a row, and joining equal sectors that part them, where nothing shows it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Set
from typing import NamedTuple

from bspforge._base.findings import Change
from bspforge._base.record import Record
from bspforge._doom.bsp.reject import blinds_a_sector, one_way_pairs
from bspforge._doom.build.effects.merging import direction_of
from bspforge._doom.build.effects.trimming import addressed_lines
from bspforge._doom.check.subject import Subject
from bspforge._doom.check.walls import PARTS
from bspforge._doom.check.wording import listed
from bspforge._doom.fixes.edits import looks_of
from bspforge._doom.fixes.wall_parts import WallParts
from bspforge._doom.map.arrays import numbers
from bspforge._doom.map.model import TWO_SIDED
from bspforge._doom.map.movers import movable_sectors

_LONGEST = 1024  # a longer wall wobbles in vanilla
_WIDEST_TEXTURE = 1024
_PLACING_FLAGS = 0x98  # unpegged, and not on the automap

_Pair = tuple[int, int]


class Merges(Record):
    """The changes may be made twice, since no number changes until the map is saved."""

    sentences: tuple[str, ...]
    changes: tuple[Change, ...]
    joins_sectors: bool


class _Joint(NamedTuple):
    """A vertex where `second` goes straight on from `first`, once these sectors are joined."""

    first: int
    second: int
    pairs: frozenset[_Pair]


class _Finder:
    def __init__(self, subject: Subject) -> None:
        self.subject, self.level = subject, (level := subject.level)
        self.looks = looks_of(level)
        self.walls, self.movers = WallParts(subject, self.looks), movable_sectors(level)
        self.ends: list[list[int]] = numbers(level.linedefs, "start", "end").tolist()
        self.sectors: list[list[int]] = subject.sectors.tolist()
        self.flags = level.linedefs.column("flags")
        specials = enumerate(level.linedefs.column("special"))
        self.kept = addressed_lines(level) | {i for i, special in specials if special}
        self.kept |= set(subject.undrawn.nonzero()[0].tolist())
        self.joinable = set(self._joinable())

    def _joinable(self) -> Iterator[_Pair]:
        """Neighbours that are alike in all, with nothing but bare lines between them."""
        reject, table = self.subject.entry.data("REJECT"), self.level.sectors
        if blinds_a_sector(reject, self.level) or one_way_pairs(reject, self.level):
            return  # it has to be built again, and would lose those effects
        acting = self.movers | {i for i, special in enumerate(table.column("special")) if special}
        for one, borders in enumerate(self.subject.borders):
            for other, lines in borders.items():
                if (
                    one < other
                    and self.looks[one] == self.looks[other]
                    and not self.looks[one].is_shut
                    and all(acting.isdisjoint((i, *self.subject.borders[i])) for i in (one, other))
                    and all(self.flags[i] & ~_PLACING_FLAGS == TWO_SIDED for i in lines)
                    and self.kept.isdisjoint(lines)
                    and self.walls.grilles.isdisjoint(lines)
                ):
                    yield one, other

    def length(self, line: int) -> float:
        return math.dist(*map(self.level.position, self.ends[line]))

    def _width(self, texture: bytes) -> int:
        """After how many units it repeats: vanilla rounds its width down to a power of two."""
        art = self.subject.project.art
        known = art and art.textures.get(texture.decode("latin-1"))
        return 1 << known.width.bit_length() - 1 if known and known.width else _WIDEST_TEXTURE

    def _lines_up(self, left: int, right: int, side: int) -> bool:
        """Whether what shows on this side of two lines is one texture that runs on unbroken."""
        (one, own, other), (two, _, _) = (self.walls.sides[i][side] for i in (left, right))
        parts = [part for part, height in self.walls.heights(own, other, self.looks) if height > 0]
        get = self.level.sidedefs.get
        shift = get(two, "x") - get(one, "x") - self.length(left)
        for part in PARTS if self.movers & {own, other} else {*parts, "middle"}:
            texture = self.walls.textures[part][one]
            slip = abs(math.remainder(shift, self._width(texture)))
            if texture != self.walls.textures[part][two]:
                return False
            if texture and (slip >= 1 or get(one, "y") != get(two, "y")):
                return False
        return True

    def joint(self, vertex: int, lines: list[int]) -> _Joint | None:
        pair_of = {i: (min(self.sectors[i]), max(self.sectors[i])) for i in lines}
        pairs = frozenset(self.joinable.intersection(pair_of.values()))
        others = [i for i in lines if pair_of[i] not in pairs]
        if len(others) != 2 or not self.kept.isdisjoint(others):
            return None
        first, second = sorted(others, key=lambda i: self.ends[i][0] == vertex)
        fits = (
            self.ends[first][1] == vertex == self.ends[second][0]
            and direction_of(self.level, first) == direction_of(self.level, second) is not None
            and self.flags[first] == self.flags[second]
            and self.sectors[first][0] >= 0
            and all(
                one == other or (min(one, other), max(one, other)) in pairs
                for one, other in zip(self.sectors[first], self.sectors[second], strict=True)
            )
            and self._lines_up(first, second, 0)
            and (self.sectors[first][1] < 0 or self._lines_up(second, first, 1))
        )
        return _Joint(first, second, pairs) if fits else None

    def rows(self, drawn: Set[int]) -> Iterator[list[_Joint]]:
        """The joints between drawn lines, in straight rows that are not too long."""
        at_vertex = defaultdict(list)
        for line, ends in enumerate(self.ends):
            for vertex in ends:
                at_vertex[vertex].append(line)
        found = (self.joint(*pair) for pair in at_vertex.items() if len(drawn & {*pair[1]}) > 1)
        joints = {j.first: j for j in found if j and j.first in drawn and j.second in drawn}
        for line in sorted(joints.keys() - {joint.second for joint in joints.values()}):
            row: list[_Joint] = []
            joint, length = joints.get(line), self.length(line)
            while joint:
                length += self.length(joint.second)
                if length <= _LONGEST:
                    row.append(joint)
                else:
                    yield from filter(None, [row])
                    row, length = [], self.length(joint.second)
                joint = joints.get(joint.second)
            yield from filter(None, [row])


def _groups(pairs: Set[_Pair]) -> list[list[int]]:
    group_of: dict[int, frozenset[int]] = {}
    for pair in pairs:
        group = frozenset(pair).union(*(group_of.get(sector, ()) for sector in pair))
        group_of |= dict.fromkeys(group, group)
    return sorted(map(sorted, set(group_of.values())))


def _stretching(finder: _Finder, row: list[int]) -> Iterator[Change]:
    """The lowest number stays, since stairs and donuts go by the order of a sector's lines."""
    get, kept = finder.level.linedefs.get, min(row)
    for field, line in ("start", row[0]), ("front", row[0]), ("end", row[-1]), ("back", row[-1]):
        if get(kept, field) != get(line, field):
            yield Change(record="linedef", index=kept, field=field, value=get(line, field))


def find_merges(subject: Subject, drawn: Set[int]) -> Merges:
    """Those among the linedefs that are `drawn`. A sector joined to another stays, unused."""
    finder, sidedef_sectors = _Finder(subject), subject.level.sidedefs.column("sector")
    joints = list(finder.rows(drawn))
    pairs = {pair for row in joints for joint in row for pair in joint.pairs}
    groups, rows = _groups(pairs), [[row[0].first, *(j.second for j in row)] for row in joints]
    sentences = [f"Join sectors {listed(group)}." for group in groups]
    sentences += (f"Merge linedefs {listed(sorted(row))}." for row in rows)

    joined = {sector: group[0] for group in groups for sector in group[1:]}
    changes = [
        Change(record="sidedef", index=i, field="sector", value=joined[sector])
        for i, sector in enumerate(sidedef_sectors)
        if sector in joined
    ]
    changes += (change for row in rows for change in _stretching(finder, row))
    lines = {line for one, other in pairs for line in subject.borders[one][other]}
    lines |= {line for row in rows for line in sorted(row)[1:]}
    used = {v for i, ends in enumerate(finder.ends) if i not in lines for v in ends}
    used |= {finder.ends[row[i]][i] for row in rows for i in (0, -1)}
    used -= {finder.ends[joint.first][1] for row in joints for joint in row}
    vertices = {vertex for line in lines for vertex in finder.ends[line]} - used
    for record, gone in ("linedef", lines), ("vertex", vertices):
        changes += (
            Change(record=record, index=i, field="removed", value=True) for i in sorted(gone)
        )
    return Merges(sentences=tuple(sentences), changes=tuple(changes), joins_sectors=bool(pairs))

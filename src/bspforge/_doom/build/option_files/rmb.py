"""What RMB's options do to one map's reject."""

import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import reduce
from operator import and_

from bspforge import _core
from bspforge._base.errors import BspforgeError, located
from bspforge._base.files import Buffer, find_file
from bspforge._doom.bsp.reject import Rows, members, pack, reject_size, unpack
from bspforge._doom.build.option_files.rej import Option, RejFile
from bspforge._doom.build.option_files.sector_sets import mask_of, rings
from bspforge._doom.map.entries import load_maps
from bspforge._doom.map.prepared import PreparedMap

_ALWAYS_SO = ("NOMAP", "PERFECT", "PREPROCESS", "PROCESS", "TRACE")
_WITH_NOPROCESS = ("NOPROCESS", "ASSERT", "INCLUDE", "EXCLUDE", "GROUP", "VORTEX")
_CLOSED_SIDES = {"LINE": (0, 1), "LEFT": (0,), "RIGHT": (1,)}

# A sector's latest BAND, plain and inverted option; each is None if it has none.
_Limits = tuple[Option | None, ...]


def _hides(limits: _Limits, distance: float) -> bool:
    band, plain, inverted = limits
    if band:
        return (band.numbers[0] <= distance < band.numbers[1]) != band.inverted
    start = plain.numbers[0] if plain else None
    stop = inverted.numbers[0] if inverted else 0
    if start is not None and stop > start:
        return start <= distance < stop
    return distance < stop or (start is not None and distance >= start)


class Rmb:
    """The options of a .rej file, checked against one map.

    Attributes:
        start: The reject that NOPROCESS starts from; None if sight is to be computed.
        report: What REPORT asks for, once `apply` has run.
    """

    def __init__(self, file: RejFile, prepared: PreparedMap, old_reject: Buffer) -> None:
        self._prepared, self._count = prepared, len(prepared.level.sectors)
        level = prepared.level
        self._borders = {
            i: (front, back)
            for i, (front, back) in enumerate(
                zip(level.sectors_on("front"), level.sectors_on("back"), strict=True)
            )
            if front is not None and back is not None and front != back
        }
        self.options = file.options_for(level.name)
        for option in self.options:
            with located(option.place):
                self._check(option)
        self.start = self._starting_point(os.path.dirname(file.path), old_reject)
        if self.start is not None:
            self._drop(
                lambda o: o.name not in _WITH_NOPROCESS and not _is_local(o), "under NOPROCESS"
            )
        self._drop(lambda o: o.name in _ALWAYS_SO, "in this builder")
        if not self._all("DOOR"):
            self._drop(lambda o: o.name == "NODOOR", "without DOOR")
        self.has_report = bool(self._all("REPORT"))
        self.report: list[str] = []

    def _check(self, option: Option) -> None:
        for sector in (sector for sectors in option.lists for sector in sectors):
            if sector >= self._count:
                raise BspforgeError(f"there is no sector {sector}; the last is {self._count - 1}")
        for linedef in option.linedefs:
            if linedef not in self._borders:
                raise BspforgeError(f"linedef {linedef} is no two-sided line between two sectors")

    def _drop(self, idle: Callable[[Option], bool], why: str) -> None:
        for option in filter(idle, self.options):
            self._prepared.warn_map(
                "option-ignored", f"{option.place}: {option.name} has no effect {why}"
            )
        self.options = [option for option in self.options if not idle(option)]

    def _all(self, *names: str) -> list[Option]:
        return [option for option in self.options if option.name in names]

    def _number(self, name: str) -> int | None:
        """An option's number, or None. If the option is repeated, the last one counts."""
        return next((option.numbers[0] for option in reversed(self._all(name))), None)

    def _starting_point(self, folder: str, old: Buffer) -> Buffer | None:
        if not self._all("NOPROCESS"):
            return None
        option = self._all("NOPROCESS")[-1]
        if option.words:
            wad, name = [*option.words, self._prepared.level.name][:2]
            path = find_file(wad, ["", folder]) or find_file(f"{wad}.wad", ["", folder]) or wad
            with located(option.place):
                old = load_maps(path, [name])[-1].data("REJECT")
        rows = unpack(old, self._count)
        failed = [
            check
            for check in self._all("ASSERT")
            if any(
                rows[a] & mask_of(check.lists[1]) != mask_of(check.lists[1]) * check.numbers[0]
                for a in check.lists[0]
            )
        ]
        if len(old) == reject_size(self._count) and not failed:
            return old
        why = (
            f"{failed[0].place}: ASSERT fails"
            if failed
            else f"{option.place}: REJECT has the wrong size"
        )
        self._prepared.warn_map("option-ignored", f"{why}, so NOPROCESS is cancelled")
        return None

    @property
    def distance(self) -> int | None:
        return self._number("DISTANCE")

    def sight_rules(self) -> _core.SightRules:
        sectors = self._prepared.level.sectors
        doors = []
        if (most := self._number("DOOR")) is not None:
            spared = {sector for option in self._all("NODOOR") for sector in option.lists[0]}
            heights = enumerate(
                zip(sectors.column("floor"), sectors.column("ceiling"), strict=True)
            )
            doors = [i for i, (floor, ceiling) in heights if floor == ceiling and i not in spared]
        closed = [
            2 * o.linedefs[0] + side
            for o in self._all(*_CLOSED_SIDES)
            for side in _CLOSED_SIDES[o.name]
        ]
        sequences = [(o.linedefs[0], o.linedefs[1]) for o in self._all("ONE", "BLOCK")]
        sequences += [(o.linedefs[1], o.linedefs[0]) for o in self._all("BLOCK")]
        return _core.SightRules(closed, sequences, doors, most or 0)

    def _groups(self) -> Rows:
        """Each sector's group, which is itself unless GROUP says more."""
        groups = [1 << sector for sector in range(self._count)]
        for option in self._all("GROUP"):
            joined = 0
            for sector in option.lists[0] + option.lists[1]:
                joined |= groups[sector]
            for sector in members(joined):
                groups[sector] = joined
        return groups

    def _rings(self, groups: Rows) -> Iterator[tuple[float, Rows]]:
        """Each distance, with the sectors that far from each; last, those with no way there."""
        beside: dict[int, set[int]] = defaultdict(set)
        for front, back in self._borders.values():
            beside[groups[front]].add(back)
            beside[groups[back]].add(front)
        rest = [(1 << self._count) - 1] * self._count
        for distance, ring in enumerate(rings(groups, [beside[group] for group in groups])):
            yield distance, ring
            rest = [left & ~reached for left, reached in zip(rest, ring, strict=True)]
        yield math.inf, rest

    def _limits(self, name: str, groups: Rows) -> dict[_Limits, int]:
        """The sectors under each combination of BLIND or SAFE options."""
        latest: dict[int, list[Option | None]] = defaultdict(lambda: [None] * 3)
        for option in self._all(name):
            for sector in option.lists[0]:
                latest[groups[sector]][0 if len(option.numbers) == 2 else 1 + option.inverted] = (
                    option
                )
        sectors: dict[_Limits, int] = defaultdict(int)
        for group, limits in latest.items():
            sectors[tuple(limits)] |= group
        return sectors

    def _hide_by_distance(self, hidden: Rows, groups: Rows) -> None:
        blind, safe, length = (
            self._limits("BLIND", groups),
            self._limits("SAFE", groups),
            self._number("LENGTH"),
        )
        if not blind and not safe and length is None:
            return
        for distance, ring in self._rings(groups):
            unseen = sum(sectors for limits, sectors in safe.items() if _hides(limits, distance))
            unseeing = sum(sectors for limits, sectors in blind.items() if _hides(limits, distance))
            if length is not None and distance > length:
                unseen = -1
            for sector, row in enumerate(ring):
                hidden[sector] |= row if unseeing >> sector & 1 else row & unseen

    def _list_far_pairs(self, hidden: Rows, groups: Rows, limit: int) -> list[str]:
        return [
            f"{self._prepared.level.name}: sector {a} sees sector {b}, {distance} borders away"
            for distance, ring in self._rings(groups)
            if distance > limit
            for a, row in enumerate(ring)
            if row & ~hidden[a]
            for b in members(row & ~hidden[a])
        ]

    def apply(self, *tables: Buffer) -> bytes:
        """The finished lump, from the tables of pairs that are hidden before any option here."""
        hidden = [0] * self._count
        for table in tables:
            hidden = [a | b for a, b in zip(hidden, unpack(table, self._count), strict=True)]
        groups = self._groups()
        for group in sorted(set(groups)):
            if group.bit_count() > 1:
                _share_sight(hidden, group, group)
        self._hide_by_distance(hidden, groups)
        for option in self._all("VORTEX"):
            _share_sight(hidden, *map(mask_of, option.lists))
        for option in self._all("INCLUDE") + self._all("EXCLUDE"):
            seen = mask_of(option.lists[1])
            for sector in option.lists[0]:
                hidden[sector] = (
                    hidden[sector] & ~seen if option.name == "INCLUDE" else hidden[sector] | seen
                )
        if (limit := self._number("REPORT")) is not None:
            self.report = self._list_far_pairs(hidden, groups, limit)
        self._prepared.count("RMB options", len(self.options))
        return pack(hidden)


def _is_local(option: Option) -> bool:
    return option.name in ("BLIND", "SAFE") and option.numbers in ([0], [1])


def _share_sight(hidden: Rows, first: int, second: int) -> None:
    """Each set of sectors sees, and is seen from, whatever any of the other does or is."""
    pairs = (first, second), (second, first)
    common = {
        mask: reduce(and_, (hidden[sector] for sector in members(mask))) for mask in (first, second)
    }
    for heirs, source in pairs:
        for sector in members(heirs):
            hidden[sector] &= common[source]
    for sector, row in enumerate(hidden):
        for heirs, source in pairs:
            if source & ~row:
                hidden[sector] &= ~heirs

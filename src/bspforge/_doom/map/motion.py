"""Where a special takes the floors and ceilings that it acts on."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bspforge._base.record import Record
from bspforge._doom.games.specials import LineSpecial
from bspforge._doom.map.doors import LIP
from bspforge._doom.map.model import TWO_SIDED, Map

_CRUSHER_GAP = 8
_LOWEST_NEIGHBOUR = -500  # where vanilla's search for the highest floor begins
_STAIR_SPECIALS = 26, 27  # Hexen's stairs spread over sectors that have these in turn
_HEIGHTS = range(-32768, 32768)


class SectorState(NamedTuple):
    floor: int
    ceiling: int
    floor_flat: bytes
    ceiling_flat: bytes
    special: int


Changes = dict[int, SectorState]  # by sector


class Move(Record):
    """A special as one line has it.

    Attributes:
        args: In Hexen's format, its arguments by name.
        targets: The sectors that it starts from, in order.
        front: The line's front sector.
    """

    special: LineSpecial
    args: Mapping[str, int]
    targets: Sequence[int]
    front: int

    @property
    def lasts(self) -> bool:
        """Whether the sectors stay where it takes them."""
        special = self.special
        returns = special.action in ("lift", "crusher") or " and " in special.way
        return not (returns or self.args.get("reset"))


class Layout:
    """What a map's moves depend on, and do not change.

    Attributes:
        start: Each sector as the map starts.
        lines: For each sector, the front and back sectors of its two-sided linedefs, in order.
        beside: For each sector, its neighbours in that order.
    """

    def __init__(self, level: Map, texture_heights: Mapping[bytes, int]) -> None:
        table = level.sectors
        flats = map(table.texts, ("floor_flat", "ceiling_flat"))
        heights = map(table.column, ("floor", "ceiling"))
        self.start = list(map(SectorState, *heights, *flats, table.column("special")))
        self.lines: list[list[tuple[int, int]]] = [[] for _ in self.start]
        self._numbers: list[list[int]] = [[] for _ in self.start]
        sides = level.sectors_on("front"), level.sectors_on("back"), level.flagged(TWO_SIDED)
        for i, (front, back, two_sided) in enumerate(zip(*sides, strict=True)):
            if two_sided and front is not None and back is not None:
                for sector in {front, back}:
                    self.lines[sector].append((front, back))
                    self._numbers[sector].append(i)
        self.beside = [
            list(dict.fromkeys(back if front == i else front for front, back in lines))
            for i, lines in enumerate(self.lines)
        ]
        self._level, self._texture_heights = level, texture_heights

    def shortest_texture(self, sector: int, part: str) -> int | None:
        """Among the "lower" or "upper" ones on its two-sided lines; None if one is not known."""
        level = self._level
        sides = (level.linedefs.get(i, s) for i in self._numbers[sector] for s in ("front", "back"))
        names = {level.sidedefs.get_bytes(i, part).partition(b"\0")[0].upper() for i in sides}
        if not names or not names <= self._texture_heights.keys():
            return None
        return min(self._texture_heights[name] for name in names)


class _Mover:
    """One move on the sectors as they are `now`."""

    def __init__(self, move: Move, layout: Layout, now: Sequence[SectorState]) -> None:
        self.move, self.layout, self.now = move, layout, now
        self.special, self.args = move.special, move.args
        self.sign = -1 if self.special.way == "down" else 1
        self.offset = self.special.plus + self.sign * self.special.unit * self.args.get(
            "distance", 0
        )

    def height(self, sector: int, to: str, plane: str = "floor") -> int | None:
        own, (which, _, of) = self.now[sector], to.partition(" ")
        if which == "height":
            return self.args["height"] * self.special.unit * (-1 if self.args["negative"] else 1)
        if of == "texture":
            shortest = self.layout.shortest_texture(sector, which)
            return shortest and int(getattr(own, plane)) + self.sign * shortest
        here: int = getattr(self.now[self.move.front] if which == "front" else own, of)
        others: list[int] = [getattr(self.now[i], of) for i in self.layout.beside[sector]]
        if which == "lowest":
            return min([*others, here]) if of == "floor" else min(others, default=None)
        if which == "highest":
            return max([*others, _LOWEST_NEIGHBOUR if of == "floor" else 0])
        if which == "next":
            ahead = [height for height in others if self.sign * (height - here) > 0]
            return min(ahead, key=lambda height: abs(height - here), default=here)
        return here

    def repainted(self, sector: int, state: SectorState, plane: str) -> SectorState:
        copies = self.special.copies
        if not copies:
            return state
        model = self.now[self.move.front]
        if self.special.from_neighbour:
            others = (self.now[i] for i in self.layout.beside[sector])
            model = next((s for s in others if getattr(s, plane) == getattr(state, plane)), state)
        special = {"flat": state.special, "flat and special": model.special}.get(copies, 0)
        if plane == "floor":
            return state._replace(floor_flat=model.floor_flat, special=special)
        return state._replace(ceiling_flat=model.ceiling_flat, special=special)

    def floor(self, sector: int) -> SectorState | None:
        own, to = self.now[sector], self.special.to
        if (goal := self.height(sector, to)) is None:
            return None
        if to == "lowest ceiling":
            goal = min(goal, own.ceiling)
        if to != "highest floor" or goal != own.floor:
            goal += self.offset
        return self.repainted(sector, own._replace(floor=goal), "floor")

    def ceiling(self, sector: int) -> SectorState | None:
        if (goal := self.height(sector, self.special.to, "ceiling")) is None:
            return None
        state = self.now[sector]._replace(ceiling=goal + self.offset)
        return self.repainted(sector, state, "ceiling")

    def door(self, sector: int) -> SectorState | None:
        own, way = self.now[sector], self.special.way
        if way.startswith("close"):
            return own._replace(ceiling=own.floor)
        top = self.height(sector, "lowest ceiling")
        floor = self.height(sector, self.special.to) if way == "split" else own.floor
        if top is None or floor is None or way == "slide":
            return None
        return own._replace(floor=floor, ceiling=top - LIP)

    def lift(self, sector: int) -> SectorState | None:
        own = self.now[sector]
        if (goal := self.height(sector, self.special.to or "lowest floor")) is None:
            return None
        farther = max if self.special.way == "up" else min
        return own._replace(floor=farther(own.floor, goal + self.offset))

    def lift_at_top(self, sector: int) -> SectorState:
        floors = (self.now[i].floor for i in (sector, *self.layout.beside[sector]))
        return self.now[sector]._replace(floor=max(floors))

    def crusher(self, sector: int) -> SectorState:
        return self.now[sector]._replace(ceiling=self.now[sector].floor + _CRUSHER_GAP)

    def elevator(self, sector: int) -> SectorState | None:
        own = self.now[sector]
        if (goal := self.height(sector, self.special.to)) is None:
            return None
        rise = goal + self.offset - own.floor
        return own._replace(floor=own.floor + rise, ceiling=own.ceiling + rise)

    def pillar(self, sector: int) -> SectorState | None:
        own, args = self.now[sector], self.args
        if (own.floor == own.ceiling) != (self.special.way == "open"):
            return None
        if self.special.way == "close":
            middle = own.floor + (args["distance"] or (own.ceiling - own.floor) // 2)
            return own._replace(floor=middle, ceiling=middle)
        down, up = args["floor_distance"], args["ceiling_distance"]
        floor = own.floor - down if down else self.height(sector, "lowest floor")
        ceiling = own.ceiling + up if up else self.height(sector, "highest ceiling")
        return own._replace(floor=floor or 0, ceiling=ceiling or 0)

    def toggle(self, sector: int) -> SectorState:
        return self.now[sector]._replace(floor=self.now[sector].ceiling)

    def change(self, sector: int) -> SectorState:
        return self.repainted(sector, self.now[sector], "floor")

    def donut(self) -> Iterator[tuple[int, SectorState]]:
        """The pillar and its ring go to the floor behind the ring's first line that has another."""
        for pillar in self.move.targets:
            for ring in self.layout.beside[pillar][:1]:
                behind = (back for _, back in self.layout.lines[ring] if back != pillar)
                model = self.now[next(behind, ring)]
                yield pillar, self.now[pillar]._replace(floor=model.floor)
                flat = model.floor_flat
                yield ring, self.now[ring]._replace(floor=model.floor, floor_flat=flat, special=0)

    def stairs(self) -> Changes:
        """Each step leads to the sector behind its first line that has the same flat.

        Vanilla counts a step for a sector that is moving already, and looks for the next tagged
        sector from the number of the last step on. Boom does neither.
        """
        targets, is_boom = self.move.targets, self.special.port == "boom"
        steps: Changes = {}
        at = 0
        while at < len(targets):
            step: int | None = targets[at]
            at += 1
            if step is None or step in steps:
                continue
            flat, height = self.now[step].floor_flat, self.now[step].floor + self.offset
            while (here := step) is not None:
                steps[here], step = self.now[here]._replace(floor=height), None
                at = at if is_boom else bisect_right(targets, here)
                for front, back in self.layout.lines[here]:
                    if front == here and (
                        self.special.any_flat or self.now[back].floor_flat == flat
                    ):
                        height += self.offset * (back not in steps or not is_boom)
                        if back not in steps:
                            step = back
                            break
        return steps

    def hexen_stairs(self) -> Changes:
        steps: Changes = {}
        pending = deque((i, 0, self.now[i].floor) for i in self.move.targets)
        queued, flat = set(self.move.targets), self.now[self.move.targets[-1]].floor_flat
        while pending:
            step, turn, height = pending.popleft()
            steps[step] = self.now[step]._replace(floor=height + self.offset)
            for i in self.layout.beside[step]:
                fits = (
                    self.now[i].special == _STAIR_SPECIALS[turn] and self.now[i].floor_flat == flat
                )
                if fits and i not in queued:
                    queued.add(i)
                    pending.append((i, 1 - turn, height + self.offset))
        return steps


_ONE_SECTOR = {
    "floor": _Mover.floor,
    "ceiling": _Mover.ceiling,
    "door": _Mover.door,
    "lift": _Mover.lift,
    "crusher": _Mover.crusher,
    "elevator": _Mover.elevator,
    "pillar": _Mover.pillar,
    "toggle": _Mover.toggle,
    "change": _Mover.change,
}
MOVING_ACTIONS = frozenset({*_ONE_SECTOR, "stairs", "donut"})


def stops(move: Move, layout: Layout, now: Sequence[SectorState]) -> list[Changes]:
    """The sectors that differ at the end of the move, or at each far end of one that returns."""
    mover, kind = _Mover(move, layout, now), move.special.action
    ends: list[Mapping[int, SectorState | None]]
    if kind == "stairs":
        ends = [mover.hexen_stairs() if move.args else mover.stairs()]
    elif kind == "donut":
        ends = [dict(mover.donut())]
    else:
        ends = [{i: _ONE_SECTOR[kind](mover, i) for i in move.targets}]
    if move.special.endless:
        ends.append({i: mover.lift_at_top(i) for i in move.targets})
    return [
        {
            i: state
            for i, state in end.items()
            if state and state != now[i] and state.floor in _HEIGHTS and state.ceiling in _HEIGHTS
        }
        for end in ends
    ]

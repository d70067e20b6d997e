"""The range of heights that each floor and ceiling can take, as more and more moves are made.

Ranges only widen, and a sector may be anywhere in its own whatever the others do. So the order of
the moves does not matter, and no move is ever a mistake.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from bspforge._doom.games.specials import LineSpecial
from bspforge._doom.map.model import TWO_SIDED, Map

FAR = 1 << 16  # beyond any height

_LIP = 4  # a door stops this far below the lowest ceiling beside it
_MOST_WIDENINGS = 64  # sectors that climb on each other are then taken to have no bound


class Move(NamedTuple):
    """A floor or ceiling goes `to` a goal as LineSpecial names it, or "anywhere"."""

    plane: str
    to: str
    plus: int = 0
    again: bool = False


_FREE = Move("floor", "anywhere"), Move("ceiling", "anywhere")


def _plain_moves(special: LineSpecial) -> Iterable[Move]:
    """What a special does to each sector that it names."""
    action, to, again = special.action, special.to, special.again
    if action == "door":
        if special.way in ("open", "open and close", ""):
            yield Move("ceiling", "lowest ceiling", -_LIP)
        if special.way != "open":
            yield Move("ceiling", "own floor")
    elif action == "crusher":
        yield Move("ceiling", "own floor", 8)
    elif special.endless:
        yield from (Move("floor", "lowest floor"), Move("floor", "highest floor"))
    elif action in ("change", "stop"):
        return
    elif (
        action == "elevator"
        or not to
        or "texture" in to
        or {"distance", "height", "adjust", "gap"} & {*special.args}
    ):
        own = {"floor": _FREE[:1], "lift": _FREE[:1], "ceiling": _FREE[1:]}
        yield from own.get(action, _FREE)
    else:
        plane = "ceiling" if action == "ceiling" else "floor"
        to = to.replace("next", "next lower" if special.way == "down" else "next higher")
        yield Move(plane, to, special.plus, again)
        if "floor sinks" in special.also:
            yield Move("floor", "lowest floor")


class Layout:
    """What the moves need to know of a map's sectors.

    Attributes:
        beside, flagged_beside: Each one's neighbours. Vanilla finds heights only among the second,
            whose lines have the two-sided flag.
    """

    def __init__(self, level: Map) -> None:
        self.drawn = {plane: list(level.sectors.column(plane)) for plane in ("floor", "ceiling")}
        self._flats = level.sectors.texts("floor_flat")
        self.beside: dict[int, set[int]] = defaultdict(set)
        self._behind: dict[int, set[int]] = defaultdict(set)
        self.flagged_beside: dict[int, set[int]] = defaultdict(set)
        sides = level.sectors_on("front"), level.sectors_on("back"), level.flagged(TWO_SIDED)
        for front, back, flagged in set(zip(*sides, strict=True)):
            if front is not None and back is not None and front != back:
                self._behind[front].add(back)
                for beside in (self.beside, self.flagged_beside)[: 1 + flagged]:
                    beside[front].add(back)
                    beside[back].add(front)

    def moves(self, special: LineSpecial, sectors: Iterable[int]) -> list[tuple[int, Move]]:
        """Each sector that moves when a special is applied to these, and how."""
        if special.action == "stairs":
            return list(self._stairs(special, sectors))
        if special.action == "donut":
            return [move for pillar in sectors for move in self._donut(pillar)]
        return [(sector, move) for move in _plain_moves(special) for sector in sectors]

    def _stairs(self, special: LineSpecial, firsts: Iterable[int]) -> Iterable[tuple[int, Move]]:
        """Which branch the engines take varies, so every step may get as far as the last."""
        floors, flats = self.drawn["floor"], self._flats
        any_flat = special.any_flat or bool(special.args)
        seen: set[int] = set()
        for first in firsts:
            steps = [first]
            for step in steps:
                found = [
                    s for s in self._behind[step] - seen if any_flat or flats[s] == flats[step]
                ]
                seen.update(found)
                steps += found
            for step in steps:
                if special.again or special.args:
                    yield step, _FREE[0]
                else:
                    yield step, Move("floor", "height", floors[first] + special.plus * len(steps))
                    yield step, Move("floor", "height", floors[first] + special.plus)

    def _donut(self, pillar: int) -> Iterable[tuple[int, Move]]:
        for ring in self.beside[pillar]:
            for outer in self.beside[ring] - {pillar}:
                move = Move("floor", "height", self.drawn["floor"][outer])
                yield from ((pillar, move), (ring, move))


class Heights:
    """Attributes:
    low, high: For "floor" and "ceiling", each sector's bound.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.low = {plane: list(values) for plane, values in layout.drawn.items()}
        self.high = {plane: list(values) for plane, values in layout.drawn.items()}
        self._moves: dict[int, list[Move]] = {}
        self._widenings: dict[int, int] = defaultdict(int)

    def free(self, sectors: Iterable[int]) -> set[int]:
        """Let these take any heights. The result is as for `apply`."""
        return self.apply([(sector, move) for sector in sectors for move in _FREE])

    def apply(self, moves: list[tuple[int, Move]]) -> set[int]:
        """Returns the sectors whose ranges have widened."""
        pending, widened = set(), set()
        for sector, move in moves:
            made = self._moves.setdefault(sector, [])
            adds_up = not move.again and (move.to == f"own {move.plane}" or "next" in move.to)
            if move not in made or (adds_up and len(made) < _MOST_WIDENINGS):
                made.append(move)
                pending.add(sector)
        while pending:
            for sector in sorted(pending):
                pending.remove(sector)
                if self._widen(sector, "ceiling") | self._widen(sector, "floor"):
                    widened.add(sector)
                    pending |= self._moves.keys() & {sector, *self._layout.beside[sector]}
        return widened

    def _widen(self, sector: int, plane: str) -> bool:
        low = high = self._layout.drawn[plane][sector]
        down = up = 0
        moves = [move for move in self._moves[sector] if move.plane == plane]
        for move in moves:
            if move.to == f"own {plane}":
                distance = move.plus * (FAR if move.again else 1)
                down, up = down + min(distance, 0), up + max(distance, 0)
                continue
            for beside in (self._layout.beside, self._layout.flagged_beside):
                least, most = self._goal(sector, move, list(beside[sector]), len(moves) == 1)
                low, high = min(low, least + move.plus), max(high, most + move.plus)
        low, high = max(low + down, -FAR), min(high + up, FAR)
        if plane == "floor":
            high = min(high, self.high["ceiling"][sector])
        lows, highs = self.low[plane], self.high[plane]
        sinks, rises = low < lows[sector], high > highs[sector]
        self._widenings[sector] += sinks or rises
        unbounded = self._widenings[sector] > _MOST_WIDENINGS
        if sinks:
            lows[sector] = -FAR if unbounded else low
        if rises:
            highs[sector] = FAR if unbounded else high
        return sinks or rises

    def _goal(self, sector: int, move: Move, others: list[int], alone: bool) -> tuple[int, int]:
        """The least and the most that a move's goal can be, if it is `alone` or one of several."""
        if move.to in ("anywhere", "height"):
            return (-FAR, FAR) if move.to == "anywhere" else (0, 0)
        which, _, plane = move.to.rpartition(" ")
        if which == "own" or not others:
            others = [sector]
        elif which == "lowest" and move.plane == "floor":
            others.append(sector)
        lows, highs = ([bound[plane][i] for i in others] for bound in (self.low, self.high))
        if which in ("own", "lowest"):
            return min(lows), min(highs)
        if which == "highest":
            return max(lows), max(highs)
        own, rises = self._layout.drawn[plane][sector], which == "next higher"
        if not alone or move.again or lows != highs:
            return (own, max(highs)) if rises else (min(lows), own)
        if rises:
            return own, min((height for height in highs if height > own), default=own)
        return max((height for height in lows if height < own), default=own), own

"""The sides of lines that a player may get to see. When in doubt, a side is not seen."""

from collections import defaultdict, deque
from collections.abc import Container, Iterable

import numpy as np

from bspforge._doom.check.states.triggers import Trigger
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.things import DEATHMATCH_START, PLAYER_STARTS
from bspforge._doom.map.arrays import Bools, Floats, Ints, numbers
from bspforge._doom.map.doors import open_heights, shut_heights
from bspforge._doom.map.model import TWO_SIDED, Map
from bspforge._doom.progress.planar import components, cross

# Less is taken for a tunnel that carries sound to a closet of monsters.
_LOWEST_OPENING, _NARROWEST_OPENING = 8, 24

# For each sector, those that it has an opening to, and whether that is open as the map starts.
_Openings = dict[int, dict[int, bool]]


def _doors(level: Map) -> set[int]:
    pairs = enumerate(zip(shut_heights(level), open_heights(level), strict=True))
    return {sector for sector, (shut, opened) in pairs if shut != opened}


def line_lengths(subject: Subject) -> Floats:
    lengths: Floats = np.hypot(*(subject.ends[:, 1] - subject.ends[:, 0]).T)
    return lengths


def _openings(subject: Subject, lines: Bools, heights: Ints, movers: set[int]) -> _Openings:
    is_border = lines & (subject.sectors >= 0).all(1)
    pairs, lengths = subject.sectors[is_border], line_lengths(subject)[is_border]
    floors, ceilings = heights[pairs].T
    is_open = ceilings.min(0) - floors.max(0) >= _LOWEST_OPENING
    widths: dict[tuple[int, int, bool], float] = defaultdict(float)
    for pair, length, opened in zip(
        pairs.tolist(), lengths.tolist(), is_open.tolist(), strict=True
    ):
        if opened or not movers.isdisjoint(pair):
            widths[min(pair), max(pair), opened] += length
    beside: _Openings = defaultdict(dict)
    for (one, other, opened), width in widths.items():
        if width >= _NARROWEST_OPENING and one != other:
            beside[one][other] = beside[other][one] = opened
    return beside


def _barriers(beside: _Openings, landings: _Openings, starts: Iterable[int], count: int) -> Ints:
    """For each sector, how many shut borders must open before it is seen; -1 if it never is."""
    barriers, pending = [-1] * count, deque((sector, 0) for sector in starts)
    while pending:
        here, passed = pending.popleft()
        if barriers[here] < 0:
            barriers[here] = passed
            for there, opened in (beside[here] | landings[here]).items():
                if opened:
                    pending.appendleft((there, passed))
                else:
                    pending.append((there, passed + 1))
    return np.array(barriers, np.int64)


def _arrivals(subject: Subject, landings: Container[int]) -> list[tuple[int, int]]:
    """The starts, and the teleport destinations that lie in these sectors."""
    kinds = (n for n, each in subject.thing_types.items() if each.role == "destination")
    starts = subject.things_of(*PLAYER_STARTS, DEATHMATCH_START)
    return starts + [(i, at) for i, at in subject.things_of(*kinds) if at in landings]


def _cut_off(subject: Subject, arrivals: list[tuple[int, int]]) -> Bools:
    """The lines of each part of the map that stands apart in the void, and where nobody arrives.

    A closet of monsters often shares a sector with the rest, so as to hear the player.
    """
    level, ends, has_side = subject.level, subject.ends, subject.sectors >= 0
    start, end = numbers(level.linedefs, "start", "end").T
    _, part = np.unique(components(len(level.vertices), start, end)[start], return_inverse=True)
    # A pillar takes floor away and a platform adds none, so neither counts as such a part.
    floor = np.bincount(part, cross(ends[:, 1], ends[:, 0]) * (has_side @ (1, -1)))
    low, high = np.full((len(floor), 2), np.inf), np.full((len(floor), 2), -np.inf)
    np.minimum.at(low, part, ends.min(1))
    np.maximum.at(high, part, ends.max(1))
    apart = np.flatnonzero(floor > 1)
    for at in {(level.things.get(i, "x"), level.things.get(i, "y")) for i, _ in arrivals}:
        apart = apart[((low[apart] > at) | (high[apart] < at)).any(1)]
    return np.isin(part, apart if arrivals else [])


def _faces_away(subject: Subject, sides: Ints, beside: _Openings) -> Bools:
    """The sides of an opening that lie in a dead end out of reach, and so face no player."""
    reached = subject.reached
    only_way = np.full(len(subject.level.sectors), -2)
    for sector, ways in beside.items():
        if len(ways) == 1 and sector not in reached:
            (only_way[sector],) = ways
    faces_away: Bools = only_way[sides[:, 2]] == sides[:, 3]
    return faces_away


def _sides(subject: Subject) -> Ints:
    """For each side that is drawn: its line, its sidedef, its sector and the one behind."""
    level, sectors = subject.level, subject.sectors
    line, side = np.nonzero((sectors >= 0) & ~subject.undrawn)
    behind = sectors[line, 1 - side]
    if subject.target == "vanilla":  # it draws a line without the flag as a solid wall
        behind = np.where(np.frombuffer(level.flagged(TWO_SIDED), bool)[line], behind, -1)
    sidedefs = numbers(level.linedefs, "front", "back")[line, side]
    return np.column_stack([line, sidedefs, sectors[line, side], behind])


def seen_sides(subject: Subject, triggers: list[Trigger], movers: set[int]) -> tuple[Ints, Ints]:
    """Those of `_sides` that sight gets to from the starts, and each sector's `_barriers`."""
    level, everywhere = subject.level, range(len(subject.level.sectors))
    landings: _Openings = defaultdict(dict)
    for move in (each.move for each in triggers if each.move.special.action == "teleport"):
        landings[move.front] |= dict.fromkeys(move.targets, True)
    if level.has_effects:
        starts = _arrivals(subject, ())
        arrivals = _arrivals(subject, set[int]().union(*landings.values()))
    else:  # what a script or UDMF's lines do is not followed, so any door and teleporter may work
        starts = arrivals = _arrivals(subject, everywhere)
        movers = movers | _doors(level)
    lines, sides = ~_cut_off(subject, arrivals), _sides(subject)
    beside = _openings(subject, lines, numbers(level.sectors, "floor", "ceiling"), movers)
    barriers = _barriers(beside, landings, {at for _, at in starts} or everywhere, len(everywhere))
    is_seen = lines[sides[:, 0]] & (barriers[sides[:, 2]] >= 0)
    return sides[is_seen & ~_faces_away(subject, sides, beside)], barriers

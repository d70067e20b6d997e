"""The walls that a player can see, as the map starts and once sectors have moved."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bspforge._doom.check.seen_sides import seen_sides
from bspforge._doom.check.states.triggers import Trigger, find_triggers
from bspforge._doom.check.subject import Subject
from bspforge._doom.map.arrays import Bools, Ints, numbers
from bspforge._doom.map.motion import Changes, Layout, stops

PARTS = "upper", "middle", "lower"

_MOST_MOVED_SIDES = 1_000_000  # many lines may each move many sectors


class Walls(NamedTuple):
    """A row for each side of a line, and another for each move that changes its heights.

    Attributes:
        back: The sector behind it, or -1 if it is drawn as a solid wall.
        cause: The number in `causes` of what brings these heights about; 0 at the start.
        movers: The sectors that move.
    """

    line: Ints
    sidedef: Ints
    front: Ints
    back: Ints
    floor: Ints
    ceiling: Ints
    back_floor: Ints
    back_ceiling: Ints
    cause: Ints
    causes: list[str]
    movers: list[int]

    def span(self, part: str) -> tuple[Ints, Ints]:
        """The bottom and the top of what shows of a part. A see-through middle fills the gap."""
        is_solid = self.back < 0
        low = np.where(is_solid, self.floor, self.back_floor.clip(self.floor, self.ceiling))
        high = np.where(is_solid, self.ceiling, self.back_ceiling.clip(self.floor, self.ceiling))
        if part == "middle":
            return low, high
        return (high, self.ceiling) if part == "upper" else (self.floor, low)

    def shows(self, part: str) -> Bools:
        bottom, top = self.span(part)
        return top > bottom


class _Stop(NamedTuple):
    trigger: Trigger
    changes: Changes


def _stops(subject: Subject, triggers: list[Trigger]) -> Iterator[_Stop]:
    """Each move as the first that is made."""
    layout = Layout(subject.level, {})
    for trigger in {trigger.group: trigger for trigger in reversed(triggers)}.values():
        if trigger.move.special.action != "teleport":
            yield from (_Stop(trigger, end) for end in stops(trigger.move, layout, layout.start))


def _moved_rows(sides: Ints, heights: Ints, moves: list[_Stop], movers: set[int]) -> Ints:
    """Where the other side has a move of its own, the two may be meant to go together."""
    touching = defaultdict(list)
    for row in sides[np.isin(sides[:, 2:], list(movers)).any(1)].tolist():
        for sector in set(row[2:]):
            touching[sector].append(tuple(row))
    start, rows = heights.tolist(), list[tuple[int, ...]]()
    for cause, (_, changes) in enumerate(moves, 1):
        for row in dict.fromkeys(row for sector in changes for row in touching[sector]):
            if all(sector in changes or sector not in movers for sector in row[2:]):
                front, back = (changes.get(sector, start[sector]) for sector in row[2:])
                rows.append((*row, front[0], front[1], back[0], back[1], cause))
        if len(rows) > _MOST_MOVED_SIDES:
            break
    return np.array(rows, np.int64).reshape(-1, 9)


def seen_walls(subject: Subject) -> Walls:
    level = subject.level
    heights, triggers = numbers(level.sectors, "floor", "ceiling"), []
    if not level.format.is_text:
        triggers = find_triggers(subject)
    moves = list(_stops(subject, triggers))
    movers = {sector for move in moves for sector in move.changes}
    sides, barriers = seen_sides(subject, triggers, movers)
    front, back = sides[:, 2], sides[:, 3]
    # What opens for good, as a closet does, has opened by the time that it is seen from behind.
    returning = {sector for move in moves if not move.trigger.move.lasts for sector in move.changes}
    is_gone = np.isin(back, list(movers - returning)) & (barriers[front] > barriers[back])
    first = np.column_stack([sides, heights[front], heights[back], np.zeros_like(front)])
    rows = np.concatenate([first[~is_gone], _moved_rows(sides, heights, moves, movers)])
    rows = rows[rows[:, 5] > rows[:, 4]]
    return Walls._make([*rows.T, ["", *(move.trigger.name for move in moves)], list(movers)])

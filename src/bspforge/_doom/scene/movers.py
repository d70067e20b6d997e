"""Floors and ceilings in motion. `map/motion.py` says where they go."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bspforge._base.record import changed
from bspforge._doom.games.specials import LineSpecial
from bspforge._doom.map.motion import Move, SectorState, stops
from bspforge._doom.scene.plan import CEILING, FLOOR
from bspforge._doom.scene.sectors import State
from bspforge._doom.scene.setting import Setting
from bspforge._doom.scene.triggers import planes_moved

_SHORTEST_LEG = 1  # tics; an endless move with no way to go would else never return


class _Leg(NamedTuple):
    """Go to a height at so many units a tic, and wait there."""

    goal: float
    speed: float
    wait: float = 0


@dataclass
class _Mover:
    """Attributes:
    flat: What the plane gets when it arrives.
    back: The leg that it takes when the player is in its way; without one it waits.
    """

    special: LineSpecial
    legs: deque[_Leg]
    is_endless: bool = False
    flat: int | None = None
    back: _Leg | None = None
    waiting: float = 0
    is_stopped: bool = False


def _mover(special: LineSpecial, here: float, goals: list[float], floor: float) -> _Mover:
    goal, speed, wait = goals[0], special.speed, max(special.wait, 0)
    there, home = _Leg(goal, speed, wait), _Leg(here, special.up_speed or speed)
    match special.action:
        case "door" if special.way == "open and close":
            return _Mover(special, deque([there, _Leg(floor, speed)]), back=there)
        case "door" if special.way == "close and open":
            return _Mover(special, deque([there, home]), back=home)
        case "lift" if special.endless:
            return _Mover(special, deque([there, _Leg(goals[1], speed, wait)]), is_endless=True)
        case "lift":
            return _Mover(special, deque([there, home]), back=there if goal < here else home)
        case "crusher":
            is_endless = special.also != "stops after one stroke"
            return _Mover(special, deque([there, home]), is_endless, back=home)
        case "floor" | "ceiling" if special.way and (goal > here) != (special.way == "up"):
            speed = math.inf
        case "toggle" | "change":
            speed = math.inf
    return _Mover(special, deque([_Leg(goal, speed)]))


class Movers:
    def __init__(self, setting: Setting, state: State) -> None:
        self._setting, self._plan, self._state = setting, setting.plan, state
        self._now = setting.mechanisms.layout.start.copy()
        self._movers: dict[int, _Mover] = {}  # by plane
        self._toggled: dict[int, float] = {}
        for tics, move in setting.mechanisms.timers:
            self.start(move, tics)

    def _with(self, sector: int, kind: int, height: float, flat: int) -> None:
        plane = self._plan.plane(kind, sector)
        self._state.heights[plane], self._state.flats[plane] = height, flat
        name, old = self._setting.sectors.flat_names[flat].encode("latin-1"), self._now[sector]
        self._now[sector] = (
            old._replace(floor=round(height), floor_flat=name)
            if kind == FLOOR
            else old._replace(ceiling=round(height), ceiling_flat=name)
        )

    def _running(self, move: Move, action: str) -> Iterator[_Mover]:
        planes = (self._plan.plane(kind, i) for kind in (FLOOR, CEILING) for i in move.targets)
        movers = filter(None, map(self._movers.get, planes))
        return (mover for mover in movers if mover.special.action == action)

    def stop(self, move: Move) -> None:
        for mover in self._running(move, move.special.stops):
            mover.is_stopped = True

    def turn_door(self, move: Move) -> bool:
        """A door that is used again while it moves goes the other way."""
        for mover in self._running(move, "door"):
            if mover.back and mover.special.way == "open and close":
                is_closing = len(mover.legs) == 1 and not mover.waiting
                mover.legs, mover.waiting = deque([mover.back] * is_closing + [mover.legs[-1]]), 0
                return True
        return False

    def start(self, move: Move, delay: float = 0) -> bool:
        """Whether any sector was free to move."""
        special, plan, kinds = move.special, self._plan, planes_moved(move.special)
        stopped = [mover for mover in self._running(move, special.action) if mover.is_stopped]
        for mover in stopped:
            mover.is_stopped = False

        def is_free(sector: int) -> bool:
            return all(plan.plane(kind, sector) not in self._movers for kind in kinds)

        if not (free := list(filter(is_free, move.targets))):
            return bool(stopped)
        move, layout = changed(move, targets=free), self._setting.mechanisms.layout
        ends = stops(move, layout, self._now)
        for sector in filter(is_free, dict.fromkeys([*free, *ends[0]])):
            goals = [end.get(sector, self._now[sector]) for end in ends]
            for kind in kinds:
                if kind == FLOOR and special.action == "ceiling":
                    sinks = changed(special, action="floor", way="down", to="lowest floor")
                    sinks = changed(sinks, speed=special.floor_speed or special.speed, also="")
                    if "busy" not in special.also:
                        self.start(changed(move, special=sinks, targets=[sector]))
                else:
                    self._start_plane(special, sector, kind, goals, delay)
        return True

    def _start_plane(
        self, special: LineSpecial, sector: int, kind: int, ends: list[SectorState], delay: float
    ) -> None:
        plane, state = self._plan.plane(kind, sector), self._state
        here = float(state.heights[plane])
        goals = [float(end.ceiling if kind else end.floor) for end in ends]
        if not self._setting.mechanisms.is_moving[plane]:
            goals = [here] * len(goals)
        elif special.action == "toggle":
            goals, self._toggled[plane] = [self._toggled.get(plane, goals[0])], here
        mover = self._movers[plane] = _mover(special, here, goals, state.heights[sector])
        mover.waiting = delay
        name = (ends[0].ceiling_flat if kind else ends[0].floor_flat).decode("latin-1")
        if name in self._setting.mechanisms.new_flats.get(plane, ()):
            flat = self._setting.sectors.flat_numbers[name]
            if special.copies_last or special.from_neighbour or special.action == "donut":
                mover.flat = flat
            else:
                self._with(sector, kind, here, flat)

    def advance(self, tics: float, shift: Callable[[int, float], bool]) -> bool:
        """Whether anything changed. `shift` takes a plane to a height, unless it is blocked."""
        has_changed = False
        for plane, mover in list(self._movers.items()):
            left = 0 if mover.is_stopped else tics
            while left > 0 and mover.legs:
                waited = min(left, mover.waiting)
                mover.waiting, left = mover.waiting - waited, left - waited
                if left > 0:
                    left, has_changed = self._step(plane, mover, left, shift), True
            if not mover.legs:
                del self._movers[plane]
        return has_changed

    def _step(
        self, plane: int, mover: _Mover, tics: float, shift: Callable[[int, float], bool]
    ) -> float:
        """Returns the tics that are left."""
        leg, here = mover.legs[0], float(self._state.heights[plane])
        needed = abs(leg.goal - here) / leg.speed
        arrives = needed <= tics
        height = leg.goal if arrives else here + math.copysign(leg.speed * tics, leg.goal - here)
        if not shift(plane, height):
            if mover.is_endless:
                mover.legs.rotate(-1)
            elif mover.back in mover.legs:
                mover.legs = deque([mover.legs[-1]])
            elif mover.back:
                mover.legs.appendleft(mover.back)
            return 0
        kind, sector = divmod(plane, self._plan.sector_count)
        flat = mover.flat if arrives and mover.flat is not None else self._state.flats[plane]
        self._with(sector, kind, height, flat)
        if not arrives:
            return 0
        mover.waiting = mover.legs.popleft().wait
        if mover.is_endless:
            mover.legs.append(leg)
        return tics - max(needed, _SHORTEST_LEG)

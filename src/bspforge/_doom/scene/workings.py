"""A map at work: the lines that a player uses and crosses, and what they move."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from bspforge._base.record import changed
from bspforge._doom.games.specials import LineSpecial
from bspforge._doom.map.arrays import Floats
from bspforge._doom.scene.movers import Movers
from bspforge._doom.scene.plan import CEILING, TICS_PER_SECOND
from bspforge._doom.scene.setting import Setting
from bspforge._doom.scene.slopes import height_at
from bspforge._doom.scene.triggers import Trigger, is_move
from bspforge._scene.action import Obstacle, Player
from bspforge._scene.camera import Camera
from bspforge._scene.model import Solids

_USE_RANGE, _SHOT_RANGE = 64, 2048
_BUTTON_TICS = 35
_FASTEST = 2000  # units a second; a player who goes farther was teleported
_TICK = 1 / 60
_KEY_NAMES = {"any": "any key", "all three": "all three keys", "all six": "all six keys"}


def _crossings(lines: Floats, start: Floats, end: Floats) -> list[tuple[float, int, bool]]:
    """From the nearest: the share of the way, the line's index, and whether its front is met."""
    way, along, away = end - start, lines[:, 1] - lines[:, 0], start - lines[:, 0]
    before = away[:, 0] * along[:, 1] - away[:, 1] * along[:, 0]
    change = way[0] * along[:, 1] - way[1] * along[:, 0]
    met = np.flatnonzero((before > 0) != (before + change > 0))
    places = (way[0] * away[met, 1] - way[1] * away[met, 0]) / change[met]
    met = met[(places >= 0) & (places <= 1)]
    shares = -before[met] / change[met]
    return sorted(zip(shares.tolist(), met.tolist(), (before[met] > 0).tolist(), strict=True))


class Workings:
    """Attributes:
    version: It grows whenever `state` changes.
    """

    def __init__(self, setting: Setting, solids: Mapping[int, Solids]) -> None:
        """`solids` are those that move with each plane."""
        self._setting, self._plan = setting, setting.plan
        self.state, self.tics, self.version = setting.sectors.start(), 0.0, 0
        self.obstacles = {plane: Obstacle(each) for plane, each in solids.items()}
        self._movers = Movers(setting, self.state)
        self._triggers = dict(setting.mechanisms.triggers)
        self._walked = [line for line, each in self._triggers.items() if "walk" in each.ways]
        self._walked_ends = self._plan.lines[self._walked]
        self._releases: dict[int, float] = {}  # when each button springs back
        self._place: tuple[float, ...] | None = None

    def advance(self, seconds: float, player: Player | None) -> None:
        self.tics += seconds * TICS_PER_SECOND
        before, self._place = self._place, player.box[0][:2] if player else None
        if (
            before
            and self._place
            and 0 < math.dist(before, self._place) < _FASTEST * max(seconds, _TICK)
        ):
            for _, i, _ in _crossings(self._walked_ends, np.array(before), np.array(self._place)):
                if trigger := self._triggers.get(self._walked[i]):
                    self._set_off(trigger)
                    self._spend(trigger)
        tics = seconds * TICS_PER_SECOND
        self.version += self._movers.advance(tics, lambda plane, z: self._shift(plane, z, player))
        for line in [line for line, when in self._releases.items() if when <= self.tics]:
            del self._releases[line]
            self.state.pressed.remove(line)
            self.version += 1

    def _shift(self, plane: int, height: float, player: Player | None) -> bool:
        if not (obstacle := self.obstacles.get(plane)):
            return True
        before = replace(obstacle)
        obstacle.offset = 0, 0, height - float(self._plan.heights[plane])
        if not player or player.yield_to(obstacle, before):
            return True
        # What draws back cannot be blocked, though a ledge keeps the player from following it.
        is_ceiling = plane >= self._plan.plane(CEILING, 0)
        if (obstacle.offset[2] > before.offset[2]) == is_ceiling:
            return True
        obstacle.offset = before.offset
        return False

    def _lines_ahead(self, camera: Camera) -> Iterator[tuple[float, int, bool]]:
        """Each with its distance, up to the first that is shut."""
        plan, start, yaw = self._plan, np.array(camera.position[:2]), math.radians(camera.yaw)
        way = _SHOT_RANGE * np.array([math.cos(yaw), math.sin(yaw)])
        shapes = self._setting.sectors.shapes(self.state).reshape(2, -1, 3)
        for share, line, is_front in _crossings(plan.lines, start, start + way):
            yield share * _SHOT_RANGE, line, is_front
            floors, ceilings = height_at(shapes[:, plan.line_sectors[line]], start + share * way)
            if plan.line_sectors[line].min() < 0 or ceilings.min() <= floors.max():
                return

    def use(self, camera: Camera) -> str | None:
        """The key also stands in for a shot, which reaches farther."""
        message = None
        for distance, line, is_front in self._lines_ahead(camera):
            if not (trigger := self._triggers.get(line)):
                continue
            is_near = distance <= _USE_RANGE
            if "shoot" in trigger.ways or (is_near and is_front and "use" in trigger.ways):
                message = self._press(trigger) or message
            if is_near and not trigger.passes_use and trigger.ways != {"shoot"}:
                break
        return message

    def _press(self, trigger: Trigger) -> str | None:
        special, line = trigger.move.special, trigger.line
        is_manual = special.tag == "nothing"
        if is_manual and special.way == "open and close" and self._movers.turn_door(trigger.move):
            return None
        if special.action in ("exit", "finale"):
            message = "This is the secret exit" if special.secret else "This is the exit"
        elif self._set_off(trigger):
            key = special.key
            message = key and f"Unlocked: this needs {_KEY_NAMES.get(key, f'the {key} key')}"
        else:
            does_nothing = special.action not in ("light", "stop") and not is_move(trigger.move)
            return f"Special {self._number(line)} does nothing here" if does_nothing else None
        self.state.pressed.add(line)
        if trigger.again:
            self._releases.setdefault(line, self.tics + _BUTTON_TICS)
        self._spend(trigger)
        self.version += 1
        return message or None

    def _number(self, line: int) -> int:
        return self._plan.level.linedefs.get(line, "special")

    def _spend(self, trigger: Trigger) -> None:
        if not trigger.again:
            del self._triggers[trigger.line]

    def _set_off(self, trigger: Trigger) -> bool:
        move, special = trigger.move, trigger.move.special
        if special.action == "stop":
            self._movers.stop(move)
        elif special.action == "light":
            for sector in move.targets:
                self.state.lights[sector] = self._light(special, sector)
            self.version += 1
        elif not (is_move(move) and self._movers.start(move)):
            return False
        elif special.also == "the next use goes the other way":
            turned = changed(
                special, plus=-special.plus, way="up" if special.way == "down" else "down"
            )
            self._triggers[trigger.line] = trigger._replace(move=changed(move, special=turned))
        return True

    def _light(self, special: LineSpecial, sector: int) -> int:
        own = int(self.state.lights[sector])
        beside: list[int] = self.state.lights[
            self._setting.mechanisms.layout.beside[sector]
        ].tolist()
        if special.to == "brightest":
            return max(beside, default=0)
        if special.to == "darkest":
            return min([own, *beside])
        if special.to in ("", "fade") and (not special.args or "level" in special.args):
            return special.level
        return min(max(own + special.plus, 0), 255)

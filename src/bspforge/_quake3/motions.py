"""Where each kind of mover is at a time, by the rules and defaults of Quake 3's g_mover.c."""

import math
from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bspforge._quake3.entities import Entity
from bspforge._scene.camera import Vector
from bspforge._scene.hull import ZERO, dot, moved

Place = tuple[Vector, Vector]  # an origin; and pitch, yaw and roll in degrees
Named = Mapping[str, list[Entity]]  # by targetname, in lower case
Bounds = tuple[Vector, Vector]

_INSTANT = 0.001  # the game counts milliseconds
_STARTS_OPEN = 1
_GRAVITY = 800  # pendulums are set up before a level's own takes effect


def rotation_of(angles: Vector) -> NDArray[np.float64]:
    """The columns are forward, left and up."""
    (sp, cp), (sy, cy), (sr, cr) = ((math.sin(a), math.cos(a)) for a in map(math.radians, angles))
    return np.array(
        [
            (cp * cy, sr * sp * cy - cr * sy, cr * sp * cy + sr * sy),
            (cp * sy, sr * sp * sy + cr * cy, cr * sp * sy - sr * cy),
            (-sp, sr * cp, cr * cp),
        ]
    )


def _between(start: Vector, end: Vector, share: float) -> Vector:
    return moved(start, moved(end, start, -1), share)


def _duration(start: Vector, end: Vector, speed: float) -> float:
    return max(math.dist(start, end) / speed, _INSTANT) if speed > 0 else _INSTANT


@dataclass(frozen=True)
class Stroke:
    """A door, lift or button. Its time runs from 0 at rest to `seconds`, and after `wait` back."""

    rest: Vector
    end: Vector
    seconds: float
    wait: float

    def at(self, time: float) -> Place:
        return _between(self.rest, self.end, time / self.seconds), ZERO


@dataclass(frozen=True)
class Spin:
    origin: Vector
    rates: Vector

    def at(self, time: float) -> Place:
        return self.origin, moved(ZERO, self.rates, time)


@dataclass(frozen=True)
class Sway:
    """Bobbing or swinging by `reach` either way. Nothing stops it."""

    middle: Place
    reach: Place
    period: float
    phase: float

    def at(self, time: float) -> Place:
        by = math.sin(math.tau * (time / self.period - self.phase))
        return moved(self.middle[0], self.reach[0], by), moved(self.middle[1], self.reach[1], by)


class Route:
    """A train's round of its corners, the last of which is one that it has passed before."""

    def __init__(self, corners: list[Entity], speed: float) -> None:
        self.corners, self._places = corners, [corner.vector("origin") for corner in corners]
        self._arrivals, self._departures = [0.0], []
        for corner, start, end in zip(corners, self._places, self._places[1:], strict=False):
            self._departures.append(self._arrivals[-1] + max(corner.number("wait"), 0))
            seconds = _duration(start, end, max(corner.number("speed") or speed, 1))
            self._arrivals.append(self._departures[-1] + seconds)
        self._loop = self._arrivals[corners.index(corners[-1])]

    def _leg(self, time: float) -> tuple[int, float]:
        if time > self._loop:
            time = self._loop + (time - self._loop) % (self._arrivals[-1] - self._loop)
        return bisect_right(self._arrivals, time, hi=len(self._departures)) - 1, time

    def last_corner(self, time: float) -> Entity:
        return self.corners[self._leg(time)[0]]

    def at(self, time: float) -> Place:
        leg, time = self._leg(time)
        start, end = self._departures[leg], self._arrivals[leg + 1]
        share = max(time - start, 0) / (end - start)
        return _between(self._places[leg], self._places[leg + 1], share), ZERO


Motion = Stroke | Spin | Sway | Route


def number_or(entity: Entity, key: str, default: float) -> float:
    return entity.number(key) if key in entity else default


def has_flag(entity: Entity, flags: int) -> bool:
    return bool(int(entity.number("spawnflags")) & flags)


def _angles(entity: Entity) -> Vector:
    return entity.vector("angles") if "angles" in entity else (0, entity.number("angle"), 0)


def _slid(entity: Entity, bounds: Bounds, lip: float) -> Vector:
    """Its origin once it has moved its own length, less the lip, along its angle."""
    angles = _angles(entity)
    vertical: dict[Vector, list[float]] = {(0, -1, 0): [0, 0, 1], (0, -2, 0): [0, 0, -1]}
    way = vertical.get(angles) or rotation_of(angles)[:, 0].tolist()
    length = dot([abs(part) for part in way], moved(bounds[1], bounds[0], -1))
    return moved(entity.vector("origin"), way, length - number_or(entity, "lip", lip))


def _stroke(entity: Entity, rest: Vector, end: Vector, speed: float, wait: float) -> Stroke:
    return Stroke(rest, end, _duration(rest, end, entity.number("speed") or speed), wait)


def _door(entity: Entity, bounds: Bounds, _: Named) -> Motion:
    rest, end = entity.vector("origin"), _slid(entity, bounds, 8)
    if has_flag(entity, _STARTS_OPEN):
        rest, end = end, rest
    return _stroke(entity, rest, end, 400, entity.number("wait") or 2)


def _button(entity: Entity, bounds: Bounds, _: Named) -> Motion:
    end = _slid(entity, bounds, 4)
    return _stroke(entity, entity.vector("origin"), end, 40, entity.number("wait") or 1)


def _plat(entity: Entity, bounds: Bounds, _: Named) -> Motion:
    """It is built at the top, and the game ignores its `wait`."""
    height = number_or(entity, "height", bounds[1][2] - bounds[0][2] - number_or(entity, "lip", 8))
    top, speed = entity.vector("origin"), 100 if "speed" in entity else 200
    return _stroke(entity, moved(top, (0, 0, -1), height), top, speed, 1)


def _train(entity: Entity, _: Bounds, named: Named) -> Motion:
    corners: list[Entity] = []
    passed: set[int] = set()
    following = named.get(entity["target"].lower(), [])
    while following:
        corners.append(corner := following[0])
        if id(corner) in passed:
            return Route(corners, entity.number("speed") or 100)
        passed.add(id(corner))
        targets = named.get(corner.get("target", "").lower(), [])
        following = [target for target in targets if target.kind == "path_corner"]
    return Spin(ZERO, ZERO)  # the game leaves a train without a round at the level's origin


def _rotating(entity: Entity, _: Bounds, __: Named) -> Motion:
    axis = (0, 0, 1) if has_flag(entity, 4) else (1, 0, 0) if has_flag(entity, 8) else (0, 1, 0)
    return Spin(entity.vector("origin"), moved(ZERO, axis, entity.number("speed") or 100))


def _bobbing(entity: Entity, _: Bounds, __: Named) -> Motion:
    axis = (1, 0, 0) if has_flag(entity, 1) else (0, 1, 0) if has_flag(entity, 2) else (0, 0, 1)
    reach = moved(ZERO, axis, number_or(entity, "height", 32))
    period = number_or(entity, "speed", 4) or 100
    period = math.copysign(max(abs(period), _INSTANT), period)
    return Sway((entity.vector("origin"), ZERO), (reach, ZERO), period, entity.number("phase"))


def _pendulum(entity: Entity, bounds: Bounds, _: Named) -> Motion:
    period = math.tau * math.sqrt(3 * max(abs(bounds[0][2]), 8) / _GRAVITY)
    reach = ZERO, (0, 0, number_or(entity, "speed", 30))
    return Sway((entity.vector("origin"), _angles(entity)), reach, period, entity.number("phase"))


MOTIONS: dict[str, Callable[[Entity, Bounds, Named], Motion]] = {
    "func_door": _door,
    "func_button": _button,
    "func_plat": _plat,
    "func_train": _train,
    "func_rotating": _rotating,
    "func_bobbing": _bobbing,
    "func_pendulum": _pendulum,
}

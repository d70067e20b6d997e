"""The player's movement through a Scene, at a fixed time step.

Friction, acceleration and the test for ground follow Quake 3's PM_Friction, PM_Accelerate and
PM_GroundTrace (bg_pmove.c), and use its constants.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bspforge._scene.action import Obstacle
from bspforge._scene.camera import Camera, Vector
from bspforge._scene.hull import WALKABLE, ZERO, Hull, Triple, along, dot, moved
from bspforge._scene.model import Pose, Scene
from bspforge._scene.obstacles import box_around, boxes_meet, make_collider

Mode = Literal["ghost", "fly", "walk"]

TICK = 1 / 60
MOST_SECONDS = 0.25  # of one frame; the rest of a longer stall is dropped
FRICTION, STOP_SPEED = 6, 100
GROUND_ACCELERATION, AIR_ACCELERATION = 10, 1
FLIGHT_RESPONSE = 10  # the rate, per second, at which a flier reaches the wished velocity
GROUND_DISTANCE = 0.25  # a body this near the ground stands on it
STEP_SMOOTHING = 0.8  # the share of a step that the eye still lags by after a tick
ROUNDING = 4  # a camera whose numbers were rounded may be this far inside a solid
FALL_LIMIT = 1024  # a body this far below everything returns to the spawn


@dataclass(frozen=True)
class Wish:
    """The movement that the player asks for, from -1 to 1 on each axis, or beyond to go faster.

    When walking, `up` is a jump.
    """

    forward: float = 0
    right: float = 0
    up: float = 0


def _heading(obstacle: Obstacle) -> float:
    """How far it has turned about the vertical, in degrees; 0 if it also tilts."""
    if obstacle.rotation is None or obstacle.rotation[2, 2] < 1 - 1e-9:
        return 0
    return math.degrees(math.atan2(obstacle.rotation[1, 0], obstacle.rotation[0, 0]))


class Body:
    """The player. A "ghost" passes through solids, and only in "walk" mode is there gravity.

    Attributes:
        placements: How many times `place` has been called, as by a teleporter.
    """

    def __init__(
        self, scene: Scene, mode: Mode = "walk", obstacles: Sequence[Obstacle] = ()
    ) -> None:
        self._physics, self._spawn, self._mode = scene.physics, scene.spawns[0], mode
        self._default_physics, self._zones = scene.physics, scene.zones
        self._hull = Hull(scene.solids, scene.physics, obstacles)
        self._triggers = [(make_collider(trigger.solids), trigger) for trigger in scene.triggers]
        lowest = min(spawn.position[2] for spawn in scene.spawns)
        self._lowest_z = min(lowest, self._hull.surroundings.fixed.bottom() or 0) - FALL_LIMIT
        self._unspent = 0.0
        self._carrier: Obstacle | None = None  # of two underfoot, only one carries it at a time
        self._is_squeezed = False
        self._centre = self._last_eye = ZERO
        self.placements = 0
        self.place(self._spawn)

    @property
    def mode(self) -> Mode:
        return self._mode

    @mode.setter
    def mode(self, mode: Mode) -> None:
        self._mode = mode
        self._put(self._centre)

    @property
    def position(self) -> Vector:
        """The position of the feet."""
        x, y, z = self._centre
        return x, y, z - self._hull.half[2]

    @property
    def box(self) -> tuple[Vector, Vector]:
        return self._centre, self._hull.half

    def respawn(self) -> None:
        self.place(self._spawn)

    def place(self, pose: Pose) -> None:
        """Put the body at rest, looking level. Any but a ghost is nudged out of solids."""
        x, y, z = map(float, pose.position)
        self._put((x, y, z + self._hull.half[2]))
        self.velocity: Vector = ZERO
        self.yaw: float = pose.yaw
        self.pitch: float = 0
        self.placements += 1

    def look_from(self, camera: Camera, mode: Mode | None = None) -> None:
        """Put the eye there. Unless a mode is given, it takes the first that lets it stay."""
        centre = moved(camera.position, (0, 0, 1), self._hull.half[2] - self._physics.eye)
        if mode is None:
            free = self._hull.nudged(centre)
            _, ground = self._hull.trace_vertical(free, -self._physics.step)
            fits = self._hull.fits(free) and math.dist(free, centre) <= ROUNDING
            mode = "ghost" if not fits else "walk" if ground else "fly"
        self._mode = mode
        self.place(Pose(moved(centre, (0, 0, -1), self._hull.half[2]), camera.yaw))
        self.pitch = camera.pitch

    def is_stuck(self) -> bool:
        """Whether it is in a solid. It then moves as a ghost does, until it is out."""
        return not self._hull.fits(self._centre)

    def yield_to(self, obstacle: Obstacle, before: Obstacle) -> bool:
        """Be carried or pushed, as by Quake 3's G_TryPushingEntity. False if there is no room."""
        centre, half = self.box
        shape = self._hull.surroundings.shape_of(obstacle)
        near = box_around(centre, half, max(half))  # the box may turn with the Obstacle
        if not any(boxes_meet(shape.bounds(place), near) for place in (obstacle, before)):
            return True
        if self._mode == "ghost" or self._is_buried:
            return True
        below = moved(centre, (0, 0, -1), GROUND_DISTANCE)
        footing = self._ground and shape.trace(before, centre, below, half)
        carried = obstacle.from_rest(before.to_rest(centre))
        is_free = self._carrier is None or self._carrier is obstacle
        if is_free and footing and footing[1][2] >= WALKABLE and self._shift(carried):
            self._carrier = obstacle
            self.yaw = (self.yaw + _heading(obstacle) - _heading(before)) % 360
            return True
        if not shape.touches(obstacle, centre, half):
            return True
        if hit := shape.trace(obstacle, carried, centre, half):  # no further than it must go
            carried = moved(carried, moved(centre, carried, -1), hit[0])
        if self._shift(carried):
            return True
        self._is_squeezed = True
        return False

    def advance(self, seconds: float, wish: Wish) -> None:
        self._carrier = None
        if self._is_squeezed:  # the Obstacle may have gone on regardless
            self._is_squeezed, self._is_buried = False, self.is_stuck()
        if seconds > 0:
            self._unspent += min(seconds, MOST_SECONDS)
        while self._unspent >= TICK:
            self._unspent -= TICK
            self._tick(wish)

    def camera(self) -> Camera:
        """The eye between the last two ticks, so that motion is even at any frame rate."""
        share = self._unspent / TICK
        x, y, z = (a + (b - a) * share for a, b in zip(self._last_eye, self._eye(), strict=True))
        return Camera((x, y, z), self.yaw, self.pitch)

    def _eye(self) -> Vector:
        x, y, z = self._centre
        return x, y, z - self._hull.half[2] + self._physics.eye - self._lag

    def _shift(self, centre: Vector) -> bool:
        """Go there if there is room. The eye follows at once, to keep pace with what moved it."""
        if fits := self._hull.fits(centre):
            self._last_eye = moved(self._last_eye, moved(centre, self._centre, -1), 1)
            self._centre = centre
        return fits

    def _put(self, centre: Vector) -> None:
        self._centre = centre if self._mode == "ghost" else self._hull.nudged(centre)
        self._is_buried = self.is_stuck()
        self._ground: Triple | None = None
        self._lag = 0.0
        self._last_eye = self._eye()

    def _tick(self, wish: Wish) -> None:
        self._last_eye = self._eye()
        self._lag *= STEP_SMOOTHING
        zones = self._zones.touched(self._centre, self._hull.half)
        self._physics = next(
            (zone.physics for zone in zones if zone.physics), self._default_physics
        )
        media = {zone.medium for zone in zones}
        if self._mode == "ghost" or self._is_buried:
            self._steer(wish)
            self._centre = moved(self._centre, self.velocity, TICK)
            self._is_buried = self._is_buried and self.is_stuck()
            return
        if self._mode == "fly":
            self._steer(wish)
            self._centre, self.velocity, _ = self._hull.slide(self._centre, self.velocity, TICK)
        elif "ladder" in media:
            self._drift(wish, (wish.forward or wish.up) * self._physics.climb)
        elif "water" in media:
            self._swim(wish)
        elif self._ground and wish.up <= 0:
            self._run(wish, self._ground)
        else:
            self._fall(wish)
        self._touch_triggers()
        if self._mode == "walk" and self._centre[2] < self._lowest_z:
            self.respawn()

    def _wanted(self, forward: float, right: float, up: float = 0, pitch: float = 0) -> Vector:
        """The velocity wished for. Two keys at once are no faster than one."""
        yaw, pitch = math.radians(self.yaw), math.radians(pitch)
        cos, sin, level = math.cos(yaw), math.sin(yaw), forward * math.cos(pitch)
        way = level * cos + right * sin, level * sin - right * cos, forward * math.sin(pitch) + up
        speed = self._physics.speed * max(abs(forward), abs(right), abs(up))
        length = math.hypot(*way)
        return moved(ZERO, way, speed / length) if length > 1e-9 else ZERO

    def _steer(self, wish: Wish) -> None:
        wanted = self._wanted(wish.forward, wish.right, wish.up, self.pitch)
        wanted = moved(ZERO, wanted, self._physics.flight)
        change = moved(wanted, self.velocity, -1)
        is_there = dot(change, change) < 1
        self.velocity = wanted if is_there else moved(self.velocity, change, FLIGHT_RESPONSE * TICK)

    def _accelerated(self, velocity: Vector, wish: Wish, rate: float) -> Vector:
        """Only the speed in the wished direction is capped, which is why strafing gains speed."""
        wanted = self._wanted(wish.forward, wish.right)
        if wanted == ZERO:
            return velocity
        lacking = 1 - dot(velocity, wanted) / dot(wanted, wanted)
        return moved(velocity, wanted, min(max(lacking, 0), rate * TICK))

    def _run(self, wish: Wish, ground: Triple) -> None:
        x, y, _ = self.velocity
        speed = math.hypot(x, y)
        kept = max(0, 1 - max(speed, STOP_SPEED) * FRICTION * TICK / speed) if speed else 0
        x, y, _ = self._accelerated((x * kept, y * kept, 0.0), wish, GROUND_ACCELERATION)
        velocity = x, y, -(x * ground[0] + y * ground[1]) / ground[2]
        centre, (x, y, _), climbed = self._hull.step_slide(self._centre, velocity, TICK)
        # It keeps to the ground over a crest and down stairs.
        below, normal = self._hull.trace_vertical(centre, -self._physics.step - GROUND_DISTANCE)
        if normal and normal[2] >= WALKABLE:
            self._smooth(climbed + below[2] - centre[2])
            self._centre, self._ground = below, normal
        else:
            self._centre, self._ground = centre, None
        self.velocity = x, y, 0.0

    def _fall(self, wish: Wish) -> None:
        x, y, z = self._accelerated(self.velocity, wish, AIR_ACCELERATION)
        if self._ground:
            z = self._physics.jump
        # Half of the pull before the move and half after gives the exact arc that jump pads need.
        pull = self._physics.gravity * TICK / 2
        self._centre, (x, y, z), climbed = self._hull.step_slide(
            self._centre, (x, y, z - pull), TICK
        )
        self._smooth(climbed)
        self.velocity, self._ground = (x, y, max(z - pull, -self._physics.terminal)), None
        _, normal = self._hull.trace_vertical(self._centre, -GROUND_DISTANCE)
        if normal and dot(self.velocity, normal) <= 0 and self._is_footing(normal):
            self._ground = normal if normal[2] >= WALKABLE else (0, 0, 1)
            self.velocity = x, y, 0.0

    def _swim(self, wish: Wish) -> None:
        physics = self._physics
        sinking = (self.velocity[2] - physics.water_gravity * TICK) * physics.water_drag
        self._drift(wish, wish.up * physics.swim if wish.up else sinking)

    def _drift(self, wish: Wish, rise: float) -> None:
        """Move in water or on a ladder, where steering and climbing a step need no ground."""
        change = moved(self._wanted(wish.forward, wish.right), self.velocity, -1)
        x, y, _ = moved(self.velocity, change, FLIGHT_RESPONSE * TICK)
        self._centre, self.velocity, climbed = self._hull.step_slide(
            self._centre, (x, y, rise), TICK
        )
        self._smooth(climbed)
        self._ground = None

    def _is_footing(self, normal: Triple) -> bool:
        """Whether one can stand here: on a gentle slope, or wedged in a steep groove."""
        if normal[2] >= WALKABLE:
            return True
        _, left, _ = self._hull.slide(self._centre, along((0, 0, -1), normal), 1)
        return left[2] > -0.1

    def _smooth(self, rise: float) -> None:
        """Let the eye lag behind a step, so that it glides instead of jumping."""
        most = self._physics.step
        self._lag = min(max(self._lag + rise, -most), most)

    def _touch_triggers(self) -> None:
        centre, half = self._centre, self._hull.half
        for collider, trigger in self._triggers:
            effect = trigger.effect
            if trigger.inward and dot(self.velocity, trigger.inward) <= 0:
                continue
            if collider.touched(centre, half) is None:
                continue
            if isinstance(effect, Pose):
                self.place(effect)
                return
            if self._mode == "walk":
                self.velocity, self._ground = effect, None

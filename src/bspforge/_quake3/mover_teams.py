"""Movers in play. Those of a team start, stop and turn back together."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bspforge._quake3.entities import Entity
from bspforge._quake3.motions import Bounds, Motion, Route, Stroke, Sway, has_flag, rotation_of
from bspforge._scene.action import Obstacle, Player
from bspforge._scene.hull import ZERO, moved
from bspforge._scene.obstacles import Shape

_CRUSHER = 4


@dataclass(frozen=True)
class MoverModel:
    """A mover as the level has it.

    Attributes:
        bounds: Around its origin, and a unit larger each way, as the game has them.
        shape, vertices: At the entity's origin. The vertices are the Scene's from `first` on.
    """

    entity: Entity
    motion: Motion
    bounds: Bounds
    shape: Shape
    first: int
    vertices: NDArray[np.void]


class Mover:
    """Its motion's time runs at `rate`: forward, backward or not at all."""

    def __init__(self, model: MoverModel) -> None:
        self.model, self.motion = model, model.motion
        self.obstacle = Obstacle(model.shape.solids, pivot=model.entity.vector("origin"))
        self.rate = 0 if isinstance(model.motion, Stroke) else 1
        self.go_to(0)

    def go_to(self, time: float) -> None:
        self.time = time
        origin, angles = self.motion.at(time)
        self.obstacle.offset = moved(origin, self.obstacle.pivot, -1)
        self.obstacle.rotation = None if angles == ZERO else rotation_of(angles)

    def push_to(self, time: float, player: Player | None) -> bool:
        """Go there, and say whether the player could make way."""
        before = replace(self.obstacle)
        self.go_to(time)
        if player is None or player.yield_to(self.obstacle, before):
            return True
        if isinstance(self.motion, Sway):
            player.respawn()
        return isinstance(self.motion, Sway)

    def time_after(self, seconds: float) -> float:
        time = self.time + self.rate * seconds
        return min(max(time, 0), self.motion.seconds) if isinstance(self.motion, Stroke) else time

    def vertices(self) -> NDArray[np.void]:
        return self.obstacle.carried(self.model.vertices)


class Team:
    """The first mover leads.

    Attributes:
        wait: The seconds until it turns back, while it stands at the end of its stroke.
    """

    def __init__(self, movers: list[Mover]) -> None:
        self.movers, self.leader = movers, movers[0]
        self.wait: float | None = None

    @property
    def is_at_rest(self) -> bool:
        return not self.leader.rate and not self.leader.time

    def use(self) -> None:
        """Set off, turn back, or at the far end wait longer, as Use_BinaryMover does."""
        if not isinstance(self.leader.motion, Stroke):
            return
        if self.wait is None:
            self._start(-1 if self.leader.rate > 0 else 1)
        else:
            self.wait = self.leader.motion.wait

    def advance(self, seconds: float, player: Player | None) -> list[Entity]:
        """Returns the entities that now set off their targets."""
        if self.wait is not None:
            self.wait -= seconds
            if self.wait <= 0:
                self._start(-1)
        gone: list[tuple[Mover, float]] = []
        for mover in self.movers:
            if mover.rate:
                gone.append((mover, mover.time))
                if not mover.push_to(mover.time_after(seconds), player):
                    self._give_way(gone, player)
                    return []
        return [entity for mover, time in gone if (entity := self._arrive(mover, time)) is not None]

    def _start(self, rate: int) -> None:
        self.wait = None
        for mover in self.movers:
            if isinstance(mover.motion, Stroke):
                mover.rate = rate

    def _give_way(self, gone: list[tuple[Mover, float]], player: Player | None) -> None:
        blocked, time = gone.pop()
        blocked.go_to(time)
        for mover, time in reversed(gone):
            mover.push_to(time, player)
        entity = self.leader.model.entity
        if entity.kind in ("func_door", "func_plat") and not has_flag(entity, _CRUSHER):
            self.use()

    def _arrive(self, mover: Mover, before: float) -> Entity | None:
        motion = mover.motion
        if isinstance(motion, Route):
            corner = motion.last_corner(mover.time)
            return None if corner is motion.last_corner(before) else corner
        if not isinstance(motion, Stroke) or 0 < mover.time < motion.seconds:
            return None
        mover.rate = 0
        if mover.time and mover is self.leader:
            self.wait = motion.wait
        return mover.model.entity if mover.time else None

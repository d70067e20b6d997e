"""What moves in a Scene. A game gives it Actions, which the viewer runs without knowing it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from bspforge._scene.camera import Camera, Vector

if TYPE_CHECKING:
    from bspforge._scene.model import Solids


@dataclass(frozen=True)
class Part:
    """Some faces that an export keeps apart, under a name. Their vertices are where they rest."""

    name: str
    kind: Literal["mover", "item", "thing"]
    faces: Sequence[int]
    origin: Vector = (0, 0, 0)


@dataclass
class Obstacle:
    """Solids that an Action moves. They block the player, and carry one who stands on them.

    Attributes:
        offset, rotation: A point p of the solids is now at rotation @ (p - pivot) + pivot + offset.
        on_change: Called when a field is set, so that the body need not watch them all.
    """

    solids: "Solids"
    offset: Vector = (0, 0, 0)
    rotation: NDArray[np.float64] | None = None
    pivot: Vector = (0, 0, 0)
    on_change: Callable[[], None] | None = field(default=None, init=False, compare=False)

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        if self.on_change:
            self.on_change()

    def from_rest(self, point: Vector) -> Vector:
        """Where a point of the solids is now."""
        x, y, z = point if self.rotation is None else _turned(point, self.rotation, self.pivot)
        return x + self.offset[0], y + self.offset[1], z + self.offset[2]

    def carried(self, vertices: NDArray[np.void]) -> NDArray[np.void]:
        """Where some VERTEX records are now that move with the solids."""
        vertices = vertices.copy()
        if self.rotation is not None:
            vertices["position"] = (vertices["position"] - self.pivot) @ self.rotation.T
            vertices["position"] += self.pivot
            vertices["normal"] = vertices["normal"] @ self.rotation.T
        vertices["position"] += self.offset
        return vertices

    def to_rest(self, point: Vector) -> Vector:
        point = point[0] - self.offset[0], point[1] - self.offset[1], point[2] - self.offset[2]
        return point if self.rotation is None else _turned(point, self.rotation.T, self.pivot)


def _turned(point: Vector, rotation: NDArray[np.float64], pivot: Vector) -> Vector:
    x, y, z = rotation.dot([a - b for a, b in zip(point, pivot, strict=True)]).tolist()
    return x + pivot[0], y + pivot[1], z + pivot[2]


class Player(Protocol):
    """The body, as an Action meets it."""

    @property
    def box(self) -> tuple[Vector, Vector]:
        """Its centre, and half its size."""

    def yield_to(self, obstacle: Obstacle, before: Obstacle) -> bool:
        """Be carried or pushed by one that has just moved from `before`.

        If there is no room for that, nothing changes and it returns False.
        """

    def respawn(self) -> None:
        """Go back to the start, as after being crushed."""


class Action(Protocol):
    """It starts with all at rest as the game starts, which is how the Scene's vertices are."""

    @property
    def obstacles(self) -> Sequence[Obstacle]:
        """The same objects every time. The Scene's own solids leave them out."""

    def advance(self, seconds: float, player: Player | None) -> None:
        """Go on by so long. There is no player in a picture, or while collision is off."""

    def use(self, camera: Camera) -> str | None:
        """The use key is pressed. It may return a message."""

    def changed_vertices(self, camera: Camera) -> Iterable[tuple[int, NDArray[np.void]]]:
        """Runs of VERTEX that differ since the last call, each with the number of its first."""

"""The Scene. Its units are Quake's and Doom's, with z up; yaw is degrees anticlockwise from +x."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bspforge._base.findings import Notice
from bspforge._scene.air import Air, Emitter, Light, Weather
from bspforge._scene.camera import Camera, Frame, Vector
from bspforge._scene.materials import Material

UNITS_PER_METRE = 32

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]

# Texture coordinates start at an image's top left.
VERTEX = np.dtype(
    [
        ("position", "<f4", 3),
        ("texture", "<f4", 2),
        ("lightmap", "<f4", 2),
        ("normal", "<f4", 3),
        ("colour", "u1", 4),
    ]
)
FACE = np.dtype([("material", "<i4"), ("first", "<i4"), ("count", "<i4")])  # of the indices


@dataclass
class Visibility:
    """Which faces may show from where. A face that no leaf lists is always a candidate.

    Attributes:
        planes: For each node, a normal and a distance. The root is first.
        children: For each node, the one in front and behind; below zero, the complement of a leaf.
        clusters: For each leaf; -1 in a solid, from where everything may show.
        bounds: For each leaf, its lowest and highest corner.
        starts, faces: Leaf i has faces[starts[i] : starts[i + 1]].
        seen: For each cluster a row of bits, low one first: the clusters that may show. Or None.
    """

    planes: Floats
    children: Ints
    clusters: Ints
    bounds: Floats
    starts: Ints
    faces: Ints
    seen: NDArray[np.uint8] | None


@dataclass
class Solids:
    """What stops a body.

    Attributes:
        planes, starts: Convex solid i is where normal . point <= distance for each of
            planes[starts[i] : starts[i + 1]]. They include the bevels that a box needs, and so the
            six upright and level ones.
        triangles: Three corners each; they stop a body from either side.
    """

    planes: Floats = field(default_factory=lambda: np.zeros((0, 4), np.float32))
    starts: Ints = field(default_factory=lambda: np.zeros(1, np.int32))
    triangles: Floats = field(default_factory=lambda: np.zeros((0, 3, 3), np.float32))


def box_planes(boxes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Six for each row of a lowest and a highest corner, as Solids has them."""
    normals = np.tile(np.vstack([-np.eye(3), np.eye(3)]), (len(boxes), 1))
    return np.column_stack([normals, (boxes * (-1, -1, -1, 1, 1, 1)).ravel()])


@dataclass(frozen=True)
class Pose:
    """Of a body's feet."""

    position: Vector
    yaw: float = 0


@dataclass
class Trigger:
    """A body that touches its solids is thrown at a velocity, or put somewhere else.

    Attributes:
        inward: If given, only a body whose velocity has a part in this direction sets it off.
    """

    solids: Solids
    effect: Vector | Pose
    inward: Vector | None = None


@dataclass(frozen=True)
class Physique:
    """The player's, by default Quake 3's. Speeds are units a second.

    Attributes:
        terminal, swim, climb: The speeds of the fastest fall, of a stroke upward, and on a ladder.
        flight: How many times as fast as it walks it flies.
        water_drag: The share of its upright speed that it keeps each sixtieth of a second.
    """

    radius: float = 15
    height: float = 56
    eye: float = 50
    step: float = 18
    speed: float = 320
    jump: float = 270
    gravity: float = 800
    terminal: float = math.inf
    flight: float = 1
    water_gravity: float = 256
    water_drag: float = 0.95
    swim: float = 160
    climb: float = 192


@dataclass(frozen=True)
class Zone:
    """An upright box, as its lowest and then its highest corner, in which some things differ."""

    box: tuple[float, ...]
    air: Air = field(default_factory=Air)
    physique: Physique | None = None
    medium: Literal["water", "ladder"] | None = None


class Zones:
    def __init__(self, zones: Iterable[Zone] = ()) -> None:
        self._zones = sorted(zones, key=lambda zone: np.subtract(zone.box[3:], zone.box[:3]).prod())
        self._low, self._high = np.reshape([z.box for z in self._zones], (-1, 2, 3)).swapaxes(0, 1)

    def touched(self, centre: Vector, half: Vector = (0, 0, 0)) -> list[Zone]:
        """By a box. The smallest is first, and has the say."""
        if not self._zones:
            return []
        is_met = (self._low - half <= centre) & (self._high + half >= centre)
        return [self._zones[number] for number in np.flatnonzero(is_met.all(1))]


@dataclass
class Scene:
    """Attributes:
    vertices, faces: Of VERTEX and FACE.
    indices: Triangles, anticlockwise from the front.
    images: RGB or RGBA.
    lightmap: One for all faces. It and the vertices' colours are ready to multiply a texture by.
    spawns: There is at least one.
    air, lights: For materials with a shading.
    frame: The level's own coordinates.
    """

    name: str
    vertices: NDArray[np.void]
    indices: NDArray[np.uint32]
    faces: NDArray[np.void]
    materials: list[Material]
    images: dict[str, Image.Image]
    spawns: list[Pose]
    lightmap: Image.Image | None = None
    visibility: Visibility | None = None
    solids: Solids = field(default_factory=Solids)
    triggers: list[Trigger] = field(default_factory=list)
    physique: Physique = field(default_factory=Physique)
    notices: list[Notice] = field(default_factory=list)
    air: Air | None = None
    zones: Zones = field(default_factory=Zones)
    lights: list[Light] = field(default_factory=list)
    emitters: list[Emitter] = field(default_factory=list)
    weather: Weather | None = None
    frame: Frame = field(default_factory=Frame)

    def air_around(self, camera: Camera) -> Air:
        air = self.air or Air()
        for zone in reversed(self.zones.touched(camera.position)):
            air = air.overlaid(zone.air)
        return air

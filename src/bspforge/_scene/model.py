"""The Scene. Its units are Quake's and Doom's, with z up; yaw is degrees anticlockwise from +x."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bspforge._base.findings import Notice
from bspforge._scene.action import Action, Part
from bspforge._scene.camera import Camera, LevelAxes, Vector
from bspforge._scene.effects import Flare, Portal
from bspforge._scene.environment import Emitter, Environment, Light, Weather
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
FACE = np.dtype([("material", "<i4"), ("first", "<i4"), ("count", "<i4")])  # a run of indices


@dataclass
class Visibility:
    """A BSP tree with potentially visible sets. A face that no leaf lists is never culled.

    Attributes:
        planes: For each node, a normal and a distance. The root is first.
        children: For each node, its front and back child. Leaf n is written ~n.
        clusters: Each leaf's cluster; -1 in a solid, from where everything counts as visible.
        bounds: For each leaf, its lowest and highest corner.
        starts, faces: Leaf i has faces[starts[i] : starts[i + 1]].
        seen: For each cluster, a bit for each that it may see, low bit first; None if all may.
        face_bounds: If given, the lowest and highest corner of each face, wherever it may move.
        face_planes: With those, a normal and a distance that each face shows only in front of.
    """

    planes: Floats
    children: Ints
    clusters: Ints
    bounds: Floats
    starts: Ints
    faces: Ints
    seen: NDArray[np.uint8] | None
    face_bounds: Floats | None = None
    face_planes: Floats | None = None


@dataclass
class Solids:
    """What stops a body.

    Attributes:
        planes, starts: Convex solid i is where normal . point <= distance for each of
            planes[starts[i] : starts[i + 1]]. They include the bevel planes that tracing a box
            needs, among them the six of the solid's bounding box.
        triangles: Three corners each; they stop a body from either side.
    """

    planes: Floats = field(default_factory=lambda: np.zeros((0, 4), np.float32))
    starts: Ints = field(default_factory=lambda: np.zeros(1, np.int32))
    triangles: Floats = field(default_factory=lambda: np.zeros((0, 3, 3), np.float32))


def box_planes(boxes: NDArray[np.float64]) -> NDArray[np.float64]:
    """The six planes of each box, as Solids holds them. A box is its lowest and highest corner."""
    normals = np.tile(np.vstack([-np.eye(3), np.eye(3)]), (len(boxes), 1))
    return np.column_stack([normals, (boxes * (-1, -1, -1, 1, 1, 1)).ravel()])


@dataclass(frozen=True)
class Pose:
    """Where a body's feet are, and which way it faces."""

    position: Vector
    yaw: float = 0


@dataclass
class Trigger:
    """A jump pad or a teleporter: touching its solids gives a body a velocity, or a new Pose.

    Attributes:
        inward: If given, only a body whose velocity has a part in this direction sets it off.
    """

    solids: Solids
    effect: Vector | Pose
    inward: Vector | None = None


@dataclass(frozen=True)
class Physics:
    """The player's size and movement, by default Quake 3's. Speeds are units a second.

    Attributes:
        terminal, swim, climb: The speeds of the fastest fall, of a stroke upward, and on a ladder.
        flight: The speed of flight, as a multiple of `speed`.
        water_drag: The share of vertical speed that is kept each sixtieth of a second.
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
    """A box, given as its lowest and highest corner, with its own environment or physics."""

    box: tuple[float, ...]
    environment: Environment = field(default_factory=Environment)
    physics: Physics | None = None
    medium: Literal["water", "ladder"] | None = None


class Zones:
    def __init__(self, zones: Iterable[Zone] = ()) -> None:
        self._zones = sorted(zones, key=lambda zone: np.subtract(zone.box[3:], zone.box[:3]).prod())
        self._low, self._high = np.reshape([z.box for z in self._zones], (-1, 2, 3)).swapaxes(0, 1)

    def touched(self, centre: Vector, half: Vector = (0, 0, 0)) -> list[Zone]:
        """The zones that a box touches. The smallest is first, and overrides the others."""
        if not self._zones:
            return []
        is_met = (self._low - half <= centre) & (self._high + half >= centre)
        return [self._zones[number] for number in np.flatnonzero(is_met.all(1))]


@dataclass
class Scene:
    """Everything that the viewer and the glTF export need of a level.

    Attributes:
        vertices, faces: Arrays of VERTEX and FACE.
        indices: Triangles, anticlockwise from the front.
        images: RGB or RGBA.
        lightmap: One atlas for all faces. Like the vertices' colours, it is already brightened.
        spawns: There is at least one.
        environment, lights: These affect only materials that have a Shading.
        axes: Converts from and to the level's own coordinates.
        actions: Each starts one afresh.
        undrawn: What the level has and the picture lacks, each in a few words.
        rig: A RIG for each vertex, if any material's deforms need it.
        quake_mipmaps: Images are scaled down as Quake 3 does it, which darkens what is far away.
        is_sealed: From within a cluster, a hole in the level shows black and not a plain sky.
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
    physics: Physics = field(default_factory=Physics)
    notices: list[Notice] = field(default_factory=list)
    environment: Environment | None = None
    zones: Zones = field(default_factory=Zones)
    lights: list[Light] = field(default_factory=list)
    emitters: list[Emitter] = field(default_factory=list)
    weather: Weather | None = None
    axes: LevelAxes = field(default_factory=LevelAxes)
    parts: list[Part] = field(default_factory=list)
    actions: list[Callable[[], Action]] = field(default_factory=list)
    undrawn: list[str] = field(default_factory=list)
    rig: NDArray[np.void] | None = None
    flares: list[Flare] = field(default_factory=list)
    portals: list[Portal] = field(default_factory=list)
    quake_mipmaps: bool = False
    is_sealed: bool = False

    def environment_at(self, camera: Camera) -> Environment:
        environment = self.environment or Environment()
        for zone in reversed(self.zones.touched(camera.position)):
            environment = environment.overlaid(zone.environment)
        return environment

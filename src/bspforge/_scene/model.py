"""The Scene. Its units are Quake's and Doom's, with z up; yaw is degrees anticlockwise from +x."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bspforge._notice import Notice
from bspforge._scene.materials import Material

Vector = tuple[float, float, float]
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
    """The player's, by default Quake 3's. Speeds are units a second."""

    radius: float = 15
    height: float = 56
    eye: float = 50
    step: float = 18
    speed: float = 320
    jump: float = 270
    gravity: float = 800


@dataclass
class Scene:
    """Attributes:
    vertices, faces: Of VERTEX and FACE.
    indices: Triangles, anticlockwise from the front.
    images: RGB or RGBA.
    lightmap: One for all faces. It and the vertices' colours are ready to multiply a texture by.
    spawns: There is at least one.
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

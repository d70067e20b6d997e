"""What a Scene has besides faces that stay put: data for deforms, flares, mirrors and portals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bspforge._scene.camera import Vector
from bspforge._scene.materials import FogVolume, Rgb

Reals = NDArray[np.float64]

# What a Deform needs to know of a vertex. Places are relative, so that an Action may move it.
RIG = np.dtype(
    [
        ("arm", "<f4", 3),  # "spin": from the pivot to the vertex
        ("rates", "<f4", 2),  # "spin": of turning and of bobbing, in radians a second
        ("ambient", "u1", 4),  # "spin": the light, in place of the vertex's colour
        ("directed", "u1", 4),
        ("toward_light", "<f4", 3),
        ("spoke", "<f4", 3),  # from an autosprite's middle, or the middle of an autosprite2's end
        ("axis", "<f4", 3),  # an autosprite's corner as s, t and half its width; or the long axis
    ]
)


@dataclass(frozen=True)
class Flare:
    """A glare that is drawn over the picture while its light can be seen.

    Attributes:
        face: A face without triangles, by which it is culled.
        normal: The way that it shines; zero for all ways.
        image: A key of Scene.images.
    """

    face: int
    position: Vector
    normal: Vector
    colour: Rgb
    image: str
    fog: FogVolume | None = None


@dataclass(frozen=True)
class Placement:
    """A point and three axes, as rows."""

    origin: Reals
    axes: Reals


@dataclass(frozen=True)
class Portal:
    """Faces in one plane through which another view shows. A mirror is one too.

    Attributes:
        entrance: It lies in the plane, and its first axis is the normal.
        exit: Where the entrance is carried to. The view is of what lies behind its first axis.
        seen_from: The place whose potentially visible set is drawn.
        reach: From further away it shows no view.
        roll, spin, sway: The exit is turned about its first axis by so many degrees, by so many
            more each second, and to and fro by so many.
    """

    faces: Sequence[int]
    entrance: Placement
    exit: Placement
    seen_from: Vector
    reach: float = math.inf
    roll: float = 0
    spin: float = 0
    sway: float = 0

    def transform(self, seconds: float) -> Reals:
        """The 4 by 4 matrix that takes a viewer's position to where the other view is from."""
        angle = math.radians(self.roll + self.spin * seconds + self.sway * math.sin(3 * seconds))
        cos, sin = math.cos(angle), math.sin(angle)
        axes = np.array([(1, 0, 0), (0, cos, sin), (0, -sin, cos)]) @ self.exit.axes
        matrix = np.eye(4)
        matrix[:3, :3] = turn = axes.T @ self.entrance.axes
        matrix[:3, 3] = self.exit.origin - turn @ self.entrance.origin
        return matrix

"""The camera, and converting it between a level's coordinates and a Scene's."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Vector = tuple[float, float, float]

NEAR, FAR = 4.0, 131_072.0
FOV, LEAST_FOV, MOST_FOV = 90, 10, 160


@dataclass(frozen=True)
class Camera:
    """Angles are degrees. Pitch is positive upward, and the field of view is horizontal."""

    position: Vector
    yaw: float = 0
    pitch: float = 0
    fov: float = FOV

    def axes(self) -> NDArray[np.float64]:
        """The rows are right, up and forward."""
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        forward = math.cos(yaw) * math.cos(pitch), math.sin(yaw) * math.cos(pitch), math.sin(pitch)
        up = -math.cos(yaw) * math.sin(pitch), -math.sin(yaw) * math.sin(pitch), math.cos(pitch)
        return np.array([(math.sin(yaw), -math.cos(yaw), 0), up, forward])

    def matrix(self, aspect: float) -> NDArray[np.float64]:
        """From a position to OpenGL's clip space, for a frame `aspect` times as wide as high."""
        zoom = 1 / math.tan(math.radians(self.fov) / 2)
        view = np.eye(4)
        view[:3, :3] = axes = self.axes()
        view[:3, 3] = -axes @ self.position
        lens = np.diag([zoom, zoom * aspect, (FAR + NEAR) / (FAR - NEAR), 0])
        lens[2, 3], lens[3, 2] = -2 * FAR * NEAR / (FAR - NEAR), 1
        return lens @ view


@dataclass(frozen=True)
class LevelAxes:
    """The scale and mirroring that take a level's own coordinates to a Scene's.

    Attributes:
        is_mirrored: The level's y is the Scene's -y, and its yaw 0 faces the level's -y.
    """

    scale: float = 1
    is_mirrored: bool = False

    @property
    def factors(self) -> Vector:
        return self.scale, -self.scale if self.is_mirrored else self.scale, self.scale

    def to_scene(self, camera: Camera) -> Camera:
        x, y, z = np.multiply(camera.position, self.factors).tolist()
        yaw = (90 - camera.yaw) % 360 if self.is_mirrored else camera.yaw
        return replace(camera, position=(x, y, z), yaw=yaw)

    def from_scene(self, camera: Camera) -> Camera:
        return replace(self, scale=1 / self.scale).to_scene(camera)

    def format_camera(self, camera: Camera) -> str:
        """The camera in the level's coordinates, as --shot-cam takes it."""
        own, digits = self.from_scene(camera), 1 if self.scale > 1 else None
        numbers = *(round(each, digits) for each in own.position), round(own.yaw), round(own.pitch)
        return ",".join(str(number + 0) for number in numbers)

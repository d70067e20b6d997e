"""Pictures of a Scene as PNG files."""

import io
import os
from collections.abc import Collection
from dataclasses import replace

from PIL import Image

from bspforge._scene.camera import FOV, Camera
from bspforge._scene.materials import Group
from bspforge._scene.model import Pose, Scene
from bspforge._viewer.shot import take_shots


def eye_at(scene: Scene, pose: Pose) -> Camera:
    x, y, z = pose.position
    return Camera((x, y, z + scene.physics.eye), pose.yaw)


def camera_of(scene: Scene, view: list[float]) -> Camera:
    """A view is x, y, z, yaw and an optional pitch, in the level's own coordinates."""
    x, y, z, *angles = view
    return scene.axes.to_scene(Camera((x, y, z), *angles))


def _png(image: Image.Image) -> bytes:
    image.save(encoded := io.BytesIO(), "PNG")
    return encoded.getvalue()


def picture_paths(output: str, count: int) -> list[str]:
    """The output's path, or numbered ones such as out-1.png if there are several pictures."""
    stem, ending = os.path.splitext(output)
    return [f"{stem}-{number + 1}{ending}" for number in range(count)] if count > 1 else [output]


def draw_pictures(
    scene: Scene,
    views: list[list[float]],
    size: tuple[int, int],
    *,
    fov: float = FOV,
    seconds: float = 0,
    overlays: Collection[Group] = (),
    captioned: bool = False,
) -> list[bytes]:
    """A PNG for each view, or else from the first spawn."""
    cameras = [camera_of(scene, view) for view in views] or [eye_at(scene, scene.spawns[0])]
    cameras = [replace(camera, fov=fov) for camera in cameras]
    images = take_shots(
        scene, cameras, size, seconds=seconds, overlays=overlays, captioned=captioned
    )
    return list(map(_png, images))

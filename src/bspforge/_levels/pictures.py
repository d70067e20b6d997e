"""Pictures of a Scene as PNG files."""

import io
import os
from collections.abc import Collection

from PIL import Image

from bspforge._scene.camera import Camera
from bspforge._scene.materials import Group
from bspforge._scene.model import Pose, Scene
from bspforge._viewer.shot import take_shots


def eye_at(scene: Scene, pose: Pose) -> Camera:
    x, y, z = pose.position
    return Camera((x, y, z + scene.physique.eye), pose.yaw)


def _png(image: Image.Image) -> bytes:
    image.save(encoded := io.BytesIO(), "PNG")
    return encoded.getvalue()


def picture_paths(output: str, count: int) -> list[str]:
    """Numbered if there are several."""
    stem, ending = os.path.splitext(output)
    return [f"{stem}-{number + 1}{ending}" for number in range(count)] if count > 1 else [output]


def draw_pictures(
    scene: Scene,
    views: list[list[float]],
    size: tuple[int, int],
    *,
    seconds: float = 0,
    aids: Collection[Group] = (),
    captioned: bool = False,
) -> list[bytes]:
    """A view is x, y, z, yaw and perhaps pitch."""
    cameras = [scene.frame.inward(Camera((x, y, z), *angles)) for x, y, z, *angles in views]
    cameras = cameras or [eye_at(scene, scene.spawns[0])]
    images = take_shots(scene, cameras, size, seconds=seconds, aids=aids, captioned=captioned)
    return list(map(_png, images))

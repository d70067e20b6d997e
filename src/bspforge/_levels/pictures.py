"""Writing pictures of a Scene as PNG files."""

import io
import os

from bspforge._archive.files import write_all
from bspforge._scene.camera import Camera
from bspforge._scene.model import Pose, Scene
from bspforge._viewer.shot import take_shots


def eye_at(scene: Scene, pose: Pose) -> Camera:
    x, y, z = pose.position
    return Camera((x, y, z + scene.physique.eye), pose.yaw)


def write_pictures(
    scene: Scene, output: str, views: list[list[float]], size: tuple[int, int], sources: list[str]
) -> list[str]:
    """A view is x, y, z, yaw and perhaps pitch. Returns the paths, numbered if there are several."""
    cameras = [Camera((x, y, z), *angles) for x, y, z, *angles in views]
    images = take_shots(scene, cameras or [eye_at(scene, scene.spawns[0])], size)
    stem, ending = os.path.splitext(output)
    contents = {}
    for number, image in enumerate(images, 1):
        image.save(encoded := io.BytesIO(), "PNG")
        contents[f"{stem}-{number}{ending}" if len(images) > 1 else output] = encoded.getvalue()
    write_all(contents, sources)
    return list(contents)

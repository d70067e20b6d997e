"""Writing pictures of a Scene as PNG files."""

import io
import os
from collections.abc import Collection

from PIL import Image

from bspforge._archive.files import check_writable, write_all
from bspforge._errors import located, printable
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


def write_pictures(
    scene: Scene,
    output: str,
    views: list[list[float]],
    size: tuple[int, int],
    sources: list[str],
    *,
    seconds: float = 0,
    aids: Collection[Group] = (),
    captioned: bool = False,
) -> list[str]:
    """A view is x, y, z, yaw and perhaps pitch. Returns the paths, numbered if several."""
    cameras = [scene.frame.inward(Camera((x, y, z), *angles)) for x, y, z, *angles in views]
    stem, ending = os.path.splitext(output)
    numbered = [f"{stem}-{number + 1}{ending}" for number in range(len(views))]
    paths = numbered if len(views) > 1 else [output]
    with located(printable(paths[0])):
        check_writable(paths[0])
    cameras = cameras or [eye_at(scene, scene.spawns[0])]
    images = take_shots(scene, cameras, size, seconds=seconds, aids=aids, captioned=captioned)
    write_all(dict(zip(paths, map(_png, images), strict=True)), sources)
    return paths

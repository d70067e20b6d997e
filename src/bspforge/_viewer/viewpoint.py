"""What a frame is drawn from: a camera, or a camera's image in a mirror or through a portal."""

from typing import NamedTuple, Self

import numpy as np

from bspforge._scene.camera import Camera
from bspforge._scene.effects import Reals


class Viewpoint(NamedTuple):
    """`matrix` leads to clip space, and the rows of `axes` are right, up and forward."""

    matrix: Reals
    eye: Reals
    axes: Reals
    is_mirrored: bool = False

    @classmethod
    def of(cls, camera: Camera, aspect: float) -> Self:
        return cls(camera.matrix(aspect), np.array(camera.position, float), camera.axes())

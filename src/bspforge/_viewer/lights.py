"""The ambient light, fog and nearest lights, uploaded once a frame for every program to read."""

from collections.abc import Sequence

import moderngl
import numpy as np

from bspforge._scene.camera import Camera
from bspforge._scene.environment import Environment, Fog, Light
from bspforge._viewer.shading import MOST_LIGHTS

_CLEAR = Fog((0, 0, 0), 0, 0, 1)
_ROW = 12  # floats in each light, and in the header before them


class LightBuffer:
    def __init__(self, context: moderngl.Context, lights: Sequence[Light]) -> None:
        self._buffer = context.buffer(reserve=4 * _ROW * (1 + MOST_LIGHTS), dynamic=True)
        rows = [
            (
                *each.position,
                -1 if each.reach is None else each.reach,
                *each.colour,
                each.cone[0],
                *each.aim,
                each.cone[1],
            )
            for each in lights
        ]
        self._rows = np.array(rows, float).reshape(-1, _ROW)
        self._flickers = np.array([each.flicker for each in lights], float).reshape(-1, 4)

    def send(self, environment: Environment, camera: Camera, seconds: float) -> None:
        distances = np.linalg.norm(self._rows[:, :3] - camera.position, axis=1)
        nearest = np.argsort(distances * (self._rows[:, 3] >= 0), kind="stable")[:MOST_LIGHTS]
        rows, (base, depth, first, second) = self._rows[nearest], self._flickers[nearest].T
        clocks = seconds + nearest  # so that two torches do not flicker as one
        rows[:, 4:7] *= (base + depth * np.sin(first * clocks) * np.cos(second * clocks))[:, None]
        fog = environment.fog or _CLEAR
        head = *(environment.ambient or (0, 0, 0)), 0, *fog.colour, *fog[1:], len(rows), 0
        self._buffer.write(np.vstack([head, rows]).astype(np.float32))
        self._buffer.bind_to_uniform_block(0)

"""A Scene in play: its Actions, and the player among them."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from bspforge._scene.action import Action
from bspforge._scene.body import MOST_SECONDS, TICK, Body, Mode, Wish
from bspforge._scene.camera import Camera
from bspforge._scene.model import Scene

Change = tuple[int, NDArray[np.void]]  # a run of VERTEX, after the number of its first


def changed_vertices(actions: Iterable[Action], camera: Camera) -> Iterator[Change]:
    for action in actions:
        yield from action.changed_vertices(camera)


class Simulation:
    def __init__(self, scene: Scene, mode: Mode = "walk") -> None:
        self.actions = [start() for start in scene.actions]
        self.body = Body(scene, mode, [one for action in self.actions for one in action.obstacles])

    def advance(self, seconds: float, wish: Wish) -> None:
        """Actions follow the frames, so that they move evenly, but by a tick at most at a time."""
        seconds = min(seconds, MOST_SECONDS)
        steps = math.ceil(seconds / TICK)
        player = None if self.body.mode == "ghost" else self.body
        for _ in range(steps):
            for action in self.actions:
                action.advance(seconds / steps, player)
            self.body.advance(seconds / steps, wish)

    def use(self) -> str:
        """Press the use key. Returns what the Actions have to say."""
        camera = self.body.camera()
        return "\n".join(filter(None, [action.use(camera) for action in self.actions]))

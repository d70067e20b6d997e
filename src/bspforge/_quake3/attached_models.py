"""The MD3 models that brush entities name as `model2`, and that go where those go."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from bspforge._quake3.ibsp import Table
from bspforge._quake3.models import Models, Piece
from bspforge._quake3.motions import MOTIONS
from bspforge._quake3.placement import Placed
from bspforge._scene.action import Action, Part, Player
from bspforge._scene.camera import Camera
from bspforge._scene.model import Scene


class _Attached(NamedTuple):
    """The Scene's vertices from `first` on, as they are at the origin of the mover so numbered."""

    mover: int
    first: int
    vertices: Table


class _CarryingMovers:
    """The movers' Action, which also moves their models."""

    def __init__(self, start: Callable[[], Action], attached: list[_Attached]) -> None:
        self._movers, self._attached = start(), attached
        self.obstacles = self._movers.obstacles

    def advance(self, seconds: float, player: Player | None) -> None:
        self._movers.advance(seconds, player)

    def use(self, camera: Camera) -> str | None:
        return self._movers.use(camera)

    def changed_vertices(self, camera: Camera) -> Iterator[tuple[int, Table]]:
        yield from self._movers.changed_vertices(camera)
        for each in self._attached:
            yield each.first, self.obstacles[each.mover].carried(each.vertices)


def place_attached(scene: Scene, placed: list[Placed], models: Models) -> dict[int, range]:
    """Returns the faces of each mover's model, by the mover's number."""
    carried, movers, missing = {}, 0, 0
    for one in (one for one in placed[1:] if one.is_shown):
        is_mover, name = one.entity.kind in MOTIONS, one.entity.get("model2")
        if name and (model := models.load(name)):
            faces = models.place([Piece(model, np.array(one.origin))])
            scene.parts.append(
                Part(f"model2 of {one.entity.kind} {one.model}", "mover", faces, one.origin)
            )
            if is_mover and faces:
                carried[movers] = faces
        elif name:
            missing += 1
        movers += is_mover
    if missing:
        scene.undrawn.append(f"movers' models that cannot be read ({missing:,})")
    return carried


def carry_attached(scene: Scene, carried: dict[int, range]) -> None:
    """Once the models are in the Scene, whose only Action is the movers'."""
    if not carried:
        return
    (start,) = scene.actions
    attached, obstacles = [], start().obstacles
    for mover, faces in carried.items():
        last = scene.faces[faces[-1]]
        corners = scene.indices[scene.faces[faces[0]]["first"] : last["first"] + last["count"]]
        run = scene.vertices[corners.min() : corners.max() + 1]
        attached.append(_Attached(mover, int(corners.min()), run.copy()))
        run[:] = obstacles[mover].carried(run)
    scene.actions = [partial(_CarryingMovers, start, attached)]

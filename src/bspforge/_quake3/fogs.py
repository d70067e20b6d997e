"""A level's fog volumes, as Quake 3's R_LoadFogs reads them."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from bspforge._quake3.ibsp import Ibsp, runs
from bspforge._quake3.scripts import Materials
from bspforge._scene.effects import Reals
from bspforge._scene.materials import FogVolume, Sky
from bspforge._scene.model import Floats, Scene

_BOX = 1.75  # the furthest that can be seen, as a multiple of the distance to the sky's box


class Fogs:
    def __init__(self, level: Ibsp, scripts: Materials) -> None:
        self._volumes: list[FogVolume | None] = []
        self._boxes = np.tile([[-np.inf], [np.inf]], (len(level.fogs), 1, 3))
        for box, (name, brush, side) in zip(self._boxes, level.fogs.tolist(), strict=True):
            fog = scripts.fog(str(name.partition(b"\0")[0], "latin-1"))
            planes = _planes(level, brush)
            if len(planes) >= 6:  # the first are the sides of its box
                box[:] = -planes[:6:2, 3], planes[1:6:2, 3]
            if fog and 0 <= side < len(planes):
                x, y, z, distance = planes[side].tolist()
                fog = replace(fog, surface=(-x, -y, -z, distance))
            self._volumes.append(fog)

    def numbered(self, number: int) -> FogVolume | None:
        """The fog that a face names."""
        return self._volumes[number] if 0 <= number < len(self._volumes) else None

    def around(self, box: Reals) -> FogVolume | None:
        """The first that a box reaches into."""
        is_met = ((box[0] < self._boxes[:, 1]) & (box[1] > self._boxes[:, 0])).all(1)
        return self._volumes[is_met.argmax()] if is_met.any() else None

    def spread_over_skies(self, scene: Scene) -> None:
        """Fog that lies under all of a sky hides its horizon, even on faces that are above it."""
        skies = defaultdict(list)
        for number, material in enumerate(materials := scene.materials):
            if material.sky:
                skies[material.name].append(number)
        for alike in skies.values():
            if not (fogs := [fog for i in alike if (fog := materials[i].fog)]):
                continue
            faces = scene.faces[np.isin(scene.faces["material"], alike)]
            points = scene.vertices["position"][scene.indices[runs(faces["first"], faces["count"])]]
            low, high = points.min(0), points.max(0)
            distance = float(np.linalg.norm(high - low)) / 2 / _BOX
            covers = (self._boxes[:, 0] - 1 <= low) & (self._boxes[:, 1] + 1 >= high)
            wide = {self._volumes[i] for i in np.flatnonzero(covers[:, :2].all(1))}
            under = next((fog for fog in fogs if fog in wide), None)
            for i in alike:
                sky = replace(materials[i].sky or Sky(), distance=distance)
                materials[i] = replace(materials[i], sky=sky, fog=materials[i].fog or under)


def _planes(level: Ibsp, brush: int) -> Floats:
    """There are none for a fog that fills the level."""
    first, count, _ = level.brushes[brush].tolist() if brush >= 0 else (0, 0, 0)
    return np.asarray(level.planes[level.sides["plane"][first : first + count]])

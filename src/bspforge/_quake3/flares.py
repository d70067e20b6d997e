"""A level's flares."""

import numpy as np

from bspforge._quake3.fogs import Fogs
from bspforge._quake3.ibsp import FLARE, MAX_COORDINATE, Ibsp
from bspforge._quake3.scripts import Materials
from bspforge._quake3.visibility import list_boxes
from bspforge._scene.effects import Flare
from bspforge._scene.materials import Material
from bspforge._scene.model import FACE, Scene

_SHADER = "flareShader"  # the engine draws all with this one, whichever they name


def add_flares(scene: Scene, level: Ibsp, scripts: Materials, fogs: Fogs) -> None:
    listed = np.unique(level.leaf_faces)
    faces = level.faces[listed[level.faces["kind"][listed] == FLARE]]
    values = np.concatenate([faces["origin"][:, None], faces["vectors"]], 1)
    is_sound = (abs(values) <= MAX_COORDINATE).all((1, 2))
    faces, values = faces[is_sound], values[is_sound].astype(float)
    if not len(faces):
        return
    if not (image := scripts.first_image(_SHADER)):
        scene.undrawn.append(f"flares without a {_SHADER} ({len(faces):,})")
        return
    first = len(scene.faces)
    empty = np.array([(len(scene.materials), 0, 0)] * len(faces), FACE)
    scene.faces = np.concatenate([scene.faces, empty])
    scene.materials.append(Material(_SHADER))
    for face, (fog, rows) in enumerate(
        zip(faces["fog"].tolist(), values.tolist(), strict=True), first
    ):
        position, colour, _, normal = map(tuple, rows)
        scene.flares.append(Flare(face, position, normal, colour, image, fogs.numbered(fog)))
    boxes = values[:, :1] + [[-1], [1]]
    list_boxes(scene, level, [(box, range(i, i + 1)) for i, box in enumerate(boxes, first)])

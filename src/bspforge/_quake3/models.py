"""MD3 models as faces of a Scene, in their rest pose and lit by the light grid."""

from dataclasses import dataclass, field, replace

import numpy as np

from bspforge._base.errors import BspforgeError, located
from bspforge._base.findings import Notice
from bspforge._quake3 import md3
from bspforge._quake3.files import GameFiles
from bspforge._quake3.fogs import Fogs
from bspforge._quake3.ibsp import Ibsp, Table, check_total
from bspforge._quake3.light_grid import LightGrid, ModelLight
from bspforge._quake3.scripts import Materials
from bspforge._quake3.visibility import list_boxes
from bspforge._scene.effects import RIG, Reals
from bspforge._scene.materials import Deform, FogVolume
from bspforge._scene.model import FACE, Scene

MAX_VERTICES = 2_000_000  # of all that are placed


@dataclass(frozen=True)
class Piece:
    """A model, scaled and then shifted from a pivot, which it turns about in radians a second."""

    model: md3.Md3
    pivot: Reals
    turning: float = 0
    scale: float = 1
    shift: Reals = field(default_factory=lambda: np.zeros(3))


class Models:
    """Gathers the models that are placed. `finish` puts them after the Scene's other faces."""

    def __init__(
        self, scene: Scene, level: Ibsp, files: GameFiles, scripts: Materials, fogs: Fogs
    ) -> None:
        self._scene, self._level, self._files, self._scripts = scene, level, files, scripts
        self._fogs, self._grid = fogs, LightGrid(level)
        self._loaded: dict[str, md3.Md3 | None] = {}
        self._materials: dict[tuple[str, FogVolume | None, float | None], int] = {}
        self._vertices, self._indices = [scene.vertices], [scene.indices]
        self._rigs = [np.zeros(len(scene.vertices), RIG)]
        self._faces: list[tuple[int, int, int]] = []
        self._boxes: list[tuple[Reals, range]] = []
        self._vertex_count, self._index_count = len(scene.vertices), len(scene.indices)

    def load(self, name: str) -> md3.Md3 | None:
        """None if there is no such file, or with a notice if it is damaged."""
        if name not in self._loaded:
            self._loaded[name] = None
            try:
                if (data := self._files.read(name, md3.MAX_BYTES)) is not None:
                    with located(self._files.place(name) or name):
                        self._loaded[name] = md3.read_md3(data)
            except BspforgeError as error:
                self._scene.notices.append(Notice(kind="damaged-model", message=str(error)))
        return self._loaded[name]

    def place(self, pieces: list[Piece], bob: tuple[float, float] | None = None) -> range:
        """Returns their faces. Those that `bob`, by a height and at a rate, also turn in place.

        The others are left for an Action to move, so they are never culled.
        """
        first = len(self._scene.faces) + len(self._faces)
        boxes = np.array([_swept(piece, bob[0] if bob else 0) for piece in pieces])
        box = np.array([boxes[:, 0].min(0), boxes[:, 1].max(0)])
        fog, light = self._fogs.around(box), self._grid.at(pieces[0].pivot)
        for piece in pieces:
            for mesh in piece.model.meshes:
                material = self._material(mesh.shader, fog, bob and bob[0])
                self._add(material, mesh, *_posed(mesh, piece, light, bob[1] if bob else 0))
        faces = range(first, len(self._scene.faces) + len(self._faces))
        if bob:
            self._boxes.append((box, faces))
        return faces

    def finish(self) -> None:
        scene = self._scene
        if self._faces:
            scene.vertices, scene.rig = np.concatenate(self._vertices), np.concatenate(self._rigs)
            scene.indices = np.concatenate(self._indices)
            scene.faces = np.concatenate([scene.faces, np.array(self._faces, FACE)])
            list_boxes(scene, self._level, self._boxes)

    def _material(self, shader: str, fog: FogVolume | None, bob: float | None) -> int:
        if (key := (shader, fog, bob)) not in self._materials:
            material = self._scripts.material(shader, lightmapped=False)
            spin = () if bob is None else (Deform("spin", (bob,)),)
            self._materials[key] = len(self._scene.materials)
            self._scene.materials.append(
                replace(material, deforms=spin + material.deforms, fog=fog)
            )
        return self._materials[key]

    def _add(self, material: int, mesh: md3.Mesh, vertices: Table, rig: Table) -> None:
        self._faces.append((material, self._index_count, len(mesh.indices)))
        self._indices.append((mesh.indices + self._vertex_count).astype(np.uint32))
        self._vertices.append(vertices)
        self._rigs.append(rig)
        self._vertex_count += len(vertices)
        self._index_count += len(mesh.indices)
        placed = self._vertex_count - len(self._scene.vertices)
        check_total("entities", placed, "or more vertices in models", MAX_VERTICES)
        corners = self._index_count - len(self._scene.indices)
        check_total("entities", corners // 3, "or more triangles in models", 2 * MAX_VERTICES)


def _swept(piece: Piece, bob: float) -> Reals:
    """The box that it stays in as it turns and bobs."""
    low, high = piece.model.box * piece.scale + piece.shift
    radius = np.hypot(*np.maximum(-low, high)[:2])
    box: Reals = np.array([(-radius, -radius, low[2] - bob), (radius, radius, high[2] + bob)])
    return box + piece.pivot


def _posed(mesh: md3.Mesh, piece: Piece, light: ModelLight, bobbing: float) -> tuple[Table, Table]:
    vertices, rig = mesh.vertices.copy(), np.zeros(len(mesh.vertices), RIG)
    rig["arm"] = vertices["position"] * piece.scale + piece.shift
    vertices["position"] = rig["arm"] + piece.pivot
    vertices["colour"][:, :3], vertices["colour"][:, 3] = light.on(vertices["normal"]), 255
    rig["rates"], rig["toward_light"] = (piece.turning, bobbing), light.toward
    rig["ambient"][:, :3], rig["directed"][:, :3] = light.ambient, light.directed
    return vertices, rig

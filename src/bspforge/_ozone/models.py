"""The model files of Mesh.Static, Mesh.Skeletal and door, in their rest pose."""

import io
import os
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from bspforge._base.errors import BspforgeError
from bspforge._base.findings import Fault
from bspforge._ozone.assets import Assets
from bspforge._ozone.faults import make_fault, quoted
from bspforge._ozone.schema import MAX_NUMBER
from bspforge._ozone.shapes import Mesh, Reals, position, triangle_normals, unit, yaw_matrix
from bspforge._ozone.statement import Statement

KINDS = "Mesh.Static", "Mesh.Skeletal", "door"
FORMATS = "glb", "gltf", "obj"


class Part(NamedTuple):
    """One mesh of a model. Its colour is red, green and blue from 0 to 1."""

    mesh: Mesh
    image: Image.Image | None
    colour: tuple[float, ...]


def _part(loaded: Any, transform: Reals) -> Part:
    # A model has the engine's axes. Swapping two of them mirrors it, so its triangles turn over.
    positions = (loaded.vertices @ transform[:3, :3].T + transform[:3, 3])[:, [0, 2, 1]]
    triangles = np.asarray(loaded.faces, np.intp)[:, :: -1 if np.linalg.det(transform) > 0 else 1]
    if not (abs(positions) <= MAX_NUMBER).all():
        raise ValueError("a vertex is out of range")
    normals = np.zeros_like(positions)
    np.add.at(normals, triangles, triangle_normals(positions, triangles)[:, None])
    uv = getattr(loaded.visual, "uv", None)
    texture = positions[:, :2] * 0 if uv is None else uv * (1, -1) + (0, 1)
    material = getattr(loaded.visual, "material", None)
    image = getattr(material, "baseColorTexture", None) or getattr(material, "image", None)
    colour = getattr(
        material, "baseColorFactor", None if image else getattr(material, "diffuse", None)
    )
    mesh = Mesh(np.asarray(positions), unit(normals), texture, triangles)
    return Part(mesh, image, (1, 1, 1) if colour is None else tuple((colour[:3] / 255).tolist()))


def _load(data: bytes, path: str, with_art: bool) -> list[Part]:
    import trimesh  # noqa: PLC0415 - 130 ms

    scene = trimesh.load_scene(
        io.BytesIO(data),
        os.path.splitext(path)[1][1:].lower(),
        trimesh.resolvers.FilePathResolver(os.path.dirname(path) or "."),
        process=False,
        skip_materials=not with_art,
    )
    placed = (scene.graph[node] for node in scene.graph.nodes_geometry)
    return [
        _part(scene.geometry[name], transform)
        for transform, name in placed
        if len(getattr(scene.geometry[name], "faces", ()))
    ]


class Models:
    """Reads each model once. One that is missing, or in an unknown format, has no parts."""

    def __init__(self, assets: Assets, with_art: bool) -> None:
        self._assets, self._with_art = assets, with_art
        self.faults: dict[str, Fault] = {}
        self.parts = cache(self._read)
        self.extent = cache(self._extent)

    def _read(self, name: str) -> list[Part]:
        found = self._assets.find(name)
        if not found or name.lower().rpartition(".")[2] not in FORMATS:
            return []
        try:
            parts, reason = _load(self._assets.read(found.path), found.path, self._with_art), ""
        except BspforgeError as error:
            parts, reason = [], str(error)
        except Exception:  # trimesh can raise anything for a damaged file
            parts, reason = [], "it is damaged"
        if not parts:
            text = f"{quoted(name)} cannot be shown: {reason or 'it has no triangle'}"
            self.faults[name] = make_fault("damaged-asset", text, "Export the model again.")
        return parts

    def _extent(self, name: str) -> Reals | None:
        """Its lowest and highest corner."""
        if not (parts := self.parts(name)):
            return None
        positions = np.vstack([part.mesh.positions for part in parts])
        return np.array([positions.min(0), positions.max(0)])


def placed(positions: Reals, statement: Statement) -> Reals:
    """A model's positions, scaled, turned and moved as the statement says."""
    return np.asarray(
        positions * statement["scale"] @ yaw_matrix(statement["yaw"]) + position(statement)
    )

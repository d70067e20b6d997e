"""Meshes in a world's coordinates, gathered into a Scene's arrays."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bspforge._base.errors import BspforgeError
from bspforge._ozone.shapes import Mesh
from bspforge._scene.camera import LevelAxes, Vector
from bspforge._scene.materials import Material
from bspforge._scene.model import FACE, UNITS_PER_METRE, VERTEX

# The engine swaps y and z and so shows the mirror image of the file's axes.
AXES = LevelAxes(UNITS_PER_METRE, is_mirrored=True)
MAX_TRIANGLES = 5_000_000


def to_scene(point: ArrayLike) -> Vector:
    x, y, z = np.multiply(point, AXES.factors).tolist()
    return x, y, z


def boxes_to_scene(boxes: ArrayLike) -> NDArray[np.float64]:
    return np.sort(np.reshape(boxes, (-1, 2, 3)) * AXES.factors, 1).reshape(-1, 6)


class MeshBuilder:
    def __init__(self) -> None:
        self.materials: dict[Material, int] = {}
        self._vertices = [np.zeros(0, VERTEX)]
        self._indices = [np.zeros(0, np.uint32)]
        self._faces: list[tuple[int, int, int]] = []
        self._vertex_count = self._index_count = 0

    def number(self, material: Material) -> int:
        return self.materials.setdefault(material, len(self.materials))

    def add(
        self, mesh: Mesh, material: Material, colours: ArrayLike = 255, sway: ArrayLike = 0
    ) -> None:
        """Add a mesh as one face. `sway` is how far wind moves each vertex in x and y."""
        vertices = np.zeros(len(mesh.positions), VERTEX)
        vertices["position"] = mesh.positions * AXES.factors
        vertices["normal"] = mesh.normals * np.sign(AXES.factors)
        vertices["texture"], vertices["colour"], vertices["lightmap"] = mesh.texture, colours, sway
        # A mirror turns triangles over.
        indices = (mesh.triangles.ravel()[::-1] + self._vertex_count).astype(np.uint32)
        self._faces.append((self.number(material), self._index_count, len(indices)))
        self._vertices.append(vertices)
        self._indices.append(indices)
        self._vertex_count += len(vertices)
        self._index_count += len(indices)
        if max(self._index_count // 3, self._vertex_count // 2) > MAX_TRIANGLES:
            raise BspforgeError(f"the world has more than {MAX_TRIANGLES:,} triangles to draw")

    def arrays(self) -> tuple[NDArray[np.void], NDArray[np.uint32], NDArray[np.void]]:
        """A Scene's vertices, indices and faces."""
        vertices = np.frombuffer(b"".join(part.tobytes() for part in self._vertices), VERTEX)
        return vertices, np.concatenate(self._indices), np.array(self._faces, FACE)

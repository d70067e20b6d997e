"""Convex polygons, and joining them into a Scene's mesh."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bspforge._doom.map.arrays import Floats, Ints, runs
from bspforge._scene.model import FACE, VERTEX

_GAMMA = 1.2  # near what Doom's colour maps give close by
_DARKEST = 32  # light level; a darker sector would be black on screen


class Polygons(NamedTuple):
    """Many polygons, with their corners laid end to end.

    Attributes:
        counts, materials, subsectors, lights, normals: For each polygon.
        positions, texels: For each corner, anticlockwise from the front.
    """

    counts: Ints
    materials: Ints
    subsectors: Ints
    lights: Ints
    normals: Floats
    positions: Floats
    texels: Floats


def joined(parts: Sequence[Polygons]) -> Polygons:
    return Polygons(*map(np.concatenate, zip(*parts, strict=True)))


def mesh(
    polygons: Polygons, sizes: Sequence[tuple[int, int]]
) -> tuple[NDArray[np.void], NDArray[np.uint32], NDArray[np.void]]:
    """Vertices, indices and a face for each polygon. `sizes` are those of the materials' images."""
    counts = polygons.counts
    owners, _ = runs(counts)
    vertices = np.zeros(len(owners), VERTEX)
    vertices["position"], vertices["normal"] = polygons.positions, polygons.normals[owners]
    vertices["texture"] = polygons.texels / np.reshape(sizes, (-1, 2))[polygons.materials[owners]]
    brightness = (polygons.lights.clip(_DARKEST, 255) / 255) ** _GAMMA
    vertices["colour"] = 255
    vertices["colour"][:, :3] = np.rint(255 * brightness[owners, None])

    triangles = np.maximum(counts - 2, 0)
    fans, places = runs(triangles)
    firsts = (counts.cumsum() - counts)[fans]
    indices = np.column_stack([firsts, firsts + places + 1, firsts + places + 2])
    faces = np.zeros(len(counts), FACE)
    faces["material"], faces["count"] = polygons.materials, 3 * triangles
    faces["first"] = 3 * (triangles.cumsum() - triangles)
    return vertices, indices.astype(np.uint32).ravel(), faces

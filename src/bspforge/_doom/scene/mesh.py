"""Convex polygons, and joining them into a Scene's mesh."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bspforge._doom.map.arrays import Ints, runs
from bspforge._scene.model import FACE

Vertices = NDArray[np.void]

_DARKEST = 32  # light level; a darker sector would be black in an export
_GREYS = np.arange(256).clip(_DARKEST)
_COLOURS = np.column_stack([_GREYS, _GREYS, _GREYS, np.full(256, 255)]).astype(np.uint8)


class Polygons(NamedTuple):
    """For each of many polygons: how many corners it has, its material, and where it lies."""

    counts: Ints
    materials: Ints
    subsectors: Ints


def joined(parts: Sequence[Polygons]) -> Polygons:
    return Polygons(*map(np.concatenate, zip(*parts, strict=True)))


def colours(lights: Ints) -> NDArray[np.uint8]:
    return _COLOURS.take(lights, axis=0, mode="clip")


def spans(firsts: Ints, counts: Ints) -> Ints:
    """The numbers from each first on, end to end."""
    owners, places = runs(counts)
    return firsts[owners] + places


def matches(left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """Every i and j for which left[i] equals right[j], in the order of i."""
    order = right.argsort(kind="stable")
    firsts, ends = right[order].searchsorted(left), right[order].searchsorted(left, "right")
    return runs(ends - firsts)[0], order[spans(firsts, ends - firsts)]


def triangulated(polygons: Polygons) -> tuple[NDArray[np.uint32], NDArray[np.void]]:
    """Indices, and a face for each polygon. Their corners lie end to end, anticlockwise."""
    counts = polygons.counts
    triangles = np.maximum(counts - 2, 0)
    fans, places = runs(triangles)
    firsts = (counts.cumsum() - counts)[fans]
    indices = np.column_stack([firsts, firsts + places + 1, firsts + places + 2])
    faces = np.zeros(len(counts), FACE)
    faces["material"], faces["count"] = polygons.materials, 3 * triangles
    faces["first"] = 3 * (triangles.cumsum() - triangles)
    return indices.astype(np.uint32).ravel(), faces

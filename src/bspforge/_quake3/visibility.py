"""A level's tree and potentially visible sets, for the faces that are drawn."""

import numpy as np

from bspforge._quake3.ibsp import Ibsp, runs, starts_of
from bspforge._quake3.surfaces import Surfaces
from bspforge._scene.model import Visibility


def build_visibility(level: Ibsp, surfaces: Surfaces) -> Visibility | None:
    if not len(level.nodes) or not len(surfaces.faces):
        return None
    leaves, world, sources = level.leaves, level.models[0], surfaces.sources
    numbers = np.full(len(level.faces), -1, np.int32)
    in_world = (sources >= world["first_face"]) & (sources - world["faces"] < world["first_face"])
    numbers[sources[in_world]] = np.flatnonzero(in_world)
    faces = numbers[level.leaf_faces[runs(leaves["first_face"], leaves["faces"])]]
    owners = np.repeat(np.arange(len(leaves)), leaves["faces"])[faces >= 0]
    faces = faces[faces >= 0]

    # A face may reach out of every leaf that lists it.
    corners, firsts = surfaces.vertices["position"][surfaces.indices], surfaces.faces["first"]
    bounds = leaves["box"].astype(np.float32)
    for end, extreme in enumerate((np.minimum, np.maximum)):
        extreme.at(bounds[:, end], owners, extreme.reduceat(corners, firsts)[faces])

    return Visibility(
        planes=level.planes[level.nodes["plane"]],
        children=level.nodes["children"].copy(),
        clusters=leaves["cluster"].copy(),
        bounds=bounds,
        starts=starts_of(np.bincount(owners, minlength=len(leaves))).astype(np.int32),
        faces=faces,
        seen=None if level.seen is None else level.seen.copy(),
    )

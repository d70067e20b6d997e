"""A level's tree and potentially visible sets, for the faces that are drawn."""

import numpy as np

from bspforge import _core
from bspforge._quake3.ibsp import Ibsp, runs, starts_of
from bspforge._quake3.surfaces import Surfaces
from bspforge._scene.effects import Reals
from bspforge._scene.model import Scene, Visibility

_SHOWN_SIDE = {"back": 1, "front": -1, "none": 0}  # by the side that is not drawn
_FLAT, _BEHIND = 0.05, 8  # as in the engine, a face is still drawn from a little behind its plane
_FAR = 1e9
_MOST_MET = 128  # a box that touches so many leaves is never culled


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


def bound_faces(scene: Scene) -> None:
    """Have the faces that leaves list culled one by one too, but for those that a deform moves."""
    if not (tree := scene.visibility):
        return
    kinds = [(not m.deforms, _SHOWN_SIDE[m.cull]) for m in scene.materials]
    is_still, sides = np.array(kinds)[scene.faces["material"]].T
    faces = np.flatnonzero(is_still & (scene.faces["count"] > 0))
    counts = scene.faces["count"][faces]
    corners = scene.vertices["position"][scene.indices[runs(scene.faces["first"][faces], counts)]]
    firsts = starts_of(counts)[:-1]
    tree.face_bounds = np.tile(np.array([[-_FAR], [_FAR]], np.float32), (len(scene.faces), 1, 3))
    tree.face_planes = np.tile(np.array([0, 0, 0, -1], np.float32), (len(scene.faces), 1))
    if not len(faces):
        return
    for end, extreme in enumerate((np.minimum, np.maximum)):
        tree.face_bounds[faces, end] = extreme.reduceat(corners, firsts)
    a, b, c = corners.reshape(-1, 3, 3).swapaxes(0, 1)
    normals = np.add.reduceat(np.cross(b - a, c - a), firsts // 3) * sides[faces, None]
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-9)
    distances = (corners * normals.repeat(counts, axis=0)).sum(1)
    least, most = np.minimum.reduceat(distances, firsts), np.maximum.reduceat(distances, firsts)
    is_flat = most - least < _FLAT
    tree.face_planes[faces[is_flat]] = np.c_[normals, least - _BEHIND][is_flat]


def list_boxes(scene: Scene, level: Ibsp, boxes: list[tuple[Reals, range]]) -> None:
    """Have faces that stay within a box culled by it, and by the clusters that it touches.

    Each box becomes a leaf of those clusters, which no node leads to.
    """
    if not (tree := scene.visibility) or not boxes:
        return
    leaves = level.leaves[level.leaves["cluster"] >= 0]
    corners = np.array([box.ravel() for box, _ in boxes])
    pairs = _core.overlapping_boxes(corners, leaves["box"].reshape(-1, 6).astype(float), _MOST_MET)
    is_small = np.bincount(pairs[:, 0], minlength=len(boxes)) < _MOST_MET
    met = np.c_[pairs[:, 0], leaves["cluster"][pairs[:, 1]]][is_small[pairs[:, 0]]]
    owners, clusters = np.unique(met, axis=0).T
    firsts, counts = np.array([(faces.start, len(faces)) for _, faces in boxes])[owners].T
    tree.clusters = np.append(tree.clusters, clusters).astype(np.int32)
    tree.bounds = np.concatenate([tree.bounds, corners[owners].reshape(-1, 2, 3)], dtype=np.float32)
    tree.starts = np.append(tree.starts, tree.starts[-1] + counts.cumsum()).astype(np.int32)
    tree.faces = np.append(tree.faces, runs(firsts, counts)).astype(np.int32)

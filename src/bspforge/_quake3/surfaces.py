"""A level's faces as triangles."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bspforge._quake3 import ibsp, light, patches
from bspforge._quake3.ibsp import Ibsp, Numbers, Table, check_total, runs, starts_of
from bspforge._quake3.placement import BLOCKS_PLAYER, Placed, placed_faces
from bspforge._scene.model import FACE, Floats

MAX_MATERIALS = 16_384

_NODRAW = 0x80


@dataclass
class Surfaces:
    """The drawn faces as a Scene holds them, and the patches that block the player.

    Attributes:
        sources: For each face, its number in the level.
        material_keys: For each material, its shader, whether it has a lightmap, and its fog or -1.
        obstacles: The triangles of solid patches, drawn or not.
    """

    vertices: Table
    indices: NDArray[np.uint32]
    faces: Table
    sources: Numbers
    material_keys: list[tuple[int, bool, int]]
    obstacles: Floats


def _sanitized(vertices: Table) -> Table:
    """Zero the garbage that compilers leave in unused coordinates, and brighten the colours."""
    clean = vertices.copy()
    for name in "texture", "lightmap", "normal":
        clean[name] = np.where(np.abs(clean[name]) <= ibsp.MAX_COORDINATE, clean[name], 0)
    clean["colour"][:, :3] = light.brightened(clean["colour"][:, :3])
    return clean


def _with_patches_cut(level: Ibsp) -> tuple[Table, Numbers, Table]:
    """The level's vertices, indices and faces, as if each patch were a mesh; all anticlockwise."""
    faces = level.faces.copy()
    vertices, indices = [_sanitized(level.vertices)], [level.indices[::-1].astype(np.int64)]
    faces["first_index"] = len(level.indices) - faces["first_index"] - faces["indices"]
    faces["indices"][faces["kind"] == ibsp.FLARE] = 0
    curved = np.flatnonzero(faces["kind"] == ibsp.PATCH)
    check_total("faces", len(curved), "patches", patches.MAX_PATCHES)
    total = 0
    for first, width, height in faces[["first_vertex", "width", "height"]][curved].tolist():
        controls = vertices[0][first : first + width * height].reshape(height, width)
        points, triangles = patches.tessellate(controls)
        total += len(points)
        check_total("faces", total, "or more vertices on curves", patches.MAX_POINTS)
        vertices.append(points)
        indices.append(triangles)
    for first, count, parts in (
        ("first_vertex", "vertices", vertices),
        ("first_index", "indices", indices),
    ):
        starts = starts_of([len(part) for part in parts])[1:]
        faces[first][curved], faces[count][curved] = starts[:-1], np.diff(starts)
    return np.concatenate(vertices), np.concatenate(indices), faces


def _gather(
    vertices: Table, indices: Numbers, faces: Table, origins: Floats
) -> tuple[Table, Numbers]:
    """Copy each face's vertices, since faces that share a vertex may differ in lightmap."""
    for what in "vertices", "indices":
        check_total("faces", int(faces[what].sum(dtype=np.int64)), f"uses of {what}")
    own = vertices[runs(faces["first_vertex"], faces["vertices"])]
    own["position"] += np.repeat(origins, faces["vertices"], axis=0)
    firsts = np.repeat(starts_of(faces["vertices"])[:-1], faces["indices"])
    return own, indices[runs(faces["first_index"], faces["indices"])] + firsts


def _with_area(triangles: Floats) -> Floats:
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return triangles.compress(np.abs(normals).max(axis=1) > 1e-3, axis=0)


def build_surfaces(level: Ibsp, placed: list[Placed]) -> Surfaces:
    all_vertices, all_indices, all_faces = _with_patches_cut(level)
    sources, origins, solid = placed_faces(level, [one for one in placed if one.is_shown])
    faces = all_faces[sources]
    shaders = level.shaders[faces["shader"]]

    solid &= (faces["kind"] == ibsp.PATCH) & (shaders["contents"] & BLOCKS_PLAYER != 0)
    vertices, indices = _gather(all_vertices, all_indices, faces[solid], origins[solid])
    obstacles = _with_area(vertices["position"][indices].reshape(-1, 3, 3))

    drawn = (faces["indices"] > 0) & (shaders["flags"] & _NODRAW == 0)
    faces = faces[drawn]
    vertices, indices = _gather(all_vertices, all_indices, faces, origins[drawn])
    # As in the game, a face whose lightmap is missing is lit by its vertices.
    lit = (faces["lightmap"] >= 0) & (faces["lightmap"] < len(level.lightmaps))
    lightmaps = np.repeat(np.where(lit, faces["lightmap"], 0), faces["vertices"])
    vertices["lightmap"] = light.in_atlas(vertices["lightmap"], lightmaps, len(level.lightmaps))

    made = np.empty(len(faces), FACE)
    fogs = np.where(faces["fog"] < len(level.fogs), faces["fog"], -1).clip(-1)
    kinds = (faces["shader"] * 2 + lit) * (len(level.fogs) + 1) + fogs
    _, examples, made["material"] = np.unique(kinds, return_index=True, return_inverse=True)
    check_total("faces", len(examples), "pairs of a shader and a fog", MAX_MATERIALS)
    made["first"], made["count"] = starts_of(faces["indices"])[:-1], faces["indices"]
    material_keys = [(int(faces["shader"][i]), bool(lit[i]), int(fogs[i])) for i in examples]
    return Surfaces(
        vertices, indices.astype(np.uint32), made, sources[drawn], material_keys, obstacles
    )

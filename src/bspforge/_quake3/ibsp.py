"""The lumps of a Quake 3 level, with every index checked."""

import struct
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bspforge._base.errors import BspforgeError, located
from bspforge._quake3.entities import read_entities
from bspforge._scene.model import VERTEX

Table = NDArray[np.void]
Numbers = NDArray[np.int64]

VERSIONS = 46, 47
POLYGON, PATCH, MESH, FLARE = 1, 2, 3, 4
LIGHTMAP_SIZE = 128

MAX_BYTES = 256_000_000
MAX_COORDINATE = 1e6
# The most references from one lump into another, counting repeats.
MAX_LISTED = 6_000_000

_HEADER = struct.Struct("<4si34i")


def _ints(*names: str) -> list[tuple[str, str]]:
    return [(name, "<i4") for name in names]


_FACES, _BRUSHES = _ints("first_face", "faces"), _ints("first_brush", "brushes")
_FACE = [
    *_ints("shader", "fog", "kind", "first_vertex", "vertices", "first_index", "indices"),
    *[*_ints("lightmap"), ("unused", "V16")],
    *[("origin", "<f4", 3), ("vectors", "<f4", (3, 3))],  # a flare's place; colour, nothing, normal
    *_ints("width", "height"),
]
# In the header's order: each lump's record type, and the most records that it may have.
LUMPS: dict[str, tuple[np.dtype, int]] = {
    "entities": (np.dtype("u1"), 2_000_000),
    "shaders": (np.dtype([("name", "S64"), *_ints("flags", "contents")]), 4096),
    "planes": (np.dtype(("<f4", 4)), 2_000_000),
    "nodes": (np.dtype([*_ints("plane"), ("children", "<i4", 2), ("box", "<i4", (2, 3))]), 500_000),
    "leaves": (
        np.dtype([*_ints("cluster", "area"), ("box", "<i4", (2, 3)), *_FACES, *_BRUSHES]),
        500_000,
    ),
    "leaf faces": (np.dtype("<i4"), MAX_LISTED),
    "leaf brushes": (np.dtype("<i4"), MAX_LISTED),
    "models": (np.dtype([("box", "<f4", (2, 3)), *_FACES, *_BRUSHES]), 4096),
    "brushes": (np.dtype(_ints("first_side", "sides", "shader")), 250_000),
    "brush sides": (np.dtype(_ints("plane", "shader")), MAX_LISTED),
    "vertices": (VERTEX, 2_000_000),
    "indices": (np.dtype("<i4"), MAX_LISTED),
    "fogs": (np.dtype([("name", "S64"), *_ints("brush", "side")]), 4096),
    "faces": (np.dtype(_FACE), 250_000),
    "lightmaps": (np.dtype(("u1", (LIGHTMAP_SIZE, LIGHTMAP_SIZE, 3))), 900),
    "light grid": (np.dtype("u1"), MAX_BYTES),
    "visibility": (np.dtype("u1"), MAX_BYTES),
}


def check_total(lump: str, total: int, what: str, limit: int = MAX_LISTED) -> None:
    if total > limit:
        raise BspforgeError(f"the {lump} lump: it has {total:,} {what}; the limit is {limit:,}")


def starts_of(counts: ArrayLike) -> Numbers:
    """Where runs of these lengths start when put end to end, and then where the last stops."""
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def runs(firsts: NDArray[np.integer], counts: NDArray[np.integer]) -> Numbers:
    """All of range(first, first + count) for each pair, end to end."""
    starts = starts_of(counts)
    return np.asarray(np.repeat(firsts - starts[:-1], counts) + np.arange(starts[-1]))


def _refuse(lump: str, bad: NDArray[np.bool_], fault: str) -> None:
    if bad.any():
        raise BspforgeError(f"the {lump} lump: record {np.argwhere(bad)[0, 0]} {fault}")


def _check_indices(lump: str, indices: NDArray[np.integer], what: str, count: int) -> None:
    _refuse(lump, (indices < 0) | (indices >= count), f"names a {what} that does not exist")


def _check_runs(
    lump: str, firsts: NDArray[np.integer], counts: NDArray[np.integer], what: str, count: int
) -> None:
    outside = (firsts < 0) | (counts < 0) | (firsts.astype(np.int64) + counts > count)
    _refuse(lump, outside & (counts != 0), f"lists {what} that do not exist")
    check_total(lump, int(counts.sum(dtype=np.int64)), f"uses of {what}")


def _check_coordinates(lump: str, values: NDArray[np.float32]) -> None:
    wild = ~(np.abs(values) <= MAX_COORDINATE)
    _refuse(lump, wild, f"has a coordinate that is not a number within {MAX_COORDINATE:,.0f}")


def _read_header(data: bytes) -> tuple[int, list[int]]:
    if data[:4] != b"IBSP":
        raise BspforgeError("this is not a Quake 3 level: it does not start with IBSP")
    if len(data) < _HEADER.size:
        raise BspforgeError("the header is truncated")
    _, version, *places = _HEADER.unpack_from(data)
    if version not in VERSIONS:
        raise BspforgeError(f"this is IBSP version {version}; only 46 and 47 can be read")
    return version, places


def _read_lump(data: bytes, name: str, start: int, size: int) -> NDArray[Any]:
    record, limit = LUMPS[name]
    if size and not 0 <= start <= start + size <= len(data):
        raise BspforgeError(f"the {name} lump: it lies outside the file, which may be truncated")
    if size % record.itemsize:
        raise BspforgeError(f"the {name} lump: its size is not a multiple of {record.itemsize}")
    check_total(name, size // record.itemsize, "records" if record.itemsize > 1 else "bytes", limit)
    return np.frombuffer(memoryview(data)[start : start + size], record)


def _read_seen(lump: NDArray[np.uint8]) -> NDArray[np.uint8] | None:
    if not len(lump):
        return None
    if len(lump) >= 8:
        clusters, row = struct.unpack_from("<2i", lump.data)
        if clusters == 0:
            return None
        if 0 < clusters <= 8 * row and 8 + clusters * row <= len(lump):
            return lump[8 : 8 + clusters * row].reshape(clusters, row)
    raise BspforgeError("the visibility lump: its size does not fit its number of clusters")


class Ibsp:
    def __init__(self, data: bytes) -> None:
        self.version, places = _read_header(data)
        lumps = {
            name: _read_lump(data, name, *places[2 * i : 2 * i + 2]) for i, name in enumerate(LUMPS)
        }
        with located("the entities lump"):
            self.entities = read_entities(lumps["entities"].tobytes())
        self.shaders, self.planes = lumps["shaders"], lumps["planes"]
        self.nodes, self.leaves, self.models = lumps["nodes"], lumps["leaves"], lumps["models"]
        self.leaf_faces, self.leaf_brushes = lumps["leaf faces"], lumps["leaf brushes"]
        self.brushes, self.sides = lumps["brushes"], lumps["brush sides"]
        self.vertices, self.indices = lumps["vertices"], lumps["indices"]
        self.faces, self.lightmaps = lumps["faces"], lumps["lightmaps"]
        self.fogs, self.light_grid = lumps["fogs"], lumps["light grid"]
        self.seen = _read_seen(lumps["visibility"])
        _check_coordinates("planes", self.planes)
        _check_coordinates("vertices", self.vertices["position"])
        self._check_faces()
        self._check_brushes()
        self._check_models()
        self._check_leaves()
        self._check_nodes()

    def shader_name(self, shader: int) -> str:
        return str(self.shaders["name"][shader].partition(b"\0")[0], "latin-1")

    def _check_faces(self) -> None:
        faces, kinds = self.faces, self.faces["kind"]
        _refuse("faces", (kinds < POLYGON) | (kinds > FLARE), "is of an unknown kind")
        _check_indices("faces", faces["shader"], "shader", len(self.shaders))
        vertices = np.where(kinds == FLARE, 0, faces["vertices"])
        _check_runs("faces", faces["first_vertex"], vertices, "vertices", len(self.vertices))
        indices = np.where((kinds == POLYGON) | (kinds == MESH), faces["indices"], 0)
        _check_runs("faces", faces["first_index"], indices, "indices", len(self.indices))
        _refuse("faces", indices % 3 != 0, "has indices that are not whole triangles")
        listed = runs(faces["first_index"], indices)
        corners = self.indices[listed]
        outside = np.zeros(len(self.indices), bool)
        outside[listed[(corners < 0) | (corners >= np.repeat(vertices, indices))]] = True
        _refuse("indices", outside, "names a vertex that its face does not have")
        width, height = faces["width"].astype(np.int64), faces["height"]
        grid = (np.minimum(width, height) >= 3) & (width & height & 1 == 1)
        grid &= width * height == vertices
        _refuse("faces", (kinds == PATCH) & ~grid, "is a patch whose size does not fit its points")

    def _check_brushes(self) -> None:
        brushes, fogs = self.brushes, self.fogs
        _check_indices("brushes", brushes["shader"], "shader", len(self.shaders))
        _check_runs("brushes", brushes["first_side"], brushes["sides"], "sides", len(self.sides))
        _check_indices("brush sides", self.sides["plane"], "plane", len(self.planes))
        _check_indices("brush sides", self.sides["shader"], "shader", len(self.shaders))
        # Fog that fills the level has the brush -1.
        _check_indices("fogs", fogs["brush"].astype(np.int64) + 1, "brush", len(brushes) + 1)

    def _check_models(self) -> None:
        models = self.models
        if not len(models):
            raise BspforgeError("the models lump: it is empty")
        _check_coordinates("models", models["box"])
        _check_runs("models", models["first_face"], models["faces"], "faces", len(self.faces))
        brushes = len(self.brushes)
        _check_runs("models", models["first_brush"], models["brushes"], "brushes", brushes)

    def _check_leaves(self) -> None:
        leaves, faces, brushes = self.leaves, self.leaf_faces, self.leaf_brushes
        _check_runs("leaves", leaves["first_face"], leaves["faces"], "faces", len(faces))
        _check_runs("leaves", leaves["first_brush"], leaves["brushes"], "brushes", len(brushes))
        _check_indices("leaf faces", faces, "face", len(self.faces))
        _check_indices("leaf brushes", brushes, "brush", len(self.brushes))
        clusters = len(leaves) if self.seen is None else len(self.seen)
        _check_indices("leaves", leaves["cluster"].astype(np.int64) + 1, "cluster", clusters + 1)

    def _check_nodes(self) -> None:
        _check_indices("nodes", self.nodes["plane"], "plane", len(self.planes))
        children = self.nodes["children"]
        missing = (children >= len(self.nodes)) | (~children >= len(self.leaves))
        _refuse("nodes", missing, "names a child that does not exist")
        # No walk from the root can loop if the root has no parent and no other node has two.
        parents = np.bincount(np.append(children[children >= 0], 0))
        _refuse("nodes", parents > 1, "can be reached in two ways, so this is not a tree")

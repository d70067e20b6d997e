"""The first frame of an MD3 model, with every offset and index checked."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bspforge._base.errors import BspforgeError
from bspforge._quake3.ibsp import MAX_COORDINATE, Table
from bspforge._scene.effects import Reals
from bspforge._scene.model import VERTEX

MAX_BYTES = 32_000_000
# As in the engine.
MAX_SURFACES, MAX_TAGS, MAX_VERTICES, MAX_TRIANGLES = 32, 16, 4096, 8192

_VERSION, _STEPS_PER_UNIT = 15, 64


def _record(*ints: str) -> np.dtype:
    return np.dtype([*((name, "S64" if name == "name" else "<i4") for name in ints)])


_HEADER = _record(
    *("magic", "version", "name", "flags", "frames", "tags", "surfaces", "skins"),
    *("at_frames", "at_tags", "at_surfaces", "end"),
)
_SURFACE = _record(
    *("magic", "name", "flags", "frames", "shaders", "vertices", "triangles"),
    *("at_triangles", "at_shaders", "at_texture", "at_points", "end"),
)
_SHADER = _record("name", "number")
_TAG = np.dtype([("name", "S64"), ("origin", "<f4", 3), ("axes", "<f4", (3, 3))])
_POINT = np.dtype([("position", "<i2", 3), ("normal", "u1", 2)])
_TRIANGLE = np.dtype([("corners", "<i4", 3)])
_TEXTURE = np.dtype([("at", "<f4", 2)])
_FRAME = np.dtype([("box", "<f4", (2, 3))])


@dataclass(frozen=True)
class Mesh:
    """Its indices are anticlockwise triangles."""

    shader: str
    vertices: Table
    indices: NDArray[np.int32]


@dataclass(frozen=True)
class Md3:
    """`box` is its lowest and highest corner; `tags` are where other models are attached."""

    meshes: list[Mesh]
    box: Reals
    tags: dict[str, Reals]


def directions(angles: NDArray[np.uint8]) -> Reals:
    """From pairs of bytes: the angle from straight up, and the one around."""
    down, around = np.moveaxis(angles * (2 * np.pi / 256), -1, 0)
    return np.stack(
        [np.cos(around) * np.sin(down), np.sin(around) * np.sin(down), np.cos(down)], -1
    )


def _read(data: bytes, record: np.dtype, start: int, count: int, what: str, most: int = 1) -> Table:
    if not 0 <= count <= most:
        raise BspforgeError(f"it has {count:,} {what}; the limit is {most:,}")
    if count and not 0 <= start <= len(data) - count * record.itemsize:
        raise BspforgeError(f"its {what} lie outside the file, which may be truncated")
    return np.frombuffer(data, record, count, start if count else 0)


def _text(name: bytes) -> str:
    return str(name.partition(b"\0")[0], "latin-1")


def _tame(values: NDArray[np.float32]) -> Reals:
    return np.where(abs(values) <= MAX_COORDINATE, values, 0).astype(float)


def _mesh(data: bytes, start: int, head: np.void) -> Mesh:
    def part(record: np.dtype, where: str, count: int, what: str, most: int) -> Table:
        return _read(data, record, start + int(head[where]), count, what, most)

    count = int(head["vertices"])
    points = part(_POINT, "at_points", count, "vertices", MAX_VERTICES)
    texture = part(_TEXTURE, "at_texture", count, "texture coordinates", MAX_VERTICES)
    triangles = part(_TRIANGLE, "at_triangles", int(head["triangles"]), "triangles", MAX_TRIANGLES)
    shaders = part(_SHADER, "at_shaders", min(int(head["shaders"]), 1), "shaders", 1)
    indices = triangles["corners"].ravel()[::-1]
    if ((indices < 0) | (indices >= count)).any():
        raise BspforgeError("a triangle names a vertex that does not exist")
    vertices = np.zeros(count, VERTEX)
    vertices["position"] = points["position"] / _STEPS_PER_UNIT
    vertices["normal"], vertices["texture"] = directions(points["normal"]), _tame(texture["at"])
    return Mesh(_text(shaders["name"][0]) if len(shaders) else "", vertices, indices)


def read_md3(data: bytes) -> Md3:
    if not data.startswith(b"IDP3") or len(data) < _HEADER.itemsize:
        raise BspforgeError("it is not an MD3 model")
    (head,) = np.frombuffer(data, _HEADER, 1)
    if head["version"] != _VERSION:
        raise BspforgeError(f"it is MD3 version {head['version']}; only {_VERSION} can be read")
    if not 0 <= head["surfaces"] <= MAX_SURFACES:
        raise BspforgeError(f"it has {head['surfaces']:,} surfaces; the limit is {MAX_SURFACES}")
    (frame,) = _read(data, _FRAME, int(head["at_frames"]), 1, "frames")
    tags = _read(data, _TAG, int(head["at_tags"]), int(head["tags"]), "tags", MAX_TAGS)
    meshes, start = [], int(head["at_surfaces"])
    for _ in range(head["surfaces"]):
        (surface,) = _read(data, _SURFACE, start, 1, "surfaces")
        meshes.append(_mesh(data, start, surface))
        start += int(surface["end"])
    return Md3(
        [mesh for mesh in meshes if len(mesh.indices)],
        _tame(frame["box"]),
        {_text(tag["name"]): _tame(tag["origin"]) for tag in tags},
    )

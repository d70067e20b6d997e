"""A Scene as binary glTF 2.0, without animation and with one texture for each material."""

import io
import json
import math
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bspforge._scene.camera import Vector
from bspforge._scene.flatten import Flattened, flatten, texture_places, vertex_colours
from bspforge._scene.materials import Material
from bspforge._scene.model import UNITS_PER_METRE, Scene

_EXPORTED = "level", "backdrop"
_UNLIT = "KHR_materials_unlit"
_COMPONENTS = {"uint16": 5123, "uint32": 5125, "float32": 5126}
_VERTICES, _INDICES = 34962, 34963
_NEAREST, _LINEAR, _TRILINEAR = 9728, 9729, 9987
_CLAMP, _REPEAT = 33071, 10497
_GAMMA = 2.2  # glTF's vertex colours are linear


def _chunk(kind: bytes, data: bytes, padding: bytes) -> bytes:
    data += padding * (-len(data) % 4)
    return struct.pack("<I4s", len(data), kind) + data


def _y_up(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    x, y, z = np.nan_to_num(vectors).T
    return np.column_stack([x, z, -y])


def _in_metres(positions: NDArray[np.float32]) -> NDArray[np.float32]:
    return _y_up(positions) / np.float32(UNITS_PER_METRE)


def _is_exported(material: Material) -> bool:
    return bool(material.stages) and not material.sky and material.group in _EXPORTED


def _is_lit(material: Material) -> bool:
    """Whether the program that shows the file should light it. Others have baked light, or none."""
    return material.shading is not None and material.shading.light != "none"


class _Writer:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._document: dict[str, Any] = {"asset": {"version": "2.0", "generator": "bspforge"}}
        self._buffer = bytearray()
        self._images: dict[str | None, int] = {}
        self._materials: dict[int, tuple[Flattened, int]] = {}

    def _add(self, table: str, **record: object) -> int:
        self._document.setdefault(table, []).append(record)
        return len(self._document[table]) - 1

    def _view(self, data: bytes, **more: int) -> int:
        start = len(self._buffer)
        self._buffer += data + bytes(-len(data) % 4)
        return self._add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **more)

    def _accessor(self, values: NDArray[Any], **more: object) -> int:
        scalar = values.ndim == 1
        return self._add(
            "accessors",
            bufferView=self._view(values.tobytes(), target=_INDICES if scalar else _VERTICES),
            componentType=_COMPONENTS[values.dtype.name],
            count=len(values),
            type="SCALAR" if scalar else f"VEC{values.shape[1]}",
            **more,
        )

    def _texture(self, key: str | None, image: Image.Image, clamp: bool, pixelated: bool) -> int:
        """Add a texture and return its index. The lightmap's key is None."""
        if key not in self._images:
            image.save(file := io.BytesIO(), "PNG", compress_level=3, icc_profile=None)
            view = self._view(file.getvalue())
            name = key or "lightmap"
            self._images[key] = self._add(
                "images", name=name, mimeType="image/png", bufferView=view
            )
        wrap, enlarge = _CLAMP if clamp else _REPEAT, _NEAREST if pixelated else _LINEAR
        sampler = self._add(
            "samplers", magFilter=enlarge, minFilter=_TRILINEAR, wrapS=wrap, wrapT=wrap
        )
        return self._add("textures", source=self._images[key], sampler=sampler)

    def _material(self, material: Material, flat: Flattened) -> int:
        surface: dict[str, object] = {"metallicFactor": 0}
        if flat.image:
            texture = self._texture(flat.key, flat.image, flat.stage.clamp, material.pixelated)
            surface["baseColorTexture"] = {"index": texture}
        more: dict[str, object] = {"alphaMode": flat.alpha_mode}
        if not _is_lit(material):
            more["extensions"] = {_UNLIT: {}}
            self._document["extensionsUsed"] = [_UNLIT]
        elif material.shading and material.shading.glow:
            more["emissiveFactor"] = np.clip(material.shading.glow, 0, 1).tolist()
        if material.shading and material.shading.cutoff and flat.alpha_mode == "OPAQUE":
            more |= {"alphaMode": "MASK", "alphaCutoff": material.shading.cutoff}
        if flat.lightmap:
            # glTF has no lightmaps. Engines that import one look for it here.
            texture = self._texture(None, flat.lightmap, True, False)
            more["occlusionTexture"] = {"index": texture, "texCoord": 1}
        return self._add(
            "materials",
            name=material.name,
            pbrMetallicRoughness=surface,
            doubleSided=material.cull == "none",
            **more,
        )

    def _primitive(self, number: int, indices: NDArray[np.uint32], origin: Vector) -> object:
        material = self._scene.materials[number]
        if number not in self._materials:
            flat = flatten(self._scene, material)
            self._materials[number] = flat, self._material(material, flat)
        flat, written = self._materials[number]
        used, renumbered = np.unique(indices, return_inverse=True)
        vertices, triangles = self._scene.vertices[used], renumbered.reshape(-1, 3)
        if material.cull == "front":
            triangles = triangles[:, ::-1]
        positions = _in_metres(vertices["position"] - np.array(origin, np.float32))
        colours = vertex_colours(flat, vertices, triangles) ** (_GAMMA, _GAMMA, _GAMMA, 1)
        attributes = {
            "POSITION": self._accessor(
                positions, min=positions.min(0).tolist(), max=positions.max(0).tolist()
            ),
            "COLOR_0": self._accessor(np.rint(colours * 65535).astype("<u2"), normalized=True),
        }
        if _is_lit(material):
            normals = _y_up(vertices["normal"])
            normals[~normals.any(1), 1] = 1
            attributes["NORMAL"] = self._accessor(normals)
        if flat.image or flat.lightmap:
            attributes["TEXCOORD_0"] = self._accessor(texture_places(flat.stage, vertices))
        if flat.lightmap:
            attributes["TEXCOORD_1"] = self._accessor(np.nan_to_num(vertices["lightmap"]))
        corners = self._accessor(triangles.astype("<u4").ravel())
        return {"attributes": attributes, "indices": corners, "material": written}

    def mesh(
        self, name: str, faces: NDArray[np.void], origin: Vector = (0, 0, 0)
    ) -> dict[str, int]:
        """A node's field for a mesh with a primitive a material; glTF allows no empty one."""
        runs: dict[int, list[NDArray[np.uint32]]] = {}
        for number, first, count in faces.tolist():
            if count and _is_exported(self._scene.materials[number]):
                runs.setdefault(number, []).append(self._scene.indices[first : first + count])
        primitives = [self._primitive(n, np.concatenate(runs[n]), origin) for n in sorted(runs)]
        return {"mesh": self._add("meshes", name=name, primitives=primitives)} if runs else {}

    def node(self, name: str, place: Vector | None = None, **fields: object) -> int:
        if place is not None:
            fields["translation"] = _in_metres(np.array([place], np.float32))[0].tolist()
        return self._add("nodes", name=name, **fields)

    def finish(self, root: int) -> bytes:
        binary = b""
        if self._buffer:
            self._add("buffers", byteLength=len(self._buffer))
            binary = _chunk(b"BIN", bytes(self._buffer), b"\0")
        self._document["scene"] = self._add("scenes", nodes=[root])
        text = _chunk(b"JSON", json.dumps(self._document, separators=(",", ":")).encode(), b" ")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(text) + len(binary)) + text + binary


def _facing(yaw: float) -> list[float]:
    """The quaternion that turns glTF's front, +z, that way."""
    half = math.radians(yaw + 90) / 2
    return [0, math.sin(half), 0, math.cos(half)]


def encode_glb(scene: Scene) -> bytes:
    """With y up, in metres. The level's node has one for each kind of Part, and one for spawns."""
    writer, is_apart = _Writer(scene), np.zeros(len(scene.faces), bool)
    for part in scene.parts:
        is_apart[list(part.faces)] = True
    level = writer.mesh(scene.name, scene.faces[~is_apart])
    groups: dict[str, list[int]] = {}
    for part in scene.parts:
        mesh = writer.mesh(part.name, scene.faces[list(part.faces)], part.origin)
        groups.setdefault(f"{part.kind}s", []).append(writer.node(part.name, part.origin, **mesh))
    groups["spawns"] = [
        writer.node(f"spawn {number}", pose.position, rotation=_facing(pose.yaw))
        for number, pose in enumerate(scene.spawns, 1)
    ]
    children = [writer.node(name, children=nodes) for name, nodes in groups.items()]
    return writer.finish(writer.node(scene.name, None, children=children, **level))

"""A Scene as binary glTF 2.0, without animation and with one texture for each material."""

import io
import json
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bspforge._scene.flatten import Flattened, flatten, vertex_colours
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


def _is_lit(material: Material) -> bool:
    """Whether the program that shows the file should light it. Others have baked light, or none."""
    return material.shading is not None and material.shading.light != "none"


class _Writer:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._document: dict[str, Any] = {"asset": {"version": "2.0", "generator": "bspforge"}}
        self._buffer = bytearray()
        self._images: dict[str | None, int] = {}
        self._primitives: list[dict[str, Any]] = []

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

    def primitive(self, material: Material, indices: NDArray[np.uint32]) -> None:
        flat = flatten(self._scene, material)
        used, renumbered = np.unique(indices, return_inverse=True)
        vertices, triangles = self._scene.vertices[used], renumbered.reshape(-1, 3)
        if material.cull == "front":
            triangles = triangles[:, ::-1]
        positions = _y_up(vertices["position"]) / np.float32(UNITS_PER_METRE)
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
            attributes["TEXCOORD_0"] = self._accessor(np.nan_to_num(vertices["texture"]))
        if flat.lightmap:
            attributes["TEXCOORD_1"] = self._accessor(np.nan_to_num(vertices["lightmap"]))
        self._primitives.append(
            {
                "attributes": attributes,
                "indices": self._accessor(triangles.astype("<u4").ravel()),
                "material": self._material(material, flat),
            }
        )

    def finish(self) -> bytes:
        mesh, binary = {}, b""
        if self._primitives:  # glTF allows no empty list or buffer
            mesh["mesh"] = self._add("meshes", primitives=self._primitives)
            self._add("buffers", byteLength=len(self._buffer))
            binary = _chunk(b"BIN", bytes(self._buffer), b"\0")
        node = self._add("nodes", name=self._scene.name, **mesh)
        self._document["scene"] = self._add("scenes", nodes=[node])
        text = _chunk(b"JSON", json.dumps(self._document, separators=(",", ":")).encode(), b" ")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(text) + len(binary)) + text + binary


def encode_glb(scene: Scene) -> bytes:
    """With y up, in metres, and one primitive a material. Skies and overlays are left out."""
    runs: list[list[NDArray[np.uint32]]] = [[] for _ in scene.materials]
    for number, first, count in scene.faces[scene.faces["count"] > 0].tolist():
        runs[number].append(scene.indices[first : first + count])
    writer = _Writer(scene)
    for material, indices in zip(scene.materials, runs, strict=True):
        if indices and material.stages and not material.sky and material.group in _EXPORTED:
            writer.primitive(material, np.concatenate(indices))
    return writer.finish()

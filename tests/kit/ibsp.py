"""A tiny Quake 3 level to change and write: `encode(room())`, or `write_pk3(path, name=room())`."""

import io
import struct
import zipfile

import numpy as np
from PIL import Image

from bspforge._quake3.ibsp import LUMPS, PATCH, POLYGON

WALL, NODRAW, TRIGGER = range(3)
ENTITIES = """
{ "classname" "worldspawn" "message" "^1Small ^7room" }
{ "classname" "info_player_deathmatch" "origin" "0 0 24" "angle" "90" }
"""


def add(level, lump, **fields):
    """Append a record, and give its number."""
    record = np.zeros(1, LUMPS[lump][0])
    for name, value in fields.items():
        record[name] = value
    return extend(level, lump, record)


def extend(level, lump, records):
    first = len(level[lump])
    level[lump] = np.concatenate([level[lump], np.asarray(records, level[lump].dtype)])
    return first


def add_face(level, points, shader=WALL, **fields):
    """A polygon, clockwise from its front; or with `width` and `height`, a patch."""
    first = len(level["vertices"])
    for x, y, z in points:
        texture = (x + y) / 64, (y + z) / 64
        add(level, "vertices", position=(x, y, z), texture=texture, lightmap=0.5, colour=32)
    if "width" in fields:
        fields["kind"] = PATCH
    else:
        fan = [corner for i in range(2, len(points)) for corner in (0, i - 1, i)]
        fields |= {"kind": POLYGON, "first_index": extend(level, "indices", fan)}
        fields["indices"] = len(fan)
    return add(level, "faces", shader=shader, first_vertex=first, vertices=len(points), **fields)


def add_brush(level, low, high, shader=WALL):
    first = len(level["brush sides"])
    for axis, normal in enumerate(np.eye(3)):
        for plane in (*-normal, -low[axis]), (*normal, high[axis]):
            add(level, "brush sides", plane=extend(level, "planes", [plane]), shader=shader)
    return add(level, "brushes", first_side=first, sides=6, shader=shader)


def add_model(level, keys, low, high, shader=WALL):
    """A box with a face on top, and its entity."""
    (x0, y0, _), (x1, y1, z) = low, high
    face = add_face(level, [(x0, y0, z), (x0, y1, z), (x1, y1, z), (x1, y0, z)], shader)
    brush = add_brush(level, low, high, shader)
    parts = {"first_face": face, "faces": 1, "first_brush": brush, "brushes": 1}
    model = add(level, "models", box=(low, high), **parts)
    level["entities"] += f'{{ "model" "*{model}" {keys} }}\n'


def room():
    """Its lumps by name. It is 512 by 512 around the origin, 256 high, and has a curved hump."""
    level = {name: np.zeros(0, record) for name, (record, _) in LUMPS.items()}
    level["entities"] = ENTITIES
    add(level, "shaders", name=b"textures/kit/wall", contents=1)
    add(level, "shaders", name=b"textures/common/nodraw", flags=0x80, contents=1)
    add(level, "shaders", name=b"textures/common/trigger", flags=0x80, contents=0x40000000)
    extend(level, "lightmaps", np.full((1, 128, 128, 3), 48))
    box = np.array([(-256, -256, 0), (256, 256, 256)])
    for axis in range(3):
        for end in 0, 1:
            ends = [np.roll((end, u, v), axis) for u, v in ((0, 0), (0, 1), (1, 1), (1, 0))]
            add_face(level, [box[corner, range(3)] for corner in ends][:: -1 if end else 1])
            slab = box.copy()
            slab[:, axis] = box[end, axis] + np.array((0, 16) if end else (-16, 0))
            add_brush(level, *slab)
    hump = [(x, y, 64 * (x == 160)) for y in (128, 160, 192) for x in (128, 160, 192)]
    add_face(level, hump, width=3, height=3)
    add(level, "models", box=box, faces=7, brushes=6)
    extend(level, "leaf faces", range(7))
    extend(level, "leaf brushes", range(6))
    for cluster, half in enumerate(([(0, -256, 0), box[1]], [box[0], (0, 256, 256)])):
        add(level, "leaves", cluster=cluster, box=half, faces=7 - cluster, brushes=6)
    add(level, "nodes", plane=extend(level, "planes", [(1, 0, 0, 0)]), children=(-1, -2), box=box)
    extend(level, "visibility", list(struct.pack("<2i2B", 2, 1, 3, 3)))
    return level


def encode(level, version=46):
    places, body = [], b""
    for lump in level.values():
        data = lump.encode() + b"\0" if isinstance(lump, str) else lump.tobytes()
        places += 144 + len(body), len(data)
        body += data + bytes(-len(data) % 4)
    return struct.pack("<4s35i", b"IBSP", version, *places) + body


def md3(shader="models/kit", size=16):
    """A model of one upright square, which faces -x."""
    points = [(0, y * 64 * size, z * 64 * size) for y, z in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
    body = struct.pack("<64si6i8f", shader.encode(), 0, 0, 1, 2, 0, 2, 3, 0, 0, 1, 0, 1, 1, 0, 1)
    body += b"".join(struct.pack("<3h2B", *point, 64, 128) for point in points)
    places = 176, 108, 200, 232, 264
    surface = struct.pack("<4s64s10i", b"IDP3", b"", 0, 1, 1, 4, 2, *places) + body
    frame = struct.pack("<10f16x", 0, -size, -size, 0, size, size, 0, 0, 0, size)
    head = struct.pack("<4si64s9i", b"IDP3", 15, b"", 0, 1, 0, 1, 0, 108, 164, 164, 428)
    return head + frame + surface


def write_pk3(path, colour="orange", **levels):
    """With a texture of one colour for the walls, unless that is None."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, level in levels.items():
            archive.writestr(f"maps/{name}.bsp", encode(level))
        if colour:
            Image.new("RGB", (8, 8), colour).save(image := io.BytesIO(), "TGA")
            archive.writestr("textures/kit/wall.tga", image.getvalue())
    return path

"""The codec between a tree and its lumps, for each format of node_formats.py."""

import struct
from collections.abc import Mapping
from contextlib import suppress

from bspforge._base.errors import BspforgeError
from bspforge._base.files import Buffer
from bspforge._doom.bsp import node_formats as formats
from bspforge._doom.bsp.node_formats import NodeFormat
from bspforge._doom.bsp.tree import Tree, move_subsector_bits
from bspforge._doom.map.table import Table

TREE_LUMPS = ("SEGS", "SSECTORS", "NODES")
NO_NODES = "it has no nodes; `bspforge build` makes them"

_COUNT = struct.Struct("<I")

# What a compressed tree may inflate to. Real ones take under 30 times their LINEDEFS.
_INFLATED_FLOOR, _INFLATED_RATIO, _INFLATED_CEILING = 8 << 20, 100, 512 << 20


def _avoid_signatures(nodes: bytearray) -> None:
    """Ports tell a format by the first bytes of NODES, which in vanilla's are a partition's start.

    A start that spells a signature is moved along its line by the partition's length. One of the
    two directions stays within the range of coordinates, since it leads to a vertex of the map.
    """
    signatures = {form.signature[:4] for form in formats.FORMATS.values()} - {b""}
    if bytes(nodes[:4]) not in signatures:
        return
    x, y, dx, dy = struct.unpack_from("<4h", nodes)
    for steps in (1, -1, 2, -2):
        with suppress(struct.error):  # past the range of coordinates
            if (start := struct.pack("<2h", x + steps * dx, y + steps * dy)) not in signatures:
                nodes[:4] = start
                return


def encode_tree(
    form: NodeFormat, own: Table, vertices: bytes, segs: bytes, subsectors: bytes, nodes: bytes
) -> dict[str, bytes]:
    """The lumps of a binary map, from the core's rows. `own` has the map's own vertices."""
    node_rows = bytearray(nodes)
    if form.subsector_bit != formats.IS_SUBSECTOR:
        move_subsector_bits(node_rows, 3, 1)
    parts = {
        "SSECTORS": Table("", formats.SUBSECTOR, subsectors).repacked(form.subsector),
        "SEGS": Table("", formats.SEG, segs).repacked(form.seg),
        "NODES": Table("", formats.NODE, node_rows).repacked(form.node),
    }
    if not form.signature:
        _avoid_signatures(parts["NODES"])
    if not form.extended:
        added = Table("", formats.VERTEX, vertices).repacked(formats.WHOLE_VERTEX)
        lumps = {name: bytes(rows) for name, rows in parts.items()}
        return lumps | {
            "NODES": form.signature + lumps["NODES"],
            "VERTEXES": bytes(own.data) + added,
        }
    body = [_COUNT.pack(len(own))]
    layouts = formats.VERTEX, form.subsector, form.seg, form.node
    for layout, rows in zip(layouts, (vertices, *parts.values()), strict=True):
        body += _COUNT.pack(len(rows) // layout.size), bytes(rows)
    data = b"".join(body)
    if form.compressed:
        import zlib  # noqa: PLC0415 - 0.5 ms that most builds do not need

        data = zlib.compress(data)
    lump = "SSECTORS" if form.closed else "NODES"
    return dict.fromkeys(TREE_LUMPS, b"") | {lump: form.signature + data}


def _inflate(name: str, data: Buffer, lumps: Mapping[str, Buffer]) -> bytes:
    import zlib  # noqa: PLC0415 - 0.5 ms that most builds do not need

    source = len(lumps.get("LINEDEFS") or lumps.get("TEXTMAP", b""))
    limit = min(_INFLATED_FLOOR + _INFLATED_RATIO * source, _INFLATED_CEILING)
    inflater = zlib.decompressobj()
    try:
        body = inflater.decompress(data, limit + 1)
    except zlib.error as error:
        raise BspforgeError(f"{name} is damaged: {error}") from None
    if len(body) > limit:
        raise BspforgeError(f"{name} inflates to more than {limit:,} bytes, the limit for this map")
    return body


def _read_extended(form: NodeFormat, name: str, lumps: Mapping[str, Buffer]) -> Tree:
    body = memoryview(lumps[name])[len(form.signature) :]
    if form.compressed:
        body = memoryview(_inflate(name, body, lumps))
    tables = []
    at = _COUNT.size
    for layout in (formats.VERTEX, form.subsector, form.seg, form.node):
        start = at + _COUNT.size
        at = start + int.from_bytes(body[at:start], "little") * layout.size
        if at > len(body):
            raise BspforgeError(f"{name} ends inside its {layout.record} table")
        tables.append(Table(name, layout, body[start:at]))
    added, subsectors, segs, nodes = tables
    (own,) = _COUNT.unpack_from(body)
    return Tree(form, segs=segs, subsectors=subsectors, nodes=nodes, added=added, own_vertices=own)


def find_tree(lumps: Mapping[str, Buffer]) -> tuple[NodeFormat, str] | None:
    """The format of a map's tree, and the lump that tells it; None if the map has none."""
    for name in ("ZNODES", "NODES", "SSECTORS"):
        head = bytes(lumps.get(name, b"")[:8])
        for form in formats.FORMATS.values():
            if form.signature and head.startswith(form.signature):
                if name == "SSECTORS" and lumps.get("SEGS"):
                    continue
                return form, name
    return (formats.VANILLA, "NODES") if lumps.get("SEGS") else None


def read_tree(lumps: Mapping[str, Buffer]) -> Tree:
    """Raises BspforgeError if there is none, or its lumps end inside a record."""
    if not (found := find_tree(lumps)):
        raise BspforgeError(NO_NODES)
    form, name = found
    if form.extended:
        return _read_extended(form, name, lumps)
    return Tree(
        form,
        segs=Table("SEGS", form.seg, lumps.get("SEGS", b"")),
        subsectors=Table("SSECTORS", form.subsector, lumps.get("SSECTORS", b"")),
        nodes=Table("NODES", form.node, lumps.get("NODES", b"")[len(form.signature) :]),
        added=Table("", formats.VERTEX, b""),
    )

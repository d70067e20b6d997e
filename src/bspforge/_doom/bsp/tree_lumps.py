"""A tree in its lumps, in any format: writing one, and reading one that any builder wrote."""

import struct
from array import array
from collections.abc import Mapping
from contextlib import suppress
from itertools import accumulate

from bspforge._base.errors import BspforgeError
from bspforge._base.files import Buffer
from bspforge._doom.bsp import node_formats as formats
from bspforge._doom.bsp.node_formats import NodeFormat
from bspforge._doom.map.table import Layout, Table

TREE_LUMPS = ("SEGS", "SSECTORS", "NODES")

_COUNT = struct.Struct("<I")
_LINE = ("x", "y", "dx", "dy")
_DEEPEST = 4000  # far past any builder; it ends a walk round a loop of nodes
_SIDE = Layout("seg", linedef="I", back="I")

# What a compressed tree may inflate to. Real ones take under 30 times their LINEDEFS.
_INFLATED_FLOOR, _INFLATED_RATIO, _INFLATED_CEILING = 8 << 20, 100, 512 << 20


class StoredTree:
    """Its tables have the format's own layouts. Only an extended one has `added` vertices."""

    def __init__(self, form: NodeFormat, segs: Table, subsectors: Table, nodes: Table) -> None:
        self.format = form
        self.segs, self.subsectors, self.nodes = segs, subsectors, nodes
        self.own_vertices = 0
        self.added = Table("", formats.VERTEX, b"")

    def count_splits(self) -> int:
        return count_splits(self.segs, self.format.miniseg if self.format.closed else None)

    def place_of(self, x: int, y: int) -> tuple[int, int, int]:
        """The subsector that an engine finds a point in, its node, and which child it is of that.

        Raises BspforgeError if the nodes lead nowhere.
        """
        get, node = self.nodes.get, len(self.nodes) - 1
        mark = 1 << 15 if self.format is formats.VANILLA else formats.IS_SUBSECTOR
        for _ in range(min(len(self.nodes), _DEEPEST)):
            line = [get(node, field) << 16 for field in _LINE]
            if self.format.has_fractional_partitions:
                line = [n | get(node, f"{f}_fraction") for n, f in zip(line, _LINE, strict=True)]
            behind = _is_behind((x << 16) - line[0], (y << 16) - line[1], line[2], line[3])
            child = get(node, ("right", "left")[behind])
            if mark <= child < mark + len(self.subsectors):
                return child - mark, node, behind
            if (node := child) >= len(self.nodes):
                break
        raise BspforgeError(f"its nodes lead to no subsector at {(x, y)}")

    def wide_nodes(self) -> Table:
        rows = self.nodes.repacked(formats.NODE)
        if self.format is formats.VANILLA:
            _move_marks(rows, 1, 3)
        return Table(self.nodes.lump, formats.NODE, rows)

    def core_rows(self) -> tuple[bytes, bytes, bytes]:
        """Its segs, subsectors and nodes as the core takes them."""
        segs = self.segs.repacked(formats.SEG)
        return bytes(segs), bytes(self.wide_subsectors().data), bytes(self.wide_nodes().data)

    def wide_subsectors(self) -> Table:
        rows = array("I", self.subsectors.repacked(formats.SUBSECTOR))
        if self.format.extended and rows:
            firsts = accumulate(rows[:-2:2], initial=0)
            rows[1::2] = array("I", (min(first, 0xFFFFFFFF) for first in firsts))
        return Table(self.subsectors.lump, formats.SUBSECTOR, rows.tobytes())


def _is_behind(x: int, y: int, dx: int, dy: int) -> bool:
    """R_PointOnSide, for a point measured from the partition's start."""
    if dx == 0:
        return dy > 0 if x <= 0 else dy < 0
    if dy == 0:
        return dx < 0 if y <= 0 else dx > 0
    return dy ^ x < 0 if dx ^ dy ^ x ^ y < 0 else y * dx >= dy * x


def count_splits(segs: Table, miniseg: int | None = None) -> int:
    """Segs along linedefs, less the sides that have any."""
    sides = memoryview(segs.repacked(_SIDE)).cast("Q").tolist()
    if miniseg is not None:
        sides = [side for side in sides if side & 0xFFFFFFFF != miniseg]
    return len(sides) - len(set(sides))


def _move_marks(nodes: bytearray, source: int, target: int) -> None:
    """Move each child's subsector bit from one of its four bytes to another."""
    size = formats.NODE.size
    for child in (size - 8, size - 4):
        old, new = (slice(child + byte, None, size) for byte in (source, target))
        marks = int.from_bytes(nodes[old]) & int.from_bytes(b"\x80" * len(nodes[old]))
        for place in (old, new):
            nodes[place] = (int.from_bytes(nodes[place]) ^ marks).to_bytes(len(nodes[place]))


def _avoid_signatures(nodes: bytearray) -> None:
    """Ports tell a format by the first bytes of NODES, which in vanilla's are a partition's start.

    So that slides along its line until it spells none. It starts far to the north-east, and the
    partition leads to another point of the map one way or the other.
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
    if form is formats.VANILLA:
        _move_marks(node_rows, 3, 1)
    parts = {
        "SSECTORS": Table("", formats.SUBSECTOR, subsectors).repacked(form.subsector),
        "SEGS": Table("", formats.SEG, segs).repacked(form.seg),
        "NODES": Table("", formats.NODE, node_rows).repacked(form.node),
    }
    if form is formats.VANILLA:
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
        import zlib

        data = zlib.compress(data)
    home = "SSECTORS" if form.closed else "NODES"
    return dict.fromkeys(TREE_LUMPS, b"") | {home: form.signature + data}


def _inflate(name: str, data: Buffer, lumps: Mapping[str, Buffer]) -> bytes:
    import zlib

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


def _read_extended(form: NodeFormat, name: str, lumps: Mapping[str, Buffer]) -> StoredTree:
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
    tree = StoredTree(form, tables[2], tables[1], tables[3])
    tree.own_vertices, tree.added = _COUNT.unpack_from(body)[0], tables[0]
    return tree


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


def read_tree(lumps: Mapping[str, Buffer]) -> StoredTree:
    if not (found := find_tree(lumps)):
        raise BspforgeError("it has no nodes; `bspforge build` makes them")
    form, name = found
    if form.extended:
        return _read_extended(form, name, lumps)
    return StoredTree(
        form,
        Table("SEGS", form.seg, lumps.get("SEGS", b"")),
        Table("SSECTORS", form.subsector, lumps.get("SSECTORS", b"")),
        Table("NODES", form.node, lumps.get("NODES", b"")[len(form.signature) :]),
    )

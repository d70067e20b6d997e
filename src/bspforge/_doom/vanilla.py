"""The built lumps in vanilla's formats, and the limits of those formats."""

from array import array
from operator import or_

from bspforge._archive.files import Buffer
from bspforge._doom.table import Layout
from bspforge._errors import BspforgeError

MAX_RECORDS = 32_768  # the engine reads every index as a signed 16-bit number
MAX_BLOCKMAP_BYTES = 2 * MAX_RECORDS  # in which every list must start

VERTEX_BYTES, SEG_BYTES, SUBSECTOR_BYTES, NODE_BYTES = 4, 12, 4, 28
_NODE_WORDS = NODE_BYTES // 2
_BLOCKMAP_HEADER_WORDS = 4
_OTHER_NODES = (b"XNOD", b"ZNOD", b"xNd4")
XBM1 = b"XBM1\0\0\0\0"

SEG = Layout("seg", start="H", end="H", angle="H", linedef="H", back="H", offset="H")
SUBSECTOR = Layout("subsector", count="H", first="H")


def check_count(records: str, count: int) -> None:
    if count > MAX_RECORDS:
        raise BspforgeError(
            f"it needs {count:,} {records}, but vanilla's formats hold {MAX_RECORDS:,}"
        )


def _low_words(rows: bytes) -> "array[int]":
    """Cut 32-bit numbers down to 16 bits."""
    return array("H", rows)[::2]


def encode_tree(
    own_vertices: Buffer | bytearray, vertices: bytes, segs: bytes, subsectors: bytes, nodes: bytes
) -> dict[str, bytes]:
    """The four node lumps, from the core's rows of 32-bit numbers."""
    lumps = {
        "SEGS": _low_words(segs).tobytes(),
        "VERTEXES": bytes(own_vertices) + _low_words(vertices).tobytes(),
        "SSECTORS": _low_words(subsectors).tobytes(),
    }
    # There are no more subsectors or nodes than segs.
    check_count("segs", len(lumps["SEGS"]) // SEG_BYTES)
    check_count("vertices", len(lumps["VERTEXES"]) // VERTEX_BYTES)
    words, high_words = _low_words(nodes), array("H", nodes)[1::2]
    for field in (_NODE_WORDS - 2, _NODE_WORDS - 1):
        children = slice(field, None, _NODE_WORDS)  # their top bit marks a subsector
        words[children] = array("H", map(or_, words[children], high_words[children]))
    return lumps | {"NODES": words.tobytes()}


def encode_blockmap(rows: bytes, *, big: bool) -> tuple[bytes, str | None]:
    """The lump; and if only `big` allowed it, who can read it."""
    words = array("i", rows)
    x, y, columns, height = words[:_BLOCKMAP_HEADER_WORDS]
    last = max(words[_BLOCKMAP_HEADER_WORDS : _BLOCKMAP_HEADER_WORDS + columns * height])
    if last < MAX_RECORDS:
        return _low_words(rows).tobytes(), None
    if not big:
        raise BspforgeError(
            f"its BLOCKMAP of {columns} by {height} blocks needs {2 * len(words):,} bytes, "
            f"but vanilla's format reaches only the first {MAX_BLOCKMAP_BYTES:,}"
        )
    if last < 2 * MAX_RECORDS:
        return _low_words(rows).tobytes(), "has unsigned offsets, which Boom and its heirs read"
    words[0], words[1] = x << 16, y << 16
    return XBM1 + words.tobytes(), "is in the 32-bit XBM1 format, which most ports rebuild"


def decode_blockmap(lump: bytes) -> tuple[tuple[int, int], int, list[tuple[int, list[int]]]]:
    """A sound lump's origin, its columns, and each block's offset and list."""
    wide = lump.startswith(XBM1)
    words = array("i", lump[len(XBM1) :]) if wide else array("h", lump)
    x, y, columns, rows = words[:_BLOCKMAP_HEADER_WORDS]
    offsets = words[_BLOCKMAP_HEADER_WORDS : _BLOCKMAP_HEADER_WORDS + columns * rows].tolist()
    if wide:
        x, y = x >> 16, y >> 16
    else:
        offsets = [at & 0xFFFF for at in offsets]
    lists = {at: words[at : words.index(-1, at)].tolist() for at in set(offsets)}
    return (x, y), columns, [(at, lists[at]) for at in offsets]


def has_vanilla_tree(segs: Buffer, nodes: Buffer) -> bool:
    return len(segs) > 0 and len(segs) % SEG_BYTES == 0 and bytes(nodes[:4]) not in _OTHER_NODES


def count_splits(segs: Buffer) -> int:
    """Segs, less the sides that have any."""
    # A seg's linedef and side, together as one 32-bit number.
    sides = memoryview(segs)[6 : len(segs) - 2].cast("I")[:: SEG_BYTES // 4]
    return len(sides) - len(set(sides))

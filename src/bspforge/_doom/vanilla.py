"""The built lumps in vanilla's formats, and the limits of those formats."""

from array import array
from operator import or_

from bspforge._archive.files import Buffer
from bspforge._errors import BspforgeError

MAX_RECORDS = 32_768  # the engine reads every index as a signed 16-bit number
MAX_BLOCKMAP_BYTES = 2 * MAX_RECORDS  # in which every list must start

VERTEX_BYTES, SEG_BYTES, SUBSECTOR_BYTES, NODE_BYTES = 4, 12, 4, 28
_NODE_WORDS = NODE_BYTES // 2
_BLOCKMAP_HEADER_WORDS = 4


def check_count(records: str, count: int) -> None:
    if count > MAX_RECORDS:
        raise BspforgeError(
            f"it needs {count:,} {records}, but vanilla's formats hold {MAX_RECORDS:,}"
        )


def _low_words(rows: bytes) -> "array[int]":
    """Cut 32-bit numbers down to 16 bits."""
    return array("H", rows)[::2]


def encode_tree(
    own_vertices: Buffer, vertices: bytes, segs: bytes, subsectors: bytes, nodes: bytes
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


def encode_blockmap(rows: bytes) -> bytes:
    words = array("i", rows)
    columns, height = words[2:_BLOCKMAP_HEADER_WORDS]
    last = max(words[_BLOCKMAP_HEADER_WORDS : _BLOCKMAP_HEADER_WORDS + columns * height])
    if last >= MAX_RECORDS:
        raise BspforgeError(
            f"its BLOCKMAP of {columns} by {height} blocks needs {2 * len(words):,} bytes, "
            f"but vanilla's format reaches only the first {MAX_BLOCKMAP_BYTES:,}"
        )
    return _low_words(rows).tobytes()


def count_splits(segs: Buffer) -> int:
    """Segs, less the sides that have any."""
    # A seg's linedef and side, together as one 32-bit number.
    sides = memoryview(segs)[6 : len(segs) - 2].cast("I")[:: SEG_BYTES // 4]
    return len(sides) - len(set(sides))

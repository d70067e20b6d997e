"""The BLOCKMAP lump: 16-bit words, or 32-bit ones after the mark XBM1."""

from array import array

from bspforge._doom.games.limits import UNSIGNED_RECORDS, VANILLA_RECORDS

XBM1 = b"XBM1\0\0\0\0"
_HEADER_WORDS = 4


def encode_blockmap(rows: bytes, linedefs: int) -> tuple[bytes, str | None]:
    """The lump, from the core's 32-bit words; and if vanilla cannot read it, who can."""
    words = array("i", rows)
    x, y, columns, height = words[:_HEADER_WORDS]
    last = max(words[_HEADER_WORDS : _HEADER_WORDS + columns * height])
    if max(last, linedefs) <= UNSIGNED_RECORDS:
        readers = "has unsigned offsets, which Boom and its heirs read"
        return array("H", rows)[::2].tobytes(), readers if last >= VANILLA_RECORDS else None
    words[0], words[1] = x << 16, y << 16
    return XBM1 + words.tobytes(), "is in the 32-bit XBM1 format, which most ports rebuild"


def decode_blockmap(lump: bytes) -> tuple[tuple[int, int], int, list[tuple[int, list[int]]]]:
    """A sound lump's origin, its columns, and each block's offset and list."""
    wide = lump.startswith(XBM1)
    words = (
        array("I", lump[len(XBM1) : len(lump) & ~3]) if wide else array("H", lump[: len(lump) & ~1])
    )
    x, y = array("h", lump[len(XBM1) : len(XBM1) + 8])[1::2] if wide else array("h", lump[:4])
    columns, rows = words[2:_HEADER_WORDS]
    offsets = words[_HEADER_WORDS : _HEADER_WORDS + columns * rows].tolist()
    end = 0xFFFFFFFF if wide else 0xFFFF
    lists = {at: words[at : words.index(end, at)].tolist() for at in set(offsets)}
    return (x, y), columns, [(at, lists[at]) for at in offsets]

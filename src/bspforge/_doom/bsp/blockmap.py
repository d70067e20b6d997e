"""The BLOCKMAP lump: 16-bit words, or 32-bit ones after the mark XBM1."""

from array import array

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._base.files import Buffer
from bspforge._base.record import Record
from bspforge._doom.games.limits import UNSIGNED_RECORDS, VANILLA_RECORDS

BLOCK = 128  # a block's width in map units

_XBM1 = b"XBM1\0\0\0\0"
_HEADER_WORDS = 4


class Blockmap(Record):
    """A BLOCKMAP from any builder. Its lists may overlap, and have not been checked.

    Attributes:
        is_wide: It is in XBM1 format.
        origin: The grid's south-west corner.
        offsets: For each block, row by row, where its list starts among the `words`.
    """

    is_wide: bool
    origin: tuple[float, float]
    columns: int
    rows: int
    offsets: "array[int]"
    words: "array[int]"

    @property
    def end_mark(self) -> int:
        return 0xFFFFFFFF if self.is_wide else 0xFFFF

    def list_at(self, offset: int) -> list[int]:
        """The list that starts there, which must have an end."""
        return self.words[offset : self.words.index(self.end_mark, offset)].tolist()

    def listed_linedefs(self) -> set[int]:
        """The linedefs in any list. The 0 that builders put in every list is not linedef 0."""
        words, starts = self.words, set(self.offsets)
        first = _HEADER_WORDS + len(self.offsets)
        zeros = {at for at in range(first, len(words)) if not words[at]}
        ends = {at - 1 for at in range(first, len(words)) if words[at] == self.end_mark}
        padding = next((places for places in (starts, ends) if places <= zeros), set())
        return set(words[first:]) - {self.end_mark} - (set() if zeros - padding else {0})

    def centre(self, block: int) -> tuple[float, float]:
        row, column = divmod(block, self.columns)
        return self.origin[0] + (column + 0.5) * BLOCK, self.origin[1] + (row + 0.5) * BLOCK


def encode_blockmap(rows: bytes, linedefs: int) -> tuple[bytes, str | None]:
    """The lump from the core's 32-bit words, and a phrase on who reads it if vanilla cannot."""
    words = array("i", rows)
    x, y, columns, height = words[:_HEADER_WORDS]
    _, last = _core.value_range(words[_HEADER_WORDS : _HEADER_WORDS + columns * height])
    if max(last, linedefs) <= UNSIGNED_RECORDS:
        readers = "has unsigned offsets, which Boom and its heirs read"
        return _core.move_fields(
            rows, 4, [(0, 0, 2)], 2
        ), readers if last >= VANILLA_RECORDS else None
    words[0], words[1] = x << 16, y << 16
    return _XBM1 + words.tobytes(), "is in the 32-bit XBM1 format, which most ports rebuild"


def read_blockmap(lump: Buffer) -> Blockmap:
    """Raises BspforgeError if its header or its table of offsets is not whole."""
    is_wide = lump[: len(_XBM1)] == _XBM1
    body, words = (lump[len(_XBM1) :], array("I")) if is_wide else (lump, array("H"))
    words.frombytes(body[: len(body) - len(body) % words.itemsize])
    if len(words) < _HEADER_WORDS:
        raise BspforgeError("BLOCKMAP ends inside its header")
    x, y = array(words.typecode.lower(), words[:2].tobytes())
    columns, rows = words[2:_HEADER_WORDS]
    if not columns * rows:
        raise BspforgeError("BLOCKMAP has no blocks")
    if len(words) < _HEADER_WORDS + columns * rows:
        raise BspforgeError(f"BLOCKMAP ends inside the offsets of its {columns} x {rows} blocks")
    return Blockmap(
        is_wide=is_wide,
        origin=(x / 65536, y / 65536) if is_wide else (x, y),
        columns=columns,
        rows=rows,
        offsets=words[_HEADER_WORDS : _HEADER_WORDS + columns * rows],
        words=words,
    )

"""The REJECT lump: a bit for each pair of sectors, set if the first cannot see the second."""

from collections.abc import Iterator

from bspforge import _core
from bspforge._base.files import Buffer
from bspforge._doom.map.model import Map

Rows = list[int]  # bit b of row a is about a monster in sector a and a player in sector b


def reject_size(sectors: int) -> int:
    return (sectors * sectors + 7) // 8


def can_see(data: Buffer, sectors: int, monster: int, player: int) -> bool:
    """Whether the lump lets a monster in one sector look for a player in another.

    Both must be below `sectors`. Bits that a short lump lacks hide nothing, as in ports.
    """
    byte, bit = divmod(monster * sectors + player, 8)
    return byte >= len(data) or not data[byte] >> bit & 1


def members(row: int) -> Iterator[int]:
    """The sectors whose bits are set."""
    return (i for i, bit in enumerate(reversed(f"{row:b}")) if bit == "1")


def unpack(data: Buffer, sectors: int) -> Rows:
    """Bits that are missing read as 0."""
    full = (1 << sectors) - 1
    starts = (row * sectors for row in range(sectors))
    return [
        int.from_bytes(data[at >> 3 : (at + sectors + 7) >> 3], "little") >> (at & 7) & full
        for at in starts
    ]


def pack(rows: Rows) -> bytes:
    count = len(rows)
    # Eight rows make a whole number of bytes.
    eights = (
        sum(row << k * count for k, row in enumerate(rows[at : at + 8]))
        for at in range(0, count, 8)
    )
    return b"".join(bits.to_bytes(count, "little") for bits in eights)[: reject_size(count)]


def hidden_percent(data: Buffer, sectors: int) -> float | None:
    """The share of sector pairs that are hidden; None if the lump is too short to say."""
    size = reject_size(sectors)
    if not 0 < size <= len(data):
        return None
    padding = data[size - 1] >> (sectors * sectors - 1) % 8 + 1
    hidden = int.from_bytes(data[:size]).bit_count() - padding.bit_count()
    return 100 * hidden / sectors**2


def blinds_a_sector(data: Buffer, level: Map) -> bool:
    """Whether it hides a sector from itself, which only a deliberate effect does."""
    count = len(level.sectors)
    if len(data) != reject_size(count):
        return False
    diagonal = enumerate(range(0, count * count, count + 1))
    if blind := {i for i, bit in diagonal if data[bit >> 3] >> (bit & 7) & 1}:
        # Builders hide a sector without lines from everything, itself included.
        sectors = level.sidedefs.column("sector")
        return any(sectors[sidedef] in blind for sidedef in level.used_sidedefs())
    return False


def one_way_pairs(data: Buffer, level: Map) -> int:
    """The pairs that it hides one way only, as the bits of a symmetric table.

    Such a pair is a deliberate effect if the two could see each other, and otherwise does nothing.
    """
    count = len(level.sectors)
    if len(data) != reject_size(count):
        return 0
    return int.from_bytes(_core.one_way_pairs(data, count) or b"", "little")

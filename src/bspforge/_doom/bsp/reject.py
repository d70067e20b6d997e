"""Reading a REJECT lump."""

from bspforge import _core
from bspforge._base.files import Buffer
from bspforge._doom.map.model import Map


def reject_size(sectors: int) -> int:
    return (sectors * sectors + 7) // 8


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
    diagonal = range(0, count * count, count + 1)
    if blind := {i for i, bit in enumerate(diagonal) if data[bit >> 3] >> (bit & 7) & 1}:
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

"""Reading a REJECT lump."""

from bspforge import _core
from bspforge._archive.files import Buffer
from bspforge._doom.level import Level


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


def has_effects(data: Buffer, level: Level) -> bool:
    """Whether it says what no line of sight could: one-way sight, or a sector blind to itself."""
    count = len(level.sectors)
    if len(data) != reject_size(count):
        return False
    diagonal = range(0, count * count, count + 1)
    if blind := {i for i, bit in enumerate(diagonal) if data[bit >> 3] >> (bit & 7) & 1}:
        # Builders hide a sector without lines from everything, itself included.
        sectors = level.sidedefs.column("sector")
        if any(sectors[sidedef] in blind for sidedef in level.used_sidedefs()):
            return True
    return not _core.is_symmetric(data, count)

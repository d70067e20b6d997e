"""Sector pairs as rows of bits: bit b of row a is about a monster in a and a player in b."""

from collections.abc import Iterable, Iterator

from bspforge._base.files import Buffer

Rows = list[int]


def mask_of(sectors: Iterable[int]) -> int:
    return sum(1 << sector for sector in set(sectors))


def members(mask: int) -> Iterator[int]:
    return (i for i, bit in enumerate(reversed(f"{mask:b}")) if bit == "1")


def unpack(data: Buffer, count: int) -> Rows:
    """Bits that are missing read as 0."""
    full = (1 << count) - 1
    starts = (row * count for row in range(count))
    return [
        int.from_bytes(data[at >> 3 : (at + count + 7) >> 3], "little") >> (at & 7) & full
        for at in starts
    ]


def pack(rows: Rows) -> bytes:
    count = len(rows)
    # Eight rows make a whole number of bytes.
    eights = (
        sum(row << k * count for k, row in enumerate(rows[at : at + 8]))
        for at in range(0, count, 8)
    )
    return b"".join(bits.to_bytes(count, "little") for bits in eights)[: (count * count + 7) // 8]


def rings(start: Rows, neighbours: list[set[int]]) -> Iterator[Rows]:
    """For 0, 1, 2... borders crossed: the sectors that far from each. It ends when none is new."""
    within = ring = start
    while any(ring):
        yield ring
        grown = list(within)
        for sector, others in enumerate(neighbours):
            for other in others:
                grown[sector] |= within[other]
        ring = [new & ~old for new, old in zip(grown, within, strict=True)]
        within = grown

"""Sets of sectors as bit masks, which RMB's options combine."""

from collections.abc import Iterable, Iterator

from bspforge._doom.bsp.reject import Rows


def mask_of(sectors: Iterable[int]) -> int:
    return sum(1 << sector for sector in set(sectors))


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

"""Faults in a stored REJECT."""

from collections.abc import Iterator

import numpy as np

from bspforge import _core
from bspforge._base.findings import Fault, error, warning
from bspforge._base.tasks import wait_for
from bspforge._doom.bsp.reject import blinds_a_sector, one_way_pairs, reject_size
from bspforge._doom.check.subject import MOST_FAULTS, Subject, rounded

_MOST_SIGHTINGS = 10_000_000  # a vast open map takes as long to check in full as to build


def _wrongly_hidden(subject: Subject, table: bytes, sight: bytes) -> Iterator[Fault]:
    """The table must be symmetric wherever there is sight."""
    wrong = np.frombuffer(table, np.uint8) & np.frombuffer(sight, np.uint8)
    # In order of rows, a pair comes before its mirror image: at least half of these are new.
    filled = np.flatnonzero(wrong)[: 2 * (MOST_FAULTS + 1)]
    byte, bit = np.unpackbits(wrong[filled, None], axis=1, bitorder="little").nonzero()
    sectors, sides = np.unique(subject.sectors, return_index=True)
    for a, b in zip(*np.divmod(8 * filled[byte] + bit, len(subject.level.sectors)), strict=True):
        if a < b:
            line = sides[np.searchsorted(sectors, a)] // 2
            text = f"REJECT hides sector {b}, although a straight line joins it to sector {a}"
            yield warning(
                "wrongly-hidden", text, rounded(subject.ends[line].mean(0)), sectors=[a, b]
            )


def faults(subject: Subject) -> Iterator[Fault]:
    lump, size = subject.entry.data("REJECT"), reject_size(len(subject.level.sectors))
    if len(lump) != size and (lump or subject.for_vanilla):
        text = f"REJECT has {len(lump):,} bytes, but needs {size:,}"
        if len(lump) < size and subject.for_vanilla:
            yield error("reject-size", f"{text}; vanilla reads on, and monsters go blind at random")
        else:
            yield warning("reject-size", text)
    table = bytes(lump[:size])
    if len(table) < size or table.count(0) == size:
        return
    effects = warning(
        "reject-effects", "REJECT holds deliberate effects, so what it hides is not checked"
    )
    if blinds_a_sector(table, subject.level):
        yield effects
        return
    answer = wait_for(_core.certain_sight(subject.pool, subject.drawn_map, _MOST_SIGHTINGS))
    sight, is_complete = answer[:-1], answer[-1]
    if (pairs := one_way_pairs(table, subject.level)) and pairs & int.from_bytes(sight, "little"):
        yield effects
        return
    if not is_complete:
        yield warning("reject-sampled", "so much is in view that REJECT is checked only in part")
    yield from _wrongly_hidden(subject, table, sight)

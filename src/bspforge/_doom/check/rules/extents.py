"""Sectors of negative height, and a map too wide for the engines' arithmetic."""

from collections.abc import Iterator

import numpy as np

from bspforge._base.findings import Fault, warning
from bspforge._doom.check.actions import sector_places
from bspforge._doom.check.subject import Subject
from bspforge._doom.map.arrays import numbers
from bspforge._doom.map.movers import tagged_or_timed_sectors

_WIDEST = 32767  # a longer distance overflows 16.16


def _inverted_sectors(subject: Subject) -> Iterator[Fault]:
    level = subject.level
    floors, ceilings = numbers(level.sectors, "floor", "ceiling").T
    if not (inverted := np.flatnonzero(ceilings < floors).tolist()):
        return
    places = sector_places(subject)
    # Such heights may be meant in a sector that moves, slopes, or lends them to others.
    worked = subject.sectors[np.flatnonzero(level.linedefs.column("special"))].ravel().tolist()
    for i in sorted((places.keys() & inverted) - tagged_or_timed_sectors(level) - set(worked)):
        text = f"sector {i} has its ceiling {floors[i] - ceilings[i]} below its floor,"
        yield warning("ceiling-below-floor", text, places[i], sectors=[i])


def faults(subject: Subject) -> Iterator[Fault]:
    yield from _inverted_sectors(subject)
    if len(subject.ends) and (span := np.ptp(subject.ends.reshape(-1, 2), axis=0).max()) > _WIDEST:
        text = (
            f"the map is {span:,.0f} units across; past {_WIDEST:,}, sight and collisions may fail"
        )
        yield warning("map-too-wide", text)

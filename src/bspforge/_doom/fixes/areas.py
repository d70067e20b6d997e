"""The places that an overflow's finding is about."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from bspforge._base.record import Record
from bspforge._doom.check.sweep import Heat
from bspforge._doom.fixes.trials import COUNTS, Samples, samples_of
from bspforge._doom.games.engines import VIEW_LIMITS
from bspforge._doom.map.arrays import Bools, Ints


class Area(Record):
    """What a finding is about.

    Attributes:
        cells: Those that overflow, and those beside them. A view that was asked for has none.
        asked: The view that was asked for, in each state.
    """

    resource: int
    cells: Ints
    asked: Samples | None = None


def widened(cells: Bools) -> Bools:
    """With the cells that touch them."""
    padded, (rows, columns) = np.pad(cells, 1), cells.shape
    shifted = [padded[y : y + rows, x : x + columns] for x, y in product(range(3), repeat=2)]
    return np.asarray(np.any(shifted, axis=0))


def areas_of(heat: Heat, resource: int) -> Iterator[Area]:
    """In the order of the findings."""
    name, swept = VIEW_LIMITS[resource], len(heat.found.areas[resource])
    for row in heat.overflows[name][: len(heat.overflows[name]) - swept]:
        asked = next(rows for rows in heat.asked if row in rows)
        yield Area(resource=resource, cells=np.empty(0, int), asked=samples_of(asked))
    for i in range(swept):
        cells = np.zeros(heat.peaks[name].shape, bool)
        cells.flat[heat.found.area_cells(resource, i)] = True
        yield Area(resource=resource, cells=np.flatnonzero(widened(cells)))


def peak_of(samples: Samples, area: Area) -> int:
    return int(samples[:, COUNTS][:, area.resource].max(initial=0))

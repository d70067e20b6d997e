"""A map's tables as numpy arrays. A plain build does not import this module."""

import numpy as np
from numpy.typing import NDArray

from bspforge._doom.map.model import Map
from bspforge._doom.map.table import Table

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]


def numbers(table: Table, *fields: str) -> Ints:
    """A row for each record, and a column for each field."""
    return np.array([table.column(field) for field in fields], np.int64).T


def names(table: Table, field: str) -> list[str]:
    """A column of texture or flat names, in upper case."""
    return [name.decode("latin-1") for name in table.texts(field)]


def vertices_of(level: Map) -> Floats:
    """A row of x and y for each vertex."""
    points: Floats = np.array(level.coordinates(), float).T
    return points / 65536 if level.format.is_text else points


def line_ends(level: Map) -> Floats:
    """For each linedef, the x and y of its start and of its end."""
    return vertices_of(level)[numbers(level.linedefs, "start", "end")]


def sectors_of(level: Map) -> Ints:
    """For each linedef, the front and the back sector, or -1."""
    sidedefs = numbers(level.linedefs, "front", "back")
    sectors = np.array([*level.sidedefs.column("sector"), -1], np.int64)
    return sectors[np.where(sidedefs == level.no_sidedef, -1, sidedefs)]


def runs(counts: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end: each member's run, and its place in it.

    The counts [2, 3] give [0, 0, 1, 1, 1] and [0, 1, 0, 1, 2].
    """
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (counts.cumsum() - counts)[owners]

"""A map seen from above, cut into convex subsectors, with its doors open."""

import numpy as np

from bspforge._doom.bsp.tree_arrays import subsectors_at, tree_arrays
from bspforge._doom.build.in_memory import build_in_memory
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.games.engines import GAMES
from bspforge._doom.map.arrays import Floats, Ints, line_ends, numbers, sectors_of
from bspforge._doom.map.doors import open_heights
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map
from bspforge._doom.map.table import Table

SKY_FLATS = frozenset(game.sky.decode() for game in GAMES.values())

_GL_NODES = BuildOptions(effects="none", blockmap="keep", reject="keep", format="xgl3")


def names(table: Table, field: str) -> list[str]:
    return [name.decode("latin-1") for name in table.texts(field)]


class Plan:
    """The entry gets GL nodes.

    Attributes:
        lines: For each linedef, its start and end.
        line_sectors: For each linedef, the front and the back one, or -1.
        floors, ceilings, floor_flats, ceiling_flats, lights, outdoors: For each sector.
        roofs: Where each ceiling is drawn. Skies are all as high as the highest, so that a low one
            hides nothing behind it.
    """

    def __init__(self, entry: MapEntry) -> None:
        build_in_memory(entry, _GL_NODES)
        self.level = level = Map(entry)
        self.tree = tree_arrays(entry, level)
        self.lines: Floats = line_ends(level)
        self.line_sectors = sectors_of(level)
        self.floors, self.ceilings = np.array(open_heights(level), float).T
        self.floor_flats = names(level.sectors, "floor_flat")
        self.ceiling_flats = names(level.sectors, "ceiling_flat")
        self.lights: Ints = numbers(level.sectors, "light")[:, 0]
        self.outdoors = np.array([flat in SKY_FLATS for flat in self.ceiling_flats])
        highest = np.maximum(self.floors, self.ceilings)[self.outdoors].max(initial=-np.inf)
        self.roofs: Floats = np.where(self.outdoors, highest, self.ceilings)

    def outlines(self) -> Floats:
        """The subsectors' corners, clockwise, one subsector after another."""
        return self.tree.vertices[self.tree.start]

    def sectors_at(self, points: Floats) -> Ints:
        return self.tree.sector[subsectors_at(self.tree, points)]

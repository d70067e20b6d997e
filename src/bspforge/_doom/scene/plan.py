"""A map seen from above, cut into convex subsectors, with its doors open."""

import numpy as np

from bspforge._base.record import Record
from bspforge._doom.bsp.tree_arrays import TreeArrays, subsectors_at, tree_arrays
from bspforge._doom.build.in_memory import build_in_memory
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.games.engines import GAMES
from bspforge._doom.map.arrays import Bools, Floats, Ints, line_ends, names, numbers, sectors_of
from bspforge._doom.map.doors import open_heights
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map

SKY_FLATS = frozenset(game.sky.decode() for game in GAMES.values())

_GL_NODES = BuildOptions(effects="none", blockmap="keep", reject="keep", format="xgl3")


class Plan(Record):
    """What the parts of the Scene are made from. Its `tree` has GL nodes.

    Attributes:
        lines: For each linedef, its start and end.
        line_sectors: For each linedef, the front and the back one, or -1.
        floors, ceilings, floor_flats, ceiling_flats, lights, outdoors: For each sector.
        roofs: Where each ceiling is drawn. Skies are all as high as the highest, so that a low one
            hides nothing behind it.
    """

    level: Map
    tree: TreeArrays
    lines: Floats
    line_sectors: Ints
    floors: Floats
    ceilings: Floats
    floor_flats: list[str]
    ceiling_flats: list[str]
    lights: Ints
    outdoors: Bools
    roofs: Floats

    def outlines(self) -> Floats:
        """The subsectors' corners, clockwise, one subsector after another."""
        return self.tree.vertices[self.tree.start]

    def sectors_at(self, points: Floats) -> Ints:
        return self.tree.sector[subsectors_at(self.tree, points)]


def make_plan(entry: MapEntry) -> Plan:
    """The entry gets new nodes."""
    build_in_memory(entry, _GL_NODES)
    level = Map(entry)
    floors, ceilings = np.array(open_heights(level), float).T
    ceiling_flats = names(level.sectors, "ceiling_flat")
    outdoors = np.array([flat in SKY_FLATS for flat in ceiling_flats])
    highest = np.maximum(floors, ceilings)[outdoors].max(initial=-np.inf)
    return Plan(
        level=level,
        tree=tree_arrays(entry, level),
        lines=line_ends(level),
        line_sectors=sectors_of(level),
        floors=floors,
        ceilings=ceilings,
        floor_flats=names(level.sectors, "floor_flat"),
        ceiling_flats=ceiling_flats,
        lights=numbers(level.sectors, "light")[:, 0],
        outdoors=outdoors,
        roofs=np.where(outdoors, highest, ceilings),
    )

"""Floors and ceilings: two polygons for each subsector that has room between them."""

from collections.abc import Iterator

import numpy as np

from bspforge._doom.map.arrays import runs
from bspforge._doom.scene.materials import MaterialSet
from bspforge._doom.scene.mesh import Polygons
from bspforge._doom.scene.plan import Plan


def flats(plan: Plan, materials: MaterialSet) -> Iterator[Polygons]:
    tree, outlines = plan.tree, plan.outlines()
    subsectors = np.flatnonzero((tree.count > 2) & (plan.roofs > plan.floors)[tree.sector])
    counts, sectors = tree.count[subsectors], tree.sector[subsectors]
    owners, places = runs(counts)
    for up, order, heights, names in (
        (1, counts[owners] - 1 - places, plan.floors, plan.floor_flats),
        (-1, places, plan.roofs, plan.ceiling_flats),
    ):
        corners = outlines[tree.first[subsectors][owners] + order]
        yield Polygons(
            counts=counts,
            materials=np.array([materials.flat(names[i]) for i in sectors.tolist()], np.int64),
            subsectors=subsectors,
            lights=plan.lights[sectors],
            normals=np.tile([0.0, 0.0, up], (len(counts), 1)),
            positions=np.column_stack([corners, heights[sectors][owners]]),
            texels=corners * (1, -1),
        )

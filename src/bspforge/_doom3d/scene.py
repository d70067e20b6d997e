"""A Doom, Hexen or UDMF map as a Scene."""

import os
from collections.abc import Sequence

from bspforge._build.loadout import Loadout
from bspforge._doom.resources import Resources
from bspforge._doom.things import PLAYER_RADIUS
from bspforge._doom3d.flats import flats
from bspforge._doom3d.looks import Looks
from bspforge._doom3d.places import spawns, teleports
from bspforge._doom3d.plan import Plan
from bspforge._doom3d.polygons import joined, mesh
from bspforge._doom3d.solids import solids
from bspforge._doom3d.visibility import visibility
from bspforge._doom3d.walls import walls
from bspforge._scene.model import Physique, Scene

# No lift moves, so the player can jump.
# A box that touches a ceiling is stopped, and Doom's player fits under one of 56.
PHYSIQUE = Physique(radius=PLAYER_RADIUS, height=55.75, eye=41, step=24)


def load_scene(
    paths: Sequence[str],
    map_name: str | None = None,
    compat: str | os.PathLike[str] | None = None,
) -> Scene:
    """Later files override earlier ones. With no name: the first map of the last that has any."""
    loadout = Loadout(paths, compat)
    name = loadout.latest[0] if map_name is None else loadout.find(map_name)
    plan = loadout.read(name, Plan)
    with Resources(paths) as resources:
        looks = Looks(resources, name.upper())
        polygons = joined([*flats(plan, looks), walls(plan, looks)])
    return Scene(
        name,
        *mesh(polygons, looks.sizes),
        materials=looks.materials,
        images=looks.images,
        spawns=spawns(plan),
        visibility=visibility(plan, polygons),
        solids=solids(plan),
        triggers=list(teleports(plan)),
        physique=PHYSIQUE,
        notices=[*loadout.notices, *looks.notices],
    )

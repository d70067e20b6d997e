"""A level's doors, lifts and other brush entities."""

import numpy as np

from bspforge._quake3.ibsp import Ibsp
from bspforge._quake3.placement import Placed
from bspforge._quake3.surfaces import Surfaces
from bspforge._scene.action import Part
from bspforge._scene.model import Scene


def add_movers(scene: Scene, level: Ibsp, placed: list[Placed], surfaces: Surfaces) -> None:
    """The Scene's first faces are those of `surfaces`."""
    for one in (one for one in placed[1:] if one.is_shown):
        model = level.models[one.model]
        own = surfaces.sources - model["first_face"]
        faces = np.flatnonzero((own >= 0) & (own < model["faces"])).tolist()
        scene.parts.append(Part(f"{one.entity.kind} {one.model}", "mover", faces, one.origin))

"""A level's doors, lifts and other brush entities."""

from itertools import accumulate, pairwise

from bspforge._quake3.ibsp import Ibsp
from bspforge._quake3.placement import Placed
from bspforge._scene.action import Part
from bspforge._scene.model import Scene


def add_movers(scene: Scene, level: Ibsp, placed: list[Placed]) -> None:
    """The Scene's first faces are those of the placed models that are shown, in their order."""
    shown = [one for one in placed if one.is_shown]
    starts = accumulate((int(level.models["faces"][one.model]) for one in shown), initial=0)
    for one, span in list(zip(shown, pairwise(starts), strict=True))[1:]:
        scene.parts.append(
            Part(f"{one.entity.kind} {one.model}", "mover", range(*span), one.origin)
        )

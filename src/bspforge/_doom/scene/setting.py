"""All that is worked out about a map before its surfaces are made."""

from functools import cached_property

import numpy as np

from bspforge._doom.map.artwork import Artwork
from bspforge._doom.scene.finishes import Finishes
from bspforge._doom.scene.materials import MaterialSet, Paint
from bspforge._doom.scene.plan import Plan
from bspforge._doom.scene.relief import Relief
from bspforge._doom.scene.sectors import Sectors
from bspforge._doom.scene.triggers import Mechanisms


class Setting:
    """Attributes:
    rest: How the sectors look as the map starts.
    is_moving: For each plane and roof, whether its drawn height can change.
    """

    def __init__(self, plan: Plan, artwork: Artwork) -> None:
        self.plan, self.artwork = plan, artwork
        self.materials = MaterialSet(artwork, plan.level.name.upper())
        self.relief, self.finishes = Relief(plan), Finishes(plan)
        self.sectors, self.mechanisms = Sectors(plan, self.relief), Mechanisms(plan, artwork)
        self.rest = self.sectors.look(self.sectors.start())
        moving = self.sectors.followers(self.mechanisms.is_moving)
        self.is_moving = np.append(moving, moving[plan.sector_count :])
        # Lists index faster.
        self._is_loose: list[bool] = (self.is_moving | self.rest.shapes[:, :2].any(1)).tolist()
        self._heights: list[float] = self.rest.shapes[:, 2].tolist()

    @cached_property
    def flats(self) -> list[str]:
        """For each plane, the one that it shows at first."""
        return [self.sectors.flat_names[i] for i in self.rest.flats.tolist()]

    def may_part(self, low: int, high: int) -> bool:
        """Whether one plane is ever below another, anywhere."""
        if self._heights[low] < self._heights[high]:
            return True
        return low != high and (self._is_loose[low] or self._is_loose[high])

    def flat(self, plane: int, name: str = "", alpha: float = 1, is_additive: bool = False) -> int:
        """The material of a plane, with its first flat or another."""
        scroll = self.finishes.plane_scrolls.get(plane, (0, 0))
        paint = Paint("flats", name or self.flats[plane], scroll, alpha, is_additive)
        return self.materials.flat(paint, self.finishes.skies.get(plane % self.plan.sector_count))

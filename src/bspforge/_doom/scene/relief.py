"""The shapes that a map has in height: its slopes, and ZDoom's 3D floors."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from bspforge._doom.map.arrays import Floats
from bspforge._doom.scene.plan import CEILING, FLOOR, Plan, SpecialLine
from bspforge._doom.scene.slopes import height_at, plane_shapes

_VAVOOM, _SOLID, _LIQUID = range(3)  # the low bits of a 3D floor's type
_INSIDE, _HAS_LINE_ID = 4, 8  # its others
_NO_SHADE, _SHADE_INSIDE, _FOG, _THIN, _UPPER, _LOWER, _ADDITIVE = (1 << bit for bit in range(7))
_OPAQUE = 255


class Slab(NamedTuple):
    """A 3D floor, which fills the heights of its control sector.

    Attributes:
        top, bottom: Planes of the control sector.
        side: The sidedef whose middle texture its sides have.
        part: Or the "upper" or "lower" texture of each line around it.
        shows_inside: It is also drawn from within.
        shades: Its light reaches "below" it, stays "inside", or does not count.
    """

    control: int
    top: int
    bottom: int
    side: int
    part: str
    is_solid: bool
    shows_inside: bool
    shades: str
    alpha: float
    is_additive: bool


def _slab(plan: Plan, line: SpecialLine) -> Slab:
    _, kind, bits, alpha, _ = line.args
    top, bottom = (plan.plane(each, line.front) for each in (CEILING, FLOOR))
    if kind & ~_HAS_LINE_ID == _VAVOOM:  # its control sector is upside down
        top, bottom, kind, bits, alpha = bottom, top, _SOLID, 0, _OPAQUE
    return Slab(
        control=line.front,
        top=top,
        bottom=top if bits & _THIN else bottom,
        side=line.side,
        part="upper" if bits & _UPPER else "lower" if bits & _LOWER else "middle",
        is_solid=kind & 3 == _SOLID,
        shows_inside=kind & 3 == _LIQUID or bool(kind & _INSIDE),
        shades="" if bits & _NO_SHADE else "inside" if bits & _SHADE_INSIDE else "below",
        alpha=0 if bits & _FOG else min(max(alpha, 0), _OPAQUE) / _OPAQUE,
        is_additive=bool(bits & _ADDITIVE),
    )


class Relief:
    """Attributes:
    shapes, is_sloped: For each plane, as the map starts.
    slabs: The 3D floors of the sectors that have any, from the highest.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan, self.shapes = plan, plane_shapes(plan)
        self.is_sloped = self.shapes[:, :2].any(1)
        slabs = defaultdict(list)
        for line in plan.specials:
            tag, kind, _, _, high_byte = line.args
            if line.special.also == "a 3D floor" and kind & ~_HAS_LINE_ID != _INSIDE:
                tag += 256 * high_byte * (plan.level.has_args and not kind & _HAS_LINE_ID)
                for sector in plan.tagged.get(tag, []):
                    slabs[sector].append(_slab(plan, line))
        self.slabs = {
            sector: sorted(found, key=lambda slab: -plan.heights[slab.top])
            for sector, found in slabs.items()
        }

    def bands(self, sector: int) -> list[tuple[int, int]]:
        """From the highest: a plane, and the sector whose light holds from there down."""
        bands, outside = [], sector
        for slab in self.slabs.get(sector, ()):
            if slab.shades:
                bands.append((slab.top, slab.control))
            if slab.shades == "inside":
                bands.append((slab.bottom, outside))
            elif slab.shades:
                outside = slab.control
        return bands

    def lit_by(self, sector: int, height: float) -> int:
        """The sector whose light is at this height."""
        above = [light for top, light in self.bands(sector) if self._plan.heights[top] > height]
        return above[-1] if above else sector

    def ground(self, sector: int, point: Floats, lift: float = 0) -> tuple[int, float]:
        """The plane that a thing lands on from so far above the floor, and its height there."""
        plane, floor = sector, float(height_at(self.shapes[sector], point))
        best = floor
        for slab in self.slabs.get(sector, ()):
            top, bottom = height_at(self.shapes[[slab.top, slab.bottom]], point).tolist()
            if slab.is_solid and top > best and np.mean([top, bottom]) <= floor + lift:
                plane, best = slab.top, top
        return plane, best

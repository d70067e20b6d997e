"""Cutting a sidedef into strips: upper, middle and lower, the sky above, and 3D floors' sides."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bspforge._doom.map.arrays import numbers
from bspforge._doom.scene.gaps import PARTS, Gaps
from bspforge._doom.scene.materials import Paint
from bspforge._doom.scene.plan import CEILING, FLOOR, SKY_FLATS
from bspforge._doom.scene.relief import Slab
from bspforge._doom.scene.sectors import ROOF, WALL
from bspforge._doom.scene.setting import Setting

_UPPER_UNPEGGED, _LOWER_UNPEGGED = 8, 16
UPPER, MIDDLE, LOWER = range(3)
ALWAYS = -1


class Strip(NamedTuple):
    """A stretch of wall, given by planes so that it follows them as they move.

    Attributes:
        part: Which of the sidedef's textures gives its offsets.
        bottom, floor, band_bottom: It starts at the highest of these planes.
        top, ceiling, band_top: It ends at the lowest of these.
        peg, other_peg: Its texture hangs from the lower of the two, or `stands` on the higher.
        once: Its texture does not repeat upward.
        pressed: It shows ALWAYS, or only while its switch is (1) or is not (0) pressed.
        shift_side: Another sidedef whose offsets are added, or -1.
    """

    material: int
    part: int
    bottom: int
    floor: int
    top: int
    ceiling: int
    peg: int
    other_peg: int
    stands: bool = False
    once: bool = False
    pressed: int = ALWAYS
    shift_side: int = -1
    band_bottom: int = -1
    band_top: int = -1
    light: int = -1


class _Side(NamedTuple):
    """`own` and `other` are the sectors in front of the sidedef and behind it."""

    line: int
    number: int
    flags: int
    own: int
    other: int


class Sides:
    def __init__(self, setting: Setting, gaps: Gaps) -> None:
        self._setting, self._gaps, plan = setting, gaps, setting.plan
        self._materials, self._count = setting.materials, plan.sector_count
        self._textures = [gaps.textures[part] for part in PARTS]
        self._outdoors = [flat in SKY_FLATS for flat in setting.flats[self._count :]]
        self._lines = numbers(plan.level.linedefs, "front", "back", "flags").tolist()
        self._sectors = plan.line_sectors.tolist()
        self._wraps = plan.extras.numbers("linedef", "wrapmidtex").tolist()
        self._switches = {}  # by linedef, the part that changes
        for line, trigger in setting.mechanisms.triggers.items():
            side, known = self._lines[line][0], setting.artwork.switches
            parts = [part for part, column in enumerate(self._textures) if column[side] in known]
            if parts and trigger.ways != {"walk"} and trigger.move.special.trigger != "manual":
                self._switches[line] = parts[0]

    def _painted(self, side: _Side, strip: Strip, paint: Paint) -> Iterator[Strip]:
        if scroll := self._setting.finishes.side_scrolls.get(side.number):
            paint = paint._replace(scroll=scroll)
        material = self._materials.painted(paint)
        if self._switches.get(side.line) == strip.part and side.number == self._lines[side.line][0]:
            other = self._setting.artwork.switches.get(paint.name)
            if other and self._materials.picture(other):
                pressed = self._materials.painted(paint._replace(name=other))
                yield strip._replace(material=pressed, pressed=1)
                strip = strip._replace(pressed=0)
        yield Strip(material, *strip[1:])

    def _opaque(self, side: _Side, strip: Strip) -> Iterator[Strip]:
        if name := self._textures[strip.part][side.number]:
            yield from self._painted(side, strip, Paint("textures", name))
            return
        kind = FLOOR if strip.part == LOWER else CEILING
        material = self._gaps.filling(kind, side.line, side.number, side.own, side.other)
        if material is not None:
            yield strip._replace(material=material)

    def _masked(self, side: _Side) -> Iterator[Strip]:
        """Where a step has no texture, nothing cuts this one off."""
        upper, name, lower = (column[side.number] for column in self._textures)
        floor, ceiling, far_ceiling = side.own, side.own + self._count, side.other + self._count
        stands = bool(side.flags & _LOWER_UNPEGGED)
        pegs = (floor, side.other) if stands else (ceiling, far_ceiling)
        bounds = side.other if lower else floor, floor, far_ceiling if upper else ceiling, ceiling
        may_part = self._setting.may_part
        overlaps = (not lower and may_part(floor, side.other)) or (
            not upper and may_part(far_ceiling, ceiling)
        )
        alpha, is_additive = self._setting.finishes.glass.get(side.line, (1, False))
        strip = Strip(0, MIDDLE, *bounds, *pegs, stands, once=not self._wraps[side.line])
        return self._painted(
            side, strip, Paint("masked", name, (0, 0), alpha, is_additive, overlaps)
        )

    def _own(self, side: _Side) -> Iterator[Strip]:
        _, number, flags, own, other = side
        count, may_part = self._count, self._setting.may_part
        floor, ceiling, roof = own, own + count, own + ROOF * count
        under_one_sky = other >= 0 and self._outdoors[own] and self._outdoors[other]
        if self._outdoors[own] and not under_one_sky and may_part(ceiling, roof):
            sky = self._materials.sky(self._setting.finishes.skies.get(own))
            yield Strip(sky, UPPER, ceiling, ceiling, roof, roof, roof, roof)
        has_room = may_part(floor, ceiling)
        if other < 0:
            if has_room:
                peg = floor if flags & _LOWER_UNPEGGED else ceiling
                yield from self._opaque(
                    side, Strip(0, MIDDLE, floor, floor, ceiling, ceiling, peg, peg)
                )
            return
        far_floor, far_ceiling = other, other + count
        if has_room and not under_one_sky and may_part(far_ceiling, ceiling):
            peg = ceiling if flags & _UPPER_UNPEGGED else far_ceiling
            yield from self._opaque(
                side, Strip(0, UPPER, far_ceiling, floor, ceiling, ceiling, peg, peg)
            )
        if (has_room or under_one_sky) and may_part(floor, far_floor):
            unpegged, top = (far_ceiling, far_floor) if under_one_sky else (ceiling, ceiling)
            peg = unpegged if flags & _LOWER_UNPEGGED else far_floor
            yield from self._opaque(side, Strip(0, LOWER, floor, floor, far_floor, top, peg, peg))
        if has_room and self._textures[MIDDLE][number]:
            yield from self._masked(side)

    def _slab_side(self, side: _Side, slab: Slab) -> Iterator[Strip]:
        part = PARTS.index(slab.part)
        name = self._textures[part][slab.side if part == MIDDLE else side.number]
        if name and slab.alpha and slab.top != slab.bottom:
            scroll = self._setting.finishes.side_scrolls.get(slab.side, (0, 0))
            paint = Paint("masked", name, scroll, slab.alpha, slab.is_additive)
            bounds = slab.bottom, side.other, slab.top, side.other + self._count
            material = self._materials.painted(paint)
            yield Strip(material, MIDDLE, *bounds, slab.top, slab.top, shift_side=slab.side)

    def _of_slabs(self, side: _Side) -> Iterator[Strip]:
        slabs = self._setting.relief.slabs
        here, there = slabs.get(side.own, []), slabs.get(side.other, [])
        for slab in [*there, *(each for each in here if each.shows_inside)]:
            if not (slab in here and slab in there):
                yield from self._slab_side(side, slab)

    def strips(self, line: int, is_back: int) -> list[Strip]:
        """Cut again wherever a 3D floor changes the light. -1 stands for the sector's own."""
        sectors, row = self._sectors[line], self._lines[line]
        side = _Side(line, row[is_back], row[2], sectors[is_back], sectors[1 - is_back])
        strips, relief = list(self._own(side)), self._setting.relief
        if not relief.slabs:
            return strips
        strips += self._of_slabs(side) if side.other >= 0 else ()
        bands = pairwise([(-1, side.own), *relief.bands(side.own), (-1, -1)])
        return [
            strip._replace(band_bottom=bottom, band_top=top, light=WALL * self._count + light)
            for (top, light), (bottom, _) in bands
            for strip in strips
        ]

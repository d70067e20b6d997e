"""Which walls without a texture are faults, and which are tricks that engines draw soundly.

The rules are those of the check's `missing-texture`.
"""

import numpy as np

from bspforge._doom.games.engines import GAMES
from bspforge._doom.map.arrays import names, numbers
from bspforge._doom.scene.plan import CEILING, FLOOR, SKY_FLATS
from bspforge._doom.scene.setting import Setting

PARTS = "upper", "middle", "lower"


class Gaps:
    """Attributes:
    textures: For each part and sidedef; empty where it has none.
    floods: For each plane that is mostly ringed by bare steps, the one that spreads over it.
    """

    def __init__(self, setting: Setting) -> None:
        self._setting, plan = setting, setting.plan
        blank = setting.artwork.blank_texture
        self.textures = {
            part: [
                "" if n[:1] == "-" or n == blank else n for n in names(plan.level.sidedefs, part)
            ]
            for part in PARTS
        }
        self._odd_lines = {line.line for line in plan.lines_that("portal", "line property")}
        for line in plan.lines_that("transfer", "translucency"):
            if line.special.part in ("heights", ""):  # Boom names colour tables on these
                for column in self.textures.values():
                    if column[line.side] and not setting.materials.picture(column[line.side]):
                        column[line.side] = ""
                        self._odd_lines.add(line.line)
        sloped = np.flatnonzero(setting.relief.is_sloped) % plan.sector_count
        self._odd_sectors = {*sloped.tolist(), *setting.sectors.controls}
        self.floods = self._floods(FLOOR, "lower") | self._floods(CEILING, "upper")

    def _floods(self, kind: int, part: str) -> dict[int, int]:
        setting, plan = self._setting, self._setting.plan
        own, other = plan.line_sectors.ravel(), plan.line_sectors[:, ::-1].ravel()
        lengths = np.hypot(*(plan.lines[:, 1] - plan.lines[:, 0]).T).repeat(2)
        is_border = (own >= 0) & (own != other)
        sides = numbers(plan.level.linedefs, "front", "back").ravel()[is_border]
        own, other, lengths = own[is_border], other[is_border], lengths[is_border]
        first = plan.plane(kind, 0)
        steps = (plan.heights[first + other] - plan.heights[first + own]) * (1 - 2 * kind)
        is_bare = np.array([not name for name in self.textures[part]], bool)[sides]
        is_bare &= (other >= 0) & (steps > 0)
        is_ringed = 2 * np.bincount(own, lengths * is_bare) > np.bincount(own, lengths)
        if kind == FLOOR:  # a pit that never rises must leave the eye above its rim
            is_bare &= (steps < GAMES["doom"].eye) | setting.mechanisms.is_moving[own]
        rows = np.flatnonzero(is_bare & is_ringed[own])
        rows = rows[
            np.argsort(-steps[rows], kind="stable")
        ]  # the lowest rim comes last, and counts
        return {
            first + sector: first + rim
            for sector, rim in zip(own[rows].tolist(), other[rows].tolist(), strict=True)
            if sector not in self._odd_sectors and plan.flats[first + rim] not in SKY_FLATS
        }

    def filling(self, kind: int, line: int, side: int, own: int, other: int) -> int | None:
        """The material of a bare wall: the flat that flows over it, a fault, or None if open."""
        setting, plan = self._setting, self._setting.plan
        beyond = plan.plane(kind, own if other < 0 else other)
        is_sound = line in self._odd_lines
        if other >= 0:
            has_middle = bool(self.textures["middle"][side])
            if has_middle and plan.heights[plan.plane(CEILING, other)] <= plan.heights[other]:
                return None  # a see-through door
            is_sound |= has_middle or setting.flats[beyond] in SKY_FLATS
            is_sound |= plan.plane(kind, own) in self.floods
            is_sound |= not self._odd_sectors.isdisjoint((own, other))
        return setting.flat(beyond) if is_sound else setting.materials.bare()

"""What specials do to the surfaces of others: scrolling, translucency and transferred skies."""

import math
from collections import defaultdict
from typing import NamedTuple

from bspforge._doom.scene.plan import CEILING, FLOOR, Plan, SpecialLine

# The table knows these two of ZDoom's only in outline.
TRANSLUCENT_LINE, STATIC_INIT = 208, 190
_INIT_SKY = 255
_BOOM_ALPHA = 0.66
_LINE_PER_TEXEL = 32  # the length of a line that scrolls by a texel a tic
_WAYS = {"left": (1, 0), "right": (-1, 0), "up": (0, 1), "down": (0, -1)}
_CONTROLLED, _BY_LINE = 3, 4  # in the bits of ZDoom's scrollers
_ONLY_CARRIES = 1

Scroll = tuple[float, float]  # texels a tic


class SkyPicture(NamedTuple):
    """A texture, and its offsets in texels."""

    name: str
    x: int = 0
    y: int = 0
    is_mirrored: bool = False


class Finishes:
    """Attributes:
    side_scrolls, plane_scrolls: By sidedef and by plane.
    glass: For each translucent linedef, its alpha and whether it adds to what is behind.
    skies: By sector.
    lacks_scrollers: Some are of a kind that is not followed.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.side_scrolls: dict[int, Scroll] = defaultdict(lambda: (0, 0))
        self.plane_scrolls: dict[int, Scroll] = defaultdict(lambda: (0, 0))
        self.skies: dict[int, SkyPicture] = {}
        self.lacks_scrollers = False
        styles = dict(plan.extras.texts("linedef", "renderstyle"))
        self.glass = {
            i: (max(alpha, 0), styles.get(i) == "add")
            for i, alpha in enumerate(plan.extras.numbers("linedef", "alpha", 1).tolist())
            if alpha < 1 or styles.get(i) == "add"
        }
        for line in plan.specials:
            special, (tag, second, third, *_) = line.special, line.args
            zdoom_number = line.number * (plan.port == "zdoom")
            lines = plan.tagged_lines.get(tag, []) if tag else [line.line]
            if special.action == "scroller" and special.part != "things":
                self._scroll(line)
            elif special.action == "translucency":
                self.glass |= dict.fromkeys(lines, (_BOOM_ALPHA, False))
            elif zdoom_number == TRANSLUCENT_LINE:
                lines = [*lines, *[line.line] * plan.level.has_args]  # there it also gives the id
                self.glass |= dict.fromkeys(lines, (min(max(second, 0), 255) / 255, third == 1))
            elif special.part == "sky":
                self._transfer_sky(line, is_mirrored=special.way != "reversed")
            elif zdoom_number == STATIC_INIT and second == _INIT_SKY:
                self._transfer_sky(line, is_mirrored=not third)

    def _offsets(self, line: SpecialLine) -> tuple[int, int]:
        return self._plan.level.sidedefs.get(line.side, "x"), self._plan.level.sidedefs.get(
            line.side, "y"
        )

    def _transfer_sky(self, line: SpecialLine, *, is_mirrored: bool) -> None:
        stored = self._plan.level.sidedefs.get_bytes(line.side, "upper")
        name, (x, y) = stored.partition(b"\0")[0].upper().decode("latin-1"), self._offsets(line)
        picture = SkyPicture(name, x // 64, y, is_mirrored)  # x is an angle, of 65,536 a turn
        self.skies |= dict.fromkeys(self._plan.targets(line), picture)

    @staticmethod
    def _add(scrolls: dict[int, Scroll], key: int, x: float, y: float) -> None:
        scrolls[key] = scrolls[key][0] + x, scrolls[key][1] + y

    def _vector(self, line: int) -> tuple[float, float]:
        (x0, y0), (x1, y1) = self._plan.lines[line].tolist()
        return x1 - x0, y1 - y0

    def _scroll(self, line: SpecialLine) -> None:
        """As dsda-doom's P_SpawnScrollers."""
        plan, special = self._plan, line.special
        dx, dy = (each / _LINE_PER_TEXEL for each in self._vector(line.line))
        _, bits, kind, x, y = line.args if special.args else (0, _BY_LINE, 0, 0, 0)
        if special.control:
            self.lacks_scrollers = True
        elif special.part == "wall":
            self._scroll_wall(line, dx, dy)
        elif not special.part or bits & _CONTROLLED or special.way not in ("", "line"):
            self.lacks_scrollers = True
        elif special.part == "ceiling" or kind != _ONLY_CARRIES:
            if not bits & _BY_LINE:
                dx, dy = (x - 128) / _LINE_PER_TEXEL, (y - 128) / _LINE_PER_TEXEL
            for sector in plan.targets(line):
                plane = plan.plane(CEILING if special.part == "ceiling" else FLOOR, sector)
                self._add(self.plane_scrolls, plane, -dx, dy)

    def _scroll_wall(self, line: SpecialLine, dx: float, dy: float) -> None:
        special, (x, y) = line.special, self._offsets(line)
        if special.way in _WAYS:
            speed = line.args[0] / 64 if special.args else special.speed
            self._add(self.side_scrolls, line.side, *(speed * n for n in _WAYS[special.way]))
        elif special.tag == "nothing":
            self._add(self.side_scrolls, line.side, -x, y)
        elif not special.way:
            self.lacks_scrollers = True
        else:
            for other in set(self._plan.tagged_lines.get(line.args[0], ())) - {line.line}:
                side, (ax, ay) = self._plan.level.linedefs.get(other, "front"), self._vector(other)
                if special.way == "offsets":
                    self._add(self.side_scrolls, side, -x / 8, y / 8)
                elif length := math.hypot(ax, ay):
                    along, across = dx * ax + dy * ay, dy * ax - dx * ay
                    self._add(self.side_scrolls, side, -along / length, across / length)

"""The upper, middle and lower parts of a map's walls, and the textures that new heights need."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from bspforge._doom.check.project.columns import ALL_ROWS, ROWS
from bspforge._doom.check.subject import Subject
from bspforge._doom.check.walls import PARTS
from bspforge._doom.fixes.edits import Look
from bspforge._doom.map.arrays import numbers

_SWITCHES = b"SW1", b"SW2"


class Paint(NamedTuple):
    """A texture for a part that had none."""

    sidedef: int
    part: str
    texture: bytes


class WallParts:
    """Attributes:
    textures: By part and sidedef. A blank one is empty.
    sides: For each linedef and each side that it has: its sidedef, its sector and the other one.
    grilles: The two-sided linedefs with a middle texture, which hangs from the heights beside it.
    tricks: The sectors beside a part that shows without a texture, as in fake deep water.
    """

    def __init__(self, subject: Subject, looks: Sequence[Look]) -> None:
        level, self._subject, self._original = subject.level, subject, looks
        blank = b"-", *subject.game.blank_textures
        self.textures = {
            part: [b"" if name in blank else name for name in level.sidedefs.texts(part)]
            for part in PARTS
        }
        rows = zip(
            numbers(level.linedefs, "front", "back").tolist(), subject.sectors.tolist(), strict=True
        )
        self.sides = [
            [(sidedefs[i], sectors[i], sectors[1 - i]) for i in (0, 1) if sectors[i] >= 0]
            for sidedefs, sectors in rows
        ]
        self.grilles = {
            line
            for line, sides in enumerate(self.sides)
            if len(sides) == 2 and any(self.textures["middle"][side[0]] for side in sides)
        }
        self.tricks: set[int] = set()
        self._shown_high: set[bytes] = set()
        for line, sides in enumerate(self.sides):
            for sidedef, part, height in self._shown(line, looks):
                if height > 0 and not self.textures[part][sidedef]:
                    self.tricks.update(sector for _, sector, _ in sides)
                elif height >= ROWS:
                    self._shown_high.add(self.textures[part][sidedef])
        self._repeats, self._texture_for = cache(self._can_repeat), cache(self._choose_texture)

    def _can_repeat(self, texture: bytes) -> bool:
        """Whether vanilla draws it soundly at any height. Without the art, the map must show it."""
        if not (art := self._subject.project.art):
            return texture in self._shown_high
        columns = art.columns(texture.decode("latin-1"))
        return bool(columns and min(columns.sound_rows) == ALL_ROWS)

    def _choose_texture(self, sector: int) -> bytes | None:
        """The one that most walls of the sector show, or else of its neighbours."""
        borders = self._subject.borders
        for sectors in [sector], [other for other in borders[sector] if other >= 0]:
            lines = (line for i in sectors for some in borders[i].values() for line in some)
            shown = Counter(
                self.textures[part][sidedef]
                for line in lines
                for sidedef, part, height in self._shown(line, self._original)
                if height > 0
            )
            for texture, _ in shown.most_common():
                if texture and not texture.startswith(_SWITCHES) and self._repeats(texture):
                    return texture
        return None

    def heights(self, own: int, other: int, looks: Sequence[Look]) -> Iterator[tuple[str, int]]:
        """How much of each part shows from the sector `own`. It is 0 or less if nothing does."""
        front = looks[own]
        if other < 0:
            yield "middle", front.ceiling - front.floor
            return
        back = looks[other]
        is_sky = front.ceiling_flat == back.ceiling_flat == self._subject.game.sky
        yield "upper", 0 if is_sky else front.ceiling - max(back.ceiling, front.floor)
        yield "lower", min(back.floor, front.ceiling) - front.floor

    def _shown(self, line: int, looks: Sequence[Look]) -> Iterator[tuple[int, str, int]]:
        for sidedef, own, other in self.sides[line]:
            for part, height in self.heights(own, other, looks):
                yield sidedef, part, height

    def paints(self, sectors: Iterable[int], looks: Sequence[Look]) -> list[Paint] | None:
        """What these sectors' walls need at the new heights; None if one cannot be made sound."""
        found: dict[tuple[int, str], Paint] = {}
        for sector in sectors:
            for line in (i for lines in self._subject.borders[sector].values() for i in lines):
                parts = zip(
                    self._shown(line, self._original), self._shown(line, looks), strict=True
                )
                for (sidedef, part, before), (_, _, now) in parts:
                    texture = self.textures[part][sidedef]
                    if now <= max(before, 0) or (texture and self._repeats(texture)):
                        continue
                    if texture or before > 0 or not (given := self._texture_for(sector)):
                        return None
                    found.setdefault((sidedef, part), Paint(sidedef, part, given))
        return list(found.values())

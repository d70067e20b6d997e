"""The five kinds of record, which are the same in every format."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from bspforge._doom.scripting.fields import (
    Arguments,
    BackSide,
    Coordinate,
    FlagSet,
    LinedefTag,
    Name,
    Number,
    Reference,
    Tag,
)
from bspforge._doom.scripting.tables import MapRecord, Records

_EVERY_GAME = ("skill1", "skill2", "skill3", "skill4", "skill5", "single", "coop", "dm")
_EVERY_CLASS = ("class1", "class2", "class3")


class Vertex(MapRecord):
    """A point at which linedefs end. Only UDMF holds fractions."""

    __slots__ = ()
    x = Coordinate("Its position to the east.")
    y = Coordinate("Its position to the north.")


class Sector(MapRecord):
    """An area with one floor and one ceiling."""

    __slots__ = ()
    floor = Number("The floor's height.")
    ceiling = Number("The ceiling's height.")
    floor_flat = Name("The floor's picture.")
    ceiling_flat = Name("The ceiling's picture.")
    light = Number("Its brightness, from 0, dark, to 255.")
    special = Number("Its effect, by the game's number.")
    tag = Tag("The number by which linedefs name it; UDMF's id.")


class Sidedef(MapRecord):
    """One face of a linedef. The texture "-" is none."""

    __slots__ = ()
    sector = Reference[Sector, Sector | int]("The sector that it faces.", "sector")
    upper = Name("The texture above the opening.")
    lower = Name("The texture below the opening.")
    middle = Name("The texture of a solid wall, or in the opening.")
    offset_x = Number("How far its textures are shifted along the wall.", "x")
    offset_y = Number("How far its textures are shifted up.", "y")


class Linedef(MapRecord):
    """A wall, or a border between sectors. Its front is on its right."""

    __slots__ = ()
    start = Reference[Vertex, Vertex | int]("The vertex at which it starts.", "vertex")
    end = Reference[Vertex, Vertex | int]("The vertex at which it ends.", "vertex")
    front = Reference[Sidedef, Sidedef | int]("Its right-hand sidedef.", "sidedef")
    back = BackSide[Sidedef | None, Sidedef | int | None](
        'Its left-hand sidedef, or None. The flag "twosided" comes and goes with it.', "sidedef"
    )
    special = Number("Its action, by the game's number.")
    tag = LinedefTag("What its special acts on; UDMF's id. Hexen's format has none.")
    args = Arguments("The special's five arguments. Doom's format has none.")
    flags = FlagSet('A frozen set of UDMF\'s names, such as "blocking".')


class Thing(MapRecord):
    """A player's start, a monster, an item or a decoration."""

    __slots__ = ()
    type = Number("What it is, by the number that editors show.")
    x = Coordinate("Its position to the east.")
    y = Coordinate("Its position to the north.")
    z = Coordinate("Its height above the floor. Doom's format has none.")
    angle = Number("The way it faces, in degrees anticlockwise from east.")
    id = Number("The number by which specials name it. Doom's format has none.")
    special = Number("Its action, by the game's number. Doom's format has none.")
    args = Arguments("The special's five arguments. Doom's format has none.")
    flags = FlagSet('A frozen set of UDMF\'s names, such as "skill3" and "ambush".')


class Vertices(Records[Vertex]):
    _kind, _record = "vertex", Vertex

    def add(self, x: float, y: float) -> Vertex:
        return self._add(x=x, y=y)


class Sectors(Records[Sector]):
    _kind, _record = "sector", Sector

    def add(
        self,
        floor: int = 0,
        ceiling: int = 128,
        *,
        floor_flat: str = "FLOOR4_8",
        ceiling_flat: str = "CEIL3_5",
        light: int = 160,
        special: int = 0,
        tag: int = 0,
    ) -> Sector:
        flats = {"floor_flat": floor_flat, "ceiling_flat": ceiling_flat}
        return self._add(
            floor=floor, ceiling=ceiling, light=light, special=special, tag=tag, **flats
        )


class Sidedefs(Records[Sidedef]):
    _kind, _record = "sidedef", Sidedef

    def add(
        self,
        sector: Sector | int,
        *,
        upper: str = "-",
        lower: str = "-",
        middle: str = "-",
        offset_x: int = 0,
        offset_y: int = 0,
    ) -> Sidedef:
        textures = {"upper": upper, "lower": lower, "middle": middle}
        return self._add(sector=sector, offset_x=offset_x, offset_y=offset_y, **textures)


class Linedefs(Records[Linedef]):
    _kind, _record = "linedef", Linedef

    def add(
        self,
        start: Vertex | int,
        end: Vertex | int,
        front: Sidedef | int,
        back: Sidedef | int | None = None,
        *,
        special: int = 0,
        tag: int = 0,
        args: Sequence[int] = (),
        flags: Iterable[str] | None = None,
    ) -> Linedef:
        """Append a linedef, and return it. One with a back gets the flag "twosided".

        Without `flags`, one with no back is "blocking", and one with a special of Hexen's is
        triggered by "playercross".
        """
        if flags is None:
            flags = ["blocking"] * (back is None)
            flags += ["playercross"] * (special != 0 and self._edits.map.has_hexen_specials)
        # The tag may set an argument, and the back a flag, so each comes after those.
        action = {"special": special, "args": args, "tag": tag}
        return self._add(start=start, end=end, front=front, **action, flags=flags, back=back)


class Things(Records[Thing]):
    _kind, _record = "thing", Thing

    def add(
        self,
        type: int,
        x: float,
        y: float,
        angle: int = 0,
        *,
        z: float = 0,
        id: int = 0,
        special: int = 0,
        args: Sequence[int] = (),
        flags: Iterable[str] | None = None,
    ) -> Thing:
        """Append a thing, and return it. Without `flags` it is in every skill, mode and class."""
        if flags is None:
            flags = _EVERY_GAME + _EVERY_CLASS * self._edits.map.has_hexen_specials
        action = {"id": id, "special": special, "args": args}
        return self._add(type=type, x=x, y=y, z=z, angle=angle, flags=flags, **action)

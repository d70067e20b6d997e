"""Draws maps for the tests, the benchmarks and the sample. It shares no code with bspforge."""

import json
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

Point = tuple[int, int]
Lumps = list[tuple[str, bytes]]

NO_SIDE = 0xFFFF
BLOCKING, TWO_SIDED = 1, 4


@dataclass
class Sector:
    floor: int = 0
    ceiling: int = 128
    floor_flat: str = "FLOOR4_8"
    ceiling_flat: str = "CEIL3_5"
    light: int = 192
    special: int = 0
    tag: int = 0


@dataclass
class Side:
    sector: int
    upper: str = "-"
    lower: str = "-"
    middle: str = "-"


@dataclass
class Line:
    start: int
    end: int
    front: int
    back: int
    flags: int
    special: int = 0
    tag: int = 0
    args: tuple[int, ...] = ()  # after the first, which is `tag`
    keys: dict[str, object] = field(default_factory=dict)  # further ones, for UDMF


def rectangle(left: int, bottom: int, right: int, top: int) -> list[Point]:
    """Clockwise, so that the lines' fronts face inward."""
    return [(left, bottom), (left, top), (right, top), (right, bottom)]


@dataclass
class Drawing:
    hexen: bool = False
    udmf: bool = False  # coordinates may then be fractional
    namespace: str = "zdoom"
    vertices: list[Point] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    sides: list[Side] = field(default_factory=list)
    sectors: list[Sector] = field(default_factory=list)
    things: list[tuple[int, int, int, int]] = field(default_factory=list)  # x, y, angle, type
    _numbers: dict[Point, int] = field(default_factory=dict)
    _walls: dict[tuple[Point, Point], Line] = field(default_factory=dict)

    def sector(self, **properties) -> int:
        self.sectors.append(Sector(**properties))
        return len(self.sectors) - 1

    def vertex(self, point: Point) -> int:
        if point not in self._numbers:
            self._numbers[point] = len(self.vertices)
            self.vertices.append(point)
        return self._numbers[point]

    def side(self, sector: int | None, **textures: str) -> int:
        if sector is None:
            return NO_SIDE
        if len(self.sides) == NO_SIDE:  # only UDMF gets this far; the number stays unused
            self.sides.append(Side(sector))
        self.sides.append(Side(sector, **textures))
        return len(self.sides) - 1

    def line(self, a, b, front, back=None, texture="STARTAN3", **properties) -> Line:
        """A line from a to b, with sector `front` on its right."""
        look = {"middle": texture} if back is None else {"upper": texture, "lower": texture}
        properties.setdefault("flags", BLOCKING if back is None else TWO_SIDED)
        sides = self.side(front, **look), self.side(back, **look)
        self.lines.append(Line(self.vertex(a), self.vertex(b), *sides, **properties))
        return self.lines[-1]

    def loop(self, points, front, back=None, **properties) -> list[Line]:
        pairs = zip(points, [*points[1:], points[0]], strict=True)
        return [self.line(a, b, front, back, **properties) for a, b in pairs]

    def room(self, points: list[Point], texture="STARTAN3", **properties) -> int:
        """A new sector inside a clockwise outline, open to the rooms that share its walls."""
        sector = self.sector(**properties)
        for a, b in zip(points, [*points[1:], points[0]], strict=True):
            if shared := self._walls.pop((b, a), None):
                front = self.sides[shared.front]
                front.upper, front.lower, front.middle = front.middle, front.middle, "-"
                shared.back = self.side(sector, upper=texture, lower=texture)
                shared.flags = TWO_SIDED
            else:
                self._walls[a, b] = self.line(a, b, sector, texture=texture)
        return sector

    def _blocks(self) -> Iterator[tuple[str, dict[str, object]]]:
        skills = dict.fromkeys(["single", *(f"skill{n}" for n in range(1, 6))], True)
        for x, y, angle, kind in self.things:
            yield "thing", {"x": float(x), "y": float(y), "angle": angle, "type": kind} | skills
        for x, y in self.vertices:
            yield "vertex", {"x": float(x), "y": float(y)}
        for n in self.lines:
            keys = {"v1": n.start, "v2": n.end, "sidefront": n.front, "sideback": n.back}
            keys = {key: i for key, i in keys.items() if i != NO_SIDE or key[0] == "v"}
            keys.setdefault("sidefront", -1)
            rare = {"blocking": n.flags & BLOCKING > 0, "twosided": n.flags & TWO_SIDED > 0}
            rare |= {"special": n.special, "arg0": n.tag}
            rare |= {f"arg{i}": value for i, value in enumerate(n.args, 1)} | n.keys
            yield "linedef", keys | {key: value for key, value in rare.items() if value}
        for s in self.sides:
            textures = {"texturetop": s.upper, "texturebottom": s.lower, "texturemiddle": s.middle}
            yield "sidedef", {"sector": s.sector} | {k: v for k, v in textures.items() if v != "-"}
        for s in self.sectors:
            keys = {"heightfloor": s.floor, "heightceiling": s.ceiling, "lightlevel": s.light}
            keys |= {"texturefloor": s.floor_flat, "textureceiling": s.ceiling_flat}
            yield "sector", keys | {"special": s.special, "id": s.tag}

    def textmap(self, namespace: str = "") -> str:
        blocks = (
            f"{kind}\n{{\n" + "".join(f"{k} = {json.dumps(v)};\n" for k, v in keys.items()) + "}\n"
            for kind, keys in self._blocks()
        )
        return "\n".join([f'namespace = "{namespace or self.namespace}";\n', *blocks])

    def lumps(self, name: str = "MAP01") -> Lumps:
        """The map as an editor saves it before any nodes are built."""
        if self.udmf:
            return [(name, b""), ("TEXTMAP", self.textmap().encode()), ("ENDMAP", b"")]
        if self.hexen:
            things = [struct.pack("<7h6x", 0, x, y, 0, a, t, 0x7E7) for x, y, a, t in self.things]
        else:
            things = [struct.pack("<5h", *thing, 7) for thing in self.things]

        def linedef(n: Line) -> bytes:
            head, sides = (n.start, n.end, n.flags, n.special, n.tag), (n.front, n.back)
            if self.hexen:
                return struct.pack("<3H2B4s2H", *head, bytes(n.args), *sides)
            return struct.pack("<7H", *head, *sides)

        records = {
            "THINGS": things,
            "LINEDEFS": map(linedef, self.lines),
            "SIDEDEFS": [
                struct.pack("<4x8s8s8sH", *map(str.encode, (s.upper, s.lower, s.middle)), s.sector)
                for s in self.sides
            ],
            "VERTEXES": [struct.pack("<2h", *vertex) for vertex in self.vertices],
            "SECTORS": [
                struct.pack(
                    "<2h8s8s", s.floor, s.ceiling, s.floor_flat.encode(), s.ceiling_flat.encode()
                )
                + struct.pack("<3H", s.light, s.special, s.tag)
                for s in self.sectors
            ],
        }
        if self.hexen:
            records["BEHAVIOR"] = [b"ACS\0", struct.pack("<3i", 8, 0, 0)]
        return [(name, b""), *((lump, b"".join(rows)) for lump, rows in records.items())]


def pack_wad(lumps: Lumps, kind: bytes = b"PWAD") -> bytes:
    directory, at = [], 12
    for name, data in lumps:
        directory.append(struct.pack("<ii8s", at, len(data), name.encode("latin-1")))
        at += len(data)
    header = kind + struct.pack("<ii", len(lumps), at)
    return b"".join([header, *(data for _, data in lumps), *directory])


def texture_lumps(textures: dict, strife: bool = False) -> Lumps:
    """PNAMES and TEXTURE1. A texture is its width, its height, and its patches' x, y and name."""
    names = list(dict.fromkeys(name for *_, parts in textures.values() for *_, name in parts))
    head, part = ("<8s4x3H", "<3h") if strife else ("<8s4x2H4xH", "<3h4x")
    bodies = [
        struct.pack(head, name.encode(), width, height, len(parts))
        + b"".join(struct.pack(part, x, y, names.index(each)) for x, y, each in parts)
        for name, (width, height, parts) in textures.items()
    ]
    starts = [4 + 4 * len(bodies) + sum(map(len, bodies[:n])) for n in range(len(bodies))]
    return [
        ("PNAMES", struct.pack("<I" + "8s" * len(names), len(names), *map(str.encode, names))),
        ("TEXTURE1", struct.pack(f"<I{len(starts)}I", len(starts), *starts) + b"".join(bodies)),
    ]


def read_wad(path: Path) -> Lumps:
    data = path.read_bytes()
    count, start = struct.unpack_from("<ii", data, 4)
    entries = struct.iter_unpack("<ii8s", data[start : start + 16 * count])
    return [(name.rstrip(b"\0").decode("latin-1"), data[at : at + n]) for at, n, name in entries]


def maps_in(lumps: Lumps) -> dict[str, dict[str, bytes]]:
    """The lumps of each built map."""
    maps = {}
    for i, (name, _) in enumerate(lumps):
        if name == "THINGS":
            size = 11 if [name for name, _ in lumps[i + 10 : i + 11]] == ["BEHAVIOR"] else 10
            maps[lumps[i - 1][0]] = dict(lumps[i : i + size])
        elif name == "TEXTMAP":
            maps[lumps[i - 1][0]] = dict(takewhile(lambda lump: lump[0] != "ENDMAP", lumps[i:]))
    return maps


def take_apart(iwad: Path, folder: Path, flags: str = "") -> None:
    """Makes a project of an IWAD: a WAD for each map, all called MAP01, and one for the rest."""
    lumps = read_wad(iwad)
    maps = maps_in(lumps)
    (folder / "maps").mkdir(parents=True)
    for name, own in maps.items():
        (folder / "maps" / f"{name}.wad").write_bytes(pack_wad([("MAP01", b""), *own.items()]))
    in_maps = {*maps}.union(*maps.values())
    (folder / "art.wad").write_bytes(pack_wad([lump for lump in lumps if lump[0] not in in_maps]))
    lines = ['output = "build/game.wad"', "standalone = true", 'resources = ["art.wad"]']
    lines += "[build]", flags, "[maps]", *(f'{name} = "maps/{name}.wad"' for name in maps)
    (folder / "bspforge.toml").write_text("\n".join(lines))


def corridor(length: int, **more) -> Drawing:
    """Square sectors in a row, eastward. `doorway` finds the line between two."""
    drawing = Drawing(**more)
    for i in range(length):
        drawing.room(rectangle(64 * i, 0, 64 * i + 64, 64))
    return drawing


def doorway(west: int) -> int:
    """In a corridor: the line with sector `west` in front and the next behind."""
    return 2 if west == 0 else 3 * west + 2

"""Small IWADs and PWADs, and a check of a drawing with them."""

import bspforge
from kit.pictures import PLAYPAL, block, patch
from mapkit import Drawing, pack_wad, rectangle, texture_lumps

FLAT = bytes(4096)
PATCHES = {
    "WALL": block(64, 128, 1),
    "LOW": block(64, 16, 2),
    "BARS": patch(128, [[(0, [3] * 32), (96, [3] * 32)]] * 64),
}
# Each with its width, its height, and its patches' x, y and name.
TEXTURES = {
    "BLANK": (64, 128, [(0, 0, "WALL")]),
    "STARTAN3": (64, 128, [(0, 0, "WALL")]),
    "STEP": (64, 16, [(0, 0, "LOW")]),
    "GRATE": (64, 128, [(0, 0, "BARS")]),
    "SIGN": (128, 128, [(0, 0, "WALL"), (64, 0, "WALL"), (64, 40, "LOW")]),
}


def game_lumps(*marks, strife=False):
    """The art that a Drawing uses, and empty lumps that tell the game."""
    flats = [(name, FLAT) for name in ("FLOOR4_8", "CEIL3_5", "F_SKY1")]
    return [
        ("PLAYPAL", PLAYPAL),
        *((name, b"") for name in marks),
        *texture_lumps(TEXTURES, strife),
        *PATCHES.items(),
        *[("F_START", b""), *flats, ("F_END", b"")],
    ]


def hall(*things, **more):
    """A room of 512 by 512 with a start, an exit, and things given as x, y and type."""
    drawing = Drawing(**more)
    drawing.room(rectangle(0, 0, 512, 512))
    drawing.lines[3].special = 75 if more else 11
    drawing.things += [(64, 64, 0, 1), *((x, y, 0, kind) for x, y, kind in things)]
    return drawing


def check_project(folder, drawing, lumps=(), iwad=None, name="MAP01", **options):
    """Builds and checks map.wad. `iwad` is a path or lumps; by default, `game_lumps`."""
    if iwad is None or isinstance(iwad, list):
        (folder / "game.wad").write_bytes(pack_wad(iwad or game_lumps(), b"IWAD"))
        iwad = folder / "game.wad"
    own = drawing if isinstance(drawing, list) else drawing.lumps(name)
    (path := folder / "map.wad").write_bytes(pack_wad([*own, *lumps]))
    bspforge.build(path)
    return bspforge.check(path, bspforge.CheckOptions(iwad=iwad or None, step=1024, **options))


def found(report, kind):
    return [finding for finding in report.maps[0].findings if finding.kind == kind]


def severities(report, kind):
    return [finding.severity for finding in found(report, kind)]

"""Draws the maps and the art of examples/Outpost. Its text files are kept as they are."""

import struct
from pathlib import Path

import make_sample
from mapkit import Drawing, Lumps, pack_wad, rectangle, texture_lumps

FOLDER = Path(__file__).resolve().parent.parent / "examples" / "Outpost"
YELLOW, BLACK, GREY, DARK_GREY = 161, 0, 100, 110  # in Doom's palette


def stripes(x: int, y: int) -> int:
    return YELLOW if (x + y) % 32 < 16 else BLACK


def patch(width: int, height: int) -> bytes:
    columns = [
        bytes([0, height, 0, *(stripes(x, y) for y in range(height)), 0, 0xFF])
        for x in range(width)
    ]
    starts = (8 + 4 * width + x * len(columns[0]) for x in range(width))
    return struct.pack(f"<4h{width}I", width, height, 0, 0, *starts) + b"".join(columns)


def textures() -> Lumps:
    """Only the new one; `make` joins it to the game's."""
    lists = texture_lumps({"HAZARD": (32, 128, [(0, 0, "STRIPES")])})
    return [*lists, ("PP_START", b""), ("STRIPES", patch(32, 128)), ("PP_END", b"")]


def depot() -> Drawing:
    level = Drawing()
    hall = level.room(rectangle(0, 0, 768, 512), "BROWN1", ceiling=160, floor_flat="TILES")
    for x, y in rectangle(192, 128, 512, 320):
        level.loop(rectangle(x, y, x + 64, y + 64)[::-1], hall, texture="HAZARD")
    level.lines[2].special = 11
    level.sides[level.lines[2].front].middle = "SW1BRN1"
    level.things += [(64, 256, 0, 1), (160, 256, 0, 2001), (672, 256, 180, 3001)]
    return level


def tiles() -> bytes:
    return bytes(GREY if x % 32 and y % 32 else DARK_GREY for y in range(64) for x in range(64))


if __name__ == "__main__":
    for name, data in {
        "maps/hall.wad": pack_wad(make_sample.draw().lumps()),
        "maps/depot.wad": pack_wad(depot().lumps()),
        "textures.wad": pack_wad(textures()),
        "lumps/flats/tiles.lmp": tiles(),
    }.items():
        (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / name).write_bytes(data)

"""Draws examples/sample.wad: a Doom II map without nodes, with a pool of deep water in its hall."""

import math
from pathlib import Path

from mapkit import Drawing, pack_wad, rectangle

SAMPLE = Path(__file__).resolve().parent.parent / "examples" / "sample.wad"


def ring(x: int, y: int, radius: int, corners: int) -> list[tuple[int, int]]:
    """Anticlockwise."""
    angles = (math.tau * (i + 0.5) / corners for i in range(corners))
    return [(x + round(radius * math.cos(a)), y + round(radius * math.sin(a))) for a in angles]


def draw() -> Drawing:
    level = Drawing()
    outline = [(-256, -448), (-448, -256), (-448, 256), (-256, 448), (-64, 448), (64, 448)]
    outline += [(256, 448), (448, 256), (448, -256), (256, -448)]
    hall = level.room(outline, "STONE2", ceiling=224, floor_flat="FWATER1", ceiling_flat="F_SKY1")
    for x, y in rectangle(-240, -240, 240, 240):
        level.loop(ring(x, y, 40, 6), hall, texture="SUPPORT3")
    pool = level.sector(floor=-24, ceiling=224, floor_flat="FWATER1", ceiling_flat="F_SKY1")
    level.loop(ring(0, 0, 128, 8)[::-1], pool, pool)

    for step in range(6):
        south = 448 + 32 * step
        level.room(rectangle(-64, south, 64, south + 32), floor=16 + 16 * step, ceiling=208)
    level.room([(-64, 640), (-64, 768), (64, 768), (64, 640)], floor=96, ceiling=208)
    level.room([(64, 640), (64, 768), (512, 832), (512, 704)], floor=96, ceiling=208, light=144)
    vault = [(512, 704), (512, 832), (768, 832), (768, 384), (704, 384), (640, 384), (576, 384)]
    level.room(vault, "BROWN1", floor=80, ceiling=240)
    exit_switch = level.lines[-3]
    exit_switch.special = 11
    level.sides[exit_switch.front].middle = "SW1BRN1"
    level.things += [(0, -352, 90, 1), (0, 0, 270, 2035), (672, 480, 90, 3001), (0, 704, 0, 2001)]
    return level


if __name__ == "__main__":
    SAMPLE.write_bytes(pack_wad(draw().lumps()))

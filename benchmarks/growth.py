"""Maps on which a naive stage grows faster than the map does, beside ZDBSP in one run."""

import argparse
import random
import sys
import tempfile
from itertools import product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

from mapkit import BLOCKING, TWO_SIDED, Drawing, pack_wad, rectangle
from measure import FORGE, Run, print_table, race


def leaning_pillars() -> Drawing:
    """10,000 square pillars in one hall, hardly two of whose walls are in line."""
    rng, drawing = random.Random(1), Drawing()
    hall = drawing.room(rectangle(-8200, -8200, 8200, 8200))
    for x, y in product(range(-8000, 8000, 160), repeat=2):
        along, across = rng.randrange(8, 40), rng.randrange(8, 40)
        turns = (along, across), (-across, along), (-along, -across), (across, -along)
        drawing.loop([(x + dx, y + dy) for dx, dy in turns], hall)
    return drawing


def long_diagonals() -> Drawing:
    """8,000 parallel fences across the map, each of whose boxes overlaps every other."""
    drawing = Drawing()
    yard = drawing.room(rectangle(-16200, -15200, 16200, 15200))
    for x in range(0, 16000, 2):
        drawing.line((x - 16000, -14000), (x, 14000), yard, yard, flags=BLOCKING | TWO_SIDED)
    return drawing


def open_grid() -> Drawing:
    """10,000 sectors that all see each other."""
    drawing = Drawing()
    for x, y in product(range(0, 6400, 64), repeat=2):
        drawing.room(rectangle(x, y, x + 64, y + 64), floor=(x + y) % 7)
    return drawing


# Each with our flags and ZDBSP's.
CASES = {
    leaning_pillars: ("--reject zero --format xnod", "-R -X"),
    long_diagonals: ("--reject zero", "-R"),
    open_grid: ("", "-R"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds, rows = parser.parse_args().rounds, []
    with tempfile.TemporaryDirectory() as folder:
        wad, output = Path(folder, "in.wad"), Path(folder, "out.wad")
        for draw, (ours, theirs) in CASES.items():
            wad.write_bytes(pack_wad(draw().lumps()))
            peer = Run("zdbsp", ["zdbsp", *theirs.split(), wad, "-o", output])
            forge = Run("bspforge", [*FORGE, wad, "-o", output, *ours.split()])
            race([peer, forge], rounds)
            rows.append(
                {"map": f"`{draw.__name__}`", "flags": f"`{ours}`" if ours else "none"}
                | {"seconds": forge.seconds, "to ZDBSP": forge.seconds / peer.seconds}
            )
    print_table(rows)


if __name__ == "__main__":
    main()

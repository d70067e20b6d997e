"""Feeds damaged WADs to the reader and the level model, which may raise only BspforgeError.

PYTHONPATH=tools python3 tools/run.py python tests/fuzz/wad_reader.py RUNS [FIRST_SEED]
"""

import random
import sys

from bspforge import BspforgeError
from bspforge._base.wad import decode_wad
from bspforge._doom.map.entries import LUMP_ORDER, find_maps
from bspforge._doom.map.model import TWO_SIDED, Map
from mapkit import corridor, pack_wad

NAMES = [*LUMP_ORDER, "TEXTMAP", "ENDMAP", "ZNODES", "LEAFS", "MAP02", "", "\x1b\xff"]
NUMBERS = [b"\0\0", b"\xff\xff", b"\xff\x7f", b"\0\x80", b"\xff\xff\xff\x7f", b"\xff\xff\xff\xff"]
WORDS = rb'{ } ; = " \ /* */ // - . e 0x -1 -2 1e99 65535 2147483648 true sector{} v1=0;'.split()


def seeds():
    drawings = corridor(2), corridor(2, hexen=True), corridor(2, udmf=True)
    for drawing in drawings:
        drawing.things.append((32, 32, 0, 1))
    return [drawing.lumps() for drawing in drawings]


def damage(data, rng):
    at = rng.randint(0, len(data))
    new = rng.choice([rng.choice(NUMBERS), rng.choice(WORDS), rng.randbytes(1), b""])
    return data[:at] + new + data[at + rng.choice([len(new), len(new), 0, 1, 14, len(data)]) :]


def mutate(lumps, rng):
    lumps = list(lumps)
    for _ in range(rng.randint(1, 3)):
        i = rng.randrange(len(lumps))
        name, data = lumps[i]
        match rng.randrange(10):
            case 0:
                lumps[i] = rng.choice(NAMES), data
            case 1:
                lumps.insert(i + 1, (rng.choice(NAMES), rng.choice(lumps)[1]))
            case 2:
                lumps.insert(rng.randrange(len(lumps)), lumps.pop(i))
            case 3 | 4 if values := data.split(b"= ")[1:]:
                old = rng.choice(values).partition(b";")[0]
                lumps[i] = name, data.replace(b"= " + old, b"= " + rng.choice(WORDS), 1)
            case _:
                lumps[i] = name, damage(data, rng)
    wad = pack_wad(lumps)
    return damage(wad, rng) if rng.random() < 0.3 else wad


def read_everything(wad):
    """Whether it was accepted. Whatever is accepted must be safe to follow."""
    try:
        levels = [Map(entry) for entry in find_maps(decode_wad(wad).lumps)]
    except BspforgeError as error:
        message = str(error)
    else:
        for level in levels:
            follow(level)
        return True
    assert message.isprintable()
    return False


def follow(level):
    level.drop_added_vertices()
    lines, (xs, ys) = level.linedefs, level.coordinates()
    assert all(0 <= i < len(xs) == len(ys) for end in ("start", "end") for i in lines.column(end))
    sectors = {*level.sectors_on("front"), *level.sectors_on("back")}
    assert sectors <= {None, *range(len(level.sectors))}
    assert len(level.tags()) == len(level.flagged(TWO_SIDED)) == len(lines)
    assert all(len(level.arguments(i)) == 5 for i in range(len(lines)))
    assert len(level.sidedefs.texts("middle")) == len(level.sidedefs)
    assert len(level.thing_types()) <= len(level.things)


if __name__ == "__main__":
    runs, first = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0
    originals, accepted = seeds(), 0
    for seed in range(first, first + runs):
        try:
            accepted += read_everything(mutate(originals[seed % 3], random.Random(seed)))
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    print(f"{runs:,} runs, {accepted:,} accepted")

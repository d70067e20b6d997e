"""Reads sectors' heights out of dsda-doom, from the games that a demo makes it save."""

import struct

from kit.engines import run_engine
from kit.programs import iwad

# The first two sectors of a map must have these heights, by which its table is found in a save.
MARKS = (-777, 555), (-778, 556)

_SAVES = 2
_OPTIONS = [1, 0, 1, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 128, 0, 1, 1, 0, 1, 0]
_COMPATIBILITY = [int(i in (12, 15, 21, 22, 24)) for i in range(25)]  # MBF21's defaults


def _demo(tics, checkpoints, vanilla):
    """In dsda-doom's own format, in which a tic can save the game before it runs."""
    header = bytes([255, 0x1D, *b"DSDA", 0xE6, 1]) + bytes(8)
    if vanilla:
        header += bytes([109, 3, 1, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0])
    else:
        header += bytes(
            [221, 0x1D, *b"MBF", 0xE6, 0, 3, 1, 1, 0, 0, *_OPTIONS, 25, *_COMPATIBILITY]
        )
        header += bytes([1]) + bytes(31)
    for tic, (forward, use) in enumerate(tics):
        saving = (_SAVES, checkpoints.index(tic)) if tic in checkpoints else (0,)
        header += bytes([forward & 0xFF, 0, 0, *[0] * (not vanilla), 2 * use, *saving])
    return header + b"\x80"


def _sectors(save, count):
    first, second = (save.index(struct.pack("<2i", a << 16, b << 16)) for a, b in MARKS)
    rows = (struct.unpack_from("<2i6xh", save, first + i * (second - first)) for i in range(count))
    return [[floor / 65536, ceiling / 65536, special] for floor, ceiling, special in rows]


def sectors_in_dsda(wad, count, tics, checkpoints, vanilla=False):
    """After so many tics, each sector's floor, ceiling and special. A tic is (forward, use)."""
    folder = wad.parent
    (folder / "run.lmp").write_bytes(_demo(tics, checkpoints, vanilla))
    arguments = "-iwad", iwad("freedoom2"), "-file", wad, "-save", folder, "-nodraw"
    log = run_engine("dsda-doom", folder, *arguments, "-fastdemo", "run.lmp")
    saves = sorted(folder.rglob("*.dsg"), key=lambda path: (len(path.name), path.name))
    assert len(saves) == len(checkpoints), log
    return [_sectors(path.read_bytes(), count) for path in saves]

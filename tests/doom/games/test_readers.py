"""Pruning, the view counter and the browser game agree, as they read one table."""

import pytest

from bspforge._base.wad import decode_wad
from bspforge._doom.map.doors import open_heights
from bspforge._doom.map.entries import find_maps
from bspforge._doom.map.model import Map
from bspforge._doom.map.movers import movable_sectors
from bspforge._doom.play.hexen_specials import as_doom
from mapkit import corridor, doorway, pack_wad


def level_of(drawing):
    [entry] = find_maps(decode_wad(pack_wad(drawing.lumps())).lumps)
    return Map(entry)


@pytest.mark.parametrize(
    ("hexen", "special", "moves"),
    [(False, 14, True), (False, 142, True), (False, 9, False), (True, 78, True), (True, 14, False)],
)
def test_timed_doors(hexen, special, moves):
    drawing = corridor(3, hexen=hexen)
    drawing.sectors[1].ceiling, drawing.sectors[1].special = 0, special
    level = level_of(drawing)
    assert movable_sectors(level) == ({1} if moves else set())
    assert open_heights(level)[1] == (0, 124 if moves else 0)


@pytest.mark.parametrize(
    ("special", "count"),
    [(1, 1), (0x3C07, 1), (11, 0), (252, 0), (2, 3), (0x3C01, 3), (300, 3), (156, 1), (155, 3)],
)
def test_how_many_sectors_an_untagged_line_may_move(special, count):
    drawing = corridor(3)
    drawing.lines[doorway(0)].special = special
    assert len(movable_sectors(level_of(drawing))) == count


@pytest.mark.parametrize(
    ("special", "flags", "tag", "rule"),
    [
        (12, 0x600, 0, 1),
        (12, 0x600, 5, 63),
        (11, 0, 5, 2),
        (238, 0x400, 5, 101),
        (62, 0x200, 5, 88),
        (244, 0x600, 0, 51),
        (23, 0, 5, 0),
        (80, 0, 5, 0),
    ],
)
def test_the_nearest_of_dooms_specials_to_hexens(special, flags, tag, rule):
    drawing = corridor(2, hexen=True)
    line = drawing.lines[doorway(0)]
    line.special, line.tag, line.flags = special, tag, line.flags | flags
    assert as_doom(level_of(drawing), doorway(0)) == (rule, tag)

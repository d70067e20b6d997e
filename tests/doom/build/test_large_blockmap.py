"""A map whose whole blockmap is out of vanilla's reach."""

import struct

import pytest

import bspforge
from kit.judge import listed
from mapkit import Drawing, rectangle

SIDE = 177  # blocks, whose offsets leave vanilla room for some 1,400 words of lists
COUNT = 600


def hall(flags=0x44, **marks):
    """Four walls, and short lines that by default only block sound, each in a block of its own."""
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 128 * SIDE - 10, 128 * SIDE - 10))
    for i in range(COUNT):
        x, y = 300 + 256 * (i % 40), 300 + 256 * (i // 40)
        drawing.line((x, y), (x + 16, y), 0, 0, flags=flags, **marks)
    return drawing


def one_list(lines, padding=0, side=SIDE):
    """A blockmap whose blocks all have the same list."""
    offsets = [4 + side * side + padding] * side * side
    words = [0, 0, side, side, *offsets, *[0] * padding, 0, *lines, 0xFFFF]
    return struct.pack(f"<{len(words)}H", *words)


EVERY_LINE = range(4 + COUNT)


def saved(drawing, blockmap):
    return [*drawing.lumps(), ("BLOCKMAP", blockmap)]


@pytest.mark.parametrize("options", [{}, {"format": "vanilla"}])
def test_it_is_pruned_if_it_fits_then(forge, options):
    built = forge(hall(), **options)
    assert (listed(built), list(built.notices)) == ({0, 1, 2, 3}, ["pruned-blockmap"])
    assert forge(built.wad, **options).wad == built.wad


@pytest.mark.parametrize(
    ("options", "notice"),
    [({"format": "xnod"}, "empty-blockmap"), ({"big_blockmap": True}, "big-blockmap")],
)
def test_a_map_for_ports_is_pruned_only_if_its_old_one_fitted(forge, options, notice):
    assert list(forge(hall(), **options).notices) == [notice]
    assert list(forge(saved(hall(), one_list(range(4))), **options).notices) == ["pruned-blockmap"]


@pytest.mark.parametrize("options", [{}, {"format": "vanilla"}, {"big_blockmap": True}])
def test_an_old_one_that_is_right_stays(forge, options):
    old = one_list(EVERY_LINE)
    drawing = hall(flags=5)
    drawing.line((50, 50), (60, 60), 0, 0)  # it need not be listed
    built = forge(saved(drawing, old), **options)
    assert (built.lumps["BLOCKMAP"], list(built.notices)) == (old, ["kept-blockmap"])
    assert built.report.effects == {}
    assert forge(built.wad, **options).wad == built.wad


def test_zennode_keeps_it_too(zennode):
    old = one_list(EVERY_LINE) + b"\0"
    assert zennode(saved(hall(special=97), old), "-bh").lumps["BLOCKMAP"] == old


@pytest.mark.parametrize("merged_before", [False, True])
def test_it_may_list_merged_lines_or_their_stand_in(forge, merged_before):
    drawing = hall(flags=5)
    for x in (50, 60):
        drawing.line((x, 50), (x + 10, 50), 0, 0, flags=5)
    run = [len(drawing.lines) - 2, len(drawing.lines) - 1]
    if merged_before:
        drawing.line((50, 50), (70, 50), 0, 0, flags=5, tag=998)
    old = one_list([*EVERY_LINE, *([run[1] + 1] if merged_before else run)])
    built = forge(saved(drawing, old), merge_lines="none" if merged_before else "walls")
    assert built.lumps["BLOCKMAP"] == old


@pytest.mark.parametrize(
    "old",
    [
        one_list(EVERY_LINE[:-1]),
        one_list([*EVERY_LINE, len(EVERY_LINE)]),
        one_list(EVERY_LINE, side=SIDE - 1),
        one_list(EVERY_LINE)[:-2],
        b"\1",
    ],
    ids=["a new line", "a deleted line", "a smaller grid", "no end", "no header"],
)
def test_one_that_is_wrong_does_not(forge, old):
    built = forge(saved(hall(flags=5), old))
    assert (built.lumps["BLOCKMAP"], list(built.notices)) == (b"", ["empty-blockmap"])


def test_one_with_unsigned_offsets_stays_unless_the_map_must_suit_vanilla(forge):
    lumps = saved(hall(flags=5), old := one_list(EVERY_LINE, padding=2000))
    built = forge(lumps)
    assert built.lumps["BLOCKMAP"] == old
    assert "only ports" in built.notices["kept-blockmap"].message
    with pytest.raises(bspforge.BspforgeError, match="BLOCKMAP does not fit"):
        forge(lumps, format="vanilla")

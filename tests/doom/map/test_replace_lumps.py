"""Where a map's new lumps go."""

from bspforge._base.wad import Lump
from bspforge._doom.map.entries import find_maps, replace_lumps


def changed(names, change):
    lumps = [Lump(name.encode(), b"old") for name in names.split()]
    result = replace_lumps(lumps, [(find_maps(lumps)[0], change)])
    return " ".join(lump.stored_name.decode() + "*" * (lump.data != b"old") for lump in result)


def test_a_udmf_map_keeps_its_order_and_gets_new_lumps_before_endmap():
    names = "A MAP01 TEXTMAP odd REJECT BLOCKMAP odd BEHAVIOR endmap B"
    change = {"ZNODES": b"", "REJECT": b"new", "BLOCKMAP": None, "SEGS": None}
    assert changed(names, change) == "A MAP01 TEXTMAP odd REJECT* odd BEHAVIOR ZNODES* endmap B"


def test_no_stale_copy_of_a_repeated_lump_is_left():
    names = "MAP01 TEXTMAP ZNODES REJECT ZNODES REJECT ENDMAP"
    change = {"ZNODES": b"new", "REJECT": None}
    assert changed(names, change) == "MAP01 TEXTMAP ZNODES* ZNODES* ENDMAP"


def test_a_binary_map_gets_the_engines_order():
    names = "MAP01 THINGS SECTORS LINEDEFS BLOCKMAP B"
    change = {"SEGS": b"new", "BLOCKMAP": None}
    assert changed(names, change) == "MAP01 THINGS LINEDEFS SEGS* SECTORS B"

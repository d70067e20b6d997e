"""The table of things."""

from collections import Counter

import pytest

from bspforge._doom.games import things
from bspforge._doom.games.engines import GAMES, may_be_heretic
from bspforge._doom.games.rows import lineage, numbers_in, read_rows
from bspforge._doom.games.things import thing_types
from kit.programs import iwad
from mapkit import maps_in, read_wad


@pytest.mark.parametrize("port", ["mbf21", "heretic", "strife", "zdoom"])
def test_no_type_is_listed_twice(port):
    rows = (row for each in lineage(port) for row in read_rows(each, "things"))
    listed = Counter(number for row in rows for number in numbers_in(row[0]))
    assert listed == dict.fromkeys(thing_types(port), 1)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_table_agrees_with_its_game(game):
    types = thing_types(game.name)
    starts = [types[n] for n in (*things.PLAYER_STARTS, things.DEATHMATCH_START)]
    assert {(each.radius, each.height) for each in starts} == {(things.PLAYER_RADIUS, game.height)}
    assert {each.listed for each in types.values()} - {""} == game.thing_lists.keys()
    assert all(bool(each.key) == (each.role == "key") for each in types.values())
    assert may_be_heretic(set(types)) == (game.name == "heretic")


@pytest.mark.parametrize(
    ("port", "number", "expected"),
    [
        ("doom", 7, ("spider mastermind", "monster", 128, 100, True, False)),
        ("doom", 59, ("hanging victim", "decoration", 20, 84, False, True)),
        ("mbf21", 888, ("dog", "monster", 12, 28, True, False)),
        ("heretic", 7, ("D'Sparil", "monster", 28, 100, True, False)),
        ("hexen", 8200, ("castle key", "key", 8, 20, False, False)),
        ("strife", 3006, ("sentinel", "monster", 23, 53, True, True)),
        # These two engines list the number twice, and use the first.
        ("hexen", 9, ("rock", "decoration", 20, 16, False, False)),
        ("strife", 54, ("pillar", "obstacle", 16, 128, True, False)),
    ],
)
def test_sizes_and_roles(port, number, expected):
    each = thing_types(port)[number]
    assert (each.name, each.role, each.radius, each.height, each.solid, each.hanging) == expected


def test_freedoom_uses_only_known_things():
    lumps = [level["THINGS"] for level in maps_in(read_wad(iwad("freedoom2"))).values()]
    used = {number for lump in lumps for number in memoryview(lump).cast("H")[3::5]}
    assert len(used) > 100
    assert used - thing_types("doom").keys() <= {32000}  # an editor's camera

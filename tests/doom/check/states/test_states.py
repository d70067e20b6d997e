"""The heights and flats that play brings about."""

import struct
from contextlib import closing

import pytest

import bspforge
from bspforge._base.machine import start_pool
from bspforge._doom.check.states.play import play_states
from bspforge._doom.check.subject import read_subject
from bspforge._doom.map.entries import load_maps
from mapkit import corridor, doorway, pack_wad

LOWER, LIFT, RAISE_24, OPEN, BLUE_DOOR = 23, 62, 15, 103, 26
BLUE_KEY, LANDING, MANCUBUS = 5, 14, 67
USED = 1 << 10  # a Hexen linedef's flag


@pytest.fixture
def states(tmp_path):
    def play(drawing, name="MAP01", args=(), **options):
        """`args` go to linedef 0, after its first."""
        lumps = dict(drawing.lumps(name))
        if args:
            lines = lumps["LINEDEFS"]
            lumps["LINEDEFS"] = lines[:8] + struct.pack("4B", *args) + lines[12:]
        (path := tmp_path / "map.wad").write_bytes(pack_wad(list(lumps.items())))
        (entry,) = load_maps(str(path), None)
        with closing(start_pool(1)[0]) as pool:
            subject = read_subject(entry, pool, bspforge.CheckOptions(**options))
            return play_states(subject)

    return play


def hall(*heights, **more):
    """Sectors in a row, each with its number as its tag. The player starts in the first."""
    drawing = corridor(len(heights), **more)
    for i, (sector, height) in enumerate(zip(drawing.sectors, heights, strict=True)):
        sector.floor, sector.ceiling = height if isinstance(height, tuple) else (height, 256)
        sector.tag, sector.floor_flat = i, "FLAT1"
    drawing.things.append((32, 32, 0, 1))
    return drawing


def act(drawing, line, special, tag):
    drawing.lines[line].special, drawing.lines[line].tag = special, tag
    return drawing


def wall(sector):
    """The sector's north wall."""
    return doorway(sector) - 1


def heights(states):
    return [{i: tuple(s[:2]) for i, s in state.changes.items()} for state in states]


@pytest.mark.parametrize(
    ("special", "expected"),
    [
        (LOWER, [(-32, 128)]),
        (102, [(64, 128)]),  # "down" to a higher floor gets there at once
        (71, [(72, 128)]),
        (18, [(64, 128)]),
        (101, [(96, 128)]),
        (55, [(88, 128)]),
        (RAISE_24, [(24, 128)]),
        (LIFT, [(-32, 128)]),
        (41, [(0, 0)]),
        (49, [(0, 8)]),
        (OPEN, [(0, 92)]),
        (50, [(0, 0)]),
        (221, []),
    ],
)
def test_where_a_switch_takes_a_sector(states, special, expected):
    drawing = act(hall(0, (-32, 96), (0, 128), 64), 0, special, 2)
    assert heights(states(drawing)) == [{2: pair} for pair in expected]


@pytest.mark.parametrize(
    ("special", "expected"),
    [
        (221, [(-32, 128)]),
        (162, [(-32, 128), (64, 128)]),
        (229, [(64, 192)]),
        (0x6000 | 7 << 7 | 1 << 6 | 2, [(32, 128)]),
        (0x4000 | 1 << 6 | 2, [(0, 256)]),
    ],
)
def test_where_one_of_booms_does(states, special, expected):
    drawing = act(hall(0, (-32, 96), (0, 128), 64), 0, special, 2)
    assert heights(states(drawing, target="boom")) == [{2: pair} for pair in expected]


@pytest.mark.parametrize(
    ("special", "args", "expected"),
    [
        (20, (8, 10, 0, 0), [(-10, 128)]),
        (35, (8, 3, 0, 0), [(24, 128)]),
        (68, (8, 2, 1, 0), [(-16, 128)]),
        (40, (8, 28, 0, 0), [(0, 100)]),
        (62, (8, 35, 0, 0), [(-24, 128)]),
        (96, (8, 16, 0, 0), [(16, 144)]),
        (29, (8, 0, 0, 0), [(64, 64)]),
        (20, (0, 10, 0, 0), []),
    ],
)
def test_where_one_of_hexens_does(states, special, args, expected):
    drawing = act(hall(0, (-32, 96), (0, 128), 64, hexen=True), 0, special, 2)
    drawing.lines[0].flags |= USED
    assert heights(states(drawing, args=args)) == [{2: pair} for pair in expected]


def test_stairs_spread_over_one_flat(states):
    drawing = act(hall(0, 0, 0, 0, 0), 0, 7, 1)
    drawing.sectors[4].floor_flat = "FLAT5"
    assert heights(states(drawing)) == [{1: (8, 256), 2: (16, 256), 3: (24, 256)}]


def test_hexens_stairs_follow_their_two_specials(states):
    drawing = act(hall(0, 0, 0, 0, 0, hexen=True), 0, 27, 1)
    drawing.lines[0].flags |= USED
    for sector, special in zip(drawing.sectors[2:], (26, 27, 27), strict=True):
        sector.special = special
    assert heights(states(drawing, args=(8, 4, 0, 0))) == [{1: (4, 256), 2: (8, 256), 3: (12, 256)}]


def test_a_floor_takes_the_flat_before_the_switch(states):
    drawing = act(hall(0, 0), 0, RAISE_24, 1)
    drawing.sectors[0].floor_flat = "NUKAGE1"
    assert states(drawing)[0].changes[1].floor_flat == b"NUKAGE1"


def test_a_switch_behind_a_wall_acts_only_after_the_wall_has_sunk(states):
    drawing = act(hall(0, 0, 256, 0, 0, 0), wall(4), RAISE_24, 5)
    assert states(drawing) == []
    first, second = states(act(drawing, 0, LOWER, 2))
    assert heights([first, second]) == [{2: (0, 256)}, {2: (0, 256), 5: (24, 256)}]
    assert [step.trigger.linedef for step in second.steps] == [0, wall(4)]


def test_two_switches_act_alone_and_together(states):
    drawing = act(act(hall(0, 0, 0), 0, RAISE_24, 1), 1, RAISE_24, 2)
    assert sorted(sorted(state.changes) for state in states(drawing)) == [[1], [1, 2], [2]]


def test_a_line_that_must_be_crossed_has_acted_in_all_states_behind_it(states):
    drawing = act(act(hall(0, 0, 0, 0, 0, 0), doorway(1), 58, 5), wall(3), RAISE_24, 4)
    assert [sorted(state.changes) for state in states(drawing)] == [[5], [4, 5]]


def test_so_has_a_line_inside_a_sector(states):
    drawing = act(hall(0, 0, 0), 0, RAISE_24, 1)
    drawing.line((16, 0), (16, 64), 0, 0, special=58, tag=2)
    assert [sorted(state.changes) for state in states(drawing)] == [[2], [1, 2]]


def test_the_player_is_not_behind_a_floor_that_bars_the_way(states):
    (state,) = states(act(hall(0, 0, 0), 0, 101, 1))
    assert set(state.reached) == {0}


def test_a_lift_leads_on_and_returns(states):
    drawing = act(act(hall(0, 128, 128, 128, 128), 0, LIFT, 1), wall(3), RAISE_24, 4)
    assert heights(states(drawing)) == [{1: (0, 256)}, {4: (152, 256)}]


@pytest.mark.parametrize(("x", "count"), [(32, 1), (160, 0)])
def test_a_locked_door_needs_its_key(states, x, count):
    drawing = act(act(hall(0, (0, 0), 0, 0), doorway(0), BLUE_DOOR, 0), wall(2), RAISE_24, 3)
    drawing.things.append((x, 32, 0, BLUE_KEY))
    assert heights(states(drawing)) == [{3: (24, 256)}] * count


def test_a_teleporter_leads_on(states):
    drawing = act(act(hall(0, 0, 256, 0, 0), doorway(0), 97, 3), wall(3), RAISE_24, 4)
    drawing.things.append((224, 32, 0, LANDING))
    assert heights(states(drawing)) == [{4: (24, 256)}]


@pytest.mark.parametrize(("name", "expected"), [("MAP07", [{1: (0, 256)}]), ("MAP08", [])])
def test_the_last_boss_lowers_a_floor(states, name, expected):
    drawing = hall(0, 64)
    drawing.sectors[1].tag = 666
    drawing.things.append((40, 32, 0, MANCUBUS))
    assert heights(states(drawing, name)) == expected


def test_a_door_closes_by_its_timer(states):
    drawing = hall(0, 0)
    drawing.sectors[1].special = 10
    (state,) = states(drawing)
    assert (heights([state]), state.steps[0].trigger.name) == (
        [{1: (0, 0)}],
        "the timer of sector 1",
    )

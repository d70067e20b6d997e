"""The same trigger leaves the same heights after the same number of tics as in dsda-doom."""

import json

import pytest

import bspforge
from kit.dsda_saves import MARKS, sectors_in_dsda
from kit.programs import iwad
from mapkit import Drawing, pack_wad, rectangle

pytestmark = pytest.mark.process

LENGTH = 400
CHECKPOINTS = [*range(1, 42, 4), *range(44, LENGTH, 21)]
USING = [(0, tic in (1, 200)) for tic in range(LENGTH)]
WALKING = [(25 * (tic < 40), False) for tic in range(LENGTH)]
STANDING = [(0, False)] * LENGTH

START, BEYOND, TARGET = 2, 3, 4  # sectors
SWITCH, MANUAL, AGAIN = 2, 6, 1  # the low bits of a generalized special, whose 0 is walked over
FLOOR, CEILING, DOOR, LOCKED, LIFT, STAIRS, CRUSHER = (
    0x6000, 0x4000, 0x3C00, 0x3800, 0x3400, 0x3000, 0x2F80,
)  # fmt: skip
OPENS = 2  # a door, when it is walked over


def yard(special=0, **more):
    """The player faces line `trigger`, between START and BEYOND. TARGET, with tag 1, lies apart
    among four neighbours of other heights; a flight of steps leads east from it."""
    drawing = Drawing(**more)
    for i, (floor, ceiling) in enumerate(MARKS):
        drawing.room(rectangle(-512, 128 * i, -448, 128 * i + 64), floor=floor, ceiling=ceiling)
    drawing.room(rectangle(0, 0, 256, 256), floor_flat="FLAT1", tag=2)
    drawing.trigger = drawing.lines[-2]
    drawing.trigger.special, drawing.trigger.tag = special, 1
    drawing.room(rectangle(256, 0, 1024, 256), ceiling=100, tag=3)
    drawing.room(rectangle(0, 1024, 64, 1088), floor=32, ceiling=161, special=7, tag=1)
    for x, y, floor, ceiling, special in (
        (-64, 0, -17, 128, 5), (0, 64, 8, 144, 0), (0, -64, 72, 200, 0), (64, 0, 101, 240, 0),
        (128, 0, 40, 240, 0), (192, 0, 48, 240, 0),
    ):  # fmt: skip
        flat = "FLOOR4_8" if x in (64, 128) else "FLAT5"
        outline = rectangle(x, 1024 + y, x + 64, 1088 + y)
        drawing.room(outline, floor=floor, ceiling=ceiling, special=special, floor_flat=flat)
    drawing.things.append((208, 128, 0, 1))
    return drawing


def control(drawing, special, tag, dx, dy=0, sector=START, **more):
    """A line apart from all, whose length and direction give a force."""
    y = -2000 - 300 * len(drawing.lines)
    drawing.line((0, y), (dx, y + dy), sector, special=special, tag=tag, **more)
    return drawing


def played(simulate, drawing, tics, **options):
    code = f"""const found = [];
      for (const [tic, [forward, use]] of {json.dumps(tics)}.entries()) {{
        if ({CHECKPOINTS}.includes(tic))
          found.push(sectors.map((s) => [s.floor, s.ceiling, s.special]));
        const [east, north] = [Math.cos, Math.sin].map((f) => f(body.angle) * forward / 25);
        run({{east, north, use}});
      }}
      return found"""
    return simulate(drawing, code, **options)


def in_dsda(tmp_path, drawing, tics, vanilla=False):
    (folder := tmp_path / "dsda").mkdir()
    (wad := folder / "map.wad").write_bytes(pack_wad(drawing.lumps()))
    bspforge.build(wad)
    states = sectors_in_dsda(wad, len(drawing.sectors), tics, CHECKPOINTS, vanilla)
    assert any(state != states[0] for state in states), "nothing happens in this map"
    return states


def first_difference(ours, theirs):
    for tic, *states in zip(CHECKPOINTS, ours, theirs, strict=True):
        for sector, (one, other) in enumerate(zip(*states, strict=True)):
            if one != other:
                return f"tic {tic}, sector {sector}: {one}, not {other}"
    return None


@pytest.fixture
def compare(simulate, tmp_path):
    def run(drawing, tics, vanilla=False, seeds=(1,), **options):
        theirs = in_dsda(tmp_path, drawing, tics, vanilla)
        ours = (played(simulate, drawing, tics, seed=seed, **options) for seed in seeds)
        differences = [first_difference(each, theirs) for each in ours]
        assert None in differences, differences

    return run


USED = {
    "floor down to the lowest, slowly": FLOOR | 0x80 | SWITCH,
    "floor up to the highest, fast": FLOOR | 0x40 | 0x10 | SWITCH,
    "floor up to the next, twice": FLOOR | 0x100 | 0x40 | 0x08 | SWITCH | AGAIN,
    "floor down to the highest, at once": FLOOR | SWITCH,
    "floor up to the lowest ceiling": FLOOR | 0x180 | 0x40 | 0x18 | SWITCH,
    "floor down by 24 with the switch's special": FLOOR | 0xC00 | 0x300 | SWITCH | AGAIN,
    "floor down with its neighbour's special": FLOOR | 0xC00 | 0x20 | 0x80 | SWITCH,
    "floor behind the line, up by 32": FLOOR | 0x380 | 0x40 | MANUAL,
    "ceiling up to the next": CEILING | 0x100 | 0x40 | SWITCH | AGAIN,
    "ceiling down to the lowest": CEILING | 0x80 | 0x08 | SWITCH,
    "ceiling down to the floor, with no special": CEILING | 0x400 | 0x200 | 0x10 | SWITCH,
    "door that closes again": DOOR | SWITCH | AGAIN,
    "door that closes and opens, fast": DOOR | 0x100 | 0x40 | 0x10 | SWITCH,
    "door behind the line, which a second use does not turn": DOOR | 0x200 | MANUAL | AGAIN,
    "lift to the lowest": LIFT | 0x40 | SWITCH | AGAIN,
    "lift to the next, at once back": LIFT | 0x100 | 0x18 | SWITCH,
    "stairs up and then down": STAIRS | 0x100 | 0x40 | 0x08 | SWITCH | AGAIN,
    "stairs down over any flat": STAIRS | 0x200 | 0xC0 | 0x10 | SWITCH,
    "crusher": CRUSHER | 0x10 | SWITCH,
    "elevator up": 230,
    "elevator down": 233,
    "elevator to the switch's floor": 237,
    "toggle": 211,
    "change from the switch": 189,
    "floor down to the next": 222,
    "floor by 24 with a change": 179,
    "ceiling up, or else the floor down": 186,
    "ceiling down to the highest floor": 204,
    "fast crusher": 164,
    "stairs": 259,
    "donut": 191,
}
WALKED = {
    "floor": FLOOR | 0x200 | 0x40 | 0x08,
    "crusher": CRUSHER | 0x18,
    "ceiling up and floor down": 151,
    "elevator": 227,
}


@pytest.mark.parametrize("special", USED.values(), ids=USED)
def test_a_switch(compare, special):
    compare(yard(special), USING)


@pytest.mark.parametrize("special", WALKED.values(), ids=WALKED)
def test_a_line_that_is_walked_over(compare, special):
    compare(yard(special), WALKING)


@pytest.mark.parametrize("special", [1, 62, 70, 49, 127])
def test_one_of_dooms_own_as_in_vanilla(compare, special):
    compare(yard(special), USING, vanilla=True)


def test_an_endless_lift_which_starts_either_way(compare):
    compare(yard(LIFT | 0x300 | 0x10 | SWITCH), USING, seeds=range(1, 5))


def test_a_floor_that_moves_by_its_texture(compare):
    drawing = yard(FLOOR | 0x280 | 0x08 | SWITCH)
    for side in drawing.sides:
        side.lower = "BROWN144"
    compare(drawing, USING, art=iwad("freedoom2"))


@pytest.mark.parametrize(("lock", "key"), [(0x40, 13), (0x200 | 0x40, 38), (0, 6)])
def test_a_lock_that_opens_only_once_the_key_is_taken(compare, lock, key):
    drawing = yard(LOCKED | lock | SWITCH | AGAIN)
    drawing.things += [(140, 128, 0, key), *[(208, 128, 0, 38)] * (key == 13)]
    drawing.sectors[BEYOND].floor = 40
    there_and_back = [
        (-25 * (10 < t < 25) + 25 * (60 < t < 90), u) for t, (_, u) in enumerate(USING)
    ]
    compare(drawing, there_and_back)


def test_a_crusher_slows_on_the_player(compare):
    drawing = yard(CRUSHER | 0x08 | SWITCH)
    drawing.trigger.tag = 2
    drawing.things.append((208, 128, 0, 2022))  # invulnerability
    compare(drawing, [(int(tic == 0), use) for tic, (_, use) in enumerate(USING)])


def test_a_use_passes_through_a_line_only_with_its_flag(compare):
    drawing = yard(FLOOR | 0x80 | SWITCH)
    for x, flags, special in (224, 0x204, CEILING | 0x40 | SWITCH), (240, 0x204, OPENS):
        drawing.line((x, 200), (x, 50), START, START, flags=flags, special=special, tag=1)
    drawing.line((264, 200), (264, 50), BEYOND, BEYOND, special=DOOR | SWITCH, tag=3)
    compare(drawing, USING)


def test_a_doll_on_a_conveyor_crosses_a_line_that_blocks_only_land_monsters(compare):
    drawing = control(yard(OPENS), 253, 2, 60)
    drawing.trigger.flags |= 0x1000
    drawing.line((200, 250), (200, 150), START, START, flags=0x2004)  # it holds the player back
    drawing.things = [(60, 64, 0, 1), (150, 200, 0, 1)]
    compare(drawing, STANDING)


@pytest.mark.parametrize("special", [247, 216])
def test_a_conveyor_that_a_moving_floor_drives(compare, special):
    drawing = control(
        yard(FLOOR | 0x40 | SWITCH), special, 2, 40 if special == 247 else 3, sector=TARGET
    )
    drawing.line((100, 100), (100, 20), START, START, special=CEILING | 0x40, tag=1)
    drawing.things.insert(0, (40, 64, 0, 1))
    compare(drawing, USING)


@pytest.mark.parametrize(("special", "length"), [(224, 41), (225, 30)], ids=["wind", "current"])
def test_a_push_over_the_line(compare, special, length):
    drawing = control(yard(OPENS), special, 2, length)
    drawing.sectors[START].special = 0x200
    compare(drawing, STANDING)


def test_a_point_pushes_the_player_over_the_line(compare):
    drawing = control(yard(OPENS), 226, 2, 100)
    drawing.sectors[START].special = 0x200
    drawing.things.append((100, 128, 0, 5001))
    compare(drawing, STANDING)


def test_a_current_in_deep_water(compare):
    drawing = control(control(yard(OPENS), 224, 2, 60), 242, 2, 8, sector=TARGET)
    drawing.sectors[START].special = 0x200
    compare(drawing, STANDING)


@pytest.mark.parametrize("length", [170, 80], ids=["ice", "mud"])
def test_friction_on_the_way_to_the_line(compare, length):
    drawing = control(yard(OPENS), 223, 2, length)
    drawing.sectors[START].special = 0x100
    compare(drawing, [(25, False)] * LENGTH)


def test_a_silent_teleporter_keeps_the_players_speed(compare):
    drawing = yard(207)
    drawing.trigger.tag = 3
    drawing.things.append((600, 128, 0, 14))
    drawing.line((700, 250), (700, 6), BEYOND, BEYOND, special=OPENS, tag=1)
    compare(drawing, WALKING)


@pytest.mark.parametrize(("special", "beyond"), [(243, 500), (262, 700)])
def test_a_line_teleporter(compare, special, beyond):
    drawing = yard(special)
    drawing.trigger.tag = 9
    drawing.line((600, 250), (600, 6), BEYOND, BEYOND, tag=9)
    drawing.line((beyond, 250), (beyond, 6), BEYOND, BEYOND, special=OPENS, tag=1)
    compare(drawing, WALKING)


# One of Boom's, and ZDoom's special with its arguments after the tag.
TWINS = {
    "door": (63, 12, (16, 150)),
    "generic door": (DOOR | 0x100 | 0x40 | 0x10 | SWITCH | AGAIN, 202, (64, 2, 35)),
    "lift": (62, 206, (32, 105, 0)),
    "generic lift": (LIFT | 0x100 | 0x08 | SWITCH | AGAIN, 203, (32, 8, 2)),
    "floor to the highest": (70, 242, (32, 136)),
    "floor to the next": (222, 22, (8,)),
    "generic floor": (FLOOR | 0x380 | 0x40 | SWITCH | AGAIN, 200, (8, 32, 0, 8)),
    "generic ceiling": (CEILING | 0x100 | 0x40 | SWITCH | AGAIN, 201, (8, 0, 3, 8)),
    "crusher": (183, 168, (8, 16, 10)),
    "generic stairs": (STAIRS | 0x100 | 0x40 | 0x08 | SWITCH | AGAIN, 204, (4, 8, 1)),
    "elevator": (234, 247, (32,)),
}


def heights(states):
    return [[sector[:2] for sector in state] for state in states]


@pytest.mark.parametrize(("boom", "special", "args"), TWINS.values(), ids=TWINS)
def test_udmf_plays_like_its_binary_twin(simulate, tmp_path, boom, special, args):
    """Debian's dsda-doom reads no UDMF, but it has the same specials in Hexen's format."""
    hexen, text = yard(special, hexen=True), yard(special, udmf=True, namespace="dsda")
    hexen.trigger.args = text.trigger.args = args
    hexen.trigger.flags |= 0x600
    text.trigger.keys = {"playeruse": True, "repeatspecial": True}
    # That dsda-doom builds ZDoom's stairs only in part the second time.
    tics = [(0, tic == 1) for tic in range(LENGTH)] if special == 204 else USING
    ours = heights(played(simulate, text, tics))
    assert ours == heights(in_dsda(tmp_path, hexen, tics))
    if special != 202:  # its waits are in eighths of a second, so 150 tics become 153
        assert ours == heights(played(simulate, yard(boom, udmf=True, namespace="doom"), tics))

"""Whether a map can be finished, and what bars the way if it cannot."""

import struct

import pytest
from hypothesis import given

from bspforge import _core
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.project.files import open_project
from bspforge._doom.check.rules import progress
from bspforge._doom.check.subject import read_subject
from bspforge._doom.map.entries import load_maps
from kit.random_maps import scribble, seeds
from mapkit import BLOCKING, TWO_SIDED, Drawing, doorway, pack_wad, rectangle

START, BLUE_CARD, RED_CARD, BLUE_SKULL, LANDING, IMP = 1, 5, 13, 40, 14, 3001
SHUT = {"ceiling": 0}
POOL = _core.Pool(1)


@pytest.fixture(scope="module")
def barred(tmp_path_factory):
    """Gives the rule's faults. `flags` are those of some things, and `more` are further lumps."""
    path = tmp_path_factory.mktemp("progress") / "map.wad"

    def run(drawing, name="MAP01", flags=(), more=(), **options):
        lumps = dict(drawing.lumps(name))
        for thing, bits in dict(flags).items():
            things = lumps["THINGS"] = bytearray(lumps["THINGS"])
            struct.pack_into("<H", things, 10 * thing + 8, bits)
        path.write_bytes(pack_wad([*lumps.items(), *more]))
        chosen = CheckOptions(**{"game": "doom"} | options)
        with open_project(str(path), chosen) as project:
            subject = read_subject(load_maps(path, None)[0], POOL, chosen, project)
            return list(progress.faults(subject))

    return run


def rooms(*sectors, **more):
    """Rooms in a row, 128 long unless they have a `length`, from the start to an exit switch."""
    drawing, x = Drawing(**more), 0
    for properties in map(dict, sectors):
        length = properties.pop("length", 128)
        drawing.room(rectangle(x, 0, x + length, 128), **properties)
        x += length
    drawing.things.append((32, 64, 0, START))
    act(drawing, len(drawing.lines) - 2, 243 if more else 11)
    return drawing


def act(drawing, line, special, tag=0):
    drawing.lines[line].special, drawing.lines[line].tag = special, tag
    return drawing


def put(drawing, x, kind, y=64):
    drawing.things.append((x, y, 0, kind))
    return drawing


def north(room):
    """The wall of a room in a row."""
    return doorway(room) - 1


def closet(drawing, *sectors):
    """Another row of rooms, from x = 1024. Returns the lines between them."""
    first = len(drawing.lines)
    for i, properties in enumerate(sectors):
        drawing.room(rectangle(1024 + 128 * i, 0, 1152 + 128 * i, 128), **properties)
    return [first + doorway(i) for i in range(len(sectors) - 1)]


def behind_door(**door):
    return rooms({}, SHUT | {"tag": 1} | door, {})


def reasons(faults):
    return [fault.text.partition("; so")[0] for fault in faults]


def test_a_key_behind_its_own_door(barred):
    exit, key = barred(put(act(behind_door(), doorway(0), 26), 320, BLUE_CARD))[::-1]
    assert (exit.kind, exit.severity, exit.position) == ("unreachable-exit", "warning", (384, 64))
    assert exit.text == (
        "sector 1 is shut, and linedef 2, which moves it, needs the blue key, which cannot be "
        "reached; so the player cannot get to the exit, linedef 8,"
    )
    assert (exit.linedefs, exit.sectors) == ((8, 2), (1,))
    assert (key.kind, key.things, key.position) == ("unreachable-key", (1,), (320, 64))


@pytest.mark.parametrize(
    ("door", "keys", "opens"),
    [
        (26, [BLUE_CARD], True),
        (26, [BLUE_SKULL], True),
        (26, [RED_CARD], False),
        (0x3887, [BLUE_CARD], True),  # Boom's door for the card alone
        (0x3887, [BLUE_SKULL], False),
        (0x3807, [RED_CARD], True),  # any key
        (0x3BC7, [RED_CARD, BLUE_SKULL], False),  # all three colours
        (0x3BC7, [RED_CARD, BLUE_SKULL, 6], True),
    ],
)
def test_locks(barred, door, keys, opens):
    drawing = act(behind_door(), doorway(0), door)
    for key in keys:
        put(drawing, 64, key)
    assert (not barred(drawing)) == opens


@pytest.mark.parametrize(
    ("flags", "skills"), [(3, " in skills 4 and 5"), (5, " in skill 3"), (0x17, "")]
)
def test_a_key_that_some_skills_or_single_player_lack(barred, flags, skills):
    (fault,) = barred(put(act(behind_door(), doorway(0), 26), 64, BLUE_CARD), flags={1: flags})
    assert f"the blue key, which the map lacks; so{skills} the player" in fault.text


def test_steps_and_openings(barred):
    assert not barred(rooms({}, {"floor": 24, "ceiling": 80}))
    assert reasons(barred(rooms({}, {"floor": 25}))) == ["the step at linedef 2 is 25 high"]
    low = rooms({}, {"ceiling": 55})
    assert reasons(barred(low)) == ["the opening at linedef 2 is only 55 high"]
    assert not barred(low, target="zdoom")
    assert not barred(rooms({}, {"floor": 56}), target="zdoom")


def test_a_secret_and_a_secret_exit(barred):
    drawing = rooms({}, {"floor": 64, "special": 9})
    act(act(drawing, north(0), 11), doorway(1), 51)
    secret, exit = barred(drawing)
    assert (secret.kind, secret.sectors, secret.position) == ("unreachable-secret", (1,), (128, 64))
    assert exit.text.endswith("cannot get to the secret exit, linedef 5,")


@pytest.mark.parametrize(
    ("special", "pit", "ledge", "works"),
    [
        (62, {}, {"floor": 64, "tag": 1}, True),  # a lift
        (23, {}, {"floor": 64, "tag": 1}, True),
        (15, {"tag": 1}, {"floor": 48}, True),  # up 24, once
        (15, {"tag": 1}, {"floor": 49}, False),
        (66, {"tag": 1}, {"floor": 72}, True),  # up 24, again and again
        (18, {"tag": 1}, {"floor": 64}, True),  # to the next floor
        (42, {}, SHUT | {"tag": 1}, False),  # it only closes
        (138, {}, {"floor": 64, "tag": 1}, False),  # a light
    ],
)
def test_switches_that_move_sectors(barred, special, pit, ledge, works):
    assert (not barred(act(rooms({}, pit, ledge, ledge), north(0), special, 1))) == works


def test_a_door_rises_only_to_the_ceilings_behind_two_sided_lines(barred):
    drawing = act(behind_door(), doorway(0), 1)
    drawing.room(rectangle(128, 128, 256, 256), **SHUT)
    assert reasons(barred(drawing)) == ["sector 1 is shut"]
    drawing.lines[north(1)].flags = 0
    assert not barred(drawing)


def test_stairs_spread_over_one_flat(barred):
    drawing = act(rooms({}, {"tag": 1}, {}, {}, {"floor": 72, "floor_flat": "X"}), north(0), 127, 1)
    assert not barred(drawing)
    drawing.sectors[3].floor_flat = "Y"
    assert barred(drawing)


def test_a_switch_behind_a_locked_door_is_explained(barred):
    drawing = rooms({}, SHUT, {}, SHUT | {"tag": 1}, {})
    drawing.things[0] = (320, 64, 0, START)
    act(act(drawing, north(0), 103, 1), north(2), 133, 2).sectors[1].tag = 2
    assert reasons(barred(drawing)) == [
        "sector 3 is shut, and linedef 1, which moves it, cannot be reached: sector 1 is shut, "
        "and linedef 7, which moves it, needs the blue key, which the map lacks"
    ]


@pytest.mark.parametrize(
    ("length", "ceiling", "works"), [(60, 128, True), (70, 128, False), (60, 100, False)]
)
def test_a_switch_is_used_across_a_ledge(barred, length, ceiling, works):
    drawing = rooms({}, {"floor": 100, "ceiling": ceiling, "length": length})
    assert (not barred(drawing)) == works


@pytest.mark.parametrize(("ceiling", "works"), [(128, True), (100, False)])
def test_a_switch_is_shot_through_a_slit(barred, ceiling, works):
    drawing = rooms({}, {"floor": 100, "ceiling": ceiling}, {})
    assert (not barred(act(drawing, doorway(2), 197))) == works


@pytest.mark.parametrize(
    ("gap", "ledge", "works"), [(160, 0, True), (320, 0, False), (320, -128, True), (64, 32, False)]
)
def test_running_over_a_gap(barred, gap, ledge, works):
    drawing = rooms({}, {"floor": -256, "length": gap}, {"floor": ledge})
    assert (not barred(drawing)) == works


@pytest.mark.parametrize(
    ("x", "floor", "works"), [(144, 56, True), (144, 64, False), (192, 56, False)]
)
def test_a_key_is_touched_from_below(barred, x, floor, works):
    drawing = put(act(rooms({}, {"floor": floor}), north(0), 11), x, BLUE_CARD)
    assert (not barred(drawing)) == works


def with_bars(gap):
    """One room, which two bars divide."""
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 512, 3 * gap + 32))
    drawing.things.append((32, 32, 0, START))
    for y in (gap, 2 * gap + 16):
        drawing.loop(rectangle(256, y, 272, y + 16), drawing.sector(ceiling=0, tag=1), 0)
    return act(drawing, 2, 11)


def test_bars_divide_a_sector(barred):
    assert not barred(with_bars(32))
    assert reasons(barred(with_bars(24)))[0].endswith(") is too narrow")
    assert not barred(act(with_bars(24), 0, 103, 1))


def test_an_impassable_line_divides_a_sector(barred):
    drawing = rooms({}, {})
    drawing.lines[2].flags = BLOCKING | TWO_SIDED
    for side in drawing.sides:
        side.sector = 0
    assert reasons(barred(drawing)) == ["linedef 2 cannot be crossed"]


def test_teleporters_and_the_parts_of_a_sector(barred):
    drawing = rooms({}, {})
    act(drawing, doorway(1), 0)
    (between,) = closet(drawing, {"tag": 1}, {})
    put(act(drawing, between - 1, 11), 1088, LANDING)
    assert reasons(barred(drawing)) == ["no way leads there"]
    assert not barred(act(drawing, doorway(0), 97, 1))
    assert " in skills 1 and 2 " in barred(drawing, flags={1: 6})[0].text
    assert barred(act(drawing, doorway(0), 126, 1))  # for monsters only
    act(drawing, doorway(0), 0)
    for side in drawing.sides:
        side.sector = 0
    assert barred(drawing)


def test_a_teleporter_between_lines(barred):
    drawing = act(act(rooms({}, {}), doorway(1), 0), doorway(0), 244, 1)
    (between,) = closet(drawing, {}, {})
    assert barred(act(drawing, between - 1, 11))
    assert not barred(act(drawing, between, 0, 1))


def test_a_voodoo_doll_waits_for_its_door(barred):
    drawing = behind_door()
    _, beyond = closet(drawing, {"tag": 3}, SHUT | {"tag": 2}, {})
    act(act(drawing, beyond, 2, 1), 0, 252, 3).things.insert(0, (1088, 64, 0, START))
    assert barred(drawing)
    assert not barred(act(drawing, north(0), 103, 2))


def test_a_monster_that_hears_opens_a_door(barred):
    drawing = act(rooms({}, SHUT, {}, {}), doorway(1), 1)
    line = drawing.lines[doorway(1)]
    line.start, line.end, line.front, line.back = line.end, line.start, line.back, line.front
    assert barred(put(drawing, 320, IMP))
    for side in drawing.sides:  # the noise gets to the last room, as it is the same sector
        side.sector %= 3
    assert not barred(drawing)


@pytest.mark.parametrize(
    ("game", "name", "boss", "door", "works"),
    [
        ("doom", "MAP07", 67, {"floor": 128, "tag": 666}, True),
        ("doom", "MAP08", 67, {"floor": 128, "tag": 666}, False),
        ("doom", "MAP08", 72, SHUT | {"tag": 666}, True),
        ("doom", "E1M8", 3003, {"floor": 128, "tag": 666}, True),
        ("heretic", "E1M8", 6, {"floor": 128, "tag": 666}, True),
    ],
)
def test_bosses(barred, game, name, boss, door, works):
    assert (not barred(put(rooms({}, door, {}), 64, boss), name, game=game)) == works
    assert barred(put(rooms({}, door, {}), 320, boss), name, game=game)


def test_a_project_that_changes_deaths_moves_idle_tags(barred):
    info = ("UMAPINFO", b"MAP MAP01 { bossaction = DoomImp, 103, 1 }")
    assert barred(behind_door())
    assert not barred(behind_door(), more=[info])
    assert barred(act(behind_door(tag=0), doorway(0), 26), more=[info])


def test_a_patched_thing_may_hold_a_key(barred):
    drawing = put(act(behind_door(tag=0), doorway(0), 26), 64, IMP)
    assert not barred(drawing, more=[("DEHACKED", b"Thing 12\nDropped item = 48\n")])
    put(drawing, 320, BLUE_CARD)
    assert barred(drawing, more=[("DEHACKED", b"Thing 12\nHit points = 5\n")])
    code = b"Thing 12\nDeath frame = 5\n\n[CODEPTR]\nFrame 5 = Spawn\n"
    assert not barred(drawing, more=[("DEHACKED", code)])


def test_heretics_wings(barred):
    drawing = rooms({"ceiling": 256}, {"floor": 128, "ceiling": 256})
    assert barred(drawing, game="heretic")
    assert not barred(put(drawing, 64, 83), game="heretic")


def test_hexens_format(barred):
    drawing = rooms({}, SHUT, {}, hexen=True)
    for line in (doorway(0), doorway(2)):
        drawing.lines[line].flags |= 1 << 10  # the player uses it
    assert reasons(barred(drawing)) == ["sector 1 is shut"]
    assert not barred(act(drawing, doorway(0), 12))
    assert not barred(act(drawing, doorway(0), 80, 1))  # a script may do anything


def test_udmf(barred):
    assert reasons(barred(rooms({}, SHUT, {}, udmf=True))) == ["sector 1 is shut"]


@given(seeds)
def test_any_scribble_is_coped_with(barred, rng):
    drawing = scribble(rng)
    drawing.things = [
        (x - 1 if x > 0 else x + 1, y, 0, kind)
        for (x, y), kind in zip(drawing.vertices, (1, 5, 14, 1), strict=False)
    ]
    for i, line in enumerate(drawing.lines):
        line.special, line.tag = rng.choice([11, 26, 97, 8, 9, 62, 46, 244]), i % 2
    assert all(fault.severity == "warning" for fault in barred(drawing))

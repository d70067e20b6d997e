"""What Boom and MBF21 add that moves no sector, and what a mapper may switch on."""

import json

import pytest

import bspforge
from mapkit import corridor, doorway, pack_wad

pytestmark = pytest.mark.process

EAST = "{east: 1, angle: 0}"
IMP, CACODEMON, BARREL, SHOTGUN = 3001, 3005, 2035, 2001


def rooms(*things, **more):
    drawing = corridor(6, **more)
    drawing.things += [*things, (32, 32, 0, 1)]
    return drawing


def with_force(drawing, special, sector, length=64):
    drawing.sectors[sector].tag = 1
    drawing.line((0, -64), (length, -64), 0, special=special, tag=1)
    return drawing


@pytest.mark.parametrize(
    ("special", "exit", "health"),
    [(0x1000, None, 0), (0x1040, "exit", 0), (0x1060, "secret exit", 0), (0x80 | 0x40, None, 80)],
)
def test_floors_that_kill_or_hurt_and_are_secret(simulate, special, exit, health):
    drawing = rooms()
    drawing.sectors[0].special = special
    code = "run({}, 70); return [world.exit, body.health, world.tally.found]"
    assert simulate(drawing, code) == [exit, health, special >> 7 & 1]


def test_a_floor_kills_monsters_that_do_not_fly(simulate):
    drawing = rooms((160, 32, 0, IMP), (288, 32, 0, CACODEMON))
    for sector in drawing.sectors:
        sector.special = 0x2000
    code = "run({}, 2); return world.things.slice(0, 3).map((thing) => thing.health > 0)"
    assert simulate(drawing, code) == [True, False, True]


@pytest.mark.parametrize(
    ("flags", "passes"),
    [(0x1004, [True, False, True]), (0x2004, [False, True, True]), (0x3804, [True] * 3)],
)
@pytest.mark.parametrize("udmf", [False, True])
def test_the_blocking_flags(simulate, flags, passes, udmf):
    drawing = rooms((160, 32, 0, IMP), (288, 32, 0, CACODEMON), udmf=udmf, namespace="dsda")
    line = drawing.lines[doorway(0)]
    line.flags = flags
    line.keys = {"blocklandmonsters": flags == 0x1004, "blockplayers": flags == 0x2004}
    code = """const { fitAt } = await load("collision");
      return world.things.map((thing) => !fitAt(world, thing, 64, 32).walls.length)"""
    assert simulate(drawing, code) == passes


def test_a_doll_shares_its_wounds_and_what_it_picks_up(simulate):
    drawing = with_force(rooms((160, 32, 0, 1), (210, 32, 0, SHOTGUN)), 252, 2)
    code = """const { hurt } = await load("wounds");
      hurt(world, world.things[1], 30, null); run({}, 40);
      return [body.x, body.health, world.player.inventory.weaponName]"""
    assert simulate(drawing, code) == [32, 70, "shotgun"]


def test_a_conveyor_scrolls_and_takes_a_barrel_over_a_teleporter(simulate):
    drawing = with_force(rooms((160, 32, 0, BARREL), (352, 32, 0, 14)), 253, 2)
    line, drawing.sectors[5].tag = drawing.lines[doorway(2)], 2
    line.special, line.tag = 97, 2
    assert simulate(drawing, "run({}, 40); return [sectors[2].scrollX, world.things[1].x]") == [
        80,
        352,
    ]


def test_zdooms_conveyor_is_booms(simulate):
    code = "run({}, 20); return [sectors[0].scrollX, body.x]"
    twin = with_force(rooms(udmf=True, namespace="dsda"), 223, 0)
    twin.lines[-1].args = 0, 2, 128 + 64, 128
    assert simulate(twin, code) == simulate(with_force(rooms(), 253, 0), code) != [0, 32]


def test_all_six_keys_and_no_collision_and_no_monsters(simulate):
    drawing = rooms((288, 32, 0, IMP))
    drawing.sectors[1].ceiling = 0
    drawing.lines[doorway(0)].special = 0x3800 | 0x1C0 | 0x20 | 6
    code = (
        "run({use: true}, 9); return [world.message.text, sectors[1].ceiling, world.things.length]"
    )
    assert simulate(drawing, code) == ["This needs all six keys", 0, 2]
    assert simulate(drawing, code, allKeys=True, noMonsters=True) == ["", 18, 1]
    assert simulate(drawing, f"run({EAST}, 30); return body.x > 128", noclip=True)


def test_weapons_and_health_are_carried_but_not_keys(simulate):
    code = """run({}); body.health = 55;
      const carried = JSON.parse(JSON.stringify(world.player.carried()));
      const { body: next, inventory } = new World(map, { carried }).player;
      body.health = 0;
      return [next.health, inventory.weaponName, inventory.keys.size, !world.player.carried()]"""
    assert simulate(rooms((32, 32, 0, SHOTGUN), (32, 32, 0, 5)), code) == [55, "shotgun", 0, True]


def test_a_monster_in_a_shut_sector_waits_until_that_opens(simulate):
    drawing = rooms((160, 32, 0, IMP))
    drawing.sectors[2].ceiling = 0
    code = """(await load("monsters")).wakeAll(world); run({}, 30);
      const imp = world.things[1], shut = imp.x;
      sectors[2].ceiling = 128; run({}, 30);
      return [shut, imp.x < shut]"""
    assert simulate(drawing, code) == [160, True]


@pytest.mark.parametrize(
    ("udmf", "specials", "lacking"),
    [
        (False, (48, 260, 242, 0x6000), []),
        (False, (2069, 9999), ["line special 2069 (exit)", "line special 9999 (unknown)"]),
        (True, (80, 80, 226, 200), ["line specials 80, 226 (script)", "UDMF's blocksight"]),
    ],
)
def test_what_the_game_lacks_is_named_once(tmp_path, udmf, specials, lacking):
    drawing = rooms(udmf=udmf, namespace="dsda")
    for line, special in zip(drawing.lines, specials, strict=False):
        line.special, line.keys = special, {"blocksight": True, "blockuse": False}
    (wad := tmp_path / "map.wad").write_bytes(pack_wad(drawing.lumps()))
    bspforge.export(wad, tmp_path / "map.json")
    assert json.loads((tmp_path / "map.json").read_text())["lacking"] == lacking

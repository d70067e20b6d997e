"""The game's monsters, weapons and pickups, without a browser."""

import pytest

from bspforge._doom.games.things import DEATHMATCH_START, PLAYER_STARTS, thing_types
from bspforge._doom.play.cast_rules import cast, reachable
from kit.programs import iwad
from mapkit import Drawing, doorway, read_wad, rectangle

pytestmark = pytest.mark.process

ZOMBIE, SERGEANT, IMP, DEMON, BARON, CACODEMON, BARREL = 3004, 9, 3001, 3002, 3003, 3005, 2035
EAST, WEST = 0, 180
DOOM_THINGS = thing_types("doom")


def sprites_for(types):
    kinds = cast()["kinds"]
    return {kinds[key]["sprite"] for key in reachable(kinds, map(str, types))} - {None}


MONSTERS = [number for number, kind in DOOM_THINGS.items() if kind.monster]

TOOLS = """
const { create } = await load("cast"), { hurt } = await load("wounds");
const { wakeAll } = await load("monsters");
const { inventory } = world.player, { kinds } = world.rules.cast;
const all = (type) => world.things.filter((thing) => thing.kind === kinds[type]);
const it = world.things[1];
const give = (type) => {
  const gift = create(world, kinds[type], body.x, body.y);
  run({});
  const taken = gift.removed;
  world.remove(gift);
  return taken;
};
"""


@pytest.fixture
def play(simulate):
    return lambda drawing, code, **options: simulate(drawing, TOOLS + code, **options)


def hall(*things, **middle):
    """Two rooms and a strip between. The player faces east at y = 256, where things stand too."""
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 512, 512))
    drawing.room(rectangle(512, 0, 576, 512), **middle)
    drawing.room(rectangle(576, 0, 1088, 512))
    drawing.things = [(x, 256, angle, kind) for x, angle, kind in ((100, EAST, 1), *things)]
    return drawing


def test_every_type_of_doom_has_a_kind():
    starts = {*PLAYER_STARTS[1:], DEATHMATCH_START}
    assert {int(key) for key in cast()["kinds"] if key.isdigit()} == DOOM_THINGS.keys() - starts


def test_every_frame_is_in_freedoom():
    names = [name for name, _ in read_wad(iwad("freedoom2"))]
    drawn = {name[:5] for name in names} | {name[:4] + name[6:7] for name in names}
    used = {
        kind["sprite"] + step["frame"]
        for kind in cast()["kinds"].values()
        for steps in kind["states"].values()
        for step in steps
        if kind["sprite"]
    }
    assert used - drawn == set()
    assert sprites_for(DOOM_THINGS) == {name[:4] for name in used}


def test_a_map_needs_the_sprites_of_what_its_things_make():
    assert sprites_for([SERGEANT, 71, 31337]) - sprites_for([]) == {"SPOS", "SHOT", "PAIN", "SKUL"}


def test_things_appear_by_skill(play):
    code = """
    [1, 2, 4, 7 + 16, 7].forEach((flags, i) => (map.things[i + 1].flags = flags));
    const worlds = [1, 2, 3, 4, 5].map((skill) => new World(map, { skill }));
    return worlds.map(({ things }) => things.slice(1).map((thing) => thing.x));
    """
    things = [(x, EAST, IMP) for x in (600, 700, 800, 900)]
    assert play(hall(*things, (1000, EAST, 31337)), code) == [[600], [600], [700], [800], [800]]


@pytest.mark.parametrize(
    ("angle", "middle", "fire", "wakes"),
    [
        (WEST, {}, False, True),
        (EAST, {}, False, False),
        (WEST, {"floor": 120}, False, False),
        (WEST, {"floor": 120}, True, True),
        (WEST, {"ceiling": 0}, True, False),
    ],
)
def test_monsters_wake_by_sight_and_noise(play, angle, middle, fire, wakes):
    code = f"""
    it.mind.paces = 100;
    run({{fire: {int(fire)}, angle: Math.PI}}, 20);
    return it.mind.target === body;
    """
    assert play(hall((900, angle, IMP), **middle), code) == wakes


@pytest.mark.parametrize("blocking", [1, 2])
def test_noise_dies_at_the_second_blocking_line(play, blocking):
    drawing = hall((900, EAST, IMP), floor=120)
    for west in range(blocking):
        drawing.lines[doorway(west)].flags |= 64
    assert play(drawing, "run({fire: true}); return !it.mind.target") == (blocking == 2)


def test_idle_monsters_roam_near_home_but_ambushers_wait(play):
    code = """
    map.things[2].flags |= 8;
    const other = new World(map), far = [0, 0];
    for (let tic = 0; tic < 2000; tic++) {
      other.tick(IDLE);
      other.things.slice(1).forEach((thing, i) => {
        far[i] = Math.max(far[i], Math.hypot(thing.x - map.things[i + 1].x, thing.y - 256));
      });
    }
    return far;
    """
    roamer, ambusher = play(hall((800, EAST, IMP), (1000, EAST, IMP), ceiling=0), code)
    assert 20 < roamer < 128
    assert ambusher == 0


@pytest.mark.parametrize(
    ("kind", "floor", "arrives"), [(DEMON, 24, True), (DEMON, -64, False), (CACODEMON, 48, True)]
)
def test_monsters_chase_over_steps_and_only_fliers_further(play, kind, floor, arrives):
    code = "body.health = 1e6; wakeAll(world); run({}, 1200); return it.x < 300"
    assert play(hall((900, WEST, kind), floor=floor), code) == arrives


@pytest.mark.parametrize(("special", "opens"), [(1, True), (26, False)])
def test_monsters_open_plain_doors(play, special, opens):
    drawing = hall((400, EAST, DEMON), ceiling=0)
    drawing.things[0] = (900, 256, WEST, 1)
    drawing.lines[doorway(0)].special = special
    assert play(drawing, "wakeAll(world); run({}, 500); return it.x > 576") == opens


def test_every_monster_can_kill_and_be_killed(play):
    code = f"""
    return {MONSTERS}.filter((type) => {{
      map.things[1].type = type;
      const lost = new World(map), won = new World(map);
      for (let tic = 0; tic < 3000 && lost.player.body.health; tic++) lost.tick(IDLE);
      const [hero, foe] = won.things;
      [hero.health, foe.health] = [1e6, 20];
      for (let tic = 0; tic < 500; tic++) {{
        won.tick({{...IDLE, fire: true, angle: Math.atan2(foe.y - hero.y, foe.x - hero.x)}});
        won.player.inventory.ammo.bullets = 50;
      }}
      const {{ kills, monsters }} = won.tally;
      return lost.player.body.health || foe.health || foe.solid || kills !== monsters;
    }});
    """
    assert play(hall((400, WEST, IMP)), code) == []


def test_a_crowd_never_overlaps(play):
    code = """
    body.health = 1e6;
    let least = Infinity;
    for (let tic = 0; tic < 500; tic++) {
      run({});
      for (const a of world.things) for (const b of world.things) {
        const gap = Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) - a.radius - b.radius;
        if (a !== b) least = Math.min(least, gap);
      }
    }
    return least;
    """
    assert 0 <= play(hall(*((x, WEST, DEMON) for x in range(300, 1000, 70))), code) < 4


def test_a_monster_turns_on_another_that_hits_it(play):
    code = """
    body.health = 1e6;
    const [demon] = all(3002);
    hurt(world, demon, 1, it);
    run({}, 300);
    return [it.health, demon.mind.target === body];
    """
    assert play(hall((800, WEST, ZOMBIE), (900, WEST, DEMON)), code) == [0, True]


def test_the_dead_drop_half_the_ammunition(play):
    code = """
    hurt(world, it, 100, null);
    run({east: 1}, 40);
    return [world.tally.kills, it.frame, inventory.weaponName, inventory.rounds];
    """
    assert play(hall((200, WEST, SERGEANT)), code) == [1, "L", "shotgun", 4]


def test_barrels_set_each_other_off_but_not_through_walls(play):
    drawing = hall((430, 0, BARREL), (495, 0, BARREL), (590, 0, BARREL), ceiling=0)
    assert play(drawing, "run({fire: true}, 150); return all(2035).map((t) => t.x)") == [590]


@pytest.mark.parametrize(("angle", "hits"), [(0, True), (0.12, True), (0.4, False)])
def test_shots_find_a_monster_above_and_a_little_aside(play, angle, hits):
    drawing = hall((544, EAST, BARON), floor=100, ceiling=200)
    drawing.sectors[0].ceiling = 200
    code = f"run({{fire: true, angle: {angle}}}); return it.health < 1000"
    assert play(drawing, code) == hits


def test_a_shot_works_a_line(play):
    drawing = hall(ceiling=0, tag=1)
    vars(drawing.lines[doorway(0)]).update(special=46, tag=1)
    assert play(drawing, "run({fire: true}); run({}, 20); return sectors[1].ceiling") > 0


def test_every_weapon_hurts_and_spends_its_ammunition(play):
    code = """
    return world.rules.cast.weapons.map((weapon) => {
      const other = new World(map), [, foe] = other.things, pack = other.player.inventory;
      pack.owned.add((pack.weapon = weapon).name);
      pack.ammo = {[weapon.ammo]: 100};
      for (let tic = 0; tic < 9; tic++) other.tick({...IDLE, fire: !tic});
      return [foe.health < 1000, 100 - (pack.rounds ?? 100)];
    });
    """
    assert play(hall((170, EAST, BARON)), code) == [[True, w["cost"]] for w in cast()["weapons"]]


def test_weapons_change_by_slot_and_when_dry(play):
    code = """
    [2001, 82].forEach(give);
    const held = [2, 3, 3, 7, 0].map((weapon) => (run({weapon}, 2), run({}), inventory.weaponName));
    run({weapon: 2});
    inventory.ammo.bullets = 1;
    run({fire: true});
    return [...held, inventory.weaponName];
    """
    expected = ["pistol", "super shotgun", "shotgun", "shotgun", "fist", "super shotgun"]
    assert play(hall(), code) == expected


def test_every_pickup_is_taken_with_a_message(play):
    code = """
    return Object.keys(kinds).filter((type) => kinds[type].gives).map((type) => {
      const other = new World(map), hero = other.player.body;
      hero.health = 50;
      const gift = create(other, kinds[type], hero.x, hero.y);
      other.tick(IDLE);
      return gift.removed && other.message.text.length > 0;
    });
    """
    assert play(hall(), code) == [True] * 36


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("[give(2012), give(2014), give(2013), body.health]", [False, True, True, 200]),
        ("[give(2019), give(2018), give(2015), inventory.armour]", [True, False, True, 200]),
        ("give(2018), hurt(world, body, 30, null), [body.health, inventory.armour]", [80, 90]),
        ("give(2019), hurt(world, body, 30, null), [body.health, inventory.armour]", [85, 185]),
        ("[2048, 2048, 2048, 2048, 8, 2048].map(give)", [True, True, True, False, True, True]),
        ("give(38), give(5), [...inventory.keys]", ["red", "blue"]),
        ("give(2022), hurt(world, body, 99, null), body.health", 100),
        ("give(2025), give(2026), run({}, 2100), Object.keys(inventory.powers)", ["map"]),
        ("hurt(world, body, 500, null), [give(2013), body.health, body.solid]", [False, 0, False]),
    ],
)
def test_what_pickups_do(play, code, expected):
    assert play(hall(), f"return {code}") == expected


@pytest.mark.parametrize(
    ("skill", "expected"), [(1, [90, 70, False]), (3, [80, 60, False]), (5, [80, 70, True])]
)
def test_skills_change_wounds_ammunition_and_speed(play, skill, expected):
    code = """
    hurt(world, body, 20, null), give(2007), wakeAll(world), run({}, 30);
    return [body.health, inventory.rounds, it.x < 800];
    """
    assert play(hall((1000, WEST, DEMON)), code, skill=skill) == expected


@pytest.mark.parametrize(("name", "floors"), [("MAP07", [64, 0]), ("MAP01", [64, 64])])
def test_the_last_boss_of_its_map_lowers_a_floor(play, name, floors):
    code = f"""
    map.name = "{name}";
    body.health = 1e6;
    return all(67).map((boss) => (hurt(world, boss, 1e4, null), run({{}}, 150), sectors[1].floor));
    """
    assert play(hall((800, EAST, 67), (1000, EAST, 67), floor=64, tag=666), code) == floors


def test_the_spawner_breeds_until_the_brain_dies(play):
    code = """
    body.health = 1e6;
    run({}, 320), hurt(world, it, 250, body), run({}, 130);
    return [world.tally.monsters > 0, world.exit];
    """
    assert play(hall((1000, 0, 88), (1000, 0, 89), (300, 0, 87)), code) == [True, "exit"]


def test_a_seed_decides_the_game(play):
    code = """
    return [1, 1, 2].map((seed) => {
      const other = new World(map, { seed });
      for (let tic = 0; tic < 300; tic++) other.tick({...IDLE, fire: true});
      return other.things.map(({ x, y, health }) => [x, y, health]);
    });
    """
    first, again, other = play(hall((400, WEST, IMP), (800, WEST, SERGEANT)), code)
    assert first == again != other

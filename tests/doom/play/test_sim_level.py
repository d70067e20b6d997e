"""The game's walls, steps and specials, without a browser."""

import pytest
from hypothesis import HealthCheck, given, settings

from bspforge._doom.play.special_rules import line_rules
from kit.programs import iwad
from kit.random_maps import Patchwork, seeds
from mapkit import Drawing, corridor, doorway, rectangle

pytestmark = pytest.mark.process

EAST = "{east: 1, angle: 0}"


def row(special=0, /, at=1, **second):
    """Five rooms. The third has tag 1 and `second`; the line after room `at` has the special."""
    drawing = corridor(5)
    drawing.things.append((32, 32, 0, 1))
    vars(drawing.sectors[2]).update(second, tag=1)
    line = drawing.lines[doorway(at)]
    line.special, line.tag = special, 1
    return drawing


def test_every_special_of_doom_has_a_rule():
    inert = {48, 78, 85}  # a scroller, and two that Doom leaves unused
    assert sorted(map(int, line_rules())) == sorted(set(range(1, 142)) - inert)


@pytest.mark.parametrize(
    ("second", "flags", "passes"),
    [
        ({"floor": 24}, 4, True),
        ({"floor": 25}, 4, False),
        ({"ceiling": 56}, 4, True),
        ({"ceiling": 55}, 4, False),
        ({}, 5, False),
        ({}, 6, True),
    ],
)
def test_steps_headroom_and_flags(simulate, second, flags, passes):
    drawing = row(**second)
    drawing.lines[doorway(1)].flags = flags
    x = simulate(drawing, f"run({EAST}, 140); return body.x")
    assert x == pytest.approx(304 if passes else 112, abs=1)


def test_the_player_slides_along_a_slanted_wall(simulate):
    drawing = Drawing()
    drawing.room([(0, 0), (0, 900), (1000, 900), (100, 0)])
    drawing.things.append((50, 50, 0, 1))
    x, y = simulate(drawing, f"run({EAST}, 100); return [body.x, body.y]")
    assert y > 250
    assert x - y == pytest.approx(100 - 32, abs=2)


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(seeds)
def test_a_wild_run_never_passes_a_wall(simulate, rng):
    patchwork = Patchwork(rng, void=0.2)
    (x, y), _ = next(patchwork.points(50, margin=0))
    patchwork.drawing.things.append((int(x), int(y), 0, 1))
    code = """let crossed = 0;
      for (let i = 0; i < 2000; i++) {
        const turn = Math.floor(i / 20) ** 2;
        run({east: Math.cos(turn), north: Math.sin(turn), run: true});
        const [from, to] = [[body.lastX, body.lastY], [body.x, body.y]];
        crossed += world.level.crossings(...from, ...to).filter(({line}) => !line.back).length;
      }
      return crossed"""
    assert simulate(patchwork.drawing, code) == 0


def test_a_door_opens_waits_and_bounces_off_the_player(simulate):
    code = f"""const door = sectors[2], seen = [];
      run({EAST}, 40); seen.push(body.x < 113);
      run({{use: true}}); run({{}}, 62); seen.push(door.ceiling);
      world.place(body, 160, 32); let lowest = 124;
      for (let i = 0; i < 400; i++) {{ run({{}}); lowest = Math.min(lowest, door.ceiling); }}
      world.place(body, 32, 32); run({{}}, 300);
      return [...seen, lowest, door.ceiling, door.mover, body.health]"""
    assert simulate(row(1, ceiling=0), code) == [True, 124, 56, 0, None, 100]


@pytest.mark.parametrize(("key", "opens"), [(5, True), (40, True), (13, False)])
def test_a_locked_door_needs_its_key(simulate, key, opens):
    drawing = row(26, ceiling=0)
    drawing.things.append((80, 32, 0, key))
    code = (
        f"run({EAST}, 40); run({{use: true}}, 70); return [sectors[2].ceiling, world.message.text]"
    )
    ceiling, message = simulate(drawing, code)
    assert (ceiling == 124, "needs the blue key" not in message) == (opens, opens)


def test_a_lift_carries_the_player_up(simulate):
    code = f"""run({EAST}, 40); run({{use: true}}); run({{}}, 20); const low = sectors[2].floor;
      world.place(body, 160, 32); run({{}}, 140); return [low, sectors[2].floor, body.z]"""
    assert simulate(row(62, floor=64), code) == [0, 64, 64]


@pytest.mark.parametrize(
    ("special", "before", "plane", "after"),
    [
        (38, {"floor": 100}, "floor", 0),
        (36, {"floor": 100}, "floor", 8),
        (5, {}, "floor", 128),
        (58, {}, "floor", 24),
        (119, {"floor": -40}, "floor", 0),
        (40, {"ceiling": 10}, "ceiling", 128),
        (44, {}, "ceiling", 8),
        (3, {}, "ceiling", 0),
        (35, {}, "light", 35),
        (12, {"light": 10}, "light", 192),
    ],
)
def test_a_line_that_is_walked_over(simulate, special, before, plane, after):
    code = f"while (body.x < 65) run({{east: 0.3}}); run({{}}, 400); return sectors[2].{plane}"
    assert simulate(row(special, at=0, **before), code) == after


def test_a_switch_works_once_and_only_from_its_front(simulate):
    code = """const line = world.level.lines[2];
      world.place(body, 90, 32); run({use: true, angle: Math.PI}); run({}, 9);
      const behind = sectors[2].floor;
      world.place(body, 40, 32); run({use: true, angle: 0}); run({}, 99);
      return [behind, sectors[2].floor, line.special, line.pressedUntil > world.tic]"""
    assert simulate(row(23, at=0, floor=50), code) == [50, 0, None, True]


def test_stairs_rise_step_by_step(simulate):
    drawing = row(7, at=0)
    drawing.sectors[4].floor_flat = "OTHER"
    code = "run({use: true}, 200); return sectors.map((sector) => sector.floor)"
    assert simulate(drawing, code) == [0, 0, 8, 16, 0]


def test_a_donut(simulate):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 400, 400))
    drawing.loop(rectangle(100, 100, 300, 300), drawing.sector(floor=-16, special=5), 0)
    drawing.loop(rectangle(180, 180, 220, 220), drawing.sector(floor=64, tag=1), 1)
    drawing.lines[0].special, drawing.lines[0].tag = 9, 1
    drawing.things.append((30, 30, 180, 1))
    code = "run({use: true}, 200); return sectors.map(({floor, special}) => [floor, special])"
    assert simulate(drawing, code) == [[0, 0]] * 3


def test_a_crusher_kills_and_can_be_stopped(simulate):
    drawing = row(25, at=0)
    drawing.lines[doorway(3)].special, drawing.lines[doorway(3)].tag = 74, 1
    start = "while (body.x < 65) run({east: 0.3});"
    assert (
        simulate(drawing, start + "world.place(body, 160, 32); run({}, 300); return body.health")
        <= 0
    )
    code = f"""run({EAST}, 70); const then = sectors[2].ceiling;
      run({{}}, 50); return [then, sectors[2].ceiling]"""
    then, later = simulate(drawing, code)
    assert then == later < 128


def test_a_teleporter_works_from_its_front(simulate):
    drawing = row(97, at=0)
    drawing.things.append((170, 32, 180, 14))
    code = f"""while (body.x < 100) run({EAST}); const there = [body.x, body.vx, body.angle];
      run({{east: -1}}, 60); return [there, body.x < 20]"""
    assert simulate(drawing, code) == [[170, 0, pytest.approx(3.14159)], True]


def test_harm_secrets_lights_and_the_exit(simulate):
    drawing = row(52, at=3)
    drawing.sectors[0].special, drawing.sectors[1].special = 5, 9
    drawing.sectors[2].special, drawing.sectors[2].light = 8, 255
    code = f"""const lights = new Set();
      for (let i = 0; i < 64; i++) {{ run({{}}); lights.add(sectors[2].light); }}
      const health = body.health; run({EAST}, 99);
      return [health, Math.min(...lights), Math.max(...lights), world.tally.found, world.exit]"""
    assert simulate(drawing, code) == [80, 192, 255, 1, "exit"]


def test_a_real_map_plays_the_same_from_one_seed(simulate):
    code = """const play = (seed) => {
        const game = new World(map, {seed, skill: 4});
        for (let i = 0; i < 700; i++) {
          game.tick({...IDLE, east: 1, north: Math.sin(i / 40), fire: i > 99, use: i % 9 == 0});
        }
        return JSON.stringify(game.things.map(({x, y, health}) => [x, y, health]));
      };
      return [play(5) === play(5), play(5) === play(6)]"""
    assert simulate(iwad("freedoom2"), code) == [True, False]


@pytest.mark.parametrize("kind", ["hexen", "udmf"])
def test_hexens_doors_and_lifts_work(simulate, kind):
    drawing = row(62, floor=64)
    setattr(drawing, kind, True)
    drawing.sectors[1].ceiling = 0
    door, lift = (drawing.lines[doorway(i)] for i in (0, 1))
    door.special, door.args, lift.args = 12, (16, 150), (32, 105)
    for line in door, lift:
        line.flags |= 0x600
        line.keys = {"playeruse": True}
    code = f"""run({{use: true}}); run({EAST}, 80); run({{use: true}}, 20);
      return [sectors[1].ceiling, sectors[2].floor]"""
    assert simulate(drawing, code) == [124, 8]

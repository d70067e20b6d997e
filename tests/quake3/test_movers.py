"""Quake 3's movers. The figures follow from g_mover.c, where a model is 2 larger than drawn."""

import math

import numpy as np
import pytest

from bspforge import BspforgeError
from bspforge._quake3 import movers
from bspforge._quake3.load import load_scene
from bspforge._scene.body import TICK, Wish
from bspforge._scene.camera import Camera
from bspforge._scene.simulation import Simulation, changed_vertices
from kit import ibsp as kit

# The player starts at the origin and faces north.
DOOR = (-64, 160, 0), (64, 168, 100)
UNDERFOOT = (-64, -64, -8), (64, 64, 0)
ASIDE = (-8, -8, -99), (8, 8, 8)
AHEAD, STILL = Wish(forward=1), Wish()
ROUND = (
    "path_corner targetname=a target=b origin=0,0,8 wait=1",
    "path_corner targetname=b target=a origin=100,0,8 speed=50",
)


def keys(text):
    pairs = (pair.replace(",", " ").split("=") for pair in f"classname={text}".split())
    return " ".join(f'"{key}" "{value}"' for key, value in pairs)


@pytest.fixture
def load(tmp_path):
    def load(*entities):
        level = kit.room()
        for entity in entities:
            if isinstance(entity, str):
                level["entities"] += f"{{ {keys(entity)} }}\n"
            else:
                kit.add_model(level, keys(entity[0]), *entity[1])
        (tmp_path / "room.bsp").write_bytes(kit.encode(level))
        return load_scene(tmp_path / "room.bsp")

    return load


def run(game, seconds, wish=STILL):
    for _ in range(round(seconds / TICK)):
        game.advance(TICK, wish)
    return pytest.approx(game.body.position, abs=2)


def offsets(game):
    found = [obstacle.offset for action in game.actions for obstacle in action.obstacles]
    return np.round(found).tolist()


def drawn_at(scene, seconds):
    """The middle of the first mover's top."""
    vertices, actions = scene.vertices.copy(), [start() for start in scene.actions]
    for action in actions:
        action.advance(seconds, None)
    for first, changed in changed_vertices(actions, Camera((0, 0, 0))):
        vertices[first : first + len(changed)] = changed
    _, first, count = scene.faces[scene.parts[0].faces[0]].tolist()
    return vertices["position"][np.unique(scene.indices[first : first + count])].mean(0).tolist()


@pytest.mark.parametrize(
    ("entities", "seconds", "top"),
    [
        (["func_plat"], 0, (0, 0, 8 - 101)),
        (["func_plat height=30"], 9, (0, 0, -22)),
        (["func_door spawnflags=1 angle=90 lip=3"], 0, (0, 15, 8)),
        (["func_door angle=-2 targetname=d", "trigger_always target=d"], 2, (0, 0, -93)),
        (["func_door angle=-2 targetname=d", "trigger_always target=d"], 3, (0, 0, 8)),
        (["func_bobbing phase=0.25"], 0, (0, 0, -24)),
        (["func_bobbing spawnflags=1 speed=8 height=5"], 2, (5, 0, 8)),
        (["func_rotating spawnflags=4 speed=90 origin=9,0,0"], 1, (9, -8, 0)),
        (["func_rotating spawnflags=8 speed=90"], 1, (8, 0, 0)),
        (["func_pendulum angle=90 speed=90"], math.pi / 2 * (300 / 800) ** 0.5, (8, 0, 0)),
        (["func_train target=a", *ROUND], 0.9, (0, 0, 16)),
        (["func_train target=a", *ROUND], 4 * 999 + 3.5, (25, 0, 16)),
        (["func_train target=a origin=5,5,5", ROUND[0]], 5, (0, 0, 8)),
    ],
)
def test_where_a_mover_is_drawn(load, entities, seconds, top):
    scene = load((entities[0], ASIDE), *entities[1:])
    assert drawn_at(scene, seconds) == pytest.approx(top, abs=0.01)


def test_what_a_free_for_all_lacks_is_left_out(load):
    gone = "notfree=1", "notq3a=1", "gametype=ctf,team"
    models = [f"func_static {key}" for key in gone] + ["func_train", "func_illusionary"]
    scene = load(*((text, ASIDE) for text in [*models, "func_static gametype=ffa,team notfree=0"]))
    assert [part.name for part in scene.parts] == ["func_static 6"]


@pytest.mark.parametrize(("limit", "what"), [("MAX_MOVERS", "movers"), ("MAX_CORNERS", "corners")])
def test_limits(load, monkeypatch, limit, what):
    monkeypatch.setattr(movers, limit, 1)
    with pytest.raises(BspforgeError, match=f"room.bsp: the entities lump.*{what}"):
        load(*[("func_train target=a", ASIDE)] * 2, *ROUND)


def test_a_team_of_doors_opens_for_one_who_comes_near_and_shuts_later(load):
    left, right = ((-64, 160, 0), (0, 168, 100)), ((0, 160, 0), (64, 168, 100))
    game = Simulation(load(("func_door angle=180 team=t", left), ("func_door team=t", right)))
    run(game, 1)
    assert offsets(game) == [[0, 0, 0]] * 2
    assert run(game, 4, AHEAD) == (0, 241, 0)
    assert offsets(game) == [[-58, 0, 0], [58, 0, 0]]
    game.body.respawn()
    run(game, 2.3)
    assert offsets(game) == [[0, 0, 0]] * 2


def test_a_door_that_must_be_shot_blocks_until_it_is_used(load):
    game = Simulation(load(("func_door angle=-1 health=1", DOOR)))
    assert run(game, 1, AHEAD) == (0, 145, 0)
    game.use()
    assert run(game, 1, AHEAD) == (0, 241, 0)


@pytest.mark.parametrize("source", ["func_button angle=90", "trigger_multiple"])
def test_a_touch_reaches_a_door_through_relays(load, source):
    door, relay = "func_door angle=-1 targetname=D wait=9", "target_relay targetname=r target=r"
    relays = relay, "target_delay targetname=r target=d delay=0.2"
    game = Simulation(load((door, ASIDE), (f"{source} target=r", DOOR), *relays))
    run(game, 2, AHEAD)
    assert offsets(game)[0] == [0, 0, 101]


def test_a_lift_rises_under_the_player_and_stays_up(load):
    game = Simulation(load(("func_plat height=100 origin=0,0,104", UNDERFOOT)))
    assert run(game, 4) == (0, 0, 104)


@pytest.mark.parametrize(("flags", "turns_back"), [(0, True), (4, False)])
def test_a_blocked_door_turns_back_unless_it_crushes(load, flags, turns_back):
    door = f"func_door angle=-2 targetname=d lip=-90 origin=0,0,100 spawnflags={flags}"
    game = Simulation(load((door, UNDERFOOT), "trigger_always target=d"))
    assert run(game, 1) == (0, 0, 0)
    assert (offsets(game) == [[0, 0, 0]]) == turns_back
    assert not game.body.is_stuck()


def test_a_turntable_turns_its_rider(load):
    game = Simulation(load(("func_rotating speed=90 origin=-40,0,8.9", UNDERFOOT)))
    assert run(game, 1) == (-40, 40, 9)
    assert game.body.yaw == pytest.approx(180, abs=3)


def test_a_bobbing_thing_crushes(load):
    game = Simulation(load(("func_bobbing height=-99 origin=0,0,120", UNDERFOOT)))
    run(game, 0.5)
    assert game.body.placements == 2

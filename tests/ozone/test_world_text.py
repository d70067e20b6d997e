"""Reading, editing and saving OZONE worlds."""

import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bspforge
from bspforge import BspforgeError, Statement, World
from bspforge._ozone.assets import Assets
from bspforge._ozone.definitions import read_definition
from bspforge._ozone.entities import light_settings, zones
from bspforge._ozone.schema import FACES
from bspforge._ozone.statement import reading_of
from bspforge._ozone.surface import surfaces
from kit.worlds import SAMPLE, mutated, package, write_world
from make_sample_world import make_world


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("box 1 2 3", {"x": 1, "z": 3, "sizeX": 2, "height": 2, "rot": 0, "slot": 0}),
        ("sub box 0 0 1 6 2 4 30 3", {"sizeX": 6, "height": 2, "sizeY": 4, "rot": 30, "slot": 3}),
        ("add box 0 0 flags=8 1 6", {"z": 1, "sizeX": 6, "flags": 8}),
        ("cyl 0 0 4 1 2 4 8 15 2", {"rTop": 1, "rBot": 2, "height": 4, "slices": 8, "slot": 2}),
        ("intersect sph 0 0 0 3", {"radius": 3, "segments": 16}),
        ("pyr 0 0 0 3 4 5 2", {"sizeX": 3, "sizeY": 4, "height": 5, "slot": 2}),
        ("pln 0 0 0", {"nx": 0, "ny": 1, "nz": 0, "dist": 0}),
        ("box 0 0 0 flags=4294967295", {"flags": 2**32 - 1}),
        (
            'box 0 0 0 texPath="my # stone.png" surfAlpha=.5',
            {"texPath": "my # stone.png", "alpha": 0.5},
        ),
        ("box 0 0 0 surfGlow=(1,.5,0) surfGlowScale=2", {"glow": (1, 0.5, 0), "glowScale": 2}),
        ("box 0 0 0 glow=1,1 pan=0.2", {"glow": (1, 1, 0), "panU": 0.2, "panV": 0}),
        (
            "box 0 0 0 pan=1,-2 texScaleU=3 texOffsetV=4",
            {"pan": (1, -2), "uvScaleU": 3, "uvOffsetV": 4},
        ),
        ("box 0 0 0 surfCutoff=1 surfMaterial=ice", {"cutoff": 1, "material": "ice"}),
        (
            "box 0 0 0 facenz_surfTex=a.png facenz_pan=1,2",
            {"facenz_tex": "a.png", "facenz_panV": 2},
        ),
        (
            "skybox sky.png 0 0 9 100 panU=1 scale=2 topTex=t.png",
            {"size": 100, "scale": 2, "topTex": "t.png"},
        ),
        ('heightmap "h.png" t.png 0 0 0 1 180 10', {"image": "h.png", "height": 10, "sizeY": 100}),
        ("playerstart 1 2 3 90", {"yaw": 90}),
        ("pickup Key 1 2 3 45", {"type": "Key", "respawn": 45}),
        ("npc Walker 1 2 3 # 4", {"type": "Walker", "yaw": 0}),
        ("emitter music 1 2 3", {"type": "music"}),
        ("Mesh.Static a.glb 1 2 3 4 5 wind", {"path": "a.glb", "scale": 5, "wind": 1}),
        ("Mesh.Skeletal a.glb 1 2 3 4 anim=Idle animfile=b speed=2", {"anim": "Idle", "speed": 2}),
        ("door d.glb 1 2 3 4 key=red locked=1", {"key": "red", "locked": 1}),
        ("trigger T 0 0 0 1 1 1 once team=2", {"def": "T", "once": 1, "team": 2}),
        ("portal Next 0 0 0 1 1 1 7 8 9 bidir", {"world": "Next", "sy": 8, "bidir": 1}),
        ("PathNode a 1 2 3 radius=2 next=b,c loop", {"radius": 2, "next": "b,c", "loop": 1}),
        ("WindZone 0 0 0 1 1 1 1 0 0 7", {"strength": 7, "freq": 1}),
        (
            "ParticleEmitter fire 0 0 0 GRAVITY=-0.8 5 tex=a.png",
            {"gravity": -0.8, "rate": 5, "life": 1},
        ),
        ("particles snow 120 2 1 2 3 0.3 0.2", {"type": "snow", "density": 120, "windZ": 0.2}),
        (
            "levelinfo 0 8 5 0 10 50 0 gametype=ctf a.png b.png",
            {"sky": "a.png", "sideSky": "b.png"},
        ),
        ("zone water 0 0 0 1 1 1 swim_up=4 name=pond", {"swim_up": 4, "jump": 9, "name": "pond"}),
        ("light point 0 0 0 1 2 3 4 5 effect=3 2 1", {"radius": 5, "effect": 3, "flare": 1}),
        ("light spot 0 0 9 1 1 0 9 9 9 1 20 .9 .8 2", {"tx": 1, "outerCos": 0.8, "effect": 2}),
        ("light directional 0 0 9 9 9 9 1 0 1", {"flare": 0, "corona": 1}),
        ("\tbox\t1  2\t3 1e1 +2 ", {"y": 2, "sizeX": 10, "height": 2}),
        ("box 0 0 0 2 2 2 0# note", {"rot": 0}),
    ],
)
def test_fields(line, fields):
    world = World(line)
    assert {name: world.statements[0][name] for name in fields} == fields
    assert world.notices == ()


@pytest.mark.parametrize(
    ("line", "kind", "words", "fields"),
    [
        ("Box 0 0 0", "unknown-statement", "Write `box`", None),
        ("ADD box 0 0 0", "unknown-statement", "Write `add`", None),
        ("add cylinder 0 0 0", "unknown-statement", "box, cyl", None),
        ("box 0 0 \u22121 4 3", "bad-value", "`4` becomes z", {"z": 4}),
        ("box 0 0 0 facetop_tex=a", "unknown-key", "(top, bottom)", {}),
        ("zone sky 0 0 0 1 1 1 grav=3", "stray-word", "`gravity`", {}),
        ("add", "unknown-statement", "no shape", None),
        ("light piont 0 0 0 1 1 1 1", "unknown-statement", "`point`", None),
        ("npc Walker 1 2", "too-few-numbers", "lacks z", None),
        ("box 0 0 0 surfAlpha=opaque panU=1", "bad-value", "`opaque`", {"alpha": 1, "panU": 1}),
        (
            "zone sky 0 0 0 1 1 1 gravity=abc jump=3",
            "bad-value",
            "`abc`",
            {"gravity": 18, "jump": 3},
        ),
        ("light point 0 0 0 1 1 1 1 effect=", "bad-value", "no value", {"effect": 0}),
        ("box 0 0 0 1,5 3", "bad-value", "read as 1", {"sizeX": 1, "height": 3}),
        ("box 0 0 0 nan 3", "bad-value", "`nan`", {"sizeX": 2, "height": 3}),
        ("box 0 0 0 -4 3", "bad-value", "from 0 to", {"sizeX": 2}),
        ("box 0 0 0 flags=0x10", "bad-value", "in decimal", {"flags": 0}),
        ('box 0 0 0 tex="a b', "bad-value", "open quote", {}),
        ('Mesh.Static "a b.glb" 0 0 0 0', "bad-value", "has a space", {}),
        ("light spot 0 0 9 0 0 0 9 9 9 1 9 25 .5", "bad-value", "not degrees", {"innerCos": 0}),
        ("box 0 0 0 someFlag=1 4", "unknown-key", "`someFlag=1`", {"sizeX": 4}),
        ("box 0 0 0 texslot=1", "unknown-key", "Write `texSlot`", {"texSlot": 0}),
        ("box 0 0 0 facepy_flag=1", "unknown-key", "`facepy_flags`", {}),
        ("box 0 0 0 flags=8 flags=32", "repeated-key", "the last", {"flags": 32}),
        ("zone sky 0 0 0 1 1 1 wet name=a", "stray-word", "`name=a` is lost", {"name": ""}),
        ("box 0 0 0 2 2 2 0 1 7", "stray-word", "`7` is ignored", {"slot": 1}),
        ("box 0 0 0 2 2 2 0 # room 4", "comment-read", "slot `4`", {"slot": 0}),
        ("box 0 0 0 2 2 2 # 3rd wall", "comment-read", "rot `3`", {"rot": 0}),
        ("box 0 0 0 2 2 2 0 1 # was flags=8", "comment-read", "flags `8`", {"flags": 0}),
        ("levelinfo 0 8 5 0 10 50 0 # none", "comment-read", "sky `#`", {"sky": ""}),
    ],
)
def test_diagnostics_give_the_line_keep_the_default_and_go_on(line, kind, words, fields):
    world = World(f"OZONE\n{line}\nplayerstart 0 0 0")
    (notice,) = world.notices
    assert notice.kind == kind
    assert notice.message.startswith("World.ozone:2: ")
    assert words in notice.message
    assert [each.line for each in world.statements] == ([3] if fields is None else [2, 3])
    assert {name: world.statements[0][name] for name in fields or {}} == (fields or {})


def faces(line):
    return dict(zip(FACES, surfaces(Statement(line)), strict=True))


@pytest.mark.parametrize(
    ("tail", "top", "side"),
    [
        ("", 2, 2),
        ("3", 3, 3),
        ("3 texSlot=4", 4, 4),
        ("3 texSlot=0", 3, 3),
        ("texPath=a texSlot=4", "a", "a"),
        ("tex=b texPath=a", "b", "b"),
        ("tex=b facepy_texSlot=5", 5, "b"),
        ("facepy_tex=c facepy_texSlot=5 texSlot=4", "c", 4),
        ("tex=b facepy_tex=", "b", "b"),
    ],
)
def test_the_precedence_of_textures(tail, top, side):
    found = faces(f"box 0 0 0 2 2 2 0 {tail}")
    assert (found["py"].texture, found["nx"].texture) == (top, side)


def test_automatic_slots():
    lines = "box 0 0 0 2 0.9", "box 0 0 0 2 1", "cyl 0 0 0 1 1 0.5", "pln 0 0 0", "sph 0 0 0"
    assert [faces(line)["py"].texture for line in lines] == [1, 2, 3, 1, 0]


def test_a_face_replaces_flags_and_inherits_only_what_came_before_it():
    found = faces("box 0 0 0 flags=2048 alpha=0.5 facepy_flags=128 panU=3 facepz_cutoff=0.1")
    assert (found["py"].flags, found["py"].alpha, found["py"].pan) == (128, 0.5, (0, 0))
    assert (found["pz"].flags, found["pz"].cutoff, found["pz"].pan) == (2048, 0.1, (3, 0))
    assert found["nx"].cutoff == 0


def test_a_lights_definition_yields_only_to_keys():
    text = 'entity "torch" : light { stats { effect = 2 flare = 1 period = 3 outer_cone = 0.5 } }'
    known = {"torch": read_definition(text)}
    spot = Statement("light spot 0 0 9 0 0 0 9 9 9 1 9 .9 .8 4 0 1 flare=0 name=torch")
    assert light_settings(spot, known) == {
        "effect": 2,
        "flare": 0,
        "corona": 1,
        "period": 3,
        "inner_cone": 0.9,
        "outer_cone": 0.5,
    }


def test_zones_take_their_look_from_the_line_then_the_script_then_the_body():
    script = """// a } in a comment
        entity "zone_sky_0" : skyzone {
            fog_color = (0.1, 0.2, 0.3)  ambient_light = (1, 1, 0)
            skybox = "sky #1.png"
            actions { on_enter {
                if ($flag0 >= 1) { set_ambient 9 9 9 }
                set_fog 0.4 0.5 0.6 0.01
            } }
        }"""
    world = World(
        "zone sky 0 0 0 1 1 1\n"
        "zone lava 0 0 0 1 1 1 1 255 0 0 0.5 1 2 0 255 0 2 applyFog=0 gravity_vector=(0,0,-4)\n"
        "zone Gameplay_Sound 0 0 0 1 1 1"
    )
    sky, lava, sound = zones(world.statements, {"zone_sky_0": read_definition(script)})
    assert (sky.fog, sky.ambient, sky.sky) == (
        ((0.4, 0.5, 0.6), 0.01, 10, 100),
        (1, 1, 0),
        "sky #1.png",
    )
    assert (lava.type, lava.fog, lava.ambient, lava.physics["gravity"]) == (
        "water",
        None,
        (0, 2, 0),
        4,
    )
    assert (sound.type, sound.physics) == ("sound", None)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "must start"),
        ('entity "a" : light {', "never closed"),
        ("\n}", "line 2"),
        ("{" * 99, "32 deep"),
    ],
)
def test_a_broken_definition(text, words):
    with pytest.raises(BspforgeError, match=words):
        read_definition(text)


def test_saving_keeps_every_byte(tmp_path):
    text = (
        b"OZONE\r\n# caf\xe9 \xe2\x80\x94\r\n\r\nbox 0  0 0.50\tnew=1 flags=2147491840   # kept\r\n"
        b"hologram 1 2 3\r\nzone sky 0 0 0 1 1 1 odd name=a\r\n"
    )
    bspforge.export(write_world(tmp_path, text), tmp_path / "out.ozone")
    assert (tmp_path / "out.ozone").read_bytes() == text


def test_saving_moves_what_the_engine_would_misread(tmp_path):
    path = write_world(tmp_path, "\ufeffOZONE\n  # indented\nbox 0 0 0 2 2 2 0   # room 4")
    assert [n.kind for n in bspforge.export(path, path).notices] == ["comment-read"]
    assert Path(path).read_text() == "OZONE\n# indented\n# room 4\nbox 0 0 0 2 2 2 0\n"
    assert bspforge.load_world(path).notices == ()


@pytest.mark.parametrize(("text", "line"), [("\ufeffbox 0 0 0\n", 1), ("#\n#\rbox 0 0 0\r", 2)])
def test_an_encoding_that_trips_the_engine_is_read_reported_and_mended(tmp_path, text, line):
    world = bspforge.load_world(write_world(tmp_path, text))
    assert [each.kind for each in world.statements] == ["box"]
    assert [(n.kind, f".ozone:{line}:" in n.message) for n in world.notices] == [("encoding", True)]
    assert World(world.text).notices == ()


def test_an_edit_takes_arrays_and_paths():
    statement = Statement("box 0 0 0")
    statement["glow"], statement["tex"], statement["x"] = np.ones(3), Path("a.png"), np.int8(2)
    assert statement.text == "box 2 0 0 glow=(1,1,1) tex=a.png"


@given(st.integers())
def test_a_second_save_changes_nothing_and_neither_changes_a_value(seed):
    first = World(mutated(random.Random(seed), (SAMPLE / "Traps.ozone").read_text()))
    second = World(first.text)
    assert second.text == first.text
    assert [reading_of(s).values for s in second.statements] == [
        reading_of(s).values for s in first.statements
    ]


@pytest.mark.parametrize(
    ("before", "name", "value", "after"),
    [
        ("add box 0  0 0  new=1 # 3 of them", "y", 1.5, "add box 0  1.5 0  new=1 # 3 of them"),
        ("box 0 0 0 flags=8", "rot", 45, "box 0 0 0 2 2 2 45 flags=8"),
        ("box 0 0 0 texScaleU=2", "uvScaleU", 3, "box 0 0 0 texScaleU=3"),
        ("box 0 0 0 facepy_alpha=1", "flags", 128, "box 0 0 0 flags=128 facepy_alpha=1"),
        ("box 0 0 0 # top", "facepy_tex", "a b.png", 'box 0 0 0 facepy_tex="a b.png" # top'),
        ("box 0 0 0 pan=1,2", "panV", -3, "box 0 0 0 pan=1,-3"),
        ("box 0 0 0", "pan", (1, 2), "box 0 0 0 panU=1 panV=2"),
        ("box 0 0 0", "glow", (1, 0.5, 0), "box 0 0 0 glow=(1,0.5,0)"),
        ("box 0 0 0", "flags", 2**32 - 1, "box 0 0 0 flags=4294967295"),
        ("box 0 0 0 alpha=thin", "alpha", 0.5, "box 0 0 0 alpha=0.5"),
        ("zone sky 0 0 0 1 1 1 odd", "name", "a", "zone sky 0 0 0 1 1 1 name=a odd"),
        ("portal A 0 2 5 4 4 1", "sz", 2, "portal A 0 2 5 4 4 1 2 3 2"),
        ("pickup Key 0 0 0", "respawn", 30, "pickup Key 0 0 0 30"),
        ("PathNode a 0 0 0", "loop", True, "PathNode a 0 0 0 loop"),
        ("Mesh.Static a 0 0 0 0 wind=1 tex=b", "wind", False, "Mesh.Static a 0 0 0 0 tex=b"),
    ],
)
def test_an_edit_changes_only_its_own_words(before, name, value, after):
    statement = Statement(before)
    statement[name] = value
    assert (statement.text, statement[name]) == (after, value)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("x", "1"),
        ("x", float("nan")),
        ("x", None),
        ("x", 10**400),
        ("x", (1, 2)),
        ("scale", 0),
        ("tex", "a b"),
        ("tex", "a\nb"),
        ("tex", 1),
    ],
)
def test_a_wrong_edit_changes_nothing(name, value):
    statement = Statement("Mesh.Static a 0 0 0 0")
    with pytest.raises(ValueError, match=r"cannot be|may have no"):
        statement[name] = value
    assert statement.text == "Mesh.Static a 0 0 0 0"


def test_editing_a_world(tmp_path):
    world = bspforge.load_world(write_world(tmp_path, "# a\nbox 0 0 0\nnpc A 0 0 0\nnpc B 0 0 0"))
    box, first, second = world.statements
    box.operator = "sub"
    world.remove(first)
    assert world.add("playerstart 1 2 3", before=box).line == 2
    world.add("# end")
    assert (box.line, second.line) == (3, 4)
    with pytest.raises(KeyError):
        box["radius"]
    with pytest.raises(ValueError, match="not in this world"):
        world.remove(first)
    with pytest.raises(ValueError, match="lacks z"):
        world.add("npc A 0 0")
    world.save()
    assert (
        Path(world.path).read_text()
        == "# a\nplayerstart 1 2 3\nsub box 0 0 0\nnpc B 0 0 0\n# end\n"
    )


def test_a_package_brings_its_files_and_is_never_replaced(tmp_path):
    files = {
        "World.ozone": b"box 0 0 0\n",
        "oztex/tileset/b.png": b"B",
        "oztex/tileset/a.png": b"A",
    }
    world = bspforge.load_world(path := write_world(tmp_path, package(files)))
    assets = Assets(world)
    assert [assets.read(assets.find(name).path) for name in assets.tileset] == [b"A", b"B"]
    with pytest.raises(BspforgeError, match="would replace the package"):
        bspforge.export(path, path)
    world.save(tmp_path / "text.ozone")
    assert (tmp_path / "text.ozone").read_bytes() == files["World.ozone"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("OZONE\n# nothing\n", "no OZONE statement"),
        ("BOX 0 0 0", "line 1: `BOX`"),
        ("box 0 0 0".encode("utf-16"), "UTF-16"),
        ("\n" * 100_001, "100,000 lines"),
        ("box" + " 0" * 2_000_000, "2,000,000 words"),
        (b"OZWN", "cut short"),
        (package({"World.ozone": b"box 0 0 0"})[:-1], "cut short"),
        (package({"a.png": b""}), "no World.ozone"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_world(tmp_path, content, words):
    with pytest.raises(BspforgeError, match=f"World.ozone: .*{words}"):
        bspforge.load_world(write_world(tmp_path, content))


def test_the_sample_is_what_its_script_writes():
    assert (SAMPLE / "World.ozone").read_text() == make_world().text

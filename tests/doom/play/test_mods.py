"""What DEHACKED, UMAPINFO and ANIMATED change in the browser game."""

import json
import struct

import pytest

import bspforge
from bspforge._doom.games.slots import slot_numbers
from bspforge._doom.map.dehacked import joined
from bspforge._doom.map.patched_things import PatchedThings
from bspforge._doom.play.cast_rules import cast
from bspforge._doom.play.patched_cast import PatchedCast
from bspforge._doom.play.patched_kinds import KindMaker
from kit.pictures import PLAYPAL, block
from mapkit import Drawing, corridor, pack_wad, rectangle

IMP, MANCUBUS, KEEN = 3001, 67, 72

# A monster in a slot of DSDHacked's, with its own frames, sprite and missile.
GUNNER = """
Thing 500 (Gunner)
ID # = 20000
Initial frame = 2000
First moving frame = 2001
Far attack frame = 2002
Death frame = 2004
Hit points = 70
Speed = 12
Width = 1572864
Height = 3932160
Mass = 200
Bits = SOLID+SHOOTABLE+COUNTKILL

[CODEPTR]
FRAME 2000 = Look
FRAME 2001 = Chase
FRAME 2002 = MonsterProjectile
FRAME 2004 = BossDeath

[SPRITES]
300 = GUNR
""" + "".join(
    f"\nFrame {n}\nSprite number = {sprite}\nDuration = {tics}\nNext frame = {then}\nArgs1 = 32\n"
    for n, sprite, tics, then in [
        (2000, 300, 10, 2000),
        (2001, 300, 3, 2001),
        (2002, 300, 0, 2003),
        (2003, 0, 8, 2001),
        (2004, 138, 5, 0),
    ]
)


def room(*types, name="MAP01", **sector):
    drawing = Drawing(things=[(64, 64, 0, 1)])
    drawing.things += [(400, 64 + 64 * i, 180, kind) for i, kind in enumerate(types)]
    drawing.room(rectangle(0, 0, 512, 512), **sector)
    return drawing.lumps(name)


def texts(**lumps):
    return [(name, text.encode()) for name, text in lumps.items()]


@pytest.fixture
def export(tmp_path):
    def run(*layers):
        paths = [tmp_path / f"{i}.wad" for i in range(len(layers))]
        for path, lumps in zip(paths, layers, strict=True):
            path.write_bytes(pack_wad(lumps))
        report = bspforge.export(paths, tmp_path / "map.json")
        document = json.loads((tmp_path / "map.json").read_text())
        notices = [n.message.split(".wad: ")[1] for n in report.notices if "damaged" in n.kind]
        return document | document["rules"]["cast"] | {"notices": notices}

    return run


def test_without_a_patch_the_cast_is_dooms(export):
    document, plain = export(room(IMP)), json.loads(json.dumps(cast()))
    assert document["kinds"] == plain["kinds"]
    assert sorted(document["bosses"], key=str) == sorted(plain["bosses"], key=str)
    assert document["kinds"]["40"]["gives"]["key_item"] == "blue skull"
    assert document["lacking"] == []


def test_the_table_of_frames_gives_the_kinds_that_are_written_out():
    things, plain = PatchedThings(joined([])), cast()["kinds"]
    fields = "role", "sprite", "melee", "attack", "last_act", "pace", "gives"
    for index, number in slot_numbers().items():
        if (kind := plain.get(str(number))) and kind["sprite"]:
            made = KindMaker(things, things.slot(index), plain, str).placed()
            assert [made.get(f) for f in fields] == [kind.get(f) for f in fields], number
    assert PatchedCast(things).kinds({888})["888"]["melee"] == (4, 10)  # MBF's dog


def test_numbers_sizes_health_and_speed(export):
    first = "Thing 12\nID # = 4321\nHit points = 5\nWidth = 655360\n\nThing 64\nID # = -1\n"
    first += "\nThing 2\nWidth = 1\n"
    second = "Thing 12\nHit points = 7\nSpeed = 20\n\nThing 32\nSpeed = 1966080\n"
    document = export(texts(DEHACKED=first), room(4321, IMP) + texts(DEHACKED=second))
    kinds = document["kinds"]
    imp = kinds["4321"]
    assert (imp["health"], imp["radius"], imp["height"], imp["stride"]) == (7, 10, 56, 20)
    assert kinds[imp["attack"]["missile"]]["speed"] == 30
    assert kinds["3004"]["radius"] == 1
    assert "4321" in kinds["89"]["brood"]
    assert kinds[kinds["3004"]["drops"]]["gives"] == {"ammo": {"bullets": 10}}
    assert document["lacking"] == ["things of type 3001"]


@pytest.mark.parametrize(
    ("patch", "sprite", "gives"),
    [
        ("Text 4 4\nSTIMSODA", "SODA", {"health": [10, 100]}),
        ("[SPRITES]\nstim = soda", "SODA", {"health": [10, 100]}),
        ("Frame 840\nSprite number = 69", "MEDI", {"health": [25, 100]}),
        ("Thing 54\nInitial frame = 870", "CLIP", {"ammo": {"bullets": 10}}),
        ("Thing 54\nBits = 2", "STIM", None),
    ],
)
def test_a_pickup_gives_by_its_sprites_number(export, patch, sprite, gives):
    kind = export(room(2011) + texts(DEHACKED=patch))["kinds"]["2011"]
    assert (kind["sprite"], kind.get("gives")) == (sprite, gives)


def test_attacks_are_found_where_mods_put_them(export):
    close = "Thing 2\nClose attack frame = 184\nFar attack frame = 0\n\n"
    on_sight = "Thing 12\nFirst moving frame = 452\n"
    kinds = export(room(3004, IMP) + texts(DEHACKED=close + on_sight))["kinds"]
    assert (kinds["3004"]["attack"]["pellets"], kinds["3004"]["attack"]["range"]) == (1, 80)
    assert (kinds["3001"]["attack"], kinds["3001"]["melee"]) == ({"missile": "imp ball"}, [3, 8])


def test_a_new_monster_has_its_art(export):
    sprites = [("S_START", b""), ("GUNRA0", block(5, 5, 1)), ("TROOA0", block(7, 7, 2))]
    art = [("PLAYPAL", PLAYPAL), *sprites, ("S_END", b"")]
    document = export(art, room(20000) + texts(DEHACKED=GUNNER))
    kind = document["kinds"]["20000"]
    assert (kind["radius"], kind["height"], kind["solid"], kind["pace"]) == (24, 60, True, 3)
    frames = document["art"]["sprites"][kind["sprite"]]
    shown = (frames[kind["states"][state][0]["frame"]] for state in ("idle", "attack", "death"))
    assert [views[0]["picture"]["width"] for views in shown] == [5, 7, 1]
    assert document["lacking"] == []


def test_a_new_monster_hunts_and_dies(simulate, tmp_path):
    (wad := tmp_path / "mod.wad").write_bytes(pack_wad(room(20000) + texts(DEHACKED=GUNNER)))
    code = """
    const gunner = world.things[1];
    run({}, 300);
    (await load("wounds")).hurt(world, gunner, 70, null);
    run({}, 10);
    return [body.health < 100, gunner.x < 400, world.tally.kills];
    """
    assert simulate(wad, code) == [True, True, 1]


@pytest.mark.parametrize(
    ("name", "lumps", "title"),
    [
        ("MAP01", {}, None),
        ("MAP01", {"DEHACKED": "Text 17 6\r\nlevel 1: entrywayGarden"}, "Garden"),
        ("MAP10", {"DEHACKED": "[STRINGS]\nhustr_10 = Café \\\n  Noir\n"}, "Café Noir"),
        ("E1M2", {"DEHACKED": "[STRINGS]\nHUSTR_E1M2 = A", "UMAPINFO": "map e1m2 {}"}, "A"),
        ("MAP01", {"UMAPINFO": 'map MAP01 { levelname = "A \\"B\\"" }'}, 'MAP01: A "B"'),
        ("MAP01", {"UMAPINFO": 'map MAP01 { levelname = "A" label = "I" }'}, "I: A"),
        ("MAP01", {"UMAPINFO": '\ufeffMAP map01\r\n{\tLabel = CLEAR\r\nlevelname="A"}'}, "A"),
    ],
)
def test_titles(export, name, lumps, title):
    assert export(room(name=name) + texts(**lumps))["info"]["title"] == title


@pytest.mark.parametrize(
    ("name", "entry", "exits"),
    [
        ("MAP15", 'intertext = "a", "b" // c\n partime = 9', ["MAP16", "MAP16", False]),
        ("MAP01", 'next = "map05" /* } */ nextsecret = "MAP40"', ["MAP05", "MAP40", False]),
        ("MAP03", "endcast = true", [None, None, True]),
        ("E1M8", "", [None, None, True]),
        ("E1M8", 'next = "E2M1"', ["E2M1", "E2M1", False]),
        ("MAP30", "endgame = false", ["MAP31", "MAP31", False]),
    ],
)
def test_exits(export, name, entry, exits):
    info = export(room(name=name) + texts(UMAPINFO=f"map {name} {{ {entry} }}"))["info"]
    assert [info["next"], info["secret_next"], info["is_last"]] == exits


@pytest.mark.parametrize(
    ("entry", "deeds"),
    [
        ("", [("67", None, 666)]),
        ("bossaction = clear", []),
        ("bossaction = Fatso, 23, 0", [("67", None, 666)]),
        ("bossaction = Fatso, 23, 5 bossaction = clear bossaction = fatso, 11, 0", [("67", 11, 0)]),
        ("bossaction = Fatso, 176, 5 bossaction = Fatso, 97, 5", [("67", 176, 5)]),
        ("bossaction = Deh_Actor_499, 23, 5 bossaction = DoomImp, 23, 5", [("20000", 23, 5)]),
    ],
)
def test_boss_actions(export, entry, deeds):
    lumps = texts(DEHACKED=GUNNER, UMAPINFO=f"map MAP07 {{ {entry} }}")
    document = export(room(MANCUBUS, IMP, 20000, name="MAP07") + lumps)
    bosses = [rule for rule in document["bosses"] if rule["kind"] in ("67", "3001", "20000")]
    assert [(rule["kind"], rule.get("special"), rule["tag"]) for rule in bosses] == deeds
    assert all(str(n) in document["rules"]["line_specials"] for _, n, _ in deeds if n)
    assert {"map": None, "kind": str(KEEN), "deed": "open door", "tag": 666} in document["bosses"]


@pytest.mark.parametrize(
    ("lump", "text", "message"),
    [
        ("UMAPINFO", 'map MAP01 {\nlevelname = "A"\nnext = 2 }', "3: expected a string, not '2'"),
        ("UMAPINFO", 'map MAP01 {\nlevelname = "A"', "2: expected '}', not the end"),
        ("UMAPINFO", "map MAP01 {\nbossaction = Imp, 1, 1 }", "2: there is no thing called Imp"),
        ("DEHACKED", "Frame 1\nDuration = long", "2: duration takes a number, not 'long'"),
    ],
)
def test_a_damaged_lump_is_left_out(export, lump, text, message):
    document = export(room() + texts(**{lump: text}))
    assert document["notices"] == [f"{lump}: line {message}; it is left out"]
    assert document["info"]["title"] is None


def animated(*records):
    packed = (struct.pack("<B9s9si", 0, last, first, tics) for first, last, tics in records)
    return [("ANIMATED", b"".join(packed) + b"\xff")]


@pytest.mark.parametrize(
    ("lumps", "cycles", "notices"),
    [
        ([], [{"frames": ["NUKAGE1", "OOZE", "NUKAGE3"], "tics": 8}], 0),
        (
            animated((b"ooze", b"LAVA1", 3)),
            [{"frames": ["OOZE", "NUKAGE3", "LAVA1"], "tics": 3}],
            0,
        ),
        (animated((b"OOZE", b"NUKAGE1", 8), (b"NONE", b"OOZE", 8)), [], 1),
        (animated((b"OOZE", b"LAVA1", 0)), [], 1),
    ],
)
def test_flats_cycle_in_the_order_of_their_lumps(export, lumps, cycles, notices):
    flats = [(name, bytes(4096)) for name in ("NUKAGE1", "OOZE", "NUKAGE3", "LAVA1", "LAVA4")]
    art = [("PLAYPAL", PLAYPAL), ("F_START", b""), *flats, ("F_END", b"")]
    document = export(art, room(floor_flat="OOZE") + lumps)
    assert (document["art"]["flat_cycles"], len(document["notices"])) == (cycles, notices)
    assert all(name in document["art"]["flats"] for cycle in cycles for name in cycle["frames"])


@pytest.mark.parametrize(
    ("types", "lumps", "lacking"),
    [
        ((2, 11, 5001, 5002, 14101, 32000, 888), {}, []),
        (
            (IMP,),
            {"DEHACKED": "[CODEPTR]\nFrame 454 = Spawn"},
            ["DEHACKED's code pointers A_Spawn"],
        ),
        ((), {"DEHACKED": "[CODEPTR]\nFrame 454 = Spawn\n\nWeapon 2\nAmmo type = 0"}, []),
        ((9,), {"DEHACKED": "Frame 22\nDuration = 1"}, ["DEHACKED's changes to the shotgun"]),
        ((), {"ZMAPINFO": 'map MAP01 "A" {}', "MAPINFO": 'map MAP02 "B"'}, ["ZMAPINFO"]),
        ((), {"ZMAPINFO": 'map MAP01 "A" {}', "UMAPINFO": "map MAP01 {}"}, []),
        ((), {"DECORATE": "actor Bat 700 {}"}, []),
        ((700, 700), {"DECORATE": "actor Bat 700 {}"}, ["things of type 700", "DECORATE's actors"]),
    ],
)
def test_what_is_lacking_is_named_if_it_bears_on_the_map(export, types, lumps, lacking):
    assert export(room(*types) + texts(**lumps))["lacking"] == lacking


def test_a_loose_patch_may_stand_among_the_files(tmp_path):
    drawing = corridor(1)
    drawing.things.append((32, 32, 0, 3001))
    (wad := tmp_path / "map.wad").write_bytes(pack_wad(drawing.lumps()))
    (patch := tmp_path / "weak.DEH").write_text("Thing 12\nHit points = 7\n")
    bspforge.export([wad, patch], tmp_path / "map.json")
    kinds = json.loads((tmp_path / "map.json").read_text())["rules"]["cast"]["kinds"]
    assert kinds["3001"]["health"] == 7

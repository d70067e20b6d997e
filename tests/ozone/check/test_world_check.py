"""`check` on OZONE worlds: each trap is found on its line, and its mended twin is left alone."""

import io
import json
import random
import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import bspforge
from bspforge._levels.opening import open_level
from bspforge._levels.sources import identify
from kit.worlds import GROUND, SAMPLE, TETRAHEDRON, mutated, write_world

FILES = {
    "Stone.png": (9, 9, 9),
    "b.png": (9, 9, 9),
    "cut.png": (SAMPLE / "oztex/water.png").read_bytes()[:200],
    "rock.obj": TETRAHEDRON,
    "broken.glb": b"glTF....",
    "torch.ozls": 'entity "torch" : light { stats { effect = 2 } }',
    "bell.ozls": 'entity "bell" : skyzone { actions { on_enter { say "ding" } } }',
}
BOX = "box 0 0 9 2 2 2 0"
ZONE = "0 0 0 9 9 9"
PROXY = "\nbox 0 0 2 1 4 1 0 flags=16"
STAIRS = "box 0 0 0 2 {0} 4\nbox 2 0 0 2 {1} 4\nbox 4 0 0 2 {2} 4"


def findings(folder, text, files=FILES):
    return bspforge.check(write_world(folder, text, files)).maps[0].findings


@pytest.mark.parametrize(
    ("kind", "wrong", "right"),
    [
        ("flag-without-value", f"{BOX} flags=262144", f"{BOX} flags=262144 panU=1"),
        ("flag-without-value", f"{BOX} flags=64", f"{BOX} cutoff=0.5"),
        ("flag-without-value", f"{BOX} facepy_flags=16384", f"{BOX} glow=1 facepy_flags=16384"),
        (
            "flag-without-value",
            f"{BOX} flags=524288 panU=0",
            f"{BOX} flags=524288 "
            + " ".join(f"face{f}_panV=1" for f in ("px", "nx", "py", "ny", "pz", "nz")),
        ),
        ("value-without-flag", f"{BOX} panV=1 flags=1024", f"{BOX} panV=1 facepx_flags=524288"),
        ("value-without-flag", f"{BOX} surfAlpha=0.5", f"{BOX} surfAlpha=0.5 flags=256"),
        ("value-without-flag", f"{BOX} facepy_glow=1", f"{BOX} facepy_glow=0"),
        ("late-key", f"{BOX} facepy_uvScaleU=2 flags=2048", f"{BOX} flags=2048 facepy_uvScaleU=2"),
        ("face-flag", f"{BOX} facepy_flags=268435456", f"{BOX} flags=268435456"),
        ("reserved-flag", f"{BOX} flags=65537", f"{BOX} flags=32768"),
        ("unknown-slot", f"{BOX} facepy_texSlot=1", f"{BOX} 1 tex=b.png"),
        ("no-sky-zone", f"{BOX} flags=8", f"{BOX} flags=8\nzone sky {ZONE} name=a"),
        (
            "solid-sheet",
            "box 0 0 4 0.2 8 9 flags=524416 panV=1",
            "box 0 0 4 0.2 8 9 flags=268959872 panV=1",
        ),
        ("comment-read", f"{BOX} # at 12 4", f"{BOX} # at the gate"),
        ("carves-nothing", "sub box 0 0 1", f"{BOX} flags=32\nsub {BOX}"),
        ("carves-nothing", f"sub {BOX} flags=32\n{BOX}", ""),
        ("carves-nothing", "intersect box 0 0 0 999 999 999 flags=32", ""),
        ("invisible-hole", "sub box 0 0 0", ""),
        ("invisible-hole", "intersect box -40 -40 0 9 9 9 flags=32", ""),
        ("slanted-brush", "box 0 0 2 20 4 1 45", "box 0 0 2 20 4 1 90"),
        ("slanted-brush", "pln 0 0 20 1 0 1", "pln 0 0 20 1 0 0"),
        ("sunken-brush", "cyl 0 0 2 0.5 0.5 4", "cyl 0 0 4 0.5 0.5 4"),
        ("sunken-brush", "pyr 0 0 0 2 2 4", "pyr 0 0 0 2 2 4\nbox 0 0 -5 2 2 2"),
        ("fighting-floors", "box 55 0 -0.5 20 1 20", "box 60 0 -0.5 20 1 20"),
        ("fighting-floors", "cyl 52 0 0 3 3 0.5", "cyl 52.5 52.5 0 3 3 0.5"),
        ("fighting-floors", "box 0 0 -0.1 4 0.2 4", "box 0 0 -0.1 4 0.2 4\nbox 0 0 2 4 4 4"),
        ("low-headroom", "box 0 0 5.7499 9 1 9", "box 0 0 5.75 9 1 9"),
        ("low-headroom", "box 0 0 3.5 0.01 1 0.01", "box 0 0 3.4 9 1 9"),
        ("high-tread", "box 0 0 0.55 4 1.1 4", "box 0 0 0.5 4 1 4"),
        ("high-tread", "box 0 0 0.7 4 1.4 4", "box 0 0 0.75 4 1.5 4"),
        ("high-tread", "box 0 0 0 2 4.4 4\nbox 2 0 0 2 2 4", STAIRS.format(1.2, 2.4, 3.6)),
        ("extra-start", "playerstart 0 0 0", ""),
        ("sun-below", "light directional 9 9 -50 9 9 9 1", "light directional 9 9 50 9 9 9 1"),
        ("aimless-light", "light directional 0 0 0.5 9 9 9 1", ""),
        ("aimless-light", "light spot 0 0 9 0 0 9 9 9 9 1 9 0.9 0.8", ""),
        ("dark-light", "light directional 9 9 50 9 9 9", ""),
        (
            "light-in-solid",
            f"light point 0 0 9 9 9 9 1\n{BOX}",
            f"light point 0 0 9.96 9 9 9 1\n{BOX}",
        ),
        (
            "overridden",
            "light point 0 0 9 9 9 9 1 9 4 name=torch",
            "light point 0 0 9 9 9 9 1 9 effect=4 name=torch",
        ),
        ("unnamed-zone", f"zone water {ZONE}", f"zone WATER {ZONE} name=a"),
        ("unknown-type", f"zone lader {ZONE} name=a", ""),
        ("unknown-type", "particles hail", "particles PSYCHIC_REALM"),
        (
            "partial-fog",
            f"zone sky {ZONE} 1 9 9 9 0.1 name=a",
            f"zone sky {ZONE} 1 {'9 ' * 10} name=a",
        ),
        ("inert-script", f"zone sound {ZONE} name=bell", f"zone reverb {ZONE} name=bell"),
        ("ignored-key", "pickup Key 0 0 1 respawn=9", "pickup Key 0 0 1 9"),
        ("ignored-key", f"Mesh.Static rock.obj 0 0 0 0 wind=0{PROXY}", ""),
        (
            "narrow-spread",
            "ParticleEmitter a 0 0 1 spread=0.4",
            "ParticleEmitter a 0 0 1 spread=12",
        ),
        ("sky-seam", "levelinfo 0 0 0 0 0 0 0 b.png Stone.png", "levelinfo 0 0 0 0 0 0 0 b.png"),
        ("unknown-node", "PathNode a 0 0 0 next=a,c", "PathNode a 0 0 0 next=c\nPathNode c 0 0 0"),
        (
            "mesh-without-collision",
            "Mesh.Static rock.obj 0 0 0 0",
            f"Mesh.Static rock.obj 0 0 0 0{PROXY}",
        ),
        ("small-mesh", f"Mesh.Static rock.obj 0 0 0 0 0.3{PROXY}", ""),
        ("tiny-mesh", "Mesh.Static rock.obj 0 0 0 0 scale=0.1", ""),
        ("bad-value", f"Mesh.Static rock.obj 0 0 0 0 scale=0{PROXY}", ""),
        ("stray-mesh", f"Mesh.Static rock.obj 0 0 0 0{PROXY}\nzone sky 0 2 0 9 9 9 name=a", ""),
        ("damaged-asset", f"Mesh.Static broken.glb 0 0 0 0{PROXY}", ""),
        (
            "missing-asset",
            f"{BOX} facenx_tex=gone.png",
            f"{BOX} facenx_tex=GameData/Worlds/A/b.png",
        ),
        (
            "missing-asset",
            "skybox b.png 0 0 0 topTex=gone.png",
            "skybox b.png 0 0 0 topTex=.\\b.png",
        ),
        ("damaged-asset", f"{BOX} tex=cut.png", ""),
        ("damaged-asset", f"{BOX} tex=torch.ozls", ""),
        ("colour-range", f"{BOX} flags=16384 glow=255,128", f"{BOX} flags=16384 glow=1.5,1"),
        ("colour-range", "light point 0 0 9 1 0.7 0.3 1", "light point 0 0 9 255 0 0 1"),
        ("dark-light", "light point 0 0 9 0 0 0 1", ""),
        ("unknown-type", "emitter sond 0 0 0", "emitter music 0 0 0"),
        ("unknown-type", f"zone sky {ZONE} name=torch", ""),
        ("asset-case", f"{BOX} texPath=stone.png", f"{BOX} texPath=Stone.png"),
    ],
)
def test_each_trap(tmp_path, kind, wrong, right):
    (found,) = findings(tmp_path, GROUND + wrong)
    assert (found.kind, found.line, found.file) == (kind, 3, str(tmp_path / "World.ozone"))
    assert found.remedy.endswith((".", "?"))
    assert findings(tmp_path, GROUND + right) == ()


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("box 0 0 0", ["no-start"]),
        ("box 0 0 0\nplayerstart 0 0", ["no-start", "too-few-numbers"]),
        ("box 0 0 0\nplayerstart 0 0 0.5", ["start-in-solid"]),
        ("box 0 0 -0.5 40 1 40\nbox 0 0 0 4 4 4\nplayerstart 0 0 0", ["start-in-solid"]),
        ("box 0 0 0 40 1 40\nplayerstart 0 0 0", []),
        ("box 0 0 0 9 20 9 flags=32\nsub box 0 0 0 8 8 8\nplayerstart 0 0 -4", []),
        ("box 0 0 0 9 1 9\nbox 1.5 0 2\nplayerstart 0 0 0.5", ["start-blocked"]),
        ("sub box 0 0 0 9 1 9\nplayerstart 0 0 1", ["carves-nothing", "no-floor"]),
        ("heightmap b.png b.png 0 0 0 1 9 1 9\nplayerstart 0 0 1", []),
        (GROUND + STAIRS.format(4, 8, 12), ["high-tread"] * 3),
        (GROUND + "PathNode a 0 0 0\nPathNode a 1 0 0", ["repeated-name"]),
    ],
)
def test_whole_worlds(tmp_path, text, kinds):
    assert [finding.kind for finding in findings(tmp_path, text)] == kinds


def test_headroom_is_exact(tmp_path):
    low, lower = findings(tmp_path, GROUND + "box 0 0 5.5 10 1 6\nbox -3 0 0.5 4 1 6")
    assert low.boxes == ((-1, -3, 0, 5, 3, 5),)
    assert lower.boxes == ((-5, -3, 1, -1, 3, 5),)
    assert "is 4 above the floor on line 4, over an area of 24," in lower.message
    assert "to 6.25 or more" in lower.remedy


def test_a_carved_ceiling_is_the_cutters(tmp_path):
    block, room = "box 0 0 5 20 10 20\n", "sub box 0 0 2 8 4 8\n"
    (low,) = (f for f in findings(tmp_path, GROUND + block + room) if f.kind == "low-headroom")
    lines = (tmp_path / "World.ozone").read_text().splitlines()
    assert lines[low.line - 1] == room.strip()
    assert low.remedy == "Raise its top from z 4 to 5.25 or more."


def test_a_remedy_that_gives_words_mends_the_fault(tmp_path):
    (mesh,) = findings(tmp_path, text := GROUND + "Mesh.Static rock.obj 5 5 0 90 scale=2\n")
    assert re.search("`(.*)`", mesh.remedy)[1] == "add box 7 1 8 4 16 8 0 flags=16"
    assert findings(tmp_path, text + "add box 7 1 8 4 16 8 0 flags=16") == ()


def test_remedies_for_one_brush_agree(tmp_path):
    found = findings(tmp_path, f"{GROUND}{BOX} panU=1 alpha=0.5 glow=1 glowScale=2")
    assert [finding.remedy for finding in found] == [f"Write flags={262144 + 128 + 16384}."] * 4


def test_the_budget_is_a_limit_and_a_warning(tmp_path):
    posts = "".join(f"box {3 * n} 99 0 1 20 1 flags=32\n" for n in range(4100))
    path = write_world(tmp_path, f"{GROUND}{posts}sub box 0 99 0 99999 2 9 flags=32")
    (checked,) = bspforge.check(path).maps
    assert [(f.kind, f.line) for f in checked.findings] == [("carve-budget", 4103)]
    assert (checked.limits[0].used, checked.passed) == (4096, True)
    assert "carve-budget" in [notice.kind for notice in open_level(identify([path])).notices]


def test_files_in_a_game(tmp_path):
    game = {"../../Tex/a.png": (9, 9, 9), "../Next/World.ozone": "box 0 0 0"}
    own = {
        "oztex/tileset/a.png": (9, 9, 9),
        "a.ozls": 'entity "a" : skyzone {\nskybox = "GameData/Tex/gone.dds"\nfog_density = thick }',
        "b.ozls": "entity {",
        "Level.cfg": "sky=GameData/Tex/a.png\n# GameData/old.png\nmusic=GameData/gone.mp3",
        "../../Pawn/Lights/Light.ozls": FILES["torch.ozls"],
    }
    text = f"""{GROUND}box 0 0 9 2 0.5 2\n{BOX} tex=GameData/tex/a.png
        portal Next {ZONE}\nportal Last {ZONE}\nlight point 0 0 19 9 9 9 1 9 4 name=torch"""
    (folder := tmp_path / "GameData/Worlds/A").mkdir(parents=True)
    found = findings(folder, text, game | own)
    assert [(f.file.rpartition("A")[2][1:], f.line, f.kind) for f in found] == [
        ("World.ozone", 4, "asset-case"),
        ("Level.cfg", 3, "missing-asset"),
        ("a.ozls", 2, "missing-asset"),
        ("a.ozls", 3, "bad-value"),
        ("b.ozls", None, "bad-script"),
        ("World.ozone", 3, "automatic-slot"),
        ("World.ozone", 6, "unknown-world"),
        ("World.ozone", 7, "overridden"),
    ]
    assert found[0].remedy == "Write `GameData/Tex/a.png`."


@settings(max_examples=25)
@given(st.integers())
def test_a_damaged_world_is_checked_and_opened(tmp_path_factory, seed):
    folder = shutil.copytree(SAMPLE, tmp_path_factory.mktemp("world"), dirs_exist_ok=True)
    text = mutated(random.Random(seed), (SAMPLE / "World.ozone").read_text())
    report = bspforge.check(path := write_world(folder, text))
    json.dumps(report, default=vars, allow_nan=False)
    assert len(open_level(identify([path]), carve=seed % 2).faces) > 10


@pytest.mark.process
def test_the_command(cli, tmp_path):
    good, bad = cli("check", SAMPLE / "World.ozone"), cli("check", SAMPLE / "Traps.ozone")
    assert (good.returncode, bad.returncode) == (0, 1)
    assert "no faults" in good.stdout
    assert "Traps.ozone:17: warning: panU does nothing" in bad.stdout
    assert "\n    Write flags=262144.\n" in bad.stdout
    report = json.loads(cli("check", SAMPLE / "Traps.ozone", "--json").stdout)
    order = [(each["severity"], each["line"]) for each in report["maps"][0]["findings"]]
    assert order == sorted(order)
    assert ("warning", 5) in order
    assert (
        "--suggest is only for Doom"
        in cli("check", SAMPLE / "World.ozone", "--suggest", "a").stderr
    )
    assert "it is an OZONE world" in cli("build", SAMPLE / "World.ozone", "-o", "a.wad").stderr
    assert re.search(r"Mesh.Static +4", cli("info", SAMPLE / "World.ozone").stdout)


@pytest.mark.process
def test_the_page(browse, tmp_path):
    from playwright.sync_api import expect

    trick = "<img src=x onerror=alert()></script>"
    path = write_world(
        tmp_path, f"{GROUND}box 0 0 4.5 30 1 30 # {trick}\nPathNode a 0 0 0 next=<b>"
    )
    bspforge.check(path, bspforge.CheckOptions(html=tmp_path / "page.html"))
    page = browse((tmp_path / "page.html").as_uri())
    expect(page.locator("#panel")).to_contain_text("leads to `<b>`")
    page.get_by_text("this ceiling is 4 above").click()
    expect(page.locator("#selection")).to_contain_text(trick)
    page.locator("#stage").hover()
    expect(page.locator("#readout")).to_contain_text("Headroom 4 over z 0")
    picture = Image.open(io.BytesIO(page.locator("#stage").screenshot()))
    red, _, blue, *_ = picture.getpixel((picture.width // 2 + 40, picture.height // 2))
    assert red > 240 > 120 > blue


@pytest.mark.process
@pytest.mark.parametrize(
    ("line", "words"),
    [("light directional 200 90 -50 9 9 9 1", "this sun"), ("cyl 20 20 0 3 3 6", "sinks into")],
)
def test_what_lies_under_the_ground_leaves_it_in_the_plan(browse, tmp_path, line, words):
    path = write_world(tmp_path, GROUND + line)
    bspforge.check(path, bspforge.CheckOptions(html=tmp_path / "page.html"))
    page = browse((tmp_path / "page.html").as_uri())
    page.get_by_text(words).click()
    page.wait_for_timeout(100)
    picture = Image.open(io.BytesIO(page.locator("#stage").screenshot())).convert("RGB")
    counts = {colour: count for count, colour in picture.getcolors(1 << 24)}
    assert counts.get((0x1F, 0x26, 0x38), 0) > 1000  # the shade of the lowest top

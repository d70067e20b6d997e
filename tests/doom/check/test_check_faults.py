"""`check`: static limits, and faults in the geometry, the things and the built lumps."""

import struct

import pytest
from hypothesis import given, strategies

from bspforge import check
from bspforge._base.record import changed
from bspforge._doom.check.options import CheckOptions
from kit.random_maps import Patchwork, pillars, scribble, seeds, turned
from mapkit import Drawing, corridor, doorway, pack_wad, rectangle

LUMP_ERRORS = {
    *("broken-nodes", "missing-seg", "bad-angle", "bad-box", "wrong-sector", "broken-blockmap"),
    *("unlisted-line", "small-blockmap", "no-blockmap", "wrongly-hidden", "reject-size"),
}


@pytest.fixture(scope="session")
def checked(tmp_path_factory):
    """Checks lumps, with some of them replaced, and groups the findings by kind."""
    path = tmp_path_factory.mktemp("checked") / "map.wad"

    def run(wad, game=None, no_limits=False, **replaced):
        path.write_bytes(pack_wad([(name, replaced.get(name, data)) for name, data in wad]))
        (result,) = check(path, CheckOptions(game=game, no_limits=no_limits, step=1024)).maps
        # The maps here are drawn without an exit.
        result = changed(result, findings=tuple(f for f in result.findings if f.kind != "no-exit"))
        kinds = {}
        for finding in result.findings:
            kinds.setdefault(finding.kind, []).append(finding)
        return result, kinds

    return run


def hall(*things, **more):
    drawing = Drawing(**more)
    drawing.room(rectangle(0, 0, 512, 512))
    drawing.room(rectangle(512, 0, 1024, 512), floor=8, ceiling=68)
    drawing.things += [(64, 64, 0, 1), *((x, y, 0, kind) for x, y, kind in things)]
    return drawing


def patched(data, offset, code, *values):
    return data[:offset] + struct.pack(code, *values) + data[offset + struct.calcsize(code) :]


@pytest.fixture(scope="module")
def wad(forge):
    return forge(hall()).wad


def test_a_sound_map_passes_with_its_counts(wad, checked):
    result, kinds = checked(wad)
    assert result.passed
    assert not kinds
    used = {limit.name: limit.used for limit in result.limits}
    counts = {"linedefs": 7, "sidedefs": 8, "sectors": 2, "segs": 8, "nodes": 1, "scrollers": 0}
    assert counts.items() <= used.items()
    assert "deathmatch_starts" not in used
    assert not checked(wad, no_limits=True)[0].limits


@pytest.mark.parametrize(
    ("game", "thing", "most", "kind"),
    [
        ("doom", 11, 10, "deathmatch-starts"),
        ("doom", 87, 32, "brain-targets"),
        ("heretic", 56, 8, "boss-spots"),
        ("heretic", 2002, 8, "mace-spots"),
        ("heretic", 1203, 8, "ambient-sounds"),
        ("hexen", 11, 16, "deathmatch-starts"),
    ],
)
def test_one_thing_too_many_fails(forge, checked, game, thing, most, kind):
    for count in (most, most + 1):
        drawing = hall(*[(200, 200, thing)] * count, hexen=game == "hexen")
        result, kinds = checked(forge(drawing).wad, game)
        assert list(kinds) == [f"{kind}-overflow"] * (count > most)
        assert result.passed == (count == most or kind == "deathmatch-starts")


def test_hexen_counts_thing_ids_in_one_skill_and_tagged_lines(forge, checked):
    drawing = hall(hexen=True)
    drawing.lines[0].special, drawing.lines[0].tag = 121, 3
    built = forge(drawing).wad
    easy, hard = (struct.pack("<7h6x", 9, 99, 99, 0, 0, 14, 0x7E0 | skill) for skill in (1, 4))
    result, _ = checked(built, THINGS=dict(built)["THINGS"] + easy * 150 + hard * 120)
    used = {limit.name: limit.used for limit in result.limits}
    assert (used["thing_ids"], used["tagged_lines"]) == (150, 1)


def test_scrollers_are_the_games_own(forge, checked):
    drawing = corridor(30)
    for line in drawing.lines[:65]:
        line.special = 99
    built = forge(drawing).wad
    assert "scrollers-overflow" in checked(built, "heretic")[1]
    assert "scrollers-overflow" not in checked(built)[1]


def test_other_formats_need_no_limits_and_udmf_needs_no_nodes(forge, checked):
    built = forge(hall(), format="xnod").wad
    assert list(checked(built)[1]) == ["node-format"]
    assert not checked(built, no_limits=True, BLOCKMAP=b"", REJECT=b"")[1]
    result, kinds = checked(hall(udmf=True).lumps())
    assert result.passed
    assert not kinds
    assert not result.limits
    assert checked(hall().lumps())[1].keys() == {"broken-nodes", "no-blockmap", "reject-size"}


def test_geometry_faults_are_listed_up_to_a_thousand(checked):
    drawing = hall()
    for i in range(1100):
        drawing.line((10 + i % 400, 10 + i // 400), (10 + i % 400, 10 + i // 400), 0)
    drawing.line((100, 400), (100, 600), 0, 0)
    _, kinds = checked(drawing.lumps())
    assert len(kinds["zero-length-line"]) == 1001
    assert "first 1,000" in kinds["zero-length-line"][-1].message
    assert [f.position for f in kinds["crossing-lines"]] == [(100, 512)]


@pytest.mark.parametrize(
    ("things", "kind", "severity"),
    [
        ([(-50, 50, 2001)], "thing-in-void", "warning"),
        ([(-50, 50, 1)], "thing-in-void", "error"),
        ([(5, 200, 3001)], "thing-in-wall", "warning"),
        ([(5, 200, 1)], "thing-in-wall", "error"),
        ([(700, 200, 3003)], "thing-too-tall", "warning"),
        ([(200, 200, 3001), (210, 200, 3001)], "thing-in-thing", "warning"),
        ([(200, 200, 3001), (210, 200, 2035)], "thing-in-thing", "warning"),
    ],
)
def test_misplaced_things(forge, checked, things, kind, severity):
    result, _ = checked(forge(hall(*things)).wad)
    found = [(f.kind, f.severity, f.position) for f in result.findings]
    assert found == [(kind, severity, things[0][:2])]


def test_things_that_are_free_or_never_meet_are_no_faults(forge, checked):
    edges = (1024, 100, 2001), (15, 200, 3001), (512, 200, 3001), (300, 300, 2035), (301, 300, 2035)
    built = forge(hall(*edges)).wad
    things = dict(built)["THINGS"]
    pair = b"".join(struct.pack("<5h", 400, 400, 0, 3001, skill) for skill in (1, 6))
    assert not checked(built, THINGS=things + pair)[1]
    assert list(checked(built, THINGS=things[10:])[1]) == ["no-start"]


def test_spoiled_nodes(wad, checked):
    segs, nodes, subsectors = (dict(wad)[name] for name in ("SEGS", "NODES", "SSECTORS"))
    right, left = struct.unpack_from("<2H", nodes, 24)
    assert list(checked(wad, SEGS=patched(segs, 4, "<H", 0x1234))[1]) == ["bad-angle"]
    assert list(checked(wad, NODES=patched(nodes, 8, "<h", 100))[1]) == ["bad-box"]
    assert list(checked(wad, NODES=patched(nodes, 0, "<h", 450))[1]) == ["wrong-sector"]
    _, kinds = checked(wad, SSECTORS=patched(subsectors, 0, "<H", 3))
    assert list(kinds) == ["missing-seg", "leaked-floor"]
    assert "mixed-subsector" in checked(wad, SSECTORS=patched(subsectors, 0, "<H", 5))[1]
    assert list(checked(wad, SSECTORS=subsectors * 2)[1]) == ["unreached-subsector"]
    assert list(checked(wad, NODES=patched(nodes, 24, "<2H", left, left))[1]) == ["broken-nodes"]
    assert "wrong-sector" in checked(wad, NODES=patched(nodes, 24, "<2H", left, right))[1]
    start = struct.unpack_from("<H", segs)[0]
    x, y = struct.unpack_from("<2h", dict(wad)["VERTEXES"], 4 * start)
    vertices = dict(wad)["VERTEXES"] + struct.pack("<2h", x + 1, y + 1)
    moved = patched(segs, 0, "<H", len(vertices) // 4 - 1)
    assert list(checked(wad, SEGS=moved, VERTEXES=vertices)[1]) == ["drifted-segs"]


def test_spoiled_blockmaps(wad, checked):
    lump = dict(wad)["BLOCKMAP"]
    for spoiled, words in (
        (lump[:5], "header"),
        (lump[:20], "offsets"),
        (lump[:-2], "no end"),
        (patched(lump, 8, "<H", 30000), "past the end"),
        (patched(lump, len(lump) - 4, "<H", 7), "does not exist"),
    ):
        (finding,) = checked(wad, BLOCKMAP=spoiled)[0].findings
        assert finding.kind == "broken-blockmap"
        assert words in finding.message
    emptied = patched(lump, 8, "<H", len(lump) // 2 - 1)
    found = checked(wad, BLOCKMAP=emptied)[1]["unlisted-line"]
    assert [f.message.split()[1] for f in found] == ["0", "3"]
    assert list(checked(wad, BLOCKMAP=patched(lump, 6, "<H", 2))[1]) == ["small-blockmap"]
    far = patched(lump, 8, "<H", 40000).ljust(80000, b"\0") + struct.pack("<3h", 0, 3, -1)
    assert list(checked(wad, BLOCKMAP=far)[1]) == ["blockmap-overflow"]
    assert not checked(wad, no_limits=True, BLOCKMAP=far)[1]


def test_spoiled_rejects(wad, checked):
    for lump, kind, severity in (
        (b"\x06", "wrongly-hidden", "warning"),
        (b"\x02", "reject-effects", "warning"),
        (b"", "reject-size", "error"),
        (b"\0\0", "reject-size", "warning"),
    ):
        found = checked(wad, REJECT=lump)[0].findings
        assert [(f.kind, f.severity) for f in found] == [(kind, severity)]


def test_a_reject_that_takes_too_much_work_is_said_to_be_sampled(wad, checked, monkeypatch):
    monkeypatch.setattr("bspforge._doom.check.rules.reject._MOST_SIGHTINGS", 0)
    assert "reject-sampled" in checked(wad, REJECT=b"\x06")[1]


def test_a_doubtful_sector_may_be_hidden(forge, checked):
    drawing = hall()
    drawing.sides[drawing.lines[-1].front].sector = 0
    assert "wrongly-hidden" not in checked(forge(drawing).wad, REJECT=b"\x06")[1]


@pytest.mark.parametrize("effects", ["all", "none"])
@pytest.mark.parametrize(
    ("special", "tag"),
    [(0, 998), (0, 999), (48, 5), (1080, 30), (1083, 9), (1084, 0), (1085, 0), (1088, 5)],
)
def test_effects_are_no_faults(forge, checked, special, tag, effects):
    for line in (1, doorway(1)):
        drawing = corridor(4)
        drawing.things.append((32, 32, 0, 1))
        for i, sector in enumerate(drawing.sectors):
            sector.floor = i
        drawing.lines[line].special, drawing.lines[line].tag = special, tag
        result, _ = checked(forge(drawing, effects=effects).wad)
        assert result.passed, result.findings


def test_merged_lines_are_no_faults_unless_their_stand_in_is_lost(forge, checked):
    drawing = corridor(9)
    drawing.things.append((32, 32, 0, 1))
    built = forge(drawing, merge_lines="walls").wad
    assert not checked(built)[1]
    words = memoryview(dict(built)["BLOCKMAP"]).cast("h").tolist()
    lists = 4 + words[2] * words[3]
    words[lists:] = [0 if n == len(drawing.lines) else n for n in words[lists:]]
    (finding,) = checked(built, BLOCKMAP=struct.pack(f"<{len(words)}h", *words))[0].findings
    assert finding.message.startswith(f"linedef {len(drawing.lines)} stops nothing")


FLAGS = {
    "format": ["auto", "auto", "deep", "xnod", "zgln", "xgl3"],
    "effort": ["fast", "normal"],
    "merge_lines": ["none", "same-sector", "walls"],
    "seg_angles": ["linedef", "seg"],
    "blockmap_sharing": ["equal", "subsets", "none"],
    "blockmap_zero": ["first", "last", "none"],
    **dict.fromkeys(
        ("mix_sectors", "skip_invisible", "skip_shut_backs", "prune_blockmap", "pack_sidedefs"),
        (False, True),
    ),
}


@given(seeds, strategies.sampled_from(["sound", "spoiled", "turned", "scribble"]))
def test_what_a_build_writes_has_no_errors(forge, checked, rng, shape):
    patchwork = Patchwork(rng, size=rng.randint(2, 9), sectors=30)
    options = {name: rng.choice(values) for name, values in FLAGS.items()}
    for _ in range(3 * (shape == "spoiled")):
        patchwork.spoil()
    drawing = scribble(rng) if shape == "scribble" else patchwork.drawing
    for sector in drawing.sectors:
        sector.floor = rng.choice([0, 0, 8, 128])
    if shape == "turned":
        drawing, options["format"] = turned(drawing, rng.uniform(0, 360)), "auto"
    _, kinds = checked(forge(drawing, reject="exact", **options).wad, no_limits=True)
    assert not [kinds[kind][0].message for kind in LUMP_ERRORS & kinds.keys()]


@given(seeds)
def test_scrambled_lumps_give_findings_or_nothing(forge, checked, rng):
    drawing = pillars() if rng.random() < 0.05 else Patchwork(rng).drawing
    built = forge(drawing, format=rng.choice(FLAGS["format"])).wad
    name = rng.choice(["SEGS", "SSECTORS", "NODES", "BLOCKMAP", "REJECT"])
    data = bytearray(dict(built)[name])
    for _ in range(rng.randint(1, 6) * bool(data)):
        data[rng.randrange(len(data))] = rng.choice([0, 1, 255, rng.randrange(256)])
    result, _ = checked(built, no_limits=True, **{name: bytes(data)})
    assert result.passed == all(f.severity == "warning" for f in result.findings)


def test_rebuilt_freedoom_has_no_errors_in_its_lumps(rebuilt):
    report = check(rebuilt("freedoom2"), CheckOptions(no_limits=True))
    assert len(report.maps) == 32
    assert not [f for m in report.maps for f in m.findings if f.kind == "reject-sampled"]
    assert not [f for m in report.maps for f in m.findings if f.kind in LUMP_ERRORS]


@pytest.mark.parametrize("wall", range(4))
def test_a_missing_wall_puts_no_thing_in_the_void(forge, checked, wall):
    drawing = hall()
    del drawing.lines[wall]
    assert "thing-in-void" not in checked(forge(drawing).wad)[1]

"""Maps with faults that ports read past are built as ports read them, and keep their lumps."""

import struct
from types import SimpleNamespace

import pytest

import bspforge
from kit.engines import film_dsda
from mapkit import NO_SIDE, Drawing, maps_in, pack_wad, read_wad, rectangle

KEPT = "THINGS", "LINEDEFS", "SIDEDEFS", "SECTORS", "TEXTMAP"
BUILT = "SEGS", "SSECTORS", "NODES", "VERTEXES", "BLOCKMAP", "REJECT", "ZNODES"


def hall(**more):
    drawing = Drawing(things=[(64, 64, 45, 1), (192, 192, 0, 2014)], **more)
    drawing.room(rectangle(0, 0, 512, 512))
    drawing.loop(rectangle(128, 128, 256, 256), drawing.sector(floor=-16), 0)
    return drawing


def with_field(records, number, field, value, **more):
    drawing = hall(**more)
    setattr(getattr(drawing, records)[number], field, value)
    return drawing.lumps()


def with_tail(lump, **more):
    return [(name, data + b"\1\2" * (name == lump)) for name, data in hall(**more).lumps()]


def with_text(old, new, lumps=None):
    lumps = lumps or hall(udmf=True).lumps()
    assert old in lumps[1][1]
    return [(name, data.replace(old, new, 1)) for name, data in lumps]


def fenced(**more):
    """With a line that has no side."""
    drawing = hall(**more)
    drawing.line((300, 300), (400, 300), None)
    return drawing.lumps()


TEXT = {"udmf": True}
# The kind of the warning, whether `check` fails, the map, and one that says what ports make of it.
CASES = {
    "sector 65535": ("missing-sector", True, with_field("sides", 0, "sector", 0xFFFF), hall()),
    "the next sector": ("missing-sector", True, with_field("sides", 5, "sector", 2), hall()),
    "Hexen's sector": (
        *("missing-sector", True),
        *(with_field("sides", 0, "sector", 9, hexen=True), hall(hexen=True)),
    ),
    "UDMF's sector": (
        *("missing-sector", True),
        *(with_field("sides", 0, "sector", -1, **TEXT), hall(**TEXT)),
    ),
    "back sidedef": ("missing-sidedef", True, with_field("lines", 1, "back", 12), hall()),
    "front sidedef": (
        *("missing-sidedef", True),
        *(with_field("lines", 5, "front", 999), with_field("lines", 5, "front", NO_SIDE)),
    ),
    "UDMF's sidedef": (
        *("missing-sidedef", True),
        *(with_field("lines", 1, "back", -2, **TEXT), hall(**TEXT)),
    ),
    **{
        f"{lump} with a tail": ("partial-record", False, with_tail(lump), hall())
        for lump in ("THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SECTORS")
    },
    "Hexen's tail": ("partial-record", False, with_tail("LINEDEFS", hexen=True), hall(hexen=True)),
    "no sidefront": (
        *("no-front-sidedef", True),
        *(with_text(b"sidefront = -1;", b"", fenced(**TEXT)), fenced(**TEXT)),
    ),
    "odd key": ("irregular-udmf", False, with_text(b"v1", b"3d = true; v1"), hall(**TEXT)),
    "no ENDMAP": ("lump-missing", False, hall(**TEXT).lumps()[:-1], hall(**TEXT)),
}


def saved(folder, lumps):
    (folder / "map.wad").write_bytes(pack_wad(lumps))
    return folder / "map.wad"


@pytest.fixture
def forge(tmp_path):
    """Unlike the common one, it does not hand the map to a judge that wants whole records."""

    def build(lumps, **options):
        path = saved(tmp_path, lumps if isinstance(lumps, list) else lumps.lumps())
        report = bspforge.build(path, options=bspforge.BuildOptions(**options))
        notices = {n.kind: n for part in (report, *report.maps) for n in part.notices}
        return SimpleNamespace(wad=read_wad(path), notices=notices, report=report, path=path)

    return build


@pytest.mark.parametrize("case", CASES)
def test_it_is_built_as_ports_read_it(forge, case):
    kind, _, lumps, meant = CASES[case]
    built = forge(lumps)
    assert kind in built.notices
    new, sound = dict(built.wad), dict(forge(meant).wad)
    assert list(new) == list(sound)
    assert [new.get(name) for name in KEPT] == [dict(lumps).get(name) for name in KEPT]
    assert [new.get(name) for name in BUILT] == [sound.get(name) for name in BUILT]
    assert forge(built.wad).wad == built.wad


@pytest.mark.parametrize("case", CASES)
def test_the_other_verbs_take_it(forge, tmp_path, case):
    kind, fails, lumps, _ = CASES[case]
    path = saved(tmp_path, lumps)
    bspforge.export(path, tmp_path / "map.glb")
    (checked,) = bspforge.check(path).maps
    assert kind in {finding.kind for finding in checked.findings}
    path = forge(lumps).path
    (checked,) = bspforge.check(path, bspforge.CheckOptions(html=tmp_path / "map.html")).maps
    assert (kind in {f.kind for f in checked.findings if f.severity == "error"}) == fails
    assert bspforge.info(path)[0].subsectors > 1
    patch = tmp_path / "fix.txt"
    patch.write_text('"map.wad" { map MAP01 { side 4 set lower "STEP1"; } }')
    bspforge.patch(saved(tmp_path, lumps), patch, tmp_path / "fixed.wad")
    assert b"STEP1" in (tmp_path / "fixed.wad").read_bytes()


def test_a_patch_finds_its_key_among_irregular_ones(tmp_path):
    odd = b'a-texturemiddle = - 1; "texturemiddle"'
    path, patch = saved(tmp_path, with_text(b"texturemiddle", odd)), tmp_path / "fix.txt"
    patch.write_text('"map.wad" { map MAP01 { side 0 set middle "STEP1"; } }')
    bspforge.patch(path, patch, tmp_path / "fixed.wad")
    old, new = (dict(read_wad(wad))["TEXTMAP"] for wad in (path, tmp_path / "fixed.wad"))
    assert new == old.replace(b"STARTAN3", b"STEP1", 1)


def test_the_warning_names_the_record_and_its_place(forge):
    assert forge(CASES["the next sector"][2]).notices["missing-sector"].message == (
        "sidedef 5 names sector 2, but the last is 1, so ports take sector 0 for linedef 4 "
        "at (128, 128)"
    )


def test_packing_writes_what_ports_read(forge):
    packed = forge(CASES["back sidedef"][2], pack_sidedefs=True)
    assert packed.wad == forge(hall(), pack_sidedefs=True).wad


@pytest.mark.process
@pytest.mark.parametrize("case", ["sector 65535", "back sidedef", "LINEDEFS with a tail"])
def test_dsda_doom_draws_it_as_the_sound_map(forge, case):
    films = [film_dsda(forge(lumps).path, [(0, 32)] * 8) for lumps in CASES[case][2:]]
    # The engine itself varies by a few pixels from run to run.
    assert (films[0].frames != films[1].frames).any(axis=3).mean() < 0.001


def without(name, **more):
    return [(lump, data) for lump, data in hall(**more).lumps("MAP02") if lump != name]


def emptied(name):
    return [(lump, data * (lump != name)) for lump, data in hall().lumps("MAP02")]


@pytest.mark.parametrize(
    ("lumps", "reason"),
    [
        (Drawing().lumps("MAP02"), "MAP02: it has no linedef"),
        (Drawing(udmf=True).lumps("MAP02"), "MAP02: it has no linedef"),
        (emptied("VERTEXES"), "MAP02: it has no vertex"),
        (emptied("SIDEDEFS"), "MAP02: it has no sidedef"),
        (emptied("SECTORS"), "MAP02: it has no sector"),
        (without("THINGS"), "MAP02: the THINGS lump is missing"),
        (without("SECTORS"), "MAP02: the SECTORS lump is missing"),
        (without("MAP02"), "the marker that names the map is missing"),
    ],
)
def test_a_map_with_nothing_to_build_does_not_stop_the_others(forge, lumps, reason):
    first, last = (forge(hall().lumps(name)).wad for name in ("MAP01", "MAP03"))
    built = forge([*hall().lumps("MAP01"), *lumps, *hall().lumps("MAP03")])
    assert built.wad == [*first, *lumps, *last]
    assert reason in built.notices["map-skipped"].message
    assert [tree.name for tree in bspforge.info(built.path)] == ["MAP01", "MAP03"]


def test_check_fails_an_empty_map_and_passes_over_lumps_without_a_marker(forge):
    built = forge([*hall().lumps(), *without("MAP02"), *Drawing().lumps("MAP03")])
    verdicts = [(checked.name, checked.passed) for checked in bspforge.check(built.path).maps]
    assert verdicts == [("MAP01", True), ("MAP03", False)]


def test_it_is_an_error_to_ask_for_an_empty_map(forge):
    with pytest.raises(bspforge.BspforgeError, match="MAP02: it has no linedef"):
        forge(hall().lumps() + Drawing().lumps("MAP02"), maps=["MAP02"])


def test_a_text_map_without_its_end_leaves_the_next_map_whole(forge):
    built = forge([*without("ENDMAP", udmf=True), ("BEHAVIOR", b"x"), *hall(**TEXT).lumps()])
    assert [list(lumps) for lumps in maps_in(built.wad).values()] == [
        ["TEXTMAP", "BEHAVIOR", "ZNODES"],
        ["TEXTMAP", "ZNODES"],
    ]


def test_a_built_lump_outside_the_file_is_made_anew(forge):
    built = forge(hall())
    data = built.path.read_bytes()
    built.path.write_bytes(data[:-12] + struct.pack("<i", 99_999) + data[-8:])
    (notice,) = bspforge.build(built.path).maps[0].notices
    assert notice.message == "the BLOCKMAP lump lies outside the file"
    assert built.path.read_bytes() == data

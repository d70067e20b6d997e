"""`check`: tags, specials, triggers, endings and what vanilla cannot run at once."""

import struct

import pytest

import bspforge
from kit.logic_maps import (
    EXIT_WALL,
    FACED_WALL,
    lifts,
    pit,
    room,
    spawner,
    special_floor,
    with_closets,
    with_pad,
)
from mapkit import pack_wad, rectangle

OF_LUMPS = {"broken-nodes", "no-blockmap", "reject-size"}  # the maps here are not built


@pytest.fixture
def found(tmp_path):
    """A drawing's findings. Further lumps are added, or replace the drawing's."""

    def run(drawing, name="MAP01", lumps=(), **options):
        merged = dict(drawing.lumps(name)) | dict(lumps)
        (path := tmp_path / "map.wad").write_bytes(pack_wad(list(merged.items())))
        (result,) = bspforge.check(path, bspforge.CheckOptions(step=1024, **options)).maps
        ignored = OF_LUMPS | {"unreachable-exit", "missing-texture"}
        return [finding for finding in result.findings if finding.kind not in ignored]

    return run


def kinds(findings):
    return sorted({finding.kind for finding in findings})


def with_things(drawing, *types):
    drawing.things += [
        (64 + 128 * (i % 3), 400 - 140 * (i // 3), 0, n) for i, n in enumerate(types)
    ]
    return drawing


def edited(drawing, old, new):
    """The TEXTMAP of a UDMF drawing, with one text replaced."""
    assert old in drawing.textmap()
    return {"TEXTMAP": drawing.textmap().replace(old, new).encode()}


def test_a_finding_has_its_line_and_middle(found):
    (finding,) = found(room(103, 9))
    assert (finding.kind, finding.severity) == ("unmatched-tag", "warning")
    assert (finding.linedefs, finding.position) == ((FACED_WALL,), (512, 256))
    assert "linedef 2 (special 103) does nothing: no sector has its tag 9" in finding.message


@pytest.mark.parametrize(
    ("special", "tag", "options", "expected"),
    [
        (0, 9, {}, []),
        (48, 9, {}, []),
        (1086, 0, {}, []),
        (103, 0, {}, ["missing-tag"]),
        (271, 0, {"target": "mbf21"}, []),
        (254, 9, {"target": "boom"}, ["unmatched-tag"]),
        (260, 9, {"target": "boom"}, []),
        (0x3C02, 9, {"target": "boom"}, ["unmatched-tag"]),
        (52, 0, {}, ["no-trigger"]),
        (337, 0, {"target": "zdoom"}, []),
        (107, 9, {"game": "heretic"}, ["unmatched-tag"]),
        (117, 0, {"game": "heretic"}, ["unknown-special"]),
        (159, 0, {"game": "strife"}, ["one-sided-door"]),
    ],
)
def test_specials_on_a_wall(found, special, tag, options, expected):
    assert kinds(found(room(special, tag), **options)) == expected


@pytest.mark.parametrize(
    ("special", "words"),
    [(85, "--target boom"), (1024, "--target mbf21"), (337, "--target zdoom"), (5000, "unknown")],
)
def test_an_unknown_special_names_the_first_target_that_has_it(found, special, words):
    (finding,) = found(room(special))
    assert finding.kind == "unknown-special"
    assert words in finding.message


@pytest.mark.parametrize("format_", ["hexen", "udmf"])
@pytest.mark.parametrize(
    ("special", "tag", "expected"),
    [
        (100, 9, []),
        (21, 9, ["unmatched-tag"]),
        (21, 0, ["missing-tag"]),
        (130, 9, ["unmatched-tag"]),
        (12, 0, ["one-sided-door"]),
        (70, 9, ["no-destination"]),
        (80, 9, ["unknown-script"]),
        (2, 9, ["broken-polyobject"]),
        (165, 0, ["unknown-special"]),
    ],
)
def test_hexens_specials(found, format_, special, tag, expected):
    drawing = room(special, tag, **{format_: True})
    used = edited(drawing, "blocking", "playeruse = true; blocking") if drawing.udmf else {}
    findings = found(drawing, lumps=used)
    assert kinds(findings) == expected
    assert all(finding.severity == "warning" for finding in findings)


def test_udmf_keys_that_give_a_trigger_a_tag_or_a_script(found):
    assert kinds(found(drawing := room(udmf=True))) == ["no-trigger"]
    assert not found(drawing, lumps=edited(drawing, "blocking", "DamageSpecial=TRUE; blocking"))
    drawing = room(21, 9, udmf=True)
    text = drawing.textmap().replace("blocking", "impact = true; blocking")
    assert not found(drawing, lumps={"TEXTMAP": text.replace("id = 0", 'moreids = "4 9"').encode()})
    named = text.replace("special = 21", 'special = 80; arg0str = "open"')
    assert not found(drawing, lumps={"TEXTMAP": named.encode()})


@pytest.mark.parametrize(
    ("behavior", "expected"),
    [
        (b"ACS\0" + struct.pack("<6i", 8, 1, 1009, 0, 0, 0), []),
        (b"ACS\0" + struct.pack("<6i", 8, 1, 8, 0, 0, 0), ["unknown-script"]),
        (b"ACSE" + struct.pack("<i4sih10x", 8, b"SPTR", 12, 9), []),
        (b"ACS\0" + struct.pack("<i4sih6xi4s2i", 32, b"SPTR", 8, 9, 8, b"ACSe", 0, 0), []),
        (b"ACSE" + struct.pack("<i4sih10x", 8, b"SPTR", 12, 8), ["unknown-script"]),
        (b"ACSE" + struct.pack("<i4si4s", 8, b"LOAD", 4, b"lib"), []),
        (b"ACS\0\xff", []),
    ],
)
def test_scripts_are_looked_up_in_behavior(found, behavior, expected):
    assert kinds(found(room(80, 9, hexen=True), lumps={"BEHAVIOR": behavior})) == expected


def test_a_crash_is_an_error_only_in_vanilla_and_within_reach(found):
    for drawing in (room(1), special_floor(32), spawner(spot=False)):
        assert [finding.severity for finding in found(drawing)] == ["error"]
        assert [f.severity for f in found(drawing, target="limit-removing")] == ["warning"]
    (finding,) = found(with_closets(room(), 1, special=32))
    assert (finding.severity, finding.sectors, finding.position) == ("warning", (1,), (0, -56))
    assert not found(special_floor(32), target="boom")


def test_a_teleporter_needs_a_landing_in_its_sector(found):
    drawing = with_things(with_pad(room(), 97, 1, tag=1), 14)
    assert [(f.kind, f.sectors) for f in found(drawing)] == [("no-destination", (1,))] * 4
    drawing.things.append((192, 192, 0, 14))
    assert not found(drawing)
    assert not found(with_things(with_pad(room(), 97, 0), 14))
    assert not found(with_pad(room(), 244, 1), target="boom")


def endless(*things):
    drawing = with_things(room(), *things)
    drawing.lines[EXIT_WALL].special = 0
    return drawing


@pytest.mark.parametrize(
    ("things", "name", "lumps", "ends"),
    [
        ((), "MAP01", {}, False),
        ((88,), "MAP01", {}, True),
        ((16,), "E2M8", {}, True),
        ((16,), "E2M7", {}, False),
        ((11,) * 4, "MAP01", {}, True),
        ((11, 11, 11, 11, 3004), "MAP01", {}, False),
        (
            (),
            "MAP01",
            {"UMAPINFO": b"\xef\xbb\xbfMAP map01\r\n{\tBossAction = Fatso, 11, 0}"},
            True,
        ),
        (
            (),
            "MAP01",
            {"UMAPINFO": b"map MAP01 {}\nmap MAP02 { bossaction = Fatso, 11, 0 }"},
            False,
        ),
        ((), "MAP01", {"MAPINFO": b"defaultmap\nspecialaction_exitlevel\nmap MAP01 x"}, True),
        ((), "MAP01", {"DEHACKED": b"[CODEPTR]\nFrame 9 = BrainDie\n"}, True),
        ((), "MAP01", {"DEHACKED": b"Frame 9\nDuration = 3\n"}, False),
    ],
)
def test_no_exit(found, things, name, lumps, ends):
    assert ("no-exit" not in kinds(found(endless(*things), name, lumps))) == ends


def test_bosses_and_their_tag(found):
    (finding,) = found(with_things(room(), 3003), "E1M8")
    assert (finding.kind, finding.things) == ("boss-tag", (1,))
    drawing = with_closets(with_things(room(), 3003), 1, tag=666)
    assert not found(drawing, "E1M8")
    assert [(f.kind, f.sectors) for f in found(drawing, "E1M7")] == [("boss-tag", (1,))]
    assert not found(with_things(with_closets(room(), 1, tag=666), 72))
    assert not found(with_closets(room(103, 666), 1, tag=666))


def test_starts(found):
    assert not found(with_things(room(), 2, 3, 4))
    assert "none for player 3 or 4" in found(with_things(room(), 2))[0].message
    assert [(f.kind, f.things) for f in found(with_things(room(), 11))] == [("few-starts", (1,))]


@pytest.mark.parametrize(
    ("kind", "flags", "target", "appears"),
    [
        (2011, 8, None, False),
        (2011, 0x77, None, True),
        (2011, 0x77, "boom", False),
        (1, 0, None, True),
    ],
)
def test_things_that_never_appear(found, kind, flags, target, appears):
    things = struct.pack("<10h", 480, 256, 0, 1, 7, 64, 64, 0, kind, flags)
    findings = found(room(), lumps={"THINGS": things}, target=target)
    assert kinds(findings) == ["thing-never-appears"] * (not appears)


def test_heights_and_width(found):
    assert kinds(found(with_closets(room(), 1, ceiling=-8))) == ["ceiling-below-floor"]
    assert not found(with_closets(room(103, 1), 1, ceiling=-8, tag=1))
    drawing = room()
    for x in (-17000, 17000):
        drawing.room(rectangle(x, 0, x + 64, 64))
    assert kinds(found(drawing)) == ["map-too-wide"]


@pytest.mark.parametrize(
    ("things", "words"),
    [
        ((3000, 3001), None),
        ((9300, 9302), None),
        ((3000,), "has no start spot"),
        ((3000, 3000, 3001), "has 2 anchors"),
        ((), "which no anchor and start spot place"),
    ],
)
def test_polyobjects(found, things, words):
    drawing = room(hexen=True)
    lines = drawing.loop(rectangle(64, 64, 96, 96)[::-1], 0)
    lines[0].special, lines[0].tag = 1, 7
    drawing.things += [(300, 300, 7, kind) for kind in things]
    findings = found(drawing, game="hexen", target="zdoom")
    assert [words in finding.message for finding in findings] == [True] * bool(words)


def test_lifts_and_ceilings(found):
    (finding,) = found(lifts(31))
    assert (finding.kind, finding.amount, len(finding.sectors)) == ("lifts-overflow", 31, 31)
    assert not found(lifts(31), target="limit-removing")
    assert [(f.kind, f.severity) for f in found(lifts(31, 49))] == [
        ("ceilings-overflow", "warning")
    ]
    drawing = with_pad(lifts(31), 87, 2)
    for sector in drawing.sectors[1:21]:
        sector.tag = 2
    assert [(f.kind, f.severity, f.amount) for f in found(drawing)] == [
        ("lifts-overflow", "warning", 31)
    ]


def test_a_floor_that_overlooks_its_next_height(found):
    drawing = pit(23)
    drawing.sectors[2].floor, drawing.sectors[-1].floor = 40, 1
    (finding,) = found(drawing)
    assert (finding.kind, finding.severity) == ("adjoining-overflow", "warning")
    assert "rises too far" in finding.message


def test_a_donut_needs_two_sectors_around_it(found):
    drawing = with_pad(room(9, 1), tag=1)
    assert kinds(found(drawing)) == ["broken-donut"]
    drawing = with_pad(room(9, 1))
    drawing.loop(rectangle(160, 160, 200, 200), drawing.sector(tag=1), 1)
    assert not found(drawing)


@pytest.mark.parametrize(
    ("special", "gap", "most", "kind"),
    [(2, 2, 8, "spechit-overflow"), (46, 16, 16, "buttons-overflow")],
)
def test_crowded_lines(found, special, gap, most, kind):
    drawing = with_closets(room(), 1, tag=1)
    for i in range(most + 1):
        assert not found(drawing)
        x = 64 + gap * i
        drawing.line((x, 64), (x, 200), 0, 0, texture="SW1COMP", special=special, tag=1)
    assert [(f.kind, f.amount, len(f.linedefs)) for f in found(drawing)] == [
        (kind, most + 1, most + 1)
    ]

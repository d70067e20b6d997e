"""`check --fixes` and `bspforge fix`, on tiny maps with lowered limits."""

import json
import random
from itertools import cycle, pairwise

import pytest

import bspforge
from apply_fixes import apply_fix, peaks_after
from bspforge import CheckOptions, FixOptions
from kit.engines import play_view
from kit.view_maps import add_tiles, with_start
from mapkit import NO_SIDE, Drawing, maps_in, pack_wad, read_wad, rectangle

EVERYTHING = "light", "flats", "heights"
FEW_PLANES, FEW_WALLS = {"visplanes": 8}, {"drawsegs": 8}
FIELDS = "floor", "ceiling", "floor_flat", "ceiling_flat", "light", "special", "tag"
IMP = 3001


def passage(field, *values, **more):
    """Ten rooms in a row, which differ in one field. They repeat, but never share a visplane."""
    drawing = Drawing()
    for i, value in zip(range(10), cycle(values)):
        drawing.room(rectangle(64 * i, 0, 64 * i + 64, 256), **{field: value}, **more)
    return with_start(drawing, 32, 128)


def tiles(seed):
    """Steps and ledges, with no texture where none shows."""
    drawing, chance = Drawing(), random.Random(seed)

    def look():
        return {"floor": chance.choice((0, 0, 8, 16, 48)), "ceiling": chance.choice((128, 144))}

    add_tiles(drawing, 0, 5, 5, look)
    for line in (line for line in drawing.lines if line.back != NO_SIDE):
        sides = drawing.sides[line.front], drawing.sides[line.back]
        for side, other in sides, sides[::-1]:
            own, behind = drawing.sectors[side.sector], drawing.sectors[other.sector]
            side.upper = side.upper if behind.ceiling < own.ceiling else "-"
            side.lower = side.lower if behind.floor > own.floor else "-"
    return with_start(drawing)


def fixed(path, **options):
    """The report, which agrees with a fresh check, and the map before and after."""
    before, output = path.read_bytes(), path.with_name("out.wad")
    (report,) = bspforge.fix(path, output, FixOptions(**options)).maps
    (checked,) = bspforge.check(output, CheckOptions(limits=options.get("limits"))).maps
    assert path.read_bytes() == before
    assert report.before > 0
    assert checked.overflowing == report.after
    assert {each.kind for each in checked.findings if not each.culprits} <= {"no-exit"}
    return report, *(bspforge.load_wad(each).maps["MAP01"] for each in (path, output))


def changed_fields(old, new):
    pairs = zip(old.sectors, new.sectors, strict=True)
    return {f for a, b in pairs for f in FIELDS if getattr(a, f) != getattr(b, f)}


def overflows(path, **options):
    (checked,) = bspforge.check(path, CheckOptions(**options)).maps
    return [finding for finding in checked.findings if finding.culprits]


def test_light_that_vanilla_draws_alike_needs_no_permission(saved):
    report, old, new = fixed(saved(passage("light", *range(160, 170))), limits=FEW_PLANES)
    assert report.after == 0
    assert changed_fields(old, new) == {"light"}
    assert {sector.light // 16 for sector in new.sectors} == {10}


@pytest.mark.parametrize(
    ("word", "field", "values"),
    [
        ("light", "light", range(96, 256, 16)),
        ("flats", "ceiling_flat", [f"CEIL{i}" for i in range(10)]),
        ("heights", "ceiling", range(128, 208, 8)),
    ],
)
def test_what_shows_is_changed_only_if_it_is_allowed(saved, word, field, values):
    path = saved(passage(field, *values))
    report, old, new = fixed(path, limits=FEW_PLANES, allow=sorted({*EVERYTHING} - {word}))
    assert (report.after > 0, changed_fields(old, new)) == (True, set())
    report, old, new = fixed(path, limits=FEW_PLANES, allow=word)
    assert (report.after, changed_fields(old, new)) == (0, {field})


def test_tagged_sectors_stay_as_they_are(saved):
    path = saved(passage("light", *range(96, 256, 16), tag=5))
    _, old, new = fixed(path, limits=FEW_PLANES, allow=EVERYTHING)
    assert changed_fields(old, new) == set()
    (finding, *_) = overflows(path, limits=FEW_PLANES, fixes=True)
    assert (finding.fixes, finding.fixes_suffice) == ((), False)


def test_a_harmful_floor_a_liquid_and_the_sky_keep_their_flats(saved):
    drawing = passage("floor_flat", *(f"FLAT{i}" for i in range(10)))
    drawing.sectors[4].special, drawing.sectors[6].ceiling_flat = 7, "F_SKY1"
    drawing.sectors[8].floor_flat = "SLIME03"
    _, _, new = fixed(saved(drawing), limits={"visplanes": 3}, allow=EVERYTHING)
    assert [s.index for s in new.sectors if s.floor_flat == "FLAT4"] == [4]
    assert [s.index for s in new.sectors if s.floor_flat == "SLIME03"] == [8]
    assert [s.index for s in new.sectors if s.ceiling_flat == "F_SKY1"] == [6]


def hall_in_pieces():
    """The north wall is twelve linedefs, 1 to 12, each as long as its texture is wide."""
    drawing = Drawing()
    drawing.room([(0, 0), *((128 * i, 1024) for i in range(13)), (1536, 0)])
    return with_start(drawing)


def test_a_wall_in_pieces_is_merged_where_its_texture_runs_on(saved):
    path = saved(hall_in_pieces())
    assert fixed(path, limits=FEW_WALLS)[0].after > 0  # the texture might be wider
    wad = bspforge.load_wad(path)
    for line in wad.maps["MAP01"].linedefs[1:13]:
        line.front.offset_x = 128 * (line.index - 1)
    wad.maps["MAP01"].linedefs[12].front.middle = "BROWN1"
    wad.save()
    report, _, new = fixed(path, limits=FEW_WALLS)
    north = [(line.start.x, line.end.x) for line in new.linedefs if line.start.y == line.end.y > 0]
    assert (report.after, north) == (0, [(0, 1024), (1024, 1408), (1408, 1536)])
    (finding, *_) = overflows(path, limits=FEW_WALLS, fixes=True)
    found = peaks_after(path, "MAP01", finding, path.parent, limits=FEW_WALLS)
    assert list(found) == [fix.after for fix in finding.fixes] != []
    twice = bspforge.Fix(**vars(finding.fixes[0]) | {"changes": 2 * finding.fixes[0].changes})
    apply_fix(path, "MAP01", twice, path)
    assert len(bspforge.load_wad(path).maps["MAP01"].linedefs) == len(new.linedefs)


@pytest.mark.parametrize("effects", ["safe", "none"])
def test_a_rebuild_applies_effects_only_if_the_maps_builder_did(tmp_path, effects):
    (path := tmp_path / "map.wad").write_bytes(pack_wad(hall_in_pieces().lumps()))
    wad = bspforge.load_wad(path)
    for line in (lines := wad.maps["MAP01"].linedefs)[1:13]:
        line.front.offset_x = 128 * (line.index - 1)
    lines[0].tag = 998
    wad.save(options=bspforge.BuildOptions(effects=effects))
    bspforge.fix(path, output := tmp_path / "out.wad", FixOptions(limits=FEW_WALLS))
    level = bspforge.load_wad(output).maps["MAP01"]
    assert len(level.linedefs) < len(lines)
    assert any(seg.linedef == 0 for seg in level.tree.segs) == (effects == "none")


def test_equal_sectors_that_part_a_wall_are_joined(saved):
    wad = bspforge.load_wad(path := saved(passage("light", 192)))
    for line in wad.maps["MAP01"].linedefs:
        line.front.offset_x = line.start.x if line.end.x > line.start.x else -line.start.x
    wad.save()
    report, _, new = fixed(path, limits=FEW_WALLS)
    assert (report.after, len(new.linedefs)) == (0, 4)
    assert report.steps[0] == "Join sectors 0, 1, 2, 3, 4, 5, 6, 7, 8 and 9."


@pytest.mark.parametrize("seed", range(3))
def test_new_heights_keep_every_step_and_ledge_and_get_textures(saved, seed):
    drawing = tiles(seed)
    drawing.things.append((288, 288, 0, IMP))
    report, old, new = fixed(saved(drawing), limits={"visplanes": 14}, allow=["heights"])

    def ways(level):
        pairs = ((line.front.sector, line.back.sector) for line in level.linedefs if line.back)
        return [(a.floor - b.floor > 24, b.floor - a.floor > 24) for a, b in pairs]

    assert report.after < report.before
    assert ways(new) == ways(old)


@pytest.mark.parametrize("seed", range(3))
def test_each_after_is_what_a_fresh_check_finds(saved, seed):
    path, limits = saved(tiles(seed)), {"visplanes": 16}
    findings = overflows(path, limits=limits, fixes=True)
    assert any(finding.fixes for finding in findings)
    for finding in findings:
        counts = [finding.amount, *peaks_after(path, "MAP01", finding, path.parent, limits=limits)]
        assert [(fix.before, fix.after) for fix in finding.fixes] == list(pairwise(counts))
        assert finding.fixes_suffice == (counts[-1] <= 16)


def test_fixes_are_only_sought_on_request(saved):
    path = saved(passage("light", *range(160, 170)))
    assert {(f.fixes, f.fixes_suffice) for f in overflows(path, limits=FEW_PLANES)} == {((), None)}
    assert all(f.fixes for f in overflows(path, limits=FEW_PLANES, html=path.with_suffix(".html")))


@pytest.mark.process
def test_the_commands(saved, cli):
    path, limit = saved(passage("light", *range(96, 256, 16))), ("--limits", "visplanes=16")
    (checked,) = json.loads(cli("check", path, "--fixes", "--json", *limit).stdout)["maps"]
    first = checked["findings"][0]["fixes"][0]
    assert list(first) == ["text", "changes", "before", "after"]
    assert list(first["changes"][0]) == ["record", "index", "field", "value"]
    assert first["text"] in cli("check", path, "--fixes", *limit).stdout

    result = cli("fix", path, "-o", "out.wad", *limit)
    assert (result.returncode, "--allow light,flats,heights" in result.stderr) == (0, True)
    result = cli("fix", path, "-o", "out.wad", "--allow", "Light", *limit)
    assert (result.stderr, " -> 0\n  Give sector" in result.stdout) == ("", True)
    assert "never works in place" in cli("fix", path, "-o", path).stderr
    assert cli("fix", path, "-o", "out.wad", "--allow", "tags").returncode == 2


def test_a_map_that_vanilla_cannot_read_is_copied_with_a_notice(tmp_path):
    drawing = passage("light", 160)
    drawing.udmf = True
    (path := tmp_path / "map.wad").write_bytes(pack_wad(drawing.lumps()))
    report = bspforge.fix(path, tmp_path / "out.wad")
    assert (report.maps, [notice.kind for notice in report.notices]) == ((), ["map-skipped"])
    assert read_wad(tmp_path / "out.wad") == read_wad(path)


@pytest.mark.process
def test_chocolate_doom_survives_the_view_that_it_died_of(saved, tmp_path):
    drawing = Drawing()
    for i in range(72):
        look = {"floor": i // 16, "ceiling": 128 + i // 16, "light": 160 + i % 16}
        drawing.room(rectangle(8 * i, 0, 8 * i + 8, 64), **look)
    path = saved(with_start(drawing))
    view = bspforge.check(path).maps[0].worst["visplanes"][0]
    assert fixed(path)[0].after == 0
    for name, end in ("map", "no more visplanes"), ("out", "timed 4 gametics"):
        lumps = maps_in(read_wad(tmp_path / f"{name}.wad"))["MAP01"]
        assert end in play_view(tmp_path / name, lumps, view)

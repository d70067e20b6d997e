"""`check` as a project's guard: several files, --ignore, --fail-on and baselines."""

import json
import random
import re
import tomllib
from pathlib import Path

import pytest

import bspforge
from mapkit import Drawing, pack_wad, rectangle

LIMITS = {"limits": {"drawsegs": 20}}


def hall(*crossings, pillars=0):
    """Each crossing is an error at that x, and a thing in the void a warning."""
    drawing = Drawing()
    room = drawing.room(rectangle(0, 0, 2048, 512))
    drawing.lines[0].special = 11
    drawing.things += [(32, 32 + 64 * n, 0, 1 + n) for n in range(4)]
    for x in crossings:
        for left in x, x + 24:
            drawing.loop(rectangle(left, 400 + left - x, left + 48, 448 + left - x)[::-1], room)
    for n in range(pillars):
        drawing.loop(
            rectangle(1500 + 24 * n, 100 + 30 * n, 1512 + 24 * n, 112 + 30 * n)[::-1], room
        )
    drawing.things.append((-500, -500, 0, 2001))
    return drawing


def shuffled(drawing):
    rng = random.Random(1)
    rng.shuffle(drawing.lines)
    rng.shuffle(drawing.things)
    return drawing


@pytest.fixture
def save(tmp_path):
    def save(drawing, name="map.wad", marker="MAP01", **options):
        (path := tmp_path / name).write_bytes(pack_wad(drawing.lumps(marker)))
        bspforge.build(path, options=bspforge.BuildOptions(**options))
        return path

    return save


@pytest.fixture
def baseline(tmp_path):
    return tmp_path / "known.toml"


def check(source, **options):
    return bspforge.check(source, bspforge.CheckOptions(**options))


def new_kinds(report):
    return {f.kind for checked in report.maps for f in checked.findings if not f.accepted}


def test_errors_come_first_and_name_their_records(save):
    findings = check(save(hall(200))).maps[0].findings
    assert [f.severity for f in findings] == sorted(f.severity for f in findings)
    crossings = [f.linedefs for f in findings if f.kind == "crossing-lines"]
    assert [(4 <= first < 8, 8 <= second < 12) for first, second in crossings] == [(True, True)] * 2
    assert [f.things for f in findings if f.kind == "thing-in-void"] == [(4,)]


def test_ignoring_and_failing_on_warnings(save):
    path = save(hall(200))
    errors = {f.kind for f in check(path).maps[0].findings if f.severity == "error"}
    assert not check(path).passed
    assert check(path, ignore=[kind.upper() for kind in errors]).passed
    strict = check(path, ignore=errors, fail_on="warning")
    assert not strict.passed
    assert errors.isdisjoint(new_kinds(strict))
    assert check(path, ignore=errors | new_kinds(strict), fail_on="warning").passed


def test_failing_on_one_kind_of_warning(save):
    path = save(hall(200))
    errors = [f.kind for f in check(path).maps[0].findings if f.severity == "error"]
    assert check(path, ignore=errors, fail_on="medusa").passed
    assert not check(path, ignore=errors, fail_on=["medusa", "Thing_In_Void"]).passed


@pytest.mark.parametrize("flag", ["--ignore", "--fail-on"])
def test_a_misspelt_kind_is_refused(cli, save, flag):
    result = cli("check", save(hall()), flag, "medusa,drawseg-overflow")
    assert (result.returncode, flag in result.stderr) == (2, True)
    assert "did you mean drawsegs-overflow?" in result.stderr


def test_every_kind_that_the_manual_lists_can_be_named():
    docs = Path(__file__).parents[2] / "docs"
    rows = re.findall(r"^\| (`.*?) \| (?:error|warning) \|", (docs / "check.md").read_text(), re.M)
    kinds = {kind for row in rows for kind in re.findall(r"`([a-z-]+)`", row)} - {"build"}
    assert len(kinds) > 60
    assert set(bspforge.CheckOptions(ignore=sorted(kinds)).ignore) == kinds


def test_a_view_in_the_void_is_reported(save):
    findings = check(save(hall()), views=[(-500, -500, 0), (50, 50, 0)]).maps[0].findings
    assert [f.position for f in findings if f.kind == "view-in-void"] == [(-500, -500)]


def test_a_baseline_survives_new_numbers_another_tree_and_another_name(save, baseline):
    assert check(save(hall(200, pillars=10)), write_baseline=baseline, **LIMITS).passed
    assert "drawsegs-overflow" in baseline.read_text()
    other = save(shuffled(hall(200, pillars=10)), "other.wad", effort="fast", goal="depth")
    report = check(other, baseline=baseline, fail_on="warning", **LIMITS)
    assert (report.passed, new_kinds(report)) == (True, set())


def test_its_findings_are_the_same_text_after_renumbering(save, baseline):
    texts = []
    for drawing in hall(200, 600), shuffled(hall(200, 600)):
        check(save(drawing), write_baseline=baseline)
        texts.append(tomllib.loads(baseline.read_text()))
    assert (texts[0]["format"], texts[0]["version"]) == ("bspforge-baseline", 1)
    assert texts[0]["map"][0]["findings"] == texts[1]["map"][0]["findings"]


def test_a_new_finding_fails_though_an_old_one_is_mended(save, baseline):
    check(save(hall(200)), write_baseline=baseline)
    assert check(save(hall()), baseline=baseline).passed
    report = check(save(hall(600)), baseline=baseline)
    assert not report.passed
    assert "crossing-lines" in new_kinds(report)


def test_a_worse_overflow_fails(save, baseline):
    check(save(hall(pillars=10)), write_baseline=baseline, **LIMITS)
    assert new_kinds(check(save(hall(pillars=13)), baseline=baseline, **LIMITS)) == {
        "drawsegs-overflow"
    }


def test_a_deleted_line_is_no_longer_accepted(save, baseline):
    path = save(hall(pillars=10))
    check(path, write_baseline=baseline, **LIMITS)
    lines = baseline.read_text().splitlines()
    baseline.write_text("\r\n".join(n for n in lines if "drawsegs-overflow" not in n), "utf-8-sig")
    assert not check(path, baseline=baseline, **LIMITS).passed


def test_writing_for_one_file_keeps_the_others(save, baseline):
    first, second = save(hall(200), "a.wad"), save(hall(600), "b.wad")
    check([first, second], write_baseline=baseline)
    check(save(hall(900), "b.wad"), baseline=baseline, write_baseline=baseline)
    report = check([first, second], baseline=baseline)
    assert [(checked.file, checked.passed) for checked in report.maps] == [
        (str(first), True),
        (str(second), True),
    ]


def test_files_of_one_name_are_told_apart_and_kept(save, baseline, tmp_path):
    (tmp_path / "a").mkdir(), (tmp_path / "b").mkdir()
    paths = save(hall(200), "a/map.wad"), save(hall(600), "b/map.wad")
    for path in paths:
        check(path, write_baseline=baseline)
    assert check(paths, baseline=baseline).passed
    paths[0].rename(tmp_path / "new.wad")
    check(tmp_path / "new.wad", write_baseline=baseline)
    files = [each["file"] for each in tomllib.loads(baseline.read_text())["map"]]
    assert files == ["b/map.wad", "new.wad"]


def test_mended_findings_are_counted(save, baseline):
    def outdated(drawing):
        notices = check(save(drawing), baseline=baseline).notices
        return [notice.message for notice in notices if notice.kind == "baseline-outdated"]

    before = check(save(hall(200, 600)), write_baseline=baseline).maps[0].findings
    after = check(save(hall(200))).maps[0].findings
    assert not outdated(hall(200, 600))
    assert f"no longer occur: {len(before) - len(after)};" in outdated(hall(200))[0]


def test_another_step_finds_nothing_new(save, baseline):
    path = save(hall(pillars=10))
    check(path, write_baseline=baseline, step=512, **LIMITS)
    assert check(path, baseline=baseline, step=16, **LIMITS).passed


HEAD = 'format = "bspforge-baseline"\nversion = 1\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hello", "this is no baseline"),
        (HEAD.replace("1", "2"), "it has version 2"),
        (HEAD + "[[map]\n", "line 3"),
        (
            HEAD + '[[map]]\nname = "MAP01"\nfindings = [{ kind = 3 }]',
            "MAP01: finding 1: kind must",
        ),
        (HEAD + "map = " + "[" * 5000, "known.toml: "),
    ],
)
def test_a_broken_baseline_gets_one_message(cli, save, baseline, text, message):
    baseline.write_text(text)
    result = cli("check", save(hall()), "--baseline", baseline)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr


def test_a_baseline_replaces_no_other_file(save):
    path = save(hall())
    with pytest.raises(bspforge.BspforgeError, match="would replace a file that is read"):
        check(path, write_baseline=path)


def test_several_files_on_the_command_line(cli, save, tmp_path):
    save(hall(), "a.wad"), save(hall(200), "b.wad", "MAP02")
    result = cli("check", "a.wad", "b.wad", "--html", "both.html")
    assert (result.returncode, result.stdout.splitlines()[0]) == (1, "a.wad:")
    assert result.stdout.endswith("failed: b.wad: MAP02\n")
    assert "a.wad and 1 more" in (tmp_path / "both.html").read_text()
    assert cli("check", "a.wad", "b.wad", "--maps", "MAP01").returncode == 0
    assert (
        "none of the files has a map MAP09"
        in cli("check", "a.wad", "b.wad", "--maps", "MAP09").stderr
    )
    assert cli("check", "a.wad", "b.wad", "--write-baseline", "known.toml").returncode == 0
    report = json.loads(cli("check", "a.wad", "b.wad", "--baseline", "known.toml", "--json").stdout)
    assert (report["passed"], [each["file"] for each in report["maps"]]) == (
        True,
        ["a.wad", "b.wad"],
    )


def test_quake_3_levels_are_not_checked(cli, tmp_path):
    (tmp_path / "dm1.bsp").write_bytes(b"IBSP" + bytes(200))
    result = cli("check", "dm1.bsp")
    assert (result.returncode, "does not check Quake 3 levels" in result.stderr) == (1, True)

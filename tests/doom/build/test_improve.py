"""`--nodes improve` and `--from`: starting from a stored tree."""

import random
import struct
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bspforge
from kit import judge, port_judge
from kit.drawings import add_polyobject
from kit.programs import iwad, program
from kit.random_maps import seeds
from mapkit import Drawing, maps_in, pack_wad, read_wad, rectangle


def pillars(seed=1, count=40, **kind):
    """A hall of leaning pillars, on which a search gains much."""
    rng, drawing = random.Random(seed), Drawing(**kind)
    drawing.room(rectangle(-100, -100, 1100, 1100))
    for x, y in rng.sample(
        [(x, y) for x in range(0, 1000, 125) for y in range(0, 1000, 125)], count
    ):
        add_pillar(drawing, x + rng.randrange(20), y + rng.randrange(20), rng.randrange(8, 30))
    drawing.things.append((-80, -80, 0, 1))
    return drawing


def add_pillar(drawing, x, y, lean=9):
    drawing.loop(
        [(x + 20, y + lean), (x - lean, y + 20), (x - 20, y - lean), (x + lean, y - 20)], 0
    )


def score(built, goal="balanced"):
    new = built.report.new
    counts = {"segs": new.splits, "subsectors": new.subsectors}
    return counts.get(goal, new.splits + 2 * new.subsectors)


def with_tree_of(built, drawing):
    """As an editor saves an edited map without touching its nodes."""
    new = dict(drawing.lumps())
    return [(name, new.get(name, data)) for name, data in built.wad]


@pytest.fixture(scope="module")
def searched(forge):
    return forge(pillars(), effort="best")


@pytest.mark.parametrize("goal", ["balanced", "segs", "subsectors"])
@pytest.mark.parametrize("form", ["vanilla", "deep", "znod", "xgl3", "udmf"])
def test_a_search_is_kept(forge, goal, form):
    drawing = pillars(udmf=form == "udmf")
    options = {"goal": goal, "format": "auto" if form == "udmf" else form}
    fresh, best = forge(drawing, **options), forge(drawing, effort="best", **options)
    improved = forge(best.wad, nodes="improve", **options)
    assert score(improved, goal) <= score(best, goal) < score(fresh, goal)
    assert not improved.notices
    assert forge(improved.wad, nodes="improve", **options).wad == improved.wad
    (judge if form == "vanilla" else port_judge).check(improved)


def test_most_of_it_outlasts_an_edit(forge, searched):
    edited = pillars()
    add_pillar(edited, 1050, 500)
    gain = score(forge(pillars())) - score(searched)
    improved = forge(with_tree_of(searched, edited), nodes="improve")
    judge.check(improved)
    assert score(forge(edited)) - score(improved) >= 0.6 * gain > 0


@given(seeds, st.sampled_from(["balanced", "segs"]))
def test_any_edit_gives_a_right_tree_no_worse_than_a_fresh_one(forge, searched, rng, goal):
    edited = pillars(count=40)
    for _ in range(rng.randrange(4)):  # remove pillars, which renumbers the lines
        first = 4 + 4 * rng.randrange(len(edited.lines) // 4 - 1)
        del edited.lines[first : first + 4]
    for _ in range(rng.randrange(6)):
        x, y = edited.vertices[i := rng.randrange(len(edited.vertices))]
        edited.vertices[i] = x + rng.randint(-3, 3), y + rng.randint(-3, 3)
    if rng.random() < 0.5:
        add_pillar(edited, 1050, rng.randrange(1000))
    improved = forge(with_tree_of(searched, edited), nodes="improve", goal=goal)
    judge.check(improved)
    assert score(improved, goal) <= score(forge(edited, goal=goal), goal)


@given(seeds, st.sampled_from(["NODES", "SEGS", "SSECTORS", "VERTEXES"]))
def test_a_damaged_tree_does_no_harm(forge, searched, rng, lump):
    lumps = dict(searched.wad)
    data, own = bytearray(lumps[lump]), 4 * len(pillars().vertices) * (lump == "VERTEXES")
    for _ in range(rng.randint(1, 4)):
        data[rng.randrange(own, len(data))] = rng.randrange(256)
    lumps[lump] = bytes(data[: len(data) - 4 * (rng.random() < 0.1)])
    improved = forge(list(lumps.items()), nodes="improve")
    judge.check(improved)
    assert score(improved) <= score(forge(pillars()))


def test_what_is_of_no_use_draws_a_notice(forge, searched):
    fresh = forge(pillars(2))
    looped = dict(fresh.wad)
    looped["NODES"] = looped["NODES"][:-2] + struct.pack("<H", fresh.report.new.nodes - 1)
    for lumps, reason in [
        (pillars(2).lumps(), "has no nodes, so its tree is built anew; --from"),
        (with_tree_of(searched, pillars(2)), "has nodes that do not fit"),
        (list(looped.items()), "has damaged nodes"),
    ]:
        improved = forge(lumps, nodes="improve")
        assert reason in improved.notices["no-start-tree"].message
        assert improved.wad == fresh.wad


def test_a_new_polyobject_is_not_cut_by_old_partitions(forge):
    drawing = pillars(hexen=True)
    old = forge(drawing, effort="best")
    add_polyobject(drawing, 1, (1050, 500), 30)
    improved = forge(with_tree_of(old, drawing), nodes="improve")
    judge.check(improved)
    assert "polyobject-cut" not in improved.notices


@pytest.mark.process
def test_another_builders_tree_stays_if_it_is_better(forge, tmp_path):
    (tmp_path / "in.wad").write_bytes(pack_wad(pillars().lumps()))
    command = [program("zdbsp"), "-R", "in.wad", "-o", "out.wad"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    theirs = read_wad(tmp_path / "out.wad")
    improved = forge(theirs, nodes="improve", goal="segs", effort="fast")
    assert not improved.notices
    assert improved.report.new.splits <= improved.report.old.splits


def test_a_stored_tree_that_rounding_favours_is_kept_as_it_is(forge):
    """Its one partition passes within half a unit of the inner corner, and so splits nothing."""
    drawing = Drawing()
    drawing.room([(0, 0), (0, 900), (300, 900), (300, 300), (900, 300), (900, 0)])
    built = forge(drawing, goal="segs")
    lumps = dict(built.wad)
    x, y, dx, dy = struct.unpack_from("<4h", lumps["NODES"])
    assert (built.report.new.splits, built.report.new.nodes, abs(dx), abs(dy)) == (0, 1, 300, 300)
    lumps["NODES"] = struct.pack("<4h", x, y, 3 * dx + 1, 3 * dy) + lumps["NODES"][8:]
    improved = forge(list(lumps.items()), nodes="improve", goal="segs", effort="fast")
    assert forge(drawing, goal="segs", effort="fast").report.new.splits == 1
    assert improved.report.new.splits == 0


def test_searches_add_up(forge):
    built = [forge(pillars(count=64), effort="best")]
    for _ in range(3):
        built.append(forge(built[-1].wad, nodes="improve", effort="best"))
    scores = list(map(score, built))
    assert scores == sorted(scores, reverse=True)
    assert scores[-1] < scores[0]


def test_the_search_for_fewer_overflows_goes_on(forge, tmp_path):
    limits = {"goal": "vanilla", "limits": {"drawsegs": 40}}
    first = forge(pillars(), **limits)
    counts = []

    def overflowing(path):
        options = bspforge.CheckOptions(limits=limits["limits"])
        return bspforge.check(path, options).maps[0].overflowing

    for lumps in first.wad, forge(first.wad, nodes="improve", **limits).wad, forge(pillars()).wad:
        (path := tmp_path / "counted.wad").write_bytes(pack_wad(lumps))
        counts.append(overflowing(path))
    assert counts[1] <= 1.05 * counts[0] < counts[2]


def test_a_plain_build_says_what_it_throws_away(forge, searched):
    message = forge(searched.wad).notices["worse-tree"].message
    assert f"had {searched.report.new.splits} splits" in message
    assert message.endswith("--nodes improve")
    assert not forge(forge(pillars()).wad, effort="fast").notices
    assert not forge(searched.wad, format="xgln").notices
    assert not forge(forge(pillars()).wad).notices
    moved = pillars()
    moved.vertices[10] = moved.vertices[10][0] + 4, moved.vertices[10][1] + 4
    stale = dict(searched.wad)
    stale["VERTEXES"] = (own := dict(moved.lumps())["VERTEXES"]) + stale["VERTEXES"][len(own) :]
    assert not forge(list(stale.items())).notices


def test_so_does_improving_by_another_goal(forge):
    maps = maps_in(read_wad(iwad("freedoom2")))
    fewest = forge([("MAP07", b""), *maps["MAP07"].items()], effort="best", goal="segs")
    improved = forge(fewest.wad, nodes="improve")
    assert improved.notices["worse-tree"].message.endswith("the --goal that it was made for")


def test_a_search_from_a_poor_tree_is_the_usual_one(forge):
    poor = forge(pillars(), effort="fast", goal="depth")
    assert (
        forge(poor.wad, nodes="improve", effort="best").wad == forge(pillars(), effort="best").wad
    )


class TestFrom:
    @pytest.fixture
    def build(self, cli, tmp_path, searched):
        kept = [("MAP07", b""), *searched.wad[1:]]
        other = [("MAP01", b""), *maps_in(read_wad(iwad("freedm")))["MAP01"].items()]
        (tmp_path / "kept.wad").write_bytes(pack_wad(other + kept))

        def run(name, *flags, drawing=None):
            (tmp_path / "in.wad").write_bytes(pack_wad((drawing or pillars()).lumps(name)))
            return cli("build", "in.wad", *flags)

        return run

    @pytest.mark.parametrize("name", ["MAP07", "MAP01", "TEMP"])
    def test_the_tree_is_found_under_any_name(self, build, searched, name):
        result = build(name, "--from", "kept.wad")
        assert f"splits - -> {searched.report.new.splits};" in result.stdout
        assert not result.stderr

    def test_another_map_draws_a_notice(self, build):
        result = build("MAP07", "--from", "kept.wad", drawing=pillars(2))
        assert result.returncode == 0
        assert (
            "MAP07: the map of that name in --from's file has nodes that do not fit"
            in result.stderr
        )

    def test_it_may_be_the_output(self, build):
        flags = "--from", "out.wad", "-o", "out.wad"
        first = build("MAP01", *flags, "--effort", "best")
        assert "has no tree that fits it" in first.stderr
        second = build("MAP01", *flags)
        assert (second.stdout.splitlines()[0], second.stderr) == (first.stdout.splitlines()[0], "")

    def test_mistakes(self, build):
        missing = build("MAP01", "--from", "gone.wad")
        assert (missing.returncode, "gone.wad: cannot read" in missing.stderr) == (1, True)
        kept = build("MAP01", "--from", "kept.wad", "--nodes", "keep")
        assert (kept.returncode, "--from gives trees" in kept.stderr) == (2, True)

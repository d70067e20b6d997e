"""A polyobject rests in one subsector."""

import itertools
import random

import pytest
from hypothesis import given, strategies

from kit import port_judge
from kit.drawings import add_polyobject, hall, subsectors_under
from kit.port_judge import PortMap
from kit.random_maps import seeds
from mapkit import Drawing, rectangle

options = strategies.fixed_dictionaries(
    {
        "effort": strategies.sampled_from(["fast", "normal"]),
        "goal": strategies.sampled_from(["balanced", "segs", "depth"]),
        "format": strategies.sampled_from(["auto", "xgln"]),
    }
)


@given(seeds, options)
def test_no_partition_crosses_one_in_an_open_hall(forge, rng, chosen):
    drawing = hall(rng, **{rng.choice(["hexen", "udmf"]): True})
    things = rng.choice([(3000, 3001), (3000, 3002), (9300, 9301), (9300, 9303)])
    add_polyobject(drawing, 7, (0, 0), 120, things, explicit=rng.random() < 0.5)
    built = forge(drawing, **chosen)
    assert len(subsectors_under(built, 120, 8)) == 1
    assert built.report.effects == {"polyobjects guarded": 1}
    assert "polyobject-cut" not in built.notices
    port_judge.check(PortMap(built.lumps))


@given(seeds, options)
def test_a_convex_room_drawn_for_one_stays_whole(forge, rng, chosen):
    drawing = hall(rng, hexen=True)
    drawing.loop(rectangle(-140, -140, 140, 140), drawing.sector(), 0)
    add_polyobject(drawing, 1, (20, 50), 30)
    assert len(subsectors_under(forge(drawing, **chosen), 140, 140)) == 1


def test_the_search_leaves_it_whole_too(forge):
    drawing = hall(random.Random(1), hexen=True)
    add_polyobject(drawing, 1, (0, 0), 120)
    assert len(subsectors_under(forge(drawing, effort="best", width=2), 120, 8)) == 1


@pytest.mark.parametrize("things", [(9300, 3001), (9301, 9301), (9300, 9300)])
def test_without_anchor_and_spot_there_is_none(forge, things):
    drawing = hall(random.Random(1), hexen=True)
    add_polyobject(drawing, 1, (0, 0), 120, things)
    built = forge(drawing, effort="fast", goal="depth")
    assert not built.report.effects
    assert len(subsectors_under(built, 120, 8)) > 1


def test_one_that_rests_across_a_line_is_reported(forge):
    drawing = Drawing(hexen=True)
    drawing.room([(-200, -200), (-200, 0), (-250, 200), (50, 200), (50, -200), (0, -100)])
    drawing.room(rectangle(50, -200, 300, 200))
    add_polyobject(drawing, 1, (0, 0), 120)
    assert forge(drawing).notices["polyobject-cut"].position[0] == 50


@given(seeds)
def test_one_may_rest_anywhere(forge, rng):
    drawing = hall(rng, hexen=True)
    for number in range(1, 6):
        spot = [rng.choice([rng.randint(-900, 900), 32_767, -32_768]) for _ in "xy"]
        add_polyobject(drawing, number, spot, rng.randint(0, 140))
    port_judge.check(PortMap(forge(drawing, format="xgln").lumps), sound=False)


def blocked_corridor(special, things, **kind):
    """Sectors 0 and 2 are alcoves. A slab, drawn where it rests, hides each from the other."""
    drawing = Drawing(**kind)
    drawing.room(rectangle(-64, 100, 0, 164))
    outline = [(0, 0), (0, 100), (0, 164), (0, 264), (256, 264), (256, 164), (256, 100), (256, 0)]
    middle = drawing.room(outline)
    drawing.room(rectangle(256, 100, 320, 164))
    drawing.room(rectangle(1000, 0, 1064, 64))
    slab = drawing.loop(rectangle(120, 8, 136, 256)[::-1], middle)
    for line in slab if special in (5, 349) else slab[:1]:
        line.special, line.tag = special, 1
    drawing.things += [(128, 128, 1, thing) for thing in things]
    return drawing


@pytest.mark.parametrize("nodes", ["build", "keep"])
@pytest.mark.parametrize(
    ("special", "things", "kind"),
    [
        (1, (3000, 3001), {"hexen": True}),
        (5, (9300, 9302), {"hexen": True}),
        (1, (9300, 9303), {"udmf": True}),
        (348, (9300, 9301), {}),
        (349, (9300, 9301), {}),
    ],
)
def test_only_its_own_walls_stop_hiding(forge, special, things, kind, nodes):
    def hidden(things):
        built = forge(blocked_corridor(special, things, **kind))
        bits = int.from_bytes(
            forge(built.wad, reject="exact", nodes=nodes).lumps["REJECT"], "little"
        )
        return {(a, b) for a, b in itertools.combinations(range(4), 2) if bits >> 4 * a + b & 1}

    assert hidden(things) == {(0, 3), (1, 3), (2, 3)}
    assert hidden(()) == {(0, 2), (0, 3), (1, 3), (2, 3)}


def test_one_that_is_the_wall_between_two_rooms(forge):
    drawing = Drawing(hexen=True)
    for x in (0, 80):
        drawing.room(rectangle(x, 0, x + 64, 64))
    for line in drawing.lines[2], drawing.lines[4]:
        line.special, line.tag = 5, 1
    drawing.things += [(72, 32, 1, 3000), (72, 32, 1, 3001)]
    assert not forge(drawing).hidden().any()

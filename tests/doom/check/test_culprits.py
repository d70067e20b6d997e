"""What makes a view's counts: its sketch, and the culprits that are named from it."""

import random
from contextlib import closing

import numpy as np
import pytest

import bspforge
from bspforge._base.machine import start_pool
from bspforge._doom.check.subject import read_subject
from bspforge._doom.check.sweep import finish_sweep, start_sweep
from bspforge._doom.map.entries import load_maps
from mapkit import Drawing, rectangle

VIEW = 32, 256, 0


def corridor(*rooms):
    """Rooms in a row to the east of the start, each with these differences from the first."""
    drawing = Drawing()
    for i, differences in enumerate(({}, *rooms)):
        drawing.room(rectangle(256 * i, 0, 256 * i + 256, 512), **differences)
    drawing.things.append((*VIEW, 1))
    return drawing


def with_boxes(drawing, places, **inside):
    """Boxes in sector 0: pillars, or sectors if `inside` says what they are like."""
    for x, y in places:
        corners = rectangle(x, y, x + 24, y + 24)
        if inside:
            drawing.loop(corners, drawing.sector(**inside), 0)
        else:
            drawing.loop(corners[::-1], 0)
    return drawing


def asked(path, limit):
    options = bspforge.CheckOptions(views=[VIEW], limits={limit: 2}, step=1024)
    findings = bspforge.check(path, options).maps[0].findings
    (finding,) = (each for each in findings if "asked for" in each.message)
    return finding


def reasons(finding, record):
    return {each.index: each.reason for each in finding.culprits if each.record == record}


def test_visplanes_are_put_down_to_what_differs(saved):
    finding = asked(saved(corridor({"light": 96}, {"light": 96, "floor": 8})), "visplanes")
    assert sum(each.share for each in finding.culprits) == finding.amount == 5
    assert reasons(finding, "sector") == {
        0: "differs from sector 1 in light",
        1: "differs from sector 0 in light",
        2: "differs from sector 1 in floor height",
    }


def test_a_floor_that_is_interrupted_needs_more(saved):
    finding = asked(saved(corridor({"light": 96}, {})), "visplanes")
    assert reasons(finding, "sector")[2] == (
        "needs 2 where other sectors interrupt its floor and ceiling"
    )


def test_drawsegs_are_put_down_to_lines_and_their_sector(saved):
    finding = asked(saved(corridor({"light": 96}, {"light": 96, "floor": 8})), "drawsegs")
    lines = [each for each in finding.culprits if each.record == "linedef"]
    assert sum(each.share for each in lines) == finding.amount
    assert {"is a wall", "is a border of light", "is a step in height"} == {
        each.reason for each in lines
    }
    assert [each.share for each in finding.culprits] == sorted(
        (each.share for each in finding.culprits), reverse=True
    )
    assert finding.culprits[0].record == "sector"


def test_pillars_cut_the_wall_behind_them_and_take_solid_segs(saved):
    path = saved(with_boxes(corridor({}), [(200, 160), (200, 244), (200, 328)]))
    assert any("drawn in pieces" in r for r in reasons(asked(path, "drawsegs"), "linedef").values())
    free = reasons(asked(path, "solid_segs"), "linedef")
    assert list(free.values()).count("is a wall with a gap on either side") >= 3


@pytest.mark.parametrize("seed", range(4))
def test_a_sketch_agrees_with_the_counts_and_covers_the_screen(saved, seed):
    rng, drawing = random.Random(seed), corridor({"floor": -16, "ceiling": 96})
    for x in range(64, 224, 32):
        inside = {"floor": rng.choice((-8, 0, 24)), "light": rng.choice((96, 160))}
        with_boxes(drawing, [(x, rng.randrange(16, 470))], **inside)
    with_boxes(drawing, [(228, rng.randrange(16, 470))])
    for side in drawing.sides:
        side.upper = side.lower = "STARTAN3"
    (entry,) = load_maps(str(saved(drawing)), None)
    with closing(start_pool(1)[0]) as pool:
        sweep = start_sweep(read_subject(entry, pool), bspforge.CheckOptions(step=1024))
        finish_sweep(sweep, lambda share: None)
    for _ in range(20):
        row = sweep.views.look(rng.randrange(20, 50), rng.randrange(20, 490), rng.randrange(360))[0]
        sketch, view = sweep.views.sketch(row), sweep.views.view(row)
        assert (len(sketch.visplanes), len(sketch.drawsegs)) == (view.visplanes, view.drawsegs)
        assert sum(each.openings for each in sketch.drawsegs) == view.openings
        assert np.frombuffer(sketch.pixels, np.uint32).all()

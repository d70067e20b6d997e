"""Chocolate Doom exits at a view exactly when the counts say that it will."""

import random
import re
import struct
from concurrent.futures import ThreadPoolExecutor

import pytest

import bspforge
from kit import view_maps
from kit.engines import play_tics, play_view
from kit.programs import iwad
from mapkit import maps_in, pack_wad, read_wad

pytestmark = pytest.mark.process

LIMITS = {"visplanes": 128, "solid_segs": 32, "openings": 20_480}
DRAWSEGS = 256
EXCESSES = range(-2, 4)
SECTOR, LINE = struct.Struct("<2h16s3h"), struct.Struct("<7H")


def save(path, lumps):
    path.write_bytes(pack_wad([("MAP01", b""), *lumps.items()]))
    return path


def check(path, **options):
    return bspforge.check(path, bspforge.CheckOptions(everywhere=True, **options)).maps[0]


def edges(path, resource, suits=lambda shut, opened: shut):
    """A view for each of EXCESSES over the limit, and within the other limits.

    `suits` picks the view with doors shut or open, or neither.
    """
    chance, found = random.Random(0), {}
    peaks = check(path, step=128).worst[resource]
    # A player has room at a peak, so these are inside the map too.
    room = {(p.x + x, p.y + y) for p in peaks for x in range(-15, 16) for y in range(-15, 16)}
    tries = [(p.x, p.y, p.angle + turn) for p in peaks for turn in range(-90, 90, 2)]
    for _ in range(40):
        asked = check(path, step=1024, views=tries).asked
        for view in filter(None, map(suits, asked[::2], asked[1::2])):
            excess = {name: getattr(view, name) - most for name, most in LIMITS.items()}
            own = excess.pop(resource)
            if max(excess.values()) <= 0:
                found[own] = view
        if found.keys() >= set(EXCESSES):
            return [found[excess] for excess in EXCESSES]
        tries = [
            (view.x + x, view.y + y, view.angle + chance.randint(-4, 4))
            for view in (found[excess] for excess in sorted(found, key=abs)[:12])
            for x, y in (chance.choices(range(-8, 9), k=2) for _ in range(60))
            if (view.x + x, view.y + y) in room
        ]
    pytest.fail(f"no view has an excess of {set(EXCESSES) - found.keys()}")


def prophecy(view):
    if view.visplanes > LIMITS["visplanes"]:
        return "R_(Find|Check)Plane: no more visplanes"
    if view.solid_segs > LIMITS["solid_segs"]:
        return "R_Subsector: solidsegs overflow"
    if view.openings > LIMITS["openings"]:
        # The excess may spoil a pointer before it is noticed; a crash loses all the output.
        crash = r"|\A\Z" * (view.openings > LIMITS["openings"] + 1)
        return rf"R_DrawPlanes: opening overflow \({view.openings}\){crash}"
    return "timed 4 gametics"


def assert_engine_agrees(folder, lumps, views):
    with ThreadPoolExecutor(len(views)) as pool:
        logs = pool.map(lambda i: play_view(folder / str(i), lumps, views[i]), range(len(views)))
    for view, log in zip(views, logs, strict=True):
        assert re.search(prophecy(view), log), (view, log[-300:])


def built(folder, drawing):
    (path := folder / "map.wad").write_bytes(pack_wad(drawing.lumps()))
    bspforge.build(path)
    return path, maps_in(read_wad(path))["MAP01"]


@pytest.mark.parametrize(
    ("draw", "resource"),
    [
        (view_maps.courtyard, "visplanes"),
        (view_maps.colonnade, "solid_segs"),
        (view_maps.cages, "openings"),
    ],
)
def test_a_made_map_at_a_limit(tmp_path, draw, resource):
    path, lumps = built(tmp_path, draw())
    assert_engine_agrees(tmp_path, lumps, edges(path, resource))


def test_walls_past_the_last_drawseg_take_no_visplanes(tmp_path):
    path, lumps = built(tmp_path, view_maps.chessboard())
    views = edges(path, "visplanes", lambda shut, _: shut.drawsegs > DRAWSEGS + 20 and shut)
    assert_engine_agrees(tmp_path, lumps, views)


def test_a_shut_door_hides_what_would_overflow(tmp_path):
    path, lumps = built(tmp_path, view_maps.gatehouse())
    views = edges(
        path, "visplanes", lambda shut, opened: opened.visplanes > shut.visplanes + 3 and shut
    )
    assert_engine_agrees(tmp_path, lumps, views)


def test_an_open_door_shows_it(tmp_path):
    drawing = view_maps.gatehouse()
    path, lumps = built(tmp_path, drawing)
    views = edges(
        path, "visplanes", lambda shut, opened: opened.visplanes > shut.visplanes + 3 and opened
    )
    doorways = [line for line in drawing.lines if line.special]
    beside = [drawing.sectors[drawing.sides[line.front].sector] for line in doorways]
    drawing.sectors[-1].ceiling = min(sector.ceiling for sector in beside) - 4
    assert_engine_agrees(tmp_path, lumps | {"SECTORS": dict(drawing.lumps())["SECTORS"]}, views)


@pytest.mark.parametrize(("side", "pressed"), [(14, True), (14, False), (6, True)])
def test_floors_that_a_switch_sinks(tmp_path, side, pressed):
    """The player faces the switch on the west wall, waits for the floors, and turns round."""
    path, lumps = built(tmp_path, view_maps.sinking_tiles(side=side))
    x, y, wait = 32, 256 + 32 * side, [(0, 0, 0, 0)] * (side * side + 4)
    checked = check(path, step=1024, views=[(x, y, 0)])
    found = [f for f in checked.findings if (f.kind, f.position) == ("visplanes-overflow", (x, y))]
    assert [f.linedefs for f in found] == [(0,)] * (side == 14)
    assert checked.asked[0].visplanes == 2
    tics = [(0, 0, 128, 0), (0, 0, 0, 0), (0, 0, 0, 2 * pressed), *wait, (0, 0, 128, 0), *wait[:3]]
    log = play_tics(tmp_path / "play", lumps, x, y, tics)
    assert ("no more visplanes" if found and pressed else f"timed {len(tics)} gametics") in log


def stilled(lumps):
    """Without specials and tags: no light flickers, and no door opens."""
    sectors = (SECTOR.pack(*row[:4], 0, 0) for row in SECTOR.iter_unpack(lumps["SECTORS"]))
    lines = (LINE.pack(*row[:3], 0, 0, *row[5:]) for row in LINE.iter_unpack(lumps["LINEDEFS"]))
    return lumps | {"SECTORS": b"".join(sectors), "LINEDEFS": b"".join(lines)}


@pytest.fixture(scope="module")
def busiest(tmp_path_factory):
    """Freedoom's largest maps, from the one with the most visplanes down."""
    path = tmp_path_factory.mktemp("busiest") / "map.wad"
    maps = sorted(maps_in(read_wad(iwad("freedoom2"))).values(), key=lambda m: len(m["SECTORS"]))

    def peak(lumps):
        return check(save(path, lumps), step=256).worst["visplanes"][0].visplanes

    return sorted(map(stilled, maps[-8:]), key=peak, reverse=True)


# Rebuilt, the third barely passes the limit anywhere.
@pytest.mark.parametrize(
    ("rank", "nodes"), [(0, "own"), (0, "rebuilt"), (1, "own"), (1, "rebuilt"), (2, "own")]
)
def test_a_real_map_at_the_limit(tmp_path, busiest, rank, nodes):
    path = save(tmp_path / "map.wad", busiest[rank])
    if nodes == "rebuilt":
        bspforge.build(path)
    assert_engine_agrees(tmp_path, maps_in(read_wad(path))["MAP01"], edges(path, "visplanes"))

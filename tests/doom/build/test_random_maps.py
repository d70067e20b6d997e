"""Properties that hold for any map."""

import itertools
import os
from unittest import mock

from hypothesis import given, strategies

from kit import judge
from kit.random_maps import Patchwork, scribble, seeds

efforts = strategies.sampled_from(["fast", "normal"])


@given(seeds, efforts)
def test_a_sound_map_builds_soundly_and_every_point_is_in_its_sector(forge, rng, effort):
    patchwork = Patchwork(rng, size=rng.randint(1, 12))
    built = forge(patchwork.drawing, effort=effort)
    judge.check(built)
    assert built.notices.keys() <= {"two-sided-flag"}
    for point, sector in patchwork.points(400):
        assert built.sector_at(point) == sector, point


@given(seeds)
def test_reject_hides_exactly_what_no_line_joins(forge, rng):
    built = forge(Patchwork(rng, size=5, void=rng.choice([0.2, 0.4]), sectors=30).drawing)
    assert (built.hidden() == ~judge.visible_pairs(built)).all()


@given(seeds)
def test_reject_follows_sight_across_the_void(forge, rng):
    patchwork = Patchwork(rng, size=5, void=0.5, sectors=30)
    patchwork.thin_walls(rng.choice([0.1, 0.5]))
    built = forge(patchwork.drawing)
    assert (built.hidden() == ~judge.visible_pairs(built)).all()


@given(seeds, efforts)
def test_mistakes_never_blind_a_monster(forge, rng, effort):
    patchwork = Patchwork(rng, size=6, sectors=60)
    patchwork.thin_walls(rng.choice([0, 0.4]))
    for _ in range(rng.randint(1, 3)):
        patchwork.spoil()
    built = forge(patchwork.drawing, effort=effort)
    judge.check(built)
    hidden = built.hidden()
    places = [(point, built.sector_at(point)) for point, _ in patchwork.points(90)]
    for (a, first), (b, second) in itertools.combinations(places, 2):
        assert not (hidden[first, second] and judge.sight_is_clear(built, a, b)), (a, b)


@given(seeds, efforts)
def test_scribbles_build_soundly(forge, rng, effort):
    judge.check(forge(scribble(rng), effort=effort))


@given(seeds, efforts)
def test_bytes_depend_on_neither_threads_nor_processor_nor_an_earlier_build(forge, rng, effort):
    patchwork = Patchwork(rng, size=16)
    patchwork.spoil()
    first = forge(patchwork.drawing, effort=effort, threads=1).wad
    assert forge(patchwork.drawing, effort=effort, threads=5).wad == first
    assert forge(first, effort=effort).wad == first
    with mock.patch.dict(os.environ, BSPFORGE_PORTABLE="1"):
        assert forge(patchwork.drawing, effort=effort).wad == first

import pytest

from mapkit import Drawing, rectangle


def horseshoe():
    """Sectors 0 and 4 are the tips, and cannot see each other or the far corner."""
    drawing = Drawing()
    for x, y in [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]:
        drawing.room(rectangle(64 * x, 64 * y, 64 * x + 64, 64 * y + 64))
    return drawing


def pairs(built):
    return {
        (a, b) for a, row in enumerate(built.hidden()) for b, hidden in enumerate(row) if hidden
    }


def with_reject(drawing, *hidden, size=4):
    bits = sum(1 << a * len(drawing.sectors) + b for a, b in hidden)
    return [*drawing.lumps(), ("REJECT", bits.to_bytes(size, "little"))]


def test_only_walls_hide(forge):
    drawing = horseshoe()
    drawing.sectors[2].ceiling = 0  # a shut door may open
    assert pairs(forge(drawing)) == {(0, 4), (4, 0)}


def test_a_line_without_the_two_sided_flag_blocks_sight(forge):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 64, 64))
    drawing.room(rectangle(64, 0, 128, 64))
    assert not pairs(forge(drawing))
    drawing.lines[2].flags = 0
    assert pairs(forge(drawing)) == {(0, 1), (1, 0)}


@pytest.mark.parametrize(("gap", "hidden"), [(1, False), (0, True), (-1, True)])
def test_a_slit_of_one_unit_is_enough(forge, gap, hidden):
    drawing = Drawing()
    drawing.room(rectangle(-64, -500, 0, 500))
    north = [(0, 500), (5000, 500), (5010, gap), (5020, 500), (9000, 500), (9000, -500)]
    south = [(8020, -500), (8010, 0), (8000, -500), (2020, -500), (2010, 0), (2000, -500)]
    drawing.room([(0, -500), *north, *south])
    drawing.room(rectangle(9000, -500, 9064, 500))
    assert forge(drawing).hidden()[0, 2] == hidden


def test_zero_hides_nothing(forge):
    built = forge(with_reject(horseshoe(), (1, 2), (2, 1)), reject="zero")
    assert (built.lumps["REJECT"], built.report.reject) == (bytes(4), "zero")


def test_keep_keeps(forge):
    built = forge(with_reject(horseshoe(), (1, 2), (2, 1)), reject="keep")
    assert (pairs(built), built.notices) == ({(1, 2), (2, 1)}, {})


def test_keep_warns_of_a_lump_that_does_not_fit(forge):
    built = forge(with_reject(horseshoe(), size=1), reject="keep")
    assert (built.lumps["REJECT"], list(built.notices)) == (b"\0", ["reject-size"])
    built = forge(horseshoe(), reject="keep")
    assert (built.lumps["REJECT"], list(built.notices)) == (bytes(4), ["reject-missing"])


@pytest.mark.parametrize("effect", [(1, 2), (3, 3)], ids=["one-way", "blind"])
def test_effects_are_kept_unless_exact_is_asked_for(forge, effect):
    lumps = with_reject(horseshoe(), effect)
    for reject in ("auto", "zero"):
        built = forge(lumps, reject=reject)
        assert (pairs(built), list(built.notices)) == ({effect}, ["reject-effects"])
    assert pairs(forge(lumps, reject="exact")) == {(0, 4), (4, 0)}


def test_one_way_sight_is_found_anywhere_in_a_large_table(forge):
    drawing = horseshoe()
    for _ in range(195):
        drawing.sector()
    for a, b in [(0, 199), (130, 63), (64, 65)]:
        assert forge(with_reject(drawing, (a, b), size=5000)).report.reject == "kept"
        assert forge(with_reject(drawing, (a, b), (b, a), size=5000)).report.reject == "exact"


def test_a_stale_lump_or_an_unused_sector_is_no_effect(forge):
    drawing = horseshoe()
    assert forge(with_reject(drawing, (1, 2), size=9)).report.reject == "exact"
    unused = drawing.sector()
    assert forge(with_reject(drawing, (unused, unused), size=5)).report.reject == "exact"

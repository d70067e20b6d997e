"""Building UDMF maps. test_udmf_reader.py has their text."""

import cmath
import math

import pytest

import bspforge
from kit import port_judge
from kit.drawings import horseshoe
from kit.random_maps import pillars, turned
from mapkit import Drawing, corridor, pack_wad, read_wad, rectangle


def text_map(*more, drawing=None):
    marker, text, end = (drawing or corridor(3, udmf=True)).lumps()
    return [marker, text, *more, end]


def test_only_znodes_is_added(forge):
    lumps = text_map(("BEHAVIOR", b"ACS\0"), ("NOTES", b"a"), ("NOTES", b"b"))
    built = forge(lumps)
    assert built.wad == [*lumps[:-1], ("ZNODES", built.lumps["ZNODES"]), lumps[-1]]
    assert (built.format, built.report.format, built.report.reject) == ("xgln", "udmf", "none")
    assert (built.report.new.linedefs, built.report.new.sectors) == (10, 3)
    assert not built.notices
    port_judge.check(built)


def test_old_built_lumps_do_not_outlive_a_rebuild(forge):
    built = forge(text_map(("ZNODES", b"old"), ("BLOCKMAP", b"old"), ("REJECT", b"o")))
    assert [name for name, _ in built.wad] == ["MAP01", "TEXTMAP", "ZNODES", "REJECT", "ENDMAP"]
    assert built.lumps["REJECT"] == bytes(2)
    assert "REJECT" not in forge(built.wad, reject="zero").lumps


def test_the_reject_is_that_of_the_binary_map(forge):
    drawing = horseshoe()
    binary = forge(drawing).lumps["REJECT"]
    drawing.udmf = True
    assert any(binary)
    assert forge(drawing, reject="exact").lumps["REJECT"] == binary


def test_fractions_need_xgl3(forge):
    drawing = turned(corridor(3), 10)
    assert forge(drawing).format == "xgl3"
    with pytest.raises(bspforge.BspforgeError, match="fractional, so it needs XGL3 or ZGL3"):
        forge(drawing, format="zgln")


def test_numbers_past_16_bits(forge):
    drawing = Drawing(udmf=True)
    for i in range(16_500):
        drawing.room(rectangle(x := 12 * (i % 128), y := 12 * (i // 128), x + 8, y + 8))
    built = forge(drawing, effort="fast")
    assert built.format == "xgl2"
    assert built.sector_at((x + 1, y + 1)) == 16_499
    port_judge.check_segs(built)


def test_what_would_edit_the_text_is_ignored(forge):
    built = forge(lumps := text_map(), pack_sidedefs=True, merge_lines="walls", prune_blockmap=True)
    assert built.wad[1] == lumps[1]
    assert built.notices.keys() == {"option-ignored"}


def test_a_format_without_gl_nodes_passes_it_over(tmp_path):
    (path := tmp_path / "a.wad").write_bytes(pack_wad(text_map() + corridor(2).lumps("MAP02")))
    report = bspforge.build(path, options=bspforge.BuildOptions(format="xnod"))
    assert [built.name for built in report.maps] == ["MAP02"]
    assert "MAP01: a UDMF map needs GL nodes" in report.notices[0].message
    assert read_wad(path)[:3] == text_map()


def test_mistakes_are_placed(forge):
    drawing = corridor(2, udmf=True)
    drawing.line((10.25, -5), (10.25, 20), 0, 0)
    assert forge(drawing).notices["crossing-lines"].position == (10, 0)


def test_the_search_works_between_whole_coordinates(forge):
    drawing = turned(pillars(), 33)
    best = forge(drawing, effort="best", width=2, goal="segs", time=1)
    port_judge.check(best)
    assert best.report.new.subsectors


@pytest.mark.parametrize("walls", [900, 6000])
def test_a_fine_curve_with_dents_from_rounding_is_halved(forge, walls):
    drawing = Drawing(udmf=True)
    points = (cmath.rect(10, -math.tau * i / walls) for i in range(walls))
    drawing.room([(round(p.real, 3), round(p.imag, 3)) for p in points])
    built = forge(drawing)
    assert built.depth() < 50
    port_judge.check(built)

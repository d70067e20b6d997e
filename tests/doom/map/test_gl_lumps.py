"""glBSP's lumps belong to their map, and do not outlive its nodes."""

import subprocess

import pytest

import bspforge
from kit.drawings import gl, sample
from kit.programs import program
from mapkit import pack_wad, read_wad


def gl_in(lumps):
    return [lump for lump in lumps if lump[0].upper().startswith("GL_")]


@pytest.fixture
def build(tmp_path):
    def run(*wads, **options):
        paths = [tmp_path / f"{i}.wad" for i in range(len(wads))]
        for path, lumps in zip(paths, wads, strict=True):
            path.write_bytes(pack_wad(lumps))
        report = bspforge.build(paths, tmp_path / "out.wad", bspforge.BuildOptions(**options))
        assert {notice.kind for notice in report.notices} <= {"gl-nodes"}
        named = [notice.message.partition(":")[0] for notice in report.notices]
        return read_wad(tmp_path / "out.wad"), named

    return run


@pytest.mark.parametrize("command", [["glbsp"], ["zdbsp", "-g"]], ids=" ".join)
@pytest.mark.process
def test_the_lumps_of_real_builders_go_with_the_nodes(build, tmp_path, command):
    names = ["MAP01", "TITLEMAP", "TITLEMP2"]
    (tmp_path / "in.wad").write_bytes(pack_wad([lump for name in names for lump in sample(name)]))
    command = [program(command[0]), *command[1:], "in.wad", "-o", "gl.wad"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=60)
    source = read_wad(tmp_path / "gl.wad")
    old = gl_in(source)
    size = len(old) // 3
    assert size >= 5
    for i, name in enumerate(names):
        lumps, named = build(source, maps=[name])
        assert (gl_in(lumps), named) == (old[: i * size] + old[(i + 1) * size :], [name])


def test_they_are_found_anywhere_and_in_any_case(build):
    others = [("GL_FONT", b"picture"), *gl("GL_MAP09")]
    long_name = gl("GL_LEVEL", text=b"BUILDER=x\r\nLEVEL=titlemap\r\n")
    source = gl("gl_map01") + sample() + sample("TITLEMAP") + others + gl("GL_MAP01") + long_name
    lumps, named = build(source)
    assert (gl_in(lumps), named) == (others, ["MAP01", "TITLEMAP"])


def test_they_stay_while_the_nodes_do(build):
    lumps, named = build(build(sample())[0] + gl("GL_MAP01"), nodes="keep")
    assert (lumps[11:], named) == (gl("GL_MAP01"), [])


def test_a_merged_map_brings_its_own_and_drops_the_earlier_ones(build):
    earlier = sample() + sample("MAP02") + sample("MAP03") + gl("GL_MAP01") + gl("GL_MAP02")
    later = [*sample(), *sample("MAP02"), ("OTHER", b""), *gl("GL_MAP01", b"later")]
    lumps, _ = build(earlier, later, maps=["MAP03"])
    assert lumps[6:12] == gl_in(lumps) == gl("GL_MAP01", b"later")


def test_an_extracted_map_takes_its_own_and_the_scripts_behind_them(build):
    scripts = [("SCRIPTS", b"text")]
    source = build(sample())[0] + gl("GL_MAP01") + scripts + sample("MAP02") + gl("GL_MAP02")
    lumps, _ = build(source, maps=["MAP01"], extract=True, nodes="keep")
    assert lumps[11:] == scripts + gl("GL_MAP01")
    assert build(source, maps=["MAP01"], extract=True)[0][11:] == scripts

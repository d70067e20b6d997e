"""ZDBSP's command line, beside the real program."""

import subprocess
import sys
from pathlib import Path

import pytest

from bspforge._cli import zdbsp
from kit import port_judge
from kit.drawings import horseshoe
from kit.editors import KINDS, drawing_of
from kit.engines import film_dsda
from kit.programs import program
from mapkit import maps_in, pack_wad, read_wad

pytestmark = pytest.mark.process


@pytest.fixture
def ours(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(lumps, line, output="tmp.wad"):
        Path("in.wad").write_bytes(pack_wad(lumps))
        assert zdbsp.dispatch(line.split()) == 0
        return read_wad(Path(output))

    return run


def real(line):
    subprocess.run([program("zdbsp"), *line.split(), "-oreal.wad"], check=True, capture_output=True)
    return read_wad(Path("real.wad"))


def outline(lumps):
    """Which lumps there are, which are empty, the nodes' format, and all of REJECT."""
    return [
        (
            name,
            data
            if name == "REJECT"
            else data[:4]
            if data[:3] in (b"XNO", b"ZNO", b"XGL", b"ZGL")
            else bool(data),
        )
        for name, data in lumps
    ]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "options",
    ["", "-c", "-cX", "-R", "-R -X", "-z", "-Z", "-z -X", "-X -z", "-xX", "-xz", "-r", "-Rr", "-rR",
     "-RE", "-b", "-qtwP5", "-s016 -p 128 -d032", "--ex --ze --no-sse", "--compress-n --empty-b"],
)  # fmt: skip
def test_the_same_lumps_and_formats_as_zdbsp(ours, kind, options):
    lumps = ours([*drawing_of(kind).lumps(), ("OTHER", b"1")], f"in.wad {options}")
    assert outline(lumps) == outline(real(f"in.wad {options}"))
    port_judge.check(port_judge.PortMap(maps_in(lumps)["MAP01"]))


@pytest.mark.parametrize("kind", ["doom", "udmf"])
@pytest.mark.parametrize("reject", [b"\x01\x01", b"\x01"])
@pytest.mark.parametrize("options", ["", "-R", "-r"])
def test_an_old_reject_fares_as_with_zdbsp(ours, kind, reject, options):
    lumps = drawing_of(kind).lumps()
    lumps.insert(2 if kind == "udmf" else len(lumps), ("REJECT", reject))
    assert outline(ours(lumps, f"{options} in.wad")) == outline(real(f"{options} in.wad"))


@pytest.mark.parametrize(
    ("options", "form"),
    [
        ("-g", "vanilla"),
        ("-G5", "vanilla"),
        ("-gX", "xnod"),
        ("-Gz", "znod"),
        ("-x", "xgln"),
        ("-xZ", "xgln"),
    ],
)
def test_a_binary_map_gets_one_tree(ours, capsys, options, form):
    lumps = ours(drawing_of("doom").lumps(), f"{options} in.wad")
    assert port_judge.PortMap(maps_in(lumps)["MAP01"]).format == form
    assert ("GL nodes are not written" in capsys.readouterr().out) == ("x" not in options)


def test_fractional_vertices_get_the_format_that_holds_them(ours):
    (drawing := drawing_of("udmf")).vertices[0] = (0.5, 0.25)
    assert dict(ours(drawing.lumps(), "-z in.wad"))["ZNODES"].startswith(b"ZGL3")


def test_full_reject_and_kept_nodes(ours):
    first = ours(horseshoe().lumps(), "-X in.wad")
    second = ours(first, "-Neb in.wad")
    assert dict(second) == dict(first) | {"BLOCKMAP": b"", "REJECT": dict(second)["REJECT"]}
    assert any(dict(second)["REJECT"])


@pytest.mark.parametrize(
    "line",
    [
        "-mmap02 -o in.wad in.wad",
        "--ma MAP02 --out=in.wad -- in.wad",
        "-f in.wad --output-f in.wad -qm MAP02",
    ],
)
def test_one_map_in_place(ours, line):
    first = drawing_of("doom").lumps()
    lumps = ours(first + drawing_of("hexen").lumps("MAP02"), line, "in.wad")
    assert (lumps[:7], "NODES" in dict(lumps)) == ([*first, ("MAP02", b"")], True)
    assert list(Path().iterdir()) == [Path("in.wad")]


@pytest.mark.parametrize(
    ("line", "status"),
    [("-y a", 2), ("--no a", 2), ("a -o", 2), ("a b", 2), ("-X", 2), ("--output= a", 2), ("a", 1)],
)
def test_a_failure_says_error(ours, capsys, line, status):
    assert zdbsp.dispatch(line.split()) == status
    assert capsys.readouterr().out.startswith("bspforge-zdbsp: error: ")
    assert not list(Path().iterdir())


@pytest.mark.parametrize("line", ["", "--help", "-V"])
def test_help_and_version(capsys, line):
    assert (zdbsp.dispatch(line.split()), "bspforge-zdbsp" in capsys.readouterr().out) == (0, True)


@pytest.mark.parametrize("options", ["", "-X -R", "-z -b -r"])
def test_dsda_doom_draws_it_as_it_draws_zdbsps(ours, tmp_path, options):
    ours(drawing_of("doom").lumps(), f"{options} in.wad")
    real(f"{options} in.wad")
    mine, theirs = (film_dsda(tmp_path / n, [(25, 0)] * 8).frames for n in ("tmp.wad", "real.wad"))
    assert mine[-1].std() > 5
    assert (mine[-1] != theirs[-1]).mean() < 0.01


def test_it_imports_nothing_slow(tmp_path):
    (tmp_path / "a.wad").write_bytes(pack_wad(drawing_of("doom").lumps()))
    script = "import sys; old = {*sys.modules}; from bspforge._cli import zdbsp_main as m; m();"
    command = [sys.executable, "-c", f"{script}print(*sys.modules.keys() - old)", "a.wad"]
    loaded = {*subprocess.check_output(command, cwd=tmp_path, text=True).split()}
    assert "bspforge._core" in loaded
    assert not {"rich", "numpy", "dataclasses", "typing", "shutil", "argparse"} & loaded

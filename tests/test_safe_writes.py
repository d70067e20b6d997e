"""The output appears whole or not at all."""

import os
import random
import signal
import subprocess
import sys
import time

import pytest

import bspforge
import make_sample
from conftest import COMMAND
from mapkit import pack_wad
from random_maps import Patchwork

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, links or pipes")
SOURCE = pack_wad(make_sample.draw().lumps())


@pytest.fixture
def wad(tmp_path):
    (tmp_path / "a.wad").write_bytes(SOURCE)
    return tmp_path / "a.wad"


def assert_untouched(wad, data=SOURCE):
    assert os.listdir(wad.parent) == [wad.name]
    assert wad.read_bytes() == data


def test_a_dry_run_writes_nothing(wad):
    report = bspforge.build(wad, wad.with_name("b.wad"), bspforge.BuildOptions(dry_run=True))
    assert report.output is None
    assert_untouched(wad)


def test_one_bad_map_stops_the_good_ones(wad):
    wad.write_bytes(data := pack_wad(make_sample.draw().lumps() + make_sample.draw().lumps()[:4]))
    with pytest.raises(bspforge.BspforgeError, match="VERTEXES lump is missing"):
        bspforge.build(wad)
    assert_untouched(wad, data)


def test_a_save_during_the_build_is_not_overwritten(wad):
    with pytest.raises(bspforge.BspforgeError, match="saved again"):
        bspforge.build(wad, progress=lambda _: wad.write_bytes(b"newer"))
    assert_untouched(wad, b"newer")


@posix_only
def test_a_full_disk(wad, cli):
    import resource

    limit = len(SOURCE), len(SOURCE)
    result = cli("build", wad, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "a.wad: cannot write: File too large" in result.stderr
    assert_untouched(wad)


@posix_only
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_signal_in_the_middle_of_the_write(wad, name, status):
    script = (
        "import os, signal, sys; from bspforge._cli import main;"
        f"os.fsync = lambda _: signal.raise_signal(signal.{name}); sys.exit(main())"
    )
    result = subprocess.run([sys.executable, "-c", script, "build", wad], capture_output=True)
    assert result.returncode == status
    assert wad.read_bytes() == SOURCE
    assert name == "SIGKILL" or os.listdir(wad.parent) == [wad.name]


@pytest.mark.skipif(sys.platform != "linux", reason="watches the threads in /proc")
def test_ctrl_c_stops_the_core(wad):
    lumps = Patchwork(random.Random(3), size=50, void=0, sectors=3000).drawing.lumps()
    wad.write_bytes(data := pack_wad(lumps * 20))
    command = [*COMMAND, "build", wad, "--threads=1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and len(os.listdir(f"/proc/{process.pid}/task")) < 2:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1] == "bspforge: interrupted\n"
    assert process.returncode == 130
    assert_untouched(wad, data)


@posix_only
def test_a_link_stays_a_link_and_the_mode_stays(wad):
    wad.chmod(0o640)
    link = wad.with_name("link.wad")
    link.symlink_to(wad)
    bspforge.build(link)
    assert link.is_symlink()
    assert (wad.stat().st_mode & 0o777, b"NODES" in wad.read_bytes()) == (0o640, True)


@posix_only
def test_a_pipe_is_neither_read_nor_replaced(wad):
    os.mkfifo(pipe := wad.with_name("pipe"))
    for source, output in ((pipe, wad), (wad, pipe)):
        with pytest.raises(bspforge.BspforgeError, match="pipe: this is a pipe or device"):
            bspforge.build(source, output)
    assert pipe.is_fifo()


@pytest.mark.parametrize(
    ("source", "output", "message"),
    [
        ("none.wad", "b.wad", "none.wad: cannot read: No such file"),
        (".", "b.wad", "this is a folder"),
        ("a.wad", ".", "this is a folder"),
        ("a.wad", "none/b.wad", "b.wad: cannot write: there is no such folder"),
    ],
)
def test_bad_paths(wad, source, output, message):
    with pytest.raises(bspforge.BspforgeError, match=message):
        bspforge.build(wad.parent / source, wad.parent / output)
    assert_untouched(wad)

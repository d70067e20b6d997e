"""Exit statuses and messages when the surroundings are odd."""

import os
import subprocess
import sys

import pytest

import bspforge
from kit.programs import COMMAND
from mapkit import corridor, pack_wad

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and names")


@pytest.fixture(autouse=True)
def wads(tmp_path):
    for name, length in ("bare.wad", 2), ("a.wad", 3), ("b.wad", 4):
        (tmp_path / name).write_bytes(pack_wad(corridor(length).lumps()))
    bspforge.build(tmp_path / "a.wad")
    bspforge.build(tmp_path / "b.wad")


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("check a.wad --limits drawsegs=1", 1),
        ("check a.wad --limits drawsegs=1 --json", 1),
        ("diff a.wad b.wad", 1),
        ("diff a.wad a.wad", 0),
        ("build bare.wad --rej --color always", 0),
        ("info none.wad", 1),
        ("info", 2),
    ],
)
def test_a_closed_pipe_changes_no_status(tmp_path, line, status):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        result = subprocess.run([*COMMAND, *line.split()], cwd=tmp_path, stdout=pipe, stderr=pipe)
    assert result.returncode == status


@linux_only
def test_a_name_that_is_not_utf8(cli, tmp_path):
    name = os.fsdecode(b"caf\xe9.wad")
    assert cli("build", "a.wad", "-o", name, "--blockmap-html", "a.html").returncode == 0
    assert r"Blockmaps of caf\udce9.wad" in (tmp_path / "a.html").read_text()


def room_for(threads):
    """Each thread's stack takes 4 GB of addresses."""
    import resource

    resource.setrlimit(resource.RLIMIT_STACK, (4 << 30, 4 << 30))
    resource.setrlimit(resource.RLIMIT_AS, ((3 + 4 * threads) << 30,) * 2)


@linux_only
@pytest.mark.parametrize("line", ["build a.wad", "check a.wad", "view --shot a.png"])
@pytest.mark.process
def test_no_thread_can_start(cli, line):
    result = cli(*line.split(), preexec_fn=lambda: room_for(0))
    assert (result.returncode, "cannot start a thread" in result.stderr) == (1, True)


@linux_only
@pytest.mark.process
def test_one_thread_is_enough(cli, tmp_path):
    result = cli("build", "a.wad", "-o", "c.wad", "--threads=8", preexec_fn=lambda: room_for(1))
    assert result.returncode == 0
    assert (tmp_path / "c.wad").read_bytes() == (tmp_path / "a.wad").read_bytes()

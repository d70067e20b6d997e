import contextlib
import errno
import json
import os
import re
import subprocess
import sys

import pytest

import bspforge
import make_sample
from kit.programs import COMMAND
from mapkit import Drawing, pack_wad, rectangle

pytestmark = pytest.mark.process


@pytest.fixture(autouse=True)
def wad(tmp_path):
    lumps = make_sample.draw().lumps("MAP01") + make_sample.draw().lumps("[red]\x1b")
    (tmp_path / "a.wad").write_bytes(pack_wad(lumps))
    return tmp_path / "a.wad"


def on_terminal(wad, **environment):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | environment
    command = [*COMMAND, "build", wad, "--dry-run"]
    shown = b""
    with subprocess.Popen(
        command, stdout=theirs, stderr=theirs, env=environment | {"TERM": "xterm"}
    ):
        os.close(theirs)
        with open(ours, "rb", buffering=0) as screen, contextlib.suppress(OSError):
            while chunk := screen.read(4096):
                shown += chunk
    return shown.decode()


def test_the_command_and_the_api_write_the_same_bytes(cli, wad):
    options = bspforge.BuildOptions(maps=["MAP01"], effort="fast", reject="zero")
    bspforge.build(wad, wad.with_name("api.wad"), options)
    result = cli("build", "a.wad", "--maps", "map01, ", "--effort=fast", "--reject=zero")
    assert result.returncode == 0
    assert wad.read_bytes() == wad.with_name("api.wad").read_bytes()


def test_a_pipe_gets_plain_lines(cli):
    result = cli("build", "a.wad", "-o", "b.wad")
    first, second, last = result.stdout.splitlines()
    assert re.fullmatch(r"MAP01: segs - -> \d+; .* reject - -> [\d.]+%", first)
    assert second.startswith(r"[RED]\x1b: ")
    assert re.fullmatch(r"Built 2 maps in .*s; wrote b.wad", last)
    assert result.stderr == ""


def test_json(cli, wad):
    report = json.loads(cli("build", "a.wad", "--json", "--dry-run", "--threads=3").stdout)
    assert (report["output"], report["threads"], report["notices"]) == (None, 3, [])
    assert report["maps"][0]["new"] == vars(bspforge.build(wad).maps[0].new)
    assert list(report["maps"][0]["seconds"]) == ["nodes", "blockmap", "reject"]


def test_a_terminal_gets_a_bar_and_tables_that_show_what_is_near_a_limit(wad):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 22_500, 22_500))
    wad.write_bytes(pack_wad(drawing.lumps("[b]X")))
    shown = on_terminal(wad)
    assert "Building" in shown
    assert re.search(r"\[B\]X +Old +New +%Change +%Limit +Time", shown)
    assert re.search(r"Blockmap.*\x1b\[33m +94\.6%", shown)
    assert not re.search(r"\x1b\[[\d;]*m", on_terminal(wad, NO_COLOR="1"))


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "build",
        "bild a.wad",
        "build a.wad --effort x",
        "build a.wad --threads 0",
        "build a.wad --maps ,",
        "build a.wad --dry",
    ],
)
def test_wrong_usage_is_status_2(cli, wad, arguments):
    before = wad.read_bytes()
    result = cli(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert wad.read_bytes() == before


def test_a_double_click_or_a_dropped_file_is_told_what_to_type(cli):
    bare, dropped = cli(), cli("My Map.WAD")
    assert (bare.returncode, dropped.returncode) == (2, 2)
    assert "install the settings" in bare.stderr
    assert 'bspforge build "My Map.WAD"' in dropped.stderr


def test_bad_input_is_one_line_and_status_1(cli):
    result = cli("build", "none.wad")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == f"bspforge: error: none.wad: cannot read: {os.strerror(errno.ENOENT)}\n"


def test_standard_input_is_left_alone(cli, wad):
    with wad.open("rb", buffering=0) as file:
        assert cli("build", "a.wad", "-o", "b.wad", stdin=file).returncode == 0
        assert file.tell() == 0


def test_a_reader_that_leaves_early_loses_only_the_report(wad):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "build", wad], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert b"NODES" in wad.read_bytes()


def test_building_imports_nothing_slow(wad):
    script = "import sys; old = {*sys.modules}; from bspforge._cli import main; main();"
    script += "print(*sys.modules.keys() - old)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", script, "build", wad], text=True
    ).split()
    assert "bspforge._core" in loaded
    assert not {"rich", "numpy", "dataclasses", "typing", "shutil", "json", "zipfile"} & {*loaded}
    assert not {"bspforge._cli.check", "bspforge._cli.view", "bspforge._levels"} & {*loaded}


def test_everything_in_the_api_can_be_imported():
    assert all(getattr(bspforge, name).__name__ == name for name in bspforge.__all__)

"""The output appears whole or not at all, and replaces nothing that it should not."""

import errno
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import Mock

import pytest

import bspforge
import make_sample
from bspforge._base import held
from bspforge._cli import verbs, zennode
from kit.pictures import pk3
from kit.programs import COMMAND
from kit.random_maps import Patchwork
from kit.worlds import GROUND, write_world
from mapkit import corridor, pack_wad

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
    bad = [(n, d[:4] if n == "VERTEXES" else d) for n, d in corridor(2).lumps("MAP02")]
    wad.write_bytes(data := pack_wad(make_sample.draw().lumps() + bad))
    with pytest.raises(bspforge.BspforgeError, match=r"MAP02: .*vertex"):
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
@pytest.mark.parametrize(
    ("name", "status"),
    [("SIGINT", 130), ("SIGTERM", 143), ("SIGHUP", 129), ("SIGQUIT", 131), ("SIGKILL", -9)],
)
def test_a_signal_in_the_middle_of_the_write(wad, name, status):
    script = (
        "import os, signal, sys; from bspforge._cli import main;"
        "[signal.signal(s, signal.SIG_DFL) for s in (signal.SIGHUP, signal.SIGQUIT)];"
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
        ("none.wad", "b.wad", f"none.wad: cannot read: {os.strerror(errno.ENOENT)}"),
        (".", "b.wad", "this is a folder"),
        ("a.wad", ".", "this is a folder"),
        ("a.wad", "none/b.wad", "b.wad: cannot write: there is no such folder"),
    ],
)
def test_bad_paths(wad, source, output, message):
    with pytest.raises(bspforge.BspforgeError, match=message):
        bspforge.build(wad.parent / source, wad.parent / output)
    assert_untouched(wad)


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs a line in a folder with files of many kinds."""
    monkeypatch.chdir(tmp_path)
    built = pack_wad(corridor(3).lumps())
    for name in ("a.wad", "b.wad", "wad.png", "wad.glb", "wad.ozone"):
        Path(name).write_bytes(built)
    bspforge.build("b.wad")
    Path("a.pk3").write_bytes(pk3({"maps/MAP01.wad": built}))
    write_world(".", "add box 0 0 0 4 4 4 0 texPath=wall.png\n" + GROUND, {"wall.png": (1, 2, 3)})
    texts = {
        **dict.fromkeys(["notes.rpt", "notes.ozone"], "Things to do\nmore light\n"),
        **dict.fromkeys(["empty.txt", "ZenNode.cfg"], ""),
        "a.rej": "REPORT 0",
        "from.rej": "NOPROCESS b.wad",
        "fix.txt": '"a.wad" { map MAP01 { side 0 set middle A; } }',
        "page.html": "<!DOCTYPE html>",
        "package.json": "{}",
    }
    for name, text in texts.items():
        Path(name).write_text(text)
    os.link("a.wad", "hard.wad")

    def run(line):
        first, *words = line.split()
        return zennode.dispatch(words) if first == "zennode" else verbs.dispatch([first, *words])

    return run


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("build a.wad --extract -o a.wad", "is read"),
        ("build a.wad --extract -o hard.wad", "is read"),
        ("build a.wad b.wad -o b.wad", "is read"),
        ("build a.wad --rej -o a.rej", "no WAD"),
        ("build a.wad --zen empty.txt -o empty.txt", "is read"),
        ("build a.wad --rej from.rej -o b.wad", "is read"),
        ("build a.wad -o a.rej", "no WAD"),
        ("build a.wad -o page.html", "no WAD"),
        ("build a.wad -o wall.png", "no WAD"),
        ("build a.wad -o a.pk3", "no WAD"),
        ("build a.pk3 -o wad.png", "no PK3"),
        ("build a.wad --blockmap-html b.wad", "no HTML page"),
        ("build a.wad --blockmap-html hard.wad", "two outputs"),
        ("build a.wad -o new --blockmap-html NEW", "two outputs"),
        ("build a.wad --rej -o new.rpt", "two outputs"),
        ("build a.wad --rej -o notes.wad", "notes.rpt: this file is no earlier report"),
        ("build a.wad --effort best --blockmap-html none/a.html", "no such folder"),
        ("patch a.wad --compat fix.txt -o fix.txt", "is read"),
        ("patch a.wad --compat fix.txt -o a.wad", "is read"),
        ("check a.wad --html b.wad", "no HTML page"),
        ("check a.wad --compat fix.txt --html fix.txt", "is read"),
        ("check a.wad --html new --suggest new", "two outputs"),
        ("check a.wad --html new --suggest fix.txt", "no earlier suggestion"),
        ("check World.ozone --html notes.rpt", "no HTML page"),
        ("export a.wad -o wad.glb", "no binary glTF"),
        ("export a.wad -o package.json", "no earlier export"),
        ("export World.ozone -o wad.ozone", "no world's text"),
        ("export World.ozone -o notes.ozone", "no world's text"),
        ("view a.wad --shot wad.png", "no PNG"),
        ("view World.ozone --shot wall.png", "is read"),
        ("font fix.txt --text a -o wad.png", "no PNG"),
        ("zennode a MAP01 -x a", "is read"),
        ("zennode a+b", "is read"),
        ("zennode a -o ZenNode.cfg", "is read"),
        ("zennode a -o new b -o a", "is read"),
        ("zennode a -o new b -o new", "another job"),
        ("zennode a -o new b -o none/new", "no such folder"),
    ],
)
def test_an_output_is_refused(command, line, message):
    before = everything()
    with pytest.raises(bspforge.BspforgeError, match=message):
        command(line)
    assert everything() == before


@pytest.mark.parametrize(
    ("line", "output", "start"),
    [
        ("build a.wad -o empty.txt", "empty.txt", b"PWAD"),
        ("build a.wad -o wad.png", "wad.png", b"PWAD"),
        ("build a.pk3 -o new.tmp", "new.tmp", b"PK"),
        ("build a.wad --rej -o new.wad --blockmap-html page.html", "new.rpt", b"MAP01: sector"),
        ("check b.wad --html page.html --suggest empty.txt", "empty.txt", b"// Suggested"),
        ("export a.wad -o new.glb", "new.glb", b"glTF"),
        ("export a.wad -o new.json", "new.json", b'{"format"'),
        ("export a.wad -o new/site/", "new/site/maps/MAP01.js", b"bspforgeMap"),
        ("export World.ozone -o new.ozone", "new.ozone", b"add box"),
        ("zennode a -o new new.wad new.wad -x other", "other.wad", b"PWAD"),
    ],
)
def test_an_output_replaces_an_empty_file_or_one_of_its_kind(command, line, output, start):
    for _ in range(2):
        command(line)
        assert Path(output).read_bytes().startswith(start)


def test_a_folder_that_takes_no_file_is_noticed_before_the_search(wad):
    if sys.platform != "linux":
        pytest.skip("needs /proc, which not even root can write in")
    options, seen = bspforge.BuildOptions(effort="best"), []
    with pytest.raises(bspforge.BspforgeError, match="cannot write in its folder"):
        bspforge.build(wad, "/proc/b.wad", options, progress=seen.append)
    assert not seen


def test_no_side_file_is_written_if_the_wad_cannot_be(wad):
    options = bspforge.BuildOptions(blockmap_html=wad.with_name("a.html"))
    with pytest.raises(bspforge.BspforgeError, match="saved again"):
        bspforge.build(wad, None, options, progress=lambda _: wad.write_bytes(b"newer"))
    assert_untouched(wad, b"newer")


def test_hard_links_draw_a_notice(wad):
    os.link(wad, other := wad.with_name("b.wad"))
    (notice,) = bspforge.build(wad).notices
    assert (notice.kind, "hard links" in notice.message) == ("file-replaced", True)
    assert other.read_bytes() == SOURCE != wad.read_bytes()


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="only root gives files away")
def test_the_owner_stays_or_draws_a_notice(wad, monkeypatch):
    os.chown(wad, 123, 456)
    assert not bspforge.build(wad).notices
    assert (wad.stat().st_uid, wad.stat().st_gid) == (123, 456)

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "fchown", refuse)
    messages = [notice.message.partition(": ")[2] for notice in bspforge.build(wad).notices]
    assert messages == ["its owner cannot be kept", "its group cannot be kept"]


@pytest.fixture
def held_open(wad, monkeypatch):
    """As on Windows, where no rename replaces an open file. Gives the replacing call."""

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "replace", refuse)
    wad.with_name("scratch").write_bytes(b"PWAD new")
    return lambda: held.replace(str(wad.with_name("scratch")), str(wad))


def test_a_file_that_is_held_open_is_overwritten(wad, held_open):
    held_open()
    assert wad.read_bytes() == b"PWAD new"


def test_an_interrupted_overwrite_is_finished(wad, held_open, monkeypatch):
    monkeypatch.setattr(os, "fsync", flush := Mock(side_effect=[KeyboardInterrupt, None]))
    with pytest.raises(KeyboardInterrupt):
        held_open()
    assert flush.call_count == 2
    assert wad.read_bytes() == b"PWAD new"


def test_a_failed_overwrite_keeps_the_whole_output(wad, held_open, monkeypatch):
    monkeypatch.setattr(os, "fsync", Mock(side_effect=OSError(5, "Input/output error")))
    with pytest.raises(bspforge.BspforgeError, match="Input/output error") as caught:
        held_open()
    (kept,) = wad.parent.glob("a.wad.*.new")
    assert kept.name in str(caught.value)
    assert kept.read_bytes() == b"PWAD new"


def test_a_short_hold_is_waited_out_and_a_long_one_reported(monkeypatch):
    monkeypatch.setattr(time, "sleep", Mock())
    held.retry_while_locked(action := Mock(side_effect=[PermissionError, PermissionError, None]))
    assert action.call_count == 3
    with pytest.raises(bspforge.BspforgeError, match="another program has the file open"):
        held.retry_while_locked(Mock(side_effect=PermissionError))

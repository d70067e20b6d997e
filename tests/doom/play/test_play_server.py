import json
import os
import re
import signal
import subprocess
import threading
import webbrowser
from http.client import HTTPConnection

import pytest

import bspforge
from bspforge import BspforgeError
from bspforge._cli.verbs import dispatch
from bspforge._doom.play.live import open_site
from bspforge._doom.play.server import Server
from kit.programs import COMMAND
from mapkit import Drawing, pack_wad, rectangle


def room(name, width=64):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, width, 64))
    return drawing.lumps(name)


def get(port, address, **headers):
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request("GET", address, headers=headers)
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


def state(port):
    return json.loads(get(port, "/version")[1])


def document(port, name):
    script = get(port, f"/maps/{name}.js?1")[1]
    return json.loads(script.removeprefix(b"bspforgeMap(").removesuffix(b");\n"))


def width(port, name):
    return max(x for x, _ in document(port, name)["vertices"])


@pytest.fixture
def paths(tmp_path):
    base, mine = tmp_path / "base.wad", tmp_path / "mine.wad"
    base.write_bytes(pack_wad([("PLAYPAL", bytes(768)), *room("MAP01"), *room("MAP02")]))
    mine.write_bytes(pack_wad(room("MAP02", 128)))
    return base, mine


@pytest.fixture
def port(paths):
    with Server(open_site(list(map(str, paths)), None, None, print), 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        assert server.server_address[0] == "127.0.0.1"
        yield server.server_address[1]
        server.shutdown()


def test_it_offers_every_map_and_starts_in_the_last_file(port):
    site = json.loads(re.search(rb'id="site">(.*?)</script>', get(port, "/")[1])[1])
    assert [entry["name"] for entry in site["maps"]] == ["MAP01", "MAP02"]
    assert (site["first"], site["live"], site["maps"]) == ("MAP02", True, state(port)["maps"])
    assert (width(port, "MAP01"), width(port, "MAP02")) == (64, 128)
    assert get(port, "/" + document(port, "MAP01")["art"]["sheet"])[1].startswith(b"\x89PNG")


def test_it_serves_nothing_else(port):
    for address in ("/mine.wad", "/maps/", "/maps/MAP03.js", "/maps/MAP01.wad", "/../mine.wad"):
        assert get(port, address)[0] == 404


def test_it_refuses_a_foreign_host(port):
    hosts = {"example.test": 403, "localhost.example.test": 403, f"localhost:{port}": 200}
    assert {host: get(port, "/version", Host=host)[0] for host in hosts} == hosts


def test_a_save_shows_and_a_broken_one_keeps_the_last(port, paths):
    first, saved = state(port), pack_wad([*room("MAP02", 256), *room("MAP03")])
    assert (width(port, "MAP02"), state(port)) == (128, first)
    paths[1].write_bytes(saved[:-20])
    assert "mine.wad: the file is truncated" in state(port)["error"]
    paths[1].unlink()
    assert "mine.wad: cannot read" in state(port)["error"]
    assert (width(port, "MAP02"), state(port)["version"]) == (128, first["version"])
    paths[1].write_bytes(saved)
    now = state(port)
    assert now["version"] != first["version"]
    assert (now["error"], len(now["maps"]), width(port, "MAP02")) == (None, 3, 256)


def test_a_broken_map_leaves_the_others_playable(port, paths):
    paths[1].write_bytes(pack_wad(room("MAP02")[:-1]))
    assert "MAP02: the SECTORS lump is missing" in document(port, "MAP02")["error"]
    assert width(port, "MAP01") == 64


def test_a_port_in_use_or_an_unknown_map_is_an_error(port, paths):
    with pytest.raises(BspforgeError, match=f"cannot serve on port {port}"):
        dispatch(["play", str(paths[0]), "--no-open", "--port", str(port)])
    with pytest.raises(BspforgeError, match="there is no map E1M1"):
        dispatch(["play", str(paths[0]), "--no-open", "--map", "e1m1"])


@pytest.fixture
def play(paths, monkeypatch, capsys):
    """Runs the command until it has opened the browser; returns the address and the warnings."""

    def run(*flags):
        urls, opened = [], threading.Event()
        monkeypatch.setattr(webbrowser, "open", lambda url: (urls.append(url), opened.set()))
        monkeypatch.setattr(Server, "serve_forever", lambda _: opened.wait(30))
        assert dispatch(["play", *map(str, paths), *flags]) == 0
        printed = capsys.readouterr()
        assert urls == [printed.out.split()[2]]
        return urls[0], printed.err

    return run


def test_it_takes_the_usual_port_if_that_is_free(paths, play, monkeypatch):
    with Server(open_site([str(paths[0])], None, None, print), 0) as other:
        monkeypatch.setattr("bspforge._cli.play.PLAY_PORT", other.server_address[1])
        url, warnings = play()
        assert url != other.url
        assert "is in use" in warnings
    assert play() == (other.url, "")


def test_the_flags_go_into_the_address(play, capsys):
    url, _ = play("--port", "0", "--at", "-64, -0.5,90", "--all-keys", "--no-collision")
    assert url.endswith("/#map=MAP02&at=-64,-0.5,90&no-collision=1&all-keys=1")
    for bad in "64", "1,2,3,4", "a,b", "nan,0", "1e9,0":
        with pytest.raises(SystemExit):
            play("--at", bad)
        assert "it takes X,Y" in capsys.readouterr().err


def test_what_the_game_lacks_is_named_once(paths, tmp_path):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 64, 64))
    drawing.lines[0].special = 999
    lumps = [*drawing.lumps("MAP01"), *drawing.lumps("MAP02")]
    paths[1].write_bytes(pack_wad(lumps))
    [notice] = bspforge.export(paths, tmp_path / "site").notices
    assert notice.kind == "game-lacks"
    assert re.fullmatch("MAP01, MAP02: the game lacks .*999.*", notice.message)

    warnings = []
    site = open_site(list(map(str, paths)), None, None, warnings.append)
    site.prepare()
    paths[1].write_bytes(pack_wad([*lumps, ("MORE", b"")]))
    site.prepare()
    assert warnings == [notice.message.replace(", MAP02", "")]


@pytest.mark.process
@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_ctrl_c_ends_it(paths):
    with subprocess.Popen(
        [*COMMAND, "play", *paths, "--no-open", "--port", "0", "--map", "map01"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            port = int(re.search(rb":(\d+)/", process.stdout.readline())[1])
            assert b'"first": "MAP01"' in get(port, "/")[1]
            process.send_signal(signal.SIGINT)
            assert (process.wait(30), process.stderr.read()) == (0, b"")
        finally:
            process.kill()

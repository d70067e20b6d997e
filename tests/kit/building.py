"""Fixtures that build maps, through the API or a command."""

import subprocess
import sys
from pathlib import Path

import pytest

import bspforge
from bspforge._cli import zennode as zennode_command
from kit.judge import Built
from kit.port_judge import PortMap
from kit.programs import COMMAND, iwad
from mapkit import maps_in, pack_wad, read_wad


@pytest.fixture(scope="session")
def forge(tmp_path_factory):
    """Builds a Drawing, or lumps, and returns the map as the judge reads it."""
    folder = tmp_path_factory.mktemp("forge")

    def build(drawing, **options):
        path = folder / "map.wad"
        path.write_bytes(pack_wad(drawing if isinstance(drawing, list) else drawing.lumps()))
        report = bspforge.build(path, options=bspforge.BuildOptions(**options))
        (lumps,) = maps_in(read_wad(path)).values()
        built = (
            Built(lumps) if report.maps[0].new.node_format in ("vanilla", None) else PortMap(lumps)
        )
        built.report = report.maps[0]
        built.notices = {notice.kind: notice for notice in built.report.notices}
        built.wad = read_wad(path)
        return built

    return build


@pytest.fixture(scope="session")
def rebuilt(tmp_path_factory):
    """Builds one of Freedoom's IWADs, once for each set of options."""
    folder = tmp_path_factory.mktemp("rebuilt")

    def build(name, effort="normal", reject="exact"):
        path = folder / f"{effort}-{reject}" / f"{name}.wad"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            bspforge.build(iwad(name), path, bspforge.BuildOptions(effort=effort, reject=reject))
        return path

    return build


@pytest.fixture
def cli(tmp_path):
    """Runs the command in an empty folder."""

    def run(*arguments, **keywords):
        command = [*COMMAND, *map(str, arguments)]
        result = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, timeout=120, **keywords
        )
        assert "Traceback" not in result.stderr
        return result

    return run


@pytest.fixture
def zennode(tmp_path, monkeypatch, capsys):
    """Runs bspforge-zennode on a Drawing, or lumps, saved as map.wad; returns the built map.

    With `status` it expects that exit status instead, and returns the message.
    """
    monkeypatch.chdir(tmp_path)

    def run(drawing, switches="", tail="map.wad -o out.wad", status=0, **files):
        if drawing is not None:
            Path("map.wad").write_bytes(
                pack_wad(drawing if isinstance(drawing, list) else drawing.lumps())
            )
        for extension, text in files.items():
            Path(f"map.{extension}").write_text(text)
        before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
        try:
            ended = zennode_command.dispatch(f"{switches} {tail}".split())
        except bspforge.BspforgeError as error:
            ended = 1
            print(error, file=sys.stderr)
        printed = capsys.readouterr()
        assert ended == status, printed.err
        if status:
            assert before == {path: path.read_bytes() for path in tmp_path.glob("*.*")}
            return printed.err
        if not tail.endswith("out.wad") or not Path("out.wad").exists():
            return printed
        built = Built(next(iter(maps_in(read_wad(Path("out.wad"))).values())))
        built.wad, built.out, built.err = read_wad(Path("out.wad")), printed.out, printed.err
        return built

    return run


@pytest.fixture
def saved(tmp_path):
    """Builds a Drawing, and returns the WAD's path."""

    def save(drawing):
        (path := tmp_path / "map.wad").write_bytes(pack_wad(drawing.lumps()))
        bspforge.build(path)
        return path

    return save

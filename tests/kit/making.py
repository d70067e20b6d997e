"""A project's folder for `bspforge make`."""

import pytest

import bspforge
from kit.projects import game_lumps, hall
from mapkit import pack_wad, read_wad

HEAD = 'output = "build/out.wad"\niwad = "game.wad"\n'
MAPS = '[maps]\nMAP01 = "maps/a.wad"\nMAP02 = "maps/b.wad"\n'


class Folder:
    """It starts with a small game and two maps, both called MAP01."""

    def __init__(self, path):
        self.path = path
        self.save("game.wad", pack_wad(game_lumps(), b"IWAD"))
        self.save("maps/a.wad", hall().lumps())
        self.save("maps/b.wad", hall((128, 128, 2001)).lumps())
        self.describe()

    def save(self, name, contents):
        """Lumps, bytes or text."""
        data = pack_wad(contents) if isinstance(contents, list) else contents
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(data.encode() if isinstance(data, str) else data)

    def describe(self, more="", head=HEAD, maps=MAPS):
        self.save("bspforge.toml", f"{head}{more}\n{maps}")

    def make(self, **options):
        return bspforge.make(self.path, bspforge.MakeOptions(**options))

    def merge(self, files, more="", head=HEAD):
        """Makes it with these resources; returns the lumps but for the maps, and the notices."""
        for name, contents in files.items():
            self.save(name, contents)
        tops = dict.fromkeys(name.partition("/")[0] for name in files)
        self.describe(f"resources = {list(tops)}\n{more}", head)
        report = self.make(force=True, quick=True)
        lumps = read_wad(self.path / "build/out.wad")
        start = [name for name, _ in lumps].index("MAP01")
        return lumps[:start] + lumps[start + 22 :], report.notices

    def files(self, pattern):
        return {p.name: p.read_bytes() for p in self.path.glob(pattern) if p.is_file()}


@pytest.fixture
def project(tmp_path):
    return Folder(tmp_path)

import pytest

from bspforge._doom.scene.scene import load_scene
from kit.doom_scenes import ART
from mapkit import pack_wad


@pytest.fixture
def load(tmp_path):
    def run(drawing, art=ART, name="MAP01"):
        paths = tmp_path / "art.wad", tmp_path / "map.wad"
        paths[0].write_bytes(pack_wad(art))
        paths[1].write_bytes(
            pack_wad(drawing if isinstance(drawing, list) else drawing.lumps(name))
        )
        return load_scene(list(map(str, paths)), None, None)

    return run

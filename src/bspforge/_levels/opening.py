"""Opening a level of any kind as a Scene."""

import os
from collections.abc import Sequence

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import find_file
from bspforge._base.findings import Notice
from bspforge._levels.sources import OZONE, QUAKE3, Sources, identify
from bspforge._quake3.config import Config, read_config
from bspforge._scene.model import Scene

CONFIG = "bsp.cfg"


def open_level(
    sources: Sources,
    map_name: str | None = None,
    data: Sequence[str] = (),
    compat: str | None = None,
    carve: bool = False,
) -> Scene:
    """Of several Quake 3 files, the last that has levels is opened, and the rest join `data`."""
    sources.refuse_unsuitable(map=map_name, data=data, compat=compat, carve=carve)
    paths, level = sources.paths, sources.levels[-1]
    if sources.game == OZONE:
        from bspforge._ozone.scene import scene as ozone  # noqa: PLC0415 - 80 ms

        return ozone.load_scene(level, carve)
    if sources.game == QUAKE3:
        from bspforge._quake3 import load as quake3  # noqa: PLC0415 - 60 ms

        return quake3.load_scene(level, map_name, [*data, *(p for p in paths if p != level)])
    from bspforge._doom.scene import scene as doom  # noqa: PLC0415 - 100 ms

    return doom.load_scene(list(paths), map_name, compat)


def notices_of(scene: Scene) -> list[Notice]:
    """Its notices without repeats, and one for all that it leaves undrawn."""
    notices = list({notice.message: notice for notice in scene.notices}.values())
    if scene.undrawn:
        message = f"not drawn: {printable(', '.join(dict.fromkeys(scene.undrawn)))}"
        notices.append(Notice(kind="undrawn", message=message))
    return notices


def default_file() -> str | None:
    """The file that bsp.cfg in the current folder names."""
    path = find_file(CONFIG, [""])
    return read_config(path).file if path else None


def level_among(data: Sequence[str]) -> str | None:
    """The level that was named after --data, which took it for one more of its own."""
    for path in reversed(data[1:]):
        if path.lower().endswith(".bsp"):
            return path
    if len(data) < 2 or default_file():
        return None
    files = (path for path in reversed(data[1:]) if not os.path.isdir(path))
    return next((path for path in files if identify([path]).game == QUAKE3), None)


def open_default(map_name: str | None = None, data: Sequence[str] = ()) -> Scene:
    """The level that bsp.cfg in the current folder names, or else the sample."""
    path = find_file(CONFIG, [""])
    config = read_config(path) if path else Config()
    if config.file:
        with located(printable(path or CONFIG)):
            return open_level(identify([config.file]), map_name or config.map, data)
    if map_name or data:
        raise BspforgeError(f"--map and --data need a level: name its file, here or in {CONFIG}")
    from bspforge._quake3.sample import sample_scene  # noqa: PLC0415 - 15 ms

    scene = sample_scene()
    if config.map:
        message = f"{CONFIG} names a map but no file, so this is the sample"
        scene.notices.append(Notice(kind="no-file", message=message))
    return scene

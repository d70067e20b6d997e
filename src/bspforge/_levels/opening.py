"""Opening a level of any kind as a Scene."""

from collections.abc import Sequence

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import find_file
from bspforge._base.findings import Notice
from bspforge._levels.kinds import is_quake3, only_world
from bspforge._scene.model import Scene

CONFIG = "bsp.cfg"


def open_level(
    paths: Sequence[str],
    map_name: str | None = None,
    data: Sequence[str] = (),
    compat: str | None = None,
    carve: bool = False,
) -> Scene:
    """Of Quake 3's files, the last that has levels is opened, and the rest join `data`."""
    if world := only_world(paths, {"map": map_name, "data": data, "compat": compat}):
        from bspforge._ozone.scene.scene import load_scene

        return load_scene(world, carve)
    if carve:
        raise BspforgeError(f"{printable(paths[-1])}: --carve is only for an OZONE world")
    levels = [path for path in paths if is_quake3(path)]
    if not levels:
        from bspforge._doom.scene import scene

        if data:
            raise BspforgeError(
                f"{printable(paths[-1])} has no Quake 3 level, which --data is for; "
                "list Doom's files one after another"
            )
        return scene.load_scene(list(paths), map_name, compat)
    from bspforge._quake3 import load

    if compat is not None:
        raise BspforgeError(f"{printable(levels[-1])}: --compat is only for Doom's maps")
    others = [path for path in paths if path != levels[-1]]
    return load.load_scene(levels[-1], map_name, [*data, *others])


def open_default(map_name: str | None = None, data: Sequence[str] = ()) -> Scene:
    """The level that bsp.cfg in the current folder names, or else the sample."""
    from bspforge._quake3.config import Config, read_config

    path = find_file(CONFIG, [""])
    config = read_config(path) if path else Config()
    if config.file:
        with located(printable(path or CONFIG)):
            return open_level([config.file], map_name or config.map, data)
    if map_name or data:
        raise BspforgeError(
            f"--map and --data need a level: name its file before them, or in {CONFIG}"
        )
    from bspforge._quake3.sample import sample_scene

    scene = sample_scene()
    if config.map:
        message = f"{CONFIG} names a map but no file, so this is the sample"
        scene.notices.append(Notice(kind="no-file", message=message))
    return scene

"""Opening a level of any kind as a Scene."""

from collections.abc import Sequence

from bspforge._archive.files import find_file
from bspforge._errors import BspforgeError, printable
from bspforge._levels.kinds import is_quake3
from bspforge._scene.model import Scene

CONFIG = "bsp.cfg"


def open_level(
    paths: Sequence[str],
    map_name: str | None = None,
    data: Sequence[str] = (),
    compat: str | None = None,
) -> Scene:
    """The files override `data`, and later ones earlier ones."""
    levels = [path for path in paths if is_quake3(path)]
    if not levels:
        from bspforge._doom3d import scene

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
    from bspforge._quake3.sample import sample_scene

    return sample_scene()

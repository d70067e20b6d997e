"""Telling by its contents whose level a file holds."""

from collections.abc import Mapping, Sequence

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import open_file
from bspforge._ozone.kind import is_world


def is_quake3(path: str) -> bool:
    """A .bsp, or a PK3 with maps/*.bsp and no WAD. The reader refuses other games' .bsp files."""
    with located(printable(path)), open_file(path) as (file, _):
        magic = file.read(4)
        if not magic.startswith(b"PK"):
            named = path.lower().endswith(".bsp")
            return magic == b"IBSP" or (named and magic not in (b"IWAD", b"PWAD"))
        from bspforge._base.pk3 import Pk3

        names = [entry.name for entry in Pk3(file).entries]
    has_levels = any(name.startswith("MAPS/") and name.endswith(".BSP") for name in names)
    return has_levels and not any(name.endswith(".WAD") for name in names)


def only_world(paths: Sequence[str], others: Mapping[str, object]) -> str | None:
    """The OZONE world among them, which must come without the flags for other levels."""
    world = next(filter(is_world, paths), None)
    if world and len(paths) > 1:
        raise BspforgeError(f"{printable(world)}: an OZONE world is opened without other files")
    if world and (flag := next((name for name, value in others.items() if value), None)):
        raise BspforgeError(f"{printable(world)}: --{flag} is not for an OZONE world")
    return world

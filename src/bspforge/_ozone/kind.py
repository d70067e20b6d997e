"""Telling a world's file from any other level's."""

import os

from bspforge._base.errors import located, printable
from bspforge._base.files import open_file


def is_world(path: str) -> bool:
    """A world's header is optional, so its file's name counts too."""
    with located(printable(path)), open_file(path) as (file, _):
        start = file.read(8).removeprefix(b"\xef\xbb\xbf")
    is_named = path.lower().endswith(".ozone") and not start.startswith((b"IWAD", b"PWAD", b"IBSP"))
    return is_named or start.startswith((b"OZONE", b"OZWN"))


def world_name(path: str) -> str:
    """As the engine's --world takes it: that of the folder, if the file is a World.ozone."""
    folder, name = os.path.split(os.path.abspath(path))
    if name.lower() == "world.ozone":
        return os.path.basename(folder) or "World"
    return os.path.splitext(name)[0]

"""Finding a project's files in the same way on every system."""

import os
import re
from collections.abc import Iterator, Set

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import failing_as, find_file

MAX_DEPTH = 32

_SYSTEM_FOLDERS = "/usr/local/share/games/doom", "/usr/share/games/doom"
# What editors, their backups and file managers leave in a folder.
_LITTER = re.compile(
    r"(?i)\..*|.*~|thumbs\.db|desktop\.ini|__macosx|.*\.(bak|backup\d*|autosave\d*|dbs|tmp|old)"
)


def resolved(folder: str, typed: str) -> str:
    """A path as typed in the project's file: with either slash, and in any letter case."""
    path = os.path.normpath(os.path.join(folder, typed.replace("\\", "/")))
    parent, name = os.path.split(path)
    if os.path.exists(path) or not name or path.count(os.sep) > MAX_DEPTH:
        return path
    parent = parent and resolved("", parent)
    return find_file(name, [parent]) or os.path.join(parent, name)


def iwad_folders() -> list[str]:
    """Where engines look, too."""
    listed = os.environ.get("DOOMWADPATH", "").split(os.pathsep)
    named = (each.strip('"') for each in (os.environ.get("DOOMWADDIR", ""), *listed))
    return [*filter(None, named), *_SYSTEM_FOLDERS * (os.name != "nt")]


def natural_order(name: str) -> tuple[list[str | int], str]:
    """WATER9 comes before WATER10, as the frames of an animation must."""
    parts = re.split(r"([0-9]+)", name.upper())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], name


def files_in(
    folder: str, skipped: Set[str], parts: tuple[str, ...] = ()
) -> Iterator[tuple[str, ...]]:
    """Each file's path below the folder, in order. `skipped` has real paths."""
    here = os.path.join(folder, *parts)
    with located(printable(here)), failing_as("read"):
        if len(parts) > MAX_DEPTH:
            raise BspforgeError(f"it is over {MAX_DEPTH} folders deep")
        names = sorted(os.listdir(here or "."), key=natural_order)
    real = os.path.realpath(here)
    for name in names:
        path = os.path.join(here, name)
        if _LITTER.fullmatch(name) or os.path.join(real, name) in skipped:
            continue
        if not os.path.isdir(path):
            yield *parts, name
        elif not (real + os.sep).startswith(os.path.realpath(path) + os.sep):  # a link that loops
            yield from files_in(folder, skipped, (*parts, name))

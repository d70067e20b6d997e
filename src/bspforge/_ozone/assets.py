"""The files that a world names, found as the engine finds them."""

import os
import pathlib
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from bspforge._base import files
from bspforge._base.errors import BspforgeError
from bspforge._base.findings import Fault
from bspforge._ozone.definitions import Definition, read_definition
from bspforge._ozone.faults import make_fault, quoted
from bspforge._ozone.statement import Statement, reading_of
from bspforge._ozone.world import World, packed_files
from bspforge._scene.images import MAX_FILE_BYTES

TILESET = "oztex/tileset"
_LIGHTS = "GameData/Pawn/Lights"
_ABSOLUTE = re.compile(r"/|\w:")
_OWN_FOLDER = re.compile(r"^GameData/Worlds/[^/]+/")
_PATH_FIELDS = re.compile(r"(face.._)?tex|texPath|topTex|image|path|animfile|sky|sideSky")


class Found(NamedTuple):
    """The file that a name resolves to.

    Attributes:
        path: On disk, or in the world's package.
        is_exact: The name has the file's letter case, as it must on Linux.
    """

    path: str
    is_exact: bool


def paths_in(statement: Statement) -> dict[str, bool]:
    """The paths that a statement names, each with whether it is an image."""
    return {
        value: key not in ("path", "animfile")
        for key, value in reading_of(statement).values.items()
        if value and isinstance(value, str) and _PATH_FIELDS.fullmatch(key)
    }


class Assets:
    """Finds a world's files, in its package or on disk.

    Attributes:
        root: The folder that holds GameData, where the engine runs, if the world is under one.
    """

    def __init__(self, world: World) -> None:
        self.folder = os.path.dirname(world.path or "")
        whole = pathlib.Path(os.path.abspath(self.folder))
        trees = (folder for folder in (whole, *whole.parents) if folder.name.lower() == "gamedata")
        self.root = next((str(tree.parent) for tree in trees), None)
        self._packed = packed_files(world)
        self._packed_names = {name.lower(): name for name in self._packed}
        self._entries = cache(self._list)
        self.find = cache(self._find)

    def read(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        return (
            bytes(self._packed[path]) if path in self._packed else files.read_file(path, limit)[0]
        )

    def path_fault(self, name: str) -> Fault | None:
        """The fault of a path that is missing or in the wrong letter case, else None."""
        if found := self.find(name):
            real = "/".join(pathlib.Path(found.path).parts[-len(re.split(r"[/\\]", name)) :])
            text = f"{quoted(name)} differs from its file in letter case, so it fails on Linux"
            return (
                None if found.is_exact else make_fault("asset-case", text, f"Write {quoted(real)}.")
            )
        if _ABSOLUTE.match(name):
            remedy = "Write a path from the world's folder, or one that starts with GameData/."
        elif name.startswith("GameData") and not self.root:
            remedy = "Keep the world in GameData/Worlds, from where such paths are found."
        else:
            remedy = "Add the file, or correct the path."
        return make_fault("missing-asset", f"the file {quoted(name)} is missing", remedy)

    def names_in(self, folder: str, ending: str) -> list[str]:
        """The names of a folder's files, as `find` takes them, in the engine's order."""
        found = self._on_disk(folder)
        names = (
            {name for alike in self._entries(found.path).values() for name in alike}
            if found
            else set()
        )
        names |= {tail for head, tail in map(os.path.split, self._packed) if head == folder}
        return [
            f"{folder}/{name}".lstrip("/")
            for name in sorted(names)
            if name.lower().endswith(ending)
        ]

    @cached_property
    def tileset(self) -> list[str]:
        """The tile textures' names in the order of their slots, which count from 1."""
        return self.names_in(TILESET, ".png")

    @cached_property
    def scripts(self) -> dict[str, Definition | Fault]:
        """The world's own .ozls files, by their paths."""
        return dict(self._scripts_in(""))

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """The definitions by name. The world's own override the game's lights."""
        found = [*dict(self._scripts_in(_LIGHTS)).values(), *self.scripts.values()]
        return {each.name: each for each in found if isinstance(each, Definition)}

    def _scripts_in(self, folder: str) -> Iterator[tuple[str, Definition | Fault]]:
        for name in self.names_in(folder, ".ozls"):
            if found := self.find(name):
                try:
                    text = files.decode_text(self.read(found.path, files.MAX_TEXT_BYTES))
                    yield found.path, read_definition(text)
                except BspforgeError as error:
                    yield (
                        found.path,
                        make_fault(
                            "bad-script", str(error), "Correct it; until then it is left out."
                        ),
                    )

    def _list(self, folder: str) -> dict[str, list[str]]:
        entries = defaultdict(list)
        with suppress(OSError):
            for name in sorted(os.listdir(folder or ".")):
                entries[name.lower()].append(name)
        return entries

    def _walk(self, path: str, name: str) -> Found | None:
        is_exact = True
        for part in filter(None, name.split("/")):
            alike = [part] if part in (".", "..") else self._entries(path).get(part.lower())
            if not alike:
                return None
            is_exact &= part in alike
            path = os.path.join(path, part if part in alike else alike[0])
        return Found(path, is_exact)

    def _on_disk(self, name: str) -> Found | None:
        if _ABSOLUTE.match(name):
            return Found(name, True)
        if name.lower().startswith("gamedata/") and self.root:
            return self._walk(self.root, name)
        # A world outside any game still finds its own files by their full names.
        return self._walk(self.folder, _OWN_FOLDER.sub("", name))

    def _find(self, name: str) -> Found | None:
        name = name.replace("\\", "/")
        own = _OWN_FOLDER.sub("", name)
        if packed := own if own in self._packed else self._packed_names.get(own.lower()):
            return Found(packed, packed == own)
        found = self._on_disk(name)
        return found if found and os.path.isfile(found.path) else None

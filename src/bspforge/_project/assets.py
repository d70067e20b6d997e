"""Reading a project's resources: the lumps of WADs, the entries of PK3s, and loose files."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bspforge._base.archive import open_archive
from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import Buffer, read_file
from bspforge._base.wad import MAX_BYTES, Lump, Wad, decode_wad
from bspforge._doom.map.combine import without_maps
from bspforge._doom.map.entries import find_maps
from bspforge._doom.map.namespaces import MARKERS, with_folders
from bspforge._project.paths import files_in, natural_order
from bspforge._project.project import Project
from bspforge._project.project_file import LUMP_NAME

# Ports read every lump of these names, in turn.
CUMULATIVE = re.compile(
    r"[DERUZ]?MAPINFO|DEHACKED|DECORATE|ZSCRIPT|TEXTURES|ANIMDEFS|SNDINFO|SNDSEQ|MUSINFO|LANGUAGE"
    r"|GLDEFS|LOADACS|KEYCONF|DECALDEF|TERRAIN|FONTDEFS|MENUDEF|MODELDEF|LOCKDEFS|CVARINFO"
)
ARCHIVES = ".wad", ".pk3", ".ipk3", ".pke", ".zip"
PATCHES = ".deh", ".bex"
# The folders of a PK3 whose files go by a lump's name.
FOLDERS = *MARKERS, "graphics", "music", "sounds"

# A folder of resources is the root of a PK3, unless it has one of these names.
SUBFOLDERS = *FOLDERS, "actors", "decorate", "zscript", "scripts", "models", "shaders", "fonts"

_OTHER_TEXTS = "COMPLVL", "GAMECONF", "GAMEINFO", "OPTIONS"
_BOM, _UTF_16_MARKS = b"\xef\xbb\xbf", (b"\xff\xfe", b"\xfe\xff")


class Asset(NamedTuple):
    """A lump of the release that is no part of a map.

    Attributes:
        name: Empty for a file that only a PK3 can hold, by its `path`.
        folder: One of MARKERS, or empty.
        source: The WAD or the folder that it is from.
        file: The file itself, for messages.
        path: Where a PK3 has it; None for a WAD's lump.
    """

    name: str
    folder: str
    data: Buffer
    source: str
    file: str
    path: str | None = None


def assets_of(lumps: list[Lump], file: str) -> list[Asset]:
    """Those of a WAD."""
    found = with_folders(without_maps(lumps))
    return [Asset(lump.name, folder, lump.data, file, file) for folder, lump in found]


def is_text_lump(name: str) -> bool:
    return bool(CUMULATIVE.fullmatch(name)) or name in _OTHER_TEXTS


def _as_engines_read_it(data: bytes) -> bytes:
    """Engines stop at a BOM. Git gives Windows other line ends, which would change the release."""
    if data.startswith(_UTF_16_MARKS):
        raise BspforgeError("it is saved as UTF-16, which engines cannot read; save it as UTF-8")
    return data.removeprefix(_BOM).replace(b"\r\n", b"\n")


def _name_of(file_name: str) -> str:
    """DeuTex and ZDoom spell the arch-vile's frame \\ as ^."""
    is_patch = file_name.lower().endswith(PATCHES)
    return "DEHACKED" if is_patch else file_name.partition(".")[0].upper().replace("^", "\\")


def _loose(parts: Sequence[str], data: bytes, source: str, file: str, *, in_pk3: bool) -> Asset:
    """`parts` is its path in a folder of resources."""
    folders = [part.lower() for part in parts[:-1]]
    start = next((i for i, part in enumerate(folders) if part in (*FOLDERS, "filter")), 0)
    parts, top = list(parts[start:]), "".join(folders[start : start + 1])
    name = _name_of(parts[-1])
    if top not in FOLDERS and is_text_lump(name):
        data = _as_engines_read_it(data)
        if name == "DEHACKED" and not parts[-1].upper().startswith(name):
            parts[-1] = f"DEHACKED.{parts[-1]}"
    if not LUMP_NAME.fullmatch(name) and not in_pk3:
        raise BspforgeError(
            "a lump's name has 1 to 8 ASCII characters and no space; rename the file, or move it "
            "out of the resources and name it under [lumps]"
        )
    has_name = not in_pk3 or (LUMP_NAME.fullmatch(name) and top in ("", *FOLDERS))
    path = unicodedata.normalize("NFC", "/".join(parts))  # macOS may store names otherwise
    return Asset(name if has_name else "", top * (top in MARKERS), data, source, file, path)


class _Reader:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.assets: list[Asset] = []
        self.wads: list[tuple[str, Wad]] = []

    def _add_wad(self, wad: Wad, file: str) -> None:
        self.wads.append((file, wad))
        self.assets += assets_of(wad.lumps, file)

    def _add_loose(self, parts: Sequence[str], data: bytes, source: str, file: str) -> None:
        self.assets.append(_loose(parts, data, source, file, in_pk3=self._project.is_pk3))

    def _add_archive(self, path: str) -> None:
        from bspforge._base.pk3 import check_sizes  # noqa: PLC0415 - zipfile: 6 ms

        with open_archive(path) as (archive, _):
            if isinstance(archive, Wad):
                return self._add_wad(archive, path)
            check_sizes(archive.entries)
            for entry in sorted(archive.entries, key=lambda each: natural_order(each.name)):
                parts, file = re.split(r"[/\\]", entry.info.filename), f"{path}: {entry.place}"
                with located(entry.place):
                    if entry.name.endswith(".WAD"):
                        self._add_wad(decode_wad(archive.read(entry)), file)
                    elif parts[-1]:
                        self._add_loose(parts, archive.read(entry), path, file)
        return None

    def add_file(self, path: str, parts: Sequence[str], source: str) -> None:
        with located(printable(path)):
            if parts[-1].lower().endswith(ARCHIVES):
                self._add_archive(path)
            else:
                self._add_loose(parts, read_file(path, MAX_BYTES)[0], source, path)


def resource_files(project: Project) -> Iterator[tuple[str, Sequence[str], str]]:
    """Each file, its path among the resources, and its source. Those of [lumps] come last."""
    named = set(map(os.path.realpath, project.lumps.values()))
    for path in project.resources:
        is_folder = os.path.isdir(path)
        folder = os.path.basename(os.path.abspath(path if is_folder else os.path.dirname(path)))
        above = [folder] * (folder.lower() in SUBFOLDERS)
        if is_folder:
            for parts in files_in(path, project.own_files | named):
                yield os.path.join(path, *parts), [*above, *parts], path
        else:
            yield path, [*above, os.path.basename(path)], ""
    for name, path in project.lumps.items():
        folder = os.path.basename(os.path.dirname(path))
        above = [folder] * (folder.lower() in FOLDERS)
        yield path, [*above, name.replace("\\", "^") + ".lmp"], ""


def read_resources(project: Project) -> tuple[list[Asset], list[tuple[str, Wad]]]:
    """In the order of loading; and the WADs among them."""
    reader = _Reader(project)
    for path, parts, source in resource_files(project):
        reader.add_file(path, parts, source)
    return reader.assets, reader.wads


def read_iwad(project: Project) -> tuple[list[Asset], list[str]]:
    """Its lumps, and its maps' names. Those of a game in a PK3 have no bearing on a merge."""
    if project.check.iwad is None:
        return [], []
    with located(printable(path := os.fspath(project.check.iwad))), open_archive(path) as (game, _):
        lumps = game.lumps if isinstance(game, Wad) else []
        return assets_of(lumps, path), [entry.name for entry in find_maps(lumps)]

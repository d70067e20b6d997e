"""The IWAD, the data files and the checked file, in the order in which an engine loads them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import MAX_TEXT_BYTES, read_file
from bspforge._base.findings import Notice
from bspforge._base.pk3 import Pk3
from bspforge._base.wad import Wad
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.project.actors import Actors, read_actors
from bspforge._doom.check.project.art import Art
from bspforge._doom.check.project.dehacked import Patch, joined, read_patch
from bspforge._doom.check.project.identity import game_of_iwad
from bspforge._doom.check.project.things import project_things
from bspforge._doom.games.things import ThingType
from bspforge._doom.map.resources import Resource, Resources

_PATCH_EXTENSIONS = ".deh", ".bex", ".hhe", ".seh"
_ARCHIVES = ".wad", ".pk3", ".zip"
_NO_IWAD = Notice(
    kind="no-iwad",
    message="Without --iwad, unknown flats, textures and things were not looked for, "
    "nor textures that vanilla draws wrongly",
)


class Project:
    """Each part is read when it is first asked for, and then serves every map.

    Attributes:
        game: The name of the IWAD's game; None without an IWAD.
        art: None without an IWAD.
    """

    def __init__(self, resources: Resources, game: str | None, loose: Sequence[Patch]) -> None:
        self.resources, self.game, self._loose = resources, game, loose
        self.art = Art(resources, strife=game == "strife") if game else None
        self._damage: dict[str, None] = {}
        self._things: dict[tuple[str, str], Mapping[int, ThingType]] = {}

    @property
    def notices(self) -> list[Notice]:
        """What was not checked, and why."""
        damaged = [Notice(kind="data-damaged", message=text) for text in self._damage]
        return damaged if self.game else [_NO_IWAD, *damaged]

    @cached_property
    def has_episodes(self) -> bool:
        """Whether the IWAD's maps are named as in the first Doom."""
        names = (name for name in self.resources.lump_names() if name in ("E1M1", "MAP01"))
        return next(names, None) == "E1M1"

    def _read(self, lump: Resource) -> bytes:
        """A lump that cannot be read does not keep the maps from being checked."""
        try:
            return bytes(lump.read())
        except BspforgeError as error:
            self._damage[f"{lump.place}: {error}; it is left out"] = None
            return b""

    @cached_property
    def patch(self) -> Patch:
        """The DEHACKED lumps, and then the loose patches."""
        patches = []
        for lump in self.resources.find_all("DEHACKED"):
            try:
                patches.append(read_patch(self._read(lump)))
            except BspforgeError as error:
                self._damage[f"{lump.place}: {error}; it is left out"] = None
        return joined([*patches, *self._loose])

    @cached_property
    def actors(self) -> Actors:
        """What only ZDoom reads."""
        return read_actors(self.resources, self._read)

    def thing_types(self, game: str, target: str) -> Mapping[int, ThingType]:
        if (game, target) not in self._things:
            actors = self.actors if target == "zdoom" else Actors()
            self._things[game, target] = project_things(game, target, self.patch, actors)
        return self._things[game, target]


def _is_patch(path: str) -> bool:
    """A lump that was saved as a file may have any extension."""
    stem, extension = os.path.splitext(os.path.basename(path).lower())
    return extension in _PATCH_EXTENSIONS or (stem == "dehacked" and extension not in _ARCHIVES)


def _read_loose(path: str) -> Patch:
    with located(printable(path)):
        data = read_file(path, MAX_TEXT_BYTES)[0]
        patch = read_patch(data)
        if b"\0" in data.rstrip(b"\0") and not patch.replaces_text:
            raise BspforgeError("it is not a DEHACKED patch in text form")
        return patch


def _game(resources: Resources, iwad: str | None, checked: str) -> str | None:
    """Chex Quest's IWAD is marked as a PWAD, and some PWADs as IWADs; a palette tells them."""
    is_marked, names = resources.is_iwad(iwad or checked), resources.names_in(iwad or checked)
    if iwad is None:
        return game_of_iwad(names) if is_marked and {"PLAYPAL", "PNAMES"} <= names else None
    if not is_marked and "PLAYPAL" not in names:
        raise BspforgeError(
            f"{printable(iwad)}: it is not an IWAD; a project's own art goes with --data"
        )
    return game_of_iwad(names)


@contextmanager
def open_project(
    path: str, options: CheckOptions, unwritten: Wad | Pk3 | None = None
) -> Iterator[Project]:
    """`unwritten` stands in for the file at `path`."""
    data = [os.fspath(each) for each in options.data]
    iwad = None if options.iwad is None else os.fspath(options.iwad)
    archives = [*([] if iwad is None else [iwad]), *(p for p in data if not _is_patch(p)), path]
    loose = [_read_loose(each) for each in data if _is_patch(each)]
    with Resources(
        archives, inner_wads=True, unwritten={path: unwritten} if unwritten else None
    ) as resources:
        yield Project(resources, _game(resources, iwad, path), loose)


def no_project() -> Project:
    """For a map that is looked at alone."""
    return Project(Resources([]), None, [])

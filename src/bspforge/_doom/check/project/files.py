"""The IWAD, the data files and the checked file, in the order in which an engine loads them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from bspforge._base.errors import BspforgeError, printable
from bspforge._base.findings import Notice
from bspforge._base.pk3 import Pk3
from bspforge._base.wad import Wad
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.project.art import Art
from bspforge._doom.check.project.identity import game_of_iwad
from bspforge._doom.check.project.things import project_things
from bspforge._doom.games.things import ThingType
from bspforge._doom.map.actors import Actors
from bspforge._doom.map.dehacked import Patch, is_loose_patch, read_loose_patch
from bspforge._doom.map.mod import Mod
from bspforge._doom.map.resources import Resources

_NO_IWAD = Notice(
    kind="no-iwad",
    message="Without --iwad, unknown flats, textures and things were not looked for, "
    "nor textures that vanilla draws wrongly",
)


class Project(Mod):
    """Each part is read when it is first asked for, and then serves every map.

    Attributes:
        game: The name of the IWAD's game; None without an IWAD.
        art: None without an IWAD.
    """

    def __init__(self, resources: Resources, game: str | None, loose: Sequence[Patch]) -> None:
        super().__init__(resources, loose)
        self.resources, self.game = resources, game
        self.art = Art(resources, strife=game == "strife") if game else None
        self._types: dict[tuple[str, str], Mapping[int, ThingType]] = {}

    @property
    def notices(self) -> list[Notice]:
        """What was not checked, and why."""
        damaged = super().notices
        return damaged if self.game else [_NO_IWAD, *damaged]

    @cached_property
    def has_episodes(self) -> bool:
        """Whether the IWAD's maps are named as in the first Doom."""
        names = (name for name in self.resources.lump_names() if name in ("E1M1", "MAP01"))
        return next(names, None) == "E1M1"

    def thing_types(self, game: str, target: str) -> Mapping[int, ThingType]:
        if (game, target) not in self._types:
            actors = self.actors if target == "zdoom" else Actors()
            self._types[game, target] = project_things(game, target, self.patch, actors)
        return self._types[game, target]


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
    archives = [
        *([] if iwad is None else [iwad]),
        *(p for p in data if not is_loose_patch(p)),
        path,
    ]
    loose = [read_loose_patch(each) for each in data if is_loose_patch(each)]
    with Resources(
        archives, inner_wads=True, unwritten={path: unwritten} if unwritten else None
    ) as resources:
        yield Project(resources, _game(resources, iwad, path), loose)


def no_project() -> Project:
    """For a map that is looked at alone."""
    return Project(Resources([]), None, [])

"""Telling by their contents which game the named files are for."""

from collections.abc import Sequence

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import open_file
from bspforge._base.record import Record

DOOM, QUAKE3, OZONE = "doom", "quake3", "ozone"

_WAD_MAGICS = b"IWAD", b"PWAD"

# For each game: the flags that its levels do not take, and the error for each.
_NOT_FOR_WORLDS = "{path}: --{flag} is not for an OZONE world"
_ONLY_FOR_WORLDS = "{path}: --{flag} is only for an OZONE world"
_ONLY_FOR_DOOM = "{path}: --{flag} is only for Doom's maps"
_WORLD_FLAGS = dict.fromkeys(("carve", "collision"), _ONLY_FOR_WORLDS)
_REFUSALS = {
    DOOM: {
        **_WORLD_FLAGS,
        "data": "{path} has no Quake 3 level, which --data is for; "
        "list Doom's files one after another",
    },
    QUAKE3: {**_WORLD_FLAGS, "compat": _ONLY_FOR_DOOM, "tree": _ONLY_FOR_DOOM},
    OZONE: dict.fromkeys(("map", "maps", "data", "compat", "tree"), _NOT_FOR_WORLDS),
}


class Sources(Record):
    """The files that a user named, and the game that they are for.

    Attributes:
        game: DOOM, QUAKE3 or OZONE.
        paths: All the files, in the order given.
        levels: The files of that game. With a Quake 3 level, the other files supply textures.
    """

    game: str
    paths: tuple[str, ...]
    levels: tuple[str, ...]

    def refuse_unsuitable(self, **flags: object) -> None:
        """Raise an error if one of these flags is set but does not apply to this game."""
        for flag, message in _REFUSALS[self.game].items():
            if flags.get(flag):
                raise BspforgeError(message.format(path=printable(self.levels[-1]), flag=flag))


def _game_of(path: str) -> str:
    """A file that fits no game is left to Doom's reader, which says what is wrong with it."""
    with located(printable(path)), open_file(path) as (file, _):
        start, name = file.read(8).removeprefix(b"\xef\xbb\xbf"), path.lower()
        if start.startswith(_WAD_MAGICS):
            return DOOM
        if start.startswith(b"IBSP"):
            return QUAKE3
        if start.startswith((b"OZONE", b"OZWN")) or name.endswith(".ozone"):
            return OZONE  # the header is optional
        if not start.startswith(b"PK"):
            return QUAKE3 if name.endswith(".bsp") else DOOM
        from bspforge._base.pk3 import Pk3  # noqa: PLC0415 - zipfile: 6 ms

        names = [entry.name for entry in Pk3(file).entries]
    has_levels = any(name.startswith("MAPS/") and name.endswith(".BSP") for name in names)
    return QUAKE3 if has_levels and not any(name.endswith(".WAD") for name in names) else DOOM


def identify(paths: Sequence[str]) -> Sources:
    """One OZONE world or Quake 3 level among the files decides the game."""
    games = {path: _game_of(path) for path in paths}
    game = next(game for game in (OZONE, QUAKE3, DOOM) if game in games.values())
    levels = tuple(path for path in paths if games[path] == game)
    if game == OZONE and len(paths) > 1:
        raise BspforgeError(f"{printable(levels[0])}: an OZONE world is opened without other files")
    return Sources(game=game, paths=tuple(paths), levels=levels)

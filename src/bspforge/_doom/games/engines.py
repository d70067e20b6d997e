"""How the vanilla engines differ."""

from collections.abc import Mapping

from bspforge._base.record import Record

# What the renderer runs out of, in the order of Counts in core/render_limits/renderer.hpp.
VIEW_LIMITS = ("visplanes", "drawsegs", "solid_segs", "openings")


class Game(Record):
    """Attributes:
    limits: For each of VIEW_LIMITS, the most that one view may use.
    eye, height: Of the player.
    climb: The highest ledge that a player gets onto, by a jump if the game has one.
    blank_textures: The IWAD's first texture, which the engine takes for none.
    floor_specials: Sector specials that give a floor a visplane of its own.
    specials_show: A border shows wherever two sectors' specials differ.
    liquids: Floor flats that splash, and that feet sink into.
    scrollers: How many lines may scroll.
    thing_lists: The length of each list that things are kept in; see ThingType.listed.
    """

    name: str
    limits: Mapping[str, int]
    thing_lists: Mapping[str, int]
    sky: bytes = b"F_SKY1"
    eye: int = 41
    height: int = 56
    climb: int = 24
    blank_textures: tuple[bytes, ...] = ()
    floor_specials: range = range(0)
    specials_show: bool = False
    liquids: tuple[bytes, ...] = ()
    scrollers: int = 64


def _limits(visplanes: int) -> dict[str, int]:
    return dict(zip(VIEW_LIMITS, (visplanes, 256, 32, 320 * 64), strict=True))


GAMES = {
    game.name: game
    for game in (
        Game(
            name="doom",
            limits=_limits(128),
            thing_lists={"deathmatch_starts": 10, "brain_targets": 32},
            blank_textures=(b"AASTINKY", b"AASHITTY"),
        ),
        Game(
            name="heretic",
            limits=_limits(128),
            thing_lists={
                "deathmatch_starts": 10,
                "boss_spots": 8,
                "mace_spots": 8,
                "ambient_sounds": 8,
            },
            blank_textures=(b"BADPATCH",),
            liquids=(b"FLTWAWA1", b"FLTFLWW1", b"FLTLAVA1", b"FLATHUH1", b"FLTSLUD1"),
            floor_specials=range(1 << 16),
        ),
        Game(
            name="hexen",
            limits=_limits(160),
            thing_lists={"deathmatch_starts": 16},
            sky=b"F_SKY",
            eye=48,
            height=64,
            climb=64,
            specials_show=True,
            liquids=(b"X_001", b"X_005", b"X_009"),
            floor_specials=range(150, 1 << 16),
        ),
        Game(
            name="strife",
            liquids=(
                *(b"F_WATR01", b"F_WATR02", b"F_WATR03", b"P_VWATR1", b"F_VWATR2", b"F_VWATR3"),
                *(b"F_HWATR1", b"F_HWATR2", b"F_HWATR3", b"F_PWATR1", b"F_PWATR2", b"F_PWATR3"),
            ),
            limits=_limits(200),
            thing_lists={"deathmatch_starts": 10},
            sky=b"F_SKY001",
            climb=60,
            scrollers=96,
        ),
    )
}


def game_of(name: str | None, *, hexen: bool) -> Game:
    """The named one. Otherwise Hexen for a map in its format, and Doom for the rest."""
    return GAMES[name or ("hexen" if hexen else "doom")]


def may_be_heretic(thing_types: set[int]) -> bool:
    """Whether a map with these things may be Heretic's.

    Doom's and Strife's commonest things lie in a range where Heretic has only its pod.
    """
    return not any(2006 <= number <= 3006 and number != 2035 for number in thing_types)


def check_game(game: str | None, limits: Mapping[str, int] | None) -> None:
    if game is not None and game not in GAMES:
        raise ValueError(f"game must be one of {tuple(GAMES)}, not {game!r}")
    for name, value in (limits or {}).items():
        if name not in VIEW_LIMITS or value not in range(1, 65_536):
            raise ValueError(
                f"limits takes {', '.join(VIEW_LIMITS)}, each from 1 to 65535, not {name}={value!r}"
            )

"""Telling which game an IWAD or a map is for."""

import re
from collections.abc import Callable, Mapping, Set

from bspforge._doom.games.engines import GAMES, may_be_heretic
from bspforge._doom.games.things import DEATHMATCH_START, PLAYER_STARTS, ThingType
from bspforge._doom.map.model import Map

TypesOf = Callable[[str], Mapping[int, ThingType]]  # the things that a game has

_TELLING_TYPES = 3  # that only another game has; fewer may be a mapper's slips
_FEWEST_TYPES = 5  # from whose roles a game is told
_SUPPLIES = frozenset({"ammo", "health"})


def game_of_iwad(lumps: Set[str]) -> str:
    """Freedoom, Chex Quest and Hacx run on Doom's engine, and Blasphemer on Heretic's."""
    if lumps & {"ENDSTRF", "XLATAB"}:
        return "strife"
    if lumps & {"WINNOWR", "FOGMAP"} or {"TINTTAB", "BEHAVIOR"} <= lumps:
        return "hexen"
    return "heretic" if lumps & {"TINTTAB", "MUS_E1M1", "BLASPHEM"} else "doom"


def _is_stocked_for_heretic(used: set[int], types_of: TypesOf) -> bool:
    """Whether things that both games have give ammunition and health only in Heretic."""
    if len(used) < _FEWEST_TYPES or not may_be_heretic(used):
        return False
    doom, heretic = (
        {types[n].role if n in types else "" for n in used}
        for types in map(types_of, ("doom", "heretic"))
    )
    return heretic >= _SUPPLIES and "" not in heretic and not doom & {*_SUPPLIES, "key"}


def _game_by_things(level: Map, types_of: TypesOf) -> str:
    used = level.thing_types() - {*PLAYER_STARTS, DEATHMATCH_START}
    lacked = {game: len(used - types_of(game).keys()) for game in GAMES}
    if level.has_args:
        return "doom" if lacked["doom"] < lacked["hexen"] else "hexen"
    in_episode = re.fullmatch(r"E\d+M\d+", level.name)
    if in_episode:  # which has no use for Doom II's things
        doom = types_of("doom")
        lacked["doom"] += sum(bool(doom[n].sequel_sprite) for n in used & doom.keys())
        if lacked["heretic"] < lacked["doom"]:
            return "heretic"
    rivals = ["heretic", *["hexen"] * level.has_hexen_specials, *["strife"] * (not in_episode)]
    rival = min(rivals, key=lacked.__getitem__)
    if lacked[rival] + _TELLING_TYPES <= lacked["doom"] and lacked[rival] < _TELLING_TYPES:
        return rival
    return "heretic" if _is_stocked_for_heretic(used, types_of) else "doom"


def game_of_map(level: Map, types_of: TypesOf) -> str:
    """By its namespace, its sky or its things. In doubt, Hexen for its format, and else Doom."""
    if level.namespace in GAMES:
        return level.namespace
    flats = set(level.sectors.texts("ceiling_flat"))
    if GAMES["strife"].sky in flats:
        return "strife"
    if GAMES["hexen"].sky in flats and level.has_hexen_specials:
        return "hexen"
    game = _game_by_things(level, types_of)
    return "doom" if GAMES["doom"].sky in flats and game != "heretic" else game

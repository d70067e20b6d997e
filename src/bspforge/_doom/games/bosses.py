"""What the death of the last monster of a type does."""

from bspforge._base.record import Record


class BossDeath(Record):
    """Attributes:
    map: The name of the map in which it counts; empty for any.
    thing: The boss's type.
    special: A line special of the game that does the same to the sectors with `tag`; 0 if the map
        ends instead.
    """

    game: str
    map: str
    thing: int
    special: int
    tag: int


_ROWS = (
    ("doom", "MAP07", 67, 38, 666),
    ("doom", "MAP07", 68, 30, 667),
    ("doom", "E1M8", 3003, 38, 666),
    ("doom", "E2M8", 16, 0, 0),
    ("doom", "E3M8", 7, 0, 0),
    ("doom", "E4M6", 16, 109, 666),
    ("doom", "E4M8", 7, 38, 666),
    ("doom", "", 72, 2, 666),
    ("doom", "", 88, 0, 0),  # any one brain is enough
    ("heretic", "E1M8", 6, 19, 666),
    ("heretic", "E2M8", 9, 19, 666),
    ("heretic", "E3M8", 7, 19, 666),
    ("heretic", "E4M8", 6, 19, 666),
    ("heretic", "E5M8", 9, 19, 666),
    ("strife", "", 3005, 38, 667),
    ("strife", "", 129, 38, 999),
    ("strife", "", 76, 2, 222),
    ("strife", "", 168, 38, 666),
    ("strife", "", 71, 0, 0),
    ("strife", "", 128, 0, 0),
)

BOSS_DEATHS = tuple(
    BossDeath(game=game, map=name, thing=thing, special=special, tag=tag)
    for game, name, thing, special, tag in _ROWS
)


def boss_deaths(game: str, map_name: str) -> list[BossDeath]:
    """Those that count in a map of this name."""
    return [
        each for each in BOSS_DEATHS if each.game == game and each.map in ("", map_name.upper())
    ]

"""Telling the terminal what maps use and the game lacks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from bspforge._base.errors import printable
from bspforge._base.findings import Notice


def lack_notices(lacking: Mapping[str, Iterable[str]]) -> list[Notice]:
    """From the `lacking` of each map's document. Each thing is named once, with all its maps."""
    maps_of = defaultdict(list)
    for name, things in lacking.items():
        for thing in things:
            maps_of[thing].append(name)
    things_of = defaultdict(list)
    for thing, names in maps_of.items():
        things_of[", ".join(names)].append(printable(thing))
    return [
        Notice(kind="game-lacks", message=f"{names}: the game lacks {'; '.join(things)}")
        for names, things in things_of.items()
    ]

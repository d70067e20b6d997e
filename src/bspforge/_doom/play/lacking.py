"""Naming the specials and keys that a map uses and the game lacks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from bspforge._base.errors import first_few
from bspforge._doom.games.sector_specials import sector_special
from bspforge._doom.games.specials import LineSpecial, line_meanings, line_special
from bspforge._doom.map.model import Map
from bspforge._doom.map.udmf_keys import records_with_key
from bspforge._doom.play.argument_rules import is_played
from bspforge._doom.play.special_rules import PORT, is_playable, is_playable_sector

_MOST_NAMED = 8
# They change nothing that is played or that shows from above.
_UNSEEN = "translucency", "node builder", "line id", "colour", "flat alignment", "music", "sound"
_UDMF_KEYS = {
    "linedefs": "blockprojectiles blockhitscan blocksight blockfloaters blockuse midtex3d moreids",
    "sectors": "damageamount frictionfactor xthrust ythrust xscrollfloor yscrollfloor gravity "
    "moreids",
}


def _numbered(noun: str, numbers: Iterable[int]) -> str:
    every = sorted(numbers)
    return f"{noun}{'s' * (len(every) > 1)} {first_few(every, _MOST_NAMED)}"


def _is_missed(level: Map, number: int, special: LineSpecial | None) -> bool:
    if special and (special.action in _UNSEEN or special.part in ("wall", "ceiling", "sky")):
        return False
    if level.has_hexen_specials:
        return not (special and is_played(special))
    own = line_special(PORT, number) if level.has_doom_specials else None
    return not (own and is_playable(own))


def lacking_specials(level: Map) -> Iterator[str]:
    port = "zdoom" if level.has_hexen_specials else PORT
    ports = (port,) if level.has_hexen_specials else ("id24", "others")
    by_action = defaultdict(list)
    for number in level.linedefs.values("special") - {0}:
        special = next(iter(line_meanings(number, ports)), None)
        if _is_missed(level, number, special):
            by_action[special.action if special else "unknown"].append(number)
    for action, numbers in sorted(by_action.items()):
        yield f"{_numbered('line special', numbers)} ({action})"
    found = {
        number: sector_special(port, number) for number in level.sectors.values("special") - {0}
    }
    if missed := [
        n for n, special in found.items() if not (special and is_playable_sector(special))
    ]:
        yield _numbered("sector special", missed)
    if level.has_hexen_specials and any(level.things.values("special")):
        yield "things' specials"
    keys = {
        key: None
        for table, names in _UDMF_KEYS.items()
        for key in names.split()
        if records_with_key(getattr(level, table), key)
    }
    if keys:
        yield f"UDMF's {', '.join(keys)}"

"""The limits that a map meets as it loads, wherever the player goes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product

from bspforge._base.check_report import Limit, limit
from bspforge._base.errors import BspforgeError
from bspforge._base.findings import Fault, error, warning
from bspforge._base.record import changed
from bspforge._doom.bsp.blockmap import read_blockmap
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.limits import UNSIGNED_RECORDS, VANILLA_BLOCKMAP_BYTES, VANILLA_RECORDS
from bspforge._doom.games.specials import line_specials
from bspforge._doom.games.things import MODES, SKILLS, modes_of
from bspforge._doom.map.model import Map

_MOST_TIDS, _MOST_TAGGED_LINES = 200, 64
_CLASSES = 0x20, 0x40, 0x80  # Hexen's flags for the fighter, the cleric and the mage

_CONSEQUENCES = {
    "deathmatch_starts": "the game ignores the rest",
    **dict.fromkeys(
        ("boss_spots", "mace_spots", "ambient_sounds", "thing_ids", "tagged_lines"),
        "the game exits",
    ),
}


def _most_at_once(level: Map, flags: Iterable[int]) -> int:
    """Of things with these flags, in any one game."""
    counts = [(f, modes_of(f, hexen=level.has_args), n) for f, n in Counter(flags).items()]
    classes = _CLASSES if level.has_args else (0,)
    return max(
        sum(n for f, modes, n in counts if f & skill and modes & mode and f & c == c)
        for skill, mode, c in product(SKILLS, MODES, classes)
    )


def _lists(subject: Subject) -> Iterator[Limit]:
    level, game = subject.level, subject.game
    types = subject.thing_types
    things = list(zip(level.things.column("type"), level.things.column("flags"), strict=True))
    unspawned = {n for n, each in types.items() if each.unspawned}
    for name, most in game.thing_lists.items():
        members = {n for n, each in types.items() if each.listed == name}
        flags = [flags for kind, flags in things if kind in members]
        yield limit(name, len(flags) if members <= unspawned else _most_at_once(level, flags), most)
    if game.name == "hexen" and level.has_args:
        tids = zip(level.things.column("id"), things, strict=True)
        flags = [flags for tid, (kind, flags) in tids if tid and kind not in unspawned]
        yield limit("thing_ids", _most_at_once(level, flags), _MOST_TIDS)
        naming = line_specials("hexen", "line id")
        specials = enumerate(level.linedefs.column("special"))
        tagged = sum(level.arguments(i)[0] > 0 for i, n in specials if n in naming)
        yield limit("tagged_lines", tagged, _MOST_TAGGED_LINES)


def static_limits(subject: Subject) -> Iterator[Limit]:
    """The subject must be a binary map."""
    if subject.for_vanilla:
        return _vanilla_limits(subject)
    # A port's tree is limited only by its format, and it builds a blockmap that is too large anew.
    level = subject.level
    tables = {"linedefs": level.linedefs, "sidedefs": level.sidedefs, "sectors": level.sectors}
    return (limit(name, len(table), UNSIGNED_RECORDS) for name, table in tables.items())


def _vanilla_limits(subject: Subject) -> Iterator[Limit]:
    level, tree = subject.level, subject.tree
    counts = {
        "vertices": len(tree.vertices if tree else level.vertices),
        "linedefs": len(level.linedefs),
        "sidedefs": len(level.sidedefs),
        "sectors": len(level.sectors),
    }
    if tree:
        counts |= {"segs": len(tree.start), "subsectors": len(tree.first)}
        counts["nodes"] = len(tree.children)
    yield from (limit(name, count, VANILLA_RECORDS) for name, count in counts.items())
    try:
        last = max(read_blockmap(subject.entry.data("BLOCKMAP")).offsets)
        yield limit("blockmap", 2 * last + 2, VANILLA_BLOCKMAP_BYTES)
    except BspforgeError:
        pass  # the blockmap rule says why
    scrollers = line_specials(subject.game.name, "scroller")
    scrolling = sum(map(level.linedefs.column("special").count, scrollers))
    yield limit("scrollers", scrolling, subject.game.scrollers)
    yield from (listed for listed in _lists(subject) if listed.used)


def passed_limits(limits: Iterable[Limit]) -> Iterator[Fault]:
    for passed in (n for n in limits if n.used > n.limit):
        words = "bytes of blockmap" if passed.name == "blockmap" else passed.name.replace("_", " ")
        consequence = _CONSEQUENCES.get(passed.name, "the game may crash")
        text = f"{consequence}: {passed.used:,} of {passed.limit:,} {words}"
        make = warning if passed.name == "deathmatch_starts" else error
        yield changed(make(f"{passed.name.replace('_', '-')}-overflow", text), amount=passed.used)

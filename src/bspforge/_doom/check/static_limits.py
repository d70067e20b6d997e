"""The limits that a map meets as it loads, wherever the player goes."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import product

from bspforge._base.check_report import Limit, error, limit, warning
from bspforge._base.errors import BspforgeError
from bspforge._base.findings import Finding
from bspforge._doom.bsp.blockmap import read_blockmap
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.limits import VANILLA_BLOCKMAP_BYTES, VANILLA_RECORDS
from bspforge._doom.games.specials import MAX_SCROLLERS, SCROLL_LEFT
from bspforge._doom.games.things import DEATHMATCH_START, MODES, PLAYER_STARTS, SKILLS, modes_of
from bspforge._doom.map.model import Map

# The specials that scroll a wall, and how many the engine lists.
_SCROLLERS = {
    "doom": ({SCROLL_LEFT}, MAX_SCROLLERS),
    "heretic": ({SCROLL_LEFT, 99}, MAX_SCROLLERS),
    "hexen": ({100, 101, 102, 103}, MAX_SCROLLERS),
    "strife": ({SCROLL_LEFT, 142, 143, 149}, 96),
}

# Name, types of thing, how many the engine lists, and whether it heeds their skills and modes.
_SPOTS: dict[str, tuple[tuple[str, Collection[int], int, bool], ...]] = {
    "doom": (
        ("deathmatch_starts", {DEATHMATCH_START}, 10, False),
        ("brain_targets", {87}, 32, True),
    ),
    "heretic": (
        ("deathmatch_starts", {DEATHMATCH_START}, 10, False),
        ("boss_spots", {56}, 8, False),
        ("mace_spots", {2002}, 8, True),
        ("ambient_sounds", range(1200, 1300), 8, False),
    ),
    "hexen": (("deathmatch_starts", {DEATHMATCH_START}, 16, False),),
    "strife": (("deathmatch_starts", {DEATHMATCH_START}, 10, False),),
}

_MOST_TIDS, _MOST_TAGGED_LINES = 200, 64
_SET_IDENTIFICATION = 121
_CLASSES = 0x20, 0x40, 0x80
# Starts, polyobjects' spots and sound sequences, which never become objects in Hexen.
_UNSPAWNED = {
    *PLAYER_STARTS,
    *range(9100, 9104),
    DEATHMATCH_START,
    *range(3000, 3003),
    *range(1400, 1410),
}

_CONSEQUENCES = {
    "deathmatch_starts": "the game ignores the rest",
    **dict.fromkeys(
        ("boss_spots", "mace_spots", "ambient_sounds", "thing_ids", "tagged_lines"),
        "the game exits",
    ),
}


def _most_at_once(level: Map, flags: Iterable[int]) -> int:
    """Of things with these flags, in any one game."""
    counts = Counter(flags)
    classes = _CLASSES if level.has_args else (0,)
    return max(
        sum(n for f, n in counts.items() if f & skill and modes_of(level, f) & mode and f & c == c)
        for skill, mode, c in product(SKILLS, MODES, classes)
    )


def _lists(subject: Subject) -> Iterator[Limit]:
    level, game = subject.level, subject.game.name
    things = list(zip(level.things.column("type"), level.things.column("flags"), strict=True))
    for name, types, most, by_skill in _SPOTS[game]:
        flags = [flags for kind, flags in things if kind in types]
        yield limit(name, _most_at_once(level, flags) if by_skill else len(flags), most)
    if game == "hexen" and level.has_args:
        tids = zip(level.things.column("id"), things, strict=True)
        flags = [flags for tid, (kind, flags) in tids if tid and kind not in _UNSPAWNED]
        yield limit("thing_ids", _most_at_once(level, flags), _MOST_TIDS)
        specials = enumerate(level.linedefs.column("special"))
        tagged = sum(level.arguments(i)[0] > 0 for i, n in specials if n == _SET_IDENTIFICATION)
        yield limit("tagged_lines", tagged, _MOST_TAGGED_LINES)


def static_limits(subject: Subject) -> Iterator[Limit]:
    """The subject must be a binary map."""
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
        pass  # blockmap_faults says why
    specials, most = _SCROLLERS[subject.game.name]
    yield limit("scrollers", sum(map(level.linedefs.column("special").count, specials)), most)
    yield from (listed for listed in _lists(subject) if listed.used)


def passed_limits(limits: Iterable[Limit]) -> Iterator[Finding]:
    for passed in (n for n in limits if n.used > n.limit):
        words = "bytes of blockmap" if passed.name == "blockmap" else passed.name.replace("_", " ")
        consequence = _CONSEQUENCES.get(passed.name, "the game may crash")
        text = f"{consequence}: {passed.used:,} of {passed.limit:,} {words}"
        yield (warning if passed.name == "deathmatch_starts" else error)(
            f"{passed.name.replace('_', '-')}-overflow", text
        )

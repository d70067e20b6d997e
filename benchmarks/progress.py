"""How often `check` says that a real map cannot be finished, and whether it misses a lost key."""

import argparse
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

from bspforge import BspforgeError, _core
from bspforge._doom.check.options import CheckOptions
from bspforge._doom.check.project.files import open_project
from bspforge._doom.check.rules import progress
from bspforge._doom.check.subject import Subject, read_subject
from bspforge._doom.games.specials import SECTOR_ACTIONS, line_meanings
from bspforge._doom.map.entries import load_maps
from bspforge._doom.map.exits import find_exits
from bspforge._doom.map.model import IMPASSABLE
from bspforge._doom.map.movers import movable_sectors
from bspforge._doom.progress.course import can_be_followed
from measure import print_table

POOL = _core.Pool(1)


def subjects_in(path: Path, options: CheckOptions) -> Iterator[Subject]:
    """A project's file for one map is named for its slot, which decides what its bosses do."""
    with suppress(BspforgeError), open_project(str(path), options) as project:
        entries = load_maps(path, None)
        slot = re.search(r"(MAP\d\d|[EC]\dM\d)$", path.stem.upper())
        if slot and len(entries) == 1:
            entries[0].name = slot[1].replace("C", "E")
        for entry in entries:
            with suppress(BspforgeError):
                yield read_subject(entry, POOL, options, project)


def ports_of(subject: Subject) -> tuple[str, ...]:
    is_doom = subject.game.name == "doom" and subject.level.has_doom_specials
    return ("id24",) if is_doom else subject.ports


def is_single_player(subject: Subject) -> bool:
    """Whether it has a start, monsters and an exit."""
    present = subject.level.thing_types()
    exits = find_exits(subject.level, subject.game.name, ports_of(subject))
    monsters = [n for n in present & subject.thing_types.keys() if subject.thing_types[n].monster]
    return 1 in present and bool(monsters) and bool(exits.linedefs or exits.sectors or exits.things)


def ways_without(subject: Subject, colour: str) -> dict[int, set[int]]:
    """For each sector, those that it leads to. Only walls and openings that stay low bar it."""
    level, ports = subject.level, ports_of(subject)
    tagged, ways, locks = defaultdict(set), defaultdict(set), defaultdict(set)
    for sector, tag in enumerate(level.sectors.column("tag")):
        tagged[tag].add(sector)
    sides, tags = subject.sectors.tolist(), level.tags()
    for (front, back), kind, tag in zip(sides, level.linedefs.column("special"), tags, strict=True):
        for special in line_meanings(kind, ports):
            named = {back} if special.trigger == "manual" else tagged[tag]
            if special.action == "teleport" and special.tag == "line":
                named = set(subject.sectors[np.equal(tags, tag)].flat)
            if special.action == "teleport":
                ways[front] |= named
            elif special.action in SECTOR_ACTIONS:
                for sector in named:
                    locks[sector].add(special.key.partition(" ")[0])
    locked = {sector for sector, keys in locks.items() if keys == {colour}}
    moving = movable_sectors(level) - locked | tagged[666] | tagged[667]
    floors, ceilings = map(level.sectors.column, ("floor", "ceiling"))
    for (a, b), impassable in zip(sides, level.flagged(IMPASSABLE), strict=True):
        if impassable or min(a, b) < 0:
            continue
        fixed = [sector for sector in (a, b) if sector not in moving]
        if not fixed or min(ceilings[s] for s in fixed) - max(floors[s] for s in fixed) >= 56:
            ways[a].add(b)
            ways[b].add(a)
    return ways


def reached_without(subject: Subject, colour: str) -> set[int]:
    ways = ways_without(subject, colour)
    things = zip(*map(subject.level.things.column, ("x", "y", "type")), strict=True)
    pending = _core.sectors_at(subject.drawn_map, [(x, y) for x, y, kind in things if kind == 1])
    reached = set(pending)
    for sector in pending:
        pending += ways[sector] - reached
        reached |= ways[sector]
    return reached


def is_needed(subject: Subject, colour: str) -> bool:
    """Whether a chain of sectors leads to an exit, but none while all that this key moves is still.

    This shares no code with the rule's search. It takes every step as low enough and every switch
    as pressed, so it finds only some of the needed keys.
    """
    exits = find_exits(subject.level, subject.game.name, ports_of(subject))
    with_key, without = (reached_without(subject, each) for each in ("no colour", colour))
    ends = set(exits.sectors)
    for line in exits.linedefs:
        own = set(subject.sectors[line].tolist()) - {-1}
        if own.isdisjoint(with_key):  # a switch in a niche is pressed from outside it
            own = set(subject.sectors[np.isin(subject.sectors, list(own)).any(1)].flat) - {-1}
        ends |= own
    return not exits.things and without.isdisjoint(ends) and not with_key.isdisjoint(ends)


def without_keys(subject: Subject) -> Iterator[tuple[str, Subject]]:
    """For each colour that has a key and a lock, the map without those keys."""
    level, types = subject.level, subject.thing_types
    numbers = level.linedefs.values("special") if level.has_effects else ()
    locks = {s.key.partition(" ")[0] for n in numbers for s in line_meanings(n, ports_of(subject))}
    kinds = level.things.column("type")
    colours = [types[n].key.partition(" ")[0] if n in types else "" for n in kinds]
    for colour in sorted(locks.intersection(colours) - {""}):
        entry = copy(subject.entry)
        kept = (level.things.record(i) for i, each in enumerate(colours) if each != colour)
        entry.revise({"THINGS": b"".join(kept)})
        yield colour, read_subject(entry, POOL, project=subject.project)


def distinct_maps(paths: list[Path], options: CheckOptions) -> Iterator[tuple[str, Subject]]:
    """A map that shares half of its lines with an earlier one is only a version of it."""
    owners: dict[bytes, str] = {}
    for path in paths:
        for subject in subjects_in(path, options):
            lines = {line.tobytes() for line in subject.ends}
            shared = Counter(owners[line] for line in lines & owners.keys())
            if 2 * max(shared.values(), default=0) < len(lines) and is_single_player(subject):
                label = f"{path} {subject.entry.name}"
                owners |= dict.fromkeys(lines - owners.keys(), label)
                yield label, subject


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="+", help="WADs, PK3s, or folders of WADs")
    parser.add_argument("--keys", action="store_true", help="also take each key away")
    arguments = parser.parse_args()
    found = (sorted(path.rglob("*.[wW][aA][dD]")) or [path] for path in arguments.paths)
    options, counts, seconds = CheckOptions(), Counter(), 0.0
    for label, subject in distinct_maps([path for paths in found for path in paths], options):
        text = bytes(subject.entry.data("TEXTMAP"))
        if not can_be_followed(subject.level, progress.rules_of(subject), text):
            counts["maps that are not followed"] += 1
            continue
        started = time.process_time()
        faults = list(progress.faults(subject))
        seconds += time.process_time() - started
        counts["maps"] += 1
        counts.update(f"maps with `{kind}`" for kind in {fault.kind for fault in faults})
        for fault in faults:
            print(f"{label}: {fault.kind}: {fault.finding().message}")
        if not arguments.keys or any(fault.kind == "unreachable-exit" for fault in faults):
            continue
        for colour, robbed in without_keys(subject):
            caught = any(
                fault.kind == "unreachable-exit" and "secret exit" not in fault.text
                for fault in progress.faults(robbed)
            )
            group = "needed keys" if is_needed(subject, colour) else "other keys"
            counts.update([group, *[f"{group} caught"] * caught])
            if group == "needed keys" and not caught:
                print(f"{label}: missed: the {colour} key")
    print_table([{"count": name, "": count} for name, count in sorted(counts.items())])
    print(f"The rule took {seconds:.1f} s.")


if __name__ == "__main__":
    main()

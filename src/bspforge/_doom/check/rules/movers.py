"""Lines that start more than vanilla can keep track of."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from bspforge._base.findings import Fault
from bspforge._base.record import changed
from bspforge._doom.check.actions import Action, known_actions, with_crashes
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.specials import LineSpecial
from bspforge._doom.map.model import TWO_SIDED
from bspforge._doom.map.movers import movable_sectors
from bspforge._doom.map.tags import by_tag

_MOST_LIFTS = _MOST_CEILINGS = 30  # MAXPLATS, MAXCEILINGS
_MOST_ADJOINING = 22  # the list has room for 20, and two more do no harm

_Started = list[tuple[Action, LineSpecial, list[int]]]


def _is_lift(special: LineSpecial) -> bool:
    """The engine also runs the floors that rise at half speed and change their flat as lifts."""
    is_slow_change = special.action == "floor" and special.speed < 1 and bool(special.copies)
    return special.action == "lift" or is_slow_change


def _first_of_each_tag(started: _Started) -> _Started:
    """One line for each tag and special, chosen by position so that renumbering keeps it."""
    ordered = sorted(started, key=lambda each: each[0].at, reverse=True)
    return sorted(
        {(each[0].tag, each[0].number): each for each in ordered}.values(),
        key=lambda each: each[0].record,
    )


def _lifts(started: _Started) -> Iterator[tuple[Fault, int]]:
    lifts = _first_of_each_tag([each for each in started if _is_lift(each[1])])
    # An endless lift keeps its place in the list even when it is stopped.
    tags = {action.tag: len(sectors) for action, special, sectors in lifts if special.endless}
    endless, is_told = sum(tags.values()), False
    for action, _, sectors in sorted(lifts, key=lambda each: (-len(each[2]), each[0].at)):
        count, others = len(sectors), endless - tags.get(action.tag, 0)
        if count > _MOST_LIFTS:
            text = f"starts {count:,} of {_MOST_LIFTS} lifts at once, so the game exits,"
            fault = action.fault("lifts-overflow", text, sectors)
            yield changed(fault, amount=count), action.front
        elif count + others > _MOST_LIFTS and not is_told:
            is_told = True
            text = (
                f"makes {count + others:,} of {_MOST_LIFTS} lifts if all {others:,} other endless "
                "ones have started, and the game then exits,"
            )
            yield changed(action.fault("lifts-overflow", text, sectors), amount=count + others), -1


def _ceilings(started: _Started) -> Iterator[Fault]:
    for action, special, sectors in _first_of_each_tag(started):
        if special.action in ("ceiling", "crusher") and len(sectors) > _MOST_CEILINGS:
            text = (
                f"starts {len(sectors):,} of {_MOST_CEILINGS} ceilings at once; "
                "no line can stop or move the rest again,"
            )
            yield changed(action.fault("ceilings-overflow", text, sectors), amount=len(sectors))


def _neighbours(subject: Subject) -> dict[int, list[int]]:
    """For each sector, the one behind each of its lines, in the order of the lines."""
    beside = defaultdict(list)
    lines = zip(subject.sectors.tolist(), subject.level.flagged(TWO_SIDED), strict=True)
    for (front, back), two_sided in lines:
        if two_sided and min(front, back) >= 0:
            beside[front].append(back)
            beside[back].append(front)
    return beside


def _overruns(higher: list[int]) -> bool:
    """The last height that fits overwrites the one that the rest are compared with."""
    return max(higher[_MOST_ADJOINING:]) > higher[_MOST_ADJOINING - 1]


def _rising_floors(subject: Subject, started: _Started) -> Iterator[tuple[Fault, int]]:
    rising = [each for each in started if each[1].to == "next floor"]
    if not rising:
        return
    floors, beside = subject.level.sectors.column("floor"), _neighbours(subject)
    movable = cache(lambda: movable_sectors(subject.level))
    for action, _, sectors in _first_of_each_tag(rising):
        for sector in sectors:
            others = [i for i in beside.get(sector, ()) if floors[i] > floors[sector]]
            if len(others) <= _MOST_ADJOINING:
                continue
            heights = [floors[i] for i in others]
            crashes = _overruns(heights)
            if crashes or min(heights) < min(heights[:_MOST_ADJOINING]):
                result = "the game crashes" if crashes else "it rises too far"
                text = (
                    f"raises sector {sector}, which has higher floors behind {len(others):,} of "
                    f"{_MOST_ADJOINING} lines, so {result},"
                )
                fault = action.fault("adjoining-overflow", text, [sector])
                is_sure = (
                    crashes and subject.game.name != "heretic" and movable().isdisjoint(others)
                )
                yield changed(fault, amount=len(others)), action.front if is_sure else -1


def _donuts(subject: Subject, started: _Started) -> Iterator[Fault]:
    if not (donuts := [each for each in started if each[1].action == "donut"]):
        return
    lines = defaultdict(list)
    for pair in subject.sectors.tolist():
        for sector in set(pair):
            lines[sector].append(pair)
    for action, _, sectors in _first_of_each_tag(donuts):
        for hole in filter(lines.__contains__, sectors):
            ring = sum(lines[hole][0]) - hole
            if ring < 0 or next((back for _, back in lines[ring] if back != hole), 0) < 0:
                text = (
                    f"meets a one-sided line as it looks for the sectors around {hole}, "
                    "and takes their height from stray memory,"
                )
                yield action.fault("broken-donut", text, [hole])


def faults(subject: Subject) -> Iterator[Fault]:
    if not subject.for_vanilla:
        return
    tagged = by_tag(subject.level.sectors)
    started = [
        (action, special, tagged.get(action.tag, []))
        for action, special in known_actions(subject)
        if special.tag == "sector" and not action.is_uncrossable
    ]
    yield from with_crashes(subject, [*_lifts(started), *_rising_floors(subject, started)])
    yield from _ceilings(started)
    yield from _donuts(subject, started)

"""Whether new heights leave play as it was: walking, flying, leaping, hearing and seeing."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from bspforge._doom.check.actions import actions
from bspforge._doom.fixes.edits import HEIGHTS, Look
from bspforge._doom.fixes.trials import Trials
from bspforge._doom.map.arrays import Floats, numbers
from bspforge._doom.map.model import IMPASSABLE
from bspforge._doom.map.movers import movable_sectors

_STEP = 24  # that anything walks up, and that a monster walks down
_NEAR = 64  # a player steps over a sector narrower than this, and uses a switch across it
_BLOCKS_SOUND = 0x40
_MOST_SECTORS_AROUND = 200  # that sound is followed through


def _opening(one: Look, other: Look) -> int:
    return min(one.ceiling, other.ceiling) - max(one.floor, other.floor)


class Play:
    """It compares the trials' present looks with the original ones. Any monster may fly."""

    def __init__(self, trials: Trials) -> None:
        self._trials, self._subject = trials, (subject := trials.subject)
        level, types = subject.level, subject.thing_types
        self._monsters = [n for n in level.thing_types() if n in types and types[n].monster]
        self._bodies = sorted({subject.game.height, *(types[n].height for n in self._monsters)})
        self._impassable, self._muffling = map(level.flagged, (IMPASSABLE, _BLOCKS_SOUND))
        self._movers = movable_sectors(level)
        self._specials = np.array(level.linedefs.column("special"))
        self._ways, self._near = cache(self._find_ways), cache(self._find_near)

    def _find_ways(self, sector: int) -> list[int]:
        """The neighbours that no flag keeps everything out of."""
        borders = self._subject.borders[sector].items()
        return [n for n, lines in borders if n >= 0 and not all(self._impassable[i] for i in lines)]

    @cached_property
    def _occupied(self) -> set[int]:
        """The sectors that a player or a monster may get into."""
        looks = self._trials.original
        found = {sector for _, sector in self._subject.things_of(*self._monsters)}
        if found:  # they may also arrive by teleporter
            found |= self._subject.reached
        pending = list(found)
        while pending:
            for there in self._ways(here := pending.pop()):
                may_open = here in self._movers or there in self._movers
                fits = _opening(looks[here], looks[there]) >= self._bodies[0]
                if there not in found and (fits or may_open):
                    found.add(there)
                    pending.append(there)
        return found | set(self._subject.reached)

    def _box(self, sectors: Iterable[int]) -> Floats:
        borders = self._subject.borders
        lines = [i for sector in sectors for some in borders[sector].values() for i in some]
        ends = self._subject.ends[lines].reshape(-1, 2)
        return np.array([ends.min(0), ends.max(0)])

    @cached_property
    def _line_boxes(self) -> tuple[Floats, Floats]:
        return self._subject.ends.min(1) - _NEAR, self._subject.ends.max(1) + _NEAR

    def _find_near(self, sector: int) -> tuple[set[int], bool]:
        """The sectors near one, and whether a line with a special is."""
        (low, high), (lows, highs) = self._box([sector]), self._line_boxes
        lines = ((lows <= high) & (highs >= low)).all(1)
        has_special = bool(self._specials[lines].any())
        return set(self._subject.sectors[lines].ravel().tolist()), has_special

    def _climbs(self, one: Look, other: Look) -> tuple[int, int]:
        """Which way there is a ledge that is too high to walk onto, and too high to jump onto."""
        rise, jump = other.floor - one.floor, self._subject.game.climb
        return (rise > _STEP) - (rise < -_STEP), (rise > jump) - (rise < -jump)

    def _passage(self, one: Look, other: Look) -> object:
        fitting = bisect_right(self._bodies, _opening(one, other))
        return fitting and (fitting, self._climbs(one, other))

    def _keeps_passages(self, sector: int) -> bool:
        old, new, occupied = self._trials.original, self._trials.looks, self._occupied
        return all(
            self._passage(old[sector], old[other]) == self._passage(new[sector], new[other])
            for other in (sector, *self._ways(sector))
            if sector in occupied or other in occupied
        )

    def _keeps_leaps(self, sector: int) -> bool:
        """A floor that players walk on stays if it is the edge of a drop, or a step to a ledge."""
        old, new, reached = self._trials.original, self._trials.looks, self._subject.reached
        if new[sector].floor == old[sector].floor:
            return True
        if sector in reached and (
            abs(new[sector].floor - old[sector].floor) > _STEP
            or any(old[n].floor < old[sector].floor - _STEP for n in self._ways(sector))
        ):
            return False
        return all(
            self._climbs(old[sector], old[other]) == self._climbs(new[sector], new[other])
            for other in self._near(sector)[0] & set(reached)
        )

    def _carries_sound(self, here: int, there: int) -> bool:
        looks = self._trials.looks
        return (
            there >= 0
            and there not in self._movers
            and _opening(looks[here], looks[there]) > 0
            and not all(self._muffling[i] for i in self._subject.borders[here][there])
        )

    def _hear_each_other(self, sectors: Sequence[int]) -> bool:
        heard, pending = set(sectors[:1]), list(sectors[:1])
        for here in pending:
            if heard.issuperset(sectors) or len(heard) > _MOST_SECTORS_AROUND:
                break
            for there in self._subject.borders[here]:
                if there not in heard and self._carries_sound(here, there):
                    heard.add(there)
                    pending.append(there)
        return heard.issuperset(sectors)

    def _keeps_sound(self, sector: int) -> bool:
        """No opening appears, and none shuts unless sound goes round the whole sector."""
        old, new = self._trials.original, self._trials.looks
        beside = [other for other in self._subject.borders[sector] if other >= 0]
        was_open = [other for other in beside if _opening(old[sector], old[other]) > 0]
        if new[sector].is_shut and not old[sector].is_shut:
            return not self._near(sector)[1] and self._hear_each_other(was_open)
        is_open = [other for other in beside if _opening(new[sector], new[other]) > 0]
        return is_open == was_open and new[sector].is_shut == old[sector].is_shut

    def keeps_ways(self, sectors: Iterable[int]) -> bool:
        """Whether all that passed in and out of these sectors still does, and nothing more."""
        tests = self._keeps_passages, self._keeps_leaps, self._keeps_sound
        return all(test(sector) for sector in sectors for test in tests)

    @cached_property
    def _watchers(self) -> NDArray[np.int32]:
        """The monsters as they start, and a body in front of each switch that is shot."""
        subject, height = self._subject, self._subject.game.height
        things = numbers(subject.level.things, "x", "y", "type")
        rows = {
            (x, y, subject.thing_types[kind].height)
            for x, y, kind in things[np.isin(things[:, 2], self._monsters)].tolist()
        }
        for action in actions(subject):
            if "shoot" in action.triggers:
                dx, dy = np.sign(np.diff(subject.ends[action.record], axis=0))[0].astype(int)
                rows.add((action.at[0] + 2 * dy, action.at[1] - 2 * dx, height))
        return np.array(sorted(rows), np.int32)

    def keeps_sight(self, sectors: Collection[int]) -> bool:
        """This is the slow test. A change by more than a step must suit monsters that roam, too."""
        old, new = self._trials.original, self._trials.looks
        most = max(abs(getattr(new[i], f) - getattr(old[i], f)) for i in sectors for f in HEIGHTS)
        is_large = bool(self._monsters) and (most > _STEP or any(new[i].is_shut for i in sectors))
        box = self._box(sectors).astype(int).ravel().tolist()
        return not self._trials.changes_sight(self._watchers, box, from_places=is_large)

"""The regions that one kind of body can get to, and what it can do from there."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from bspforge._doom.progress.agenda import Agenda
from bspforge._doom.progress.gaps import BODY
from bspforge._doom.progress.heights import Heights
from bspforge._doom.progress.regions import GAP, Regions, Segment

_FASTEST_RUN = 24  # units a tic, running and strafing at once; a fall gains 1 each tic
_OVERHANG = BODY * math.sqrt(2) + _FASTEST_RUN  # a body stands on either edge, and falls a tic late
_LONGEST = 1280  # of leaps; it takes a drop of as much


def _to_segment(x: float, y: float, segment: Segment) -> float:
    x0, y0, x1, y1 = segment
    dx, dy = x1 - x0, y1 - y0
    share = min(max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy or 1), 0), 1)
    return math.hypot(x0 + share * dx - x, y0 + share * dy - y)


def distance(a: Segment, b: Segment) -> float:
    """Between two segments that do not cross."""
    return min(_to_segment(p[i], p[i + 1], q) for p, q in ((a, b), (b, a)) for i in (0, 2))


def _fall_over(gap: float) -> float:
    """How far a running player falls while crossing a gap."""
    return ((gap - _OVERHANG) / _FASTEST_RUN) ** 2 / 2 if gap > _OVERHANG else 0


class Walker:
    """Attributes:
    reached: The regions that it can stand in.
    climb, height: The highest step that it takes, and the lowest opening.
    """

    def __init__(
        self, regions: Regions, heights: Heights, agenda: Agenda, climb: int, height: int
    ) -> None:
        self._regions, self._agenda = regions, agenda
        self._floors, self._tops = heights.low["floor"], heights.high["floor"]
        self._ceilings = heights.high["ceiling"]
        self.climb, self.height = climb, height
        self.reached: set[int] = set()

    def enter(self, region: int) -> None:
        if region not in self.reached and self._regions.sectors[region]:
            self.reached.add(region)
            self._agenda.wake(region)
            self._agenda.add(partial(self._spread, region, list(self._regions.ways[region])))

    def top(self, region: int) -> int:
        """The highest that it can stand in a region."""
        own = self._regions.sectors[region]
        return self._tops[own[0]] if len(own) == 1 else max(self._tops[i] for i in own)

    def opening(self, side: int) -> int:
        """The most room that there can be between the floors and the ceilings at an edge."""
        near, far = self._regions.sector[side], self._regions.sector[side ^ 1]
        if near == GAP:
            return self.height
        ceilings, floors = self._ceilings, self._floors
        return min(ceilings[near], ceilings[far]) - max(floors[near], floors[far])

    def obstacle(self, side: int, feet: float) -> str:
        """What stops it at a side, its feet so high: "wall", "opening", "step", "gap" or ""."""
        regions = self._regions
        if regions.solid[side >> 1]:
            return "wall"
        if (far := regions.sector[side ^ 1]) != GAP:
            if self.opening(side) < self.height:
                return "opening"
            if self._floors[far] > feet + self.climb:
                return "step"
            feet = max(feet, self._tops[far])
        if not regions.narrow[side >> 1]:
            return ""
        # A body that crosses a narrow edge covers one of its ends.
        for around in regions.open_ends(side):
            floor = max(self._floors[i] for i in around)
            room = min(self._ceilings[i] for i in around) - floor
            if floor <= feet + self.climb and room >= self.height:
                return ""
        return "gap"

    def _bearing_on(self, side: int, obstacle: str) -> list[int]:
        """The regions whose heights may take an obstacle away."""
        regions = self._regions
        found = [regions.region[side], regions.region[side ^ 1]]
        if obstacle == "gap":  # a sector that moves wakes all its regions, so one will do
            found += (regions.of_sector[i][0] for end in regions.open_ends(side) for i in end)
        return found

    def _spread(self, region: int, sides: list[int]) -> set[int]:
        """Cross those of a region's sides that it can, and leave the others in the list."""
        beyond, reached, top = self._regions.region, self.reached, self.top(region)
        awaited, barred = set(), []
        for side in sides:
            if beyond[side ^ 1] in reached:
                continue
            if not (obstacle := self.obstacle(side, top)):
                self.enter(beyond[side ^ 1])
            elif obstacle != "wall":
                barred.append(side)
                awaited.update(self._bearing_on(side, obstacle))
        sides[:] = barred
        self._note_barred(region, barred)
        return awaited

    def _note_barred(self, region: int, sides: list[int]) -> None:
        """For a walker that has other ways to cross these sides."""


class Player(Walker):
    """It also leaps, and reaches across borders. Both are searched for from the far end."""

    def __init__(
        self, regions: Regions, heights: Heights, agenda: Agenda, climb: int, height: int
    ) -> None:
        super().__init__(regions, heights, agenda, climb, height)
        self._leaping_in: set[int] = set()

    def _note_barred(self, region: int, sides: list[int]) -> None:
        if region in self._leaping_in:
            return
        self._leaping_in.add(region)
        ledges = defaultdict(list)
        for side in sides:
            if self._regions.sectors[target := self._regions.region[side ^ 1]]:
                ledges[target].append(side)
        for target, borders in ledges.items():
            self._agenda.add(partial(self._leap_onto, region, target, borders), slow=True)

    def _leap_onto(self, below: int, target: int, sides: list[int]) -> Iterable[int]:
        if target in self.reached:
            return ()
        regions = self._regions
        feet = min(self._floors[i] for i in regions.sectors[target]) - self.climb
        landings = [regions.segment[s >> 1] for s in sides if not self.obstacle(s, math.inf)]
        if not landings or feet <= self.top(below):
            return below, target
        if awaited := self.leap(below, landings, feet):
            return awaited | {target}
        self.enter(target)
        return ()

    def leap(self, below: int, targets: Sequence[Segment], feet: float, span: int = 0) -> set[int]:
        """Search for a ledge from which it gets within `span` of a target with its feet so high.

        Returns none if there is one, and otherwise the regions that the search depends on.
        """
        regions, ceilings = self._regions, self._ceilings
        xs, ys = ([v for target in targets for v in target[axis::2]] for axis in (0, 1))
        west, east, south, north = min(xs), max(xs), min(ys), max(ys)
        awaited, flown = {below}, [below]
        passed = {below}
        box = west - _LONGEST, south - _LONGEST, east + _LONGEST, north + _LONGEST
        for region in flown:
            for side in regions.ways_near(region, box):
                if (other := regions.region[side ^ 1]) == below or regions.solid[side >> 1]:
                    continue
                awaited.add(other)
                if other not in self.reached:
                    continue
                top = self.top(other)
                if top < feet and other in passed:
                    continue
                x0, y0, x1, y1 = segment = regions.segment[side >> 1]
                dx = max(min(x0, x1) - east, west - max(x0, x1), 0)
                dy = max(min(y0, y1) - north, south - max(y0, y1), 0)
                least = feet + _fall_over(math.hypot(dx, dy) - span)
                near, far = regions.sector[side], regions.sector[side ^ 1]
                if near != GAP and min(ceilings[near], ceilings[far]) < least + self.height:
                    continue
                if top >= least:
                    gap = min(distance(segment, each) for each in targets) - span
                    if top >= feet + _fall_over(gap):
                        return set()
                elif other not in passed:
                    passed.add(other)
                    flown.append(other)
        return awaited

    def within(
        self, region: int, target: Segment, span: float, passes: Callable[[int], bool]
    ) -> tuple[list[int], set[int]]:
        """The regions that sides near a target join to its own, and those that this depends on."""
        regions = self._regions
        west, east = min(target[::2]) - span, max(target[::2]) + span
        south, north = min(target[1::2]) - span, max(target[1::2]) + span
        awaited, joined = {region}, [region]
        for here in joined:
            for side in regions.ways_near(here, (west, south, east, north)):
                x0, y0, x1, y1 = segment = regions.segment[side >> 1]
                if (x0 < west > x1) or (x0 > east < x1) or (y0 < south > y1) or (y0 > north < y1):
                    continue
                other = regions.region[side ^ 1]
                if other not in joined and distance(segment, target) <= span:
                    awaited.add(other)
                    if passes(side):
                        joined.append(other)
        return joined, awaited

"""Scroll speeds.

The engine moves a sidedef one unit a tic for each line with special 48 that has it. So a faster
wall gets *twins*: copies of its line that are neither drawn nor collided with. They are recognised
in a built map, and only their number is corrected.
"""

import math
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from bspforge._doom.build.effects.tags import (
    REMOTE_SCROLL,
    TAG_NO_COLLISION,
    TAG_NO_SEGS,
    used_tags,
)
from bspforge._doom.games.engines import GAMES, may_be_heretic
from bspforge._doom.games.specials import HERETIC_SCROLL_RIGHT, SCROLL_LEFT
from bspforge._doom.map.prepared import DUPLICATE_LINE, NO_COLLISION, PreparedMap

Ends = tuple[int, int]

_SCROLLERS = SCROLL_LEFT, REMOTE_SCROLL
_MOST_SCROLLERS = GAMES["doom"].scrollers


class _Scrollers:
    def __init__(self, prepared: PreparedMap, specials: Collection[int]) -> None:
        self.prepared = prepared
        self.level, self.lines = prepared.level, prepared.level.linedefs
        self.kinds, self.tags = self.lines.column("special"), self.lines.column("tag")
        self.numbers = [i for i, kind in enumerate(self.kinds) if kind in specials]
        self.twins: dict[Ends, list[int]] = defaultdict(list)
        for i in self.numbers:
            bare = self.kinds[i] == SCROLL_LEFT and self.tags[i] == self.lines.get(i, "flags") == 0
            if bare and self._has_original(i):
                self.twins[self.ends[i]].append(i)
        self.extra: dict[int, int] = defaultdict(int)  # the twins that each line should have
        self.controls: dict[int, int] = {}  # each remote control's target
        self.ignored: list[tuple[str, int, str]] = []  # the warnings about tags that are no speeds
        self.held: set[int] = set()  # the lines that keep the speed they have

    @cached_property
    def ends(self) -> list[Ends]:
        return list(zip(self.lines.column("start"), self.lines.column("end"), strict=True))

    @cached_property
    def _first_with(self) -> dict[Ends, int]:
        return {ends: i for i, ends in reversed(list(enumerate(self.ends)))}

    @cached_property
    def _tagged(self) -> dict[int, list[tuple[int, tuple[int, int]]]]:
        tagged = defaultdict(list)
        for i, tag in enumerate(self.tags):
            if tag:
                tagged[tag].append((i, self.level.start_of(i)))
        return tagged

    def _has_original(self, line: int) -> bool:
        return self._first_with[self.ends[line]] < line

    def _nearest(self, control: int) -> int | None:
        start = self.level.start_of(control)
        others = self._tagged[self.tags[control]]
        # Other controls are no targets while there is a wall to scroll.
        others = [(i, at) for i, at in others if self.kinds[i] not in _SCROLLERS] or others
        return min(
            ((math.dist(start, at), i) for i, at in others if i != control), default=(0, None)
        )[1]

    def _target_of_built_control(self, line: int) -> int | None:
        """A built 1048 is a 48 that has its target's sidedef, or whose target has the twins."""
        if self.twins.get(self.ends[line]):
            return None
        if (target := self._nearest(line)) is None:  # it may have lost its tag since
            front = self.lines.get(line, "front")
            found = (
                ends
                for ends, twins in self.twins.items()
                if twins and self.lines.get(twins[0], "front") == front
            )
            return next((self._first_with[ends] for ends in found), None)
        shares = self.lines.get(line, "front") == self.lines.get(target, "front")
        plain = self.kinds[target] != SCROLL_LEFT
        has_twins = bool(self.twins.get(self.ends[target]))
        return target if (shares and has_twins) or (plain and (shares or has_twins)) else None

    def plan(self, used: Collection[int]) -> None:
        """Work out how many twins each wall needs. Tags in `used` are not read as speeds."""
        self.extra, self.controls, self.ignored, self.held = defaultdict(int), {}, [], set()
        for i in self.numbers:
            tag, remote = self.tags[i], self.kinds[i] == REMOTE_SCROLL
            if tag in (TAG_NO_SEGS, TAG_NO_COLLISION):
                self.ignored.append(("effect-ignored", i, f"scrolls, but tag {tag} is no speed,"))
                continue
            if not tag and not remote:
                continue
            target = None
            if tag:
                target = self._nearest(i) if remote else self._target_of_built_control(i)
            wall, wanted = (i, tag - 1) if target is None else (target, max(tag % 100 - 1, 0))
            has = len(self.twins.get(self.ends[wall], ()))
            if remote and target is None:
                text = "has special 1048, but shares its tag with no line,"
                self.ignored.append(("effect-ignored", i, text))
            # Twins on another line prove that this one was a 1048, whose target may use the tag.
            elif tag and tag in used and not remote and wanted != has and (wall == i or not has):
                text = f"scrolls, but tag {tag} means something else, so it is no speed,"
                self.ignored.append(("tag-in-use", i, text))
                if has:
                    self.extra[i] += has
                    self.held.add(i)
            elif target is not None:
                self.controls[i] = target
                self.extra[target] += wanted
            elif tag > 1:
                self.extra[i] += wanted

    def count(self) -> int:
        """How many lines will scroll."""
        walls = self.kinds.count(SCROLL_LEFT) - sum(map(len, self.twins.values()))
        if HERETIC_SCROLL_RIGHT in self.kinds and may_be_heretic(self.level.thing_types()):
            walls += self.kinds.count(HERETIC_SCROLL_RIGHT)
        controls = sum(self.kinds[i] == REMOTE_SCROLL for i in self.controls)
        return walls + controls + sum(self.extra.values())

    def apply(self) -> None:
        prepared, lines = self.prepared, self.lines
        for control, target in self.controls.items():
            lines.set(control, special=SCROLL_LEFT, front=lines.get(target, "front"))
            prepared.rewired.add(control)
            prepared.count("special 1048")
        prepared.count("special 48", len(self.extra.keys() - self.controls.values() - self.held))
        for line, wanted in self.extra.items():
            sides = {side: lines.get(line, side) for side in ("front", "back")}
            old = self.twins[self.ends[line]]
            for _ in range(wanted):
                twin = (
                    old.pop(0)
                    if old
                    else prepared.add_linedef(line, special=SCROLL_LEFT, tag=0, flags=0)
                )
                lines.set(twin, **sides)  # editors give each line a sidedef of its own
                prepared.mark([twin], DUPLICATE_LINE | NO_COLLISION)
        for twin in sorted((twin for spare in self.twins.values() for twin in spare), reverse=True):
            self._retire(twin)

    def _retire(self, twin: int) -> None:
        if twin == len(self.lines) - 1:
            self.lines.truncate(twin)
            self.prepared.traits.pop()
        else:  # later lines keep their numbers
            self.lines.set(twin, special=0, tag=TAG_NO_COLLISION, end=self.ends[twin][0])
            self.prepared.mark([twin], DUPLICATE_LINE)


def apply_scrollers(prepared: PreparedMap, specials: Collection[int], *, safe: bool) -> None:
    """Apply the scroll speeds of `specials`, which holds 48, 1048 or both."""
    scrollers = _Scrollers(prepared, specials)
    scrollers.plan(())
    tagged = any(scrollers.tags[i] for i in scrollers.numbers)
    if tagged and (safe or scrollers.count() > _MOST_SCROLLERS):
        # The special is sometimes typed into the field for the tag as well.
        scrollers.plan(used_tags(prepared.level) | {SCROLL_LEFT})
    for warning in scrollers.ignored:
        prepared.warn_linedef(*warning)
    if (count := scrollers.count()) > _MOST_SCROLLERS:
        text = f"with their speeds {count} lines scroll, but vanilla stops past {_MOST_SCROLLERS}"
        # Twins past the limit were asked for, in an earlier build.
        meant = (
            any(scrollers.twins.values()) and scrollers.kinds.count(SCROLL_LEFT) > _MOST_SCROLLERS
        )
        if safe and tagged and not meant:
            prepared.warn_map(
                "scrollers", f"{text}; so speeds are not applied without --effects all"
            )
            for twins in scrollers.twins.values():
                prepared.mark(twins, DUPLICATE_LINE | NO_COLLISION)
            return
        prepared.warn_map("scrollers", text)
    scrollers.apply()

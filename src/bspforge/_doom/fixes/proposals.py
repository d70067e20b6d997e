"""The edits that are worth trying on a sector, and how visible each is."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from bspforge._doom.check.seen_sides import line_lengths
from bspforge._doom.fixes.edits import (
    FLATS,
    HEIGHTS,
    LIGHT_BAND,
    Edit,
    Look,
    Setting,
    permission,
    with_settings,
)
from bspforge._doom.fixes.freedom import fixed_sectors, things_in
from bspforge._doom.fixes.play import Play
from bspforge._doom.fixes.trials import Trials
from bspforge._doom.fixes.wall_parts import Paint, WallParts
from bspforge._doom.fixes.wording import Step, step
from bspforge._doom.games.built_in_art import animated_flats
from bspforge._doom.progress.planar import cross

# Two floors, or two ceilings, share a visplane only if all of their fields are equal.
_MATCHES = (
    ("light",),
    ("floor", "floor_flat", "light"),
    ("ceiling", "ceiling_flat", "light"),
    Look._fields,
)
_MOST_MODELS = 6  # the neighbours with the longest borders
_MOST_IN_GROUP = 12

# An edit's visibility is 1 for each sector, and more by the sector's size times these.
_UNSEEN = 0.02
_PER_LIGHT_BAND, _PER_FLAT, _PER_UNIT_OF_HEIGHT = 0.5, 1.5, 1 / 16
_SIZE_UNIT = 64


class Proposals:
    """`allow` has the words of `--allow`."""

    def __init__(self, trials: Trials, allow: Collection[str]) -> None:
        self._trials, self._subject = trials, (subject := trials.subject)
        self._allow = {None, *allow}
        self._telling_flats = {subject.game.sky, *subject.game.liquids, *animated_flats()}
        self._walls, self._play = WallParts(subject, trials.original), Play(trials)
        self._fixed = fixed_sectors(subject, trials.heat.views.states, self._walls)
        self._inhabited = {sector for sector, _ in things_in(subject)}
        self._lengths: list[float] = line_lengths(subject).tolist()
        areas = np.zeros(len(trials.original) + 1)
        halves = cross(subject.ends[:, 1], subject.ends[:, 0]) / 2
        np.add.at(areas, subject.sectors, np.outer(halves, (1, -1)))
        self._sizes: list[float] = (np.sqrt(abs(areas)) / _SIZE_UNIT).tolist()
        self._lights: dict[int, set[int]] = defaultdict(set)
        for look in trials.original:
            self._lights[look.light // LIGHT_BAND].add(look.light)

    def _border(self, sector: int, other: int) -> float:
        return math.fsum(self._lengths[line] for line in self._subject.borders[sector][other])

    def visibility(self, edit: Edit) -> float:
        """A rough measure of how much a player would notice."""
        total, seen = 0.0, set()
        for setting in edit.settings:
            sector, field, value = setting
            old = self._trials.original[sector]
            if not permission(setting, old):
                total += _UNSEEN
                continue
            seen.add(sector)
            size = self._sizes[sector]
            if field in FLATS:
                total += size * _PER_FLAT
            elif field == "light":
                total += size * _PER_LIGHT_BAND * abs(int(value) - old.light) / LIGHT_BAND
            else:  # walls change all round it, however thin it is
                size += sum(self._border(sector, n) for n in self._subject.borders[sector]) / (
                    8 * _SIZE_UNIT
                )
                total += size * _PER_UNIT_OF_HEIGHT * abs(int(value) - getattr(old, field))
        return total + len(seen)

    def is_open(self, setting: Setting) -> bool:
        """Whether that field may get that value. It changes only once."""
        sector, field, value = setting
        old = self._trials.original[sector]
        was = getattr(old, field)
        return (
            sector not in self._fixed[field]
            and getattr(self._trials.looks[sector], field) == was
            and permission(setting, old) in self._allow
            and {was, value}.isdisjoint(self._telling_flats)
        )

    def _group(self, sector: int, fields: Sequence[str]) -> list[int]:
        """It and the connected sectors that are alike in these fields, unless those are many."""
        looks, group = self._trials.looks, [sector]
        for member in group:
            for other in self._subject.borders[member]:
                is_new = other >= 0 and other not in group
                if is_new and all(
                    getattr(looks[other], f) == getattr(looks[sector], f) for f in fields
                ):
                    group.append(other)
                    if len(group) > _MOST_IN_GROUP:
                        return [sector]
        return sorted(group)

    def _matches(self, sector: int) -> Iterator[Edit]:
        looks, specials = self._trials.looks, self._trials.specials
        beside = (n for n in self._subject.borders[sector] if n >= 0 and not looks[n].is_shut)
        for model in sorted(beside, key=lambda n: -self._border(sector, n))[:_MOST_MODELS]:
            for match in _MATCHES:
                values = {f: getattr(looks[model], f) for f in match}
                fields = [f for f in match if values[f] != getattr(looks[sector], f)]
                for group in ([sector], self._group(sector, match)) if fields else ():
                    # A floor's flat tells the player whether it hurts.
                    if "floor_flat" in fields and any(
                        specials[i] != specials[model] for i in group
                    ):
                        continue
                    yield Edit(
                        tuple(Setting(i, f, values[f]) for i in group for f in fields), model
                    )

    def _others(self, sector: int) -> Iterator[Edit]:
        look = self._trials.looks[sector]
        for light in sorted(self._lights[look.light // LIGHT_BAND] - {look.light}):
            yield Edit((Setting(sector, "light", light),))
        for field, height in zip(HEIGHTS, (look.ceiling, look.floor), strict=True):
            if not (look.is_shut or sector in self._inhabited or self._trials.specials[sector]):
                yield Edit((Setting(sector, field, height),), shuts=True)

    def of(self, sector: int) -> list[Edit]:
        """For the sectors as they now are. They have yet to pass the two tests below."""
        if all(sector in sectors for sectors in self._fixed.values()):
            return []
        edits = {e.settings: e for e in (*self._others(sector), *self._matches(sector))}
        return [edit for edit in edits.values() if all(map(self.is_open, edit.settings))]

    def paints(self, *edits: Edit) -> list[Paint] | None:
        """With the edits applied: the textures that their walls need; None if they do harm."""
        sectors = sorted({sector for edit in edits for sector in edit.reshaped})
        if not self._play.keeps_ways(sectors):
            return None
        return self._walls.paints(sectors, self._trials.looks)

    def keeps_sight(self, edit: Edit) -> bool:
        """With the edit applied."""
        return not edit.reshaped or self._play.keeps_sight(edit.reshaped)

    def steps(self, edits: Sequence[Edit]) -> list[Step]:
        """The edits in order, each with the textures that it is the first to need."""
        steps, looks, painted = [], self._trials.original.copy(), set[tuple[int, str]]()
        for edit in edits:
            for sector, look in with_settings(looks, edit.settings).items():
                looks[sector] = look
            needed = self._walls.paints(edit.reshaped, looks) or []
            new = [paint for paint in needed if (paint.sidedef, paint.part) not in painted]
            painted.update((paint.sidedef, paint.part) for paint in new)
            steps.append(step(edit, new, self._trials.original))
        return steps

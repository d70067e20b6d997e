"""The sectors and linedefs that use up one of the renderer's limits in a view, and why they do."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from bspforge._base.findings import Culprit
from bspforge._doom.check.sketch import SURFACES, Drawseg, Sketch, Visplane
from bspforge._doom.check.subject import Subject
from bspforge._doom.check.wording import listed
from bspforge._doom.map.arrays import names

MOST_CULPRITS = 20  # of each kind of record in a finding


def _differs(differences: Sequence[str], other: int) -> str:
    return f"differs from sector {other} in {listed(differences)}"


class Culprits:
    """Finds them for the views of one map."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject

    @cached_property
    def _sides(self) -> list[list[int]]:
        return list(self._subject.sectors.tolist())

    @cached_property
    def _line_counts(self) -> Counter[int]:
        return Counter(sector for pair in self._sides for sector in pair)

    @cached_property
    def _looks(self) -> dict[str, Sequence[object]]:
        sectors = self._subject.level.sectors
        flats = {f"{surface} flat": names(sectors, f"{surface}_flat") for surface in SURFACES}
        return {"light": sectors.column("light"), **flats}

    def _differences(self, first: int, second: int, surfaces: Sequence[str]) -> list[str]:
        fields = "light", *(f"{surface} flat" for surface in surfaces)
        return [name for name in fields if self._looks[name][first] != self._looks[name][second]]

    def _nearest_look(
        self, plane: Visplane, heights: dict[tuple[int, str], int]
    ) -> tuple[list[str], int] | None:
        """Of the neighbours with a visplane of their own, the one that differs least, and how."""
        options = [
            (
                self._differences(plane.sector, other, [plane.surface])
                + [f"{plane.surface} height"] * (heights[other, plane.surface] != plane.height),
                other,
            )
            for other in sorted(self._subject.borders[plane.sector])
            if (other, plane.surface) in heights
        ]
        return min(filter(lambda o: o[0], options), key=lambda o: len(o[0]), default=None)

    def _of_visplanes(self, sketch: Sketch) -> Iterator[Culprit]:
        heights = {(plane.sector, plane.surface): plane.height for plane in sketch.visplanes}
        by_sector = defaultdict(list)
        for plane in sketch.visplanes:
            by_sector[plane.sector].append(plane)
        for sector, planes in by_sector.items():
            against: dict[int, dict[str, None]] = defaultdict(dict)
            alone = []
            for plane in (plane for plane in planes if not plane.is_piece):
                if nearest := self._nearest_look(plane, heights):
                    against[nearest[1]] |= dict.fromkeys(nearest[0])
                else:
                    alone.append(plane.surface)
            reasons = [_differs(list(fields), other) for other, fields in against.items()]
            if alone:
                reasons.append(f"is the first in view with the look of its {listed(alone)}")
            if pieces := [plane.surface for plane in planes if plane.is_piece]:
                surfaces = listed([surface for surface in SURFACES if surface in pieces])
                reasons.append(f"needs {len(pieces)} where other sectors interrupt its {surfaces}")
            reason = "; ".join(reasons)
            yield Culprit(record="sector", index=sector, share=len(planes), reason=reason)

    def _owner(self, linedef: int) -> int:
        """Of a line's two sectors, the one with fewer lines is the detail that it outlines."""
        sectors = (sector for sector in self._sides[linedef] if sector >= 0)
        return min(sectors, key=self._line_counts.__getitem__, default=-1)

    def _why_drawn(self, drawsegs: list[Drawseg]) -> str:
        front, back = self._sides[drawsegs[0].linedef]
        if min(front, back) < 0:
            return "a wall"
        if any(each.has_step for each in drawsegs):
            return "a step in height"
        if differences := self._differences(front, back, SURFACES):
            return f"a border of {listed(differences)}"
        return "a see-through texture, or a shut door"

    def _line_reason(self, name: str, drawsegs: list[Drawseg]) -> str:
        what, segs = self._why_drawn(drawsegs), len({each.seg for each in drawsegs})
        if name == "solid_segs":
            return f"is {what} with a gap on either side"
        if name == "openings":
            return f"is {what}, which keeps clipping for each column that it spans"
        split = f", split by the tree into {segs} segs" * (segs > 1)
        return f"is {what}{split}" + ", drawn in pieces between nearer walls" * (
            len(drawsegs) > segs
        )

    def _of_drawsegs(self, name: str, sketch: Sketch) -> Iterator[Culprit]:
        by_line, shares = defaultdict(list), Counter[int]()
        for each in sketch.drawsegs:
            by_line[each.linedef].append(each)
            shares[each.linedef] += {"openings": each.openings, "solid_segs": each.stands_free}.get(
                name, 1
            )
        by_sector = defaultdict(list)
        for line, share in (+shares).items():
            by_sector[self._owner(line)].append(line)
            reason = self._line_reason(name, by_line[line])
            yield Culprit(record="linedef", index=line, share=share, reason=reason)
        for sector, lines in by_sector.items():
            if sector >= 0 and len(lines) > 1:
                what, count = Counter(self._why_drawn(by_line[i]) for i in lines).most_common(1)[0]
                how_many = "each" if count == len(lines) else f"{count} of them"
                reason = f"shows {len(lines)} linedefs, {how_many} {what}"
                share = sum(map(shares.__getitem__, lines))
                yield Culprit(record="sector", index=sector, share=share, reason=reason)

    def of(self, name: str, sketch: Sketch) -> tuple[Culprit, ...]:
        """Those with the greatest shares of the limit `name`, the greatest first."""
        found = (
            self._of_visplanes(sketch) if name == "visplanes" else self._of_drawsegs(name, sketch)
        )
        ranked = sorted(found, key=lambda each: (-each.share, each.record, each.index))
        counts = Counter[str]()
        kept = []
        for culprit in ranked:
            counts[culprit.record] += 1
            if counts[culprit.record] <= MOST_CULPRITS:
                kept.append(culprit)
        return tuple(kept)

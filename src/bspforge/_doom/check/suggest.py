"""A Compatibility file that mends unsplit, duplicate and zero-length lines."""

import copy
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from bspforge._base.errors import printable
from bspforge._base.files import md5_of
from bspforge._base.findings import Fault
from bspforge._doom.check.rules.geometry import find_mistakes
from bspforge._doom.check.subject import Subject, read_subject
from bspforge._doom.helion.compat import Compat
from bspforge._doom.helion.patcher import Patcher
from bspforge._doom.helion.pending import Line, Side
from bspforge._doom.helion.syntax import Source
from bspforge._doom.map.model import Map

_MENDABLE = ("zero-length-line", "duplicate-lines", "unsplit-line", "overlapping-lines")
_MOST_ROUNDS = 200  # each mends a line at most once


def _quoted(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


class _Mender:
    """Finds one map's edits in rounds, applying each round, since an edit may uncover a fault."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._patcher = subject, Patcher(subject.level)
        self._pending = self._patcher.pending
        self._next_line = len(subject.level.linedefs)
        self._touched: set[int] = set()
        self.edits: list[str] = []
        self.remarks: dict[str, None] = {}  # on what cannot be mended, in order and once each

    def _remark(self, text: str) -> None:
        self.remarks[f"// {text}"] = None

    def _split(self, number: int, other: int) -> Iterator[str]:
        """Splits a line at an end of the other that lies inside it."""
        line, position = self._pending.line(number), self._subject.level.exact_position
        a, b = position(line.start), position(line.end)
        for vertex in self._pending.line(other)[1:3]:
            at = position(vertex)
            off = abs((b[0] - a[0]) * (at[1] - a[1]) - (b[1] - a[1]) * (at[0] - a[0]))
            inside = at not in (a, b) and max(math.dist(a, at), math.dist(at, b)) < math.dist(a, b)
            if inside and off < 0.001 * math.dist(a, b):
                self._touched.add(number)
                self._next_line += 2
                halves = f"{self._next_line - 2} {self._next_line - 1}"
                yield f"line {number} split {halves} vertex {vertex}; // where line {other} ends"
                return

    def _action(self, line: Line) -> tuple[int, ...]:
        """Its special and arguments; empty if it has no special."""
        level = self._subject.level
        special = level.linedefs.get(line.like, "special")
        return (special, *level.arguments(line.like)) if special else ()

    def _sector(self, side: Side | None) -> int | None:
        return self._subject.level.sidedefs.get(side.number, "sector") if side else None

    def _merge(self, *pair: int) -> Iterator[str]:
        lines = {number: self._pending.line(number) for number in pair}
        keep, drop = sorted(pair, key=lambda n: (not self._action(lines[n]), not lines[n].back, n))
        kept, dropped = lines[keep], lines[drop]
        position = self._subject.level.exact_position
        opposed = position(kept.start) != position(dropped.start)
        if self._action(dropped) and (opposed or self._action(dropped) != self._action(kept)):
            self._remark(f"Lines {keep} and {drop} are duplicates, but each has a special.")
            return
        front, back = (dropped.back, dropped.front) if opposed else (dropped.front, dropped.back)
        ahead, behind = self._sector(front), self._sector(back)
        changes: dict[str, Side | None] = {}
        if not kept.back:
            changes = {"back": back} if back else {}
        # A sector without width may lie between the two. Then the line takes the side beyond it.
        elif self._sector(kept.front) == behind != ahead:
            changes = {"front": front}
        elif self._sector(kept.back) == ahead != behind:
            changes = {"back": back}
        if None in changes.values():
            self._remark(f"Lines {keep} and {drop} hold a sector without width against a wall.")
            return
        self._touched.update(pair)
        yield from (
            f"line {keep} set {key} {side.number}; // from line {drop}"
            for key, side in changes.items()
            if side
        )
        if back and not kept.back:
            yield from self._step_textures(side.number for side in (kept.front, back) if side)
        yield f"line {drop} delete; // a duplicate of line {keep}"

    def _step_textures(self, sides: Iterable[int]) -> Iterator[str]:
        """A wall that gets a back side keeps its texture on any upper or lower part."""
        for side in sides:
            upper, lower, middle = (column[side].decode("latin-1") for column in self._textures)
            if (
                middle != "-"
                and middle.isascii()
                and middle.isprintable()
                and upper == lower == "-"
            ):
                yield f"side {side} set lower {_quoted(middle)} upper {_quoted(middle)};"

    @cached_property
    def _textures(self) -> list[list[bytes]]:
        return list(map(self._subject.level.sidedefs.texts, ("upper", "lower", "middle")))

    def _mend(self, mistake: Fault, first: int, second: int = -1) -> Iterator[str]:
        if mistake.kind == "zero-length-line":
            yield f"line {first} delete; // it has no length"
        elif mistake.kind == "duplicate-lines":
            yield from self._merge(first, second)
        elif mistake.kind == "unsplit-line":
            yield from self._split(first, second)
        else:
            yield from list(self._split(first, second)) or self._split(second, first)

    def run(self) -> None:
        subject = self._subject
        for _ in range(_MOST_ROUNDS):
            numbers, edits = self._pending.numbers(), list[str]()
            self._touched.clear()
            for mistake in find_mistakes(subject):
                if mistake.kind not in _MENDABLE:
                    continue
                pair = [numbers[linedef] for linedef in mistake.linedefs]
                if mistake.kind == "zero-length-line" or self._touched.isdisjoint(pair):
                    edits += self._mend(mistake, *pair)
            if not edits:
                return
            self.edits += edits
            text = "x { map x {\n" + "\n".join(edits) + "\n} }"
            (block,) = Compat(Source("the suggestion", text)).blocks_for(["x"], str)
            self._patcher.apply(block["X"])
            entry = copy.copy(self._subject.entry)
            self._pending.write(level := Map(entry))
            entry.revise(level.edited_lumps())
            subject = read_subject(entry, subject.pool)


def suggestion(heading: str, path: str, subjects: Sequence[Subject]) -> tuple[str, int]:
    """The text, and how many edits it has."""
    count = 0
    lines = [
        f"{heading} for {printable(os.path.basename(path))}.",
        "// The numbers hold for that very file, so it is named by its MD5.",
        f'"{md5_of(path)}"',
        "{",
    ]
    for subject in subjects:
        mender = _Mender(subject)
        mender.run()
        count += len(mender.edits)
        if body := [*mender.edits, *mender.remarks]:
            lines += f"    map {_quoted(subject.entry.name)}", "    {"
            lines += *(f"        {edit}" for edit in body), "    }"
    return "\n".join([*lines, "}", ""]), count

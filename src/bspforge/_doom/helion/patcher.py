"""Carrying a map's edits out, in the order written. Numbers keep their meaning until the end."""

import math
from collections import Counter

import lark

from bspforge._doom.helion.compat import MapPatch
from bspforge._doom.helion.pending import Line, PendingEdits, Side
from bspforge._doom.helion.syntax import Source, string
from bspforge._doom.map.model import Map

_BINARY_NAME_BYTES = 8
_OFFSETS = range(-32768, 32768)


class Patcher:
    """Applies one map's patch.

    Attributes:
        counts: How many edits of each kind changed the map.
        hints: The commands that only steer Helion's renderer.
    """

    def __init__(self, level: Map) -> None:
        self._level = level
        self.pending = PendingEdits(level)
        self.counts: Counter[str] = Counter()
        self.hints: list[lark.Token] = []
        self._gone: dict[int, str] = {}
        self._halves: dict[tuple[int, frozenset[tuple[float, float]]], Side] = {}
        self._source = Source("", "")

    def apply(self, patch: MapPatch) -> None:
        self._source = patch.source
        for edit in patch.edits:
            tokens = list(edit.scan_values(lambda value: isinstance(value, lark.Token)))
            if edit.data == "hint":
                self._source.number(tokens[1])
                self.hints.append(tokens[0])
                continue
            action, words = {
                "delete": (self._delete, "lines deleted"),
                "split": (self._split, "lines split"),
                "set_line": (self._set_line, "lines set"),
                "set_side": (self._set_side, "sides set"),
            }[edit.data]
            action(tokens[1], tokens[3:])
            self.counts[words] += 1

    def _existing(self, token: lark.Token, kind: str, count: int) -> int:
        if (number := self._source.number(token)) >= count:
            extent = f"the last is {count - 1}" if count else "there are none"
            raise self._source.error(token, f"{self._level.name} has no {kind} {number}; {extent}")
        return number

    def _vertex(self, token: lark.Token) -> int:
        return self._existing(token, "vertex", len(self._level.vertices))

    def _side(self, token: lark.Token) -> int:
        return self._existing(token, "side", len(self._level.sidedefs))

    def _line(self, token: lark.Token) -> tuple[int, Line]:
        number = self._source.number(token)
        if number in self._gone:
            raise self._source.error(token, f"line {number} was {self._gone[number]}")
        if number not in self.pending.changed:
            self._existing(token, "line", len(self._level.linedefs))
        return number, self.pending.line(number)

    def _remove(self, token: lark.Token, how: str) -> Line:
        number, line = self._line(token)
        self._gone[number] = f"{how} at {self._source.place(token)}"
        self.pending.changed[number] = None
        return line

    def _delete(self, token: lark.Token, _: list[lark.Token]) -> None:
        self._remove(token, "deleted")

    def _distance(self, a: int, b: int, token: lark.Token) -> float:
        if max(a, b) >= len(self._level.vertices) or min(a, b) < 0:
            raise self._source.error(token, "this line names a vertex that does not exist")
        if not (distance := math.dist(*map(self._level.exact_position, (a, b)))):
            raise self._source.error(token, f"a line from vertex {a} to {b} would have no length")
        return distance

    def _split(self, token: lark.Token, rest: list[lark.Token]) -> None:
        first, second, _, at = rest
        line, middle = self._remove(token, "split"), self._vertex(at)
        before, after = (round(self._distance(end, middle, at)) for end in (line.start, line.end))
        # Each side's texture goes on where that of the other half ends.
        halves = (
            line._replace(end=middle, back=line.back and line.back.shifted(after)),
            line._replace(start=middle, front=line.front and line.front.shifted(before)),
        )
        for name, half in zip((first, second), halves, strict=True):
            number, count = self._source.number(name), len(self._level.linedefs)
            if number < count or number in self.pending.changed:
                unused = max(count - 1, *self.pending.changed) + 1
                raise self._source.error(
                    name, f"line number {number} is used already; {unused} is free"
                )
            self.pending.changed[number] = half
            self._halves |= {self._key(s.number, half): s for s in (half.front, half.back) if s}

    def _key(self, side: int, line: Line) -> tuple[int, frozenset[tuple[float, float]]]:
        ends = (v for v in (line.start, line.end) if 0 <= v < len(self._level.vertices))
        return side, frozenset(map(self._level.exact_position, ends))

    def _side_for(self, line: Line, token: lark.Token) -> Side:
        """The side that a token names. One taken from half of a split line keeps that offset."""
        number = self._side(token)
        return self._halves.get(self._key(number, line), Side(number))

    def _set_line(self, token: lark.Token, rest: list[lark.Token]) -> None:
        number, line = self._line(token)
        if rest and rest[0].type == "FLIP":
            line, rest = line._replace(start=line.end, end=line.start), rest[1:]
        values = {key.type: value for key, value in zip(rest[::2], rest[1::2], strict=True)}
        if value := values.get("START"):
            line = line._replace(start=self._vertex(value))
        if value := values.get("END"):
            line = line._replace(end=self._vertex(value))
        exist = all(0 <= end < len(self._level.vertices) for end in (line.start, line.end))
        if exist and (value := values.get("END") or values.get("START")):
            self._distance(line.start, line.end, value)
        if value := values.get("FRONT"):
            line = line._replace(front=self._side_for(line, value))
        if value := values.get("BACK"):
            line = line._replace(back=None if value.type == "NONE" else self._side_for(line, value))
        self.pending.changed[number] = line

    def _set_side(self, token: lark.Token, rest: list[lark.Token]) -> None:
        fields = self.pending.sides.setdefault(self._side(token), {})
        is_binary = not self._level.format.is_text
        while rest and rest[0].type != "OFFSET":
            key, value, *rest = rest
            if is_binary and len(string(value).encode()) > _BINARY_NAME_BYTES:
                raise self._source.error(value, "a texture's name has at most 8 characters")
            fields[key.type.lower()] = string(value).upper().encode() or b"-"
        rest = rest[1:]
        for axis in "xy" * bool(rest):
            sign = -1 if rest[0] == "-" else 1
            value, *rest = rest[sign < 0 :]
            if (offset := sign * self._source.number(value)) not in _OFFSETS and is_binary:
                raise self._source.error(value, "an offset is from -32768 to 32767")
            fields[axis] = offset

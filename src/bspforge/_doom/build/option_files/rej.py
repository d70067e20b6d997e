"""RMB's option file (.rej): its syntax."""

import re
from collections import defaultdict, deque
from itertools import islice

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import read_lines
from bspforge._doom.map.entries import is_map_name

# Each keyword's arguments: n a number, l a linedef, s a sector, S a list of sectors, w any word.
_SYNTAX = {
    "ASSERT": "SSn",
    "BAND": "nnS",
    "BLIND": "nS",
    "BLOCK": "ll",
    "DISTANCE": "n",
    "DOOR": "n",
    "EXCLUDE": "SS",
    "GROUP": "sS",
    "INCLUDE": "SS",
    "INVERT": "",
    "LEFT": "l",
    "LENGTH": "n",
    "LINE": "l",
    "NODOOR": "S",
    "NOMAP": "",
    "NOPROCESS": "ww",
    "ONE": "ll",
    "PERFECT": "",
    "PREPROCESS": "n",
    "PROCESS": "S",
    "REPORT": "n",
    "RIGHT": "l",
    "SAFE": "nS",
    "TRACE": "S",
    "VORTEX": "SS",
}


class Option:
    """One line. `BAND SAFE` has the name SAFE and two numbers."""

    def __init__(self, place: str, words: deque[str]) -> None:
        self.place = place
        self.numbers: list[int] = []
        self.linedefs: list[int] = []
        self.lists: list[list[int]] = []
        self.words: list[str] = []
        self._rest = words
        self.name = self._keyword(tuple(_SYNTAX))
        self.inverted = self.name == "INVERT"
        if self.inverted:
            self.name = self._keyword(("BAND", "BLIND", "SAFE"))
        syntax = _SYNTAX[self.name]
        if self.name == "BAND":
            self.name = self._keyword(("BLIND", "SAFE"))
        for i, kind in enumerate(syntax):
            self._argument(kind, last=i == len(syntax) - 1)
        if words:
            raise BspforgeError(f"{self.name} is complete before {words[0]!r}")
        if self.name == "ASSERT" and self.numbers[0] > 1:
            raise BspforgeError("ASSERT ends in 0 (visible) or 1 (hidden)")

    def _keyword(self, allowed: tuple[str, ...]) -> str:
        word = self._rest.popleft() if self._rest else ""
        matches = [name for name in allowed if word and name.startswith(word.upper())]
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise BspforgeError(f"{word!r} could be {' or '.join(matches)}")
        import difflib  # noqa: PLC0415 - 1.5 ms

        hints = (
            allowed if len(allowed) <= 3 else difflib.get_close_matches(word.upper(), allowed, 1)
        )
        hint = f"; did you mean {' or '.join(hints)}?" if hints else ""
        raise BspforgeError(f"{word!r} is no option here{hint}")

    def _number(self) -> int:
        if not self._rest:
            raise BspforgeError(f"{self.name} needs another number or a closing bracket")
        if not re.fullmatch(r"[0-9]{1,9}", word := self._rest.popleft()):
            raise BspforgeError(f"{self.name} needs a whole number, not {word!r}")
        return int(word)

    def _list(self, last: bool) -> list[int]:
        bracketed = bool(self._rest) and self._rest[0] == "("
        if bracketed:
            self._rest.popleft()
        numbers = [self._number()]
        while (list(islice(self._rest, 1)) != [")"]) if bracketed else (last and self._rest):
            numbers.append(self._number())
        if bracketed:
            self._rest.popleft()
        return numbers

    def _argument(self, kind: str, last: bool) -> None:
        if kind == "w":
            if self._rest:
                self.words.append(self._rest.popleft())
        elif kind in "sS":
            self.lists.append(self._list(last) if kind == "S" else [self._number()])
        else:
            (self.numbers if kind == "n" else self.linedefs).append(self._number())


class RejFile:
    def __init__(self, path: str, map_names: set[str]) -> None:
        self.path = path
        self._options: dict[str | None, list[Option]] = defaultdict(list)
        level = None
        with located(printable(path)):
            lines = read_lines(path)
        for number, line in enumerate(lines, 1):
            if is_map_name(line, map_names):
                level = line.upper()
            elif words := re.findall(r"[()]|[^\s,()]+", line):
                with located(place := f"{printable(path)}:{number}"):
                    self._options[level].append(Option(place, deque(words)))

    def __bool__(self) -> bool:
        return any(self._options.values())

    def options_for(self, level: str) -> list[Option]:
        """The options for all maps, followed by those for this map."""
        return self._options[None] + self._options[level]

"""The words of a shader. A keyword may be anywhere, but its arguments are on its line."""

import re
from collections import deque
from collections.abc import Mapping
from typing import TypeVar

from bspforge._base.errors import printable
from bspforge._quake3.scripts_index import Source
from bspforge._scene.materials import Rgb, Wave

T = TypeVar("T")

_WORD = re.compile(r'"[^"]*"?|[{}]|(?:/\{|[^\x00-\x20{}])+')
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?")
_LARGEST = 1e9


class ScriptError(Exception):
    """A mistake in a script. The parser notes it and skips the rest of the line."""


def quoted(word: str) -> str:
    return f'"{printable(word[:64])}"'


def to_number(word: str) -> float:
    """As C's atof, which real scripts rely on: what follows the digits does not count."""
    match = _NUMBER.match(word)
    return max(-_LARGEST, min(float(match[0]), _LARGEST)) if match else 0


class Words:
    """A shader's words in lower case. `fault` is the first mistake noted, with its line."""

    def __init__(self, source: Source) -> None:
        self._words: deque[tuple[int, str]] = deque(
            (number, word.strip('"'))
            for number, line in enumerate(source.text.lower().split("\n"), source.line)
            for word in _WORD.findall(line)
        )
        self._line, self._keyword = source.line, ""
        self.fault: tuple[int, str] | None = None

    def keyword(self) -> str | None:
        if not self._words:
            return None
        self._line, self._keyword = self._words.popleft()
        return self._keyword

    def optional(self) -> str | None:
        if self._words and self._words[0][0] == self._line and self._words[0][1] not in ("{", "}"):
            return self._words.popleft()[1]
        return None

    def rest(self) -> list[str]:
        return list(iter(self.optional, None))

    def argument(self) -> str:
        if (word := self.optional()) is None:
            raise ScriptError(f"{self._keyword} lacks an argument")
        return word

    def unknown(self, word: str) -> ScriptError:
        return ScriptError(f"{self._keyword} does not take {quoted(word)}")

    def choice(self, meanings: Mapping[str, T]) -> T:
        if (word := self.argument()) not in meanings:
            raise self.unknown(word)
        return meanings[word]

    def numbers(self, count: int) -> tuple[float, ...]:
        return tuple(to_number(self.argument()) for _ in range(count))

    def vector(self) -> Rgb:
        parts = [self.argument()]
        while not parts[-1].endswith(")") and (word := self.optional()):
            parts.append(word)
        numbers = " ".join(parts).strip("()").split()
        if len(numbers) != 3:
            raise ScriptError(f"{self._keyword} needs three numbers in brackets")
        x, y, z = map(to_number, numbers)
        return x, y, z

    def wave(self) -> Wave:
        match shape := self.argument():
            case "sin" | "triangle" | "square" | "sawtooth" | "inversesawtooth" | "noise":
                return Wave(shape, *self.numbers(4))
        self.note(str(self.unknown(shape)))
        return Wave("sin", *self.numbers(4))

    def note(self, fault: str) -> None:
        self.fault = self.fault or (self._line, fault)

"""A table of a TOML file whose mistakes are reported with their line and the nearest right word."""

import difflib
import re
import tomllib
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from bspforge._base.errors import BspforgeError, printable
from bspforge._base.files import split_lines

_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list in brackets",
    dict: "a table",
}
_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)
_MOST_LISTED = 12
BACKSLASH_HINT = "write / in paths, since \\ starts an escape between double quotes"


def nearest(word: str, known: Iterable[str]) -> str:
    """The end of a message about a word that is not among the known ones."""
    folded = {each.casefold(): each for each in known}
    if close := difflib.get_close_matches(word.casefold(), folded, 1):
        return f"; did you mean {printable(folded[close[0]])}?"
    return f"; it takes {', '.join(folded.values())}" * (0 < len(folded) <= _MOST_LISTED)


def _syntax_error(error: Exception, lines: Sequence[str]) -> BspforgeError:
    if not (found := _PLACE.fullmatch(str(error))):
        return BspforgeError("its lists or tables are nested too deeply, or a number is too long")
    number, reason = int(found[2] or len(lines)), found[1][:1].lower() + found[1][1:]
    line = lines[number - 1]
    if "\\" in line:
        reason += f"; {BACKSLASH_HINT}"
    elif re.search("[\u201c\u201d\u2018\u2019]", line):
        reason += '; use straight quotes (")'
    elif reason == "cannot overwrite a value":
        reason = "this key is given twice"
    elif re.search(r"=\s*[^\s\"'\[{]", line):
        reason += "; text needs quotes, and true and false are in lower case"
    return BspforgeError(f"line {number}: {printable(reason)}")


class Table:
    """Its keys are in lower case, with `_` for `-`. `line` is where it starts, from 1."""

    def __init__(self, values: dict[str, Any], lines: Sequence[str], line: int = 1) -> None:
        self._values, self._lines, self._line = values, lines, line
        self._spellings: dict[str, str] = {}
        for typed in values:
            if (key := typed.lower().replace("-", "_")) in self._spellings:
                raise BspforgeError(f"line {self._find(typed)}: {printable(typed)} is given twice")
            self._spellings[key] = typed

    def __contains__(self, key: str) -> bool:
        return key in self._spellings

    def __iter__(self) -> Iterator[str]:
        return iter(self._spellings)

    def spelling(self, key: str) -> str:
        return printable(self._spellings.get(key, key))

    def _search(self, pattern: str, start: int) -> int:
        """tomllib keeps no places."""
        wanted, rest = re.compile(f"[^#]*?{pattern}"), self._lines[start - 1 :]
        return next((n for n, line in enumerate(rest, start) if wanted.match(line)), start)

    def _find(self, typed: str) -> int:
        key = rf"""(?:^|[\[{{,.])\s*["']?{re.escape(typed)}["']?\s*(?:=|\.|\]\s*(?:#|$))"""
        return self._search(key, self._line)

    def error(self, key: str, text: str, value: str = "") -> BspforgeError:
        """At the key's line, or at that of a `value` in its list."""
        line = self._find(self._spellings[key]) if key in self else self._line
        return BspforgeError(f"line {self._search(re.escape(value), line)}: {text}")

    def is_a(self, key: str, kind: type) -> bool:
        return type(self._values[self._spellings[key]]) is kind

    def get(self, key: str, *kinds: type, default: object = None) -> Any:
        if key not in self:
            return default
        if type(value := self._values[self._spellings[key]]) not in kinds:
            wanted = _KINDS[kinds[0]]
            raise self.error(key, f"{self.spelling(key)} must be {wanted}")
        return value

    def texts(self, key: str) -> list[str]:
        """One text stands for a list of one."""
        value = self.get(key, list, str, default=[])
        texts = [value] if isinstance(value, str) else value
        if not all(isinstance(each, str) for each in texts):
            raise self.error(key, f"{self.spelling(key)} must list {_KINDS[str]}")
        return texts

    def choice(self, key: str, choices: Collection[str]) -> str | None:
        word: str | None = self.get(key, str)
        if word is not None and word.lower() not in choices:
            text = f"{self.spelling(key)} cannot be {word!r}{nearest(word, choices)}"
            raise self.error(key, text)
        return word and word.lower()

    def table(self, key: str) -> "Table":
        line = self._find(self._spellings[key]) if key in self else self._line
        return Table(self.get(key, dict, default={}), self._lines, line)


def parse_table(text: str) -> Table:
    lines = split_lines(text)
    try:
        return Table(tomllib.loads("\n".join(lines)), lines)
    except (RecursionError, ValueError) as error:
        raise _syntax_error(error, lines) from None

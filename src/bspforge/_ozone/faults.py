"""Something wrong on a line, and what to do about it."""

import difflib
from functools import lru_cache
from typing import NamedTuple

from bspforge._base.errors import printable
from bspforge._base.findings import Notice

_LONGEST_QUOTE = 120


class Fault(NamedTuple):
    kind: str
    text: str
    remedy: str

    def notice(self, path: str, line: int | None = None) -> Notice:
        place = f"{printable(path)}:{line}" if line else printable(path)
        message = f"{place}: {self.text}. {self.remedy}"
        return Notice(kind=self.kind, message=message)


def quoted(text: str) -> str:
    return f"`{printable(text[:_LONGEST_QUOTE])}{'...' * (len(text) > _LONGEST_QUOTE)}`"


@lru_cache(1024)
def suggestion(word: str, known: tuple[str, ...], otherwise: str) -> str:
    """The remedy for a word that may be a slip for a known one."""
    lowered = {each.lower(): each for each in known}
    if word.lower() in lowered:
        return f"Write {quoted(lowered[word.lower()])}: letter case counts."
    close = difflib.get_close_matches(word[:_LONGEST_QUOTE].lower(), lowered, 1, 0.7)
    return f"Did you mean {quoted(lowered[close[0]])}?" if close else otherwise

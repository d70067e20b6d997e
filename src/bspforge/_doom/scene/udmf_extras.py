"""The keys that ports add to UDMF, which the Map has no fields for."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from bspforge._doom.map.arrays import Floats
from bspforge._doom.map.model import Map
from bspforge._doom.map.udmf import TextTable

# Comments and strings are matched too, so that nothing in them is taken for a key.
_TOKEN = re.compile(rb'(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|(\w+)\s*=\s*("(?:[^"\\]|\\.)*"|[^;\s/]*)|\w+')
_LARGEST = 2.0**31


class Extras:
    """All of a map's keys, read in one pass, since a scene asks for dozens."""

    def __init__(self, level: Map) -> None:
        self._tables = level.tables
        self._found: dict[bytes, list[tuple[int, bytes]]] = defaultdict(list)
        if isinstance(level.sectors, TextTable):
            for match in _TOKEN.finditer(bytes(level.sectors.text).lower()):
                if match[1]:
                    self._found[match[1]].append((match.start(), match[2]))

    def texts(self, block: str, key: str) -> Iterator[tuple[int, str]]:
        """Each record that has the key, with its value in lower case."""
        table = self._tables[block]
        if isinstance(table, TextTable):
            for at, value in self._found.get(key.encode(), ()):
                i = bisect_right(range(len(table)), (at, at), key=table.span) - 1
                if i >= 0 and at < table.span(i)[1]:
                    yield i, value.decode("latin-1").strip('"')

    def numbers(self, block: str, key: str, default: float = 0) -> Floats:
        """A value for each record. True is 1."""
        values = np.full(len(self._tables[block]), default, float)
        for i, text in self.texts(block, key):
            with suppress(ValueError):  # as lenient as the Map is with keys that shape nothing
                if abs(value := float({"true": "1", "false": "0"}.get(text, text))) < _LARGEST:
                    values[i] = value
        return values

    def scales(self, block: str, key: str) -> Floats:
        """Ports read a scale of 0 as 1."""
        values = self.numbers(block, key, 1)
        return np.where(abs(values) < 1 / 65536, 1, values)

    def has(self, block: str, *keys: str) -> bool:
        return any(text != "false" for key in keys for _, text in self.texts(block, key))

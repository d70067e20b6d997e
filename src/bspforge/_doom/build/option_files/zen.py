"""ZenNode's .zen file: requests about single lines and sectors."""

import re
from collections import defaultdict

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import read_lines
from bspforge._base.findings import Notice
from bspforge._doom.map.entries import is_map_name
from bspforge._doom.map.prepared import NO_SEGS, PRECIOUS, PreparedMap

_SECTIONS = ("ignore-linedefs", "dont-split-linedefs", "dont-split-sectors", "unique-sectors")
_ITEM = re.compile(r"all|(\d{1,9})(?:-(\d{1,9}))?", re.ASCII)

# The first number, the one after the last, and whether they are set or cleared.
_Request = tuple[int, int, bool]


def _requests(line: str) -> list[_Request]:
    items = re.sub(r"\s*-\s*", "-", line.removeprefix("!")).replace(",", " ").lower().split()
    requests = []
    for item in items or [""]:
        if not (match := _ITEM.fullmatch(item)):
            raise BspforgeError(f"expected N, N-M or all, but found {item!r}")
        first, last = int(match[1] or 0), int(match[2] or match[1] or 1 << 30)
        if last < first:
            raise BspforgeError(f"the range {item} runs backward")
        requests.append((first, last + 1, not line.startswith("!")))
    return requests


class ZenFile:
    def __init__(self, path: str, map_names: set[str]) -> None:
        self.notices: list[Notice] = []
        self._levels: dict[str, dict[str, list[_Request]]] = defaultdict(lambda: defaultdict(list))
        level = section = None
        with located(printable(path)):
            lines = read_lines(path)
        for number, line in enumerate(lines, 1):
            with located(place := f"{printable(path)}:{number}"):
                if not line.startswith("["):
                    if line and (level is None or section is None):
                        raise BspforgeError("numbers need a [MAP01] and a [section] above them")
                    if line and level and section in _SECTIONS:
                        self._levels[level][section] += _requests(line)
                elif not line.endswith("]"):
                    raise BspforgeError("the header lacks its closing ]")
                elif is_map_name(name := line[1:-1].strip(), map_names):
                    level, section = name.upper(), None
                elif (section := name.lower()) not in _SECTIONS:
                    text = f"{place}: [{printable(name)}] is no known section, and is skipped"
                    self.notices.append(Notice(kind="option-ignored", message=text))

    def _chosen(self, level: str, section: str, start: bytes) -> bytearray:
        """A section applied to `start`. Later lines win, and numbers past the end are ignored."""
        chosen = bytearray(start)
        for first, stop, value in self._levels[level][section]:
            chosen[first:stop] = bytes([value]) * len(range(first, min(stop, len(chosen))))
        return chosen

    def apply(self, prepared: PreparedMap) -> None:
        level = prepared.level
        lines, sectors = bytes(len(level.linedefs)), bytes(len(level.sectors))
        ignored = self._chosen(level.name, "ignore-linedefs", lines)
        prepared.mark((i for i, yes in enumerate(ignored) if yes), NO_SEGS, "lines ignored by .zen")

        precious = self._chosen(level.name, "dont-split-linedefs", lines)
        whole = self._chosen(level.name, "dont-split-sectors", sectors)
        for side in ("front", "back"):
            for i, sector in enumerate(level.sectors_on(side)):
                precious[i] |= sector is not None and whole[sector]
        prepared.mark(
            (i for i, yes in enumerate(precious) if yes), PRECIOUS, "lines precious by .zen"
        )

        unique = self._chosen(
            level.name, "unique-sectors", bytes(not yes for yes in prepared.mixable)
        )
        prepared.mixable = bytearray(not yes for yes in unique)

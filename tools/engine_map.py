"""A map's lumps as an engine reads them. It shares no code with bspforge."""

import re
import struct
import zlib
from collections import defaultdict
from functools import cached_property

import numpy as np

FIXED = 65536
SUBSECTOR = 1 << 31
NONE = -1

_TEXT_TOKEN = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"', re.DOTALL)
_BLOCKING_KEYS = {"blocking", "blockmonsters", "blockeverything", "blockplayers", "midtex3d"}


def records(data: bytes, size: int, kind: str = "<u2") -> np.ndarray:
    """One row for each whole record."""
    words = np.frombuffer(data[: len(data) - len(data) % size], kind)
    return words.reshape(-1, size // words.itemsize).astype(np.int64)


def _wrapped(numbers: np.ndarray) -> np.ndarray:
    return numbers.astype(np.int32).astype(np.int64)


def _number(text: str) -> float:
    try:
        return int(text, 16) if "x" in text else float(text)
    except ValueError:
        return 0


def is_behind(x, y, node_x, node_y, dx, dy):
    """R_PointOnSide as engines spawn things by it. GZDoom has another only for later moves."""
    east, north = _wrapped(x - node_x), _wrapped(y - node_y)
    return np.select(
        [dx == 0, dy == 0, (dy ^ dx ^ east ^ north) < 0],
        [
            np.where(x <= node_x, dy > 0, dy < 0),
            np.where(y <= node_y, dx < 0, dx > 0),
            (dy ^ east) < 0,
        ],
        north * dx >= dy * east,  # with whole numbers, vanilla's rounding loses nothing
    )


class Tree:
    """Raises ValueError if no engine could use the stored one."""

    def __init__(self, level: "EngineMap") -> None:
        lumps = defaultdict(bytes, level.lumps)
        places = ("ZNODES",) if level.is_text else ("NODES", "SSECTORS")
        signed = [lumps[name] for name in places if re.match(b"[XZ](NOD|GL[N23])", lumps[name])]
        try:
            first, lines, backs = self._extended(signed[0]) if signed else self._plain(lumps)
            # A subsector is in the sector of its first seg that has a linedef.
            real = np.flatnonzero(lines != NONE)
            if (first >= len(lines)).any() or not len(first):
                raise IndexError
            first = real[np.searchsorted(real, first).clip(max=len(real) - 1)]
            self._sectors = level.line_sectors[lines[first], (backs[first] != 0).astype(int)]
        except (IndexError, struct.error, zlib.error) as error:
            raise ValueError("the tree names records that do not exist") from error
        leaves = self._children[self._children >= SUBSECTOR] - SUBSECTOR
        inner = self._children[self._children < SUBSECTOR]
        if (leaves >= len(first)).any() or (inner >= len(self._children)).any():
            raise ValueError("a node's child does not exist")
        if len(set(inner) - {len(self._children) - 1}) < len(inner):
            raise ValueError("the nodes are no tree")

    def _plain(self, lumps):
        if lumps["NODES"].startswith(b"xNd4\0\0\0\0"):
            self.format = "deep"
            self._read_nodes(lumps["NODES"][8:], 32)
            runs, segs = records(lumps["SSECTORS"], 6), records(lumps["SEGS"], 16)
            return runs[:, 1] | runs[:, 2] << 16, segs[:, 5], segs[:, 6]
        self.format = "vanilla"
        self._read_nodes(lumps["NODES"], 28)
        segs = records(lumps["SEGS"], 12)
        return records(lumps["SSECTORS"], 4)[:, 1], segs[:, 3], segs[:, 4]

    def _extended(self, data: bytes):
        self.format = data[:4].decode().lower()
        data, at = zlib.decompress(data[4:]) if self.format[0] == "z" else data[4:], 4
        wide = self.format[3] in "23"
        node_size = 40 if self.format[3] == "3" else 32
        tables = []
        for size in 8, 4, 13 if wide else 11, node_size:
            start = at + 4
            at = start + size * struct.unpack_from("<I", data, at)[0]
            tables.append(data[start:at])
        self._read_nodes(tables[3], node_size)
        counts = records(tables[1], 4, "<u4")[:, 0]
        line_kind = "<u4" if wide else "<u2"
        segs = np.frombuffer(tables[2], [("ends", "V8"), ("line", line_kind), ("back", "u1")])
        lines = segs["line"].astype(np.int64)
        lines[lines == np.iinfo(line_kind).max] = NONE
        return counts.cumsum() - counts, lines, segs["back"]

    def _read_nodes(self, data: bytes, size: int) -> None:
        if size == 40:
            self._partitions = records(data, size, "<i4")[:, :4]
        else:
            self._partitions = records(data, size, "<i2")[:, :4] * FIXED
        if size == 28:
            children = records(data, size)[:, -2:]
            self._children = children & 0x7FFF | (children & 0x8000) << 16
        else:
            self._children = records(data, size, "<u4")[:, -2:]

    def sectors_at(self, points: np.ndarray) -> np.ndarray:
        x, y = np.round(points * FIXED).astype(np.int64).T
        at = np.full(len(points), len(self._children) - 1 if len(self._children) else SUBSECTOR)
        while len(going := np.flatnonzero(at < SUBSECTOR)):
            behind = is_behind(x[going], y[going], *self._partitions[at[going]].T)
            at[going] = self._children[at[going], behind.astype(int)]
        return self._sectors[at - SUBSECTOR]


class EngineMap:
    """Arrays with a row for each record. A side or sector that is absent is NONE."""

    def __init__(self, lumps: dict[str, bytes]) -> None:
        self.lumps = lumps
        self.is_text = "TEXTMAP" in lumps
        self.is_doom_format = not self.is_text and "BEHAVIOR" not in lumps
        side_sectors = self._read_text() if self.is_text else self._read_binary()
        # Ports take sector 0 for one that does not exist.
        side_sectors[(side_sectors < 0) | (side_sectors >= len(self.heights))] = 0
        self.sides[(self.sides < 0) | (self.sides >= len(side_sectors))] = NONE
        self.line_sectors = np.append(side_sectors, NONE)[self.sides]
        known = self.ends.clip(0, len(self.vertices))
        self.lines = np.vstack([self.vertices, [0, 0]])[known]  # line, end, axis

    def _read_binary(self) -> np.ndarray:
        lumps, hexen = defaultdict(bytes, self.lumps), not self.is_doom_format
        things = records(lumps["THINGS"], 20 if hexen else 10, "<i2")
        self.things = (things[:, 1:3] if hexen else things[:, :2]).astype(float)
        self.thing_types = things[:, 5 if hexen else 3]
        self.vertices = records(lumps["VERTEXES"], 4, "<i2").astype(float)
        lines = records(lumps["LINEDEFS"], 16 if hexen else 14)
        self.ends, self.sides = lines[:, :2], lines[:, -2:]
        self.blocking = lines[:, 2] & 3 != 0
        self.specials = lines[:, 3] & (0xFF if hexen else 0xFFFF)
        self.tags = np.zeros(len(lines), int) if hexen else lines[:, 4]
        sectors = records(lumps["SECTORS"], 26, "<i2")
        self.heights, self.sector_tags = sectors[:, :2], sectors[:, -1]
        return records(lumps["SIDEDEFS"], 30)[:, -1]

    def _read_text(self) -> np.ndarray:
        text = _TEXT_TOKEN.sub(" ", self.lumps["TEXTMAP"].decode("latin-1")).lower()
        blocks = defaultdict(list)
        for kind, body in re.findall(r"(\w+)\s*\{([^}]*)\}", text):
            blocks[kind].append(dict(re.findall(r"(\w+)\s*=\s*([^;\s]*)", body)))

        def columns(kind, *keys, default="0", dtype=np.int64):
            rows = [[_number(block.get(key, default)) for key in keys] for block in blocks[kind]]
            return np.array(rows).reshape(-1, len(keys)).astype(dtype)

        self.things = columns("thing", "x", "y", dtype=float)
        self.thing_types = columns("thing", "type")[:, 0]
        self.vertices = columns("vertex", "x", "y", dtype=float)
        self.ends = columns("linedef", "v1", "v2")
        self.sides = columns("linedef", "sidefront", "sideback", default="-1")
        self.blocking = np.array([bool(_BLOCKING_KEYS & set(n)) for n in blocks["linedef"]], bool)
        self.specials = columns("linedef", "special")[:, 0]
        self.tags = np.zeros(len(self.ends), int)
        self.heights = columns("sector", "heightfloor", "heightceiling")
        self.sector_tags = columns("sector", "id")[:, 0]
        return columns("sidedef", "sector")[:, 0]

    @property
    def is_empty(self) -> bool:
        return not (len(self.vertices) and len(self.heights) and (self.sides != NONE).any())

    @cached_property
    def tree(self) -> Tree | None:
        try:
            return None if self.is_empty else Tree(self)
        except ValueError:
            return None

    def hidden(self, lookers: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """What REJECT says of pairs of sectors. Ports fill a short one up with zeros."""
        table = np.frombuffer(self.lumps.get("REJECT", b"") + b"\0", np.uint8)
        bits = lookers.clip(0) * len(self.heights) + targets.clip(0)
        return table[(bits >> 3).clip(max=len(table) - 1)] >> (bits & 7) & 1 == 1

    def listed(self, lines: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Whether each line is in the block of its point."""
        data = self.lumps.get("BLOCKMAP", b"")
        wide = data.startswith(b"XBM1")
        if self.is_text or len(data) < 10 or (len(data) >= 0x20000 and not wide):
            return np.ones(len(lines), bool)  # ports build their own
        data, size = (data[8:], 4) if wide else (data, 2)
        last = (1 << 8 * size) - 1
        words = np.append(records(data, size, f"<u{size}"), last)
        origin, shape = records(data, size, f"<i{size}")[:4].reshape(2, 2)
        cells = ((points - origin) // 128).astype(np.int64)
        inside = ((cells >= 0) & (cells < shape)).all(1)
        at = words[(4 + cells[:, 1] * shape[0] + cells[:, 0]).clip(0, len(words) - 1)]
        at, found = at.clip(max=len(words) - 1), np.zeros(len(lines), bool)
        at += words[at] == 0  # Boom skips the leading zero
        going = np.flatnonzero(inside)
        while len(going):
            found[going] = words[at[going]] == lines[going]
            going = going[~found[going] & (words[at[going]] != last)]
            at[going] += 1
        return found

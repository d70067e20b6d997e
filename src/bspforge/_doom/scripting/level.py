"""One map, as a script reads and edits it."""

from __future__ import annotations

import copy
from typing import Generic, Literal, Never, Self, TypeVar, cast, overload

from bspforge._base.errors import printable
from bspforge._base.record import changed
from bspforge._doom.bsp import reject
from bspforge._doom.bsp.public_tree import BspTree, public_tree
from bspforge._doom.bsp.tree_lumps import find_tree
from bspforge._doom.build.in_memory import build_in_memory
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.map.entries import BUILT_LUMPS, MapEntry
from bspforge._doom.map.model import Map
from bspforge._doom.scripting.records import Linedefs, Sector, Sectors, Sidedefs, Things, Vertices
from bspforge._doom.scripting.staleness import KeptFormats, build_input
from bspforge._doom.scripting.tables import Edits, Uncopyable

T = TypeVar("T")
MapFormatName = Literal["doom", "hexen", "udmf"]

_DEFAULTS = BuildOptions()
# The parts of a default build that `tree` and `can_see` need.
_STAGES = {
    "nodes": changed(_DEFAULTS, blockmap="keep", reject="keep"),
    "reject": changed(_DEFAULTS, blockmap="keep", nodes="keep"),
}


def _last_used_vertex(level: Map) -> int:
    return max(max(level.linedefs.column(end), default=-1) for end in ("start", "end"))


def _own_vertex_count(entry: MapEntry, level: Map) -> int:
    """How many vertices the map has, without those that a node builder appended."""
    if level.format.is_text or not entry.data("SEGS"):
        return len(level.vertices)
    return min(_last_used_vertex(level) + 1, len(level.vertices))


def _renumbered_reject(data: bytes, count: int, sources: list[int | None]) -> bytes:
    """REJECT after sectors have come and gone. `sources` has each sector's old number.

    A mapper's effects stay with their sectors, and an added sector hides nothing.
    """
    if len(data) != reject.reject_size(count):
        return data and bytes(reject.reject_size(len(sources)))
    rows = reject.unpack(data, count)
    rows = [0 if source is None else rows[source] for source in sources]
    for gone in sorted(set(range(count)).difference(sources), reverse=True):
        below = (1 << gone) - 1
        rows = [row & below | row >> 1 & ~below for row in rows]
    return reject.pack(rows)


class _RecordsAttribute(Generic[T]):
    """One of a Level's five sequences, which cannot be replaced."""

    def __init__(self, kind: str, doc: str) -> None:
        self._kind, self.__doc__ = kind, doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, level: None, owner: type) -> Self: ...
    @overload
    def __get__(self, level: Level, owner: type) -> T: ...
    def __get__(self, level: Level | None, owner: type) -> Self | T:
        return self if level is None else cast(T, level._edits.tables[self._kind])

    def __set__(self, level: Level, value: Never) -> None:
        name = self._name
        raise AttributeError(f"{name} cannot be assigned to; use {name}.add and {name}.remove")


class Level(Uncopyable):
    """One of the `maps` of a Wad. See docs/scripting.md.

    Its five kinds of record are in sequences that have `add` and `remove`.
    """

    __slots__ = ("_built", "_edits", "_entry", "_input", "_saved_input", "_tree", "_version")

    vertices = _RecordsAttribute[Vertices]("vertex", "Its vertices, but for a node builder's.")
    linedefs = _RecordsAttribute[Linedefs]("linedef", "Its linedefs.")
    sidedefs = _RecordsAttribute[Sidedefs]("sidedef", "Its sidedefs.")
    sectors = _RecordsAttribute[Sectors]("sector", "Its sectors.")
    things = _RecordsAttribute[Things]("thing", "Its things.")

    def __init__(self, entry: MapEntry, level: Map) -> None:
        self._entry = entry  # the lumps as they were last loaded or saved
        place = f"{printable(entry.path)}: {entry.place}" if entry.path else entry.place
        self._edits = Edits(level, place)
        Vertices(self._edits, _own_vertex_count(entry, level))
        for records in Linedefs, Sidedefs, Sectors, Things:
            records(self._edits)
        self._tree: tuple[MapEntry, BspTree] | None = None
        self._forget_builds()

    def __repr__(self) -> str:
        return f"<level {self.name}, {self.format}, {len(self.linedefs):,} linedefs>"

    @property
    def name(self) -> str:
        return self._entry.name

    @property
    def format(self) -> MapFormatName:
        """How the map is stored: "doom", "hexen" or "udmf"."""
        return cast(MapFormatName, self._entry.format.name)

    def _forget_builds(self) -> None:
        self._built: dict[str, MapEntry] = {}  # by stage, for `_input`
        self._version = self._edits.version  # of the edits that `_input` was made from
        self._input: list[object] | None = None  # None while it equals `_saved_input`
        self._saved_input: list[object] | None = None  # made when it is first needed

    def _changed_lumps(self) -> dict[str, bytes | None]:
        """The lumps that the edits since the last load or save have changed."""
        entry, level = self._entry, self._edits.map
        lumps: dict[str, bytes | None] = {**level.edited_lumps()}
        if not lumps:
            return {}
        count, sources = len(self.sectors._saved_keys), self.sectors._saved_indices()
        if entry.data("REJECT") and sources != list(range(count)):
            lumps["REJECT"] = _renumbered_reject(bytes(entry.data("REJECT")), count, sources)
        is_emptied = level.linedefs.edited and not self.linedefs
        if is_emptied:
            built = entry.lumps.keys() & {*BUILT_LUMPS, "ZNODES"}
            lumps |= dict.fromkeys(built, None if level.format.is_text else b"")
        # The saved lump has a builder's vertices, and may lack unused ones that are now needed.
        if not level.format.is_text and level.linedefs.edited:
            saved = _own_vertex_count(entry, Map(entry, checked=False))
            if is_emptied or saved <= _last_used_vertex(level) < len(self.vertices):
                lumps["VERTEXES"] = self._own_vertex_rows()
        return {name: data for name, data in lumps.items() if data != entry.data(name)}

    def _own_vertex_rows(self) -> bytes:
        table = self._edits.map.vertices
        return bytes(table.data[: len(self.vertices) * table.layout.size])

    def _edited_entry(self) -> MapEntry:
        entry = copy.copy(self._entry)
        entry.revise(self._changed_lumps())
        return entry

    def _continue_from_save(self, *, packed: bool) -> None:
        """Read the tables again from the entry, which now has the lumps that were saved.

        If the sidedefs were `packed`, the records that stood for the old ones count as removed.
        """
        new = Map(self._entry, checked=False)
        counts = {kind: len(table) for kind, table in new.tables.items()}
        counts["vertex"] = _own_vertex_count(self._entry, new)
        if counts["vertex"] < len(self.vertices):  # the script may yet use those that were dropped
            new.vertices.data, counts["vertex"] = self._own_vertex_rows(), len(self.vertices)
        self._edits.map = new
        for kind, records in self._edits.tables.items():
            records._adopt_saved_table(counts[kind], renumbered=packed and kind == "sidedef")
        self._tree = None
        self._forget_builds()

    def _is_outdated(self) -> bool:
        """Whether the edits call for a new tree and reject. It drops builds that no longer fit."""
        if self._version != self._edits.version:
            # A map that cannot be read is equal to no other.
            self._saved_input = (
                self._saved_input or build_input(self._entry, _DEFAULTS) or [object()]
            )
            now = build_input(self._edited_entry(), _DEFAULTS) or [object()]
            if now != (self._input or self._saved_input):
                self._built.clear()
            self._version = self._edits.version
            self._input = None if now == self._saved_input else now
        return self._input is not None

    def _current(self, stage: str) -> MapEntry:
        """The lumps, with the "nodes" or the "reject" built in memory if the edits call for it."""
        if not self._is_outdated() and (stage == "reject" or find_tree(self._entry.contents())):
            return self._entry
        if stage not in self._built:
            entry = self._edited_entry()
            if self.linedefs or stage == "nodes":
                with entry.located():
                    build_in_memory(entry, _STAGES[stage], KeptFormats())
            self._built[stage] = entry
        return self._built[stage]

    @property
    def tree(self) -> BspTree:
        """Its nodes. If it has none, or edits have outdated them, they are built in memory.

        Raises:
            BspforgeError: The stored nodes are damaged, or none can be built.
        """
        entry = self._current("nodes")
        if not self._tree or self._tree[0] is not entry:
            with entry.located():
                tree = public_tree(entry, Map(entry))
            assert tree
            self._tree = entry, tree
        return self._tree[1]

    def sector_at(self, x: float, y: float) -> Sector | None:
        """The sector in which the engine finds a point, by `tree`; None in the void."""
        subsector, level = self.tree.subsector_at(x, y), self._edits.map
        for seg in subsector.segs:
            if seg.linedef is None or level.linedefs.get(seg.linedef, "back") != level.no_sidedef:
                continue
            ends = (level.linedefs.get(seg.linedef, end) for end in ("start", "end"))
            (x1, y1), (x2, y2) = map(level.exact_position, ends)
            has_length = self.tree.vertices[seg.start] != self.tree.vertices[seg.end]
            if has_length and (x - x1) * (y2 - y1) < (y - y1) * (x2 - x1):
                return None  # behind a wall
        return self.sectors[subsector.sector]

    def can_see(self, monster: Sector | int, player: Sector | int) -> bool:
        """Whether its REJECT lets a monster in one sector look for a player in another.

        False is certain, but walls may still hide a pair that is True. If edits have outdated
        the table, it is built in memory.
        """
        first, second = map(self.sectors._checked_index, (monster, player))
        data = self._current("reject").data("REJECT")
        return reject.can_see(data, len(self.sectors), first, second)

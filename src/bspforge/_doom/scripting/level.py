"""One map, as a script reads and edits it."""

from __future__ import annotations

import copy

from bspforge._base.errors import printable
from bspforge._base.record import changed
from bspforge._doom.bsp import reject
from bspforge._doom.bsp.public_tree import BspTree, public_tree
from bspforge._doom.bsp.tree_lumps import find_tree
from bspforge._doom.build.in_memory import NODES_ONLY, build_in_memory
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map
from bspforge._doom.scripting.records import Linedefs, Sector, Sectors, Sidedefs, Things, Vertices
from bspforge._doom.scripting.tables import Edits


def _own_vertex_count(entry: MapEntry, level: Map) -> int:
    """Those after the last that a linedef names were added by a node builder, if one has run."""
    if level.format.is_text or not entry.data("SEGS"):
        return len(level.vertices)
    last = max((n for end in ("start", "end") for n in level.linedefs.column(end)), default=-1)
    return min(last + 1, len(level.vertices))


def _renumbered_reject(data: bytes, count: int, sources: list[int | None]) -> bytes:
    """A mapper's effects stay with their sectors. An added sector hides nothing."""
    if len(data) != reject.reject_size(count):
        return data and bytes(reject.reject_size(len(sources)))
    rows = reject.unpack(data, count)
    rows = [0 if source is None else rows[source] for source in sources]
    for gone in sorted(set(range(count)).difference(sources), reverse=True):
        below = (1 << gone) - 1
        rows = [row & below | row >> 1 & ~below for row in rows]
    return reject.pack(rows)


class Level:
    """A map of a Wad, which makes it. See docs/scripting.md.

    Attributes:
        vertices, linedefs, sidedefs, sectors, things: Sequences of records, with `add` and
            `remove`. The vertices that a node builder added belong to the tree instead.
    """

    vertices: Vertices
    linedefs: Linedefs
    sidedefs: Sidedefs
    sectors: Sectors
    things: Things

    __slots__ = ("_built", "_edits", "_entry", "_tree", *__annotations__)

    def __init__(self, entry: MapEntry, level: Map) -> None:
        self._entry = entry
        place = f"{printable(entry.path)}: {entry.place}" if entry.path else entry.place
        self._edits = edits = Edits(level, place)
        self.vertices = Vertices(edits, _own_vertex_count(entry, level))
        self.linedefs, self.sidedefs = Linedefs(edits), Sidedefs(edits)
        self.sectors, self.things = Sectors(edits), Things(edits)
        self._built: dict[str, tuple[int, MapEntry]] = {}  # with the count of changes that it has
        self._tree: tuple[MapEntry, BspTree] | None = None

    def __repr__(self) -> str:
        return f"<level {self.name}, {self.format}, {len(self.linedefs):,} linedefs>"

    @property
    def name(self) -> str:
        return self._entry.name

    @property
    def format(self) -> str:
        """One of "doom", "hexen" and "udmf"."""
        return self._entry.format.name

    def _edited_entry(self) -> MapEntry:
        entry = copy.copy(self._entry)
        entry.revise(self._edits.map.edited_lumps())
        count, sources = self.sectors._first_count, self.sectors._first_indices()
        if entry.data("REJECT") and sources != list(range(count)):
            entry.revise(
                {"REJECT": _renumbered_reject(bytes(entry.data("REJECT")), count, sources)}
            )
        return entry

    def _current(self, stage: str) -> MapEntry:
        """The lumps, with the "nodes" or the "reject" built anew if the outline has changed."""
        changes = self._edits.shape_changes
        if not changes and (stage == "reject" or find_tree(self._entry.contents())):
            return self._entry
        if stage not in self._built or self._built[stage][0] != changes:
            entry = self._edited_entry()
            options = (
                changed(NODES_ONLY, nodes="keep", reject="auto")
                if stage == "reject"
                else NODES_ONLY
            )
            with entry.located():
                build_in_memory(entry, options)
            self._built[stage] = changes, entry
        return self._built[stage][1]

    @property
    def tree(self) -> BspTree:
        """Its nodes. If it has none, or its outline has been edited, they are built in memory.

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

        False is certain, but walls may still hide a pair that is True. If the outline has been
        edited, the table is built in memory.
        """
        first, second = map(self.sectors._checked_index, (monster, player))
        data = self._current("reject").data("REJECT")
        return reject.can_see(data, len(self.sectors), first, second)

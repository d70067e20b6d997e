"""The codec for Doom's and Hexen's formats, whose lumps are tables already."""

from collections.abc import Iterable

from bspforge._base.errors import BspforgeError
from bspforge._base.findings import warning
from bspforge._doom.games.limits import UNSIGNED_RECORDS
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.formats import DOOM, DOOM64, Decoded
from bspforge._doom.map.table import Layout, Table

NO_SIDEDEF = 0xFFFF

_VERTEX = Layout("vertex", x="h", y="h")
_SIDEDEF = Layout("sidedef", x="h", y="h", upper="8s", lower="8s", middle="8s", sector="H")
_SECTOR = Layout(
    "sector",
    floor="h",
    ceiling="h",
    floor_flat="8s",
    ceiling_flat="8s",
    light="h",
    special="H",
    tag="H",
)
_LINEDEFS = {
    "doom": Layout(
        "linedef", start="H", end="H", flags="H", special="H", tag="H", front="H", back="H"
    ),
    "hexen": Layout(
        "linedef", start="H", end="H", flags="H", special="B", args="5s", front="H", back="H"
    ),
}
for _layout in _LINEDEFS.values():  # both end in their sides, of which a new one has none
    _layout.blank = _layout.blank[:-4] + b"\xff" * 4
_THINGS = {
    "doom": Layout("thing", x="h", y="h", angle="h", type="H", flags="H"),
    "hexen": Layout(
        "thing", id="H", x="h", y="h", z="h", angle="h", type="H", flags="H", special="B", args="5s"
    ),
}


def _encode(tables: Iterable[Table]) -> dict[str, bytes]:
    return {table.lump: bytes(table.data) for table in tables if table.edited}


def decode(entry: MapEntry) -> Decoded:
    if entry.format is DOOM64:
        raise BspforgeError("Doom 64's maps cannot be read")
    if reason := entry.why_incomplete():
        raise BspforgeError(reason)
    layouts = {
        "THINGS": _THINGS[entry.format.name],
        "LINEDEFS": _LINEDEFS[entry.format.name],
        "SIDEDEFS": _SIDEDEF,
        "VERTEXES": _VERTEX,
        "SECTORS": _SECTOR,
    }
    tables, faults = {}, []
    for lump, layout in layouts.items():
        data = entry.data(lump)
        if spare := len(data) % layout.size:
            text = (
                f"{lump} ends inside {layout.record} {len(data) // layout.size}, after {spare} "
                f"of its {layout.size} bytes; engines ignore them"
            )
            faults.append(warning("partial-record", text))
        tables[layout.record] = Table(lump, layout, data[: len(data) - spare])
    return Decoded(
        tables=tables,
        faults=faults,
        no_sidedef=NO_SIDEDEF,
        most_records=UNSIGNED_RECORDS,
        specials=entry.format.name,
        encode=_encode,
    )


def lacks_behavior(entry: MapEntry) -> bool:
    """Whether a map that is read as Doom's would make sense as Hexen's."""
    lines, size = entry.data("LINEDEFS"), _LINEDEFS["hexen"].size
    if entry.format is not DOOM or not lines or len(lines) % size:
        return False
    ends = Table("LINEDEFS", _LINEDEFS["hexen"], lines).column("end")
    return max(ends) < len(entry.data("VERTEXES")) // _VERTEX.size

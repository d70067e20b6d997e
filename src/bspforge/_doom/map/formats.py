"""The formats that a map is stored in."""

from collections.abc import Callable, Iterable, Mapping

from bspforge._base.findings import Fault
from bspforge._base.record import Record
from bspforge._doom.map.table import Table


class MapFormat(Record):
    """Attributes:
    name: As reports give it.
    is_text: The map is one TEXTMAP lump. Only ports load it; they want GL nodes and no BLOCKMAP.
    """

    name: str
    is_text: bool = False


DOOM = MapFormat(name="doom")
HEXEN = MapFormat(name="hexen")
UDMF = MapFormat(name="udmf", is_text=True)
DOOM64 = MapFormat(name="doom64")  # recognised, but never read


class Decoded(Record):
    """What a codec makes of a map's lumps.

    Attributes:
        tables: By the name of their record: "vertex", "linedef", "sidedef", "sector" and "thing".
        specials: Whose numbers the specials have: "doom", "hexen", or None if that is not known.
        encode: From the tables, the lumps that differ from those that were read.
    """

    tables: Mapping[str, Table]
    faults: list[Fault]
    no_sidedef: int
    most_records: int
    specials: str | None
    encode: Callable[[Iterable[Table]], dict[str, bytes]]
    namespace: str = ""

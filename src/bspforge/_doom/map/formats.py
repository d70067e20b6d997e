"""The formats that a map is stored in."""

from bspforge._base.record import Record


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

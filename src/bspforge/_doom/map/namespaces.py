"""The markers that enclose a WAD's flats, sprites and so on. A PK3 has a folder for each kind."""

import re
from collections.abc import Sequence

from bspforge._base.wad import Lump

# What the names of each folder's markers start with, in the order of an IWAD. An IWAD's letter is
# doubled in a PWAD, if there are two here.
MARKERS = {
    "acs": ("A",),
    "colormaps": ("C",),
    "voices": ("V",),
    "voxels": ("VX",),
    "hires": ("HI",),
    "textures": ("TX",),
    "sprites": ("S", "SS"),
    "patches": ("P", "PP"),
    "flats": ("F", "FF"),
}
FLAT_BYTES = 64 * 64

_FOLDERS = {letters: folder for folder, spellings in MARKERS.items() for letters in spellings}
_MARKER = re.compile(r"([A-Z]{1,2})([1-9]?)_(START|END)")


def with_folders(lumps: Sequence[Lump]) -> list[tuple[str, Lump]]:
    """The lumps but for the markers, each with its folder or with ""."""
    found: list[tuple[str, Lump]] = []
    inside = ""
    for lump in lumps:
        marker = _MARKER.fullmatch(lump.name)
        if not marker or not (folder := _FOLDERS.get(marker[1])):
            found += [(inside, lump)] * bool(lump.data or not inside)
        elif marker[3] == "START":
            inside = folder
        elif not marker[2]:
            if (
                folder == "flats" and not inside
            ):  # vanilla needs only the end, so old WADs have no more
                _mark_last_flats(found)
            inside = ""
    return found


def _mark_last_flats(found: list[tuple[str, Lump]]) -> None:
    for i in reversed(range(len(found))):
        folder, lump = found[i]
        if folder or len(lump.data) != FLAT_BYTES:
            return
        found[i] = "flats", lump

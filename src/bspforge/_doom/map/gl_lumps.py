"""glBSP's lumps. They have a marker of their own, and so may be anywhere in the WAD."""

import re
from collections.abc import Iterator

from bspforge._base.wad import Lump

_DATA = frozenset(("GL_VERT", "GL_SEGS", "GL_SSECT", "GL_NODES", "GL_PVS"))
_LONG_MARKER = "GL_LEVEL"
_NAME_ROOM = 5  # after GL_; ZDBSP cuts a longer name short, and glBSP uses GL_LEVEL
_HEAD_BYTES = 1024


def _groups(lumps: list[Lump]) -> Iterator[tuple[int, int]]:
    start = None
    for at, name in enumerate([*(lump.name for lump in lumps), ""]):
        if name not in _DATA:
            if start is not None and at > start + 1:
                yield start, at
            start = at if name.startswith("GL_") else None


def _named_by(marker: Lump) -> str:
    if marker.name == _LONG_MARKER:
        text = bytes(marker.data[:_HEAD_BYTES]).upper().decode("latin-1")
        if match := re.search(r"^LEVEL=([^\s\0]+)", text, re.MULTILINE):
            return match[1]
    return marker.name.removeprefix("GL_")


def find_gl_lumps(lumps: list[Lump], markers: list[int]) -> Iterator[tuple[int, list[Lump]]]:
    """Each group of GL lumps that belongs to one of these maps, with that map's marker."""
    by_name = {lumps[at].name[:_NAME_ROOM]: at for at in markers}
    by_name |= {lumps[at].name: at for at in markers}
    passed = 0
    for start, stop in _groups(lumps):
        name = _named_by(lumps[start])
        while passed < len(markers) and markers[passed] < start:
            passed += 1
        # Several maps may fit the name; builders write the group after its own.
        before = lumps[markers[passed - 1]].name if passed else None
        if before and name in (before, before[:_NAME_ROOM]):
            yield markers[passed - 1], lumps[start:stop]
        elif name in by_name:
            yield by_name[name], lumps[start:stop]


def renamed_gl_lumps(group: list[Lump], name: bytes) -> list[Lump]:
    """The same nodes for a map of another name."""
    if len(name) > _NAME_ROOM:
        marker = Lump(_LONG_MARKER.encode(), b"LEVEL=%s\n" % name)
    else:
        marker = Lump(b"GL_" + name, b"")
    return [lump if lump.name in _DATA else marker for lump in group]

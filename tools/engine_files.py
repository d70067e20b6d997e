"""Finds the maps in a WAD or PK3 as ports do. It shares no code with bspforge."""

import struct
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from mapkit import Lumps

BINARY_LUMPS = (
    *("THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS"),
    *("REJECT", "BLOCKMAP", "BEHAVIOR"),
)


@dataclass
class Contents:
    maps: dict[str, dict[str, bytes]] = field(default_factory=dict)
    others: Lumps = field(default_factory=list)  # without glBSP's, which go with the old nodes


def lumps_of(wad: bytes) -> Lumps:
    if wad[:4] not in (b"IWAD", b"PWAD"):
        raise ValueError("not a WAD")
    count, start = struct.unpack_from("<ii", wad, 4)
    return [
        (name.partition(b"\0")[0].upper().decode("latin-1"), wad[at : at + size])
        for at, size, name in struct.iter_unpack("<ii8s", wad[start : start + 16 * count])
    ]


def _end_of_map(names: list[str], marker: int) -> int | None:
    stop = marker + 1
    if names[stop : stop + 1] == ["TEXTMAP"]:
        return names.index("ENDMAP", stop) + 1 if "ENDMAP" in names[stop:] else len(names)
    while stop < len(names) and names[stop] in set(BINARY_LUMPS) - set(names[marker + 1 : stop]):
        stop += 1
    return stop if "LINEDEFS" in names[marker + 1 : stop] else None


def contents_of(files: dict[str, bytes]) -> Contents:
    """Takes what `unpack` gives. Of two maps with one name, the later gets a "+"."""
    contents = Contents()
    for entry, data in files.items():
        if entry and not is_wad(entry, data):
            contents.others.append((entry, data))
            continue
        lumps = lumps_of(data)
        names, at = [name for name, _ in lumps], 0
        while at < len(lumps):
            stop = _end_of_map(names, at)
            if not names[at].startswith("GL_"):
                contents.others.append(lumps[at])
            if stop:
                name = f"{entry}:{names[at]}" if entry else names[at]
                while name in contents.maps:
                    name += "+"
                contents.maps[name] = dict(lumps[at + 1 : stop])
            at = stop or at + 1
    return contents


def is_wad(entry: str, data: bytes) -> bool:
    """Whether ports look for maps in this entry of a PK3."""
    folder, _, name = entry.lower().rpartition("/")
    return folder in ("", "maps") and name.endswith(".wad") and data[1:4] == b"WAD"


def unpack(path: Path) -> dict[str, bytes]:
    """A PK3's entries, or a WAD as one entry without a name."""
    data = path.read_bytes()
    if not data.startswith(b"PK"):
        return {"": data}
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}

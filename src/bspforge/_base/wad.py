"""The WAD container: a header, lumps, and a directory that names them."""

import struct
from itertools import pairwise

from bspforge._base.errors import BspforgeError, printable
from bspforge._base.files import Buffer, Stamp, read_file

MAX_BYTES = 2**31 - 1  # offsets are signed 32-bit numbers
MAX_LUMPS = 1_000_000

_HEADER = struct.Struct("<4sii")
_ENTRY = struct.Struct("<ii8s")
# A build makes these lumps anew, so a file that has lost them can still be read.
_EXPENDABLE = ("SEGS", "SSECTORS", "NODES", "ZNODES", "REJECT", "BLOCKMAP")
_OTHER_FORMATS = {
    b"PK": "a ZIP or PK3 archive",
    b"7z": "a 7-Zip archive",
    b"WAD2": "a Quake texture file",
    b"WAD3": "a Half-Life texture file",
    b"IBSP": "a Quake level",
    b"OZONE": "an OZONE world",
    b"OZWN": "an OZONE package",
}


class Lump:
    """A named run of bytes. Engines ignore a name's case and all after a NUL, but it is kept."""

    __slots__ = ("data", "name", "stored_name")

    def __init__(self, stored_name: bytes, data: Buffer) -> None:
        self.stored_name = stored_name
        self.name = stored_name.partition(b"\0")[0].upper().decode("latin-1")
        self.data = data


class LostLump(Lump):
    """A lump that the directory places outside the file. It is read as empty."""


class Wad:
    """A WAD's lumps. `stored` is the file as it was read, with any bytes between the lumps."""

    def __init__(self, kind: bytes, lumps: list[Lump], stored: bytes | None = None) -> None:
        self.kind, self.lumps, self.stored = kind, lumps, stored


def _read_header(data: bytes) -> tuple[bytes, int, int]:
    if not data.startswith((b"IWAD", b"PWAD")):
        known = (what for magic, what in _OTHER_FORMATS.items() if data.startswith(magic))
        reason = next((f"it is {what}" for what in known), "it does not start with IWAD or PWAD")
        raise BspforgeError(f"not a WAD file: {reason if data else 'it is empty'}")
    if len(data) < _HEADER.size:
        raise BspforgeError("the file is truncated: it ends inside the header")
    kind, count, start = _HEADER.unpack_from(data)
    if count < 0 or start < 0:
        raise BspforgeError(f"the header is damaged: it gives {count:,} lumps at byte {start:,}")
    if count and start + count * _ENTRY.size > len(data):
        raise BspforgeError(
            f"the file is truncated: its directory of {count:,} lumps starts at byte {start:,}, "
            f"but the file has {len(data):,} bytes"
        )
    if count > MAX_LUMPS:
        raise BspforgeError(f"the file has {count:,} lumps; the limit is {MAX_LUMPS:,}")
    return kind, count, start


def _describe(lumps: list[Lump]) -> str:
    """Name the last lump, and its map if it seems to have one."""
    recent = [lump.name for lump in lumps[-12:]]
    text = f"lump {len(lumps) - 1} ({recent[-1]})"
    markers = [name for name, following in pairwise(recent) if following == "THINGS"]
    return printable(f"{text} after {markers[-1]}" if markers else text)


def decode_wad(data: bytes) -> Wad:
    kind, count, start = _read_header(data)
    view = memoryview(data)
    lumps: list[Lump] = []
    slices: dict[tuple[int, int], memoryview] = {}
    for at, size, name in _ENTRY.iter_unpack(view[start : start + count * _ENTRY.size]):
        # Entries that share their bytes get one object, and so share them again when written.
        lumps.append(Lump(name, slices.setdefault((at, size), view[at : at + size])))
        if size and (at < 0 or size < 0 or at + size > len(data)):
            if lumps[-1].name in _EXPENDABLE:
                lumps[-1] = LostLump(name, b"")
                continue
            raise BspforgeError(
                f"the file is truncated or damaged: {_describe(lumps)} has {size:,} bytes "
                f"from byte {at:,}, but the file has {len(data):,}"
            )
    return Wad(kind, lumps, data)


def encode_wad(wad: Wad, *, share_equal: bool = False) -> list[Buffer]:
    """The file's bytes, in pieces that are not copies. Lumps that shared their bytes still do."""
    chunks: list[Buffer] = []
    directory = bytearray()
    places: dict[int | bytes, int] = {}
    end = _HEADER.size
    for lump in wad.lumps:
        key = bytes(lump.data) if share_equal else id(lump.data)
        at = places.setdefault(key, end) if lump.data else end
        if at == end:
            chunks.append(lump.data)
            end += len(lump.data)
        if end + _ENTRY.size * len(wad.lumps) > MAX_BYTES:
            raise BspforgeError(f"the output would pass a WAD's limit of {MAX_BYTES:,} bytes")
        directory += _ENTRY.pack(at, len(lump.data), lump.stored_name)
    return [_HEADER.pack(wad.kind, len(wad.lumps), end), *chunks, bytes(directory)]


def load_wad(path: str) -> tuple[Wad, Stamp]:
    data, stamp = read_file(path, MAX_BYTES)
    return decode_wad(data), stamp

"""Reading the engine's binary packages. A .ozone file is either text or one of these."""

import struct

from bspforge._base.errors import BspforgeError

MAGICS = b"OZWN", b"OPZK", b"OZPK"  # the engine misspells the last as the second
MAX_BYTES = 1_000_000_000

_HEADER = struct.Struct("<4sHHIII")
_ENTRY = struct.Struct("<128sQQQ4x")


def unpack(data: bytes) -> dict[str, memoryview]:
    """Each file by its path."""
    if len(data) < _HEADER.size:
        raise BspforgeError("the package is cut short")
    _, version, flags, count, start, _ = _HEADER.unpack_from(data)
    if version != 1 or flags:
        raise BspforgeError(f"the package has version {version} and flags {flags}, not 1 and 0")
    whole = memoryview(data)
    index = whole[start : start + count * _ENTRY.size]
    if len(index) < count * _ENTRY.size:
        raise BspforgeError("the package's index is cut short")
    files = {}
    for number, (name, offset, size, _) in enumerate(_ENTRY.iter_unpack(index)):
        if offset + size > len(data):
            raise BspforgeError(f"file {number} lies past the package's end")
        files[name.partition(b"\0")[0].decode(errors="replace")] = whole[offset : offset + size]
    return files

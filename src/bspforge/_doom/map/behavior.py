"""The directory of a map's compiled ACS scripts."""

import struct
from collections.abc import Iterator

_ENHANCED = b"ACSE", b"ACSe"  # ZDoom's formats
_TYPE_STEP = 1000  # Hexen adds this to a number for each type of script


def _word(data: bytes, at: int) -> int:
    word: int = struct.unpack_from("<I", data, at)[0]
    return word


def _chunks(data: bytes, at: int) -> Iterator[tuple[bytes, bytes]]:
    while at + 8 <= len(data):
        end = at + 8 + _word(data, at + 4)
        yield data[at : at + 4], data[at + 8 : end]
        at = end


def _numbers(data: bytes) -> set[int] | None:
    directory = _word(data, 4)
    if data[:4] in _ENHANCED:
        chunks, row = dict(_chunks(data, directory)), "<h10x"
    elif data[:4] != b"ACS\0":
        return None
    elif directory >= 24 and data[directory - 4 : directory] in _ENHANCED:
        chunks, row = dict(_chunks(data[: directory - 8], _word(data, directory - 8))), "<h6x"
    else:
        rows = data[directory + 4 :][: 12 * _word(data, directory)]
        return {n % _TYPE_STEP for (n,) in struct.iter_unpack("<i8x", rows)}
    if b"LOAD" in chunks:
        return None
    return {n for (n,) in struct.iter_unpack(row, chunks.get(b"SPTR", b""))}


def script_numbers(behavior: bytes) -> set[int] | None:
    """None if the lump cannot be read, or imports libraries, which may hold any script."""
    try:
        return _numbers(behavior) if behavior else set()
    except struct.error:
        return None

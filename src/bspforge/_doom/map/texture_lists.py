"""The lumps that define wall textures: TEXTURE1 and TEXTURE2, and PNAMES."""

import struct
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from bspforge._base.errors import BspforgeError
from bspforge._base.files import Buffer

LISTS = "TEXTURE1", "TEXTURE2"
MAX_PATCH_NAMES = 32_767  # vanilla reads their numbers as signed

_COUNT = struct.Struct("<I")
# The layouts of a texture and of each of its patches. Strife drops the fields that nothing uses.
_LAYOUTS = {
    False: (struct.Struct("<8s4sHH4xH"), struct.Struct("<hhH4x")),
    True: (struct.Struct("<8s4sHHH"), struct.Struct("<hhH")),
}


class Definition(NamedTuple):
    """A texture. Each patch is its x, its y and its name, which is empty if PNAMES is too short.

    Only ports read `flags`, which hold a scale.
    """

    width: int
    height: int
    patches: list[tuple[int, int, str]]
    flags: bytes = bytes(4)


def _name(stored: bytes) -> str:
    return stored.partition(b"\0")[0].upper().decode("latin-1")


def _table(data: bytes, record: str) -> list[Any]:
    """Read a 32-bit count, followed by that many records."""
    stop = _COUNT.size + int.from_bytes(data[: _COUNT.size], "little") * struct.calcsize(record)
    if stop > len(data):
        raise BspforgeError("it ends inside its list")
    return [value for (value,) in struct.iter_unpack(record, data[_COUNT.size : stop])]


def patch_names(data: bytes) -> list[str]:
    return list(map(_name, _table(data, "8s")))


def stored_textures(data: bytes) -> list[tuple[str, memoryview]]:
    """Each texture's name, and the lump from its definition on."""
    return [(_name(data[at : at + 8]), memoryview(data)[at:]) for at in _table(data, "<I")]


def texture_names(data: bytes) -> list[str]:
    """Those that a TEXTURE1 or TEXTURE2 lump defines; none if it is damaged."""
    try:
        return [name for name, _ in stored_textures(data)]
    except BspforgeError:
        return []


def read_definition(stored: Buffer, known: Sequence[str], *, strife: bool) -> Definition:
    """`known` is PNAMES."""
    head, part = _LAYOUTS[strife]
    try:
        _, flags, width, height, count = head.unpack_from(stored)
        parts = [part.unpack_from(stored, head.size + i * part.size) for i in range(count)]
    except struct.error:
        raise BspforgeError("its definition runs past the lump's end") from None
    patches = [(x, y, known[n] if n < len(known) else "") for x, y, n in parts]
    return Definition(width, height, patches, flags)


def encode_patch_names(names: Sequence[str]) -> bytes:
    if len(names) > MAX_PATCH_NAMES:
        raise BspforgeError(
            f"the textures need {len(names):,} patches; the limit is {MAX_PATCH_NAMES:,}"
        )
    return _COUNT.pack(len(names)) + b"".join(n.encode("latin-1").ljust(8, b"\0") for n in names)


def encode_textures(
    textures: Mapping[str, Definition], numbers: Mapping[str, int], *, strife: bool
) -> bytes:
    """`numbers` are the patches' places in PNAMES."""
    head, part = _LAYOUTS[strife]
    records = [
        head.pack(name.encode("latin-1"), flags, width, height, len(patches))
        + b"".join(part.pack(x, y, numbers[patch]) for x, y, patch in patches)
        for name, (width, height, patches, flags) in textures.items()
    ]
    starts = list(accumulate(map(len, records), initial=_COUNT.size * (len(records) + 1)))
    return b"".join([*map(_COUNT.pack, (len(records), *starts[:-1])), *records])

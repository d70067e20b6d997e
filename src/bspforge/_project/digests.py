"""Hashes that tell whether anything has changed since the last run."""

import hashlib
from collections.abc import Iterable

from bspforge._base.errors import located, printable
from bspforge._base.files import Buffer, open_file
from bspforge._base.wad import Lump


def digest(parts: Iterable[Buffer | str]) -> str:
    found = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="backslashreplace") if isinstance(part, str) else part
        found.update(b"%d:" % len(data))
        found.update(data)
    return found.hexdigest()


def map_digest(lumps: list[Lump]) -> str:
    """It is the same under any marker's name."""
    marker, *rest = lumps
    return digest([marker.data, *(part for lump in rest for part in (lump.name, lump.data))])


def file_digest(path: str) -> str:
    with located(printable(path)), open_file(path) as (file, _):
        return hashlib.file_digest(file, "sha256").hexdigest()

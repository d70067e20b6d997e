"""Lumps of fixed-size records, read a column at a time."""

import struct
from array import array

from bspforge._archive.files import Buffer
from bspforge._errors import BspforgeError


class Layout:
    """A record's fields in order, as `struct` codes."""

    def __init__(self, record: str, **fields: str) -> None:
        self.record = record
        self.fields: dict[str, tuple[int, str]] = {}
        self.size = 0
        for name, code in fields.items():
            self.fields[name] = self.size, code
            self.size += struct.calcsize(code)


class Table:
    """Records in their stored form, so that whatever is not changed stays byte for byte."""

    def __init__(self, lump: str, layout: Layout, data: Buffer) -> None:
        if len(data) % layout.size:
            raise BspforgeError(
                f"{lump} ends inside {layout.record} {len(data) // layout.size}: "
                f"{len(data):,} bytes are no whole number of {layout.size}-byte records"
            )
        self.layout = layout
        self.data = data

    def __len__(self) -> int:
        return len(self.data) // self.layout.size

    def truncate(self, count: int) -> None:
        self.data = self.data[: count * self.layout.size]

    def column(self, field: str) -> "array[int]":
        offset, code = self.layout.fields[field]
        values = array(code)
        values.frombytes(self.data)
        return values[offset // values.itemsize :: self.layout.size // values.itemsize]

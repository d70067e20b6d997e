"""Lumps of fixed-size records, read a column at a time and edited in place."""

import struct
from array import array
from collections.abc import Collection, Iterable

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._base.files import Buffer


def from_fixed(value: int) -> float:
    """A 16.16 number as the shortest decimal that gives it, so that 0.1 is read back as 0.1."""
    decimals = (round(value / 65536, places) for places in range(6))
    return next(decimal for decimal in decimals if round(decimal * 65536) == value)


class Layout:
    """A record's fields in order, as `struct` codes."""

    def __init__(self, record: str, **fields: str) -> None:
        self.record = record
        self.fields: dict[str, tuple[int, str]] = {}
        self.size = 0
        for name, code in fields.items():
            self.fields[name] = self.size, code
            self.size += struct.calcsize(code)
        self.blank = bytes(self.size)


class Table:
    """Records in their stored form, so that whatever is not changed stays byte for byte."""

    def __init__(self, lump: str, layout: Layout, data: Buffer | bytearray) -> None:
        if len(data) % layout.size:
            raise BspforgeError(
                f"{lump} ends inside {layout.record} {len(data) // layout.size}: "
                f"{len(data):,} bytes are no whole number of {layout.size}-byte records"
            )
        self.lump = lump
        self.layout = layout
        self.data: Buffer | bytearray = data

    @property
    def edited(self) -> bool:
        return isinstance(self.data, bytearray)

    def __len__(self) -> int:
        return len(self.data) // self.layout.size

    def column(self, field: str) -> "array[int]":
        offset, code = self.layout.fields[field]
        size = struct.calcsize(code)
        return array(
            code, _core.move_fields(self.data, self.layout.size, [(offset, 0, size)], size)
        )

    def values(self, field: str) -> frozenset[int]:
        """The values that occur in a column."""
        return frozenset(_core.distinct_values(self.column(field)))

    def texts(self, field: str) -> list[bytes]:
        """A column of names, as an engine compares them."""
        offset, code = self.layout.fields[field]
        rest = self.layout.size - offset - struct.calcsize(code)
        rows = struct.iter_unpack(f"{offset}x{code}{rest}x", self.data)
        return [text.partition(b"\0")[0].upper() for (text,) in rows]

    def repacked(self, layout: Layout) -> bytearray:
        """The records in another layout. Its fields are cut down, or filled up with zeros."""
        moves = []
        for field in layout.fields.keys() & self.layout.fields.keys():
            (old, old_code), (new, new_code) = self.layout.fields[field], layout.fields[field]
            moves.append((old, new, min(struct.calcsize(old_code), struct.calcsize(new_code))))
        return bytearray(_core.move_fields(self.data, self.layout.size, moves, layout.size))

    def place(self, number: int) -> str:
        """What an error about a record starts with, where its number is not enough to find it."""
        return ""

    def record(self, number: int) -> bytes:
        return bytes(self.data[number * self.layout.size : (number + 1) * self.layout.size])

    def get(self, number: int, field: str) -> int:
        offset, code = self.layout.fields[field]
        value: int = struct.unpack_from(code, self.data, number * self.layout.size + offset)[0]
        return value

    def get_bytes(self, number: int, field: str) -> bytes:
        offset, code = self.layout.fields[field]
        value: bytes = struct.unpack_from(code, self.data, number * self.layout.size + offset)[0]
        return value

    def _editable(self) -> bytearray:
        if not isinstance(self.data, bytearray):
            self.data = bytearray(self.data)
        return self.data

    def set(self, number: int, **values: int | bytes) -> None:
        for field, value in values.items():
            offset, code = self.layout.fields[field]
            struct.pack_into(code, self._editable(), number * self.layout.size + offset, value)

    def set_column(self, field: str, values: Iterable[int]) -> None:
        offset, code = self.layout.fields[field]
        new = array(code, values)
        if new != self.column(field):
            with memoryview(self._editable()) as data, data.cast(code) as words:  # type: ignore[call-overload]
                words[offset // new.itemsize :: self.layout.size // new.itemsize] = new

    def read_as(self, field: str, numbers: Iterable[int], value: int) -> None:
        """Make some records read as `value` without counting as an edit, so the lump is kept."""
        for number in numbers:
            self.set(number, **{field: value})
        self.data = bytes(self.data)

    def append(self, record: bytes, **changes: int | bytes) -> int:
        self._editable().extend(record)
        self.set(len(self) - 1, **changes)
        return len(self) - 1

    def truncate(self, count: int) -> None:
        del self._editable()[count * self.layout.size :]

    def duplicate(self, number: int, **changes: int | bytes) -> int:
        """Appends a copy of a record, and returns its number."""
        return self.append(self.record(number), **changes)

    def add(self) -> int:
        """Appends a record with the format's defaults, and returns its number."""
        return self.append(self.layout.blank)

    def remove(self, numbers: Collection[int]) -> None:
        """Remove records; later ones move up. The caller renumbers the references to them."""
        for number in sorted(numbers, reverse=True):
            del self._editable()[number * self.layout.size : (number + 1) * self.layout.size]

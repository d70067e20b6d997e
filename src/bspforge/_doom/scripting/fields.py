"""The records' attributes. Each kind turns values into a table's fields, or says why it cannot."""

from __future__ import annotations

import operator
import re
import struct
from collections.abc import Iterable, Sequence, Sized
from typing import TYPE_CHECKING, Any, Generic, Self, SupportsFloat, TypeVar, overload

from bspforge._base.errors import BspforgeError
from bspforge._doom.map.flags import Flags, linedef_flags, thing_flags
from bspforge._doom.map.model import TWO_SIDED
from bspforge._doom.map.table import from_fixed

if TYPE_CHECKING:
    from bspforge._doom.scripting.tables import MapRecord

Read = TypeVar("Read")
Written = TypeVar("Written")

# A table's fields, with what is to be stored in each.
Stored = dict[str, int | bytes]

_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")  # how a name reads where it is not UTF-8
_FORMAT_TITLES = {"doom": "Doom's format", "hexen": "Hexen's format", "udmf": "UDMF"}


class EditError(BspforgeError, ValueError):
    """A script asks for what the map cannot hold. The text names the record."""


class Refusal(Exception):
    """Why a field cannot take a value. The field adds the record and the value."""


class Field(Generic[Read, Written]):
    """An attribute that is stored in the table's `field`, by default the one of its own name."""

    def __init__(self, doc: str, field: str = "") -> None:
        self.__doc__, self.field = doc, field

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.field = name, self.field or name

    def read(self, record: MapRecord) -> Read:
        raise NotImplementedError

    def stored(self, record: MapRecord, value: Written) -> Stored:
        """What to put in the table for this value. Raises Refusal if it does not fit."""
        raise NotImplementedError

    @overload
    def __get__(self, record: None, owner: type) -> Self: ...
    @overload
    def __get__(self, record: MapRecord, owner: type) -> Read: ...
    def __get__(self, record: MapRecord | None, owner: type) -> Self | Read:
        return self if record is None else self.read(record)

    def __set__(self, record: MapRecord, value: Written) -> None:
        try:
            stored = self.stored(record, value)
        except Refusal as reason:
            raise record._error(f"{self.name} cannot be {value!r}: {reason}") from None
        record._store(stored)


def _title(record: MapRecord) -> str:
    return _FORMAT_TITLES[record._map.format.name]


def _whole(value: Any, code: str, record: MapRecord) -> int:
    """The value as an integer that fits the `struct` code. A float without a fraction will do."""
    try:
        number = (
            int(value) if isinstance(value, float) and value % 1 == 0 else operator.index(value)
        )
    except TypeError:
        raise Refusal(f"{_title(record)} holds a whole number there") from None
    count = 1 << 8 * struct.calcsize(code)
    low = -count // 2 if code.islower() else 0
    if not low <= number < low + count:
        raise Refusal(f"{_title(record)} holds {low} to {low + count - 1}")
    return number


def _read_number(record: MapRecord, field: str) -> int:
    """A field's value, or 0 in a format that lacks the field."""
    return record._get(field) if field in record._table.layout.fields else 0


def _stored_number(record: MapRecord, field: str, value: float) -> Stored:
    if place := record._table.layout.fields.get(field):
        return {field: _whole(value, place[1], record)}
    if value != 0:
        raise Refusal(f"a {record._table.layout.record} has none in {_title(record)}")
    return {}


class Number(Field[int, int]):
    def read(self, record: MapRecord) -> int:
        return _read_number(record, self.field)

    def stored(self, record: MapRecord, value: int) -> Stored:
        return _stored_number(record, self.field, value)


class Tag(Number):
    def read(self, record: MapRecord) -> int:
        return max(super().read(record), 0)  # UDMF has -1 for none

    def stored(self, record: MapRecord, value: int) -> Stored:
        stored = super().stored(record, value)
        if value < 0:
            raise Refusal("a tag is not negative; 0 is none")
        return {} if value == self.read(record) else stored


class LinedefTag(Tag):
    def stored(self, record: MapRecord, value: int) -> Stored:
        stored, level = super().stored(record, value), record._map
        if not stored or not level.format.is_text:
            return stored
        if level.has_doom_specials:  # UDMF then wants the tag in both keys
            return stored | {"arg0": stored[self.field]}
        # With Hexen's specials 0 is an id like any other.
        return {self.field: -1} if level.has_hexen_specials and not value else stored


class Coordinate(Field[float, float]):
    """A coordinate: whole in the binary formats, and in UDMF 16.16, as the engines hold it."""

    def read(self, record: MapRecord) -> float:
        whole, fraction = (_read_number(record, self.field + part) for part in ("", "_fraction"))
        return from_fixed(whole << 16 | fraction) if fraction else whole

    def stored(self, record: MapRecord, value: float) -> Stored:
        if not record._map.format.is_text:
            return _stored_number(record, self.field, value)
        if not isinstance(value, SupportsFloat) or not -32768 <= float(value) < 32768:
            raise Refusal("engines hold numbers from -32768 to below 32768")
        whole, fraction = divmod(min(round(float(value) * 65536), 2**31 - 1), 65536)
        return {self.field: whole, f"{self.field}_fraction": fraction}


class Name(Field[str, str]):
    """The name of a texture or flat: in upper case in a binary map, and in UDMF as written."""

    def read(self, record: MapRecord) -> str:
        name = record._table.get_bytes(record.index, self.field).partition(b"\0")[0]
        if record._map.format.is_text:
            return name.decode(errors="surrogateescape")
        return name.upper().decode("latin-1")

    def stored(self, record: MapRecord, value: str) -> Stored:
        if value == self.read(record):
            return {}
        if (
            not isinstance(value, str)
            or not _ESCAPED_BYTE.sub("?", value).isprintable()
            or not value
        ):
            raise Refusal('it must be a name, or "-" for none')
        if record._map.format.is_text:
            return {self.field: value.encode(errors="surrogateescape")}
        if len(value) > 8 or not value.isascii():
            raise Refusal(f"{_title(record)} holds names of up to 8 ASCII characters")
        return {self.field: value.upper().encode().ljust(8, b"\0")}


class Arguments(Field[tuple[int, ...], Sequence[int]]):
    """A special's five arguments. Fewer may be given; the rest are 0."""

    def read(self, record: MapRecord) -> tuple[int, ...]:
        if record._map.format.is_text:
            return tuple(record._get(f"arg{i}") for i in range(5))
        has_args = record._map.has_args
        return tuple(record._table.get_bytes(record.index, "args") if has_args else bytes(5))

    def stored(self, record: MapRecord, value: Sequence[int]) -> Stored:
        if not isinstance(value, Sized) or len(value) > 5:
            raise Refusal("it must be a sequence of up to five numbers")
        is_text = record._map.format.is_text
        numbers = [_whole(each, "i" if is_text else "B", record) for each in value]
        numbers += [0] * (5 - len(numbers))
        if is_text:
            return {f"arg{i}": number for i, number in enumerate(numbers)}
        if record._map.has_args:
            return {"args": bytes(numbers)}
        if any(numbers):
            raise Refusal(f"there are no arguments in {_title(record)}")
        return {}


class FlagSet(Field[frozenset[str], Iterable[str]]):
    """A set of flags, by UDMF's names. Bits that have no name stay as they are."""

    def _known(self, record: MapRecord) -> Flags:
        of_format = thing_flags if record._table is record._map.things else linedef_flags
        return of_format(record._map.format.name)

    def _names(self, record: MapRecord, bits: int) -> set[str]:
        return {name for name, (mask, value) in self._known(record).items() if bits & mask == value}

    def read(self, record: MapRecord) -> frozenset[str]:
        names = self._names(record, record._get("flags"))
        # Hexen's format has no way to say "no trigger", and uses its first for a plain line.
        if "playercross" in names and record._map.has_args and not record._get("special"):
            names.remove("playercross")
        return frozenset(names)

    def stored(self, record: MapRecord, value: Iterable[str]) -> Stored:
        if isinstance(value, str) or not isinstance(value, Iterable):
            raise Refusal("it must be a set of names")
        wanted, known, bits = set(value), self._known(record), record._get("flags")
        if unknown := wanted.difference(known):
            raise Refusal(
                f"{_title(record)} has {', '.join(known)}, but no {min(map(str, unknown))}"
            )
        if wanted == self.read(record):
            return {}
        for mask, _ in known.values():
            bits &= ~mask
        for name, (mask, on) in known.items():
            is_inverted = not on and mask.bit_count() == 1
            bits |= on if name in wanted else mask * is_inverted
        held = self._names(record, bits)
        if not wanted <= held:
            raise Refusal(f"in {_title(record)} a linedef has one trigger only")
        if extra := held - wanted - {"playercross"}:
            tied = " and ".join(name for name in known if known[name] == known[min(extra)])
            raise Refusal(f"in {_title(record)} {tied} go together; give both or neither")
        return {"flags": bits}


class Reference(Field[Read, Written]):
    """A record of another kind, given as itself or by its index."""

    def __init__(self, doc: str, kind: str) -> None:
        super().__init__(doc)
        self._kind = kind

    def read(self, record: MapRecord) -> Any:
        number, others = record._get(self.field), record._sibling(self._kind)
        if not 0 <= number < len(others):
            raise record._error(f"its {self.name} is {self._kind} {number}, which does not exist")
        return others[number]

    def stored(self, record: MapRecord, value: Written) -> Stored:
        return {self.field: record._sibling(self._kind)._index_of(value)}


class BackSide(Reference[Read, Written]):
    """A linedef's back sidedef, or None. The flag "twosided" comes and goes with it."""

    def _is_absent(self, record: MapRecord) -> bool:
        return record._get(self.field) == record._map.no_sidedef

    def read(self, record: MapRecord) -> Any:
        return None if self._is_absent(record) else super().read(record)

    def stored(self, record: MapRecord, value: Written) -> Stored:
        absent: Stored = {self.field: record._map.no_sidedef}
        stored = absent if value is None else super().stored(record, value)
        if (value is None) == self._is_absent(record):
            return stored
        flags = record._get("flags") & ~TWO_SIDED
        return stored | {"flags": flags if value is None else flags | TWO_SIDED}

"""A map's tables as sequences of records, which keep their identity as others come and go."""

from __future__ import annotations

import operator
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, NoReturn, SupportsIndex, TypeVar, overload

from bspforge._base.errors import printable
from bspforge._doom.map.model import Map
from bspforge._doom.map.polyobjects import is_polyobject_thing
from bspforge._doom.map.table import Table
from bspforge._doom.scripting.fields import EditError, Refusal, Stored
from bspforge._doom.scripting.staleness import may_change_build_input

# For each kind of record, the kind that names it, and in which fields.
_NAMED_BY = {
    "vertex": ("linedef", ("start", "end")),
    "sidedef": ("linedef", ("front", "back")),
    "sector": ("sidedef", ("sector",)),
}


class Uncopyable:
    """Makes `copy` and `pickle` fail with a clear message."""

    __slots__ = ()

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a Wad and its maps and records cannot be copied or pickled; "
            "save it, and use load_wad for each copy"
        )


class Edits:
    """What the tables of one level share.

    Attributes:
        place: The file and the map, for errors.
        version: It rises with each edit that may change the tree or the reject.
    """

    def __init__(self, level: Map, place: str) -> None:
        self.map, self.place = level, place
        self.tables: dict[str, Records[Any]] = {}
        self.version = 0

    def remove_marked(self) -> None:
        """Each kind goes before those that it names."""
        for kind in "thing", "linedef", "sidedef", "vertex", "sector":
            records = self.tables[kind]
            marked = (records._record(records, key) for key in records._marked)
            records.remove(*filter(records.__contains__, marked))
            records._marked.clear()


class MapRecord:
    """Stands for one record of a level. Two that stand for the same one are equal."""

    __slots__ = ("_key", "_records")

    def __init__(self, records: Records[Any], key: int) -> None:
        self._records, self._key = records, key

    @property
    def index(self) -> int:
        """Its number, as editors show it. It falls when an earlier record is removed."""
        return self._records._index_of_key(self._key)

    @property
    def removed(self) -> bool:
        """Whether it is gone. Set to True, it goes at the next save; no number changes yet."""
        return self not in self._records or self._key in self._records._marked

    @removed.setter
    def removed(self, value: bool) -> None:
        key = self._records._keys[self.index]  # refuses one that is gone
        (self._records._marked.add if value else self._records._marked.discard)(key)

    @property
    def _map(self) -> Map:
        return self._records._edits.map

    @property
    def _table(self) -> Table:
        return self._records._table

    def _sibling(self, kind: str) -> Records[Any]:
        return self._records._edits.tables[kind]

    def _get(self, field: str) -> int:
        return self._table.get(self.index, field)

    def _store(self, stored: Stored) -> None:
        """Put values in the table. Storing the value that is there already is no edit."""
        table, index = self._table, self.index
        for field, value in stored.items():
            get = table.get_bytes if isinstance(value, bytes) else table.get
            if get(index, field) != value:
                self._records._edits.version += may_change_build_input(table, index, field, value)
                table.set(index, **{field: value})

    def _error(self, text: str) -> EditError:
        return self._records._error(f"{self._table.layout.record} {self.index}: {text}")

    def __eq__(self, other: object) -> bool:
        is_sibling = isinstance(other, MapRecord) and other._records is self._records
        return is_sibling and hash(other) == hash(self)

    def __hash__(self) -> int:
        return self._key

    def __repr__(self) -> str:
        number = self.index if self in self._records else "(removed)"
        return f"<{self._table.layout.record} {number} of {self._map.name}>"


R = TypeVar("R", bound=MapRecord)


class Records(Uncopyable, Sequence[R]):
    """The records of one kind. A loop over them may add and remove some; it sees no new ones."""

    _kind: ClassVar[str]
    _record: type[R]

    def __init__(self, edits: Edits, count: int | None = None) -> None:
        """Records past `count` are a node builder's, and go at the first addition or removal."""
        self._edits, self._table = edits, edits.map.tables[self._kind]
        self._next_key = len(self._table) if count is None else count
        self._keys = list(range(self._next_key))  # ascending; a record keeps its key for good
        self._saved_keys = self._keys[:]  # as they were at the last load or save
        self._marked: set[int] = set()  # the keys of those that go at the next save
        edits.tables[self._kind] = self

    def _adopt_saved_table(self, count: int, *, renumbered: bool) -> None:
        """Go on with the first `count` records of the saved map's table.

        A build adds and drops records only at the end, unless it has `renumbered` them all.
        """
        self._table = self._edits.map.tables[self._kind]
        del self._keys[0 if renumbered else count :]
        first, self._next_key = self._next_key, self._next_key + count - len(self)
        self._keys += range(first, self._next_key)
        self._saved_keys = self._keys[:]

    def _error(self, text: str) -> EditError:
        return EditError(f"{self._edits.place}: {printable(text)}")

    def _find(self, key: int) -> int | None:
        keys = self._keys
        index = key if key < len(keys) and keys[key] == key else bisect_left(keys, key)
        return index if index < len(keys) and keys[index] == key else None

    def _index_of_key(self, key: int) -> int:
        if (index := self._find(key)) is None:
            raise self._error(f"this {self._kind} has been removed")
        return index

    def _index_of(self, given: object) -> int:
        """The index of a record that is given as itself or as a number. Raises Refusal."""
        if given in self and isinstance(given, MapRecord):
            return given.index
        if isinstance(given, SupportsIndex) and 0 <= (index := given.__index__()) < len(self):
            return index
        raise Refusal(f"that is none of this map's {len(self):,} {self._kind} records")

    def _checked_index(self, given: object) -> int:
        try:
            return self._index_of(given)
        except Refusal as reason:
            raise self._error(f"{given!r}: {reason}") from None

    def __len__(self) -> int:
        return len(self._keys)

    def __contains__(self, record: object) -> bool:
        is_own = isinstance(record, MapRecord) and record._records is self
        return is_own and self._find(hash(record)) is not None

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> list[R]: ...
    def __getitem__(self, index: int | slice) -> R | list[R]:
        if isinstance(index, slice):
            return [self._record(self, key) for key in self._keys[index]]
        if not isinstance(index, SupportsIndex):
            raise TypeError(f"a {self._kind}'s index is a whole number, not {index!r}")
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(
                f"{self._edits.place}: there is no {self._kind} {index}; it has {len(self):,}"
            )
        return self._record(self, self._keys[index])

    def __iter__(self) -> Iterator[R]:
        return (record for record in self[:] if record in self)

    def __reversed__(self) -> Iterator[R]:
        return (record for record in self[::-1] if record in self)

    def __repr__(self) -> str:
        return f"<{len(self):,} {self._kind} records of {self._edits.map.name}>"

    def _before_resizing(self) -> None:
        if len(self._table) > len(self):
            self._table.truncate(len(self))
        self._edits.version += self._kind != "thing"

    def _add(self, **values: object) -> R:
        """Append a record with these fields. If a value is refused, nothing is added."""
        if len(self) >= (most := self._edits.map.most_records):
            raise self._error(f"its format holds no more than {most:,} {self._kind} records")
        beyond = [self._table.record(i) for i in range(len(self), len(self._table))]
        self._before_resizing()
        index = self._table.add()
        self._keys.append(self._next_key)
        self._next_key += 1
        record = self[index]
        try:
            for name, value in values.items():
                setattr(record, name, value)
        except EditError:
            self._table.remove([index])
            self._keys.pop()
            for stored in beyond:
                self._table.append(stored)
            raise
        return record

    def remove(self, *records: R | int) -> None:
        """Remove records. Later ones move up, and references to them are renumbered.

        One call with many records is quicker than many calls.

        Raises:
            BspforgeError: Another record still names one of them. Nothing is removed then.
        """
        if any(isinstance(each, Iterable) and not isinstance(each, str) for each in records):
            raise self._error("remove takes each record as an argument; write remove(*records)")
        if not (gone := set(map(self._checked_index, records))):
            return
        kind, fields = _NAMED_BY.get(self._kind, (self._kind, ()))
        users = self._edits.map.tables[kind]
        for field in fields:
            if not gone.isdisjoint(numbers := users.column(field)):
                user = next(i for i, number in enumerate(numbers) if number in gone)
                reason = f"{kind} {user} has it as its {field}"
                raise self._error(f"{self._kind} {numbers[user]} cannot be removed: {reason}")
        self._before_resizing()
        order, count = sorted(gone), len(self)
        if self._kind == "thing":
            types = (self._table.get(index, "type") for index in order)
            self._edits.version += any(map(is_polyobject_thing, types))
        for field in fields:
            numbers = users.column(field)
            users.set_column(field, [n - bisect_left(order, n) * (n < count) for n in numbers])
        self._table.remove(order)
        for index in reversed(order):
            del self._keys[index]

    def _saved_indices(self) -> list[int | None]:
        """For each record, its number at the last load or save; None if it was added since."""
        indices = {key: index for index, key in enumerate(self._saved_keys)}
        return [indices.get(key) for key in self._keys]

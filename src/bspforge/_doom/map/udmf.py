"""The codec for UDMF: which of TEXTMAP's keys are which fields, and what a fault is called."""

import re
import struct
from collections.abc import Collection, Iterable, Iterator, Sequence

from bspforge import _core
from bspforge._base.errors import BspforgeError, printable
from bspforge._base.files import Buffer
from bspforge._base.findings import MOST_LISTED, warning
from bspforge._doom.map.flags import TEXT_LINEDEF_FLAGS, TEXT_THING_FLAGS
from bspforge._doom.map.formats import Decoded
from bspforge._doom.map.table import Layout, Table, from_fixed
from bspforge._doom.map.udmf_writer import Splice, Value, spliced, with_values

MAX_BYTES = 256 * 2**20
MAX_RECORDS = 2_000_000  # of each kind

DOOM_NAMESPACES = frozenset(
    {"doom", "heretic", "strife", "zdoomtranslated", "woof", "edge-classic"}
)
HEXEN_NAMESPACES = frozenset({"hexen", "zdoom", "eternity", "vavoom", "dsda"})

# In the order of ValueKind, Need and FaultKind in core/text/scanner.hpp.
_INTEGER, _FIXED, _FLAG, _STRING = range(4)
_LENIENT, _CHECKED, _REQUIRED = range(3)
_FAULTS = (
    "expected the name of a key or block, but found {found}",
    "expected = after {subject}, but found {found}",
    "expected a value for {subject}, but found {found}",
    "expected ; after the value of {subject}, but found {found}",
    "a string is never closed",
    "a comment is never closed",
    "the {subject} block has no closing }} before {found}",
    "{block} {record} has no {key}",
    "{key} of {block} {record} must be {kind}, not {found}",
    "{key} of {block} {record} is {found}, which is outside {range}",
    "there are more than {limit:,} {block} blocks, which is the limit",
    "{found} is no name by UDMF's rules, and some ports refuse it",
    "{found} belongs to no key or block, and some ports refuse it",
)
_KIND_NAMES = ("a whole number", "a number", "true or false", "a string in quotes")
_SHOWN_BYTES = 40
_UNSET = -1  # in the field of a string that the block lacks

REPEATS, PLAYER_USES = TEXT_LINEDEF_FLAGS["repeatspecial"], TEXT_LINEDEF_FLAGS["playeruse"]


class _Key:
    """One key of a block, and the field that it is read into.

    `value` is the default, or a flag's bit. `need` says how strictly the key is checked; only the
    keys that shape the map are checked at all.
    """

    def __init__(
        self, name: str, field: str, kind: int = _INTEGER, need: int = _LENIENT, value: int = 0
    ) -> None:
        self.name, self.field, self.kind, self.need = name, field, kind, need
        self.value = _UNSET if kind == _STRING else value


class _Block:
    """One kind of block. Each field takes 32 bits; a 16.16 one has the fraction first."""

    def __init__(self, name: str, *keys: _Key) -> None:
        self.name, self.keys = name, keys
        codes: dict[str, str] = {}
        for key in keys:
            if key.kind == _FIXED:
                codes[f"{key.field}_fraction"] = "H"
            codes[key.field] = "h" if key.kind == _FIXED else "i"
        self.layout = Layout(name, **codes)
        self.words = words = {field: at // 4 for field, (at, _) in self.layout.fields.items()}
        self.schema = _core.TextBlock(
            name, [_core.TextKey(k.name, k.kind, k.need, words[k.field], k.value) for k in keys]
        )


_BLOCKS = (
    _Block("", _Key("namespace", "namespace", _STRING)),
    _Block("vertex", _Key("x", "x", _FIXED, _REQUIRED), _Key("y", "y", _FIXED, _REQUIRED)),
    _Block(
        "linedef",
        _Key("v1", "start", need=_REQUIRED),
        _Key("v2", "end", need=_REQUIRED),
        _Key("sidefront", "front", need=_CHECKED, value=-1),
        _Key("sideback", "back", need=_CHECKED, value=-1),
        *(
            _Key(name, "flags", _FLAG, _CHECKED if name == "twosided" else _LENIENT, bit)
            for name, bit in TEXT_LINEDEF_FLAGS.items()
        ),
        _Key("special", "special"),
        _Key("id", "tag"),
        *(_Key(f"arg{i}", f"arg{i}") for i in range(5)),
    ),
    _Block(
        "sidedef",
        _Key("sector", "sector", need=_REQUIRED),
        _Key("texturemiddle", "middle", _STRING),
        _Key("texturetop", "upper", _STRING),
        _Key("texturebottom", "lower", _STRING),
        _Key("offsetx", "x"),
        _Key("offsety", "y"),
    ),
    _Block(
        "sector",
        _Key("heightfloor", "floor"),
        _Key("heightceiling", "ceiling"),
        _Key("texturefloor", "floor_flat", _STRING),
        _Key("textureceiling", "ceiling_flat", _STRING),
        _Key("lightlevel", "light", value=160),
        _Key("special", "special"),
        _Key("id", "tag"),
    ),
    _Block(
        "thing",
        _Key("x", "x", _FIXED),
        _Key("y", "y", _FIXED),
        _Key("angle", "angle"),
        _Key("type", "type"),
        _Key("id", "id"),
        *(_Key(name, "flags", _FLAG, value=bit) for name, bit in TEXT_THING_FLAGS.items()),
        _Key("height", "z", _FIXED),
        _Key("special", "special"),
        *(_Key(f"arg{i}", f"arg{i}") for i in range(5)),
    ),
)


def _place(text: Buffer, offset: int) -> str:
    before = bytes(text[:offset])
    breaks = before.count(b"\n") + before.count(b"\r") - before.count(b"\r\n")
    return f"TEXTMAP line {breaks + 1}: "


def _excerpt(text: Buffer, start: int, stop: int) -> str:
    if start == stop:
        return "the end of the text"
    shown = bytes(text[start : min(stop, start + _SHOWN_BYTES)]).decode(errors="replace")
    return printable(shown) + "..." * (stop - start > _SHOWN_BYTES)


def _explain(text: Buffer, fault: _core.TextFault) -> str:
    block = _BLOCKS[fault.block]
    key = block.keys[fault.key]
    message = _FAULTS[fault.kind].format(
        subject=_excerpt(text, *fault.subject),
        found=_excerpt(text, *fault.found),
        block=block.name,
        record=fault.record,
        key=key.name,
        kind=_KIND_NAMES[key.kind],
        range="-32768..32767" if key.kind == _FIXED else "32 bits",
        limit=MAX_RECORDS,
    )
    return _place(text, fault.subject[0]) + message


_NEW = -1  # the source of a record that was made from nothing
_ALWAYS_WRITTEN = ("x", "y", "v1", "v2", "sector", "type", "texturefloor", "textureceiling")


class TextTable(Table):
    """One kind of block. A string's field holds an index into the text's list of names.

    Each record remembers the block that it was read or copied from, so that only the keys that
    differ from that block need to be written.
    """

    def __init__(
        self, block: _Block, rows: bytes, spans: bytes, names: list[bytes], text: Buffer
    ) -> None:
        super().__init__("TEXTMAP", block.layout, rows)
        self._block, self._read, self._spans, self._names = block, rows, spans, names
        self.text = text
        self._kept: Sequence[int] = range(len(self))  # the blocks of the first records
        self._copied: list[int] = []  # the sources of those that were added after them

    def _name(self, index: int) -> bytes:
        return b"-" if index == _UNSET else self._names[index]

    def texts(self, field: str) -> list[bytes]:
        return [self._name(index).upper() for index in self.column(field)]

    def get_bytes(self, number: int, field: str) -> bytes:
        return self._name(self.get(number, field))

    def set(self, number: int, **values: int | bytes) -> None:
        for field, value in values.items():
            if isinstance(value, bytes):
                self._names.append(value)
                value = len(self._names) - 1
            super().set(number, **{field: value})

    def duplicate(self, number: int, **changes: int | bytes) -> int:
        added = number - len(self._kept)
        self._copied.append(self._kept[number] if added < 0 else self._copied[added])
        return super().duplicate(number, **changes)

    def add(self) -> int:
        self._copied.append(_NEW)
        return self.append(self._default_record())

    def remove(self, numbers: Collection[int]) -> None:
        super().remove(numbers)
        self._kept = kept = list(self._kept)
        for number in sorted(numbers, reverse=True):
            if number < len(kept):
                del kept[number]
            else:
                del self._copied[number - len(kept)]

    def span(self, block: int) -> tuple[int, int]:
        """Where a block lies in TEXTMAP, from its name to its closing brace."""
        return struct.unpack_from("2I", self._spans, 8 * block)

    def place(self, number: int) -> str:
        return _place(self.text, self.span(number)[0])

    def _default_record(self) -> bytes:
        words = {key.field: 0 if key.kind == _FLAG else key.value for key in self._block.keys}
        return struct.pack(f"{len(words)}i", *words.values())

    def _values(self, record: bytes) -> dict[str, Value]:
        words, values = memoryview(record).cast("i"), dict[str, Value]()
        for key in self._block.keys:
            word = words[self._block.words[key.field]]
            if key.kind == _STRING:
                values[key.name] = self._name(word)
            elif key.kind == _FLAG:
                values[key.name] = bool(word & key.value)
            else:
                values[key.name] = from_fixed(word) if key.kind == _FIXED else word
        return values

    def _text_of(self, number: int, source: int, newline: bytes) -> bytes:
        size, is_new = self.layout.size, source == _NEW
        read = self._default_record() if is_new else self._read[source * size : (source + 1) * size]
        old, new = self._values(read), self._values(self.record(number))
        forced = _ALWAYS_WRITTEN if is_new else ()
        differing = {key: v for key, v in new.items() if v != old[key] or key in forced}
        empty = newline.join([self._block.name.encode(), b"{", b"}"])
        block = empty if is_new else bytes(self.text[slice(*self.span(source))])
        return with_values(block, differing, newline)

    def splices(self, newline: bytes) -> Iterator[Splice]:
        """The changes to the text. Added blocks go after the last block of their kind."""
        size, count = self.layout.size, len(self._read) // self.layout.size
        for block in set(range(count)).difference(self._kept):
            yield *self.span(block), b""
        for number, block in enumerate(self._kept):
            if self.record(number) != self._read[block * size : (block + 1) * size]:
                yield *self.span(block), self._text_of(number, block, newline)
        end = self.span(count - 1)[1] if count else len(self.text)
        for number, source in enumerate(self._copied, len(self._kept)):
            yield end, end, 2 * newline + self._text_of(number, source, newline)


def _encode(tables: Iterable[Table]) -> dict[str, bytes]:
    edited = [table for table in tables if isinstance(table, TextTable) and table.edited]
    if not edited:
        return {}
    text = bytes(edited[0].text)
    newline = b"\r\n" if b"\r\n" in text else b"\n"
    return {"TEXTMAP": spliced(text, [each for table in edited for each in table.splices(newline)])}


def decode(text: Buffer) -> Decoded:
    if len(text) > MAX_BYTES:
        raise BspforgeError(f"TEXTMAP has {len(text):,} bytes; the limit is {MAX_BYTES:,}")
    if text[:2] in (b"\xff\xfe", b"\xfe\xff"):
        raise BspforgeError("TEXTMAP line 1: the text is UTF-16, but engines need UTF-8")
    schema = [block.schema for block in _BLOCKS]
    blocks, strings, tolerated, fault = _core.scan_text(text, schema, MAX_RECORDS, MOST_LISTED + 1)
    if fault:
        raise BspforgeError(_explain(text, fault))
    names = [re.sub(rb"(?s)\\(.)", rb"\1", s) if b"\\" in s else s for s in strings]
    tables = {
        block.name: TextTable(block, rows, spans, names, text)
        for block, (rows, spans) in zip(_BLOCKS, blocks, strict=True)
    }
    number = tables.pop("").get(0, "namespace")
    namespace = "" if number == _UNSET else names[number].decode("latin-1").lower()
    specials = dict.fromkeys(DOOM_NAMESPACES, "doom") | dict.fromkeys(HEXEN_NAMESPACES, "hexen")
    return Decoded(
        tables=tables,
        faults=[warning("irregular-udmf", _explain(text, each)) for each in tolerated],
        no_sidedef=-1,
        most_records=MAX_RECORDS,
        specials=specials.get(namespace),
        encode=_encode,
        namespace=namespace,
    )

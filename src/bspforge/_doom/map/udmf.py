"""UDMF's TEXTMAP as tables: which keys are read into which fields, and what a fault is called."""

import re
import struct

from bspforge import _core
from bspforge._base.errors import BspforgeError, printable
from bspforge._base.files import Buffer
from bspforge._base.findings import MOST_LISTED
from bspforge._doom.map.table import Layout, Table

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
_UNSET = -1  # of a string

# In the order of Doom's bits.
_LINE_FLAGS = (
    *("blocking", "blockmonsters", "twosided", "dontpegtop", "dontpegbottom", "secret"),
    *("blocksound", "dontdraw", "mapped", "passuse"),
)

REPEATS, PLAYER_USES = 1 << 16, 1 << 17

# As Hexen's bits.
_THING_FLAGS = {
    "skill2": 1,
    "skill3": 2,
    "skill4": 4,
    "ambush": 8,
    "single": 0x100,
    "coop": 0x200,
    "dm": 0x400,
}


class _Key:
    """`value` is the default, or a flag's bit. Only what shapes the map is more than lenient."""

    def __init__(
        self, name: str, field: str, kind: int = _INTEGER, need: int = _LENIENT, value: int = 0
    ) -> None:
        self.name, self.field, self.kind, self.need = name, field, kind, need
        self.value = _UNSET if kind == _STRING else value


class _Block:
    """Each field takes 32 bits; a 16.16 one is its fraction and then its whole part."""

    def __init__(self, name: str, *keys: _Key) -> None:
        self.name, self.keys = name, keys
        codes: dict[str, str] = {}
        for key in keys:
            if key.kind == _FIXED:
                codes[f"{key.field}_fraction"] = "H"
            codes[key.field] = "h" if key.kind == _FIXED else "i"
        self.layout = Layout(name, **codes)
        words = {field: offset // 4 for field, (offset, _) in self.layout.fields.items()}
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
            _Key(name, "flags", _FLAG, _CHECKED if name == "twosided" else _LENIENT, 1 << bit)
            for bit, name in enumerate(_LINE_FLAGS)
        ),
        _Key("repeatspecial", "flags", _FLAG, value=REPEATS),
        _Key("playeruse", "flags", _FLAG, value=PLAYER_USES),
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
        *(_Key(name, "flags", _FLAG, value=bit) for name, bit in _THING_FLAGS.items()),
    ),
)


def key_of(kind: str, field: str) -> str:
    return next(
        k.name for block in _BLOCKS for k in block.keys if (block.name, k.field) == (kind, field)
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


class TextTable(Table):
    """One kind of block. A string's field holds an index into `names`."""

    def __init__(
        self, layout: Layout, rows: bytes, spans: bytes, names: list[bytes], text: Buffer
    ) -> None:
        super().__init__("TEXTMAP", layout, rows)
        self._spans, self._names, self.text = spans, names, text

    def texts(self, field: str) -> list[bytes]:
        return [b"-" if i == _UNSET else self._names[i] for i in self.column(field)]

    def span(self, number: int) -> tuple[int, int]:
        """A block's bytes in TEXTMAP, from its name to its closing brace."""
        return struct.unpack_from("2I", self._spans, 8 * number)

    def place(self, number: int) -> str:
        return _place(self.text, self.span(number)[0])


def read_textmap(text: Buffer) -> tuple[str, dict[str, TextTable], list[str]]:
    """The namespace in lower case, a table for each kind of block, and the lapses in words."""
    if len(text) > MAX_BYTES:
        raise BspforgeError(f"TEXTMAP has {len(text):,} bytes; the limit is {MAX_BYTES:,}")
    if text[:2] in (b"\xff\xfe", b"\xfe\xff"):
        raise BspforgeError("TEXTMAP line 1: the text is UTF-16, but engines need UTF-8")
    schema = [block.schema for block in _BLOCKS]
    blocks, strings, lapses, fault = _core.scan_text(text, schema, MAX_RECORDS, MOST_LISTED + 1)
    if fault:
        raise BspforgeError(_explain(text, fault))
    names = [(re.sub(rb"(?s)\\(.)", rb"\1", s) if b"\\" in s else s).upper() for s in strings]
    tables = {
        block.name: TextTable(block.layout, rows, spans, names, text)
        for block, (rows, spans) in zip(_BLOCKS, blocks, strict=True)
    }
    number = tables.pop("").get(0, "namespace")
    namespace = "" if number == _UNSET else names[number].decode("latin-1").lower()
    return namespace, tables, [_explain(text, lapse) for lapse in lapses]

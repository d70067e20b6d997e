"""Changing some of TEXTMAP's blocks, and leaving all other text as it is."""

import re
from collections.abc import Mapping

from bspforge._doom.map.model import TWO_SIDED
from bspforge._doom.map.revision import Fields, Rewrite
from bspforge._doom.map.table import Table
from bspforge._doom.map.udmf import TextTable, key_of

_COMMENT = rb"//[^\r\n]*|/\*.*?\*/"
_GAP = rb"(?:[\0- ]|" + _COMMENT + rb")*+"
_WORD = rb'(?:"(?:[^"\\]|\\.)*+"|[^\0- {}();="/]++)'
_VALUE = rb"(?:[-+]" + _GAP + rb")?" + _WORD
_STATEMENT = re.compile(
    b"%b|(%b)(%b=%b)%b(%b;)|%b" % (_COMMENT, _WORD, _GAP, _GAP, _VALUE, _GAP, _WORD), re.DOTALL
)


def _literal(value: int | str) -> bytes:
    if isinstance(value, str):
        return b'"%b"' % re.sub(r'(["\\])', r"\\\1", value).encode()
    return b"%d" % value


def _with_fields(block: bytes, kind: str, fields: Fields, newline: bytes) -> bytes:
    values = {
        key_of(kind, name).encode(): _literal(v) for name, v in fields.items() if name != "flags"
    }
    if isinstance(flags := fields.get("flags"), int):
        values[b"twosided"] = b"true" if flags & TWO_SIDED else b"false"
    missing = dict(values)
    if missing.get(b"sideback") == b"-1":
        del missing[b"sideback"]

    def replace(match: re.Match[bytes]) -> bytes:
        if (key := (match[1] or b"").strip(b'"').lower()) not in values:
            return match[0]
        missing.pop(key, None)
        return match[1] + match[2] + values[key] + match[3]

    kept = _STATEMENT.sub(replace, block)[:-1]
    return kept + b"".join(b"%b = %b;%b" % (*pair, newline) for pair in missing.items()) + b"}"


def rewritten(rewrites: Mapping[Table, Rewrite]) -> bytes:
    """The tables are those of one TEXTMAP. Added blocks follow the last of their kind."""
    edits: list[tuple[int, int, bytes]] = []
    for table, (changed, added) in rewrites.items():
        assert isinstance(table, TextTable)
        text, kind = bytes(table.text), table.layout.record
        newline = b"\r\n" if b"\r\n" in text else b"\n"
        for number, fields in changed.items():
            start, stop = table.span(number)
            block = b"" if fields is None else _with_fields(text[start:stop], kind, fields, newline)
            edits.append((start, stop, block))
        for like, fields in added:
            end, block = table.span(len(table) - 1)[1], text[slice(*table.span(like))]
            edits.append((end, end, 2 * newline + _with_fields(block, kind, fields, newline)))
    pieces, done = list[bytes](), 0
    for start, stop, block in sorted(edits, key=lambda edit: edit[:2]):
        pieces += text[done:start], block
        done = stop
    return b"".join([*pieces, text[done:]])

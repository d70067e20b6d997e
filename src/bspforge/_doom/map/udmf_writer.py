"""Changing some of TEXTMAP's values and blocks, and leaving all other text as it is."""

import re
from collections.abc import Iterable, Mapping

Value = bool | int | float | bytes
Splice = tuple[int, int, bytes]  # where the old text starts and stops, and the new

_COMMENT = rb"//[^\r\n]*|/\*.*?\*/"
_GAP = rb"(?:[\0- ]|" + _COMMENT + rb")*+"
_WORD = rb'(?:"(?:[^"\\]|\\.)*+"|[^\0- {}();="/]++)'
_VALUE = rb"(?:[-+]" + _GAP + rb")?" + _WORD
_STATEMENT = b"(?s)%b|(%b)(%b=%b)%b(%b;)|%b" % (_COMMENT, _WORD, _GAP, _GAP, _VALUE, _GAP, _WORD)


def _literal(value: Value) -> bytes:
    if isinstance(value, bytes):
        return b'"%b"' % re.sub(rb'(["\\])', rb"\\\1", value)
    if isinstance(value, float):
        return re.sub(rb"(?<!\.)0{1,4}$", b"", b"%.5f" % value)
    return str(value).lower().encode()


def with_values(block: bytes, values: Mapping[str, Value], newline: bytes) -> bytes:
    """The block with these keys set. A key that it lacks is added at its end."""
    literals = {key.encode(): _literal(value) for key, value in values.items()}
    missing = dict(literals)

    def replace(match: re.Match[bytes]) -> bytes:
        if (key := (match[1] or b"").strip(b'"').lower()) not in literals:
            return match[0]
        missing.pop(key, None)
        return match[1] + match[2] + literals[key] + match[3]

    kept = re.sub(_STATEMENT, replace, block)[:-1]
    return kept + b"".join(b"%b = %b;%b" % (*pair, newline) for pair in missing.items()) + b"}"


def spliced(text: bytes, splices: Iterable[Splice]) -> bytes:
    pieces, done = list[bytes](), 0
    for start, stop, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += text[done:start], new
        done = stop
    return b"".join([*pieces, text[done:]])

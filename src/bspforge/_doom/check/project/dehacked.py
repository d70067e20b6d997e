"""Reading what a DEHACKED patch does to things, and whether it changes their code."""

import re
from collections.abc import Iterator, Mapping, Sequence

from bspforge._base.errors import BspforgeError, printable
from bspforge._base.record import Record

# The flags of a thing that matter to a check, by the names that BEX gives them.
FLAGS = {
    "solid": 0x2,
    "shootable": 0x4,
    "noblockmap": 0x10,
    "spawnceiling": 0x100,
    "noclip": 0x1000,
    "countkill": 0x40_0000,
}
_NUMBERS = "id #", "width", "height", "speed", "first moving frame"

_THING = re.compile(r"thing\s+(-?\d{1,10})")
_TEXT = re.compile(r"text\s+(\d{1,9})\s+(\d{1,9})")
_CODE = re.compile(r"pointer\s+\d|\[codeptr\]|include\s")
_INTEGER = re.compile(r"0x[0-9a-f]{1,8}|[-+]?\d{1,10}")


class Patch(Record):
    """Attributes:
    things: For each slot that it changes, counted from 1, the new values of "bits" and of
        _NUMBERS. A slot of which only other fields change has none.
    changes_code: It moves code pointers or links frames anew, or includes a file that may.
    replaces_text: It has a Text section, which may rename what the engine looks up.
    """

    things: Mapping[int, Mapping[str, int]]
    changes_code: bool
    replaces_text: bool


def _lines(data: bytes) -> Iterator[tuple[int, str]]:
    """Each line's number and its text in lower case, without comments and replaced strings."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise BspforgeError("the patch is saved as UTF-16, which no engine reads")
    # A Text section's lengths count bytes, but not carriage returns.
    text = re.sub("\r\n?", "\n", data.removeprefix(b"\xef\xbb\xbf").decode("latin-1"))
    at, number, continued = 0, 1, False
    while at < len(text):
        stop = text.find("\n", at) + 1 or len(text)
        line = " ".join(text[at:stop].strip("\0\x1a").lower().split())
        if line and not continued and not line.startswith("#"):
            yield number, line
            if lengths := _TEXT.match(line):
                stop += int(lengths[1]) + int(lengths[2])
        continued = line.endswith("\\") and not line.startswith("#")
        at, number = stop, number + text.count("\n", at, stop)


def _integer(word: str) -> int | None:
    match = _INTEGER.match(word)
    return int(match[0], 16 if "x" in match[0] else 10) if match else None


def _flags(value: str) -> int:
    bits = 0
    for word in re.split(r"[ ,+|]+", value):
        bits |= _integer(word) or FLAGS.get(word.removeprefix("mf_"), 0)
    return bits


def read_patch(data: bytes) -> Patch:
    things: dict[int, dict[str, int]] = {}
    slot, changes_code, replaces_text = None, False, False
    for number, line in _lines(data):
        key, equals, value = (part.strip() for part in line.partition("="))
        if heading := _THING.match(line):
            slot = int(heading[1])
        elif not equals:
            slot, changes_code = None, changes_code or bool(_CODE.match(line))
            replaces_text |= bool(_TEXT.match(line))
        elif slot is None:
            changes_code |= key == "next frame"
        else:
            fields = things.setdefault(slot, {})
            if key == "bits":
                fields[key] = _flags(value)
            elif key in _NUMBERS:
                if (amount := _integer(value)) is None:
                    raise BspforgeError(
                        f"line {number}: {key} takes a number, not '{printable(value[:40])}'"
                    )
                fields[key] = amount
    return Patch(things=things, changes_code=changes_code, replaces_text=replaces_text)


def joined(patches: Sequence[Patch]) -> Patch:
    """One patch that does what these do in turn."""
    things: dict[int, dict[str, int]] = {}
    for patch in patches:
        for slot, fields in patch.things.items():
            things.setdefault(slot, {}).update(fields)
    return Patch(
        things=things,
        changes_code=any(patch.changes_code for patch in patches),
        replaces_text=any(patch.replaces_text for patch in patches),
    )

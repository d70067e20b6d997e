"""Reading DEHACKED and BEX patches, as dsda-doom's d_deh.c does."""

import os
import re
import string
from collections.abc import Iterator, Mapping, Sequence

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import MAX_TEXT_BYTES, read_file
from bspforge._base.record import Record
from bspforge._doom.games.frames import SPRITES, built_in_frame

# The flags of a thing that are read, by the names that BEX and MBF21 give them.
FLAGS = {
    "special": 0x1, "solid": 0x2, "shootable": 0x4, "nosector": 0x8, "noblockmap": 0x10,
    "spawnceiling": 0x100, "nogravity": 0x200, "noclip": 0x1000, "float": 0x4000,
    "missile": 0x1_0000, "shadow": 0x4_0000, "countkill": 0x40_0000, "touchy": 0x1000_0000,
    "bounces": 0x2000_0000, "friend": 0x4000_0000,
}  # fmt: skip
MBF21_FLAGS = {
    "dmgignored": 0x4, "noradiusdmg": 0x8, "boss": 0x200, "map07boss1": 0x400, "map07boss2": 0x800,
    "e1m8boss": 0x1000, "e2m8boss": 0x2000, "e3m8boss": 0x4000, "e4m6boss": 0x8000,
    "e4m8boss": 0x1_0000, "rip": 0x2_0000,
}  # fmt: skip
FLAG_FIELDS = {"bits": FLAGS, "mbf21 bits": MBF21_FLAGS}

# The fields that hold a number, for each kind of section.
_NUMBERS = {
    "thing": re.compile(
        "id #|width|height|speed|hit points|pain chance|mass|missile damage|dropped item"
        "|(initial|first moving|injury|close attack|far attack|death) frame"
    ),
    "frame": re.compile(r"sprite (sub)?number|duration|next frame|unknown [12]|args[1-8]"),
    "pointer": re.compile("codep frame"),
}

_HEADING = re.compile(r"(thing|frame|weapon|ammo|misc) (-?\d{1,10})(?![^(]*=)")
_POINTER = re.compile(r"(pointer) \d+ ?\(\w+ (\d{1,10})")
_BEX_HEADING = re.compile(r"\[\w+\]")
_BEX_FRAME = re.compile(r"frame (\d{1,10})")
_TEXT = re.compile(r"text\s+(\d{1,9})\s+(\d{1,9})", re.IGNORECASE)
_CODE = re.compile(r"pointer \d|\[codeptr\]|include ")
_INTEGER = re.compile(r"0x[0-9a-f]{1,8}|[-+]?\d{1,10}")
_BUILT_IN_TITLE = re.compile(r"(?:level (\d\d?)|(e\dm\d)): ", re.IGNORECASE)
_BLANKS = string.whitespace + "\0\x1a"

_EXTENSIONS = ".deh", ".bex", ".hhe", ".seh"
_ARCHIVES = ".wad", ".pk3", ".zip"

Changes = Mapping[int, Mapping[str, int]]


class Patch(Record):
    """Fields have the patch's own names, in lower case.

    Attributes:
        things: For each slot that it changes, counted from 1, the new values of FLAG_FIELDS and of
            _NUMBERS. A slot of which only other fields change has none.
        frames: The same for frames.
        pointers: The new code pointer of each frame that gets one, as in Frame.
        sprites: The new name of each sprite that gets one, by its number.
        strings: By BEX's names, in upper case. Of replaced text, only the maps' titles are here.
        others: The "weapon", "ammo" and "misc" sections that set something, with their numbers.
        changes_code: It moves code pointers or links frames anew, or includes a file that may.
        replaces_text: It has a Text section, which may rename what the engine looks up.
    """

    things: Changes
    frames: Changes
    pointers: Mapping[int, str]
    sprites: Mapping[int, str]
    strings: Mapping[str, str]
    others: frozenset[tuple[str, int]]
    changes_code: bool
    replaces_text: bool


def _lines(data: bytes) -> Iterator[tuple[int, str, str]]:
    """Each line's number, the line with those that continue it, and a Text section's text."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise BspforgeError("the patch is saved as UTF-16, which no engine reads")
    # A Text section's lengths count bytes, but not carriage returns.
    text = re.sub("\r\n?", "\n", data.removeprefix(b"\xef\xbb\xbf").decode("latin-1"))
    at, number = 0, 1
    parts: list[str] = []
    while at < len(text):
        stop = end = text.find("\n", at) + 1 or len(text)
        line = text[at:stop].strip(_BLANKS)
        if not line.startswith("#"):
            parts.append(line.removesuffix("\\"))
            if not line.endswith("\\"):
                if lengths := _TEXT.match(line := "".join(parts)):
                    stop += int(lengths[1]) + int(lengths[2])
                if line:
                    yield number, line, text[end:stop]
                parts = []
        at, number = stop, number + text.count("\n", at, stop)


def _integer(word: str) -> int | None:
    """Engines keep 32 bits, and some tools write a negative number without its sign."""
    if not (match := _INTEGER.match(word)):
        return None
    return (int(match[0], 16 if "x" in match[0] else 10) + 2**31) % 2**32 - 2**31


def _flags(value: str, names: Mapping[str, int]) -> int:
    bits = 0
    for word in re.split(r"[ ,+|]+", value):
        bits |= _integer(word) or names.get(re.sub("^mf2?_", "", word), 0)
    return bits


def _shown(text: str) -> str:
    return text.encode("latin-1").decode(errors="replace")


class _Reader:
    def __init__(self) -> None:
        self._changes: dict[str, dict[int, dict[str, int]]] = {"thing": {}, "frame": {}}
        self._pointers: dict[int, str] = {}
        self._sprites: dict[int, str] = {}
        self._strings: dict[str, str] = {}
        self._others: set[tuple[str, int]] = set()
        self._changes_code = self._replaces_text = False
        self._section, self._index = "", 0

    def _replace_text(self, old: str, new: str) -> None:
        self._replaces_text = True
        if len(new) == len(old) and old.upper() in SPRITES:
            self._sprites.setdefault(SPRITES.index(old.upper()), new.upper())
        elif title := _BUILT_IN_TITLE.match(old):
            self._strings[f"HUSTR_{title[1] or title[2]}".upper()] = _shown(new)

    def _set_bex(self, key: str, value: str) -> None:
        if self._section == "[strings]":
            self._strings[key.upper()] = _shown(value)
        elif self._section == "[codeptr]" and (frame := _BEX_FRAME.fullmatch(key)):
            name = re.sub("^[Aa]_", "", re.split(r"\W", value)[0])
            self._pointers[int(frame[1])] = "" if name.lower() == "null" else name
        elif self._section == "[sprites]" and len(name := value[:4].upper()) == 4:
            number = SPRITES.index(key.upper()) if key.upper() in SPRITES else _integer(key)
            if number is not None:
                self._sprites[number] = name

    def _set(self, key: str, value: str) -> None:
        section, index = self._section, self._index
        self._changes_code |= key == "next frame"
        if section not in _NUMBERS:
            self._others |= {(section, index)} if section else set()
            return
        fields = self._changes.get(section, {}).setdefault(index, {})
        if section == "thing" and key in FLAG_FIELDS:
            fields[key] = _flags(value, FLAG_FIELDS[key])
        elif _NUMBERS[section].fullmatch(key):
            if (amount := _integer(value)) is None:
                raise BspforgeError(f"{key} takes a number, not '{printable(value[:40])}'")
            if section == "pointer":
                self._pointers[index] = built_in_frame(amount).pointer
            else:
                fields[key] = amount

    def take(self, line: str, text: str) -> None:
        plain = " ".join(line.lower().split())
        key, equals, value = (part.strip() for part in plain.partition("="))
        if heading := _HEADING.match(plain) or _POINTER.match(plain):
            self._section, self._index = heading[1], int(heading[2])
        elif lengths := _TEXT.match(plain):
            self._section = ""
            self._replace_text(text[: int(lengths[1])], text[int(lengths[1]) :])
        elif not equals:
            self._section = bex[0] if (bex := _BEX_HEADING.match(plain)) else ""
        elif self._section.startswith("["):
            self._set_bex(key, line.partition("=")[2].strip(_BLANKS))
        else:
            self._set(key, value)
        self._changes_code |= not equals and bool(_CODE.match(plain))

    def patch(self) -> Patch:
        return Patch(
            things=self._changes["thing"],
            frames=self._changes["frame"],
            pointers=self._pointers,
            sprites=self._sprites,
            strings=self._strings,
            others=frozenset(self._others),
            changes_code=self._changes_code,
            replaces_text=self._replaces_text,
        )


def read_patch(data: bytes) -> Patch:
    reader = _Reader()
    for number, line, text in _lines(data):
        with located(f"line {number}"):
            reader.take(line, text)
    return reader.patch()


def is_loose_patch(path: str) -> bool:
    """A lump that was saved as a file may have any extension."""
    stem, extension = os.path.splitext(os.path.basename(path).lower())
    return extension in _EXTENSIONS or (stem == "dehacked" and extension not in _ARCHIVES)


def read_loose_patch(path: str) -> Patch:
    with located(printable(path)):
        data = read_file(path, MAX_TEXT_BYTES)[0]
        patch = read_patch(data)
        if b"\0" in data.rstrip(b"\0") and not patch.replaces_text:
            raise BspforgeError("it is not a DEHACKED patch in text form")
        return patch


def _merged(layers: Sequence[Changes]) -> Changes:
    merged: dict[int, dict[str, int]] = {}
    for changes in layers:
        for index, fields in changes.items():
            merged.setdefault(index, {}).update(fields)
    return merged


def joined(patches: Sequence[Patch]) -> Patch:
    """One patch that does what these do in turn."""
    return Patch(
        things=_merged([patch.things for patch in patches]),
        frames=_merged([patch.frames for patch in patches]),
        pointers={n: name for patch in patches for n, name in patch.pointers.items()},
        sprites={n: name for patch in patches for n, name in patch.sprites.items()},
        strings={key: text for patch in patches for key, text in patch.strings.items()},
        others=frozenset(other for patch in patches for other in patch.others),
        changes_code=any(patch.changes_code for patch in patches),
        replaces_text=any(patch.replaces_text for patch in patches),
    )

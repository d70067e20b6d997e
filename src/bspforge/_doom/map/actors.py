"""The numbers that ZDoom's DECORATE and MAPINFO give to things."""

import re
from collections.abc import Callable, Iterator

from bspforge._base.record import Record
from bspforge._doom.map.resources import Resource, Resources

_STRING_OR_COMMENT = re.compile(r'("[^"\n]*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_INCLUDE = re.compile(r'^[ \t]*#?include[ \t]+(?:"([^"\n]+)"|(\S+))', re.MULTILINE)
_ACTOR = re.compile(r"(?<![\w.\"])actor\s+([^{};]{1,200})\{")
_OLD_NUMBER = re.compile(r"\bdoomednum\s+(\d{1,5})\b")
_REPLACES = re.compile(r"\b(?:actor|class)\s[^{};]{1,200}\breplaces\s")
_NUMBERS_BLOCK = re.compile(r"\bdoomednums\s*\{([^{}]*)")
_NUMBERED = re.compile(r"(?<!\d)(\d{1,5})\s*=")

Reader = Callable[[Resource], bytes]


class Actors(Record):
    """Attributes:
    numbers: Those that are given to actors.
    has_code: There is a DECORATE or ZSCRIPT lump.
    replaces: Some actor stands in for another, whose size and role then no longer hold.
    """

    numbers: frozenset[int] = frozenset()
    has_code: bool = False
    replaces: bool = False


def script_text(data: bytes) -> str:
    """One of ZDoom's text lumps, in lower case and without comments."""
    text = re.sub("\r\n?", "\n", data.decode("utf-8-sig", "replace")).lower()
    return _STRING_OR_COMMENT.sub(lambda match: match[1] or " ", text)


def scripts(resources: Resources, read: Reader, *names: str) -> Iterator[str]:
    """The `script_text` of every lump of these names, and of all that they include."""
    pending = [lump for name in names for lump in resources.find_all(name)]
    seen = set(pending)
    while pending:
        yield (text := script_text(read(pending.pop())))
        for quoted, bare in _INCLUDE.findall(text):
            path = (quoted or bare).replace("\\", "/").removeprefix("./")
            # ZSCRIPT's paths may be relative, so the base name is tried too.
            lump = resources.find(path) or resources.find(path.split("/")[-1].split(".")[0])
            if lump and lump not in seen:
                seen.add(lump)
                pending.append(lump)


def read_actors(resources: Resources, read: Reader) -> Actors:
    code = list(scripts(resources, read, "DECORATE", "ZSCRIPT"))
    words = [word for text in code for head in _ACTOR.findall(text) for word in head.split()[1:]]
    words += (word for text in code for word in _OLD_NUMBER.findall(text))
    for text in scripts(resources, read, "MAPINFO", "ZMAPINFO"):
        words += (n for block in _NUMBERS_BLOCK.findall(text) for n in _NUMBERED.findall(block))
    return Actors(
        numbers=frozenset(int(word) for word in words if word.isdecimal()),
        has_code=bool(code),
        replaces=any(map(_REPLACES.search, code)),
    )

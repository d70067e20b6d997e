"""What a .ozls file says of a light or a zone. Its scripts are searched, not run."""

import re
from collections import defaultdict
from dataclasses import dataclass

from bspforge._base.errors import BspforgeError
from bspforge._base.findings import Fault
from bspforge._ozone.faults import quoted
from bspforge._ozone.schema import Value
from bspforge._ozone.values import parse_value

_MOST_DEPTH = 32
_TOKEN = re.compile(r'#.*|//.*|"[^"\n]*"?|\([^(){}"\n]*\)|[{}=:\n]|[^\s{}=:"(#]+')
_PATH = re.compile(r"[^\n]*\w\.(?:png|bmp|dds|jpe?g|gif|tga|glb|gltf|obj|mp3|ogg|wav)", re.I)

_COLOUR = 0.0, 0.0, 0.0
_BODY: dict[str, Value] = {
    "fog_color": _COLOUR,
    "fog_density": 0.0,
    "ambient_light": _COLOUR,
    "skybox": "",
}
_STATS: dict[str, Value] = {
    **dict.fromkeys(("effect", "flare", "corona", "cast_shadow", "is_static"), 0),
    **dict.fromkeys(("period", "inner_cone", "outer_cone"), 0.0),
}
# For each command: the values that it sets, and how many of its arguments each takes.
_COMMANDS = {
    "set_fog": (("fog_color", 3), ("fog_density", 1)),
    "set_ambient": (("ambient_light", 3),),
    "set_skybox": (("skybox", 1),),
}

_Word = tuple[str, int]  # and its line


@dataclass
class Definition:
    """One .ozls entity.

    Attributes:
        values: A light's stats, or a zone's fog, light and sky. Commands in on_enter override them.
        paths: The files that it names, with their lines.
        has_hooks: It has an on_enter or an on_exit.
    """

    name: str
    type: str
    values: dict[str, Value]
    paths: list[tuple[str, int]]
    has_hooks: bool
    faults: list[tuple[int, Fault]]


def _blocks(text: str) -> dict[tuple[str, ...], list[_Word]]:
    """The words that are directly in each block, by the names of the blocks around them."""
    blocks: dict[tuple[str, ...], list[_Word]] = defaultdict(list)
    names: tuple[str, ...] = ()
    line, opened = 1, []
    for word in _TOKEN.findall(re.sub(r"\r\n?", "\n", text)):
        if word == "\n":
            line += 1
        elif word == "{":
            names += (blocks[names][-1][0] if names and blocks[names] else "",)
            opened.append(line)
            if len(names) > _MOST_DEPTH:
                raise BspforgeError(f"line {line}: blocks may nest {_MOST_DEPTH} deep")
        elif word == "}":
            if not names:
                raise BspforgeError(f"line {line}: this }} closes nothing")
            names = names[:-1]
            opened.pop()
        elif not word.startswith(("#", "//")):
            blocks[names].append((word, line))
    if names:
        raise BspforgeError(f"line {opened[-1]}: this {{ is never closed")
    return blocks


def _assignments(words: list[_Word]) -> list[tuple[str, str, int]]:
    triples = zip(words, words[1:], words[2:], strict=False)
    return [(key, value, line) for (key, line), (sign, _), (value, _) in triples if sign == "="]


def _commands(words: list[_Word]) -> list[tuple[str, str, int]]:
    found = []
    for index, (word, line) in enumerate(words):
        start = index + 1
        for key, count in _COMMANDS.get(word, ()):
            found.append((key, ",".join(word for word, _ in words[start : start + count]), line))
            start += count
    return found


def read_definition(text: str) -> Definition:
    blocks = _blocks(text)
    head = [word for word, _ in blocks[()][:4]]
    if len(head) < 4 or head[0::2] != ["entity", ":"]:
        found = f", not {quoted(' '.join(head))}" if head else ""
        raise BspforgeError(f'it must start like `entity "name" : skyzone {{`{found}')
    definition = Definition(
        name=head[1].strip('"'),
        type=head[3].lower(),
        values={},
        paths=[
            (word.strip('"'), line)
            for words in blocks.values()
            for word, line in words
            if _PATH.fullmatch(word.strip('"')) and (" " not in word or "/" in word)
        ],
        has_hooks=any(blocks.get(("", "actions", hook)) for hook in ("on_enter", "on_exit")),
        faults=[],
    )
    for known, settings in (
        (_BODY, _assignments(blocks["",])),
        (_STATS, _assignments(blocks["", "stats"])),
        (_BODY, _commands(blocks["", "actions", "on_enter"])),
    ):
        for key, word, line in settings:
            if key in known:
                plain = word if key == "skybox" else "".join(word.split())
                plain = {"true": "1", "false": "0"}.get(plain, plain)
                value, fault = parse_value(key, plain, known[key])
                definition.values |= {} if value is None else {key: value}
                definition.faults += [(line, fault)] if fault else []
    return definition

"""Where each shader is in scripts/*.shader. Only braces are looked at, which is quick."""

import re
from dataclasses import dataclass

from bspforge._base.errors import BspforgeError, located
from bspforge._base.files import MAX_TEXT_BYTES, decode_text
from bspforge._base.findings import Notice
from bspforge._quake3.files import GameFiles
from bspforge._quake3.images import stem

MAX_SCRIPTS = 4096  # as in the engine
MAX_TOTAL_BYTES = 16_000_000

# As in the engine, a comment cannot start inside a word: `textures//wall` is a name.
_COMMENT = re.compile(r'/(?<![^\s{}"]/)(?:/[^\n]*|\*.*?(?:\*/|\Z))', re.DOTALL)
_BRACE = re.compile(r"[{}](?<!/\{)")


@dataclass
class Source:
    """A shader's text after its opening brace, which is on `line`, and without comments."""

    place: str
    line: int
    text: str = ""
    fault: str | None = None


def _is_path(line: str) -> bool:
    """Whether a line is a shader's name. No keyword has a slash, so a lost brace is survived."""
    return "/" in line and len(line.split()) == 1


def _sources(text: str, place: str) -> list[tuple[str, Source]]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n") or " ", text)
    sources = []
    source = Source(place, 1)
    depth = start = end = 0
    line = 1
    for brace in _BRACE.finditer(text):
        between, end = text[end : brace.start()], brace.end()
        line += between.count("\n")
        if brace[0] == "}":
            if depth == 1:
                source.text = text[start : brace.start()]
            depth = max(depth - 1, 0)
            continue
        before, _, header = between.rstrip().rpartition("\n")
        if depth and not _is_path(header):
            depth += 1
            continue
        if depth:
            source.fault = "its closing brace is missing"
        elif _is_path(first := before.lstrip().partition("\n")[0]) and not _is_path(header):
            at = line - between.lstrip().count("\n")
            sources.append((first.strip(), Source(place, at, fault="its opening brace is missing")))
        elif not header:
            source.fault = source.fault or "it has a closing brace too many"
        source, depth, start = Source(place, line), 1, end
        if header:
            sources.append((header.split()[-1], source))
    if depth:
        source.fault = "its closing brace is missing"
    return sources


def index_scripts(files: GameFiles, notices: list[Notice]) -> dict[str, Source]:
    """Each shader's source by name.

    Of two with one name, ioquake3 takes the first in the file that it lists last, and so does this.
    """
    index: dict[str, Source] = {}
    total = 0
    for count, name in enumerate(reversed(files.listing("scripts", ".shader"))):
        place = files.place(name) or name
        if count >= MAX_SCRIPTS or total > MAX_TOTAL_BYTES:
            raise BspforgeError(
                f"{place}: the limit for shader scripts is {MAX_SCRIPTS:,} files "
                f"and {MAX_TOTAL_BYTES:,} bytes in all"
            )
        try:
            data = files.read(name, MAX_TEXT_BYTES) or b""
            total += len(data)
            with located(place):
                text = decode_text(data)
        except BspforgeError as error:
            notices.append(Notice(kind="broken-shader", message=str(error)))
            continue
        for shader, source in _sources(text, place):
            index.setdefault(stem(shader.strip('"')), source)
    return index

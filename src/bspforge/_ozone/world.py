"""A world's text: loaded, edited and saved with nothing lost."""

import os
import posixpath
import re
from collections.abc import Iterator

from bspforge._base import files
from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.findings import Fault, Notice
from bspforge._base.outputs import Kind, Outputs
from bspforge._ozone import package
from bspforge._ozone.faults import in_file, make_fault
from bspforge._ozone.reading import UNREADABLE
from bspforge._ozone.statement import Statement, reading_of

Path = str | os.PathLike[str]

MAX_BYTES = 16_000_000
MAX_LINES = 100_000
MAX_WORDS = 2_000_000

_BOM = "\ufeff"
_RESAVE = "`bspforge export` writes the file as the engine needs it."
_BOM_FAULT = make_fault(
    "encoding", "the engine loses this line to the byte-order mark before it", _RESAVE
)
_CARRIAGE_RETURN_FAULT = make_fault(
    "encoding", "the engine does not end a line at a carriage return alone", _RESAVE
)


class World:
    """An OZONE world, a line at a time. Without a text it starts empty.

    Attributes:
        path: The file that it was loaded from, or None.
    """

    def __init__(self, text: str = "OZONE\n") -> None:
        has_bom, text = text.startswith(_BOM), text.removeprefix(_BOM)
        lines = re.split(r"\r\n|\r|\n", text, maxsplit=MAX_LINES + 1)
        if not lines[-1]:
            lines.pop()
        if len(lines) > MAX_LINES or len(text.split(maxsplit=MAX_WORDS)) > MAX_WORDS:
            raise BspforgeError(f"a world may have {MAX_LINES:,} lines and {MAX_WORDS:,} words")
        self.path: str | None = None
        self._lines = [Statement(line, number) for number, line in enumerate(lines, 1)]
        self._ending = "\r\n" if "\r\n" in text else "\n"
        self._packed: dict[str, memoryview] = {}
        self._text_faults: list[tuple[Statement, Fault]] = []
        if has_bom and lines and self._lines[0].kind:
            self._text_faults.append((self._lines[0], _BOM_FAULT))
        if found := re.search(r"\r[^\r\n]", text):
            self._text_faults.append(
                (self._lines[text.count("\n", 0, found.start())], _CARRIAGE_RETURN_FAULT)
            )

    @property
    def statements(self) -> tuple[Statement, ...]:
        """In order, without the lines that say nothing to the engine."""
        return tuple(line for line in self._lines if line.kind)

    @property
    def notices(self) -> tuple[Notice, ...]:
        """What cannot be read as it is written, with file and line."""
        path = self.path or "World.ozone"
        return tuple(in_file(fault, path, line.line).notice() for line, fault in faults_of(self))

    @property
    def text(self) -> str:
        """What `save` writes. A comment that the engine would misread gets a line of its own."""
        lines = []
        for line in self._lines:
            if (start := reading_of(line).comment) is None:
                lines.append(line.text)
            else:
                lines += filter(None, (line.text[start:], line.text[:start].rstrip(" \t\v\f")))
        return "".join(line + self._ending for line in lines)

    def add(self, text: str, *, before: Statement | None = None) -> Statement:
        """Put in a statement or a comment, by default at the end.

        Raises:
            ValueError: The line cannot be read.
        """
        added = Statement(text)
        if faults := [f for f in reading_of(added).faults if f.kind in UNREADABLE]:
            raise ValueError(f"{faults[0].text}. {faults[0].remedy}")
        index = len(self._lines) if before is None else self._index(before)
        self._lines.insert(index, added)
        self._renumber(index)
        return added

    def remove(self, statement: Statement) -> None:
        del self._lines[index := self._index(statement)]
        self._renumber(index)

    def save(self, path: Path | None = None) -> None:
        """Write the text, whole or not at all, by default over the file that it came from.

        Raises:
            BspforgeError: It cannot be written, or it would replace a file that is no world's text.
        """
        if (target := self.path if path is None else os.fspath(path)) is None:
            raise ValueError("this world came from no file, so it needs a path")
        save_world(self, target)

    def _index(self, statement: Statement) -> int:
        if self._lines[statement.line - 1 : statement.line] != [statement]:
            raise ValueError("the statement is not in this world")
        return statement.line - 1

    def _renumber(self, first: int) -> None:
        for index in range(first, len(self._lines)):
            self._lines[index].line = index + 1


def _is_text_of_world(head: bytes) -> bool:
    """Whether a file starts like a world: with the header, or mostly readable lines."""
    if b"\0" in head.rstrip(b"\0") or head.startswith(tuple(package.MAGICS)):
        return False
    text = head.decode("utf-8-sig", "replace")
    world = World(text)
    unread = {line.line for line, fault in faults_of(world) if fault.kind in UNREADABLE}
    return text.startswith("OZONE") or len(unread) <= len(world.statements)


def save_world(world: World, target: str) -> list[Notice]:
    """Write the world's text. It may replace the file that it came from, unless a package."""
    is_own = world.path is not None and files.same_file(target, world.path)
    if is_own and world._packed:
        raise BspforgeError(
            f"{printable(target)}: the text would replace the package that it came from"
        )
    with Outputs() as outputs:
        outputs.claim(target, Kind("world's text", lambda h: is_own or _is_text_of_world(h)))
        return outputs.write({target: [world.text.encode(errors="surrogateescape")]})


def world_name(path: str) -> str:
    """The name that the engine's --world takes: the folder's, if the file is a World.ozone."""
    folder, name = os.path.split(os.path.abspath(path))
    if name.lower() == "world.ozone":
        return os.path.basename(folder) or "World"
    return os.path.splitext(name)[0]


def lines_of(world: World) -> list[Statement]:
    return world._lines


def faults_of(world: World) -> Iterator[tuple[Statement, Fault]]:
    yield from world._text_faults
    for line in world._lines:
        yield from ((line, fault) for fault in reading_of(line).faults)


def packed_files(world: World) -> dict[str, memoryview]:
    return world._packed


def load_world(path: Path) -> World:
    """Read a .ozone file: text, or a package that holds World.ozone.

    Raises:
        BspforgeError: It cannot be read, is too large, or has no statement.
    """
    name = os.fspath(path)
    with located(printable(name)):
        with files.open_file(name) as (file, _):
            is_package = file.read(4) in package.MAGICS
        limit = package.MAX_BYTES if is_package else MAX_BYTES
        data: files.Buffer = files.read_file(name, limit)[0]
        packed = package.unpack(bytes(data)) if is_package else {}
        if is_package:
            texts = [each for each in packed if posixpath.basename(each) == "World.ozone"]
            if not texts:
                raise BspforgeError("the package has no World.ozone")
            data = packed[min(texts, key=len)]
        # Bytes that are not UTF-8, as in an old comment, are saved as they came.
        mark = _BOM * (data[:3] == _BOM.encode())
        world = World(mark + files.decode_text(data, MAX_BYTES, "surrogateescape"))
        if not world.statements:
            lost = (f"; line {line.line}: {fault.text}" for line, fault in faults_of(world))
            raise BspforgeError(f"the file has no OZONE statement{next(lost, '')}")
    world.path, world._packed = name, packed
    return world

"""A Compatibility file: which edits are meant for which map of which archive."""

import os
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeVar

import lark

from bspforge._base.errors import located, printable
from bspforge._base.files import read_text
from bspforge._base.findings import Notice
from bspforge._doom.helion.syntax import Language, Source, string

HINTS = (
    *("midtexturehacksector", "norenderfloorsector", "norenderceiling"),
    *("maxdistanceoverride", "maxdistanceovveridetag"),  # spelt as Helion does
)
_KEYWORDS = "map line side set split vertex delete flip start end front back none"
_SIDE_KEYWORDS = "lower middle upper offset"
_GRAMMAR = f"""
start: block*
block: _name+ "{{" level* "}}"
level: MAP _name "{{" (_edit ";")* "}}"
_edit: delete | split | set_line | set_side | hint
delete: LINE NUMBER DELETE
split: LINE NUMBER SPLIT NUMBER NUMBER VERTEX NUMBER
set_line: LINE NUMBER SET FLIP? (START NUMBER)? (END NUMBER)? (FRONT NUMBER)? _back?
_back: BACK (NUMBER | NONE)
set_side: SIDE NUMBER SET (LOWER _name)? (MIDDLE _name)? (UPPER _name)? (OFFSET signed "," signed)?
!signed: "-"? NUMBER
hint: ({" | ".join(HINTS).upper()}) NUMBER
_name: WORD | QUOTED
"""


@cache
def _language() -> Language:
    return Language(_GRAMMAR, [*_KEYWORDS.split(), *_SIDE_KEYWORDS.split(), *HINTS])


class MapPatch:
    """One `map` block. Each edit is a rule of the grammar, with its tokens."""

    def __init__(self, source: Source, tree: lark.ParseTree) -> None:
        _, name, *edits = tree.children
        assert isinstance(name, lark.Token)
        self.source, self.token, self.name = source, name, printable(string(name).upper())
        self.edits = [edit for edit in edits if isinstance(edit, lark.Tree)]


Block = dict[str, MapPatch]
Value = TypeVar("Value")


class Compat:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.notices: list[Notice] = []
        self._blocks: dict[str, Block] = {}
        for tree in _language().parse(source).find_data("block"):
            block: Block = {}
            for level in tree.find_data("level"):
                patch = MapPatch(source, level)
                self._put(block, patch.name, patch, patch.token)
            for token in (child for child in tree.children if isinstance(child, lark.Token)):
                self._put(self._blocks, string(token).upper(), block, token)

    def _put(self, table: dict[str, Value], key: str, value: Value, at: lark.Token) -> None:
        if table.get(key, value) is not value:
            text = f"{self.source.place(at)}: {printable(key)} replaces its earlier block"
            self.notices.append(Notice(kind="compat-repeated", message=text))
        table[key] = value

    def blocks_for(self, names: Iterable[str], md5: Callable[[], str]) -> list[Block]:
        """The blocks for an archive, by its names and then its hash. The first with a map wins."""
        keys = [name.upper() for name in names if not _is_hash(name)]
        if any(map(_is_hash, self._blocks)):
            keys.append(md5().upper())
        return [self._blocks[key] for key in keys if key in self._blocks]


def _is_hash(name: str) -> bool:
    return bool(re.fullmatch(r"[0-9A-Fa-f]{32}", name))


def load_compat(path: str | os.PathLike[str]) -> Compat:
    with located(printable(name := os.fspath(path))):
        text = read_text(name)
    return Compat(Source(name, text))

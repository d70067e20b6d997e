"""The folder in which each map's best build is kept. docs/make.md describes the format."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress

from bspforge._base.errors import BspforgeError, printable
from bspforge._base.findings import Notice
from bspforge._base.outputs import Kind, Outputs
from bspforge._base.record import Record
from bspforge._base.wad import Lump, Wad, encode_wad, load_wad
from bspforge._doom.map.entries import find_maps
from bspforge._project.digests import map_digest

FORMAT, VERSION = "bspforge-tree", 1
ENDING = ".tree"

_HEADER = b"BSPFORGE"
_MAX_HEADER_BYTES = 1000
_OURS = Kind("file of bspforge's", lambda _: True)  # its name tells, and it may be damaged


class KeptTree(Record):
    """A built map.

    Attributes:
        source: A hash of all that it was built from.
        chosen_goal: The goal that `--time` chose for it, if any.
    """

    source: str
    lumps: list[Lump]
    chosen_goal: str | None = None


def _encoded(tree: KeptTree) -> bytes:
    header = {"format": FORMAT, "version": VERSION, "source": tree.source}
    fields = header | {"lumps": map_digest(tree.lumps), "chosen_goal": tree.chosen_goal}
    lumps = [Lump(_HEADER, json.dumps(fields).encode()), *tree.lumps]
    return b"".join(encode_wad(Wad(b"PWAD", lumps)))


def _read(path: str) -> KeptTree | None:
    """None if it is damaged."""
    try:
        first, *lumps = load_wad(path)[0].lumps
        header = json.loads(bytes(first.data[:_MAX_HEADER_BYTES]))
        version = header["version"] if header["format"] == FORMAT else None
        if version == VERSION and header["lumps"] == map_digest(lumps) and find_maps(lumps):
            goal = "vanilla" if header["chosen_goal"] == "vanilla" else None
            return KeptTree(source=str(header["source"]), lumps=lumps, chosen_goal=goal)
    except (BspforgeError, ValueError, LookupError, TypeError, RecursionError):
        return None
    if isinstance(version, int) and version > VERSION:
        text = f"it has version {version}, but this release reads only {VERSION}"
        raise BspforgeError(f"{printable(path)}: {text}; upgrade bspforge, or delete the file")
    return None


def file_name(slot: str) -> str:
    """A map's name may have characters that a file's may not."""
    return "".join(c if c.isalnum() or c in "_-" else f"%{ord(c):02X}" for c in slot)


def read_trees(folder: str, notices: list[Notice]) -> dict[str, KeptTree]:
    """By their files' names, without the ending."""
    names, trees = [], {}
    with suppress(OSError):
        names = sorted(name for name in os.listdir(folder) if name.lower().endswith(ENDING))
    for name in names:
        with Outputs():  # so that they are no inputs, and may be replaced
            tree = _read(path := os.path.join(folder, name))
        if tree:
            trees[name[: -len(ENDING)].upper()] = tree
        else:
            text = f"{printable(path)} is damaged, so it is not used"
            notices.append(Notice(kind="tree-damaged", message=text))
    return trees


def write_own_files(contents: Mapping[str, bytes]) -> None:
    """Those that only bspforge reads."""
    outputs = Outputs(new_folders=True)
    for path in contents:
        outputs.claim(path, _OURS)
    outputs.write({path: [data] for path, data in contents.items()})


def write_trees(folder: str, trees: Mapping[str, KeptTree]) -> None:
    write_own_files({os.path.join(folder, name + ENDING): _encoded(t) for name, t in trees.items()})

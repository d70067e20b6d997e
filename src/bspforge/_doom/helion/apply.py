"""Applying a Compatibility file to the maps of an archive."""

import os
from collections.abc import Iterator, Sequence
from functools import cache, partial

from bspforge._base.errors import located, printable
from bspforge._base.files import md5_of
from bspforge._base.findings import Notice
from bspforge._doom.helion.compat import Block, MapPatch, load_compat
from bspforge._doom.helion.patcher import Patcher
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map


class Patching:
    """Patches the entries in place when it is made. Each comes with the path of its file.

    Attributes:
        counts: For each map that changed, how many edits of each kind it had.
        mismatch: Why nothing applies, if no block is for any of the maps.
    """

    def __init__(
        self, file: str | os.PathLike[str], maps: Sequence[tuple[str, MapEntry]], *, complete: bool
    ) -> None:
        """`complete` says that the files have no other maps."""
        compat = load_compat(file)
        self.counts: dict[MapEntry, dict[str, int]] = {}
        self.notices = list(compat.notices)
        md5 = cache(md5_of)
        matched: dict[int, Block] = {}
        applied = False
        for path, entry in maps:
            names = [name for place in (entry.within, path) if (name := os.path.basename(place))]
            blocks = compat.blocks_for(names, partial(md5, path))
            matched |= {id(block): block for block in blocks}
            if patch := next((b[entry.name] for b in blocks if entry.name in b), None):
                self._apply(patch, path, entry)
                applied = True
        files = (
            f"{printable(os.path.basename(p))} (MD5 {md5(p)})"
            for p in dict.fromkeys(p for p, _ in maps)
        )
        self.mismatch = (
            None if matched else f"{compat.source.name}: no block is for {' or '.join(files)}"
        )
        if self.mismatch:
            self.notices.append(Notice(kind="compat-unmatched", message=self.mismatch))
        if complete:
            self.notices += _strays(list(matched.values()), {entry.name for _, entry in maps})
        if matched and not applied:
            reason = "its blocks for this file name none of these maps"
            reason = reason if any(matched.values()) else "it has no edits for this file"
            self.mismatch = f"{compat.source.name}: {reason}"

    def _apply(self, patch: MapPatch, path: str, entry: MapEntry) -> None:
        with located(printable(path)), located(entry.place):
            patcher = Patcher(Map(entry, checked=False))  # a patch may mend a wrong number
        patcher.apply(patch)
        self.notices += (
            Notice(
                kind="compat-no-effect",
                message=f"{patch.source.place(hint)}: {hint.type.lower()} only steers Helion's "
                f"renderer, and has no effect on {entry.name}",
            )
            for hint in patcher.hints
        )
        if patcher.counts:
            with located(printable(path)), located(entry.place):
                entry.revise(patcher.revision.lumps())
            self.counts[entry] = dict(patcher.counts)


def _strays(blocks: list[Block], present: set[str]) -> Iterator[Notice]:
    for patch in (patch for block in blocks for patch in block.values()):
        if patch.name not in present:
            text = f"{patch.source.place(patch.token)}: the archive has no map {patch.name}"
            yield Notice(kind="compat-unmatched", message=text)

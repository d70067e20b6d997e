"""Applying a Compatibility file to the maps of an archive."""

import os
from collections.abc import Iterator, Sequence
from functools import cache, partial

from bspforge._base.errors import printable
from bspforge._base.files import md5_of
from bspforge._base.findings import Notice
from bspforge._base.record import Record
from bspforge._doom.helion.compat import Block, MapPatch, load_compat
from bspforge._doom.helion.patcher import Patcher
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map


class Patched(Record):
    """What a Compatibility file did.

    Attributes:
        counts: For each map that changed, how many edits of each kind it had.
        mismatch: Why nothing applies, if no block is for any of the maps.
    """

    counts: dict[MapEntry, dict[str, int]]
    notices: list[Notice]
    mismatch: str | None


def _patch_map(patch: MapPatch, entry: MapEntry) -> tuple[dict[str, int], list[Notice]]:
    with entry.located():
        level = Map(entry, checked=False)  # a patch may mend a wrong number
    patcher = Patcher(level)
    patcher.apply(patch)
    with entry.located():
        patcher.pending.write(level)
        entry.revise(level.edited_lumps())
    return dict(patcher.counts), [
        Notice(
            kind="compat-no-effect",
            message=f"{patch.source.place(hint)}: {hint.type.lower()} only steers Helion's "
            f"renderer, and has no effect on {entry.name}",
        )
        for hint in patcher.hints
    ]


def _absent_maps(blocks: list[Block], present: set[str]) -> Iterator[Notice]:
    for patch in (patch for block in blocks for patch in block.values()):
        if patch.name not in present:
            text = f"{patch.source.place(patch.token)}: the archive has no map {patch.name}"
            yield Notice(kind="compat-unmatched", message=text)


def apply_compat(
    file: str | os.PathLike[str], entries: Sequence[MapEntry], *, complete: bool
) -> Patched:
    """Revise the maps' entries with the file's edits.

    `complete` says that the maps' files hold no other maps.
    """
    compat = load_compat(file)
    counts, notices = {}, list(compat.notices)
    md5 = cache(md5_of)
    matched: dict[int, Block] = {}
    for entry in entries:
        names = [name for place in (entry.within, entry.path) if (name := os.path.basename(place))]
        blocks = compat.blocks_for(names, partial(md5, entry.path))
        matched |= {id(block): block for block in blocks}
        if patch := next((b[entry.name] for b in blocks if entry.name in b), None):
            counts[entry], hints = _patch_map(patch, entry)
            notices += hints
    mismatch = None
    if not matched:
        paths = dict.fromkeys(entry.path for entry in entries)
        files = (f"{printable(os.path.basename(path))} (MD5 {md5(path)})" for path in paths)
        mismatch = f"{compat.source.name}: no block is for {' or '.join(files)}"
        notices.append(Notice(kind="compat-unmatched", message=mismatch))
    elif not counts:
        reason = "its blocks for this file name none of these maps"
        reason = reason if any(matched.values()) else "it has no edits for this file"
        mismatch = f"{compat.source.name}: {reason}"
    if complete:
        notices += _absent_maps(list(matched.values()), {entry.name for entry in entries})
    changed = {entry: edits for entry, edits in counts.items() if edits}
    return Patched(counts=changed, notices=notices, mismatch=mismatch)

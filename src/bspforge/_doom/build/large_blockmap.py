"""Choosing a BLOCKMAP for a map whose complete one is too large for vanilla."""

from collections.abc import Collection
from contextlib import suppress
from functools import cache

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._base.files import Buffer
from bspforge._base.machine import use_avx2
from bspforge._base.record import changed
from bspforge._base.tasks import wait_for
from bspforge._doom.bsp.blockmap import Blockmap, encode_blockmap, read_blockmap
from bspforge._doom.bsp.node_formats import VANILLA
from bspforge._doom.build import job_spec
from bspforge._doom.build.effects.merging import merged_lines, stand_ins
from bspforge._doom.build.effects.trimming import idle_lines, prune_blockmap
from bspforge._doom.build.map_job import MapJob
from bspforge._doom.games.limits import VANILLA_BLOCKMAP_BYTES, VANILLA_RECORDS
from bspforge._doom.map.model import Map
from bspforge._doom.map.prepared import NO_COLLISION, PreparedMap

_TOO_BIG = f"its BLOCKMAP does not fit the {VANILLA_BLOCKMAP_BYTES:,} bytes that vanilla reaches"


def _sound_blockmap(lump: Buffer, linedefs: int) -> Blockmap | None:
    if lump:
        from bspforge._doom.bsp.blockmap_lists import broken_lists  # noqa: PLC0415 - numpy: 100 ms

        with suppress(BspforgeError):
            stored = read_blockmap(lump)
            return None if any(broken_lists(stored, linedefs)) else stored
    return None


def _pruned(job: MapJob, doubtful: list[int]) -> bytes:
    """Build a blockmap without idle lines. If it is still too big, undo that and return b""."""
    prepared = job.prepared
    traits, applied = bytes(prepared.traits), dict(prepared.applied)
    if prune_blockmap(prepared, doubtful):
        blockmap = job_spec.blockmap_spec(changed(job.options, big_blockmap=False))
        spec = _core.JobSpec([], job_spec.node_output(VANILLA, job.options), blockmap, None, None)
        if rows := wait_for(job.pool.start(prepared.core_map(), spec, use_avx2())).blockmap:
            return encode_blockmap(rows, job.linedef_count)[0]
    prepared.traits[:], prepared.applied = traits, applied
    return b""


def _lists_all_lines(stored: Blockmap, level: Map, lines: Collection[int]) -> bool:
    """Whether the stored blockmap lists these linedefs in every block that they now cross."""
    import numpy as np  # noqa: PLC0415 - numpy: 100 ms

    from bspforge._doom.bsp.blockmap_lists import missing_lines  # noqa: PLC0415 - numpy: 100 ms

    vertices = np.array([level.linedefs.column(end) for end in ("start", "end")], np.int64)
    ends = np.array(level.coordinates(), float).T[vertices.T]
    return not any(missing_lines(stored, ends, np.array(sorted(lines), np.int64)))


def _is_still_right(stored: Blockmap, prepared: PreparedMap, doubtful: list[int]) -> bool:
    level = prepared.level
    standing = stand_ins(level)
    merged = set(merged_lines(level, standing))
    sides = enumerate(zip(level.sectors_on("front"), level.sectors_on("back"), strict=True))
    needed = {
        i
        for i, pair in sides
        if pair != (None, None) and (i in merged or not prepared.traits[i] & NO_COLLISION)
    }
    needed -= idle_lines(level, cautious=False).difference(doubtful)
    # It was built either before lines were merged or after.
    return _lists_all_lines(stored, level, needed.difference(standing)) or (
        bool(merged) and _lists_all_lines(stored, level, needed - merged)
    )


def choose_blockmap(
    job: MapJob, whole: bytes, readers: str | None, old: Buffer, *, vanilla_nodes: bool
) -> bytes:
    """Choose a pruned lump, the old one, the complete one or an empty one, in that order.

    `whole` is the complete lump, or empty if none could be made. `readers` says which ports can
    read it.
    """
    warn_map, options = job.prepared.warn_map, job.options
    doubtful = cache(lambda: _core.linedefs_on_mixed_faces(job.pool, job.core_map))
    stored = _sound_blockmap(old, job.linedef_count)
    fitted = stored and not stored.is_wide and max(stored.offsets) < VANILLA_RECORDS
    # Where only ports load the map anyway, they are best served with every line.
    for_vanilla = fitted or (vanilla_nodes and not options.big_blockmap)
    if for_vanilla and (lump := _pruned(job, doubtful())):
        warn_map("pruned-blockmap", f"{_TOO_BIG}, so lines that stop nothing are left out")
        return lump
    usable = fitted or (not whole and options.format != "vanilla")
    if stored and usable and _is_still_right(stored, job.prepared, doubtful()):
        readers = "" if fitted else ", though only ports can read it"
        warn_map("kept-blockmap", f"{_TOO_BIG}; the old one is still right and stays{readers}")
        return bytes(old)
    if whole:
        warn_map("big-blockmap", f"BLOCKMAP is too big for vanilla; it {readers}")
        return whole
    text = "its lines cross too many blocks for any BLOCKMAP" if options.big_blockmap else _TOO_BIG
    if options.format == "vanilla":
        raise BspforgeError(text)
    hint = "" if options.big_blockmap else "; --big-blockmap writes a larger one"
    warn_map("empty-blockmap", f"{text}, so it is left empty for ports to build{hint}")
    return b""

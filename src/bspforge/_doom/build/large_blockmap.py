"""What a map gets whose whole blockmap is out of vanilla's reach."""

from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._base.files import Buffer
from bspforge._base.machine import use_avx2
from bspforge._base.record import changed
from bspforge._doom.bsp.blockmap import Blockmap, encode_blockmap, read_blockmap
from bspforge._doom.build import recipe
from bspforge._doom.build.effects.merging import merged_lines, stand_ins
from bspforge._doom.build.effects.trimming import idle_lines, prune_blockmap
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.games.limits import VANILLA_BLOCKMAP_BYTES, VANILLA_RECORDS
from bspforge._doom.map.prepared import NO_COLLISION, PreparedMap

_POLL_SECONDS = 0.05  # Python sees Ctrl-C only between waits
_TOO_BIG = f"its BLOCKMAP does not fit the {VANILLA_BLOCKMAP_BYTES:,} bytes that vanilla reaches"


def _sound_blockmap(lump: Buffer, linedefs: int) -> Blockmap | None:
    if lump:
        from bspforge._doom.bsp.blockmap_lists import broken_lists  # noqa: PLC0415 - needs numpy

        with suppress(BspforgeError):
            stored = read_blockmap(lump)
            return None if any(broken_lists(stored, linedefs)) else stored
    return None


class LargeBlockmap:
    def __init__(
        self, prepared: PreparedMap, options: BuildOptions, pool: _core.Pool, old: Buffer
    ) -> None:
        self._prepared, self._options, self._pool, self._old = prepared, options, pool, old
        self._stored = _sound_blockmap(old, len(prepared.level.linedefs))

    @cached_property
    def _doubtful(self) -> list[int]:
        return _core.linedefs_on_mixed_faces(self._pool, self._prepared.core_map())

    def _pruned(self, finish: _core.NodeOutput) -> bytes:
        """Empty if that is too big as well; the prepared is then as it was."""
        prepared = self._prepared
        traits, applied = bytes(prepared.traits), dict(prepared.applied)
        if prune_blockmap(prepared, self._doubtful):
            blockmap = recipe.blockmap_recipe(changed(self._options, big_blockmap=False))
            job = self._pool.start(
                prepared.core_map(), _core.JobSpec([], finish, blockmap, None, None), use_avx2()
            )
            while not job.wait(_POLL_SECONDS):
                pass
            if rows := job.result().blockmap:
                return encode_blockmap(rows, len(prepared.level.linedefs))[0]
        prepared.traits[:], prepared.applied = traits, applied
        return b""

    def _old_lists(self, lines: Collection[int]) -> bool:
        """Whether the old lump has these lines in every block that they cross today."""
        import numpy as np

        from bspforge._doom.bsp.blockmap_lists import missing_lines  # noqa: PLC0415 - needs numpy

        level = self._prepared.level
        vertices = np.array([level.linedefs.column(end) for end in ("start", "end")], np.int64)
        ends = np.array(level.coordinates(), float).T[vertices.T]
        wanted = np.array(sorted(lines), np.int64)
        return self._stored is not None and not any(missing_lines(self._stored, ends, wanted))

    def _old_is_right(self) -> bool:
        if self._stored is None:
            return False
        prepared, level = self._prepared, self._prepared.level
        standing = stand_ins(level)
        merged = set(merged_lines(level, standing))
        sides = enumerate(zip(level.sectors_on("front"), level.sectors_on("back"), strict=True))
        needed = {
            i
            for i, pair in sides
            if pair != (None, None) and (i in merged or not prepared.traits[i] & NO_COLLISION)
        }
        needed -= idle_lines(level, cautious=False).difference(self._doubtful)
        # It was built either before lines were merged or after.
        return self._old_lists(needed.difference(standing)) or (
            bool(merged) and self._old_lists(needed - merged)
        )

    def choose(
        self, whole: bytes, readers: str | None, finish: _core.NodeOutput, *, vanilla_nodes: bool
    ) -> bytes:
        """`whole` is the lump with every line, which only `readers` can use; it may be empty."""
        note, options, stored = self._prepared.note, self._options, self._stored
        fitted = stored and not stored.is_wide and max(stored.offsets) < VANILLA_RECORDS
        # Where only ports load the map anyway, they are best served with every line.
        for_vanilla = fitted or (vanilla_nodes and not options.big_blockmap)
        if for_vanilla and (lump := self._pruned(finish)):
            note("pruned-blockmap", f"{_TOO_BIG}, so lines that stop nothing are left out")
            return lump
        usable = fitted or (not whole and options.format != "vanilla")
        if usable and self._old_is_right():
            readers = "" if fitted else ", though only ports can read it"
            note("kept-blockmap", f"{_TOO_BIG}; the old one is still right and stays{readers}")
            return bytes(self._old)
        if whole:
            note("big-blockmap", f"BLOCKMAP is too big for vanilla; it {readers}")
            return whole
        text = (
            "its lines cross too many blocks for any BLOCKMAP" if options.big_blockmap else _TOO_BIG
        )
        if options.format == "vanilla":
            raise BspforgeError(text)
        hint = "" if options.big_blockmap else "; --big-blockmap writes a larger one"
        note("empty-blockmap", f"{text}, so it is left empty for ports to build{hint}")
        return b""
